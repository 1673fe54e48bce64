"""What every one of the course's decks must have. Nothing here runs a lesson or a browser."""

import re

import pytest

from course.teaching.slides.deck import course_decks, read_deck
from course.teaching.slides.faults import deck_faults
from course.teaching.slides.lesson import Lesson
from helpers.quiz.bank import lesson_questions
from support.notebooks import LESSONS, swapped
from support.slides import omissions

DECKS = course_decks()
every_deck = pytest.mark.parametrize("number", DECKS)


def faults_of(path):
    slides, lesson = read_deck(path), Lesson(path.name[:2])
    return [*deck_faults(slides, lesson), *omissions(slides, lesson)]


def test_every_lesson_after_the_first_has_a_deck():
    assert [deck.stem for deck in DECKS.values()] == [lesson.stem for lesson in LESSONS[1:]]


@every_deck
def test_a_deck_is_a_whole_class_and_true_to_its_lesson(number):
    assert faults_of(DECKS[number]) == []


@every_deck
def test_its_polls_are_in_the_bank(number):
    for poll in (poll for slide in read_deck(DECKS[number]) for poll in slide.exhibits("poll")):
        *lesson, name = poll.name.split()
        assert name in [question.name for question in lesson_questions(*lesson or [number])]


@pytest.mark.parametrize(
    ("edit", "fault"),
    [
        (lambda text: swapped(text, "0.057", "0.012"), "where the output has 0.057"),
        (lambda text: swapped(text, "96.8%", "98.9%"), "where the output has 98.9%"),
        (lambda text: text.replace("0.057", "0.679"), "0.679, which is in no cell that it shows"),
        (lambda text: text.replace("@minutes 2", "@minutes 3", 1), "the @minutes add up to"),
        (lambda text: re.sub("@say .*", "", text, count=1), "needs @minutes and @say"),
        (lambda text: re.sub("@expect .*", "", text, count=1), "needs the misconception"),
        (lambda text: re.sub("@predict .*", "", text, count=1), "no @predict names"),
        (lambda text: re.sub(r"- \[.\] .*", "", text), "a prediction needs choices"),
        (lambda text: re.sub("@turn .*", "", text, count=1), "no @turn names"),
        (lambda text: re.sub("@turn .*", "@turn gone", text), "0 of the turn cells"),
        (lambda text: re.sub("@slider .*", "", text), "no @slider names"),
        (lambda text: re.sub("@poll .*", "", text, count=1), "it has 2 polls"),
        (lambda text: text + "\n## Last\n- [x] a\n- [ ] b", "must reveal its answer"),
        (lambda text: text + "\n## More\n" * 9, "slides, not 15 to 30"),
        (lambda text: text.replace("plot_gains", "gone"), "0 of the figure cells in lesson 08"),
    ],
)
def test_each_check_can_fail(tmp_path, edit, fault):
    path = tmp_path / DECKS["08"].name
    path.write_text(edit(DECKS["08"].read_text("utf-8")), "utf-8")
    assert fault in "\n".join(faults_of(path))

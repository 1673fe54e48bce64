"""Every question of the course is well formed, in each language, and cannot be guessed."""

import re
from dataclasses import replace

import matplotlib as mpl
import pandas as pd
import pytest

from helpers.language import LANGUAGES, ORIGINAL, TRANSLATIONS, edition_folder
from helpers.plots import use_course_style
from helpers.quiz import Choice, Draw, Number
from helpers.quiz.bank import Question, question_files
from helpers.quiz.shown import show
from support.notebooks import read
from support.questions import draws_of, edges, figure_faults, look_of

LESSONS = list(question_files())
FEW, SOME, MANY = 2, 8, 200
every_lesson = pytest.mark.parametrize("lesson", LESSONS)


@pytest.fixture(autouse=True)
def course_style():
    with mpl.rc_context():
        use_course_style()
        yield


def headings(lesson, language):
    [path] = edition_folder("notebooks", language).glob(f"{lesson}_*.ipynb")
    prose = "\n".join(cell.source for cell in read(path).cells if cell.cell_type == "markdown")
    return set(re.findall(r"^##+ (.*)", prose, re.MULTILINE))


def faults_of(draws, sections, figures=1):
    for seed, draw in enumerate(draws):
        wrong = [choice.why_not for choice in draw.choices if not choice.is_right]
        wrong += [why for _, why in draw.number.slips] if draw.number else []
        if len({look_of(choice.text) for choice in draw.choices}) < len(draw.choices):
            yield f"seed {seed}: two choices look alike"
        if not (wrong and all(wrong) and draw.worked):
            yield f"seed {seed}: an answer has no explanation"
        if draw.section not in sections:
            yield f"seed {seed}: the lesson has no section {draw.section!r}"
        if bool(draw.number) != bool(draws[0].number):
            yield f"seed {seed}: its variants are not of one type"
        shown = show(Question(print), replace(draw, figure=None, table=None))
        texts = [
            shown.story,
            shown.ask,
            shown.worked,
            *(r.text + r.feedback for r in shown.replies),
        ]
        prose = re.sub(r"<code>.*?</code>", "", " ".join(texts))
        if found := re.search(r"\*\*|\$|\bnan\b|np\.\w+\(|\d\.\d{7}|-0\.0+\b", prose):
            yield f"seed {seed}: it shows {found[0]!r}"
    yield from figure_faults(draws[:figures])


def faults_in(lesson, language, count, figures):
    sections = headings(lesson, language)
    found = {
        name: next(faults_of(draws, sections, figures), None)
        for name, draws in draws_of(lesson, language, count).items()
    }
    return {name: fault for name, fault in found.items() if fault}


@every_lesson
def test_a_few_draws_are_well_formed(lesson):
    assert faults_in(lesson, ORIGINAL, FEW, figures=1) == {}


@every_lesson
def test_a_lesson_has_its_share_of_questions_figures_and_code(lesson):
    firsts = [draws[0] for draws in draws_of(lesson, ORIGINAL, FEW).values()]
    assert len(firsts) == (10 if lesson <= "13" else 5)
    assert sum(bool(draw.figure) for draw in firsts) >= len(firsts) / 3
    assert sum(bool(draw.code) for draw in firsts) >= len(firsts) / 10


@every_lesson
def test_wrong_choices_get_feedback_of_their_own(lesson):
    def only_repeats(draw):
        told = [choice.why_not for choice in draw.choices if not choice.is_right]
        return told and (len(told) > len(set(told)) == 1 or all(t in draw.worked for t in told))

    drawn = draws_of(lesson, ORIGINAL, SOME)
    assert [name for name, draws in drawn.items() if all(map(only_repeats, draws))] == []


@pytest.mark.slow
@every_lesson
@pytest.mark.parametrize("language", LANGUAGES)
def test_many_draws_are_well_formed(lesson, language, pytestconfig):
    figures = MANY if pytestconfig.getoption("--every-figure") else SOME
    assert faults_in(lesson, language, MANY, figures) == {}


@pytest.mark.slow
@every_lesson
@pytest.mark.parametrize("language", TRANSLATIONS)
def test_a_translation_has_the_same_key(lesson, language):
    def keys(language):
        return [
            (draw.number and draw.number.value, [bool(each.is_right) for each in draw.choices])
            for draws in draws_of(lesson, language, MANY).values()
            for draw in draws
        ]

    assert keys(language) == keys(ORIGINAL)


@pytest.mark.slow
@every_lesson
@pytest.mark.parametrize("language", LANGUAGES)
def test_guessing_and_remembering_do_not_help(lesson, language):
    table = pd.DataFrame({name: edges(d) for name, d in draws_of(lesson, language, MANY).items()}).T
    report = table.round(2).to_string()
    assert (table["repeat"] <= 0.20).all(), report
    assert (table.drop(columns="repeat").mean().abs() <= 0.08).all(), report


def plain(*choices, **more):
    answer = [Choice(text, place == 0, "No.") for place, text in enumerate(choices)]
    return Draw(ask="Which?", answer=answer, worked="This one.", **more)


def test_these_checks_can_fail():
    def crowded(figure):
        for words in ("one label", "another"):
            figure.text(0.5, 0.5, words)

    assert "look alike" in next(faults_of([plain("About 0.5", "about 0.50.")], {""}))
    assert "no section" in next(faults_of([plain("Yes", "No", section="Gone")], {""}))
    assert "overlaps" in next(faults_of([plain("Yes", "No", figure=crowded)], {""}))
    found = edges([plain(f"A long answer, {number}", "Short") for number in range(5)])
    assert found["longest"] == found["place 1"] == found["repeat"] == 0.5
    assert edges([Draw(ask="?", answer=Number(3, 0.1), worked=".")] * 3) == {"repeat": 1}

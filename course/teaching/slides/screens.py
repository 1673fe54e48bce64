"""Turn slides into what is projected. A poll makes two screens: the vote and the answer."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from string import ascii_uppercase

from markupsafe import Markup

from course.errors import CourseError
from course.teaching.slides.deck import Exhibit, Slide
from course.teaching.slides.lesson import Lesson
from course.teaching.slides.outputs import output_html
from course.teaching.slides.pictures import Picture, Size, figure_picture, picture_of
from course.teaching.slides.sliders import Slider, slider_of
from helpers.formulas import markdown, mathml
from helpers.language import tr
from helpers.plots.style import use_course_style
from helpers.quiz.bank import Question, lesson_questions
from helpers.quiz.shown import figure_of, show

# In pixels, as in course/pages/deck.css.
ROOM = (1184, 590)
CAPTION_LINE = 48
BESIDE_TEXT = (740, 560)
IN_A_POLL = (700, 390)


@dataclass
class Screen:
    """One page of the deck. `kind` is a class in deck.css, and `label` stands over the title."""

    place: str
    kind: str
    label: str
    title: Markup
    minutes: float
    say: list[Markup]
    expect: list[Markup]
    story: Markup = field(default_factory=Markup)
    picture: Picture | None = None
    slider: Slider | None = None
    is_beside: bool = False
    text: Markup = field(default_factory=Markup)
    choices: list[tuple[str, Markup]] = field(default_factory=list)
    answer: tuple[str, Markup] | None = None
    worked: Markup = field(default_factory=Markup)

    @property
    def pictures(self) -> list[Picture]:
        """All that it can show."""
        return self.slider.pictures if self.slider else [self.picture] if self.picture else []


def screens_of(slides: list[Slide], lesson: Lesson) -> list[Screen]:
    """Return the screens, in the language in use."""
    screens: list[Screen] = []
    for before, slide in zip([None, *slides], slides, strict=False):
        try:
            screen = _screen(slide, lesson)
            if before is None:
                screen.kind = "title"
            elif before.choices:
                right = [is_right for _, is_right in before.choices].index(True)
                screen.answer = screens[-1].choices[right]
            polls = slide.exhibits("poll")
            screens += _poll(screen, polls[0], lesson) if polls else [screen]
        except CourseError as error:
            raise CourseError(f"{slide.place}: {error}") from error
    return screens


def _screen(slide: Slide, lesson: Lesson) -> Screen:
    kind, label = "plain", slide.part
    if slide.choices:
        kind, label = "vote", tr("Predict") if slide["predict"] else tr("Vote")
    elif slide["turn"]:
        kind, label = "turn", tr("Your turn")
    say, expect = ([_line(text) for text in slide[word]] for word in ("say", "expect"))
    screen = Screen(slide.place, kind, label, _line(slide.title), slide.minutes, say, expect)
    screen.choices = _lettered([_line(text) for text, _ in slide.choices])
    for each in slide.body:
        if isinstance(each, str):
            screen.text += Markup(_MARKDOWN.render(each))
        elif each.kind == "output":
            cell = lesson.cells[lesson.find("output", each.name)]
            screen.text += output_html(cell, each.numbers("rows"), each.numbers("columns"))
        elif each.kind == "slider":
            screen.slider = slider_of(lesson, lesson.find("slider", each.name), each.options)
    for each in slide.exhibits("figure"):
        is_caption = not (slide.choices or re.search("<(ul|ol|table|pre|div)", screen.text))
        under = ROOM[0], ROOM[1] - CAPTION_LINE * len(slide.texts)
        size, panel = _size(each, under if is_caption else BESIDE_TEXT), each.numbers("panel")
        screen.picture = figure_picture(lesson, lesson.find("figure", each.name), size, *panel[:1])
        screen.is_beside = size[0] <= BESIDE_TEXT[0]
    return screen


def _poll(screen: Screen, poll: Exhibit, lesson: Lesson) -> Iterator[Screen]:
    question = _question(lesson.number, poll.name)
    draw = question.draw(*(poll.numbers("seed") or [1]))
    shown = show(question, replace(draw, figure=None))
    replies = sorted(shown.replies, key=lambda reply: reply.value or 0)
    lettered = _lettered([Markup(reply.text) for reply in replies])
    if draw.figure:
        use_course_style()
        screen.picture = picture_of(figure_of(draw), _size(poll, IN_A_POLL))
    screen = replace(
        screen,
        kind="vote poll",
        label=tr("Vote"),
        minutes=screen.minutes / 2,
        story=Markup(shown.story + shown.exhibit),
        text=Markup(_MARKDOWN.render(draw.ask) if len(replies) > 1 else shown.ask),
        is_beside=bool(draw.figure or shown.exhibit),
    )
    yield replace(screen, choices=lettered if len(replies) > 1 else [])
    wrong = [
        Markup("<b>{}</b> ({}) {}").format(*choice, Markup(reply.feedback))
        for choice, reply in zip(lettered, replies, strict=True)
        if not reply.is_right
    ]
    right = lettered[replies.index(shown.right)] if len(replies) > 1 else ("=", lettered[0][1])
    yield replace(
        screen,
        kind="solved poll",
        label=tr("Answer"),
        choices=[right],
        say=[Markup(shown.reread)],
        expect=screen.expect + wrong,
        worked=Markup(shown.worked),
    )


def _question(lesson: str, name: str) -> Question:
    lesson, _, name = name.rpartition(" ") if " " in name else (lesson, "", name)
    try:
        questions = {each.name: each for each in lesson_questions(lesson)}
    except ValueError as error:
        raise CourseError(str(error)) from error
    if name not in questions:
        raise CourseError(f"Lesson {lesson} has no question {name!r}, only {', '.join(questions)}.")
    return questions[name]


def _size(exhibit: Exhibit, usual: Size) -> Size:
    match exhibit.numbers("size") or usual:
        case width, height if 200 <= width <= ROOM[0] and 100 <= height <= ROOM[1]:
            return width, height
    raise CourseError(
        f"A figure's size is a width and a height from 200 100 to {ROOM[0]} {ROOM[1]}."
    )


def _lettered(texts: list[Markup]) -> list[tuple[str, Markup]]:
    return list(zip(ascii_uppercase, texts, strict=False))


def _line(text: str) -> Markup:
    return Markup(_MARKDOWN.renderInline(text))


def _formula(latex: str, is_inline: bool) -> str:
    return mathml(latex) if is_inline else f"<div>{mathml(latex, False)}</div>"


_MARKDOWN = markdown(_formula).disable("image")

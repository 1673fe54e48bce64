"""What can be wrong with a deck that still builds. None of these checks runs its lesson."""

import re
from collections.abc import Iterator
from itertools import product, zip_longest

from markupsafe import Markup

from course.authoring.prose_numbers import number_faults, printed_by
from course.errors import CourseError
from course.teaching.slides.deck import Slide
from course.teaching.slides.lesson import Lesson
from course.teaching.slides.screens import Screen

#: What is left on a slide when its source was not understood, and how to write it.
_LEFT_OVER = {
    r"\$[a-zA-Z]": "a formula needs its closing $",
    r"\\[a-zA-Z]+": "that LaTeX is unknown, or outside a formula",
    r"\*\*": "bold is **word**, with no space inside",
    r"^#+\w+": "put a space after ##",
    r"^@\w+": "an @ line must not be indented",
    r"^\[[ xX]?\]": "a choice begins its line with `- [ ]` or `- [x]`",
    r"<!--|</?[a-z]+>|!\[": "a slide takes no HTML and no picture files",
}


def deck_faults(slides: list[Slide], lesson: Lesson) -> Iterator[str]:
    """Say where anybody's deck misquotes its lesson, or does not add up to its class."""
    for slide, following in zip_longest(slides, slides[1:]):
        try:
            faults = [f"it says {fault}" for fault in _misquoted(slide, lesson)]
        except CourseError as error:
            faults = [str(error)]
        if slide.choices and (not following or following.choices or following.exhibits("poll")):
            faults.append("the slide after a vote must reveal its answer")
        yield from (f"{slide.place}: {fault}" for fault in faults)
    planned = sum(map(float, slides[0]["class"]))
    if abs((total := sum(slide.minutes for slide in slides)) - planned) > 0.01:
        yield f"{slides[0].place}: the @minutes add up to {total:g}, and @class is {planned:g}"


def screen_faults(screen: Screen) -> Iterator[str]:
    """Say where a finished screen shows its source, or its figure cannot be read."""
    parts = [screen.title, screen.story, screen.text, screen.worked, *screen.say, *screen.expect]
    html = "\n".join([*parts, *(text for _, text in screen.choices)])
    html = re.sub(r"(?s)<(pre|code)\b.*?</\1>", "", html).replace("!<a ", "![<a ")
    lines = [Markup(line).striptags() for line in html.splitlines()]
    for pattern, advice in _LEFT_OVER.items():
        for found in filter(None, (re.search(pattern, line) for line in lines)):
            yield f"{screen.place}: it shows {found[0]} as typed: {advice}"
    controls = screen.slider.controls if screen.slider else []
    settings = product(*([f" at {c.name} {label}" for label in c.labels] for c in controls))
    first_seen: dict[str, str] = {}
    for setting, picture in zip(settings, screen.pictures, strict=False):
        for fault in picture.faults:
            first_seen.setdefault(fault, "".join(setting))
    for fault, where in first_seen.items():
        yield f"{screen.place}: in the figure{where}, {fault}"


def _misquoted(slide: Slide, lesson: Lesson) -> Iterator[str]:
    """A slide's numbers must come from the cells that it shows, or names after ``@from``."""
    places = [lesson.find("output", piece) for piece in slide["from"]]
    places += [lesson.find(each.kind, each.name) for each in slide.exhibits("output", "figure")]
    outputs = [printed_by(lesson.english[place]) for place in places]
    choices = [text for text, is_right in slide.choices if is_right]
    text = "\n\n".join([slide.title, *slide.texts, *choices, *slide["say"], *slide["expect"]])
    unshown = "is in no cell that it shows. Name its cell with @from, or list it after @given"
    for fault in number_faults(text, outputs, " ".join(slide["given"]).split()):
        yield fault.replace("no output shows", unshown)

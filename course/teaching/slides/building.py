"""Build one deck: the course's own, or an instructor's copy."""

import re
from pathlib import Path

from course.authoring.translation.po_files import translated
from course.authoring.translation.sources import deck_source
from course.errors import CourseError
from course.teaching.slides.deck import course_decks, read_deck
from course.teaching.slides.faults import deck_faults, screen_faults
from course.teaching.slides.lesson import Lesson
from course.teaching.slides.page import deck_page
from course.teaching.slides.screens import screens_of
from helpers.language import speaking


def find_deck(name: str) -> Path:
    """Return the deck for a lesson's number, such as "8" or "08", or for a path."""
    decks = course_decks()
    if name.endswith(".md"):
        if not re.match(r"\d\d", Path(name).name):
            raise CourseError(
                f"The name of {name} must begin with its lesson's number, such as 08."
            )
        return Path(name)
    if (number := name.partition("_")[0].zfill(2)) not in decks:
        raise CourseError(f"There is no deck for {name!r}. There are {', '.join(decks)}.")
    return decks[number]


def build_deck(path: Path, language: str) -> tuple[str, list[str]]:
    """Return the deck's page, and what should be mended in it."""
    lesson = Lesson(path.name[:2], language)
    with speaking(language):
        screens = screens_of(translated(deck_source(path, language)), lesson)
        html = deck_page(screens, language)
    on_screens = (fault for screen in screens for fault in screen_faults(screen))
    return html, [*deck_faults(read_deck(path), lesson), *dict.fromkeys(on_screens)]

"""Read what a student has done from the outputs that they saved. Nothing is run."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from enum import Enum, auto
from functools import cache

from course.notebooks import Cell, Notebook
from course.studying.folder import read_original
from course.teaching.grading.written import written_answers
from helpers.homework.verdicts import NOT_YET, RIGHT
from helpers.language import LANGUAGES, speaking, tr

QUIZ = re.compile(r"^quiz\(", re.MULTILINE)


class State(Enum):
    """Where an exercise stands."""

    RIGHT = auto()
    EDITED = auto()  # since the `check` that found it right
    WRONG = auto()
    UNCHECKED = auto()


@dataclass(frozen=True)
class Score:
    """The result of a practice quiz."""

    right: int
    asked: int
    mixed: bool


@dataclass(frozen=True)
class Work:
    """What is done of one lesson or assignment. `written` says which questions have an answer."""

    exercises: dict[str, State]
    written: dict[str, bool]
    has_quiz: bool
    score: Score | None


def read_work(name: str, original: Notebook, copies: list[Notebook]) -> Work:
    """Join the copies of one notebook, given oldest first. A later attempt replaces an earlier."""
    exercises = dict.fromkeys(original.checks(), State.UNCHECKED)
    written = dict.fromkeys(original.questions(), False)
    score = None
    for copy in copies:
        # A cell's count says when it was run, which need not be from the top down.
        cells = sorted(copy.cells, key=lambda cell: cell.count)
        for cell in cells:
            exercises |= {key: state for key, state in _verdicts(cell, copy) if key in exercises}
            score = _score(cell) or score
        # Against another language's original, the questions themselves would pass for answers.
        answers = written_answers(copy, list(written), read_original(name, copy.language))
        written |= {key: True for key, answer in answers.items() if answer.text}
    has_quiz = any(QUIZ.search(source) for copy in copies for source in copy.code)
    return Work(exercises, written, has_quiz, score)


def _verdicts(cell: Cell, notebook: Notebook) -> Iterator[tuple[str, State]]:
    for line in cell.printed.splitlines():
        for pattern, state in _verdict_patterns():
            if found := pattern.match(line):
                is_stale = state is State.RIGHT and _is_edited(found[1], cell, notebook)
                yield found[1], State.EDITED if is_stale else state


@cache
def _verdict_patterns() -> list[tuple[re.Pattern[str], State]]:
    """Match what `check` prints, in any language: a folder may have changed its own."""
    patterns = []
    for language in LANGUAGES:
        for message, state in ((NOT_YET, State.WRONG), (RIGHT, State.RIGHT)):
            with speaking(language):
                words = re.escape(tr(message, name="NAME", count="COUNT", reason="").strip())
            pattern = words.replace("NAME", r"(\w+)").replace("COUNT", r"\d+")
            patterns.append((re.compile(pattern), state))
    return patterns


def _is_edited(name: str, checking: Cell, notebook: Notebook) -> bool:
    """Tell whether the function is no longer the one that the cell `checking` found right."""
    if isinstance(source := checking.notes.get(f"checked {name}"), str):
        whole = re.compile(rf"{re.escape(source.strip())}\s*(\Z|\n\S)")  # with no line added
        return not any(map(whole.search, notebook.code))
    # Without that note, all that shows is whether the definition was run after the check.
    defining = [cell for cell in notebook.cells if name in Notebook([cell]).functions()]
    return not defining or any(cell.count > checking.count for cell in defining)


def _score(cell: Cell) -> Score | None:
    match cell.notes.get("quiz"):
        case {"right": int(right), "asked": int(asked), "mixed": bool(mixed)} if asked:
            return Score(right, asked, mixed)
    return None

"""Choose an exam's questions, and draw a variant of each for every version."""

import hashlib
import html
import itertools
import re
import traceback
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from course.errors import CourseError
from helpers.language import ORIGINAL, current_language, speaking
from helpers.quiz.bank import Question, lesson_questions, read_questions
from helpers.quiz.draws import Draw
from helpers.quiz.shown import Shown, show

USUAL_LENGTH = 10
TRIES_FOR_A_NEW_CASE = 20

Seed = tuple[int, ...]


@dataclass(frozen=True)
class Asked:
    """A question's variants, one for each version. A platform sets its formulas itself."""

    lesson: str
    on_paper: list[Shown]
    online: list[Shown]


def deal(sources: Sequence[str], seed: str, versions: int, count: str | None) -> list[Asked]:
    """Return the exam of a seed. It has the same questions and key in every language."""
    secret = int.from_bytes(hashlib.sha256(seed.encode(errors="surrogateescape")).digest())
    with speaking(ORIGINAL):
        originals = _chosen(sources, count, secret)
    questions = _chosen(sources, count, secret)
    if [each.name for each in questions] != [each.name for each in originals]:
        raise CourseError("A translation must keep the names and the order of its QUESTIONS.")
    return [_asked(*pair, secret, versions) for pair in zip(questions, originals, strict=True)]


def _chosen(sources: Sequence[str], count: str | None, secret: int) -> list[Question]:
    lessons, own = _read(sources)
    return _spread(lessons, _from_lessons(count, sum(map(len, lessons)), len(own)), secret) + own


def _read(sources: Sequence[str]) -> tuple[list[list[Question]], list[Question]]:
    """Return the questions of each lesson named, and the instructor's own."""
    numbers: set[int] = set()
    files: dict[Path, str] = {}
    for source in sources:
        if found := re.fullmatch(r"(\d\d?)(?:-(\d\d?))?", source):
            first, last = sorted(map(int, found.groups(found[1])))
            numbers |= set(range(first, last + 1))
        elif source.endswith(".py") and Path(source).is_file():
            files[Path(source).resolve()] = source
        else:
            raise CourseError(f"{source!r} is no lesson's number, such as 05, and no .py file.")
    try:
        lessons = [lesson_questions(number) for number in sorted(numbers)]
    except ValueError as error:
        raise CourseError(str(error)) from error
    own = []
    for path, source in files.items():
        with _blaming(source, source):
            own += read_questions(path, current_language())
    return lessons, own


def _from_lessons(count: str | None, there_are: int, own: int) -> int:
    if count in (None, "all"):
        return there_are if count else min(there_are, USUAL_LENGTH)
    fewest, most = max(own, 1), own + there_are
    if not (count.isdecimal() and fewest <= int(count) <= most):
        raise CourseError(
            f"--questions must be all, or {fewest} to {most}, not {count}: the lessons have "
            f"{there_are} questions" + (f", and all your own {own} are asked." if own else ".")
        )
    return int(count) - own


def _spread(lessons: list[list[Question]], count: int, secret: int) -> list[Question]:
    """Take a question from each lesson in turn, and return those taken in the course's order."""
    rng = np.random.default_rng(secret)
    piles = [[pile[place] for place in rng.permutation(len(pile))] for pile in lessons]
    turns = itertools.zip_longest(*(piles[place] for place in rng.permutation(len(piles))))
    taken = list(filter(None, itertools.chain(*turns)))[:count]
    return [question for pile in lessons for question in pile if question in taken]


def _asked(question: Question, original: Question, secret: int, versions: int) -> Asked:
    """Choose the cases in the original language, and see that they come out the same again."""
    with _blaming(original.name, original.make.__code__.co_filename), speaking(ORIGINAL):
        chosen = dict(_different_draws(original, secret, versions))
    with _blaming(question.name, question.make.__code__.co_filename):
        draws = [question.draw(*seed) for seed in chosen]
        essence = _case if current_language() == ORIGINAL else _key
        if [*map(essence, draws)] != [*map(essence, chosen.values())]:
            raise ValueError(
                "One seed gave two different draws. "
                "Take all chance from `rng`, and change only the words in a translation."
            )
        on_paper = [show(question, draw) for draw in draws]
    online = [
        replace(show(question, replace(draw, figure=None), _as_latex), picture=drawn.picture)
        for draw, drawn in zip(draws, on_paper, strict=True)
    ]
    return Asked(question.lesson, on_paper, online)


def _different_draws(question: Question, secret: int, versions: int) -> Iterator[tuple[Seed, Draw]]:
    """A question with few cases could deal two versions the same one, so look for another."""
    cases = set()
    for version in range(versions):
        for attempt in range(TRIES_FOR_A_NEW_CASE):
            seed = secret, version, attempt
            draw = question.draw(*seed)
            if _case(draw) not in cases:
                break
        cases.add(_case(draw))
        yield seed, draw


def _case(draw: Draw) -> object:
    right = "".join(choice.text for choice in draw.choices if choice.is_right)
    return draw.story, draw.ask, draw.code, str(draw.table), draw.worked, right


def _key(draw: Draw) -> object:
    if draw.number:
        return draw.number.value, draw.number.tolerance
    return [bool(choice.is_right) for choice in draw.choices]


def _as_latex(formula: str, _is_inline: bool) -> str:
    return rf"\({html.escape(formula)}\)"


@contextmanager
def _blaming(name: str, path: str) -> Iterator[None]:
    """An instructor's code can raise anything. Say where, in place of a traceback."""
    try:
        yield
    except Exception as error:
        file, frames = Path(path).name, traceback.extract_tb(error.__traceback__)
        lines = [frame.lineno for frame in frames if Path(frame.filename).name == file]
        where = f", at line {lines[-1]} of {file}" if lines else ""
        raise CourseError(f"{name}{where}: {type(error).__name__}: {error}") from error

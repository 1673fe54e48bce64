"""Read files of questions, the course's in ``notebooks/questions``, and draw from them."""

import runpy
import zlib
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cache
from inspect import isfunction
from pathlib import Path

import numpy as np

from helpers.language import current_language, tr
from helpers.paths import course_folder
from helpers.quiz.draws import Draw, TooClose

MOST_TRIES = 500


@dataclass(frozen=True)
class Question:
    """A function from a random generator to a `Draw`. An instructor's own has no `lesson`."""

    make: Callable[[np.random.Generator], Draw]
    lesson: str = ""

    @property
    def name(self) -> str:
        return self.make.__name__

    def draw(self, *seed: int) -> Draw:
        """Return the first clear draw from `seed`. It is the same one in every language."""
        rng = np.random.default_rng([zlib.crc32(self.name.encode()), *seed])
        for _ in range(MOST_TRIES):
            try:
                draw = self.make(rng)
            except TooClose:
                continue
            if not isinstance(draw, Draw):
                raise TypeError(f"A question must return a Draw, not {type(draw).__name__}.")
            if draw.keep_order or draw.number:
                return draw
            order = rng.permutation(len(draw.choices))
            return replace(draw, answer=[draw.choices[place] for place in order])
        raise ValueError(f"None of {MOST_TRIES} draws was clear enough to ask.")


def question_files() -> dict[str, Path]:
    """Return each lesson's file of questions, by the lesson's number, such as "08"."""
    paths = sorted((course_folder("notebooks") / "questions").glob("[0-9]*.py"))
    return {path.name[:2]: path for path in paths}


def lesson_questions(lesson: str | int) -> list[Question]:
    """Return a lesson's questions, in the language in use."""
    number, files = str(lesson).zfill(2), question_files()
    if number not in files:
        raise ValueError(
            tr(
                "There are questions for lessons {first} to {last}, and none for {lesson}.",
                first=min(files),
                last=max(files),
                lesson=lesson,
            )
        )
    return list(_stored(files[number], current_language(), number))


def read_questions(path: Path, language: str, lesson: str = "") -> list[Question]:
    """Run a file, or its translation if it has one, and return its ``QUESTIONS``."""
    translation = translation_of(path, language)
    functions = runpy.run_path(str(translation if translation.exists() else path)).get("QUESTIONS")
    if not (isinstance(functions, list | tuple) and functions and all(map(isfunction, functions))):
        raise ValueError("It must set QUESTIONS to a list of functions.")
    if len({function.__name__ for function in functions}) < len(functions):
        raise ValueError("Each question needs a name of its own, since the name seeds its draws.")
    return [Question(function, lesson) for function in functions]


def translation_of(path: Path, language: str) -> Path:
    """Return where a file of questions is kept in another language."""
    return path.parent / language / path.name


_stored = cache(read_questions)

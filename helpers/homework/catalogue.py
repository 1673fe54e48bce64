"""Find the course's exercises by name, in the files of ``notebooks/exercises``."""

from functools import cache
from pathlib import Path

from helpers.homework.model import Exercise, read_exercises
from helpers.paths import course_folder


def course_exercise(name: str) -> Exercise:
    """Return the course's exercise of that name, or raise `LookupError`."""
    for path in sorted((course_folder("notebooks") / "exercises").glob("[!_]*.py")):
        # Running only a file that defines the name keeps the first `check` quick.
        if f"\ndef {name}(" in path.read_text(encoding="utf-8") and name in _exercises_in(path):
            return _exercises_in(path)[name]
    raise LookupError(f"The course has no exercise called {name}.")


@cache
def _exercises_in(path: Path) -> dict[str, Exercise]:
    return {exercise.name: exercise for exercise in read_exercises(path)}

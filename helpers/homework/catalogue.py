"""Find an exercise by name: beside the notebook, or in the course's ``notebooks/exercises``."""

import json
from functools import cache
from pathlib import Path

from helpers.homework.model import Exercise, read_exercises
from helpers.homework.recorded import RECORDING_FORMAT, RecordedKey
from helpers.homework.verdicts import AnswerKey
from helpers.paths import course_folder

RECORDING_SUFFIX = ".checks.json"


class NoSuchExercise(LookupError):
    """No exercise has that name."""


def course_exercise(name: str) -> Exercise:
    """Return the course's exercise of that name."""
    if exercise := _defined_in(course_folder("notebooks") / "exercises", name):
        return exercise
    raise NoSuchExercise(f"The course has no exercise called {name}.")


def answer_key(name: str, seed: int) -> AnswerKey:
    """Return what `check` judges `name` by. An instructor's own exercise comes first."""
    for path in sorted(Path.cwd().glob(f"[!.]*{RECORDING_SUFFIX}")):
        recording = json.loads(path.read_bytes())
        if recording["format"] != RECORDING_FORMAT:
            raise ValueError(f"{path.name} is from a newer version of the course. Update yours.")
        if name in recording["exercises"]:
            return RecordedKey(name, recording["exercises"][name])
    return AnswerKey(own, seed) if (own := _defined_in(Path.cwd(), name)) else _key(name, seed)


@cache
def _key(name: str, seed: int) -> AnswerKey:
    return AnswerKey(course_exercise(name), seed)


def _defined_in(folder: Path, name: str) -> Exercise | None:
    for path in sorted(folder.glob("*.py")):
        # Only an exercise file that defines the name is run.
        source = b"\n" + path.read_bytes()
        if f"\ndef {name}(".encode() in source and b"\nEXERCISES" in source:
            for exercise in _exercises_in(path, source):
                if exercise.name == name:
                    return exercise
    return None


@cache
def _exercises_in(path: Path, source: bytes) -> list[Exercise]:
    return read_exercises(path)  # `source` is in the cache's key, so that an edit is seen

"""Find an exercise by name: beside the notebook, or in the course's ``notebooks/exercises``."""

import json
import re
from functools import cache
from itertools import chain
from pathlib import Path
from typing import Any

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
    for exercises in recordings().values():
        if exercises and name in exercises:
            return RecordedKey(name, exercises[name])
    return AnswerKey(own, seed) if (own := _defined_in(Path.cwd(), name)) else _key(name, seed)


def recordings() -> dict[str, dict[str, Any] | None]:
    """Return the exercises in each recording beside the notebook: None, if it cannot be read."""
    found = {}
    for path in sorted(Path.cwd().glob(f"[!.]*{RECORDING_SUFFIX}")):
        try:
            recording = json.loads(path.read_bytes())
            is_known = recording["format"] == RECORDING_FORMAT
            found[path.name] = recording["exercises"] if is_known else None
        except (ValueError, LookupError, TypeError):
            found[path.name] = None
    return found


@cache
def _key(name: str, seed: int) -> AnswerKey:
    return AnswerKey(course_exercise(name), seed)


def _defined_in(folder: Path, name: str) -> Exercise | None:
    sources = {path: b"\n" + path.read_bytes() for path in sorted(folder.glob("*.py"))}
    homes = [path for path, source in sources.items() if f"\ndef {name}(".encode() in source]
    # Running a file is slow, so it must be an exercise file that has the name or may import it.
    words = "|".join(map(re.escape, [name, *(path.stem for path in homes)]))
    mention = re.compile(rf"(?<!\w)({words})(?!\w)".encode())
    for path in chain(homes, (path for path in sources if mention.search(sources[path]))):
        if b"\nEXERCISES" in sources[path]:
            for exercise in _exercises_in(path, sources[path]):
                if exercise.name == name:
                    return exercise
    return None


@cache
def _exercises_in(path: Path, source: bytes) -> list[Exercise]:
    return read_exercises(path)  # `source` is in the cache's key, so that an edit is seen

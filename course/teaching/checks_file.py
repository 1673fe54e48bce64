"""Record an exercise's inputs and answers, so that students can `check` without its reference."""

import json
import math
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from course.errors import CourseError
from helpers.homework.calling import Outcome, plain, source_of
from helpers.homework.catalogue import course_exercise
from helpers.homework.model import Exercise
from helpers.homework.recorded import RECORDING_FORMAT, RecordedKey
from helpers.homework.verdicts import AnswerKey


def record(exercises: Sequence[Exercise]) -> str:
    """Return JSON for the `exercises` that `check` does not know, or "" if it knows all."""
    recordings = {each.name: _record(each) for each in exercises if not _is_the_courses(each)}
    document = {"format": RECORDING_FORMAT, "exercises": recordings}
    return json.dumps(document, ensure_ascii=False) if recordings else ""


def _is_the_courses(exercise: Exercise) -> bool:
    try:
        own = course_exercise(exercise.name)
    except LookupError:
        return False
    return vars(own) == vars(exercise) | {"points": None}


def _record(exercise: Exercise) -> dict[str, Any]:
    try:
        key = AnswerKey(exercise)
        fields = {
            "parameters": exercise.parameters,
            "tolerance": exercise.tolerance,
            "has_example": exercise.example is not None,
            "edges": key.edges,
            "cases": _literal(key.cases),
            "expected": _literal(key.expected),
            "mistakes": [
                (each.hint, [*map(_fields, key.outcomes(each.function))])
                for each in exercise.mistakes
            ],
            "probe": _source(exercise.probe),
            "essence": _source(exercise.essence),
            "rules": {rule: _source(holds) for rule, holds in exercise.rules.items()},
        }
        recorded = RecordedKey(exercise.name, json.loads(json.dumps(fields)))
        verdict = recorded.judge(recorded.outcomes(exercise.reference))
    except Exception as error:
        failure = repr(error)
    else:
        if verdict.passed:
            return fields
        failure = verdict.message
    raise CourseError(
        f"The exercise {exercise.name} fails as students would get it: {failure}\n"
        "They get the source of its probe, essence and rules, so each must be a `def` that needs "
        f"only `np`. For one of the course's own, use course_exercise({exercise.name!r})."
    )


def _fields(outcome: Outcome) -> dict[str, Any]:
    """Return what identifies a mistake. Format 1's first readers refuse a field they lack."""
    names = ("value", "error", "unusable", "changed", "attempted")
    return {name: getattr(outcome, name) for name in names}


def _source(function: Callable[..., Any] | None) -> str:
    if function and not function.__name__.isidentifier():
        raise ValueError("it has a lambda where a `def` is needed")
    return source_of(function)


def _literal(value: Any) -> str:
    """Return code that makes `value` again, in any version of Python and NumPy."""
    match value:
        case np.ndarray():
            kind = value.dtype.name if value.dtype.kind in "biuf" else value.dtype.kind
            return f"np.array({_literal(value.tolist())}, {kind!r}).reshape({value.shape})"
        case dict():
            return "{" + "".join(f"{_literal(k)}: {_literal(v)}," for k, v in value.items()) + "}"
        case list() | tuple() | set():
            kind = next(each for each in (list, tuple, set) if isinstance(value, each)).__name__
            return f"{kind}([{', '.join(map(_literal, value))}])"
    if isinstance(value := plain(value), list | dict):
        return _literal(value)
    is_special = isinstance(value, float) and not math.isfinite(value)
    return f"float('{value}')" if is_special else repr(value)

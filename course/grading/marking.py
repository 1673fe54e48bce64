"""Check what came out of the sandbox, and turn it into points and messages."""

import json
import re
from dataclasses import dataclass
from typing import Any

from course.grading.supervisor import Trouble
from helpers.homework.judging import judge
from helpers.homework.model import Arguments, Exercise
from helpers.homework.outcomes import Outcome

_LONGEST_MESSAGE = 10_000
_LIBRARY = re.compile(r"(sklearn|scipy|helpers(?!\.homework))(\.[\w.*]{1,100})?")


@dataclass(frozen=True)
class Mark:
    """The points for one exercise, and what to tell the student.

    `libraries` names what the answer takes from scikit-learn, SciPy or `helpers`.
    """

    points: int
    message: str
    is_attempted: bool = True
    is_judged: bool = True
    libraries: tuple[str, ...] = ()


def mark(exercise: Exercise, cases: list[Arguments], reply: bytes | Trouble) -> Mark:
    """Judge a runner's reply. Student code may have written every byte of it."""
    if isinstance(reply, Trouble):
        return Mark(0, f"{exercise.name}: not yet. {reply}")
    try:
        outcomes, remarks, imports = _read_reply(reply, cases)
        verdict = judge(exercise, cases, outcomes)
    except Exception as error:  # one strange value must not stop the class
        message = f"{exercise.name}: what it returned could not be judged ({type(error).__name__})."
        return Mark(0, message, is_judged=False)
    was_called = any(outcome.attempted for outcome in outcomes)
    lines = [verdict.message]
    if remarks and not was_called:
        lines = [f"{exercise.name}: not yet. {remarks[0][:300]}"]
    elif not verdict.passed:
        lines += [f"Possibly the cause: {remark[:300]}" for remark in remarks[:3]]
    return Mark(
        exercise.points if verdict.passed else 0,
        "\n".join(lines)[:_LONGEST_MESSAGE],
        is_attempted=was_called or bool(remarks),
        libraries=tuple(filter(_LIBRARY.fullmatch, imports))[:20],
    )


def _read_reply(reply: bytes, cases: list[Arguments]) -> tuple[list[Outcome], list[str], list[str]]:
    fields = json.loads(reply)
    outcomes = [Outcome(**outcome) for outcome in fields["outcomes"]]
    if not (
        all(_is_sound(*pair) for pair in zip(outcomes, cases, strict=True))
        and _is_texts(fields["remarks"])
        and _is_texts(fields["imports"])
    ):
        raise ValueError("malformed reply")
    return outcomes, fields["remarks"], fields["imports"]


def _is_sound(outcome: Outcome, arguments: Arguments) -> bool:
    return (
        isinstance(outcome.error, str | None)
        and isinstance(outcome.unusable, str | None)
        and isinstance(outcome.attempted, bool)
        and outcome.changed in (None, *range(len(arguments)))
    )


def _is_texts(value: Any) -> bool:
    return isinstance(value, list) and all(isinstance(item, str) for item in value)

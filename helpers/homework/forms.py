"""Read a returned value in the form of the expected one, compare the two, and print them."""

from typing import Any

import numpy as np

from helpers.homework.calling import plain
from helpers.language import later, tr

LONGEST_SHOWN = 600


class WrongForm(Exception):
    """A value cannot be read as an answer. The text says why, in a sentence."""


def conform(value: Any, expected: Any, part: str = "") -> Any:
    """Return the plain `value` in the form of `expected`, or raise `WrongForm`."""
    given = value
    if isinstance(value, dict) and not isinstance(expected, dict):
        value = list(value.values())  # a Series with named entries arrives as a dict
    elif isinstance(value, tuple):
        value = list(value)
    match expected, value:
        case str(), str():
            return value
        case dict(), dict() if value.keys() == expected.keys():
            return {key: conform(value[key], each, repr(key)) for key, each in expected.items()}
        case tuple(), list() if len(value) == len(expected):
            return tuple(conform(value[i], each, str(i + 1)) for i, each in enumerate(expected))
        case set(), list() if all(isinstance(item, str | int | float) for item in value):
            if any(isinstance(item, bool) for item in value):
                raise WrongForm(
                    tr("It returned a mask of True and False, not the items that it picks.")
                )
            if len(set(value)) < len(value):
                raise WrongForm(tr("It returned a collection that holds the same item twice."))
            return set(value)
        case list([str(), *_]), list() if all(isinstance(item, str) for item in value):
            return value
        case ((str() | dict() | tuple() | set() | list([str(), *_])), _):
            pass
        case _ if _shape(value) == np.shape(expected):
            return np.asarray(value, dtype=float)
    yours, right = _describe(given), _describe(expected)
    if part:
        text = later("Part {part} of your answer is {yours} where {right} was expected.")
        raise WrongForm(tr(text, part=part, yours=yours, right=right))
    raise WrongForm(tr("It returned {yours} where {right} was expected.", yours=yours, right=right))


def agree(answer: Any, expected: Any, tolerance: float) -> bool:
    """Return whether two answers are the same, up to `tolerance` in their numbers."""
    shapes = _shape(answer), _shape(expected)
    if shapes != (None, None):
        return shapes[0] == shapes[1] and np.allclose(
            answer, expected, rtol=tolerance, atol=tolerance, equal_nan=True
        )
    match answer, expected:
        case dict(), dict() if answer.keys() == expected.keys():
            return all(agree(answer[key], expected[key], tolerance) for key in expected)
        case [*_], [*_] if len(answer) == len(expected):
            return all(agree(a, b, tolerance) for a, b in zip(answer, expected, strict=True))
        case ((dict() | [*_]), _):  # the parts do not pair up, and `==` cannot compare arrays
            return False
    return answer == expected


def show_argument(value: Any) -> str:
    """Return an argument as code that a student can paste."""
    if isinstance(value, list | tuple):
        items = ", ".join(map(show_argument, value))
        return f"[{items}]" if isinstance(value, list) else f"({items}{',' * (len(value) == 1)})"
    if not isinstance(value, np.ndarray):
        return repr(plain(value))
    kind = f", dtype={value.dtype}" if value.size == 0 and value.dtype != float else ""
    return f"np.array({plain(value)!r}{kind})"


def show_answer(value: Any) -> str:
    """Return an answer in short, with seven significant digits."""
    text = repr(_rounded(value))
    return text if len(text) <= LONGEST_SHOWN else text[:LONGEST_SHOWN] + " ..."


def _rounded(value: Any) -> Any:
    if isinstance(value, set):
        value = sorted(value, key=lambda item: (isinstance(item, str), item))
    if isinstance(value, dict):
        return {str(key): _rounded(item) for key, item in value.items()}
    if isinstance(value, tuple):
        return tuple(map(_rounded, value))
    if isinstance(value, list) or isinstance(value := plain(value), list):
        return list(map(_rounded, value))
    if not isinstance(value, float):
        return value
    value = float(f"{round(value, 10):.7g}")
    return int(value) if value.is_integer() and abs(value) < 1e15 else value


def _shape(value: Any) -> tuple[int, ...] | None:
    """Return the shape of a number or a rectangle of numbers, and None for anything else."""
    try:
        array = np.asarray(value)
    except ValueError:
        return None
    return array.shape if array.dtype.kind in "biuf" else None


def _describe(value: Any) -> str:
    match value:
        case None:
            return "None"
        case str():
            return tr("a string")
        case dict():
            return tr("a dict with the keys {keys}", keys=show_answer(sorted(value)))
        case tuple():
            return tr("a tuple of {count} parts", count=len(value))
        case set():
            return tr("a flat collection")
        case list([str(), *_]):
            return tr("a list of length {count} that holds strings", count=len(value))
    match _shape(value):
        case None if isinstance(value, list):
            return tr(
                "a sequence of length {count} that is not an array of numbers", count=len(value)
            )
        case None | ():
            return tr("a single number")
        case shape:
            return tr("an array of shape {shape}", shape=shape)

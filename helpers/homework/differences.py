"""Say how wrong answers differ from the right ones. A pattern must hold on every input."""

from collections.abc import Callable, Iterator, Sequence
from itertools import combinations
from typing import Any

import numpy as np

from helpers.homework.forms import agree, show_answer
from helpers.language import later, tr

Pairs = Sequence[tuple[Any, Any]]  # yours and the expected one, in one form


def difference(pairs: Pairs, lengths: Sequence[dict[str, float]], tolerance: float) -> str:
    """Return a sentence or two, or "". `lengths` has each input's sizes, such as ``len(y)``."""
    match next(expected for yours, expected in pairs if not agree(yours, expected, tolerance)):
        case tuple() | dict():
            return _between_parts(pairs, lengths, tolerance)
        case str():
            return ""
        case set() | list([str(), *_]):
            return _between_collections(pairs)
    arrays = [(np.asarray(a, float), np.asarray(b, float)) for a, b in pairs]
    with np.errstate(all="ignore"):
        return next(_between_numbers(arrays, lengths, tolerance), "")


def _between_parts(pairs: Pairs, lengths: Sequence[dict[str, float]], tolerance: float) -> str:
    first = pairs[0][1]
    keys = list(first) if isinstance(first, dict) else list(range(len(first)))
    if any(len(b) != len(keys) or (isinstance(b, dict) and list(b) != keys) for _, b in pairs):
        # The keys are data, such as words, so no part is the same thing on every input.
        parts = [(a[key], b[key]) for a, b in pairs if isinstance(b, dict) for key in b]
        return difference(parts, [], tolerance) if parts else ""
    names = {key: repr(key) if isinstance(key, str) else str(key + 1) for key in keys}

    def same(yours: Any, expected: Any) -> bool:
        return all(
            type(b[yours]) is type(b[expected]) and agree(a[yours], b[expected], tolerance)
            for a, b in pairs
        )

    wrong = [key for key in keys if not same(key, key)]
    for one, other in combinations(wrong, 2):
        if same(one, other) and same(other, one):
            return tr(
                "Parts {one} and {other} of your answer have changed places.",
                one=names[one],
                other=names[other],
            )
    right = ", ".join(names[key] for key in keys if key not in wrong)
    detail = difference([(a[wrong[0]], b[wrong[0]]) for a, b in pairs], lengths, tolerance)
    if not right and len(wrong) > 1 and not detail:  # the fault need not lie in the first part
        return ""
    opening = tr("Part {parts} of your answer is always right.", parts=right) if right else ""
    return f"{opening} {tr('Look at part {part}.', part=names[wrong[0]])} {detail}".strip()


def _between_collections(pairs: Pairs) -> str:
    if all(sorted(map(str, a)) == sorted(map(str, b)) for a, b in pairs):
        return tr("You have the right items in another order.")
    if all(set(a) == set(b) for a, b in pairs):
        return tr("You have the right items, but not the right number of each.")
    if all(set(a) >= set(b) for a, b in pairs):
        return tr("You always have all the right items, but sometimes more.")
    if all(set(a) <= set(b) for a, b in pairs):
        return tr("Every item of yours is right, but sometimes some are missing.")
    return ""


def _between_numbers(
    pairs: Pairs, lengths: Sequence[dict[str, float]], tolerance: float
) -> Iterator[str]:
    """Yield the patterns that hold, the most telling first."""
    yours, right = (np.concatenate([pair[side].ravel() for pair in pairs]) for side in (0, 1))
    wrong = ~np.isclose(yours, right, rtol=tolerance, atol=tolerance, equal_nan=True)
    varied = len(np.unique(right[wrong])) > 2  # a pattern in two values may be chance

    def always(change: Callable[[np.ndarray], Any]) -> bool:
        return all(agree(a, change(b), tolerance) for a, b in pairs)

    if not np.isfinite(yours[wrong]).any():
        yield tr(
            "Yours has NaN or infinity where a number belongs. Common causes are a division by "
            "zero, the mean of nothing, and a search that finds nothing."
        )
    for digits in range(7):
        if varied and always(lambda b, digits=digits: np.round(b, digits)):  # type: ignore[misc]
            yield tr(
                "Yours is the right answer rounded to {digits} decimals. Do not round.",
                digits=digits,
            )
    for sentence, change in _CHANGES.items():
        if varied and always(change):
            yield tr(sentence)
    if varied and (usable := np.isfinite(yours * right) & wrong & (right != 0)).any():
        factor, offset = np.median((yours / right)[usable]), np.median((yours - right)[usable])
        if factor and always(lambda b: b * factor):
            yield tr("Yours is always {factor} times the right answer.", factor=show_answer(factor))
        if always(lambda b: b + offset):
            yield tr("Yours is always the right answer plus {offset}.", offset=show_answer(offset))
    for name in lengths[0] if lengths and varied else ():
        sizes = [np.float64(each.get(name, np.nan)) for each in lengths]
        for sentence, scale in _SCALINGS.items():
            if all(
                agree(a, b * scale(n), tolerance) for (a, b), n in zip(pairs, sizes, strict=True)
            ):
                yield tr(sentence, n=name)
    if len(pairs) > 2 and len(np.unique(yours)) == 1:
        yield tr("Yours is {yours} on every input.", yours=show_answer(yours[0]))
    if sum(b.size > 1 and not agree(a, b, tolerance) for a, b in pairs) > 2:
        yield from _within_arrays(pairs, tolerance)
    if len(np.unique(yours[wrong])) == 1 and varied:
        yield tr("Wherever yours is wrong, it is {yours}.", yours=show_answer(yours[wrong][0]))
    if wrong.sum() > 5 and (right[wrong] == 0).all():
        yield tr("Yours is wrong only where the right value is {right}.", right=0)
    if wrong.sum() > 5 and (right[wrong] < 0).all() and (right > 0).any():
        yield tr("Yours is wrong only where the right value is negative.")


def _within_arrays(pairs: Pairs, tolerance: float) -> Iterator[str]:
    def always(change: Callable[[np.ndarray, np.ndarray], tuple[Any, Any]]) -> bool:
        return all(agree(*change(a, b), tolerance) for a, b in pairs if b.size > 1)

    if always(lambda a, b: (a, b[::-1])):
        yield tr("You have the right values in reverse order.")
    if always(lambda a, b: (a, b.T)):
        yield tr("Your rows should be columns.")
    if always(lambda a, b: (np.sort(a, axis=None), np.sort(b, axis=None))):
        yield tr("You have the right values in another order.")
    if always(lambda a, b: (np.abs(a), np.abs(b))):
        yield tr("Your values have the right size, but some have the wrong sign.")
    if any(b.size > 2 for _, b in pairs):
        if always(lambda a, b: (a[1:], b[1:])):
            yield tr("Only your first entry is ever wrong.")
        if always(lambda a, b: (a[:-1], b[:-1])):
            yield tr("Only your last entry is ever wrong.")
        if always(lambda a, b: (a, b * (np.sum(a * b) / (np.sum(b * b) or 1)))):
            yield tr("On each input, yours is the right answer times one number. Check the scale.")
        if always(lambda a, b: (a - a.mean(), b - b.mean())):
            yield tr("On each input, yours is the right answer plus one number.")


_CHANGES: dict[str, Callable[[np.ndarray], Any]] = {
    later("Yours is the right answer with the opposite sign."): np.negative,
    later("Yours is the right answer with its signs lost."): np.abs,
    later(
        "Yours is the right answer without its decimals. Does it pass through integers?"
    ): np.trunc,
    later("Yours is always 100 times the right answer, as a percentage would be."): lambda b: (
        100 * b
    ),
    later("Yours is always 1 minus the right answer."): lambda b: 1 - b,
    later("Yours is always 1 divided by the right answer."): np.reciprocal,
    later("Yours is always the square of the right answer."): np.square,
    later("Yours is always the square root of the right answer."): np.sqrt,
}
_SCALINGS: dict[str, Callable[[np.float64], Any]] = {
    later("Yours is always the right answer times {n}."): lambda n: n,
    later("Yours is always the right answer divided by {n}."): lambda n: 1 / n,
    later("Yours is always the right answer times {n} / ({n} − 1)."): lambda n: n / (n - 1),
    later("Yours is always the right answer times ({n} − 1) / {n}."): lambda n: (n - 1) / n,
}

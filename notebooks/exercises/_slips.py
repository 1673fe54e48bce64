"""The kinds of mistake that many labs share: in an error, a loop, a choice and a plot."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy import ndarray

from helpers.homework.model import Mistake

Loss = Callable[[ndarray], Any]

WRONG_LOSSES: dict[str, Loss] = {
    "You sum the squared misses. J is their mean.": lambda miss: np.sum(miss**2),
    "You take absolute errors. Square them.": lambda miss: np.mean(abs(miss)),
    "You take a square root. J is the mean squared error itself.": (
        lambda miss: np.sqrt(np.mean(miss**2))
    ),
    "You squared the mean miss. Square each miss.": lambda miss: np.mean(miss) ** 2,
    (
        "You take the variance of the misses, which ignores their mean. Square them as they are."
    ): np.var,
    ("You halved the error. In this course J is the plain mean squared error."): lambda miss: (
        np.mean(miss**2) / 2
    ),
}
FIRST_ONLY = "Only the first round of your loop counts. Is your `return` inside the loop?"
LAST_ONLY = (
    "Only the last round of your loop counts. Does each round keep its result, inside"
    " the loop, without overwriting the earlier ones?"
)
OWN_FOLDS = "You make folds of your own, as a number for `cv` does. Use the given `folds`."
POSITION = "That is the winner's position in the array. Return the value at that position."
NO_X = "Your x axis shows the positions 0, 1, 2 and so on. Give `plot` the x values too."
X_FOR_Y = "Your x and y have changed places. `plot` takes x first."
MARK_AT_INDEX = "Your mark stands at the lowest error's index, not at its value on the x axis."
MARK_AT_HIGHEST = "You mark the highest error. For an error, lower is better."
MARK_AT_COUNT = (
    "Your mark stands at the lowest error's index plus 1. Look up its value on the x axis."
)
SORTED_ALONE = (
    "You sort the x values but not their heights, so the pairs no longer belong together."
)
RESHAPED = "You use `reshape` to turn a table round. It only refills the rows; `.T` turns it."
LAST_TERM = (
    "Only the last term of your sum counts. Is the total overwritten, as by `=` or `=+` for `+=`?"
)
WHOLE = (
    "Your values lose their decimals. Does your result array hold whole numbers, as "
    "`np.zeros_like` of whole numbers does?"
)


def mean_square(miss: ndarray) -> float:
    """Return the right loss."""
    return np.mean(miss**2)


def loop_slips(right: Callable[..., Any]) -> list[Mistake]:
    """Return the wrong indentations of a loop that collects the list `right` returns."""
    return [
        Mistake(FIRST_ONLY, lambda *given: right(*given)[:1]),
        Mistake(LAST_ONLY, lambda *given: right(*given)[-1:]),
    ]


def fold_slips(right: Callable[..., ndarray]) -> list[Mistake]:
    """Return the loops that leave some of `right`'s scores at 0. Its last argument is `folds`."""

    def only(is_filled: Callable[[ndarray], ndarray]) -> Callable[..., ndarray]:
        return lambda *given: right(*given) * is_filled(given[-1])

    return [
        Mistake(FIRST_ONLY, only(lambda folds: folds == 0)),
        Mistake(LAST_ONLY, only(lambda folds: folds == folds.max())),
        Mistake(
            "The last fold is missing. The fold numbers run up to and including folds.max().",
            only(lambda folds: folds < folds.max()),
        ),
        Mistake(WHOLE, lambda *given: np.trunc(right(*given))),
        Mistake("Fold 0 is missing. The fold numbers start at 0.", only(lambda folds: folds > 0)),
    ]


def reshaped(right: Callable[..., Any]) -> Mistake:
    """Return `right`'s table, built the other way round and then forced into shape."""
    return Mistake(RESHAPED, lambda *given: (table := right(*given)).T.reshape(table.shape))


def moved(hint: str, draw: Callable[..., None], points: Callable[..., dict[int, Any]]) -> Mistake:
    """Return `draw`, but with the (x, y) that `points` gives for some of its lines, by number."""

    def wrong(ax: Any, *given: Any) -> None:
        draw(ax, *given)
        for number, xy in points(*given).items():
            ax.lines[number].set_data(*map(np.atleast_1d, xy))

    return Mistake(hint, wrong)

"""Lesson 12's "Your turn": the size that AIC or BIC chooses."""

from collections.abc import Callable

import numpy as np
from numpy import ndarray
from numpy.random import Generator

from helpers.homework.model import Arguments, Exercise, Mistake


def criterion_size(rss_by_size: ndarray, n: int, charge: float) -> int:
    return int(np.argmin(n * np.log(rss_by_size / n) + charge * np.arange(len(rss_by_size))))


def _falling_errors(rng: Generator, size: int) -> Arguments:
    while True:
        gains = np.sort(rng.integers(1, 10, 2 + size) ** 2)
        rss = np.cumsum([rng.integers(20, 90), *gains])[::-1].astype(float)
        case = rss, int(rng.integers(8, 20 * size)), float(rng.integers(2, 7))
        if 0 < criterion_size(*case) < len(rss) - 1:
            return case


def _fit_measured_by(fit: Callable[..., ndarray]) -> Callable[..., int]:
    return lambda rss, n, charge: int(np.argmin(fit(rss, n) + charge * np.arange(len(rss))))


CRITERION_SIZE = Exercise(
    criterion_size,
    _falling_errors,
    example=(np.array([100.0, 50, 45]), 10, 2.0),
    lesson="12",
    edges={
        "no column is worth its charge": (np.array([100.0, 99, 98]), 10, 2.0),
        "every column is worth its charge": (np.array([100.0, 50, 20]), 10, 2.0),
    },
    mistakes=[
        Mistake("You use the RSS itself. Take its logarithm.", _fit_measured_by(lambda r, n: r)),
        Mistake(
            "Your logarithm is not multiplied by n.", _fit_measured_by(lambda r, n: np.log(r / n))
        ),
        Mistake(
            "Your logarithm has base 10. Use the natural one, `np.log`.",
            _fit_measured_by(lambda r, n: n * np.log10(r / n)),
        ),
        Mistake(
            "Your size is one too large. The first entry is for size 0.",
            lambda *case: criterion_size(*case) + 1,
        ),
    ],
)

EXERCISES = [CRITERION_SIZE]

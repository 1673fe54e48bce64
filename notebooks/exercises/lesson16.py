"""Lesson 16's "Your turn": the stable columns, and the q that a limit on false choices allows."""

import numpy as np
from numpy import ndarray
from numpy.random import Generator

from helpers.homework.model import Arguments, Exercise, Mistake


def stable_columns(choices: ndarray, threshold: float) -> ndarray:
    return np.flatnonzero(choices.mean(axis=0) >= threshold)


def _choices_and_threshold(rng: Generator, size: int) -> Arguments:
    halves = 4 * size
    counts = np.append([halves, 1], rng.integers(halves + 1, size=1 + 2 * size))
    choices = rng.permuted(np.arange(halves)[:, None] < rng.permutation(counts), axis=0)
    threshold = (rng.integers(halves // 2, halves) + 0.4) / halves  # between two possible shares
    return choices.astype(int), round(float(threshold), 2)


_CHOICES = np.array([[1, 0, 1], [1, 0, 1], [1, 1, 0], [1, 0, 1]])

STABLE_COLUMNS = Exercise(
    stable_columns,
    _choices_and_threshold,
    example=(_CHOICES, 0.7),
    lesson="16",
    edges={
        "a stability equals the threshold": (_CHOICES, 0.75),
        "the threshold is 1": (_CHOICES, 1.0),
        "no column is stable": (_CHOICES[:, 1:], 0.9),
    },
    mistakes=[
        Mistake(
            "You leave out a column whose stability equals the threshold. At least means >=.",
            lambda choices, threshold: np.flatnonzero(choices.mean(axis=0) > threshold),
        ),
        Mistake(
            "You average each row. A column's stability is the mean down that column.",
            lambda choices, threshold: np.flatnonzero(choices.mean(axis=1) >= threshold),
        ),
        Mistake(
            "You compare a count with the threshold. Stability is a share of the rows.",
            lambda choices, threshold: np.flatnonzero(choices.sum(axis=0) >= threshold),
        ),
        Mistake(
            "You divide each count by the number of columns. Divide by the number of rows.",
            lambda choices, threshold: np.flatnonzero(
                choices.sum(axis=0) / choices.shape[1] >= threshold
            ),
        ),
        Mistake(
            "You return True or False for every column. Return the positions of the True ones.",
            lambda choices, threshold: choices.mean(axis=0) >= threshold,
        ),
        Mistake(
            "You return the stabilities of the stable columns. Return their positions.",
            lambda choices, threshold: choices.mean(axis=0)[stable_columns(choices, threshold)],
        ),
        Mistake(
            "Your positions count from 1. The first column has position 0.",
            lambda choices, threshold: stable_columns(choices, threshold) + 1,
        ),
        Mistake(
            "You return the columns below the threshold. Keep those that reach it.",
            lambda choices, threshold: np.flatnonzero(choices.mean(axis=0) < threshold),
        ),
    ],
)


def _largest_square(p: int, threshold: float, limit: float) -> float:
    return limit * (2 * threshold - 1) * p


def columns_allowed(p: int, threshold: float, limit: float) -> int:
    return int(np.sqrt(_largest_square(p, threshold, limit)))


def _columns_and_limit(rng: Generator, size: int) -> Arguments:
    while True:
        p, threshold = int(rng.integers(2, 10 * size**2)) * 10, int(rng.integers(6, 10)) / 10
        limit = int(rng.integers(1, 3 + size))
        if (
            0.01 < np.sqrt(_largest_square(p, threshold, limit)) % 1 < 0.99
        ):  # rounding cannot decide
            return p, threshold, limit


COLUMNS_ALLOWED = Exercise(
    columns_allowed,
    _columns_and_limit,
    example=(120, 0.75, 1),
    lesson="16",
    edges={
        "a bound equals the limit": (50, 0.75, 1),
        "the threshold is 1": (40, 1.0, 2),
        "the limit is less than 1": (200, 0.75, 0.5),
        "even one column is too many": (10, 0.75, 0.1),
    },
    mistakes=[
        Mistake(
            "You round to the nearest whole number. Rounding up goes over the limit.",
            lambda p, threshold, limit: round(np.sqrt(_largest_square(p, threshold, limit))),
        ),
        Mistake(
            "You round up, which goes over the limit. Round down.",
            lambda p, threshold, limit: np.ceil(np.sqrt(_largest_square(p, threshold, limit))),
        ),
        Mistake(
            "You return the first q that goes over the limit. Return the one before it.",
            lambda p, threshold, limit: columns_allowed(p, threshold, limit) + 1,
        ),
        Mistake(
            "You refuse a q whose bound equals the limit. At most means <=.",
            lambda p, threshold, limit: np.ceil(np.sqrt(_largest_square(p, threshold, limit))) - 1,
        ),
        Mistake(
            "q is a number of columns, so it must be a whole number.",
            lambda p, threshold, limit: np.sqrt(_largest_square(p, threshold, limit)),
        ),
        Mistake(
            "You return the limit on q², rounded down. Take its square root first.",
            lambda p, threshold, limit: int(_largest_square(p, threshold, limit)),
        ),
        Mistake(
            "You use the threshold π where the bound has 2π − 1.",
            lambda p, threshold, limit: int(np.sqrt(limit * threshold * p)),
        ),
        Mistake(
            "Your answer is for a limit of 1, whatever `limit` is.",
            lambda p, threshold, limit: columns_allowed(p, threshold, 1),
        ),
    ],
)

EXERCISES = [STABLE_COLUMNS, COLUMNS_ALLOWED]

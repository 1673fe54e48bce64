"""Lesson 01: splitting data."""

import numpy as np
from numpy import ndarray
from numpy.random import Generator

from helpers.homework.model import Arguments, Exercise, Mistake


def split_by_time(day: ndarray, start: int, length: int) -> tuple[ndarray, ndarray]:
    return np.flatnonzero(day < start), np.flatnonzero((day >= start) & (day < start + length))


def _days(rng: Generator, size: int) -> Arguments:
    day = 10 + rng.permutation(3 + 4 * size)
    return day, int(rng.integers(11, 12 + 2 * size)), int(rng.integers(2, 2 + 2 * size))


def _rows(*masks: ndarray) -> tuple[ndarray, ...]:
    return tuple(map(np.flatnonzero, masks))


SPLIT_BY_TIME = Exercise(
    split_by_time,
    _days,
    example=(np.array([12, 10, 14, 11, 13]), 12, 2),
    lesson="01",
    edges={
        "several rows have the same day": (np.array([3, 1, 3, 2, 4, 2]), 3, 1),
        "some days have no row": (np.array([1, 2, 5, 7, 9]), 4, 4),
    },
    mistakes=[
        Mistake(
            "Your training rows include days after the validation days. Train only on the past.",
            lambda day, s, n: _rows((day < s) | (day >= s + n), (day >= s) & (day < s + n)),
        ),
        Mistake(
            "The day `start` is among your training rows. It is the first validation day.",
            lambda day, s, n: _rows(day <= s, (day >= s) & (day < s + n)),
        ),
        Mistake(
            "Your split comes one day late. The day `start` is the first validation day.",
            lambda day, s, n: split_by_time(day, s + 1, n),
        ),
        Mistake(
            "You validate on one day too many. The last is `start + length - 1`.",
            lambda day, s, n: split_by_time(day, s, n + 1),
        ),
        Mistake(
            "You validate on every day from `start` on. Stop after `length` days.",
            lambda day, s, n: _rows(day < s, day >= s),
        ),
        Mistake(
            "You returned the days. Return the row numbers: np.flatnonzero finds them.",
            lambda day, s, n: tuple(day[rows] for rows in split_by_time(day, s, n)),
        ),
        Mistake(
            "You returned True or False for each row. np.flatnonzero turns that into row numbers.",
            lambda day, s, n: (day < s, (day >= s) & (day < s + n)),
        ),
    ],
)

EXERCISES = [SPLIT_BY_TIME]

"""Lesson 03: cross-validation."""

import numpy as np
from numpy import ndarray
from numpy.random import Generator

from helpers.homework.model import Arguments, Exercise, Mistake


def _misses(y: ndarray) -> ndarray:
    return np.array([y[row] - np.delete(y, row).mean() for row in range(len(y))])


def leave_one_out_error(y: ndarray) -> float:
    return np.mean(_misses(y) ** 2)


def _targets(rng: Generator, size: int) -> Arguments:
    return (rng.choice(12 * size, 1 + 2 * size, replace=False).astype(float),)


LEAVE_ONE_OUT_ERROR = Exercise(
    leave_one_out_error,
    _targets,
    example=(np.array([0.0, 2, 4]),),
    lesson="03",
    edges={
        "some values are equal": (np.array([1.0, 4, 4, 9]),),
        "there are two rows": (np.array([-1.0, 2]),),
    },
    mistakes=[
        Mistake(
            "Your mean includes the row that it predicts, so this is the training error.", np.var
        ),
        Mistake(
            "You added up the squared misses. Take their mean.", lambda y: np.sum(_misses(y) ** 2)
        ),
        Mistake(
            "That is the mean absolute error. Square the misses.",
            lambda y: np.mean(np.abs(_misses(y))),
        ),
        Mistake(
            "You leave out every row that has the same value. Leave out one row, by position.",
            lambda y: np.mean([(value - y[y != value].mean()) ** 2 for value in y]),
        ),
        Mistake(
            "You divided the sum of the other rows by n. There are n − 1 of them.",
            lambda y: np.mean((y - (y.sum() - y) / len(y)) ** 2),
        ),
    ],
)


EXERCISES = [LEAVE_ONE_OUT_ERROR]

"""Lesson 02: model selection."""

import numpy as np
from numpy import ndarray
from numpy.random import Generator

from helpers.homework.model import Arguments, Exercise, Mistake


def pick_and_report(degrees: list[int], J_cv: ndarray, J_test: ndarray) -> tuple[int, float]:
    best = np.argmin(J_cv)
    return degrees[best], J_test[best]


def _errors(rng: Generator, size: int) -> Arguments:
    degrees = np.sort(rng.choice(np.arange(1, 6 + size), 2 + size, replace=False)).tolist()
    return degrees, *rng.choice(10 * size, (2, 2 + size), replace=False) + 1.0


PICK_AND_REPORT = Exercise(
    pick_and_report,
    _errors,
    example=([2, 4, 6], np.array([9.0, 3, 4]), np.array([8.0, 5, 2])),
    lesson="02",
    edges={
        "two degrees tie for the lowest J_cv": (
            [1, 2, 3],
            np.array([5.0, 2, 2]),
            np.array([6.0, 4, 3]),
        ),
        "there is one degree": ([3], np.array([2.0]), np.array([4.0])),
    },
    mistakes=[
        Mistake(
            "The test errors chose your degree. Only the validation errors may choose.",
            lambda degrees, J_cv, J_test: pick_and_report(degrees, J_test, J_test),
        ),
        Mistake(
            "You report the winner's validation error, which is too good on average.",
            lambda degrees, J_cv, J_test: pick_and_report(degrees, J_cv, J_cv),
        ),
        Mistake(
            "You report the lowest test error of any degree. Report that of the chosen one.",
            lambda degrees, J_cv, J_test: (degrees[J_cv.argmin()], J_test.min()),
        ),
        Mistake(
            "You returned the winner's position. Look up its degree in `degrees`.",
            lambda degrees, J_cv, J_test: (J_cv.argmin(), J_test[J_cv.argmin()]),
        ),
        Mistake(
            "You took the degree to be the position plus 1. Look it up in `degrees`.",
            lambda degrees, J_cv, J_test: (J_cv.argmin() + 1, J_test[J_cv.argmin()]),
        ),
        Mistake(
            "You picked the highest validation error. For an error, lower is better.",
            lambda degrees, J_cv, J_test: pick_and_report(degrees, -J_cv, J_test),
        ),
    ],
)

EXERCISES = [PICK_AND_REPORT]

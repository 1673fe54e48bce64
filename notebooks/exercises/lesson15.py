"""Lesson 15's "Your turn" exercises."""

import numpy as np
from numpy import ndarray
from numpy.random import Generator

from helpers.homework.model import Arguments, Exercise, Mistake


def share_left_out(drawn: ndarray, n: int) -> float:
    return 1 - len(set(drawn)) / n


def _bootstrap_sample(rng: Generator, size: int) -> Arguments:
    n = int(3 * size + rng.integers(1, 5))
    while len(set(drawn := rng.integers(n, size=n))) == n:
        pass
    return drawn, n


SHARE_LEFT_OUT = Exercise(
    share_left_out,
    _bootstrap_sample,
    lesson="15",
    example=(np.array([0, 3, 3, 1, 3]), 5),
    edges={
        "every row is drawn": (np.array([2, 0, 1]), 3),
        "only row 0 is drawn": (np.array([0, 0, 0, 0]), 4),
    },
    mistakes=[
        Mistake(
            "That is the share of the rows that were drawn, not of those left out.",
            lambda drawn, n: len(set(drawn)) / n,
        ),
        Mistake("That is a count. Divide it by n.", lambda drawn, n: n - len(set(drawn))),
        Mistake(
            "Yours is always 0. A row that is drawn several times is still one row.",
            lambda drawn, n: 1 - len(drawn) / n,
        ),
        Mistake(
            "That is the average over all samples. Count the rows that this sample leaves out.",
            lambda drawn, n: (1 - 1 / n) ** n,
        ),
        Mistake(
            "You miss the rows above the largest number drawn. There are n rows.",
            lambda drawn, n: np.sum(np.bincount(drawn) == 0) / n,
        ),
    ],
)


def least_norm_weights(X: ndarray, y: ndarray) -> ndarray:
    return np.linalg.lstsq(X, y)[0]


def _wide_table(rng: Generator, size: int) -> Arguments:
    n = 1 + size
    while True:
        X = rng.integers(-2, 3, (n, n + rng.integers(1, 3))).astype(float)
        if np.linalg.matrix_rank(X) == n:
            return X, rng.choice([-3.0, -2, -1, 1, 2, 3], n)


LEAST_NORM_WEIGHTS = Exercise(
    least_norm_weights,
    _wide_table,
    lesson="15",
    example=(np.array([[1.0, 2.0]]), np.array([5.0])),
    edges={
        "X is square": (np.array([[1.0, 2.0], [0.0, 1.0]]), np.array([4.0, 1.0])),
        "a column is all zeros": (np.array([[1.0, 0, 1], [0, 0, 2]]), np.array([3.0, 2.0])),
    },
    mistakes=[
        Mistake(
            "That is a, with a number for each row. One more step gives the weights.",
            lambda X, y: np.linalg.solve(X @ X.T, y),
        ),
        Mistake(
            "You multiply y by X Xᵀ. Solve the equations instead, with np.linalg.solve.",
            lambda X, y: X.T @ X @ X.T @ y,
        ),
        Mistake(
            "Those are the fitted values, which equal y. Return the weights.",
            lambda X, y: y,
        ),
        Mistake("You use y in place of a. Solve for a first.", lambda X, y: X.T @ y),
    ],
)

EXERCISES = [SHARE_LEFT_OUT, LEAST_NORM_WEIGHTS]

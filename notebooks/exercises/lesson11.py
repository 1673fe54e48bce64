"""Lesson 11's "Your turn": the Lasso's objective, and both penalties at once."""

import numpy as np
from numpy import ndarray
from numpy.random import Generator

from _linear import soft_threshold
from helpers.homework.model import Arguments, Exercise, Mistake


def _rss(X: ndarray, y: ndarray, beta: ndarray) -> float:
    return np.sum((y - X @ beta) ** 2)


def lasso_objective(X: ndarray, y: ndarray, beta: ndarray, lam: float) -> float:
    return _rss(X, y, beta) + lam * np.abs(beta).sum()


def _fit_and_penalty(rng: Generator, size: int) -> Arguments:
    X, y = rng.integers(-2, 4, (2 + size, 1 + size)), rng.integers(-4, 5, 2 + size)
    beta = rng.choice([-3.0, -1, 1, 2], 1 + size)
    return X.astype(float), y.astype(float), beta, float(rng.integers(2, 6))


LASSO_OBJECTIVE = Exercise(
    lasso_objective,
    _fit_and_penalty,
    example=(np.eye(2), np.array([3.0, -1]), np.array([1.0, -2]), 10.0),
    lesson="11",
    edges={
        "λ is 0": (np.eye(2), np.array([3.0, -1]), np.array([1.0, -2]), 0.0),
        "every coefficient is 0": (np.eye(2), np.array([3.0, -1]), np.zeros(2), 2.0),
    },
    mistakes=[
        Mistake(
            "You take the mean of the squared residuals. RSS is their sum.",
            lambda X, y, beta, lam: _rss(X, y, beta) / len(y) + lam * np.abs(beta).sum(),
        ),
        Mistake(
            "You take the length of the residuals. RSS is the square of that length.",
            lambda X, y, beta, lam: np.sqrt(_rss(X, y, beta)) + lam * np.abs(beta).sum(),
        ),
        Mistake(
            "A negative coefficient lowers your penalty. Add up the absolute values.",
            lambda X, y, beta, lam: _rss(X, y, beta) + lam * beta.sum(),
        ),
        Mistake(
            "That is Ridge's penalty. Lasso adds up absolute values, not squares.",
            lambda X, y, beta, lam: _rss(X, y, beta) + lam * beta @ beta,
        ),
        Mistake(
            "Your penalty is the L2 norm. For the L1 norm, add up the absolute values.",
            lambda X, y, beta, lam: _rss(X, y, beta) + lam * np.linalg.norm(beta),
        ),
        Mistake(
            "Your penalty is not multiplied by λ.",
            lambda X, y, beta, lam: lasso_objective(X, y, beta, 1),
        ),
    ],
)


def elastic_net_slope(z: ndarray, lam1: float, lam2: float) -> ndarray:
    return soft_threshold(z, lam1 / 2) / (1 + lam2)


def _slope_and_penalties(rng: Generator, size: int) -> Arguments:
    lam1, lam2 = rng.integers(1, 4 + size, 2).tolist()
    return float(rng.choice([-1, 1]) * rng.integers(lam1, 9 * size)), float(lam1), float(lam2)


ELASTIC_NET_SLOPE = Exercise(
    elastic_net_slope,
    _slope_and_penalties,
    example=(-7.0, 2.0, 2.0),
    lesson="11",
    edges={
        "z is nearer to zero than λ₁/2": (1.0, 6.0, 1.0),
        "λ₁ is 0": (6.0, 0.0, 2.0),
        "λ₂ is 0": (6.0, 2.0, 0.0),
    },
    mistakes=[
        Mistake(
            "You divide first and apply the threshold second. Set the slope to zero for β > 0, "
            "and see which comes first.",
            lambda z, lam1, lam2: soft_threshold(z / (1 + lam2), lam1 / 2),
        ),
        Mistake(
            "Your threshold is λ₁. The slope of (β − z)² has a 2 in it, so the threshold is λ₁/2.",
            lambda z, lam1, lam2: elastic_net_slope(z, 2 * lam1, lam2),
        ),
        Mistake(
            "Your coefficient moves past zero and changes sign. It must stop at zero.",
            lambda z, lam1, lam2: (z - np.sign(z) * lam1 / 2) / (1 + lam2),
        ),
        Mistake(
            "You divide by 1 + 2λ₂. Both squares bring a 2, and the two cancel.",
            lambda z, lam1, lam2: elastic_net_slope(z, lam1, 2 * lam2),
        ),
    ],
)

EXERCISES = [LASSO_OBJECTIVE, ELASTIC_NET_SLOPE]

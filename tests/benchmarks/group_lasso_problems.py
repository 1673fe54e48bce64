"""The Group Lasso benchmark's problems, and its one judge of accuracy. Imports only NumPy."""

from typing import NamedTuple

import numpy as np

GAP = 1e-6
SIGNAL_TO_NOISE = 3
# name: rows, columns, columns a group, groups that matter
SHAPES = {
    "wide": (500, 2_000, 5, 20),
    "tall": (5_000, 500, 10, 10),
    "huge": (1_000, 20_000, 10, 20),
    "powers": (300, 120, 6, 5),
}


class Problem(NamedTuple):
    X: np.ndarray
    y: np.ndarray
    size: int  # of every group; a group's columns are neighbours
    alphas: np.ndarray


def make_problem(name: str, n_rows: int | None = None) -> Problem:
    """Draw a standardised problem, with 100 penalties from alpha_max down to a hundredth of it."""
    n, p, size, n_true = SHAPES[name]
    n = n_rows or n
    rng = np.random.default_rng(0)
    if name == "powers":
        variables = _autoregressive(rng.standard_normal((n, p // size)))
        X = variables.repeat(size, axis=1) ** np.tile(np.arange(1, size + 1), p // size)
    else:
        X = rng.standard_normal((p, n)).T
    if name == "wide":
        X = _autoregressive(X)
    if name == "tall":
        shared = rng.standard_normal((n, p // size)).repeat(size, axis=1)
        X = np.sqrt(0.1) * X + np.sqrt(0.9) * shared
    X = np.asfortranarray((X - X.mean(axis=0)) / X.std(axis=0))  # the order every solver prefers

    beta = np.zeros((p // size, size))
    beta[rng.choice(p // size, n_true, replace=False)] = rng.standard_normal((n_true, size))
    signal = X @ beta.ravel()
    y = signal + rng.standard_normal(n) * np.sqrt(signal.var() / SIGNAL_TO_NOISE)
    y = (y - y.mean()) / y.std()
    alpha_max = np.linalg.norm((X.T @ y).reshape(-1, size), axis=1).max() / (n * np.sqrt(size))
    return Problem(X, y, size, alpha_max * np.geomspace(1, 0.01, 100))


def worst_gap(problem: Problem, coefs: np.ndarray) -> float:
    """Return the largest (P − D)/P along a path, from the coefficients alone."""
    X, y, size, alphas = problem
    if coefs.shape != (X.shape[1], len(alphas)):  # the solver gave up part of the way
        return np.inf

    def group_norms(columns: np.ndarray) -> np.ndarray:
        return np.linalg.norm(columns.reshape(-1, size, len(alphas)), axis=1)

    thresholds = len(y) * alphas * np.sqrt(size)
    residuals = y[:, None] - X @ coefs
    primal = (residuals**2).sum(axis=0) / 2 + thresholds * group_norms(coefs).sum(axis=0)
    theta = residuals / np.maximum(1, group_norms(X.T @ residuals).max(axis=0) / thresholds)
    dual = y @ theta - (theta**2).sum(axis=0) / 2
    return float(np.max((primal - dual) / primal))


def _autoregressive(noise: np.ndarray) -> np.ndarray:
    """Give columns j and k a correlation of 0.5^|j − k|."""
    X = noise.copy()
    for j in range(1, X.shape[1]):
        X[:, j] = 0.5 * X[:, j - 1] + np.sqrt(0.75) * noise[:, j]
    return X

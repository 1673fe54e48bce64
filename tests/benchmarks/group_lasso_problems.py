"""The Group Lasso benchmark's problems, and its one judge of accuracy. Peers import this too."""

from typing import NamedTuple

import numpy as np
from scipy.special import entr, expit

GAP = 1e-6
SIGNAL_TO_NOISE = 3
SHARE = 0.05  # of alpha_max, for a single fit


class Shape(NamedTuple):
    task: str
    rows: int
    columns: int
    size: int  # of a group
    n_true: int  # groups that matter
    correlation: str


SHAPES = {
    "wide": Shape("path", 500, 2_000, 5, 20, "neighbours"),
    "tall": Shape("path", 5_000, 500, 10, 10, "within groups"),
    "huge": Shape("path", 1_000, 20_000, 10, 20, "none"),
    "powers": Shape("path", 300, 120, 6, 5, "powers"),
    "fit-small": Shape("fit", 400, 60, 5, 4, "neighbours"),
    "fit-tall": Shape("fit", 20_000, 200, 5, 10, "neighbours"),
    "fit-wide": Shape("fit", 500, 3_000, 5, 10, "neighbours"),
    "log-small": Shape("logistic", 400, 60, 5, 4, "none"),
    "log-tall": Shape("logistic", 20_000, 200, 5, 10, "none"),
    "log-wide": Shape("logistic", 500, 3_000, 5, 10, "none"),
    # The solver was not tuned on these three.
    "log-powers": Shape("logistic", 2_000, 120, 4, 6, "powers"),
    "log-blocks": Shape("logistic", 5_000, 1_000, 10, 15, "within groups"),
    "log-chain": Shape("logistic", 200, 6_000, 3, 8, "neighbours"),
}


class Problem(NamedTuple):
    task: str
    X: np.ndarray
    y: np.ndarray
    size: int  # of every group; a group's columns are neighbours
    alphas: np.ndarray


def make_problem(name: str, n_rows: int | None = None) -> Problem:
    """Draw a standardised problem.

    A path has 100 penalties, from alpha_max down to a hundredth of it. The other tasks have an
    intercept and one penalty.
    """
    task, n, p, size, n_true, correlation = SHAPES[name]
    n = n_rows or n
    rng = np.random.default_rng(0)
    if correlation == "powers":
        variables = _autoregressive(rng.standard_normal((n, p // size)))
        X = variables.repeat(size, axis=1) ** np.tile(np.arange(1, size + 1), p // size)
    else:
        X = rng.standard_normal((p, n)).T
    if correlation == "neighbours":
        X = _autoregressive(X)
    if correlation == "within groups":
        shared = rng.standard_normal((n, p // size)).repeat(size, axis=1)
        X = np.sqrt(0.1) * X + np.sqrt(0.9) * shared
    X = np.asfortranarray((X - X.mean(axis=0)) / X.std(axis=0))  # the order every solver prefers

    beta = np.zeros((p // size, size))
    beta[rng.choice(p // size, n_true, replace=False)] = rng.standard_normal((n_true, size))
    signal = X @ beta.ravel()
    y = signal + rng.standard_normal(n) * np.sqrt(signal.var() / SIGNAL_TO_NOISE)
    y = (y > 0).astype(float) if task == "logistic" else (y - y.mean()) / y.std()
    alpha_max = np.linalg.norm((X.T @ y).reshape(-1, size), axis=1).max() / (n * np.sqrt(size))
    shares = np.geomspace(1, 0.01, 100) if task == "path" else np.array([SHARE])
    return Problem(task, X, y, size, alpha_max * shares)


def _bounds(problem: Problem, coefs: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Return P and D at each penalty. Each has a column of `coefs`, which ends in the intercept."""
    task, X, y, size, alphas = problem

    def group_norms(columns: np.ndarray) -> np.ndarray:
        return np.linalg.norm(columns.reshape(-1, size, len(alphas)), axis=1)

    thresholds = len(y) * alphas * np.sqrt(size)
    penalty = thresholds * group_norms(coefs[:-1]).sum(axis=0)
    fitted, y = X @ coefs[:-1] + coefs[-1], y[:, None]
    if task == "logistic":
        loss = (np.logaddexp(0, fitted) - y * fitted).sum(axis=0)
        theta, weights = y - expit(fitted), expit(fitted) * expit(-fitted)
        theta -= weights * theta.sum(axis=0) / weights.sum(axis=0)  # the intercept needs Σθ = 0
    else:
        theta = y - fitted
        loss = (theta**2).sum(axis=0) / 2
        theta -= theta.mean(axis=0)
    theta /= np.maximum(1, group_norms(X.T @ theta).max(axis=0) / thresholds)
    dual = entr(y - theta) + entr(1 - y + theta) if task == "logistic" else theta * (y - theta / 2)
    return loss + penalty, dual.sum(axis=0)


def worst_gap(problem: Problem, coefs: np.ndarray) -> float:
    """Return the largest (P − D)/P over the penalties, from the coefficients alone."""
    if coefs.shape[1] != len(problem.alphas):  # the solver gave up part of the way
        return np.inf
    primal, dual = _bounds(problem, coefs)
    return float(np.max((primal - dual) / primal))


def _autoregressive(noise: np.ndarray) -> np.ndarray:
    """Give columns j and k a correlation of 0.5^|j − k|."""
    X = noise.copy()
    for j in range(1, X.shape[1]):
        X[:, j] = 0.5 * X[:, j - 1] + np.sqrt(0.75) * noise[:, j]
    return X

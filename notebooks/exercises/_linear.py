"""Linear problems and their solutions, shared by the assignments."""

import numpy as np
from numpy import ndarray
from numpy.random import Generator

NEARLY_ZERO = "You count a tiny coefficient as zero. Only exactly zero counts."


def regression_table(rng: Generator, n: int, p: int) -> tuple[ndarray, ndarray]:
    """Return short decimals X and y. The columns are correlated, uncentred and of unequal scale."""
    while True:
        standard = rng.normal(size=(n, p)) + 0.7 * rng.normal(size=(n, 1))
        X = (standard * rng.uniform(1, 4, p) + rng.uniform(1, 4, p)).round(1)
        # Well conditioned, so that every sound method reaches the same answer.
        if np.linalg.cond(X - X.mean(axis=0)) < 12:
            return X, (5 + standard @ rng.normal(0, 1.5, p) + rng.normal(size=n)).round(2)


def hand_table(rng: Generator, size: int, n: int, p: int) -> tuple[ndarray, ndarray]:
    """Return a `regression_table`, but at `size` 1 in small whole numbers."""
    if size > 1:
        return regression_table(rng, n, p)
    while True:
        X, y = rng.integers(0, 5, (n, p)).astype(float), rng.integers(0, 10, n).astype(float)
        if np.linalg.cond(centre(X)) < 6 and y.std() > 0:
            return X, y


def centre(values: ndarray) -> ndarray:
    """Return `values` with the mean of each column taken away."""
    return values - values.mean(axis=0)


def ridge(X: ndarray, y: ndarray, lam: float) -> tuple[ndarray, ndarray]:
    """Return the β₀ and β that minimise ‖y − β₀ − Xβ‖² + λ‖β‖², for each column of `y`."""
    centred = X - X.mean(axis=0)
    beta = np.linalg.solve(centred.T @ centred + lam * np.eye(X.shape[1]), centred.T @ y)
    return y.mean(axis=0) - X.mean(axis=0) @ beta, beta


def ridge_penalising_intercept(X: ndarray, y: ndarray, lam: float) -> tuple[ndarray, ndarray]:
    """Return β₀ and β as a column of ones in the closed form gives them, which is a mistake."""
    design = np.column_stack([np.ones(len(X)), X])
    theta = np.linalg.solve(design.T @ design + lam * np.eye(design.shape[1]), design.T @ y)
    return theta[0], theta[1:]


def soft_threshold(z: ndarray, by: float) -> ndarray:
    """Return `z` moved towards zero by `by`, stopping there."""
    return np.sign(z) * np.maximum(np.abs(z) - by, 0)

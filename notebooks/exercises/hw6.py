"""Homework 6: Group Lasso."""

from collections.abc import Callable
from functools import partial

import numpy as np
from numpy import ndarray
from numpy.linalg import norm
from numpy.random import Generator

from _linear import regression_table, soft_threshold
from helpers.homework.model import Arguments, Exercise, Mistake

Weight = Callable[[int], float]

ROOT_FORGOTTEN = "The factor √p_l is missing, so a large group pays no more than a small one."
SIZE_FOR_ROOT = "You weight a group by its size p_l. The weight is √p_l."


def _members(groups: list[str]) -> dict[str, ndarray]:
    return {label: np.flatnonzero(np.array(groups) == label) for label in dict.fromkeys(groups)}


def _labels(rng: Generator, size: int) -> list[str]:
    """Return labels for groups of unequal size whose columns are not side by side."""
    return rng.permutation(list("aabbbcdd"[: 1 + 2 * size])).tolist()


def _grouped_table(rng: Generator, size: int) -> tuple[ndarray, ndarray, list[str]]:
    groups = _labels(rng, size)
    return *regression_table(rng, 5 * size + 1, len(groups)), groups


def _centre(values: ndarray) -> ndarray:
    return values - values.mean(axis=0)


def _effects(
    spread: Callable[[ndarray, ndarray], float], X: ndarray, beta: ndarray, groups: list[str]
) -> dict[str, float]:
    return {label: spread(X[:, cols], beta[cols]) for label, cols in _members(groups).items()}


def group_effects(X: ndarray, beta: ndarray, groups: list[str]) -> dict[str, float]:
    return _effects(lambda columns, b: np.std(columns @ b), X, beta, groups)


def _table_and_coefficients(rng: Generator, size: int) -> Arguments:
    X, _, groups = _grouped_table(rng, size)
    return X, rng.normal(size=len(groups)).round(1), groups


GROUP_EFFECTS = Exercise(
    group_effects,
    _table_and_coefficients,
    mistakes=[
        Mistake(
            "That is the norm of the group's coefficients, which changes with the columns' units. "
            "Measure the group's part of the prediction.",
            partial(_effects, lambda X, b: float(norm(b))),
        ),
        Mistake(
            "You added up the columns' separate effects. Columns of one group can cancel "
            "each other, so add their predictions first.",
            partial(_effects, lambda X, b: np.abs(b) @ X.std(axis=0)),
        ),
        Mistake(
            "You did not subtract the mean. A part that is the same in every row is no effect.",
            partial(_effects, lambda X, b: np.sqrt(np.mean((X @ b) ** 2))),
        ),
        Mistake(
            "Your standard deviation divides by n − 1. Divide by n here.",
            partial(_effects, lambda X, b: np.std(X @ b, ddof=1)),
        ),
    ],
)


def _shrink(z: ndarray, by: float) -> ndarray:
    return z * (1 - by / norm(z)) if norm(z) > by else np.zeros(len(z))


def _shrink_groups(z: ndarray, groups: list[str], by: float, weight: Weight = np.sqrt) -> ndarray:
    beta = np.zeros(len(z))
    for cols in _members(groups).values():
        beta[cols] = _shrink(z[cols], by * weight(len(cols)))
    return beta


def sparse_group_shrink(
    z: ndarray, groups: list[str], lam_each: float, lam_group: float
) -> ndarray:
    return _shrink_groups(soft_threshold(z, lam_each / 2), groups, lam_group / 2)


def _vector_and_penalties(rng: Generator, size: int) -> Arguments:
    groups = _labels(rng, size)
    z = rng.normal(0, 3, len(groups)).round(1)
    return z, groups, float(rng.integers(1, 5)), float(rng.integers(1, 4))


def _weighted_by(weight: Weight) -> Callable[..., ndarray]:
    return lambda z, groups, a, b: _shrink_groups(soft_threshold(z, a / 2), groups, b / 2, weight)


SPARSE_GROUP_SHRINK = Exercise(
    sparse_group_shrink,
    _vector_and_penalties,
    mistakes=[
        Mistake(ROOT_FORGOTTEN, _weighted_by(lambda size: 1)),
        Mistake(SIZE_FOR_ROOT, _weighted_by(float)),
        Mistake(
            "You shrink the groups first and the entries second. The other order is the minimum.",
            lambda z, groups, a, b: soft_threshold(_shrink_groups(z, groups, b / 2), a / 2),
        ),
        Mistake(
            "Both of your thresholds are twice too large. ‖z − β‖² has no ½ in front.",
            lambda z, groups, a, b: sparse_group_shrink(z, groups, 2 * a, 2 * b),
        ),
    ],
)


def _bases(X: ndarray, groups: list[str]) -> ndarray:
    Q = np.empty(X.shape)
    for cols in _members(groups).values():
        Q[:, cols] = np.linalg.qr(X[:, cols])[0]
    return Q


def orthonormal_groups(X: ndarray, groups: list[str]) -> ndarray:
    return _bases(_centre(X), groups)


def _projections(Q: ndarray, X: ndarray, groups: list[str]) -> ndarray:
    # Q Qᵀ is the same for every orthonormal basis of a span, and for nothing else of that width.
    return np.array([Q[:, cols] @ Q[:, cols].T for cols in _members(groups).values()])


ORTHONORMAL_GROUPS = Exercise(
    orthonormal_groups,
    lambda rng, size: _grouped_table(rng, size)[::2],
    essence=_projections,
    mistakes=[
        Mistake("The columns are not centred first.", _bases),
        Mistake(
            "You gave each column length 1, but the columns of a group are still correlated.",
            lambda X, groups: _centre(X) / norm(_centre(X), axis=0),
        ),
        Mistake(
            "You made the whole table orthonormal at once, which mixes one group into another. "
            "Treat each group by itself.",
            lambda X, groups: np.linalg.qr(_centre(X))[0],
        ),
        Mistake(
            "Your columns have variance 1. They should have length 1.",
            lambda X, groups: orthonormal_groups(X, groups) * np.sqrt(len(X)),
        ),
        Mistake(
            "Your columns have length √(n − 1), as PCA's whitening leaves them. Scale them to 1.",
            lambda X, groups: orthonormal_groups(X, groups) * np.sqrt(len(X) - 1),
        ),
    ],
)


def _violation(pull: ndarray, beta: ndarray, limit: float) -> float:
    if beta.any():
        return float(norm(pull - limit * beta / norm(beta)))
    return max(float(norm(pull)) - limit, 0)


def _violations(
    X: ndarray,
    y: ndarray,
    beta: ndarray,
    groups: list[str],
    lam: float,
    weight: Weight = np.sqrt,
    measure: Callable[..., float] = _violation,
) -> dict[str, float]:
    pull = 2 * X.T @ (y - X @ beta)
    return {
        label: measure(pull[cols], beta[cols], lam * weight(len(cols)))
        for label, cols in _members(groups).items()
    }


def violations(
    X: ndarray, y: ndarray, beta: ndarray, groups: list[str], lam: float
) -> dict[str, float]:
    return _violations(X, y, beta, groups, lam)


def _candidate_solution(rng: Generator, size: int) -> Arguments:
    X, y, groups = _grouped_table(rng, size)
    beta = rng.normal(0, 0.3, len(groups)).round(1)
    for cols in _members(groups).values():
        if rng.random() < 0.5:
            beta[cols] = 0
    return _centre(X).round(1), _centre(y).round(1), beta, groups, size * float(rng.integers(5, 60))


VIOLATIONS = Exercise(
    violations,
    _candidate_solution,
    mistakes=[
        Mistake(ROOT_FORGOTTEN, partial(_violations, weight=lambda size: 1)),
        Mistake(
            "Your pull lacks the 2 that comes from differentiating the squared error.",
            partial(_violations, measure=lambda g, b, limit: _violation(g / 2, b, limit)),
        ),
        Mistake(
            "For a group that is not zero you compare lengths only. "
            "The pull must also point the same way as the coefficients.",
            partial(
                _violations,
                measure=lambda g, b, t: abs(norm(g) - t) if b.any() else _violation(g, b, t),
            ),
        ),
        Mistake(
            "A zero group whose pull is below the limit is where it should be. "
            "Its violation is 0, not negative.",
            partial(
                _violations, measure=lambda g, b, t: _violation(g, b, t) if b.any() else norm(g) - t
            ),
        ),
    ],
)


def _backfit(
    X: ndarray, y: ndarray, groups: list[str], lam: float, weight: Weight = np.sqrt
) -> ndarray:
    """Return each group's coefficients in the orthonormal basis of its columns."""
    Q, members = _bases(X, groups), _members(groups).values()
    gamma = np.zeros(len(groups))
    for _ in range(10_000):
        before = gamma.copy()
        for cols in members:
            gamma[cols] = 0
            gamma[cols] = _shrink(Q[:, cols].T @ (y - Q @ gamma), lam * weight(len(cols)) / 2)
        if np.abs(gamma - before).max() < 1e-8:
            break
    return gamma


def _fit(
    X: ndarray, y: ndarray, groups: list[str], lam: float, weight: Weight = np.sqrt
) -> ndarray:
    fitted = orthonormal_groups(X, groups) @ _backfit(_centre(X), y, groups, lam, weight)
    return np.linalg.lstsq(_centre(X), fitted)[0]


def coding_free_lasso(X: ndarray, y: ndarray, groups: list[str], lam: float) -> ndarray:
    return _fit(X, y, groups, lam)


CODING_FREE_LASSO = Exercise(
    coding_free_lasso,
    lambda rng, size: (*_grouped_table(rng, size), size * float(rng.integers(1, 5))),
    tolerance=1e-3,  # room for any sensible stopping rule
    mistakes=[
        Mistake(ROOT_FORGOTTEN, partial(_fit, weight=lambda size: 1)),
        Mistake(SIZE_FOR_ROOT, partial(_fit, weight=float)),
        Mistake(
            "Your threshold is λ√p_l. The squared error has no ½ in front, so halve it.",
            lambda X, y, groups, lam: _fit(X, y, groups, 2 * lam),
        ),
        Mistake(
            "Those are the coefficients of the orthonormal columns. Convert them back to X's.",
            lambda X, y, groups, lam: _backfit(_centre(X), y, groups, lam),
        ),
    ],
)

EXERCISES = [GROUP_EFFECTS, SPARSE_GROUP_SHRINK, ORTHONORMAL_GROUPS, VIOLATIONS, CODING_FREE_LASSO]

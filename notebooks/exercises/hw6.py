"""Homework 6: Group Lasso."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
from numpy import ndarray
from numpy.linalg import norm
from numpy.random import Generator

from _groups import (
    ALL_COLUMNS_FOR_SIZE,
    ROOT_FORGOTTEN,
    SIZE_FOR_ROOT,
    Weight,
    labels,
    members,
    shorten,
    side_by_side,
)
from _linear import centre, hand_table, soft_threshold
from helpers.homework.model import Arguments, Exercise, Generate, Mistake

ADJOINING = "You take a group's columns to be side by side. They can be anywhere in the table."
SWEEPS, SETTLED = 1000, 1e-7


def _grouped_table(rng: Generator, size: int) -> tuple[ndarray, ndarray, list[str]]:
    groups = labels(rng, size)
    return *hand_table(rng, size, 6 * size - 1, len(groups)), groups


def _regrouped(generate: Generate, place: int) -> dict[str, Generate]:
    """Return the edges that every exercise has. The labels are argument number `place`."""

    def edge(relabel: Callable[[int, str], str]) -> Generate:
        def changed(rng: Generator, size: int) -> Arguments:
            case = list(generate(rng, size))
            case[place] = [relabel(*each) for each in enumerate(case[place])]
            return tuple(case)

        return changed

    words = {"a": "weight", "b": "age", "c": "age group", "d": "race"}
    return {
        "all the columns form one group": edge(lambda j, label: "a"),
        "every column is a group by itself": edge(lambda j, label: "hgfedcba"[j]),
        "the labels are whole words": edge(lambda j, label: words[label]),
    }


def _effects(
    spread: Callable[[ndarray, ndarray], float], X: ndarray, beta: ndarray, groups: list[str]
) -> dict[str, float]:
    return {label: spread(X[:, cols], beta[cols]) for label, cols in members(groups).items()}


def group_effects(X: ndarray, beta: ndarray, groups: list[str]) -> dict[str, float]:
    return _effects(lambda columns, b: np.std(columns @ b), X, beta, groups)


def _table_and_coefficients(rng: Generator, size: int) -> Arguments:
    X, _, groups = _grouped_table(rng, size)
    return X, rng.choice([-3.0, -2, -1, 1, 2, 3], len(groups)), groups


GROUP_EFFECTS = Exercise(
    group_effects,
    _table_and_coefficients,
    example=(np.array([[1.0, 0, 0], [2, 4, 1]]), np.array([5.0, 1, -5]), ["a", "b", "a"]),
    lesson="13",
    edges={
        **_regrouped(_table_and_coefficients, 2),
        "a group's coefficients are all 0": (
            np.array([[1.0, 0], [2, 4], [0, 1]]),
            np.array([0.0, 2]),
            ["a", "b"],
        ),
    },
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
            "Your standard deviation divides by n − 1, as pandas does. Divide by n here.",
            partial(_effects, lambda X, b: np.std(X @ b, ddof=1)),
        ),
        Mistake(
            "That is the variance. Return its square root.",
            partial(_effects, lambda X, b: np.var(X @ b)),
        ),
        Mistake(
            "You take the spread of all the separate products, as `*` gives them. "
            "Add them up within each row first, as `@` does.",
            partial(_effects, lambda X, b: np.std(X * b)),
        ),
        Mistake(
            "That is the length of the group's part. Return its standard deviation.",
            partial(_effects, lambda X, b: float(norm(X @ b))),
        ),
        Mistake(
            "Only the last column of each group counts in your answer. Use all of them.",
            partial(_effects, lambda X, b: np.std(X[:, -1] * b[-1])),
        ),
        Mistake(ADJOINING, lambda X, beta, groups: group_effects(X, beta, side_by_side(groups))),
    ],
)


def _shrink_groups(z: ndarray, groups: list[str], by: float, weight: Weight = np.sqrt) -> ndarray:
    beta = np.zeros(len(z))
    for cols in members(groups).values():
        beta[cols] = shorten(z[cols], by * weight(len(cols)))
    return beta


def sparse_group_shrink(
    z: ndarray, groups: list[str], lam_each: float, lam_group: float
) -> ndarray:
    return _shrink_groups(soft_threshold(z, lam_each / 2), groups, lam_group / 2)


def _vector_and_penalties(rng: Generator, size: int) -> Arguments:
    groups, lam_each = labels(rng, size), float(rng.integers(1, 5))
    z = rng.integers(-6, 7, len(groups)).astype(float)
    for cols in members(groups).values():  # the first step leaves something of every group
        z[rng.choice(cols)] = rng.choice([-1, 1]) * rng.integers(3, 8)
    return z, groups, lam_each, float(rng.integers(1, 6))


def _second_step(step: Callable[..., ndarray]) -> Callable[..., ndarray]:
    """Soft-threshold rightly, then change each group to ``step(entries, λ_group / 2)``."""

    def shrink(z: ndarray, groups: list[str], lam_each: float, lam_group: float) -> ndarray:
        beta = soft_threshold(z, lam_each / 2)
        for cols in members(groups).values():
            beta[cols] = step(beta[cols], lam_group / 2)
        return beta

    return shrink


def _by_the_old_lengths(z: ndarray, groups: list[str], each: float, group: float) -> ndarray:
    return soft_threshold(z, each / 2) * _shrink_groups(z, groups, group / 2) / np.where(z, z, 1)


SPARSE_GROUP_SHRINK = Exercise(
    sparse_group_shrink,
    _vector_and_penalties,
    example=(np.array([4.0, -5, 1, 0.5]), ["a"] * 4, 2.0, 1.0),
    lesson="13",
    edges={
        **_regrouped(_vector_and_penalties, 1),
        "lam_each is 0": (np.array([3.0, 2, -4]), ["a", "b", "a"], 0.0, 2.0),
        "lam_group is 0": (np.array([3.0, 2, -4]), ["a", "b", "a"], 2.0, 0.0),
        "the first step leaves a group all zeros": (np.array([1.0, 5, -1]), list("aba"), 4.0, 2.0),
        "a group is all zeros and lam_group is 0": (np.array([0.0, 3]), ["a", "b"], 2.0, 0.0),
    },
    mistakes=[
        Mistake(ROOT_FORGOTTEN, _second_step(shorten)),
        Mistake(SIZE_FOR_ROOT, _second_step(lambda b, by: shorten(b, by * len(b)))),
        Mistake(
            "You count only a group's non-zero entries. It keeps its size p_l when some become 0.",
            _second_step(lambda b, by: shorten(b, by * np.sqrt(np.count_nonzero(b)))),
        ),
        Mistake(
            "A group shorter than its threshold turns round in your answer. It must stop at zero.",
            _second_step(lambda b, by: b * (1 - by * np.sqrt(len(b)) / (norm(b) or 1))),
        ),
        Mistake(
            "You divide by a group's length also when that is 0. Such a group stays at zero.",
            _second_step(lambda b, by: shorten(b, by * np.sqrt(len(b))) * norm(b) / norm(b)),
        ),
        Mistake(
            ALL_COLUMNS_FOR_SIZE,
            lambda z, groups, a, b: _second_step(shorten)(z, groups, a, b * np.sqrt(len(z))),
        ),
        Mistake(
            "You shrink the groups first and the entries second. The other order is the minimum.",
            lambda z, groups, a, b: soft_threshold(_shrink_groups(z, groups, b / 2), a / 2),
        ),
        Mistake(
            "Both of your thresholds are twice too large. ‖z − β‖² has no ½ in front.",
            lambda z, groups, a, b: sparse_group_shrink(z, groups, 2 * a, 2 * b),
        ),
        Mistake(
            "Your threshold for the entries is twice too large. ‖z − β‖² has no ½ in front.",
            lambda z, groups, a, b: sparse_group_shrink(z, groups, 2 * a, b),
        ),
        Mistake(
            "Your threshold for the groups is twice too large. ‖z − β‖² has no ½ in front.",
            lambda z, groups, a, b: sparse_group_shrink(z, groups, a, 2 * b),
        ),
        Mistake(
            "Your two penalties have changed places.",
            lambda z, groups, a, b: sparse_group_shrink(z, groups, b, a),
        ),
        Mistake(
            ADJOINING, lambda z, groups, a, b: sparse_group_shrink(z, side_by_side(groups), a, b)
        ),
        Mistake(
            "Your second step uses the length that a group had in z. "
            "Use its length after the first step.",
            _by_the_old_lengths,
        ),
    ],
)


def _bases(X: ndarray, groups: list[str]) -> ndarray:
    Q = np.empty(X.shape)
    for cols in members(groups).values():
        Q[:, cols] = np.linalg.qr(X[:, cols]).Q
    return Q


def orthonormal_groups(X: ndarray, groups: list[str]) -> ndarray:
    return _bases(centre(X), groups)


def _projections(Q: ndarray, X: ndarray, groups: list[str]) -> ndarray:
    # Q Qᵀ is the same for every orthonormal basis of a span, and for nothing else of that width.
    return np.array([Q[:, cols] @ Q[:, cols].T for cols in members(groups).values()])


def _close(a: ndarray, b: ndarray | float) -> bool:
    return np.allclose(a, b, atol=1e-5)


def _in_each_group(holds: Callable[[ndarray, ndarray], bool]) -> Callable[..., bool]:
    return lambda Q, X, groups: all(
        holds(Q[:, cols], centre(X)[:, cols]) for cols in members(groups).values()
    )


def _stacked(order: Callable[..., list[str]]) -> Callable[..., ndarray]:
    return lambda X, groups: np.hstack(
        [orthonormal_groups(X, groups)[:, members(groups)[label]] for label in order(groups)]
    )


def _table_and_groups(rng: Generator, size: int) -> Arguments:
    return _grouped_table(rng, size)[::2]


_POWERS = np.arange(1.0, 8)[:, None] ** [1, 2, 3]
BLOCKS_MOVED = (
    "Your groups stand one after another{}. Each must go back to the places that it had in X."
)

ORTHONORMAL_GROUPS = Exercise(
    orthonormal_groups,
    _table_and_groups,
    example=(np.array([[0.0, 0], [0, 2], [2, 2], [2, 4]]), ["a", "a"]),
    lesson="13",
    edges={
        **_regrouped(_table_and_groups, 1),
        "a group holds the powers of one number": (_POWERS, ["a"] * 3),
    },
    essence=_projections,
    rules={
        "Every column has mean 0, as the centred columns of X have.": lambda Q, X, groups: _close(
            Q.mean(axis=0), 0
        ),
        "Every column has length 1.": lambda Q, X, groups: _close(norm(Q, axis=0), 1),
        "The columns of one group are orthogonal to each other.": _in_each_group(
            lambda Q, X: _close(Q.T @ Q, np.eye(Q.shape[1]))
        ),
        "In the places of each group, the columns span that group's centred columns of X.": (
            _in_each_group(lambda Q, X: _close(Q @ Q.T @ X / norm(X), X / norm(X)))
        ),
    },
    mistakes=[
        Mistake("The columns are not centred first.", _bases),
        Mistake(
            "You centre after making the columns orthonormal, which undoes it. Centre first.",
            lambda X, groups: centre(_bases(X, groups)),
        ),
        Mistake(
            "You subtract one mean from the whole table. Each column needs its own: use axis=0.",
            lambda X, groups: _bases(X - X.mean(), groups),
        ),
        Mistake(
            "You gave each column length 1, but the columns of a group are still correlated.",
            lambda X, groups: centre(X) / norm(centre(X), axis=0),
        ),
        Mistake(
            "You made the whole table orthonormal at once, which mixes one group into another. "
            "Treat each group by itself.",
            lambda X, groups: np.linalg.qr(centre(X)).Q,
        ),
        Mistake(
            "Your columns have variance 1. They should have length 1.",
            lambda X, groups: orthonormal_groups(X, groups) * np.sqrt(len(X)),
        ),
        Mistake(
            "Your columns have length √(n − 1), as PCA's whitening leaves them. Scale them to 1.",
            lambda X, groups: orthonormal_groups(X, groups) * np.sqrt(len(X) - 1),
        ),
        Mistake(BLOCKS_MOVED.format(""), _stacked(lambda groups: list(members(groups)))),
        Mistake(BLOCKS_MOVED.format(", by label"), _stacked(lambda groups: sorted(set(groups)))),
        Mistake(
            "Your matrix is all zeros. Do the bases reach it? `Q[:, mask] = ...` writes into Q, "
            "but a change to a piece taken out with a mask changes only a copy.",
            lambda X, groups: np.zeros(X.shape),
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
        for label, cols in members(groups).items()
    }


def violations(
    X: ndarray, y: ndarray, beta: ndarray, groups: list[str], lam: float
) -> dict[str, float]:
    return _violations(X, y, beta, groups, lam)


def _candidate_solution(rng: Generator, size: int) -> Arguments:
    X, y, groups = _grouped_table(rng, size)
    beta = rng.choice([-1.0, 2, 3], len(groups))
    for cols in members(groups).values():
        if rng.random() < 0.5:
            beta[cols] = 0
    return X, y, beta, groups, size * float(rng.integers(5, 120))


def _measured(hint: str, measure: Callable[..., Any]) -> Mistake:
    return Mistake(hint, partial(_violations, measure=measure))


def _two_columns(beta: list[float], lam: float) -> Arguments:
    return np.eye(2), np.array([3.0, 4]), np.array(beta), ["a", "a"], lam


def _each_group_alone(
    X: ndarray, y: ndarray, beta: ndarray, groups: list[str], lam: float
) -> dict[str, float]:
    return {
        label: violations(X, y, beta * (np.array(groups) == label), groups, lam)[label]
        for label in members(groups)
    }


VIOLATIONS = Exercise(
    violations,
    _candidate_solution,
    example=(np.eye(2), np.array([3.0, 1]), np.array([1.0, 0]), ["a", "b"], 3.0),
    lesson="13",
    edges={
        **_regrouped(_candidate_solution, 3),
        "only part of a group is zero": _two_columns([0.0, 1], 2.0),
        "a group's coefficients add up to 0": _two_columns([1.0, -1], 2.0),
        "a group is very small but not zero": _two_columns([0.0001, 0.0], 2.0),
        "λ is 0": _two_columns([1.0, 2], 0.0),
    },
    mistakes=[
        Mistake(ROOT_FORGOTTEN, partial(_violations, weight=lambda size: 1)),
        Mistake(SIZE_FOR_ROOT, partial(_violations, weight=float)),
        _measured(
            "Your pull lacks the 2 that comes from differentiating the squared error.",
            lambda g, b, limit: _violation(g / 2, b, limit),
        ),
        _measured(
            "Your pull has the wrong sign. It is minus the gradient of the squared error.",
            lambda g, b, limit: _violation(-g, b, limit),
        ),
        _measured(
            "For a group that is not zero you compare lengths only. "
            "The pull must also point the same way as the coefficients.",
            lambda g, b, t: abs(norm(g) - t) if b.any() else _violation(g, b, t),
        ),
        _measured(
            "A zero group whose pull is below the limit is where it should be. "
            "Its violation is 0, not negative.",
            lambda g, b, t: _violation(g, b, t) if b.any() else norm(g) - t,
        ),
        _measured(
            "For a zero group you count a pull below the limit as a violation. The corner "
            "resists such a pull, so the violation is 0.",
            lambda g, b, t: _violation(g, b, t) if b.any() else abs(norm(g) - t),
        ),
        _measured(
            "You take the gradient of ‖β‖ to be β. It is β divided by its length.",
            lambda g, b, t: norm(g - t * b) if b.any() else _violation(g, b, t),
        ),
        _measured(
            "You take the gradient of ‖β‖ to be the signs of β. That is Lasso's penalty.",
            lambda g, b, t: norm(g - t * np.sign(b)) if b.any() else _violation(g, b, t),
        ),
        _measured(
            "You treat a group as zero when any of its entries is. All of them must be.",
            lambda g, b, t: _violation(g, b * b.all(), t),
        ),
        _measured(
            "You treat a group as zero when its entries add up to 0. All of them must be 0.",
            lambda g, b, t: _violation(g, b * (b.sum() != 0), t),
        ),
        Mistake(
            "You centre the data, but this objective has no intercept. Use X and y as they are.",
            lambda X, y, *rest: violations(centre(X), centre(y), *rest),
        ),
        Mistake(
            "Your residual takes only the group's own part off y. "
            "It is y − Xβ, with all the columns, for every group.",
            _each_group_alone,
        ),
    ],
)


def _backfit(
    Q: ndarray, y: ndarray, groups: list[str], lam: float, weight: Weight, sweeps: int = SWEEPS
) -> ndarray:
    """Solve ordinary Group Lasso, for columns that are orthonormal within each group."""
    blocks = [
        (cols, Q[:, cols].T @ y, Q[:, cols].T @ Q, float(lam * weight(len(cols)) / 2))
        for cols in members(groups).values()
    ]
    gamma = np.zeros(len(groups))
    for _ in range(sweeps):
        before = gamma.copy()
        for cols, pull, gram, cut in blocks:
            gamma[cols] = 0
            gamma[cols] = shorten(pull - gram.dot(gamma), cut)
        if norm(gamma - before) < SETTLED:
            break
    return gamma


def _fit(
    X: ndarray,
    y: ndarray,
    groups: list[str],
    lam: float,
    weight: Weight = np.sqrt,
    sweeps: int = SWEEPS,
) -> ndarray:
    Q = _bases(X, groups)
    return np.linalg.solve(X.T @ X, X.T @ Q @ _backfit(Q, y, groups, lam, weight, sweeps))


def coding_free_lasso(X: ndarray, y: ndarray, groups: list[str], lam: float) -> ndarray:
    return _fit(centre(X), y, groups, lam)


def _table_and_penalty(rng: Generator, size: int) -> Arguments:
    return *_grouped_table(rng, size), size * float(rng.integers(1, 5))


def _fitting(**settings: Any) -> Callable[..., ndarray]:
    return lambda X, y, groups, lam: _fit(centre(X), y, groups, lam, **settings)


def _penalty_times(hint: str, factor: Callable[[int], float]) -> Mistake:
    return Mistake(
        hint, lambda X, y, groups, lam: coding_free_lasso(X, y, groups, lam * factor(len(y)))
    )


def _fitting_each_alone(X: ndarray, y: ndarray, groups: list[str], lam: float) -> ndarray:
    beta = np.zeros(len(groups))
    for label, cols in members(groups).items():
        beta[cols] = coding_free_lasso(X[:, cols], y, [label] * len(cols), lam)
    return beta


def _multiplying_by_r(X: ndarray, y: ndarray, groups: list[str], lam: float) -> ndarray:
    Q = orthonormal_groups(X, groups)
    R = Q.T @ centre(X) * np.equal.outer(groups, groups)
    return R @ _backfit(Q, y, groups, lam, np.sqrt)


CODING_FREE_LASSO = Exercise(
    coding_free_lasso,
    _table_and_penalty,
    tolerance=1e-3,  # room for any sensible stopping rule
    example=(np.array([[0.0], [0], [2], [2]]), np.array([1.0, 1, 5, 5]), ["a"], 2.0),
    lesson="13",
    edges={
        **_regrouped(_table_and_penalty, 2),
        "λ is so large that every group is dropped": lambda rng, size: (
            *_grouped_table(rng, size),
            1000.0,
        ),
        "a group holds the powers of one number": (
            _POWERS,
            np.array([1.0, 5, 6, 4, 2, 3, 9]),
            ["a"] * 3,
            2.0,
        ),
    },
    mistakes=[
        Mistake(ROOT_FORGOTTEN, _fitting(weight=lambda size: 1)),
        Mistake(SIZE_FOR_ROOT, _fitting(weight=float)),
        _penalty_times(
            "Your penalty is twice too strong. The squared error has no ½ in front, so the "
            "threshold is λ√p_l/2, and the `alpha` of `GroupLasso` is λ/(2n).",
            lambda n: 2,
        ),
        _penalty_times(
            "Your penalty is 2n times too strong. The `alpha` of `GroupLasso` is λ/(2n).",
            lambda n: 2 * n,
        ),
        Mistake(
            "Those are the coefficients of the orthonormal columns. Convert them back to X's.",
            lambda X, y, groups, lam: _backfit(_bases(centre(X), groups), y, groups, lam, np.sqrt),
        ),
        Mistake(
            "You visit each group only once. Different groups are not orthogonal, so each "
            "update changes what is best for the others: repeat until nothing moves.",
            _fitting(sweeps=1),
        ),
        Mistake(
            "You fit each group to y by itself. Fit it to what the other groups leave unexplained, "
            "and repeat until nothing moves.",
            _fitting_each_alone,
        ),
        Mistake(
            "You multiply by R to convert back. In each group X = QR, so solve Rβ = γ for β.",
            _multiplying_by_r,
        ),
        Mistake(
            "The columns of X are not centred. Centre them, as well as y, before anything else.",
            lambda X, y, groups, lam: _fit(X, centre(y), groups, lam),
        ),
    ],
)

EXERCISES = [GROUP_EFFECTS, SPARSE_GROUP_SHRINK, ORTHONORMAL_GROUPS, VIOLATIONS, CODING_FREE_LASSO]

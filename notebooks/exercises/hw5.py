"""Homework 5: Ridge, Lasso and subsets."""

from collections.abc import Callable
from functools import partial
from itertools import combinations

import numpy as np
from numpy import ndarray
from numpy.random import Generator

from _linear import (
    regression_table,
    ridge,
    ridge_penalising_intercept,
    soft_threshold,
)
from helpers.homework.model import Arguments, Exercise, Mistake

Fit = tuple[ndarray, ndarray]

NO_INTERCEPT = "Your fits have no intercept. Centre X and y, or add a column of ones."
LAMBDA_NOT_HALVED = (
    "Your soft threshold is λ. The squared error has no ½ in front, "
    "so its derivative brings a 2 and the threshold is λ/2."
)


def _three_rules(xy: ndarray, xx: float, lam: float) -> ndarray:
    l0 = xy / xx if xy**2 / xx > lam else 0
    return np.array([l0, soft_threshold(xy, lam / 2) / xx, xy / (xx + lam)])


def one_column(x: ndarray, y: ndarray, lam: float) -> ndarray:
    return _three_rules(x @ y, x @ x, lam)


def _column_and_penalty(rng: Generator, size: int) -> Arguments:
    while True:
        x, y = rng.integers(-3, 4, (2, 2 + size)).astype(float)
        lam = int(rng.integers(1, 16)) / 2
        if x @ x > 1 and not np.isclose((x @ y) ** 2 / (x @ x), lam):  # no tie for L0
            return x, y, lam


def _one_rule_changed(rule: int, lam_used: Callable[..., float]) -> Callable[..., ndarray]:
    return lambda x, y, lam: np.where(
        np.arange(3) == rule, one_column(x, y, lam_used(x, lam)), one_column(x, y, lam)
    )


ONE_COLUMN = Exercise(
    one_column,
    _column_and_penalty,
    mistakes=[
        Mistake(LAMBDA_NOT_HALVED, _one_rule_changed(1, lambda x, lam: 2 * lam)),
        Mistake(
            "Your formulas assume that xᵀx = 1. This column has any length.",
            lambda x, y, lam: _three_rules(x @ y, 1, lam),
        ),
        Mistake(
            "You shrink the least-squares slope as if xᵀx were 1. "
            "A longer column resists the penalty more.",
            lambda x, y, lam: _three_rules(x @ y / (x @ x), 1, lam),
        ),
        Mistake(
            "For L0 you compare the squared slope with λ. Compare the fall in RSS with λ.",
            _one_rule_changed(0, lambda x, lam: lam * (x @ x)),
        ),
    ],
)


def _towards(
    X: ndarray, y: ndarray, prior: ndarray, lam: float, solve: Callable[..., Fit] = ridge
) -> Fit:
    intercept, change = solve(X, y - X @ prior, lam)
    return intercept, prior + change


def ridge_towards(X: ndarray, y: ndarray, prior: ndarray, lam: float) -> Fit:
    return _towards(X, y, prior, lam)


def _table_and_prior(rng: Generator, size: int) -> Arguments:
    X, y = regression_table(rng, 2 + 3 * size, 1 + size)
    return X, y, rng.normal(size=1 + size).round(1), float(rng.choice([1, 5, 20]))


RIDGE_TOWARDS = Exercise(
    ridge_towards,
    _table_and_prior,
    mistakes=[
        Mistake(
            "You penalised the intercept. It should be free to follow the level of y.",
            partial(_towards, solve=ridge_penalising_intercept),
        ),
        Mistake(
            "That is ordinary Ridge, which shrinks towards zero. `prior` plays no part in it.",
            lambda X, y, prior, lam: ridge(X, y, lam),
        ),
        Mistake(
            "You returned the change from the prior. Add the prior back.",
            lambda X, y, prior, lam: ridge(X, y - X @ prior, lam),
        ),
        Mistake(
            "You added the prior to an ordinary Ridge fit, so what it explains is counted twice. "
            "Fit what the prior leaves unexplained.",
            lambda X, y, prior, lam: (ridge(X, y, lam)[0], ridge(X, y, lam)[1] + prior),
        ),
    ],
)


def _rss(X: ndarray, y: ndarray, columns: list[int], intercept: bool = True) -> float:
    design = np.column_stack([np.full(len(y), float(intercept)), X[:, columns]])
    return np.sum((y - design @ np.linalg.lstsq(design, y)[0]) ** 2)


def _eliminate(p: int, loss: Callable[[list[int], int], float]) -> ndarray:
    """Drop one column at a time: the j of least ``loss(kept, j)``."""
    kept, dropped = list(range(p)), []
    while kept:
        dropped.append(min(kept, key=partial(loss, kept)))
        kept.remove(dropped[-1])
    return np.array(dropped)


def _rss_without(X: ndarray, y: ndarray, kept: list[int], j: int, intercept: bool = True) -> float:
    return _rss(X, y, [column for column in kept if column != j], intercept)


def backward_order(X: ndarray, y: ndarray) -> ndarray:
    return _eliminate(X.shape[1], partial(_rss_without, X, y))


BACKWARD_ORDER = Exercise(
    backward_order,
    lambda rng, size: regression_table(rng, 3 + 4 * size, 2 + size),
    mistakes=[
        Mistake(
            "You drop the smallest coefficient, and that depends on the column's units. "
            "Drop the column whose loss raises the RSS least.",
            lambda X, y: _eliminate(
                X.shape[1], lambda kept, j: abs(ridge(X[:, kept], y, 0)[1][kept.index(j)])
            ),
        ),
        Mistake(
            "You ranked the columns once, in the full model. "
            "When one goes, its correlated partners matter more: rank again at every step.",
            lambda X, y: _eliminate(
                X.shape[1], lambda kept, j: _rss_without(X, y, list(range(X.shape[1])), j)
            ),
        ),
        Mistake(
            NO_INTERCEPT,
            lambda X, y: _eliminate(X.shape[1], partial(_rss_without, X, y, intercept=False)),
        ),
        Mistake(
            "Your order is reversed. The first column to go comes first.",
            lambda X, y: backward_order(X, y)[::-1],
        ),
    ],
)


def _best_affordable(
    X: ndarray, y: ndarray, prices: ndarray, budget: int, intercept: bool = True
) -> set[int]:
    p = X.shape[1]
    subsets = (list(subset) for k in range(p + 1) for subset in combinations(range(p), k))
    affordable = [subset for subset in subsets if prices[subset].sum() <= budget]
    return set(min(affordable, key=partial(_rss, X, y, intercept=intercept)))


def best_within_budget(X: ndarray, y: ndarray, prices: ndarray, budget: int) -> set[int]:
    return _best_affordable(X, y, prices, budget)


def _greedy_purchase(X: ndarray, y: ndarray, prices: ndarray, budget: int) -> set[int]:
    bought: list[int] = []
    while open_to_us := [
        j for j in range(len(prices)) if j not in bought and prices[[*bought, j]].sum() <= budget
    ]:
        bought.append(min(open_to_us, key=lambda j: _rss(X, y, [*bought, j])))
    return set(bought)


def _priced_table(rng: Generator, size: int) -> Arguments:
    p = 2 + size
    # Greedy buying is usually right, so look a few times for a table on which it is not.
    for _ in range(6):
        X, y = regression_table(rng, 3 + 4 * size, p)
        case = X, y, rng.integers(1, 6, p), int(rng.integers(2, 2 * p + 1))
        if _greedy_purchase(*case) != best_within_budget(*case):
            break
    return case


BEST_WITHIN_BUDGET = Exercise(
    best_within_budget,
    _priced_table,
    mistakes=[
        Mistake(
            "You buy the best column first, then the next. "
            "Two cheap columns can beat one dear one, so try every affordable subset.",
            _greedy_purchase,
        ),
        Mistake(
            "A subset may cost exactly the budget: you have < where <= belongs.",
            lambda X, y, prices, budget: best_within_budget(X, y, prices, budget - 1),
        ),
        Mistake(NO_INTERCEPT, partial(_best_affordable, intercept=False)),
    ],
)


def _descend(
    X: ndarray, y: ndarray, lams: ndarray, signs: ndarray, *, sweeps: int = 10_000
) -> ndarray:
    centred = X - X.mean(axis=0)
    gram, pull = centred.T @ centred, centred.T @ y
    beta = np.zeros(len(lams))
    for _ in range(sweeps):
        before = beta.copy()
        for j in range(len(beta)):
            beta[j] = 0
            step = soft_threshold(pull[j] - gram[j] @ beta, lams[j] / 2) / gram[j, j]
            beta[j] = step if step * signs[j] >= 0 else 0
        if np.abs(beta - before).max() < 1e-9:
            break
    return beta


def _with_intercept(X: ndarray, y: ndarray, beta: ndarray) -> Fit:
    return y.mean() - X.mean(axis=0) @ beta, beta


def priced_lasso(X: ndarray, y: ndarray, lams: ndarray, signs: ndarray) -> Fit:
    return _with_intercept(X, y, _descend(X, y, lams, signs))


def _signs_fixed_afterwards(X: ndarray, y: ndarray, lams: ndarray, signs: ndarray) -> Fit:
    beta = _descend(X, y, lams, 0 * signs)
    return _with_intercept(X, y, np.where(beta * signs >= 0, beta, 0))


def _table_and_penalties(rng: Generator, size: int) -> Arguments:
    X, y = regression_table(rng, 2 + 4 * size, 1 + size)
    lams = size * rng.choice([0.0, 2.0, 5.0, 12.0, 40.0], 1 + size)
    return X, y, lams, rng.integers(-1, 2, 1 + size)


PRICED_LASSO = Exercise(
    priced_lasso,
    _table_and_penalties,
    tolerance=1e-3,  # room for any sensible stopping rule
    mistakes=[
        Mistake(LAMBDA_NOT_HALVED, lambda X, y, lams, signs: priced_lasso(X, y, 2 * lams, signs)),
        Mistake(
            "You solve the problem without the signs and then zero the slopes that break them. "
            "The other slopes must get the chance to adjust.",
            _signs_fixed_afterwards,
        ),
        Mistake(
            "Your slopes ignore `signs`.",
            lambda X, y, lams, signs: priced_lasso(X, y, lams, 0 * signs),
        ),
        Mistake(
            "You stop after one sweep. Each update changes what is best for the other columns, "
            "so sweep until nothing moves.",
            lambda X, y, *rest: _with_intercept(X, y, _descend(X, y, *rest, sweeps=1)),
        ),
        Mistake(
            "Your slopes are right, but the intercept is ȳ only when the columns are centred. "
            "The fit must pass through the point of means.",
            lambda X, y, *rest: (y.mean(), _descend(X, y, *rest)),
        ),
    ],
)

EXERCISES = [ONE_COLUMN, RIDGE_TOWARDS, BACKWARD_ORDER, BEST_WITHIN_BUDGET, PRICED_LASSO]

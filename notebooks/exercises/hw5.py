"""Homework 5: Ridge, Lasso and subsets."""

from collections.abc import Callable
from functools import partial
from itertools import combinations, groupby, takewhile

import numpy as np
from numpy import ndarray
from numpy.random import Generator

from _linear import (
    centre,
    hand_table,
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
MEAN_FOR_SUM = (
    "Your penalty is n times too strong, as if the error were a mean. RSS is a sum over the rows."
)
INTERCEPT_IS_MEAN = (
    "Your slopes are right, but the intercept is ȳ only when the columns are centred. "
    "The fit must pass through the point of means."
)
INTERCEPT_IS_ZERO = (
    "Your slopes are right, but your intercept is 0, which suits only centred data. "
    "The fit must pass through the means of the X and y that you were given."
)
SLOPES_FIRST = "You return the slopes first. The pair is (intercept, slopes)."
SWEEPS, SETTLED = 1000, 1e-8


def _with_intercept(X: ndarray, y: ndarray, beta: ndarray) -> Fit:
    return y.mean() - X.mean(axis=0) @ beta, beta


def _three_rules(xy: ndarray, xx: float, lam: float) -> ndarray:
    l0 = xy / xx if xy**2 / xx > lam else 0
    return np.array([l0, soft_threshold(xy, lam / 2) / xx, xy / (xx + lam)])


def one_column(x: ndarray, y: ndarray, lam: float) -> ndarray:
    return _three_rules(x @ y, x @ x, lam)


def _column_and_penalty(rng: Generator, size: int) -> Arguments:
    while True:
        x, y = rng.integers(-3, 4, 2 + size).astype(float), rng.integers(-6, 7, 2 + size) * 1.0
        lam = float(rng.integers(1, 10))
        if x.std() > 0 and x @ x > 1 and x @ y and (x @ y) ** 2 != lam * (x @ x):  # no tie for L0
            return x, y, lam


def _slip(rule: int, hint: str, slope: Callable[..., float | ndarray]) -> Mistake:
    """Make a mistake in one of the three rules, which gives ``slope(xy, xx, lam)``."""
    return Mistake(
        hint,
        lambda x, y, lam: np.where(
            np.arange(3) == rule, slope(x @ y, x @ x, lam), one_column(x, y, lam)
        ),
    )


ONE_COLUMN = Exercise(
    one_column,
    _column_and_penalty,
    example=(np.array([1.0, 1]), np.array([1.0, 3]), 6.0),
    lesson="11",
    edges={
        "λ is 0": (np.array([1.0, 2]), np.array([3.0, -4]), 0.0),
        "xᵀy is 0": (np.array([1.0, 2]), np.array([2.0, -1]), 1.0),
        "there is one row": (np.array([2.0]), np.array([6.0]), 4.0),
        "the column is shorter than 1": (np.array([0.3, 0.4]), np.array([1.0, 2]), 1.5),
        "λ is so large that two slopes are 0": (np.array([1.0, 1]), np.array([1.0, 3]), 14.0),
    },
    mistakes=[
        _slip(1, LAMBDA_NOT_HALVED, lambda xy, xx, lam: soft_threshold(xy, lam) / xx),
        _slip(
            1,
            "For Lasso you move the least-squares slope by λ/2. That suits only xᵀx = 1: "
            "apply the threshold to xᵀy, and divide afterwards.",
            lambda xy, xx, lam: soft_threshold(xy / xx, lam / 2),
        ),
        _slip(
            1,
            "Your Lasso slope is never negative. Treat the case xᵀy < 0 as well.",
            lambda xy, xx, lam: max(xy - lam / 2, 0) / xx,
        ),
        _slip(
            1,
            "Your Lasso slope has lost the sign of xᵀy.",
            lambda xy, xx, lam: max(abs(xy) - lam / 2, 0) / xx,
        ),
        _slip(
            1,
            "Your Lasso slope moves past zero and changes sign. It must stop at zero.",
            lambda xy, xx, lam: (xy - np.sign(xy) * lam / 2) / xx,
        ),
        _slip(
            1,
            "Your Lasso slope is not divided by xᵀx.",
            lambda xy, xx, lam: soft_threshold(xy, lam / 2),
        ),
        _slip(
            0,
            "For L0 you compare the squared slope with λ. Compare the fall in RSS with λ.",
            lambda xy, xx, lam: xy / xx * ((xy / xx) ** 2 > lam),
        ),
        _slip(
            0,
            "For L0 you compare the size of the slope with λ. Compare the fall in RSS with λ.",
            lambda xy, xx, lam: xy / xx * (abs(xy / xx) > lam),
        ),
        _slip(
            0,
            "For L0 you compare (xᵀy)² with λ. That is the fall in RSS only when xᵀx = 1.",
            lambda xy, xx, lam: xy / xx * (xy**2 > lam),
        ),
        _slip(
            2,
            "For Ridge you divide the least-squares slope by 1 + λ. That suits only xᵀx = 1.",
            lambda xy, xx, lam: xy / xx / (1 + lam),
        ),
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
            "You divide by the length of x, where its squared length xᵀx belongs.",
            lambda x, y, lam: _three_rules(x @ y, np.sqrt(x @ x), lam),
        ),
        Mistake(
            "Your three values are in another order. Return L0, then Lasso, then Ridge.",
            lambda x, y, lam: one_column(x, y, lam)[::-1],
        ),
    ],
)


def ridge_towards(X: ndarray, y: ndarray, prior: ndarray, lam: float) -> Fit:
    intercept, change = ridge(X, y - X @ prior, lam)
    return intercept, prior + change


def _towards_penalising_intercept(X: ndarray, y: ndarray, prior: ndarray, lam: float) -> Fit:
    intercept, change = ridge_penalising_intercept(X, y - X @ prior, lam)
    return intercept, prior + change


def _towards_uncentred(X: ndarray, y: ndarray, prior: ndarray, lam: float) -> ndarray:
    return np.linalg.solve(X.T @ X + lam * np.eye(len(prior)), X.T @ y + lam * prior)


def _table_and_prior(rng: Generator, size: int) -> Arguments:
    X, y = hand_table(rng, size, 1 + 3 * size, 1 + size)
    return X, y, rng.choice([-2.0, -1, 1, 2, 3], 1 + size), float(rng.choice([2, 5, 20]))


RIDGE_TOWARDS = Exercise(
    ridge_towards,
    _table_and_prior,
    example=(np.array([[0.0], [2]]), np.array([1.0, 5]), np.array([4.0]), 2.0),
    lesson="11",
    edges={
        "λ is 0": lambda rng, size: (*_table_and_prior(rng, size)[:3], 0.0),
        "λ is very large": lambda rng, size: (*_table_and_prior(rng, size)[:3], 10_000.0),
        "the prior is all zeros": lambda rng, size: (
            *hand_table(rng, size, 1 + 3 * size, 2),
            np.zeros(2),
            3.0,
        ),
    },
    mistakes=[
        Mistake(
            "You penalised the intercept. It should be free to follow the level of y.",
            _towards_penalising_intercept,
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
        Mistake(
            "You shrink towards minus the prior. Check the sign of b in your gradient.",
            lambda X, y, prior, lam: ridge_towards(X, y, -prior, lam),
        ),
        Mistake(
            "The prior enters your equations without its factor λ. Differentiate λ‖β − b‖² again.",
            lambda X, y, prior, lam: ridge_towards(X, y, prior / (lam or 1), lam),
        ),
        Mistake(
            "Your slopes are those of a fit with no intercept. Centre X and y before you solve.",
            lambda X, y, *rest: _with_intercept(X, y, _towards_uncentred(X, y, *rest)),
        ),
        Mistake(NO_INTERCEPT, lambda *case: (0, _towards_uncentred(*case))),
        Mistake(INTERCEPT_IS_MEAN, lambda X, y, *rest: (y.mean(), ridge_towards(X, y, *rest)[1])),
        Mistake(INTERCEPT_IS_ZERO, lambda *case: (0, ridge_towards(*case)[1])),
        Mistake(MEAN_FOR_SUM, lambda X, y, prior, lam: ridge_towards(X, y, prior, lam * len(y))),
        Mistake(
            "Your penalty is λ/(2n). That conversion is for `Lasso`; the `alpha` of `Ridge` is λ.",
            lambda X, y, prior, lam: ridge_towards(X, y, prior, lam / (2 * len(y))),
        ),
        Mistake(SLOPES_FIRST, lambda *case: ridge_towards(*case)[::-1]),
    ],
)


def _rss(X: ndarray, y: ndarray, columns: list[int]) -> float:
    """Fit no intercept: centred X and y take its place."""
    residual = y - X[:, columns] @ np.linalg.lstsq(X[:, columns], y)[0]
    return residual @ residual


def _subsets(p: int) -> list[list[int]]:
    return [list(subset) for k in range(p + 1) for subset in combinations(range(p), k)]


def _untied_table(rng: Generator, size: int) -> tuple[ndarray, ndarray]:
    """Return a table on which no two subsets of the columns fit equally well."""
    while True:
        X, y = hand_table(rng, size, 2 + 4 * size, 2 + size)
        if size > 1:  # decimals do not tie
            return X, y
        errors = sorted(_rss(centre(X), centre(y), subset) for subset in _subsets(3))
        if np.diff(errors).min() > 1e-3:
            return X, y


def _eliminate(p: int, loss: Callable[[list[int], int], float]) -> ndarray:
    """Drop one column at a time: the j of least ``loss(kept, j)``."""
    kept, dropped = list(range(p)), []
    while kept:
        dropped.append(min(kept, key=partial(loss, kept)))
        kept.remove(dropped[-1])
    return np.array(dropped)


def _rss_without(X: ndarray, y: ndarray, kept: list[int], j: int) -> float:
    return _rss(X, y, [column for column in kept if column != j])


def backward_order(X: ndarray, y: ndarray) -> ndarray:
    return _eliminate(X.shape[1], partial(_rss_without, centre(X), centre(y)))


def _dropping(loss: Callable[..., float]) -> Callable[..., ndarray]:
    return lambda X, y: _eliminate(X.shape[1], partial(loss, centre(X), centre(y)))


def _places_among_the_rest(X: ndarray, y: ndarray) -> list[int]:
    order = backward_order(X, y)
    return [int(np.sum(order[step:] < j)) for step, j in enumerate(order)]


_WIDE = regression_table(np.random.default_rng(0), 40, 10)

BACKWARD_ORDER = Exercise(
    backward_order,
    _untied_table,
    example=(np.array([[0, 0], [1, 0], [0, 0.01], [1, 0.01]]), np.array([0.0, 5, 1, 6])),
    lesson="12",
    edges={
        "there is one column": (np.array([[0.0], [1], [3]]), np.array([1.0, 2, 2])),
        "there are two columns": lambda rng, size: regression_table(rng, 3 + size, 2),
        "there are ten columns": _WIDE,
    },
    mistakes=[
        Mistake(
            "You drop the smallest coefficient, and that depends on the column's units. "
            "Drop the column whose loss raises the RSS least.",
            _dropping(lambda X, y, kept, j: abs(np.linalg.lstsq(X[:, kept], y)[0][kept.index(j)])),
        ),
        Mistake(
            "You ranked the columns once, in the full model. "
            "When one goes, its correlated partners matter more: rank again at every step.",
            _dropping(lambda X, y, kept, j: _rss_without(X, y, list(range(X.shape[1])), j)),
        ),
        Mistake(
            "You drop the column whose removal leaves the greatest RSS. It should leave the least.",
            _dropping(lambda *step: -_rss_without(*step)),
        ),
        Mistake(
            "You judge each column by its own fit to y. Judge it by the fit of the other columns.",
            _dropping(lambda X, y, kept, j: -_rss(X, y, [j])),
        ),
        Mistake(NO_INTERCEPT, lambda X, y: _eliminate(X.shape[1], partial(_rss_without, X, y))),
        Mistake(
            "Your order is reversed. The first column to go comes first.",
            lambda X, y: backward_order(X, y)[::-1],
        ),
        Mistake(
            "The last column is missing from your list. Go on until no column is left.",
            lambda X, y: backward_order(X, y)[:-1],
        ),
        Mistake(
            "You record a column's place among those that are left. Record its number in X.",
            _places_among_the_rest,
        ),
        Mistake("You count the columns from 1. Count from 0.", lambda *c: backward_order(*c) + 1),
    ],
)


def _affordable(prices: ndarray, budget: int) -> list[list[int]]:
    return [subset for subset in _subsets(len(prices)) if prices[subset].sum() <= budget]


def best_within_budget(X: ndarray, y: ndarray, prices: ndarray, budget: int) -> set[int]:
    return set(min(_affordable(prices, budget), key=partial(_rss, centre(X), centre(y))))


def _buying(loss: Callable[..., object]) -> Callable[..., set[int]]:
    """Buy the affordable subset of least ``loss(X, y, subset)``."""
    return lambda X, y, prices, budget: set(
        min(_affordable(prices, budget), key=partial(loss, X, y))  # type: ignore[arg-type]
    )


def _greedy_purchase(X: ndarray, y: ndarray, prices: ndarray, budget: int) -> set[int]:
    bought: list[int] = []
    while open_to_us := [
        j for j in range(len(prices)) if j not in bought and prices[[*bought, j]].sum() <= budget
    ]:
        bought.append(min(open_to_us, key=lambda j: _rss(centre(X), centre(y), [*bought, j])))
    return set(bought)


def _all_but_the_full_set(X: ndarray, y: ndarray, prices: ndarray, budget: int) -> set[int]:
    return best_within_budget(X, y, prices, min(budget, prices.sum() - 1))


def _priced_table(rng: Generator, size: int) -> Arguments:
    # Greedy buying is usually right, so look a few times for a table on which it is not.
    for _ in range(4):
        prices = 2 * rng.integers(1, 4, 2 + size)  # even, so that none uses up an odd budget
        budget = 1 + 2 * int(rng.integers(prices.min() // 2, prices.sum() // 2))
        case = *_untied_table(rng, size), prices, budget
        if _greedy_purchase(*case) != best_within_budget(*case):
            break
    return case


def _with_budget(budget: Callable[..., int]) -> Callable[..., Arguments]:
    def generate(rng: Generator, size: int) -> Arguments:
        case = _priced_table(rng, size)
        return *case[:3], int(budget(case[2], sorted(best_within_budget(*case))))

    return generate


def _stopping_when_too_dear(X: ndarray, y: ndarray, prices: ndarray, budget: int) -> set[int]:
    tried = [
        subset
        for _, of_one_size in groupby(_subsets(len(prices)), key=len)
        for subset in takewhile(lambda each: prices[each].sum() <= budget, of_one_size)
    ]
    return set(min(tried, key=partial(_rss, centre(X), centre(y))))


BEST_WITHIN_BUDGET = Exercise(
    best_within_budget,
    _priced_table,
    example=(
        np.array([[0, 0, 0], [1, 0, 1], [0, 1, 1], [1, 1, 1.5]]),
        np.array([0.0, 1, 1, 2]),
        np.array([1, 1, 2]),
        2,
    ),
    lesson="12",
    edges={
        "the best subset costs exactly the budget": _with_budget(lambda p, best: p[best].sum()),
        "no column is affordable": _with_budget(lambda prices, best: prices.min() - 1),
        "the budget is 0": _with_budget(lambda prices, best: 0),
        "all the columns together are affordable": _with_budget(lambda p, best: p.sum() + 1),
        "there are ten columns": (*_WIDE, np.repeat([1, 5], [4, 6]), 6),
    },
    mistakes=[
        Mistake(
            "You buy the best column first, then the next. "
            "Two cheap columns can beat one expensive one, so try every affordable subset.",
            _greedy_purchase,
        ),
        Mistake(
            "A subset may cost exactly the budget: you have < where <= belongs.",
            lambda X, y, prices, budget: best_within_budget(X, y, prices, max(budget - 1, 0)),
        ),
        Mistake(NO_INTERCEPT, _buying(_rss)),
        Mistake(
            "You never try all the columns together. Subsets have every size from 0 to p.",
            _all_but_the_full_set,
        ),
        Mistake(
            "You buy as many columns as you can. A smaller subset may have less RSS.",
            _buying(lambda X, y, subset: (-len(subset), _rss(centre(X), centre(y), subset))),
        ),
        Mistake(
            "You return None when nothing is affordable. Return an empty set or list.",
            lambda *case: best_within_budget(*case) or None,
        ),
        Mistake(
            "You compare each price with the budget. Compare the sum of the subset's prices.",
            lambda X, y, prices, budget: set(np.flatnonzero(prices <= budget).tolist()),
        ),
        Mistake(
            "You stop at the first subset that costs too much, as `break` would. "
            "A later one may be cheaper, so skip it and go on.",
            _stopping_when_too_dear,
        ),
        Mistake(
            "You return the last affordable subset that you try, whatever its RSS. "
            "Do you update the least RSS so far?",
            lambda X, y, prices, budget: set(_affordable(prices, budget)[-1]),
        ),
    ],
)


def _best_slope(xy: float, lam: float, sign: int) -> float:
    """Return the best allowed slope, times xᵀx."""
    return max(xy - lam / 2, 0) * (sign != -1) + min(xy + lam / 2, 0) * (sign != 1)


def _descend(
    X: ndarray,
    y: ndarray,
    lams: ndarray,
    signs: ndarray,
    sweeps: int = SWEEPS,
    step: Callable[..., float] = _best_slope,
) -> ndarray:
    columns = list(zip(X.T @ X, (X.T @ y).tolist(), lams.tolist(), signs.tolist(), strict=True))
    beta = np.zeros(len(lams))
    for _ in range(sweeps):
        before = beta.copy()
        for j, (gram, xy, lam, sign) in enumerate(columns):
            beta[j] = 0
            beta[j] = step(xy - float(gram.dot(beta)), lam, sign) / gram[j]
        if np.linalg.norm(beta - before) < SETTLED:
            break
    return beta


def priced_lasso(X: ndarray, y: ndarray, lams: ndarray, signs: ndarray) -> Fit:
    return _with_intercept(X, y, _descend(centre(X), y, lams, signs))


def _signs_fixed_afterwards(X: ndarray, y: ndarray, lams: ndarray, signs: ndarray) -> Fit:
    beta = _descend(centre(X), y, lams, 0 * signs)
    return _with_intercept(X, y, np.where(beta * signs >= 0, beta, 0))


def _descending(sweeps: int, step: Callable[..., float]) -> Callable[..., Fit]:
    return lambda X, y, lams, signs: _with_intercept(
        X, y, _descend(centre(X), y, lams, signs, sweeps, step)
    )


def _table_and_penalties(rng: Generator, size: int) -> Arguments:
    X, y = hand_table(rng, size, 1 + 4 * size, 1 + size)
    return X, y, size * rng.choice([1.0, 2, 5, 12], 1 + size), rng.integers(-1, 2, 1 + size)


def _repriced(
    lams: Callable[..., ndarray], signs: Callable[..., ndarray]
) -> Callable[..., Arguments]:
    def generate(rng: Generator, size: int) -> Arguments:
        X, y, old_lams, old_signs = _table_and_penalties(rng, size)
        return X, y, lams(old_lams), signs(old_signs)

    return generate


def _turned_round(xy: float, lam: float, sign: int) -> float:
    slope = _best_slope(xy, lam, 0)
    return sign * abs(slope) if sign else slope


PRICED_LASSO = Exercise(
    priced_lasso,
    _table_and_penalties,
    tolerance=1e-3,  # room for any sensible stopping rule
    example=(
        np.array([[0.0, 0], [1, 0], [0, 1], [1, 1]]),
        np.array([0.0, 2, 2, 4]),
        np.array([0.0, 2]),
        np.array([0, 0]),
    ),
    lesson="11",
    edges={
        "a λ is 0": _repriced(lambda lams: np.r_[0, lams[1:]], np.copy),
        "every λ is 0": _repriced(np.zeros_like, np.copy),
        "the penalties make every slope 0": _repriced(lambda lams: 1000 * lams, np.copy),
        "there is one column": (
            np.array([[0.0], [1], [2]]),
            np.array([5.0, 3, 1]),
            np.array([2.0]),
            np.array([-1]),
        ),
    },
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
            "You read `signs` the wrong way round. A 1 forbids a negative slope.",
            lambda X, y, lams, signs: priced_lasso(X, y, lams, -signs),
        ),
        Mistake(
            "You apply a sign of 1 but not a sign of −1, which forbids a positive slope.",
            lambda X, y, lams, signs: priced_lasso(X, y, lams, signs.clip(0)),
        ),
        Mistake(
            "A slope whose sign is 0 always comes out as 0. A sign of 0 means no restriction.",
            _descending(SWEEPS, lambda xy, lam, sign: _best_slope(xy, lam, sign) * abs(sign)),
        ),
        Mistake(
            "You stop after one sweep. Each update changes what is best for the other columns, "
            "so sweep until nothing moves. (If you save the old slopes, save a copy.)",
            _descending(1, _best_slope),
        ),
        Mistake(INTERCEPT_IS_MEAN, lambda X, y, *rest: (y.mean(), priced_lasso(X, y, *rest)[1])),
        Mistake(INTERCEPT_IS_ZERO, lambda *case: (0, priced_lasso(*case)[1])),
        Mistake(
            "Your slopes are those of a fit with no intercept. Centre X and y before you sweep.",
            lambda X, y, *rest: _with_intercept(X, y, _descend(X, y, *rest)),
        ),
        Mistake(MEAN_FOR_SUM, lambda X, y, lams, signs: priced_lasso(X, y, len(y) * lams, signs)),
        Mistake(SLOPES_FIRST, lambda *case: priced_lasso(*case)[::-1]),
        Mistake(
            "You turn a slope of the forbidden sign round. The best allowed value is then 0.",
            _descending(SWEEPS, _turned_round),
        ),
    ],
)

EXERCISES = [ONE_COLUMN, RIDGE_TOWARDS, BACKWARD_ORDER, BEST_WITHIN_BUDGET, PRICED_LASSO]

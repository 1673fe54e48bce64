"""Homework 2: diagnosing a model."""

from collections.abc import Callable
from functools import partial

import numpy as np
from numpy import ndarray
from numpy.random import Generator

from _linear import regression_table, ridge, ridge_penalising_intercept
from helpers.homework.model import Arguments, Exercise, Mistake

Fit = tuple[ndarray, ndarray]


def _bias2(predictions: ndarray, truth: ndarray) -> float:
    return np.mean((predictions.mean(axis=0) - truth) ** 2)


def _variance(predictions: ndarray) -> float:
    return predictions.var(axis=0).mean()


def committee_error(predictions: ndarray, truth: ndarray, noise: float, members: int) -> float:
    return _bias2(predictions, truth) + _variance(predictions) / members + noise**2


def _simulation(rng: Generator, size: int) -> Arguments:
    truth = rng.integers(0, 9, 1 + size).astype(float)
    predictions = truth + rng.integers(-2, 4, (2 + 2 * size, len(truth)))
    return predictions, truth, float(rng.choice([0.5, 1.5, 2])), int(rng.integers(2, 6))


COMMITTEE_ERROR = Exercise(
    committee_error,
    _simulation,
    mistakes=[
        Mistake(
            "You divided the squared bias by the number of members too. "
            "They all share the same bias, so averaging cannot remove it.",
            lambda h, f, noise, m: (_bias2(h, f) + _variance(h)) / m + noise**2,
        ),
        Mistake(
            "You used lesson 04's correction for a finite simulation. Here the table holds every "
            "possible training set, so its plain mean and variance (ddof=0) are exact.",
            lambda h, f, noise, m: (
                _bias2(h, f) + _variance(h) * (len(h) / m - 1) / (len(h) - 1) + noise**2
            ),
        ),
        Mistake(
            "`noise` is a standard deviation, σ. The error holds its square.",
            lambda h, f, noise, m: _bias2(h, f) + _variance(h) / m + noise,
        ),
        Mistake(
            "The noise in the new y is missing. Not even the truth predicts it.",
            lambda h, f, noise, m: committee_error(h, f, 0, m),
        ),
        Mistake(
            "You averaged the bias over the points before squaring it, "
            "so too high at one point cancels too low at another.",
            lambda h, f, noise, m: np.mean(h - f) ** 2 + _variance(h) / m + noise**2,
        ),
        Mistake(
            "Your variance is that of the whole table. "
            "It should be taken at each point, across training sets (axis=0), then averaged.",
            lambda h, f, noise, m: _bias2(h, f) + h.var() / m + noise**2,
        ),
    ],
)


def _error(fit: Fit, X: ndarray, y: ndarray, lam: float = 0) -> float:
    intercept, beta = fit
    return np.mean((y - intercept - X @ beta) ** 2) + lam * np.sum(beta**2)


def _ends(lams: list[float], errors: list[float], slack: float) -> tuple[float, float]:
    near = np.array(lams)[np.array(errors) <= (1 + slack) * min(errors)]
    return near.min(), near.max()


def _plateau(
    X: ndarray,
    y: ndarray,
    X_cv: ndarray,
    y_cv: ndarray,
    lams: list[float],
    slack: float,
    *,
    solve: Callable[..., Fit] = ridge,
    penalty_weight: float = 0,
) -> tuple[float, float]:
    errors = [_error(solve(X, y, lam), X_cv, y_cv, penalty_weight * lam) for lam in lams]
    return _ends(lams, errors, slack)


def ridge_plateau(
    X_train: ndarray,
    y_train: ndarray,
    X_cv: ndarray,
    y_cv: ndarray,
    lams: list[float],
    slack: float,
) -> tuple[float, float]:
    return _plateau(X_train, y_train, X_cv, y_cv, lams, slack)


def _split_table(rng: Generator, n: int, p: int) -> Arguments:
    X, y = regression_table(rng, n + 3 * p, p)
    return X[:n], y[:n], X[n:], y[n:]


def _split_and_penalties(rng: Generator, size: int) -> Arguments:
    lams = [0.1, 0.3, 1.0, 3.0, 10.0, 30.0, 100.0]
    return *_split_table(rng, 3 + 2 * size, size), lams, float(rng.choice([0.05, 0.1, 0.3]))


PENALTY_LEFT_IN = (
    "The penalty is in the error that you report. It steers the fit, and has no part in J."
)
PENALISED_INTERCEPT = "Your ridge fit penalises the intercept. Only the slopes are shrunk."

RIDGE_PLATEAU = Exercise(
    ridge_plateau,
    _split_and_penalties,
    mistakes=[
        Mistake(PENALTY_LEFT_IN, partial(_plateau, penalty_weight=1)),
        Mistake(
            PENALTY_LEFT_IN, lambda X, *rest: _plateau(X, *rest, penalty_weight=1 / len(rest[1]))
        ),
        Mistake(PENALISED_INTERCEPT, partial(_plateau, solve=ridge_penalising_intercept)),
        Mistake(
            "You judged each λ on the training rows, which always prefer the smallest.",
            lambda X, y, X_cv, y_cv, lams, slack: _plateau(X, y, X, y, lams, slack),
        ),
    ],
)


def _block_curve(
    X: ndarray,
    y: ndarray,
    X_cv: ndarray,
    y_cv: ndarray,
    sizes: list[int],
    lam: float,
    *,
    starts: Callable[[int, int], range] = lambda n, size: range(0, n - size + 1, size),
    solve: Callable[..., Fit] = ridge,
    penalty: float = 0,
    own_rows: bool = True,
) -> tuple[ndarray, ndarray]:
    def errors(block: slice) -> tuple[float, float]:
        fit = solve(X[block], y[block], lam)
        rows = block if own_rows else slice(None)
        return _error(fit, X[rows], y[rows], penalty), _error(fit, X_cv, y_cv, penalty)

    curve = [np.mean([errors(slice(i, i + m)) for i in starts(len(y), m)], axis=0) for m in sizes]
    J_train, J_cv = np.transpose(curve)
    return J_train, J_cv


def block_learning_curve(
    X_train: ndarray, y_train: ndarray, X_cv: ndarray, y_cv: ndarray, sizes: list[int], lam: float
) -> tuple[ndarray, ndarray]:
    return _block_curve(X_train, y_train, X_cv, y_cv, sizes, lam)


def _split_and_sizes(rng: Generator, size: int) -> Arguments:
    sizes = [3, 7] if size == 1 else [2 * size, 3 * size, 6 * size]
    return *_split_table(rng, 7 * size, size), sizes, float(rng.choice([0.5, 2, 5]))


BLOCK_LEARNING_CURVE = Exercise(
    block_learning_curve,
    _split_and_sizes,
    mistakes=[
        Mistake(
            "Your J_train is measured on all the training rows. "
            "A model's training error is on the rows that it was fitted to.",
            partial(_block_curve, own_rows=False),
        ),
        Mistake(
            "You used only the first block of each size. Average over all the full blocks.",
            partial(_block_curve, starts=lambda n, size: range(1)),
        ),
        Mistake(
            "You also fitted the rows left over at the end, which make a smaller training set.",
            partial(_block_curve, starts=lambda n, size: range(0, n, size)),
        ),
        Mistake(PENALTY_LEFT_IN, lambda *given: _block_curve(*given, penalty=given[-1])),
        Mistake(PENALISED_INTERCEPT, partial(_block_curve, solve=ridge_penalising_intercept)),
    ],
)


def _law(sizes: ndarray, errors: ndarray) -> tuple[float, float]:
    b, a = np.polyfit(1 / sizes, errors, 1)
    return a, b


def _rows(a: float, b: float, target: float, whole: Callable = np.ceil) -> tuple[float, float]:
    return a, whole(b / (target - a)) if target > a else np.inf


def rows_needed(sizes: ndarray, errors: ndarray, target: float) -> tuple[float, float]:
    return _rows(*_law(sizes, errors), target)


def _falling_curve(rng: Generator, size: int) -> Arguments:
    sizes = 10 * np.arange(1, 3 + size)
    while True:
        floor = rng.uniform(2, 9)
        errors = (floor + rng.uniform(40, 90) / sizes + rng.normal(0, 0.1, len(sizes))).round(2)
        target = round(floor + rng.uniform(-0.8, 1.2), 1)
        a, b = _law(sizes, errors)
        # Clear of the floor and of whole numbers, where rounding would decide the answer.
        if abs(target - a) > 0.1 and 0.01 < b / (target - a) % 1 < 0.99:
            return sizes, errors, target


def _rows_ignoring_reach(sizes: ndarray, errors: ndarray, target: float) -> tuple[float, float]:
    a, b = _law(sizes, errors)
    return a, np.ceil(b / (target - a))


ROWS_NEEDED = Exercise(
    rows_needed,
    _falling_curve,
    mistakes=[
        Mistake(
            "You ask for a negative number of rows when the target lies below the floor. "
            "No amount of data reaches such a target.",
            _rows_ignoring_reach,
        ),
        Mistake(
            "You rounded the number of rows down, which stops just short of the target.",
            lambda sizes, errors, target: _rows(*_law(sizes, errors), target, np.floor),
        ),
        Mistake(
            "The number of rows must be whole: round it up.",
            lambda sizes, errors, target: _rows(*_law(sizes, errors), target, float),
        ),
        Mistake(
            "You have the floor and the slope the wrong way round. "
            "np.polyfit returns the highest power first.",
            lambda sizes, errors, target: _rows(*_law(sizes, errors)[::-1], target),
        ),
    ],
)


def _smoother(X: ndarray, lam: float, solve: Callable[..., Fit] = ridge) -> ndarray:
    """Return the S for which ridge's fitted values are S y."""
    intercepts, betas = solve(X, np.eye(len(X)), lam)
    return intercepts + X @ betas


def _parts(S: ndarray, truth: ndarray, noise: float) -> tuple[float, float]:
    return np.mean((S @ truth - truth) ** 2), noise**2 * np.sum(S**2) / len(S)


def exact_bias_variance(
    X: ndarray, truth: ndarray, noise: float, lam: float
) -> tuple[float, float]:
    return _parts(_smoother(X, lam), truth, noise)


def _known_truth(rng: Generator, size: int) -> Arguments:
    X, truth = regression_table(rng, 1 + 3 * size, size)
    return X, truth, float(rng.choice([0.5, 1.5, 2])), float(rng.choice([1, 4, 10]))


def _with_variance(variance: Callable[[ndarray], float]) -> Callable[..., tuple[float, float]]:
    def mistaken(X: ndarray, truth: ndarray, noise: float, lam: float) -> tuple[float, float]:
        S = _smoother(X, lam)
        return _parts(S, truth, noise)[0], noise**2 * variance(S)

    return mistaken


EXACT_BIAS_VARIANCE = Exercise(
    exact_bias_variance,
    _known_truth,
    mistakes=[
        Mistake(
            "Your variance grows with σ, and should grow with σ².",
            lambda X, truth, noise, lam: exact_bias_variance(X, truth, np.sqrt(noise), lam),
        ),
        Mistake(
            "Square each entry of S before you sum its row. The noises are independent, "
            "so it is their variances that add.",
            _with_variance(lambda S: np.mean(S.sum(axis=1) ** 2)),
        ),
        Mistake(
            "You used the diagonal of S. That gives the variance only when λ = 0.",
            _with_variance(lambda S: np.trace(S) / len(S)),
        ),
        Mistake(
            "Your variance leaves out the intercept, which is fitted to the noisy y too.",
            _with_variance(lambda S: (np.sum(S**2) - 1) / len(S)),
        ),
        Mistake(
            PENALISED_INTERCEPT,
            lambda X, f, noise, lam: _parts(
                _smoother(X, lam, ridge_penalising_intercept), f, noise
            ),
        ),
    ],
)

EXERCISES = [COMMITTEE_ERROR, RIDGE_PLATEAU, BLOCK_LEARNING_CURVE, ROWS_NEEDED, EXACT_BIAS_VARIANCE]

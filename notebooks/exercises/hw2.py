"""Homework 2: diagnosing a model."""

from collections.abc import Callable, Iterable
from functools import partial
from typing import Any

import numpy as np
from numpy import ndarray
from numpy.random import Generator

from _linear import regression_table, ridge, ridge_penalising_intercept
from helpers.homework.model import Arguments, Exercise, Mistake

Fit = tuple[ndarray, ndarray]
Solve = Callable[[ndarray, ndarray, float], Fit]


def _bias2(predictions: ndarray, truth: ndarray) -> float:
    return np.mean((predictions.mean(axis=0) - truth) ** 2)


def _variance(predictions: ndarray) -> float:
    return predictions.var(axis=0).mean()


def committee_error(predictions: ndarray, truth: ndarray, noise: float, members: int) -> float:
    return _bias2(predictions, truth) + _variance(predictions) / members + noise**2


def _simulation(rng: Generator, size: int) -> Arguments:
    truth = rng.integers(0, 9, 1 + size).astype(float)
    predictions = truth + rng.integers(-2, 4, (2 + 2 * size, len(truth)))
    noise = rng.choice([2, 3] if size == 1 else [0.5, 1.5, 2.5])
    return predictions, truth, float(noise), int(rng.integers(2, 8))


def _wrong_bias(hint: str, bias2: Callable[[ndarray, ndarray], float]) -> Mistake:
    return Mistake(hint, lambda h, f, noise, m: bias2(h, f) + _variance(h) / m + noise**2)


def _wrong_variance(hint: str, variance: Callable[[ndarray, int], float]) -> Mistake:
    return Mistake(hint, lambda h, f, noise, m: _bias2(h, f) + variance(h, m) + noise**2)


EXACT_TABLE = "The table holds every possible training set, so its mean and variance are exact."
SUM_OVER_POINTS = "You sum over the points, where the task asks for their average."
NOISE_IS_SIGMA = "`noise` is a standard deviation, σ. A variance needs its square."
FITS, TRUTH = np.array([[0.0, 5], [4, 2], [5, 2]]), np.array([1.0, 4])

COMMITTEE_ERROR = Exercise(
    committee_error,
    _simulation,
    example=(np.array([[0.0], [4.0]]), np.array([1.0]), 3.0, 4),
    lesson="04",
    edges={
        "the committee has one member": (FITS, TRUTH, 2.0, 1),
        "there is no noise": (FITS, TRUTH, 0.0, 2),
        "there is only one training set": (FITS[:1], TRUTH, 2.0, 3),
        "there are as many training sets as points": (FITS[:2], TRUTH, 2.0, 2),
        "there are more points than training sets": (FITS.T, np.array([1.0, 4, 2]), 2.0, 2),
    },
    mistakes=[
        Mistake(
            "You divided the squared bias by the number of members too. "
            "They all share the same bias, so averaging cannot remove it.",
            lambda h, f, noise, m: (_bias2(h, f) + _variance(h)) / m + noise**2,
        ),
        Mistake(
            "You divided the noise by the number of members. It belongs to the new y, "
            "so no committee can average it away.",
            lambda h, f, noise, m: committee_error(h, f, noise / np.sqrt(m), m),
        ),
        Mistake(
            "You divided the whole error by the number of members. "
            "Averaging shrinks only one of its three parts.",
            lambda h, f, noise, m: committee_error(h, f, noise, 1) / m,
        ),
        Mistake(
            f"You used lesson 04's correction, which is not needed here. {EXACT_TABLE}",
            lambda h, f, noise, m: (
                committee_error(h, f, noise, m)
                + (len(h) / m - 1) * h.var(axis=0, ddof=1).mean() / len(h)
                - _variance(h) / m
            ),
        ),
        _wrong_bias(
            f"You take variance off the squared bias, as lesson 04 did. {EXACT_TABLE}",
            lambda h, f: _bias2(h, f) - _variance(h) / len(h),
        ),
        _wrong_variance(
            f"Your variance has ddof=1, as pandas has by default. {EXACT_TABLE} Use ddof=0.",
            lambda h, m: h.var(axis=0, ddof=1).mean() / m,
        ),
        Mistake(NOISE_IS_SIGMA, lambda h, f, noise, m: committee_error(h, f, np.sqrt(noise), m)),
        Mistake(
            "The noise in the new y is missing. Not even the truth predicts it.",
            lambda h, f, noise, m: committee_error(h, f, 0, m),
        ),
        Mistake(
            SUM_OVER_POINTS,
            lambda h, f, noise, m: len(f) * committee_error(h, f, 0, m) + noise**2,
        ),
        Mistake(SUM_OVER_POINTS, lambda h, f, noise, m: len(f) * committee_error(h, f, noise, m)),
        Mistake(
            "You measure the error of one committee, made of the first rows. The task asks for "
            "the average over all committees: work it out from the three parts.",
            lambda h, f, noise, m: _bias2(h[:m], f) + noise**2,
        ),
        _wrong_bias(
            "You averaged the bias over the points before squaring it, "
            "so too high at one point cancels too low at another.",
            lambda h, f: np.mean(h - f) ** 2,
        ),
        _wrong_bias(
            "Your squared bias is the error of single fits, which holds their variance too. "
            "Average the fits first, then compare with the truth.",
            lambda h, f: np.mean((h - f) ** 2),
        ),
        _wrong_bias("The bias is not squared.", lambda h, f: np.mean(h - f)),
        _wrong_bias("The bias is not squared.", lambda h, f: np.abs(h.mean(axis=0) - f).mean()),
        _wrong_variance(
            "Your variance is that of the whole table. "
            "It should be taken at each point, across training sets (axis=0), then averaged.",
            lambda h, m: h.var() / m,
        ),
        _wrong_variance(
            "Your variance is taken across the points. Take it across training sets (axis=0).",
            lambda h, m: h.var(axis=1).mean() / m,
        ),
        _wrong_variance(
            "You use a standard deviation of the fits, where the error holds their variance.",
            lambda h, m: h.std(axis=0).mean() / m,
        ),
        _wrong_variance(
            "This is the error of one member. What does averaging do to the variance?",
            lambda h, m: _variance(h),
        ),
        _wrong_variance(
            "You divide the variance by √m. That is how a standard deviation shrinks.",
            lambda h, m: _variance(h) / np.sqrt(m),
        ),
        _wrong_variance(
            "You divide the variance by m². The mean of m independent numbers has variance v/m.",
            lambda h, m: _variance(h) / m**2,
        ),
        _wrong_variance(
            "You divide the variance by the number of rows of the table, not of members.",
            lambda h, m: _variance(h) / len(h),
        ),
    ],
)


def _without_intercept(X: ndarray, y: ndarray, lam: float) -> Fit:
    return 0 * y.mean(axis=0), np.linalg.solve(X.T @ X + lam * np.eye(X.shape[1]), X.T @ y)


def _with_scaler(X: ndarray, y: ndarray, lam: float) -> Fit:
    spread = np.where(X.std(axis=0) > 0, X.std(axis=0), 1)
    intercept, beta = ridge(X / spread, y, lam)
    return intercept, (beta.T / spread).T


WRONG_RIDGES: dict[str, Solve] = {
    "Your ridge fit penalises the intercept. Only the slopes are shrunk.": (
        ridge_penalising_intercept
    ),
    "Your ridge fit has no intercept.": _without_intercept,
    "You standardise the columns. In this homework, ridge takes them as they are.": _with_scaler,
    "Your penalty is n times too strong. The objective has a sum of squared errors, not a mean.": (
        lambda X, y, lam: ridge(X, y, len(X) * lam)
    ),
}
DEFAULT_ALPHA = "Your result is as if λ were always 1, Ridge's default. Does λ reach your fit?"
PENALTY_LEFT_IN = (
    "The penalty is in the error that you report. It steers the fit, and has no part in J."
)


def _error(fit: Fit, X: ndarray, y: ndarray) -> float:
    intercept, beta = fit
    return np.mean((y - intercept - X @ beta) ** 2)


WRONG_ERRORS: list[tuple[str, Callable[[Fit, ndarray, ndarray, float], Any]]] = [
    (PENALTY_LEFT_IN, lambda fit, X, y, lam: _error(fit, X, y) + lam * fit[1] @ fit[1]),
    (PENALTY_LEFT_IN, lambda fit, X, y, lam: _error(fit, X, y) + lam * fit[1] @ fit[1] / len(y)),
    (
        "You take a square root. J is the mean squared error itself.",
        lambda fit, X, y, lam: np.sqrt(_error(fit, X, y)),
    ),
    (
        "You average the sizes of the misses. J is the mean of their squares.",
        lambda fit, X, y, lam: np.abs(y - fit[0] - X @ fit[1]).mean(),
    ),
]


def _plain_error(fit: Fit, X: ndarray, y: ndarray, lam: float) -> float:
    return _error(fit, X, y)


def ridge_plateau(
    X_train: ndarray,
    y_train: ndarray,
    X_cv: ndarray,
    y_cv: ndarray,
    lams: list[float],
    slack: float,
) -> tuple[float, float]:
    J_cv = np.array([_error(ridge(X_train, y_train, lam), X_cv, y_cv) for lam in lams])
    good = np.array(lams)[J_cv <= (1 + slack) * J_cv.min()]
    return good.min(), good.max()


def _plateau(
    *given: Any,
    solve: Solve = ridge,
    error: Callable[..., float] = _plain_error,
    is_good: Callable[[ndarray, float], ndarray] = lambda J, slack: (1 + slack) * J.min() >= J,
    ends: Callable[..., Any] = lambda lams, J, good: (lams[good].min(), lams[good].max()),
) -> Any:
    """Do as `ridge_plateau` does, with one step replaced."""
    X, y, X_cv, y_cv, lams, slack = given
    J_cv = np.array([error(solve(X, y, lam), X_cv, y_cv, lam) for lam in lams])
    return ends(np.array(lams), J_cv, is_good(J_cv, slack))


def _run_around_the_best(lams: ndarray, J_cv: ndarray, good: ndarray) -> tuple[float, float]:
    run = np.cumsum(~good)
    near = lams[good & (run == run[J_cv.argmin()])]
    return near.min(), near.max()


def _split_table(rng: Generator, n: int, p: int) -> Arguments:
    X, y = regression_table(rng, n + 2 * p + 1, p)
    if p == 1:
        X, y = X.round(), y.round()
    return X[:n], y[:n], X[n:], y[n:]


def _split_and_penalties(rng: Generator, size: int) -> Arguments:
    lams = [0.1, 0.3, 1.0, 3.0, 10.0, 30.0, 100.0, 300.0][rng.integers(2) : 5 + size]
    return *_split_table(rng, 3 + 2 * size, size), lams, float(rng.choice([0.05, 0.1, 0.3]))


LINE = np.array([[-1.0], [1]]), np.array([-2.0, 2]), np.array([[1.0], [1]]), np.array([0.0, 2])
# The two slopes shrink at different λ, and each is right for the validation rows at its own.
TWO_VALLEYS = (
    np.array([[-1.0, 0], [1, 0], [0, -10], [0, 10]]),
    np.array([-4.0, 4, 40, -40]),
    np.array([[1.0, 1]]),
    np.array([-1.0]),
)

RIDGE_PLATEAU = Exercise(
    ridge_plateau,
    _split_and_penalties,
    example=(*LINE, [0, 2, 6, 14], 0.5),
    lesson="04",
    edges={
        "`slack` is 0, so that only the best λ is good": (*LINE, [0, 2, 6, 14], 0.0),
        "`lams` is not in increasing order": (*LINE, [6, 14, 2, 0, 4], 0.5),
        "there is only one λ": (*LINE, [6], 0.5),
        "every λ is good, 0 among them": (*LINE, [0, 2, 6, 14], 3.0),
        "a λ that is not good lies between two good ones": (*TWO_VALLEYS, [1, 20, 500], 3.0),
        "there are more columns than training rows": lambda rng, size: (
            *_split_table(rng, 2, 2 + size),
            [0.1, 1.0, 10.0, 100.0],
            0.1,
        ),
    },
    mistakes=[
        Mistake(
            "You always return the two ends of `lams`. Does each λ reach its fit, "
            "and is the limit worked out from the lowest error?",
            lambda *given: (min(given[4]), max(given[4])),
        ),
        *[Mistake(hint, partial(_plateau, solve=solve)) for hint, solve in WRONG_RIDGES.items()],
        *[Mistake(hint, partial(_plateau, error=error)) for hint, error in WRONG_ERRORS],
        Mistake(
            "You judged each λ on the training rows, which always prefer the smallest.",
            lambda X, y, X_cv, y_cv, *rest: ridge_plateau(X, y, X, y, *rest),
        ),
        Mistake(
            "You fit on the validation rows. Fit on the training rows only.",
            lambda X, y, X_cv, y_cv, *rest: _plateau(
                X_cv, y_cv, X_cv, y_cv, *rest, solve=lambda X, y, lam: ridge(X, y, lam + 1e-12)
            ),
        ),
        Mistake(
            "You add `slack` to the lowest error. It is a share of that error.",
            partial(_plateau, is_good=lambda J, slack: J.min() + slack >= J),
        ),
        Mistake(
            "A λ exactly at the limit is good too: the task says 'at most'.",
            partial(_plateau, is_good=lambda J, slack: (1 + slack) * J.min() > J),
        ),
        Mistake(
            "You compare each error with the lowest so far. Find the lowest of all first.",
            partial(_plateau, is_good=lambda J, slack: (1 + slack) * np.minimum.accumulate(J) >= J),
        ),
        Mistake(
            "You return the first and the last good λ. `lams` may come in any order.",
            partial(_plateau, ends=lambda lams, J, good: lams[good][[0, -1]]),
        ),
        Mistake(
            "You return positions in `lams`, not the values of λ.",
            partial(_plateau, ends=lambda lams, J, good: np.flatnonzero(good)[[0, -1]]),
        ),
        Mistake(
            "You return the errors, not the values of λ that have them.",
            partial(_plateau, ends=lambda lams, J, good: (J[good].min(), J[good].max())),
        ),
        Mistake(
            "You stop at the first λ that is not good. There may be a good one beyond it.",
            partial(_plateau, ends=_run_around_the_best),
        ),
    ],
)


def _full_blocks(n: int, size: int) -> list[slice]:
    return [slice(start, start + size) for start in range(0, n - size + 1, size)]


def block_learning_curve(
    X_train: ndarray, y_train: ndarray, X_cv: ndarray, y_cv: ndarray, sizes: list[int], lam: float
) -> tuple[ndarray, ndarray]:
    def errors(block: slice) -> tuple[float, float]:
        fit = ridge(X_train[block], y_train[block], lam)
        return _error(fit, X_train[block], y_train[block]), _error(fit, X_cv, y_cv)

    curve = [np.mean([*map(errors, _full_blocks(len(y_train), size))], axis=0) for size in sizes]
    J_train, J_cv = np.transpose(curve)
    return J_train, J_cv


def _block_curve(
    *given: Any,
    blocks: Callable[[int, int], Iterable[Any]] = _full_blocks,
    solve: Solve = ridge,
    error: Callable[..., float] = _plain_error,
    rows: Callable[[slice], tuple[slice, slice]] = lambda block: (block, slice(None)),
    average: Callable[..., Any] = np.mean,
) -> Any:
    """Do as `block_learning_curve` does, with one step replaced."""
    X, y, X_cv, y_cv, sizes, lam = given

    def errors(block: slice) -> tuple[float, float]:
        fit, (own, cv) = solve(X[block], y[block], lam), rows(block)
        return error(fit, X[own], y[own], lam), error(fit, X_cv[cv], y_cv[cv], lam)

    curve = [np.reshape([*map(errors, blocks(len(y), size))], (-1, 2)) for size in sizes]
    return np.transpose([average(each, axis=0) for each in curve])


LEFT_OVER = "You also fitted the rows left over at the end, which make a smaller training set."


def _all_blocks(n: int, size: int) -> list[slice]:
    return _full_blocks(n + size - 1, size)


def _wrong_blocks(hint: str, blocks: Callable[[int, int], Iterable[Any]]) -> Mistake:
    return Mistake(hint, partial(_block_curve, blocks=blocks))


def _split_and_sizes(rng: Generator, size: int) -> Arguments:
    sizes = [2, 3] if size == 1 else [2 * size, 3 * size, 4 * size][rng.integers(2) :]
    rows = 7 if size == 1 else 9 * size + 1
    return *_split_table(rng, rows, size), sizes, float(rng.choice([0.5, 2, 5]))


SIX_ROWS = (
    np.array([[0.0], [1], [3], [2], [5], [4]]),
    np.array([1.0, 3, 4, 6, 9, 5]),
    np.array([[1.0], [4]]),
    np.array([2.0, 8]),
)


def _never_starting_afresh(*given: Any) -> ndarray:
    counts = len(given[1]) // np.array(given[4])
    return np.cumsum(counts * _block_curve(*given), axis=1) / np.cumsum(counts)


BLOCK_LEARNING_CURVE = Exercise(
    block_learning_curve,
    _split_and_sizes,
    example=(
        *(np.zeros((5, 1)), np.array([0.0, 2, 4, 6, 99]), np.zeros((1, 1)), np.array([3.0])),
        *([2, 4], 1.0),
    ),
    lesson="05",
    edges={
        "the blocks use up the rows exactly": (*SIX_ROWS, [2, 3], 2.0),
        "one block holds all the training rows": (*SIX_ROWS, [6], 2.0),
        "a block has only one row": (*SIX_ROWS, [1, 4], 2.0),
        "`sizes` is not in increasing order": (*SIX_ROWS, [5, 4], 2.0),
        "λ is 0": (*SIX_ROWS, [4, 5], 0.0),
        "there are more columns than rows in a block": lambda rng, size: (
            *_split_table(rng, 5, 2 + size),
            [2, 3],
            2.0,
        ),
    },
    mistakes=[
        *[Mistake(hint, partial(_block_curve, solve=each)) for hint, each in WRONG_RIDGES.items()],
        *[Mistake(hint, partial(_block_curve, error=error)) for hint, error in WRONG_ERRORS],
        Mistake(DEFAULT_ALPHA, lambda *given: _block_curve(*given[:-1], 1)),
        Mistake(
            "You sum the squared misses. J is their mean.",
            partial(_block_curve, error=lambda fit, X, y, lam: len(y) * _error(fit, X, y)),
        ),
        Mistake(
            "Your J_train is measured on all the training rows. "
            "A model's training error is on the rows that it was fitted to.",
            partial(_block_curve, rows=lambda block: (slice(None), slice(None))),
        ),
        Mistake(
            "You cut the validation rows down to the size too. Use all of them at every size.",
            partial(_block_curve, rows=lambda block: (block, slice(block.stop - block.start))),
        ),
        Mistake(
            "You sum over the blocks, where the task asks for their average.",
            partial(_block_curve, average=np.sum),
        ),
        Mistake(
            "Your entries are in order of size. Keep the order of `sizes`.",
            lambda *given: _block_curve(*given[:4], sorted(given[4]), given[5]),
        ),
        _wrong_blocks(
            "You used only the first block of each size. Average over all the full blocks.",
            lambda n, size: _full_blocks(n, size)[:1],
        ),
        _wrong_blocks(
            "Only the last block of each size counts in your result. Average over them all.",
            lambda n, size: _full_blocks(n, size)[-1:],
        ),
        _wrong_blocks(
            "You lose the last block when it ends exactly at the last row.",
            lambda n, size: _full_blocks(n - 1, size),
        ),
        _wrong_blocks(LEFT_OVER, _all_blocks),
        Mistake(  # as scikit-learn does it: one row and λ = 0 raise no error
            LEFT_OVER,
            lambda *given: _block_curve(*given[:-1], given[-1] + 1e-12, blocks=_all_blocks),
        ),
        _wrong_blocks(
            "You share the rows left over among the blocks, as np.array_split does. "
            "Each block must have exactly the given size.",
            lambda n, size: np.array_split(np.arange(n), n // size),
        ),
        _wrong_blocks(
            "Your blocks overlap. Each should start where the one before it ended.",
            lambda n, size: [slice(start, start + size) for start in range(n - size + 1)],
        ),
        Mistake(
            "Your averages also hold the blocks of the earlier sizes. "
            "Start with empty lists of errors for each size.",
            _never_starting_afresh,
        ),
    ],
)


def _law(sizes: ndarray, errors: ndarray) -> tuple[float, float]:
    b, a = np.polyfit(1 / sizes, errors, 1)
    return a, b


def rows_needed(sizes: ndarray, errors: ndarray, target: float) -> tuple[float, float]:
    a, b = _law(sizes, errors)
    return a, np.ceil(b / (target - a)) if target > a else np.inf


def _falling_curve(rng: Generator, size: int) -> Arguments:
    sizes = rng.choice([5, 10]) * np.arange(1, 3 + size)
    while True:
        floor, digits = rng.uniform(2, 9), 0 if size == 1 else 2
        errors = floor + rng.uniform(90, 200) / sizes + rng.normal(0, 0.3, len(sizes))
        errors, target = errors.round(digits), round(floor + rng.uniform(0.3, 4), digits)
        a, b = _law(sizes, errors)
        # Clear of the floor and of whole numbers, where rounding would decide the answer.
        if a > 0 and target - a > 0.1 and 0.01 < b / (target - a) % 1 < 0.99:
            return sizes, errors, target


def _wrong_rows(hint: str, rows: Callable[..., Any], otherwise: Any = np.inf) -> Mistake:
    def mistaken(sizes: ndarray, errors: ndarray, target: float) -> tuple[float, float]:
        a, b = _law(sizes, errors)
        exact = b / (target - a)
        return a, rows(exact, sizes) if target > a or otherwise is None else otherwise

    return Mistake(hint, mistaken)


def _wrong_law(hint: str, law: Callable[[ndarray, ndarray], Any]) -> Mistake:
    def mistaken(sizes: ndarray, errors: ndarray, target: float) -> tuple[float, float]:
        a, b = law(sizes, errors)
        return a, np.ceil(b / (target - a)) if target > a else np.inf

    return Mistake(hint, mistaken)


ON_THE_LAW = np.array([5, 10, 20]), np.array([24.0, 14, 9])
ALL_THE_POINTS = "Your law passes through two of the points. Fit it to all, by least squares."


def _search_up_to(limit: int, rows: float, sizes: ndarray) -> float:
    return np.ceil(rows) if rows <= limit else np.inf


ROWS_NEEDED = Exercise(
    rows_needed,
    _falling_curve,
    example=(*ON_THE_LAW, 7.0),
    lesson="05",
    edges={
        "the target is below the floor": (*ON_THE_LAW, 3.0),
        "the target is only just above the floor": (*ON_THE_LAW, 4.007),
        "the target is met before the smallest size": (*ON_THE_LAW, 44.0),
        "one row is enough": (*ON_THE_LAW, 300.0),
        "the floor comes out negative": (np.array([5, 10, 20]), np.array([18.0, 8, 3]), 1.0),
        "there are only two sizes": (np.array([5, 10]), np.array([24.0, 14]), 7.0),
    },
    mistakes=[
        _wrong_rows(
            "You ask for a negative number of rows when the target lies below the floor. "
            "No amount of data reaches such a target.",
            lambda rows, sizes: np.ceil(rows),
            otherwise=None,
        ),
        _wrong_rows(
            "You rounded the number of rows down, which stops just short of the target.",
            lambda rows, sizes: np.floor(rows),
        ),
        _wrong_rows(
            "You round to the nearest number of rows, which may be just too few. Round up.",
            lambda rows, sizes: np.round(rows),
        ),
        _wrong_rows("The number of rows must be whole: round it up.", lambda rows, sizes: rows),
        _wrong_rows(
            "You ask for one row more than the law needs.", lambda rows, sizes: np.ceil(rows) + 1
        ),
        _wrong_rows(
            "You choose among `sizes` only. The answer may be any whole number of rows.",
            lambda rows, sizes: min(sizes[sizes >= rows], default=np.inf),
        ),
        _wrong_law(
            "You have the floor and the slope the wrong way round. "
            "np.polyfit returns the highest power first.",
            lambda sizes, errors: _law(sizes, errors)[::-1],
        ),
        _wrong_law(
            "You fit a straight line in n. The law is a straight line in 1/n.",
            lambda sizes, errors: _law(1 / sizes, errors),
        ),
        _wrong_law(
            "You raise a negative floor to 0. Return the floor as least squares gives it.",
            lambda sizes, errors: np.maximum(_law(sizes, errors), 0),
        ),
        *[
            _wrong_law(ALL_THE_POINTS, lambda n, J, two=two: _law(n[two], J[two]))  # type: ignore[misc]
            for two in ([0, 1], [0, -1], [-2, -1])
        ],
        *[
            _wrong_rows(
                "You return np.inf when many rows are needed, as a search with an upper limit "
                "would. Solve a + b/n = target for n.",
                partial(_search_up_to, limit),
            )
            for limit in (100, 500, 1000, 10_000)
        ],
    ],
)


def _smoother(X: ndarray, lam: float, solve: Solve = ridge) -> ndarray:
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
    X, truth = _split_table(rng, 1 + 3 * size, size)[:2]
    return X, truth, float(rng.choice([0.5, 2, 3])), float(rng.choice([2, 4, 10]))


def _wrong_parts(hint: str, parts: Callable[..., Any] = _parts, solve: Solve = ridge) -> Mistake:
    return Mistake(hint, lambda X, f, noise, lam: parts(_smoother(X, lam, solve), f, noise))


def _wrong_spread(hint: str, variance: Callable[[ndarray, float], float]) -> Mistake:
    return _wrong_parts(hint, lambda S, f, noise: (_parts(S, f, noise)[0], variance(S, noise)))


def _wrong_miss(hint: str, bias2: Callable[[ndarray], float]) -> Mistake:
    return _wrong_parts(hint, lambda S, f, noise: (bias2(S @ f - f), _parts(S, f, noise)[1]))


THREE_ROWS = np.array([[0.0], [1], [3]]), np.array([1.0, 5, 4])

EXACT_BIAS_VARIANCE = Exercise(
    exact_bias_variance,
    _known_truth,
    example=(np.array([[-1.0], [1.0]]), np.array([0.0, 4.0]), 2.0, 2.0),
    lesson="04",
    edges={
        "λ is 0": (*THREE_ROWS, 2.0, 0.0),
        "there is no noise": (*THREE_ROWS, 0.0, 2.0),
        "there are more columns than rows": lambda rng, size: (
            *_split_table(rng, 3, 3 + size)[:2],
            2.0,
            4.0,
        ),
    },
    mistakes=[
        *[_wrong_parts(hint, solve=solve) for hint, solve in WRONG_RIDGES.items()],
        Mistake(DEFAULT_ALPHA, lambda X, f, noise, lam: exact_bias_variance(X, f, noise, 1)),
        _wrong_parts(
            "You sum over the rows, where the task asks for their average.",
            lambda S, f, noise: len(S) * np.array(_parts(S, f, noise)),
        ),
        _wrong_miss(
            "You averaged the bias over the rows before squaring it, "
            "so too high in one row cancels too low in another.",
            lambda miss: miss.mean() ** 2,
        ),
        _wrong_miss("The bias is not squared.", lambda miss: np.abs(miss).mean()),
        _wrong_spread(NOISE_IS_SIGMA, lambda S, noise: noise * np.sum(S**2) / len(S)),
        _wrong_spread(
            "Your variance does not depend on the noise.", lambda S, noise: np.sum(S**2) / len(S)
        ),
        _wrong_spread(
            "You add σ² to the variance. The noise of a new y is a third part, not asked for here.",
            lambda S, noise: noise**2 * (np.sum(S**2) / len(S) + 1),
        ),
        _wrong_spread(
            "Square each entry of S before you sum its row. The noises are independent, "
            "so it is their variances that add.",
            lambda S, noise: noise**2 * np.mean(S.sum(axis=1) ** 2),
        ),
        _wrong_spread(
            "You average over all the entries of S. Sum along each row, then average the rows.",
            lambda S, noise: noise**2 * np.mean(S**2),
        ),
        _wrong_spread(
            "You used the diagonal of S. That gives the variance only when λ = 0.",
            lambda S, noise: noise**2 * np.trace(S) / len(S),
        ),
        _wrong_spread(
            "You square only the diagonal of S. Every row's noise reaches every prediction.",
            lambda S, noise: noise**2 * np.mean(np.diag(S) ** 2),
        ),
        _wrong_spread(
            "Your variance leaves out the intercept, which is fitted to the noisy y too.",
            lambda S, noise: noise**2 * (np.sum(S**2) - 1) / len(S),
        ),
    ],
)

EXERCISES = [COMMITTEE_ERROR, RIDGE_PLATEAU, BLOCK_LEARNING_CURVE, ROWS_NEEDED, EXACT_BIAS_VARIANCE]

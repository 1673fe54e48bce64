"""Homework 1: choosing a model."""

from collections.abc import Callable, Iterable
from functools import cache, partial
from typing import Any

import numpy as np
from numpy import ndarray
from numpy.random import Generator

from helpers.homework.model import Arguments, Exercise, Mistake


def balanced_folds(y: ndarray, k: int) -> ndarray:
    return np.argsort(np.argsort(y)) % k


def _distinct_targets(rng: Generator, size: int) -> Arguments:
    k = int(rng.integers(2, 3 + size))
    y = rng.choice(30 * size, 2 * k * size + rng.integers(k), replace=False)
    return y / (1 if size == 1 else 10), k


def _tied_targets(rng: Generator, size: int) -> Arguments:
    return rng.integers(0, 2 + size, 3 + 4 * size).astype(float), 1 + size


def _no_block_repeats_a_fold(folds: ndarray, y: ndarray, k: int) -> bool:
    """Search for an order of the equal values under which the rule holds."""

    @cache
    def can_finish(left: frozenset[int], in_block: frozenset[float]) -> bool:
        if not left:
            return True
        taken = in_block if len(in_block) < k else frozenset()
        lowest = min(y[row] for row in left)
        choices = {folds[row]: row for row in left if y[row] == lowest and folds[row] not in taken}
        return any(can_finish(left - {row}, taken | {fold}) for fold, row in choices.items())

    return can_finish(frozenset(range(len(y))), frozenset())


def _rank_mistakes(order: Callable[[ndarray], ndarray]) -> list[Mistake]:
    return [
        Mistake(
            "Your folds follow argsort, which says which row stands at each place in the sorted "
            "order. You need the reverse: the place of each row.",
            lambda y, k: order(y) % k,
        ),
        Mistake(
            "You cut the sorted rows into k runs, so one fold has all the lowest y. "
            "Neighbours in y should go to different folds.",
            lambda y, k: np.argsort(order(y)) * k // len(y),
        ),
        Mistake(
            "You returned the number of each row's block. Within a block, the rows need "
            "different fold numbers.",
            lambda y, k: np.argsort(order(y)) // k,
        ),
        Mistake("Number the folds from 0, not from 1.", lambda y, k: np.argsort(order(y)) % k + 1),
    ]


_SAME_RANK = "Equal values of y all get the same fold. Each row needs a place of its own."


def _full_blocks_only(y: ndarray, k: int, kind: Any) -> ndarray:
    places = np.argsort(np.argsort(y, kind=kind))
    return np.where(places < len(y) // k * k, places % k, 0)


BALANCED_FOLDS = Exercise(
    balanced_folds,
    _distinct_targets,
    example=(np.array([30, 10, 40, 20, 50]), 2),
    lesson="03",
    rules={
        "Every fold number is a whole number from 0 to k − 1.": lambda folds, y, k: np.isin(
            folds, range(k)
        ).all(),
        "With the rows sorted by y and cut into blocks of k, no two rows of a block share a "
        "fold.": _no_block_repeats_a_fold,
    },
    edges={
        "some values of y are equal": _tied_targets,
        "all the values of y are equal": (np.full(6, 7.0), 3),
        "y has negative values": (np.array([-3.0, 2, 4, -1, -5, 6]), 2),
        "there is only one block": (np.array([8.0, 2, 5]), 3),
    },
    mistakes=[
        *_rank_mistakes(np.argsort),
        *_rank_mistakes(partial(np.argsort, kind="stable")),  # differs only on equal values
        Mistake(
            "Your folds follow the order in which the rows came, and ignore y. If you sort the "
            "rows, put each fold number back in its row's original place.",
            lambda y, k: np.arange(len(y)) % k,
        ),
        Mistake(_SAME_RANK, lambda y, k: np.searchsorted(np.sort(y), y) % k),
        Mistake(_SAME_RANK, lambda y, k: (np.searchsorted(np.sort(y), y, side="right") - 1) % k),
        Mistake(_SAME_RANK, lambda y, k: np.searchsorted(np.unique(y), y) % k),
        Mistake(
            "Your folds come from the values of y. Use each row's place in the sorted order.",
            lambda y, k: y.astype(int) % k,
        ),
        *[
            Mistake(
                "The rows of the last block all stay in fold 0 when that block is shorter than k. "
                "They need different folds too.",
                partial(_full_blocks_only, kind=kind),
            )
            for kind in ("quicksort", "stable")
        ],
    ],
)


def _clip(X: ndarray, X_train: ndarray) -> ndarray:
    return np.clip(X, X_train.min(axis=0), X_train.max(axis=0))


def _scale(X: ndarray, by: ndarray) -> ndarray:
    return (X - by.mean(axis=0)) / by.std(axis=0)


def clip_and_scale(X_train: ndarray, X_cv: ndarray) -> ndarray:
    return _scale(_clip(X_cv, X_train), by=X_train)


def _two_tables(rng: Generator, size: int) -> Arguments:
    columns = [rng.choice(10 * size, 2 + 2 * size, replace=False) for _ in range(1 + size)]
    X_train = np.column_stack(columns).astype(float)
    return X_train, rng.integers(-3 * size, 13 * size, (2 + size, 1 + size)).astype(float)


def _as_a_scaler_would(X: ndarray, by: ndarray) -> ndarray:
    spread = by.std(axis=0)
    return (X - by.mean(axis=0)) / np.where(spread > 1e-12, spread, 1)


_TRAIN = np.array([[1.0, 10], [3, 40], [8, 10]])
_OWN_UNITS = (
    "You scaled the validation rows by their own mean and spread. "
    "The model expects the units that it was trained in."
)

CLIP_AND_SCALE = Exercise(
    clip_and_scale,
    _two_tables,
    example=(np.array([[2.0], [6.0]]), np.array([[5.0], [40.0], [0.0]])),
    lesson="00",
    edges={
        "X_cv has one row": (_TRAIN, np.array([[9.0, 20]])),
        "a column of X_cv lies wholly outside the range": (_TRAIN, np.array([[2.0, 50], [4, 60]])),
        "every value is inside the range, or at its end": (_TRAIN, np.array([[1.0, 40], [8, 20]])),
        "the training values are negative": (-_TRAIN, np.array([[-9.0, -20], [0, -5], [-2, -30]])),
        "a column's spread is below 1": (_TRAIN / 16, np.array([[0.25, 3], [1, 1]])),
    },
    mistakes=[
        Mistake(
            "You took the mean and spread from both tables together, which is scaling before "
            "the split. Only the training rows may be learnt from.",
            lambda train, cv: _scale(_clip(cv, train), by=np.vstack([train, cv])),
        ),
        Mistake(_OWN_UNITS, lambda train, cv: _scale(_clip(cv, train), by=_clip(cv, train))),
        Mistake(_OWN_UNITS, lambda train, cv: _scale(_clip(cv, train), by=cv)),
        Mistake(
            _OWN_UNITS, lambda train, cv: _as_a_scaler_would(_clip(cv, train), _clip(cv, train))
        ),
        Mistake(
            "Values outside the training range are not being clipped.",
            lambda train, cv: _scale(cv, by=train),
        ),
        Mistake("The values are clipped, but not scaled.", lambda train, cv: _clip(cv, train)),
        Mistake(
            "Values below the training range are not being clipped.",
            lambda train, cv: _scale(np.minimum(cv, train.max(axis=0)), by=train),
        ),
        Mistake(
            "Values above the training range are not being clipped.",
            lambda train, cv: _scale(np.maximum(cv, train.min(axis=0)), by=train),
        ),
        Mistake(
            "You scaled first, and then clipped to a range in the old units. Clip first.",
            lambda train, cv: _clip(_scale(cv, by=train), train),
        ),
        Mistake(
            "You clipped to the range of the whole table. Each column has its own: use axis=0.",
            lambda train, cv: _scale(_clip(cv, train.ravel()), by=train),
        ),
        Mistake(
            "You scaled by the mean and spread of the whole table. Each column has its own: "
            "use axis=0.",
            lambda train, cv: _scale(_clip(cv, train), by=train.ravel()),
        ),
        Mistake(
            "You treated the whole table as one column. Each column has its own range, mean and "
            "spread: use axis=0.",
            lambda train, cv: clip_and_scale(train.ravel(), cv),
        ),
        Mistake(
            "Your standard deviation divides by n − 1, as pandas does. "
            "StandardScaler and this exercise divide by n.",
            lambda train, cv: clip_and_scale(train, cv) * np.sqrt(1 - 1 / len(train)),
        ),
        Mistake(
            "You divided by the variance. The standard deviation is its square root.",
            lambda train, cv: clip_and_scale(train, cv) / train.std(axis=0),
        ),
        Mistake(
            "You mapped the training range to 0 to 1. Use the mean and the standard deviation.",
            lambda train, cv: (_clip(cv, train) - train.min(axis=0)) / np.ptp(train, axis=0),
        ),
    ],
)


def _misses(x: ndarray, y: ndarray, held: ndarray, degree: int) -> ndarray:
    coefficients = np.polyfit(x[~held], y[~held], degree)
    return y[held] - np.polyval(coefficients, _clip(x[held], x[~held]))


def _each_fold(folds: ndarray) -> list[ndarray]:
    return [folds == fold for fold in np.unique(folds)]


def clipped_errors(x: ndarray, y: ndarray, folds: ndarray, degree: int) -> ndarray:
    return np.array([np.mean(_misses(x, y, held, degree) ** 2) for held in _each_fold(folds)])


def _curve(rng: Generator, n: int, k: int) -> tuple[ndarray, ndarray, ndarray]:
    x = rng.choice(2 * n, n, replace=False).astype(float)
    y = 4 * np.sin(2 * x / n) + rng.normal(0, 1.5, n)
    return x, y.round(2), rng.permutation(n) % k


def _curve_and_degree(rng: Generator, size: int) -> Arguments:
    x, y, folds = _curve(rng, 1 + 6 * size, k=2 + size)
    return x, y.round() if size == 1 else y, folds, int(rng.integers(1, 2 + size))


def _with_gaps(x: ndarray, y: ndarray, folds: ndarray, setting: Any) -> Arguments:
    return x, y, np.array([1, 3, 8, 9, 12, 16])[folds], setting  # a set would put 8 before 1


def _with_repeats(x: ndarray, y: ndarray, folds: ndarray, setting: Any) -> Arguments:
    return np.append(x, x[:3]), np.append(y, y[:3] + 1), np.append(folds, folds[1:4]), setting


def _large_powers(rng: Generator, size: int) -> Arguments:
    x, y, folds = _curve(rng, 18, k=3)
    return 50 + 5 * x, y, folds, 5


def _error(x: ndarray, y: ndarray, train: ndarray, held: ndarray, degree: int, at: Any) -> float:
    """Score a fit to any rows, at any version of x: the freedom that the mistakes need."""
    return np.mean((y[held] - np.polyval(np.polyfit(x[train], y[train], degree), at[held])) ** 2)


def _unclipped_errors(x: ndarray, y: ndarray, folds: ndarray, degree: int) -> ndarray:
    return np.array([_error(x, y, ~held, held, degree, at=x) for held in _each_fold(folds)])


def _unscaled_error(x: ndarray, y: ndarray, held: ndarray, degree: int) -> float:
    """Fit as LinearRegression does by default, which drops small singular values."""
    powers = np.vander(_clip(x, x[~held]), degree + 1)
    powers, y = powers - powers[~held].mean(axis=0), y - y[~held].mean()
    slopes = np.linalg.lstsq(powers[~held], y[~held], rcond=1e-6)[0]
    return np.mean((y[held] - powers[held] @ slopes) ** 2)


def _on_each_fold(error: Callable[..., Any]) -> Callable[..., Any]:
    return lambda x, y, folds, degree: [error(x, y, held, degree) for held in _each_fold(folds)]


def _for_numbers(numbers: Callable[[ndarray], Iterable[int]]) -> Callable[..., Any]:
    return lambda x, y, folds, degree: [
        np.mean(_misses(x, y, folds == fold, degree) ** 2) for fold in numbers(folds)
    ]


_GAPS = "the fold numbers are not 0, 1, 2 and so on"
_ONLY_THOSE = "Loop over the fold numbers that occur. They need not be 0, 1, 2, and so on."
_IN_ORDER = "Your errors are right, but not in increasing order of fold number."


def _error_of_clipped_predictions(x: ndarray, y: ndarray, held: ndarray, degree: int) -> float:
    predicted = np.polyval(np.polyfit(x[~held], y[~held], degree), x[held])
    return np.mean((y[held] - _clip(predicted, y[~held])) ** 2)


CLIPPED_ERRORS = Exercise(
    clipped_errors,
    _curve_and_degree,
    example=(np.array([0.0, 1, 2, 5]), np.array([0.0, 2, 4, 10]), np.array([0, 1, 0, 1]), 1),
    lesson="03",
    edges={
        _GAPS: lambda rng, size: _with_gaps(*_curve_and_degree(rng, size)),
        "some rows have the same x": lambda rng, size: _with_repeats(*_curve_and_degree(rng, size)),
        "a fold has one row": (np.array([1.0, 2, 4, 5]), np.array([1.0, 0, 4, 2]), np.arange(4), 1),
        "the powers of x are very large": _large_powers,
    },
    mistakes=[
        Mistake(
            "Your polynomial is fitted to every row, the held-out fold included, "
            "so these are training errors.",
            _on_each_fold(lambda x, y, held, d: _error(x, y, held | ~held, held, d, at=x)),
        ),
        Mistake(
            "Your polynomial is fitted to every row, the held-out fold included.",
            _on_each_fold(lambda x, y, h, d: _error(x, y, h | ~h, h, d, at=_clip(x, x[~h]))),
        ),
        Mistake(
            "The held-out x is not clipped to the range of the rows that the model was fitted to.",
            _unclipped_errors,
        ),
        Mistake(
            "You fitted to the fold and scored on the rest. It is the other way round.",
            _on_each_fold(lambda x, y, held, d: np.mean(_misses(x, y, ~held, d) ** 2)),
        ),
        Mistake(
            "You scored the rows that the polynomial was fitted to. Score the held-out rows.",
            _on_each_fold(lambda x, y, held, d: _error(x, y, ~held, ~held, d, at=x)),
        ),
        Mistake(
            "You halved the error. In this course J is the plain mean squared error.",
            lambda *arguments: clipped_errors(*arguments) / 2,
        ),
        Mistake(
            "You added up each fold's squared misses. Take their mean.",
            _on_each_fold(lambda *arguments: np.sum(_misses(*arguments) ** 2)),
        ),
        Mistake(
            "That is the mean absolute error. Square the misses.",
            _on_each_fold(lambda *arguments: np.mean(np.abs(_misses(*arguments)))),
        ),
        Mistake(
            "Your polynomial's degree is one too low. Degree d has d + 1 coefficients.",
            lambda x, y, folds, degree: clipped_errors(x, y, folds, degree - 1),
        ),
        Mistake(
            "You returned the mean over the folds. Return one error for each fold.",
            lambda *arguments: clipped_errors(*arguments).mean(),
        ),
        Mistake(
            "Your fit loses the low powers beside the high ones. Scale x before you take its "
            "powers, as in lesson 02.",
            _on_each_fold(_unscaled_error),
        ),
        Mistake(_ONLY_THOSE, _for_numbers(lambda folds: range(folds.max() + 1))),
        Mistake(_ONLY_THOSE, _for_numbers(lambda folds: range(len(set(folds))))),
        Mistake(_IN_ORDER, _for_numbers(dict.fromkeys)),
        Mistake(_IN_ORDER, _for_numbers(set)),
        Mistake(
            "You clip the predictions to the range of y. Clip the held-out x, and then predict.",
            _on_each_fold(_error_of_clipped_predictions),
        ),
    ],
)


def _gaps(errors: ndarray) -> ndarray:
    return errors - errors[errors.mean(axis=1).argmin()]


def _standard_error(values: ndarray) -> ndarray:
    return values.std(axis=1, ddof=1) / np.sqrt(values.shape[1])


def _within(errors: ndarray, margin: Any) -> ndarray:
    return np.flatnonzero(_gaps(errors).mean(axis=1) <= margin)


def paired_choice(errors: ndarray) -> int:
    return int(_within(errors, _standard_error(_gaps(errors)))[0])


def _error_table(rng: Generator, size: int) -> Arguments:
    models, k = 2 + size + int(rng.integers(2)), int(rng.integers(3, 4 + 2 * size))
    # Chance alone seldom puts a model so near its margin that a slightly wrong margin shows.
    wrong_by = rng.choice([1, np.sqrt(1 - 1 / k), np.sqrt(k / (k - 1))])
    while True:
        trend = np.linspace(4, 0, models)[:, None]
        errors = (rng.uniform(15, 30, k) + trend + rng.normal(0, 3, (models, k))).round()
        means, margins = _gaps(errors).mean(axis=1), _standard_error(_gaps(errors))
        # Only the best model may sit on a boundary, or rounding would decide the answer.
        clear = np.sum((means < 1e-6) | np.isclose(means, margins)) == 1
        telling = _within(errors, wrong_by * margins)[0] != _within(errors, margins)[0]
        if clear and (telling or wrong_by == 1):
            return (errors,)


def _with_margin(margin: Callable[[ndarray, ndarray], Any]) -> Callable[[ndarray], Any]:
    return lambda errors: _within(errors, margin(errors, _gaps(errors)))[0]


def _strictly_within(errors: ndarray) -> ndarray:
    return _gaps(errors).mean(axis=1) < _standard_error(_gaps(errors))


_AT_MOST = 'The task says "at most": a mean that equals its standard error is close.'

PAIRED_CHOICE = Exercise(
    paired_choice,
    _error_table,
    example=(np.array([[3.0, 6, 10], [4, 4, 9], [2, 5, 9]]),),
    lesson="03",
    edges={
        "a mean difference equals its standard error": (np.array([[6.0, 3, 5, 2], [2, 3, 5, 2]]),),
        "the best model is the simplest": (np.array([[1.0, 4, 2], [3, 3, 2], [5, 7, 4]]),),
        "no other model is close": (np.array([[9.0, 8, 9], [5, 7, 6], [1, 2, 3], [6, 6, 8]]),),
        "a model that is not close stands between two that are": (
            np.array([[6.0, 2, 5], [4, 6, 7], [2, 4, 5]]),
        ),
        "there are two folds": (np.array([[7.0, 9], [5, 3], [2, 4]]),),
        "there is one model": (np.array([[3.0, 5, 4]]),),
    },
    mistakes=[
        Mistake(
            "That is the ordinary rule, with the standard error of the best model's own errors. "
            "Here each model has its own: that of its fold-by-fold differences from the best.",
            _with_margin(lambda errors, gaps: _standard_error(errors)[errors.mean(1).argmin()]),
        ),
        Mistake(
            "Your standard error is that of each model's errors. Take it of the model's "
            "fold-by-fold differences from the best.",
            _with_margin(lambda errors, gaps: _standard_error(errors)),
        ),
        Mistake(
            "Your margin is a standard deviation. A standard error divides that by √k.",
            _with_margin(lambda errors, gaps: gaps.std(axis=1, ddof=1)),
        ),
        Mistake(
            "Your standard deviation divides by k, NumPy's default. Use ddof=1.",
            _with_margin(lambda errors, gaps: gaps.std(axis=1) / np.sqrt(gaps.shape[1])),
        ),
        Mistake(
            "You divided the standard deviation by k. Divide it by √k.",
            _with_margin(lambda errors, gaps: gaps.std(axis=1, ddof=1) / gaps.shape[1]),
        ),
        Mistake(
            "You divided by √(k − 1). With ddof=1 the standard deviation is divided by √k.",
            _with_margin(lambda _, gaps: gaps.std(axis=1, ddof=1) / np.sqrt(gaps.shape[1] - 1)),
        ),
        Mistake(
            "Your k is the number of models. It should be the number of folds, the columns.",
            _with_margin(lambda errors, gaps: gaps.std(axis=1, ddof=1) / np.sqrt(len(gaps))),
        ),
        Mistake(
            "Your k is always 3. Read it from the shape of errors.",
            _with_margin(lambda errors, gaps: gaps.std(axis=1, ddof=1) / np.sqrt(3)),
        ),
        Mistake(
            "Your margin uses the variance. The standard deviation is its square root.",
            _with_margin(lambda errors, gaps: gaps.var(axis=1, ddof=1) / np.sqrt(gaps.shape[1])),
        ),
        Mistake(
            "You returned the model of least error. A simpler one may be within its margin.",
            lambda errors: errors.mean(axis=1).argmin(),
        ),
        Mistake(
            "You returned the last close model. The simplest is the first.",
            lambda errors: _within(errors, _standard_error(_gaps(errors)))[-1],
        ),
        Mistake(
            "Your answer is always model 0, as it would be if every model counted as close. "
            "Check the sign: a difference is the model's error minus the best model's.",
            lambda errors: 0,
        ),
        Mistake(_AT_MOST, lambda errors: np.flatnonzero(_strictly_within(errors))[0]),
        Mistake(_AT_MOST, lambda errors: _strictly_within(errors).argmax()),
        Mistake(_AT_MOST, lambda e: next(iter(np.flatnonzero(_strictly_within(e))), None)),
        Mistake(_AT_MOST, lambda e: (_strictly_within(e) | ~_gaps(e).any(axis=1)).argmax()),
        Mistake(
            "You take the absolute values of the differences. Keep their signs: a fold on which "
            "a model beats the best one counts in its favour.",
            lambda e: paired_choice(np.abs(_gaps(e))),
        ),
    ],
)


def _mean_errors(x: ndarray, y: ndarray, folds: ndarray, degrees: list[int]) -> ndarray:
    return np.array([clipped_errors(x, y, folds, degree).mean() for degree in degrees])


def nested_errors(x: ndarray, y: ndarray, folds: ndarray, degrees: list[int]) -> ndarray:
    errors = []
    for held in _each_fold(folds):
        inner = _mean_errors(x[~held], y[~held], folds[~held], degrees)
        errors.append(np.mean(_misses(x, y, held, degrees[inner.argmin()]) ** 2))
    return np.array(errors)


def _curve_and_degrees(rng: Generator, size: int) -> Arguments:
    degrees = [[1, 2], [1, 3], [2, 3], [1, 2, 4]][size - 1]
    return *_curve(rng, 7 + 5 * size, k=3 + size // 4), degrees


def _uneven_folds(rng: Generator, size: int) -> Arguments:
    return *_curve(rng, 20, k=3)[:2], np.repeat([0, 1, 2], [4, 4, 12]), [1, 2]


def _nested_with(
    choose: Callable[..., int], score: Callable[..., ndarray] = clipped_errors
) -> Callable[..., Any]:
    """Nest with another way to choose from the remaining rows, or to score the fold put aside."""

    def nested(x: ndarray, y: ndarray, folds: ndarray, degrees: list[int]) -> list[float]:
        return [
            score(x, y, ~held, choose(x[~held], y[~held], folds[~held], degrees))[0]
            for held in _each_fold(folds)
        ]

    return nested


def _least(measure: Callable[..., Any]) -> Callable[..., int]:
    return lambda x, y, folds, degrees: min(degrees, key=lambda d: measure(x, y, folds, d))


def _pooled_error(x: ndarray, y: ndarray, folds: ndarray, degree: int) -> float:
    return clipped_errors(x, y, folds, degree) @ np.unique(folds, return_counts=True)[1]


def _never_starting_afresh(*given: Any) -> list[float]:
    seen: list[tuple[float, int]] = []

    def choose(*inner: Any) -> int:
        seen.extend(zip(_mean_errors(*inner), inner[-1], strict=True))
        return min(seen)[1]

    return _nested_with(choose)(*given)


NESTED_ERRORS = Exercise(
    nested_errors,
    _curve_and_degrees,
    example=(np.tile([0.0, 1, 2], 3), np.tile([0.0, 1, 4], 3), np.repeat([0, 1, 2], 3), [1, 2]),
    lesson="03",
    edges={
        _GAPS: lambda rng, size: _with_gaps(*_curve_and_degrees(rng, 1)),
        "the folds differ much in size": _uneven_folds,
        "the degrees are not in increasing order": lambda rng, _: (*_curve(rng, 12, 3), [2, 1]),
        "there is one degree": (
            np.arange(1.0, 7),
            np.array([1.0, 0, 4, 2, 7, 5]),
            np.arange(6),
            [1],
        ),
    },
    mistakes=[
        Mistake(
            "You chose the degree once, from all the rows, so each outer fold helped to choose "
            "the model that it scores. Choose again inside each outer fold.",
            lambda x, y, f, ds: clipped_errors(x, y, f, ds[_mean_errors(x, y, f, ds).argmin()]),
        ),
        Mistake(
            "Each outer fold picks the degree that suits it best. "
            "It may score the choice, but must have no part in making it.",
            lambda x, y, f, ds: np.min([clipped_errors(x, y, f, d) for d in ds], axis=0),
        ),
        Mistake(
            "You returned the winner's inner error, which tends to be too low because it was "
            "picked for being low. Refit the winner and score it on the outer fold.",
            lambda x, y, f, ds: [
                _mean_errors(x[~h], y[~h], f[~h], ds).min() for h in _each_fold(f)
            ],
        ),
        Mistake(
            "You always use the highest degree, as a choice by training error would. "
            "Choose by cross-validation on the remaining rows.",
            lambda x, y, folds, degrees: clipped_errors(x, y, folds, max(degrees)),
        ),
        Mistake(
            "You always use the last degree in the list. Refit the one that wins.",
            lambda x, y, folds, degrees: clipped_errors(x, y, folds, degrees[-1]),
        ),
        Mistake(
            "You used the winner's position in `degrees` as its degree.",
            _nested_with(lambda *inner: int(_mean_errors(*inner).argmin())),
        ),
        Mistake(
            "The x of the fold put aside is not clipped to the range of the remaining rows.",
            _nested_with(_least(lambda *inner: clipped_errors(*inner).mean()), _unclipped_errors),
        ),
        Mistake(
            "Your inner error is the mean over all the rows. Take the mean of the folds' errors, "
            "so that each fold counts the same.",
            _nested_with(_least(_pooled_error)),
        ),
        Mistake(
            "You used the winner's position in `degrees`, plus 1, as its degree. "
            "Look the degree up in the list, which need not be 1, 2, 3 and so on.",
            _nested_with(lambda *inner: int(_mean_errors(*inner).argmin()) + 1),
        ),
        Mistake(
            "Inner errors from earlier outer folds still take part in your choice. "
            "Start the search afresh for each outer fold.",
            _never_starting_afresh,
        ),
    ],
)

EXERCISES = [BALANCED_FOLDS, CLIP_AND_SCALE, CLIPPED_ERRORS, PAIRED_CHOICE, NESTED_ERRORS]

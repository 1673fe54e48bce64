"""Homework 1: choosing a model."""

import numpy as np
from numpy import ndarray
from numpy.polynomial import Polynomial
from numpy.random import Generator

from helpers.homework.model import Arguments, Exercise, Mistake


def balanced_folds(y: ndarray, k: int) -> ndarray:
    folds = np.empty(len(y), dtype=int)
    folds[np.argsort(y, kind="stable")] = np.arange(len(y)) % k
    return folds


def _distinct_targets(rng: Generator, size: int) -> Arguments:
    k = int(rng.integers(2, 3 + size))
    return rng.choice(900, 2 * k * size + rng.integers(k), replace=False) / 10, k


def _folds_in_each_block(folds: ndarray, y: ndarray, k: int) -> ndarray:
    in_order = folds[np.argsort(y)]
    blocks = [in_order[start : start + k] for start in range(0, len(y), k)]
    return np.array([len(set(block) & set(range(k))) for block in blocks])


BALANCED_FOLDS = Exercise(
    balanced_folds,
    _distinct_targets,
    essence=_folds_in_each_block,
    mistakes=[
        Mistake(
            "You used argsort as if it gave each row's rank. It gives the reverse: "
            "which row stands at each place in the sorted order.",
            lambda y, k: np.argsort(y) % k,
        ),
        Mistake(
            "You dealt the rows out in the order they came. Deal them in the order of y.",
            lambda y, k: np.arange(len(y)) % k,
        ),
        Mistake(
            "You cut the sorted rows into k runs, so one fold has all the lowest y. "
            "Neighbours in y should go to different folds.",
            lambda y, k: np.argsort(np.argsort(y)) * k // len(y),
        ),
        Mistake("Number the folds from 0, not from 1.", lambda y, k: balanced_folds(y, k) + 1),
    ],
)


def _clip(X: ndarray, X_train: ndarray) -> ndarray:
    return np.clip(X, X_train.min(axis=0), X_train.max(axis=0))


def _scale(X: ndarray, by: ndarray, ddof: int = 0) -> ndarray:
    return (X - by.mean(axis=0)) / by.std(axis=0, ddof=ddof)


def clip_and_scale(X_train: ndarray, X_cv: ndarray) -> ndarray:
    return _scale(_clip(X_cv, X_train), by=X_train)


def _two_tables(rng: Generator, size: int) -> Arguments:
    columns = [rng.choice(10 * size, 2 + 2 * size, replace=False) for _ in range(1 + size)]
    X_train = np.column_stack(columns).astype(float)
    return X_train, rng.integers(-3 * size, 13 * size, (2 + size, 1 + size)).astype(float)


CLIP_AND_SCALE = Exercise(
    clip_and_scale,
    _two_tables,
    mistakes=[
        Mistake(
            "You took the mean and spread from both tables together, which is scaling before "
            "the split. Only the training rows may be learnt from.",
            lambda train, cv: _scale(_clip(cv, train), by=np.vstack([train, cv])),
        ),
        Mistake(
            "You scaled the validation rows by their own mean and spread. "
            "The model expects the units that it was trained in.",
            lambda train, cv: _scale(_clip(cv, train), by=_clip(cv, train)),
        ),
        Mistake(
            "Values outside the training range are not being clipped.",
            lambda train, cv: _scale(cv, by=train),
        ),
        Mistake(
            "You clipped to the range of the whole table. Each column has its own: use axis=0.",
            lambda train, cv: _scale(_clip(cv, train.ravel()), by=train),
        ),
        Mistake(
            "Your standard deviation divides by n − 1, as pandas does. "
            "StandardScaler and this exercise divide by n.",
            lambda train, cv: _scale(_clip(cv, train), by=train, ddof=1),
        ),
    ],
)


def _error(
    x: ndarray, y: ndarray, train: ndarray, held: ndarray, degree: int, clip: bool = True
) -> float:
    h = Polynomial.fit(x[train], y[train], degree)
    return np.mean((y[held] - h(_clip(x[held], x[train]) if clip else x[held])) ** 2)


def _each_fold(folds: ndarray) -> list[ndarray]:
    return [folds == fold for fold in np.unique(folds)]


def clipped_errors(x: ndarray, y: ndarray, folds: ndarray, degree: int) -> ndarray:
    return np.array([_error(x, y, ~held, held, degree) for held in _each_fold(folds)])


def _curve(rng: Generator, n: int, k: int) -> tuple[ndarray, ndarray, ndarray]:
    x = rng.choice(2 * n, n, replace=False).astype(float)
    y = 4 * np.sin(2 * x / n) + rng.normal(0, 1.5, n)
    return x, y.round(2), rng.permutation(n) % k


def _curve_and_degree(rng: Generator, size: int) -> Arguments:
    return *_curve(rng, 1 + 6 * size, k=2 + size), int(rng.integers(1, 2 + size))


CLIPPED_ERRORS = Exercise(
    clipped_errors,
    _curve_and_degree,
    mistakes=[
        Mistake(
            "Your polynomial is fitted to every row, the held-out fold included, "
            "so these are training errors.",
            lambda x, y, folds, d: [_error(x, y, folds >= 0, f, d) for f in _each_fold(folds)],
        ),
        Mistake(
            "The held-out x is not clipped to the range of the rows that the model was fitted to.",
            lambda x, y, folds, d: [_error(x, y, ~f, f, d, False) for f in _each_fold(folds)],
        ),
        Mistake(
            "You fitted to the fold and scored on the rest. It is the other way round.",
            lambda x, y, folds, d: [_error(x, y, f, ~f, d) for f in _each_fold(folds)],
        ),
        Mistake(
            "You halved the error. In this course J is the plain mean squared error.",
            lambda *arguments: clipped_errors(*arguments) / 2,
        ),
    ],
)


def _gaps(errors: ndarray) -> ndarray:
    return errors - errors[errors.mean(axis=1).argmin()]


def _standard_error(values: ndarray, ddof: int = 1) -> ndarray:
    return values.std(axis=-1, ddof=ddof) / np.sqrt(values.shape[-1])


def _within(errors: ndarray, margin: ndarray) -> ndarray:
    return np.flatnonzero(_gaps(errors).mean(axis=1) <= margin)


def paired_choice(errors: ndarray) -> int:
    return int(_within(errors, _standard_error(_gaps(errors)))[0])


def _error_table(rng: Generator, size: int) -> Arguments:
    models, k = 2 + 2 * size, 3
    while True:
        trend = np.linspace(1, 0, models)[:, None]
        errors = (rng.uniform(4, 9, k) + trend + rng.normal(0, 0.7, (models, k))).round(2)
        gaps = _gaps(errors)
        means, margins = gaps.mean(axis=1), _standard_error(gaps)
        # Only the best model may sit on a boundary, or rounding would decide the answer.
        clear = np.sum((means < 1e-6) | np.isclose(means, margins)) == 1
        # Chance alone seldom puts a model where n and n − 1 give different answers.
        telling = _within(errors, _standard_error(gaps, ddof=0))[0] != paired_choice(errors)
        if clear and (telling or rng.random() < 0.2):
            return (errors,)


PAIRED_CHOICE = Exercise(
    paired_choice,
    _error_table,
    mistakes=[
        Mistake(
            "That is the ordinary rule, with the standard error of the best model's own errors. "
            "Here each model has its own: that of its fold-by-fold differences from the best.",
            lambda e: _within(e, _standard_error(e[e.mean(axis=1).argmin()]))[0],
        ),
        Mistake(
            "Your margin is a standard deviation. A standard error divides that by √k.",
            lambda e: _within(e, _gaps(e).std(axis=1, ddof=1))[0],
        ),
        Mistake(
            "Your standard deviation divides by k, NumPy's default. Use ddof=1.",
            lambda e: _within(e, _standard_error(_gaps(e), ddof=0))[0],
        ),
        Mistake(
            "You returned the model of least error. A simpler one may be within its margin.",
            lambda e: e.mean(axis=1).argmin(),
        ),
    ],
)


def _mean_errors(x: ndarray, y: ndarray, folds: ndarray, degrees: list[int]) -> ndarray:
    return np.array([clipped_errors(x, y, folds, degree).mean() for degree in degrees])


def nested_errors(x: ndarray, y: ndarray, folds: ndarray, degrees: list[int]) -> ndarray:
    errors = []
    for held in _each_fold(folds):
        inner = _mean_errors(x[~held], y[~held], folds[~held], degrees)
        errors.append(_error(x, y, ~held, held, degrees[inner.argmin()]))
    return np.array(errors)


def _curve_and_degrees(rng: Generator, size: int) -> Arguments:
    return *_curve(rng, 7 + 5 * size, k=3 + size // 3), [1, 2] if size == 1 else [1, 3]


NESTED_ERRORS = Exercise(
    nested_errors,
    _curve_and_degrees,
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
            "You returned the winner's inner error, which the choosing has flattered. "
            "Refit the winner and score it on the outer fold.",
            lambda x, y, f, ds: [
                _mean_errors(x[~h], y[~h], f[~h], ds).min() for h in _each_fold(f)
            ],
        ),
    ],
)

EXERCISES = [BALANCED_FOLDS, CLIP_AND_SCALE, CLIPPED_ERRORS, PAIRED_CHOICE, NESTED_ERRORS]

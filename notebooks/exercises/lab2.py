"""Lab 2: bias or variance."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from itertools import combinations_with_replacement
from typing import Any, Self

import numpy as np
from numpy import ndarray
from numpy.random import Generator
from sklearn.linear_model import Ridge
from sklearn.model_selection import KFold
from sklearn.pipeline import Pipeline, make_pipeline
from sklearn.preprocessing import FunctionTransformer, PolynomialFeatures, StandardScaler

from _labels import are_swapped
from _linear import ridge
from _slips import (
    FIRST_ONLY,
    LAST_ONLY,
    MARK_AT_COUNT,
    MARK_AT_HIGHEST,
    MARK_AT_INDEX,
    NO_X,
    OWN_FOLDS,
    WHOLE,
    WRONG_LOSSES,
    moved,
)
from helpers.homework.drawings import Drawing, labels_of
from helpers.homework.model import Arguments, Exercise, Mistake
from helpers.plots.style import MUTED, TRAIN, VALIDATION

Folds = list[tuple[ndarray, ndarray]]


def _mse(model: Any, X: ndarray, y: ndarray) -> float:
    return np.mean((y - model.predict(X)) ** 2)


def train_and_cv_errors(model: Any, X: ndarray, y: ndarray, folds: Folds) -> tuple[float, float]:
    errors = []
    for train, cv in folds:
        model.fit(X[train], y[train])
        errors.append([_mse(model, X[rows], y[rows]) for rows in (train, cv)])
    J_train, J_cv = np.mean(errors, axis=0)
    return J_train, J_cv


def errors_by_setting(
    model: Any, X: ndarray, y: ndarray, folds: Folds, name: str, values: list[float]
) -> tuple[ndarray, ndarray]:
    curve = [train_and_cv_errors(model.set_params(**{name: v}), X, y, folds) for v in values]
    J_train, J_cv = np.transpose(curve)
    return J_train, J_cv


def errors_by_size(
    model: Any, X: ndarray, y: ndarray, folds: Folds, sizes: list[int]
) -> tuple[ndarray, ndarray]:
    curve = [train_and_cv_errors(model, X, y, [(t[:n], cv) for t, cv in folds]) for n in sizes]
    J_train, J_cv = np.transpose(curve)
    return J_train, J_cv


def _on_folds(function: Any, X: ndarray, y: ndarray, folds: Folds) -> Any:
    """As `model` we pass Ridge(alpha=2)."""
    from sklearn.linear_model import Ridge

    return function(Ridge(alpha=2), X, y, folds)


def _on_settings(
    function: Any, X: ndarray, y: ndarray, folds: Folds, name: str, values: Any
) -> Any:
    """As `model` we pass Ridge(alpha=2), inside a pipeline if `name` is "ridge__alpha"."""
    from sklearn.linear_model import Ridge
    from sklearn.pipeline import make_pipeline

    model = make_pipeline(Ridge(alpha=2)) if "__" in name else Ridge(alpha=2)
    return function(model, X, y, folds, name, values)


def _on_sizes(function: Any, X: ndarray, y: ndarray, folds: Folds, sizes: list[int]) -> Any:
    """As `model` we pass Ridge(alpha=2)."""
    from sklearn.linear_model import Ridge

    return function(Ridge(alpha=2), X, y, folds, sizes)


def _folded_table(rng: Generator, size: int) -> tuple[ndarray, ndarray, Folds]:
    k, rows_a_fold = (2, 3) if size == 1 else (3, size)
    X = rng.integers(0, 9, (k * rows_a_fold, min(size, 2))).astype(float)
    order = rng.permutation(len(X))
    fold = np.arange(len(X)) % k
    y = X.sum(axis=1) + rng.integers(-4, 5, len(X))
    return X, y, [(order[fold != i], order[fold == i]) for i in range(k)]


def _errors(
    X: ndarray,
    y: ndarray,
    folds: Folds,
    lam: float = 2,
    n: int | None = None,
    *,
    rows: Callable[..., Any] = lambda train, cv, n: (train[:n], train[:n], cv),
    score: Callable[[ndarray, ndarray], float] = lambda miss, y: np.mean(miss**2),
    combine: Callable[..., Any] = np.mean,
    refit: bool = False,
    own_folds: bool = False,
) -> ndarray:
    """Do as the references do with Ridge, but quickly, and with one step replaced."""

    def error(fitted: ndarray, scored: ndarray) -> float:
        intercept, beta = ridge(X[fitted], y[fitted], lam)
        return score(y[scored] - intercept - X[scored] @ beta, y[scored])

    errors = []
    if own_folds:
        folds = list(KFold(len(folds)).split(X))
    for train, cv in folds:
        fitted, *scored = rows(train, cv, n)
        errors.append([error(each if refit else fitted, each) for each in scored])
    return combine(errors, axis=0)


def _keep(errors: Any, axis: int) -> ndarray:
    return np.transpose(errors)


SLIPS: dict[str, dict[str, Any]] = {
    "This is leakage: your model is fitted on all the rows, so it has seen the validation rows. "
    "Fit it again in each fold, on the training rows only.": {
        "rows": lambda train, cv, n: (np.append(train, cv), train[:n], cv)
    },
    "Your errors are negative. scikit-learn returns scores, so change their sign.": {
        "score": lambda miss, y: -np.mean(miss**2)
    },
    **{
        hint: {"score": lambda miss, y, loss=loss: loss(miss)}
        for hint, loss in WRONG_LOSSES.items()
    },
    "You read each fold as (cv, train). The training rows come first.": {
        "rows": lambda train, cv, n: (cv[:n], cv[:n], train)
    },
    "This is leakage: you fit again on the validation rows before you score them.": {"refit": True},
    OWN_FOLDS: {"own_folds": True},
    "You sum over the folds. Take their mean.": {"combine": np.sum},
    "Only the first fold counts in your result. Take the mean over all the folds.": {
        "combine": lambda errors, axis: errors[0]
    },
    "Only the last fold counts in your result. Take the mean over all the folds.": {
        "combine": lambda errors, axis: errors[-1]
    },
    ("You take the median over the folds. Take their mean."): {"combine": np.median},
    "Only the last fold counts in your sum. Is the total overwritten, or added to "
    "after the loop?": {"combine": lambda errors, axis: np.divide(errors[-1], len(errors))},
    "J_train and J_cv have changed places. The training error comes first.": {
        "combine": lambda errors, axis: np.flip(np.mean(errors, axis))
    },
    "You return an error for each fold. Take the mean over the folds.": {"combine": _keep},
}
R_SQUARED = 'You get R², the default score. Pass scoring="neg_mean_squared_error".'
_X, _Y = np.array([[0.0], [2], [0], [2]]), np.array([0.0, 4, 2, 10])
_FOLDS = [(np.array([0, 1]), np.array([2, 3])), (np.array([2, 3]), np.array([0, 1]))]
_UNEQUAL = (
    np.array([[0.0], [1], [2], [4], [5]]),
    np.array([1.0, 0, 5, 4, 9]),
    [(np.array([4, 0, 2]), np.array([1, 3])), (np.array([3, 1]), np.array([0, 2, 4]))],
)


def _mistakes(result: Callable[..., Any]) -> list[Mistake]:
    """Return the slips that all three share. `result` takes a faulty `_errors`, then an input."""
    r2 = [
        (R_SQUARED, {"score": lambda miss, y, sign=sign: sign * _r2(miss, y)}) for sign in (1, -1)
    ]
    return [
        Mistake(hint, lambda model, *given, slip=slip: result(partial(_errors, **slip), *given))
        for hint, slip in [*SLIPS.items(), *r2]
    ]


def _r2(miss: ndarray, y: ndarray) -> float:
    if len(y) < 2:
        return np.nan
    return 1 - np.mean(miss**2) / y.var() if y.var() else float(np.allclose(miss, 0))


def _pooled(model: Any, X: ndarray, y: ndarray, folds: Folds) -> ndarray:
    counts = np.array([[len(rows) for rows in fold] for fold in folds])
    return np.average(_errors(X, y, folds, combine=_keep).T, axis=0, weights=counts)


TRAIN_AND_CV_ERRORS = Exercise(
    train_and_cv_errors,
    _folded_table,
    probe=_on_folds,
    example=(_X, _Y, _FOLDS),
    lesson="03",
    edges={"the folds differ in size": _UNEQUAL, "there is only one fold": (_X, _Y, _FOLDS[:1])},
    mistakes=[
        *_mistakes(lambda errors, *given: errors(*given)),
        Mistake(
            "You pool the rows of all the folds, so a larger fold counts more. "
            "Find each fold's error, then take their mean.",
            _pooled,
        ),
        Mistake(
            "Your J_train is measured on all the rows. Use only the training rows of the fold.",
            lambda model, *given: _errors(*given, rows=lambda t, cv, n: (t, np.append(t, cv), cv)),
        ),
    ],
)


def _by_setting(
    errors: Callable[..., Any], X: Any, y: Any, folds: Any, name: str, values: Any
) -> Any:
    return np.stack([errors(X, y, folds, lam) for lam in values], axis=1)


def _curve_slips(curve: Callable[..., ndarray]) -> list[Mistake]:
    """Return the slips of the outer loop, which makes one point of both curves in each round."""
    changes: dict[str, Callable[[ndarray], ndarray]] = {
        FIRST_ONLY: lambda J: J[:, :1],
        WHOLE: np.trunc,
        LAST_ONLY: lambda J: J[:, -1:],
        "Each of your means includes the earlier rounds. Start the lists of fold errors "
        "afresh in each round.": lambda J: J.cumsum(axis=1) / np.arange(1, len(J.T) + 1),
        "You return a pair for each point. Return two arrays, J_train and J_cv.": np.transpose,
    }
    return [
        Mistake(hint, lambda model, *given, change=change: change(curve(_errors, *given)))
        for hint, change in changes.items()
    ]


ERRORS_BY_SETTING = Exercise(
    errors_by_setting,
    lambda rng, size: (*_folded_table(rng, size), "alpha", [1, 5, 30][rng.integers(2) :]),
    probe=_on_settings,
    example=(_X, _Y, _FOLDS, "alpha", [2, 6]),
    lesson="04",
    edges={
        "the model is a pipeline": (_X, _Y, _FOLDS, "ridge__alpha", [1, 6]),
        "the folds differ in size": (*_UNEQUAL, "alpha", [1, 6]),
        "`values` is not in increasing order": (_X, _Y, _FOLDS, "alpha", [6, 1, 3]),
        "there is only one value": (_X, _Y, _FOLDS, "alpha", [6]),
    },
    mistakes=[
        *_mistakes(_by_setting),
        Mistake(
            "Every value gives you the same errors. Does the value reach the model?",
            lambda model, *given: _by_setting(lambda X, y, folds, _: _errors(X, y, folds), *given),
        ),
        Mistake(
            "You average over the values. Each row is a value, so average over axis=1.",
            lambda model, *given: _by_setting(partial(_errors, combine=_keep), *given).mean(axis=1),
        ),
        *_curve_slips(_by_setting),
        Mistake(
            "Your results are in the order of the sorted values, as `groupby` leaves them. "
            "Keep the order of `values`.",
            lambda *given: _by_setting(_errors, *given[1:])[:, np.argsort(given[-1])],
        ),
        Mistake(
            "You set each value after fitting, so it only reaches the next round. Set it first.",
            lambda model, X, y, folds, name, values: _by_setting(
                _errors, X, y, folds, name, [2, *values[:-1]]
            ),
        ),
    ],
)


def _by_size(errors: Callable[..., Any], X: Any, y: Any, folds: Any, sizes: Any) -> Any:
    return np.stack([errors(X, y, folds, n=n) for n in sizes], axis=1)


def _shuffled(model: Any, X: ndarray, y: ndarray, folds: Folds, sizes: list[int]) -> Any:
    rng = np.random.RandomState(0)  # as in lesson 05's call of learning_curve
    return _by_size(_errors, X, y, [(rng.permutation(t), cv) for t, cv in folds], sizes)


def _wrong_rows(hint: str, rows: Callable[..., Any]) -> Mistake:
    return Mistake(hint, lambda model, *given: _by_size(partial(_errors, rows=rows), *given))


ERRORS_BY_SIZE = Exercise(
    errors_by_size,
    lambda rng, size: (*_folded_table(rng, size), [2, 3] if size == 1 else [2, size + 1, 2 * size]),
    probe=_on_sizes,
    example=(_X, _Y, _FOLDS, [1, 2]),
    lesson="05",
    edges={"the folds differ in size": (*_UNEQUAL, [1, 2]), "there is one size": (*_UNEQUAL, [2])},
    mistakes=[
        *_mistakes(_by_size),
        Mistake("You shuffle the training rows. Keep them in their given order.", _shuffled),
        _wrong_rows(
            "Your J_train is measured on all the fold's training rows. "
            "Use only the n rows that the model was fitted to.",
            lambda train, cv, n: (train[:n], train, cv),
        ),
        _wrong_rows(
            "You cut the validation rows down to n too. Use all of them at every size.",
            lambda train, cv, n: (train[:n], train[:n], cv[:n]),
        ),
        _wrong_rows(
            "Every size gives you the same errors. Fit on the first n training rows only.",
            lambda train, cv, n: (train, train, cv),
        ),
        _wrong_rows(
            "This is leakage: you fit on the first n rows of X, and some are validation rows. "
            "Take the first n of the fold's training rows.",
            lambda train, cv, n: (np.arange(n), np.arange(n), cv),
        ),
        Mistake(
            "You average over the sizes. Each row is a size, so average over axis=1.",
            lambda model, *given: _by_size(partial(_errors, combine=_keep), *given).mean(axis=1),
        ),
        _wrong_rows(
            "You take the last n training rows. Take the first n.",
            lambda train, cv, n: (train[-n:], train[-n:], cv),
        ),
        _wrong_rows(
            "You fit on all the fold's training rows, and only score the first n.",
            lambda train, cv, n: (train, train[:n], cv),
        ),
        *_curve_slips(_by_size),
        _wrong_rows(
            "You take n + 1 training rows. A slice up to n already holds n.",
            lambda train, cv, n: (train[: n + 1], train[: n + 1], cv),
        ),
        _wrong_rows(
            "You sort the training rows, as a mask does, before you take n. Keep their given "
            "order.",
            lambda train, cv, n: (np.sort(train)[:n], np.sort(train)[:n], cv),
        ),
    ],
)


def draw_errors(ax: Any, x: Any, J_train: Any, J_cv: Any, target: float, xlabel: str) -> None:
    ax.plot(x, J_train, "o-", color=TRAIN, label="training")
    ax.plot(x, J_cv, "s-", color=VALIDATION, label="validation")
    best = np.argmin(J_cv)
    ax.plot(x[best], J_cv[best], "k*")
    ax.axhline(target, color=MUTED, linestyle=":", label="target")
    ax.set(xlabel=xlabel, ylabel="mean squared error")
    ax.legend()


def _drawing(function: Any, x: Any, J_train: Any, J_cv: Any, target: float, xlabel: str) -> Any:
    """We call draw_errors on new axes, and read what they show."""
    from helpers.homework.drawings import drawn_by

    return drawn_by(lambda ax: function(ax, x, J_train, J_cv, target, xlabel))


def _two_curves(rng: Generator, size: int) -> Arguments:
    J_train, gap = rng.choice(np.arange(1.0, 30), (2, 2 + size), replace=False)
    xlabel = str(rng.choice(["degree", "training rows"]))
    return np.arange(1, 3 + size), J_train, J_train + gap, int(rng.integers(5, 30)), xlabel


def _named(drawing: Drawing, x: ndarray, errors: ndarray) -> set[str]:
    return set(labels_of(drawing, x, errors)) & set(drawing["legend"])


def _tells_the_curves_apart(drawing: Drawing, x: Any, J_train: Any, J_cv: Any, *_: Any) -> bool:
    train, cv = _named(drawing, x, J_train), _named(drawing, x, J_cv)
    return bool(train and cv) and train != cv


def _names_its_own_curve(drawing: Drawing, x: Any, J_train: Any, J_cv: Any, *_: Any) -> bool:
    train, cv = (" ".join(_named(drawing, x, errors)) for errors in (J_train, J_cv))
    return not are_swapped(training=train, validation=cv)


def _marks_the_lowest(drawing: Drawing, x: ndarray, J_train: Any, J_cv: ndarray, *_: Any) -> bool:
    return any(labels_of(drawing, [each], [J_cv.min()]) for each in x[J_cv == J_cv.min()])


def _shows_the_target(drawing: Drawing, *given: Any) -> bool:
    heights = [np.reshape(series["xy"], (-1, 2))[:, 1] for series in drawing["series"]]
    return any(len(each) > 1 and np.allclose(each, given[3]) for each in heights)


_BY_TRAINING = "Your mark follows the lowest training error. Mark the lowest `J_cv`."

_MOVES: list[tuple[str, Callable[..., Any]]] = [
    (MARK_AT_INDEX, lambda x, train, cv, *_: {2: (cv.argmin(), cv.min())}),
    (MARK_AT_COUNT, lambda x, train, cv, *_: {2: (cv.argmin() + 1, cv.min())}),
    (
        "Your mark has the right x, but the height of the training error. Take it from `J_cv`.",
        lambda x, train, cv, *_: {2: (x[cv.argmin()], train[cv.argmin()])},
    ),
    (MARK_AT_HIGHEST, lambda x, train, cv, *_: {2: (x[cv.argmax()], cv.max())}),
    (
        _BY_TRAINING,
        lambda x, train, cv, *_: {2: (x[train.argmin()], cv[train.argmin()])},
    ),
    (_BY_TRAINING, lambda x, train, cv, *_: {2: (x[train.argmin()], train.min())}),
    (
        NO_X,
        lambda x, train, cv, *_: {0: (range(len(x)), train), 1: (range(len(x)), cv)},
    ),
    (
        "Your target is a vertical line. It is an error, so it belongs at a height.",
        lambda *given: {3: ([given[3]] * 2, [0, 1])},
    ),
]

DRAW_ERRORS = Exercise(
    draw_errors,
    _two_curves,
    probe=_drawing,
    example=(np.array([1, 2, 3]), np.array([9.0, 4, 2]), np.array([10.0, 6, 8]), 5, "degree"),
    lesson="04",
    rules={
        "One curve on `ax` has `x` across and `J_train` up.": (
            lambda drawing, x, J_train, *_: labels_of(drawing, x, J_train)
        ),
        "One curve on `ax` has `x` across and `J_cv` up.": (
            lambda drawing, x, J_train, J_cv, *_: labels_of(drawing, x, J_cv)
        ),
        "The point of lowest `J_cv` is drawn once more, at its value of `x`.": _marks_the_lowest,
        "A horizontal line, from `ax.axhline`, lies at the height `target`.": _shows_the_target,
        "A legend says which curve is training and which is validation.": _tells_the_curves_apart,
        "Each curve's label names its own error, not the other curve's.": _names_its_own_curve,
        "The x axis has the label `xlabel`.": lambda drawing, *given: drawing["xlabel"] == given[4],
        "The y axis has a label.": lambda drawing, *_: drawing["ylabel"],
    },
    edges={
        "`x` is not 1, 2, 3, ...": (
            np.array([0.1, 10]),
            np.array([2.0, 7]),
            np.array([9.0, 8]),
            5,
            "λ",
        )
    },
    mistakes=[
        Mistake(
            "Nothing is drawn on `ax`. Draw on the axes that you are given, not on a new figure.",
            lambda ax, *given: None,
        ),
        Mistake(
            "Both curves are there. Now add the mark, the target, the legend and the axis labels.",
            lambda ax, x, J_train, J_cv, *_: ax.plot(x, J_train, x, J_cv),
        ),
        *(moved(hint, draw_errors, points) for hint, points in _MOVES),
    ],
)


def name_the_fault(J_train: float, J_cv: float, target: float) -> str:
    if J_cv <= target:
        return "target met"
    if J_cv - J_train <= J_cv / 10:
        return "high bias"
    return "high variance" if J_train <= target else "both"


def _three_errors(rng: Generator, size: int) -> Arguments:
    while True:
        J_cv, target = map(int, rng.integers(10, 50 * size, 2))
        J_train = round(J_cv * rng.choice([0.3, 0.6, 0.85, 0.95]))
        if target not in (J_train, J_cv) and 10 * (J_cv - J_train) != J_cv:
            return J_train, J_cv, target


FAULT_TESTS: dict[str, Callable[..., bool]] = {
    "target met": lambda train, cv, target: cv <= target,
    "high bias": lambda train, cv, target: cv - train <= cv / 10,
    "high variance": lambda train, cv, target: train <= target,
}


def _fault(tests: dict[str, Callable[..., bool]], *errors: float) -> str:
    return next((name for name, test in tests.items() if test(*errors)), "both")


_OTHER = {"high bias": "high variance", "high variance": "high bias"}

NAME_THE_FAULT = Exercise(
    name_the_fault,
    _three_errors,
    example=(20, 60, 40),
    lesson="05",
    edges={
        "J_cv equals the target": (10, 40, 40),
        "J_train equals the target": (40, 60, 40),
        "the gap is exactly a tenth of J_cv": (18, 20, 5),
        "the gap is just over a tenth of J_cv": (179, 200, 5),
        "the gap is just under a tenth of J_cv": (181, 200, 5),
        "the curves have met, with the target between them": (39, 41, 40),
        "the errors are not whole numbers": (0.95, 1.0, 0.5),
        "J_train is above J_cv": (80, 60, 40),
    },
    mistakes=[
        Mistake(
            'You have < in several tests. "At most" includes equality.',
            lambda train, cv, goal: name_the_fault(train, cv, goal - 1e-9),
        ),
        Mistake(
            'You have < in several tests. "At most" includes equality.',
            lambda train, cv, goal: name_the_fault(train, cv + 1e-9, goal - 1e-9),
        ),
        Mistake(
            '"high bias" and "high variance" have changed places. A small gap means bias.',
            lambda *errors: _OTHER.get(fault := name_the_fault(*errors), fault),
        ),
        *(
            Mistake(hint, partial(_fault, FAULT_TESTS | {test: replacement}))
            for hint, test, replacement in [
                (
                    "A J_cv equal to the target meets it.",
                    "target met",
                    lambda t, cv, goal: cv < goal,
                ),
                (
                    "J_cv must meet the target, not J_train.",
                    "target met",
                    lambda t, cv, goal: t <= goal,
                ),
                (
                    "You look at the gap before the target. Apply the rules in their order.",
                    "target met",
                    lambda t, cv, goal: cv <= goal and cv - t > cv / 10,
                ),
                (
                    "You compare J_train with the target before you look at the gap. "
                    "Apply the rules in their order.",
                    "high bias",
                    lambda t, cv, goal: cv - t <= cv / 10 and t > goal,
                ),
                (
                    "A gap of exactly a tenth of J_cv counts as small.",
                    "high bias",
                    lambda t, cv, goal: cv - t < cv / 10,
                ),
                (
                    "You compare the gap with a tenth of J_train. Use J_cv.",
                    "high bias",
                    lambda t, cv, goal: cv - t <= t / 10,
                ),
                (
                    "You compare the gap with a tenth of the target. Use J_cv.",
                    "high bias",
                    lambda t, cv, goal: cv - t <= goal / 10,
                ),
                (
                    "You drop the sign of the gap. A negative gap is at most a tenth of J_cv too.",
                    "high bias",
                    lambda t, cv, goal: abs(cv - t) <= cv / 10,
                ),
                (
                    "A J_train equal to the target is low enough.",
                    "high variance",
                    lambda t, cv, goal: t < goal,
                ),
                (
                    "Your gap has the wrong sign. It is J_cv minus J_train.",
                    "high bias",
                    lambda t, cv, goal: t - cv <= cv / 10,
                ),
                (
                    "You compare the gap with 0.1 itself. The limit is a tenth of J_cv.",
                    "high bias",
                    lambda t, cv, goal: cv - t <= 0.1,
                ),
                (
                    'You never answer "both". With a large gap, look at J_train too.',
                    "high variance",
                    lambda t, cv, goal: True,
                ),
                (
                    'Your last test is the wrong way round, so "both" and "high variance" swap.',
                    "high variance",
                    lambda t, cv, goal: t > goal,
                ),
            ]
        ),
    ],
)


def _log_last(X: ndarray) -> ndarray:
    return np.column_stack([X[:, :-1], np.log(X[:, -1])])


def log_age_model(degree: int, lam: float) -> Pipeline:
    powers = PolynomialFeatures(degree, include_bias=False)
    scaled_powers = StandardScaler(), powers, StandardScaler()
    return make_pipeline(FunctionTransformer(_log_last), *scaled_powers, Ridge(alpha=lam))


def _fit_and_predict(function: Any, degree: int, lam: float, X: Any, y: Any, X_new: Any) -> Any:
    """We fit your model to X and y, and compare its predictions for X_new."""
    from helpers.homework.pipelines import usable

    return usable(function(degree, lam)).fit(X, y).predict(X_new)


def _samples(rng: Generator, size: int) -> Arguments:
    n = 4 + 2 * size
    ingredients = [rng.permutation(n) + 1 for _ in range(1 + size // 3)]
    X = np.column_stack([*ingredients, rng.choice(np.arange(1.0, 29), n, replace=False)])
    y = rng.integers(10, 60, n - 2).astype(float)
    return int(rng.integers(2, 4)), float(rng.choice([0.5, 2, 5])), X[2:], y, X[:2]


@dataclass
class _Slipped:
    """The model of `log_age_model`, in NumPy for speed, with one step replaced."""

    degree: int
    lam: float
    first: Callable[[ndarray], ndarray] = _log_last
    scalers: tuple[bool, bool] = (True, True)

    def fit(self, X: ndarray, y: ndarray) -> Self:
        self.X, self.y = X, y
        return self

    def predict(self, X_new: ndarray) -> ndarray:
        n = len(self.X)

        def scaled(Z: ndarray, is_used: bool) -> ndarray:
            return (Z - Z[:n].mean(axis=0)) / Z[:n].std(axis=0) if is_used else Z

        # Like scikit-learn, refuse the logarithm of 0.
        Z = np.asarray_chkfinite(np.vstack([self.first(self.X), self.first(X_new)]))
        Z = scaled(Z, self.scalers[0])
        terms = [
            Z[:, columns].prod(axis=1)
            for power in range(1, self.degree + 1)
            for columns in combinations_with_replacement(range(Z.shape[1]), power)
        ]
        Z = scaled(np.column_stack(terms), self.scalers[1])
        intercept, beta = ridge(Z[:n], self.y, self.lam)
        return intercept + Z[n:] @ beta


def _wrong_first_step(hint: str, first: Callable[[ndarray], ndarray]) -> Mistake:
    return Mistake(hint, partial(_Slipped, first=first))


_SAMPLES = np.array([[1.0, 1], [2, 7], [4, 28], [3, 3]]), np.array([10.0, 30, 50, 25])

LOG_AGE_MODEL = Exercise(
    log_age_model,
    _samples,
    probe=_fit_and_predict,
    example=(1, 2.0, *_SAMPLES, np.array([[2.0, 14], [3, 90]])),
    lesson="05",
    edges={
        "an ingredient is 0": (
            2,
            2.0,
            _SAMPLES[0] - [1, 0],
            _SAMPLES[1],
            np.array([[0.0, 14], [2, 2]]),
        ),
        "it predicts for a single row": (2, 2.0, *_SAMPLES, np.array([[2.0, 14]])),
    },
    mistakes=[
        _wrong_first_step("Your model takes no logarithm. Is that step in the pipeline?", np.array),
        _wrong_first_step("You take the logarithm of every column, not just the last.", np.log),
        _wrong_first_step(
            "You keep the logarithm of the age and lose the other columns.",
            lambda X: np.log(X[:, -1:]),
        ),
        _wrong_first_step(
            "You add the logarithm as a new column. It should replace the age.",
            lambda X: np.column_stack([X, np.log(X[:, -1])]),
        ),
        _wrong_first_step(
            "You take the logarithm of 1 + age. No age is 0, so use the age itself.",
            lambda X: np.column_stack([X[:, :-1], np.log1p(X[:, -1])]),
        ),
        _wrong_first_step(
            "You take the logarithm of the first column. The age is the last.",
            lambda X: _log_last(X[:, ::-1]),
        ),
        Mistake(
            "The scaler before the powers is missing.", partial(_Slipped, scalers=(False, True))
        ),
        Mistake(
            "The scaler after the powers is missing.", partial(_Slipped, scalers=(True, False))
        ),
        Mistake("Both scalers are missing.", partial(_Slipped, scalers=(False, False))),
        Mistake("Your λ is always 1, Ridge's default.", lambda degree, lam: _Slipped(degree, 1)),
        Mistake("Your degree is always 2, the default.", lambda degree, lam: _Slipped(2, lam)),
        _wrong_first_step(
            "You take the logarithm of the last row. The age is the last column.",
            lambda X: np.vstack([X[:-1], np.log(X[-1])]),
        ),
        Mistake(
            "You keep only products of different columns, as `interaction_only` does. The "
            "powers belong there too.",
            lambda degree, lam: log_age_model(degree, lam).set_params(
                polynomialfeatures__interaction_only=True
            ),
        ),
        Mistake(
            "Your Ridge has no intercept. Leave `fit_intercept` on.",
            lambda degree, lam: log_age_model(degree, lam).set_params(ridge__fit_intercept=False),
        ),
        Mistake("Your model is linear, whatever the degree.", lambda degree, lam: _Slipped(1, lam)),
    ],
)

EXERCISES = [
    TRAIN_AND_CV_ERRORS,
    ERRORS_BY_SETTING,
    DRAW_ERRORS,
    ERRORS_BY_SIZE,
    NAME_THE_FAULT,
    LOG_AGE_MODEL,
]

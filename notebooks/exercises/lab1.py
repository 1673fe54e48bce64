"""Lab 1: choosing a degree."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
from numpy import ndarray
from numpy.random import Generator
from sklearn.linear_model import LinearRegression, Ridge
from sklearn.pipeline import Pipeline, make_pipeline
from sklearn.preprocessing import PolynomialFeatures, StandardScaler

from _slips import (
    FIRST_ONLY,
    LAST_TERM,
    MARK_AT_COUNT,
    MARK_AT_HIGHEST,
    MARK_AT_INDEX,
    NO_X,
    WRONG_LOSSES,
    X_FOR_Y,
    Loss,
    loop_slips,
    mean_square,
    moved,
)
from helpers.homework.drawings import Drawing, labels_of
from helpers.homework.model import Arguments, Exercise, Mistake


def _cut(order: ndarray, *ends: int) -> tuple[ndarray, ...]:
    return tuple(np.split(order, ends))


def _shuffled(n: int, seed: int) -> ndarray:
    return np.random.default_rng(seed).permutation(n)


def three_parts(n: int, seed: int) -> tuple[ndarray, ...]:
    return _cut(_shuffled(n, seed), round(0.6 * n), round(0.8 * n))


THREE_PARTS = Exercise(
    three_parts,
    lambda rng, size: (5 * int(rng.integers(size, 2 + 2 * size)), int(rng.integers(100))),
    example=(5, 0),
    lesson="01",
    edges={
        "0.6 n is not a whole number, and rounds up": (8, 1),
        "0.8 n is not a whole number, and rounds up": (7, 2),
        "0.6 n and 0.8 n both round down": (9, 3),
    },
    mistakes=[
        Mistake(
            "Your numbers are not shuffled.",
            lambda n, seed: _cut(np.arange(n), round(0.6 * n), round(0.8 * n)),
        ),
        Mistake("You always shuffle with the seed 0.", lambda n, seed: three_parts(n, 0)),
        Mistake(
            "You shuffled with NumPy's older generator. Use np.random.default_rng(seed).",
            lambda n, seed: _cut(
                np.random.RandomState(seed).permutation(n), round(0.6 * n), round(0.8 * n)
            ),
        ),
        Mistake(
            "You round the two cuts down. Use round(), which goes to the nearest whole number.",
            lambda n, seed: _cut(_shuffled(n, seed), int(0.6 * n), int(0.8 * n)),
        ),
        Mistake(
            "You rounded the size of each part. Make the second cut at round(0.8 * n).",
            lambda n, s: _cut(_shuffled(n, s), round(0.6 * n), round(0.6 * n) + round(0.2 * n)),
        ),
        Mistake(
            "Your second cut is at 0.2 n. A cut is a position, so it belongs at 0.8 n.",
            lambda n, seed: _cut(_shuffled(n, seed), round(0.6 * n), round(0.2 * n)),
        ),
        Mistake(
            "You sorted each part. Keep the shuffled order.",
            lambda n, seed: tuple(map(np.sort, three_parts(n, seed))),
        ),
        Mistake(
            "You lose the number at each cut. A slice stops before its end, so the next one "
            "starts right there.",
            lambda n, seed: [part[i > 0 :] for i, part in enumerate(three_parts(n, seed))],
        ),
        Mistake(
            "Your test part starts at the first cut, so it holds the validation rows too.",
            lambda n, seed: (*three_parts(n, seed)[:2], _shuffled(n, seed)[round(0.6 * n) :]),
        ),
        Mistake(
            "Your validation part starts at 0, so it holds the training rows too.",
            lambda n, seed: ((parts := three_parts(n, seed))[0], np.r_[parts[:2]], parts[2]),
        ),
        Mistake(
            "You draw with replacement, so some numbers repeat and others never occur.",
            lambda n, seed: _cut(
                np.random.default_rng(seed).integers(0, n, (n,)), round(0.6 * n), round(0.8 * n)
            ),
        ),
        *(
            Mistake(
                "A part of yours is sorted, as `np.setdiff1d` or a mask leaves it. Slice every "
                "part from the shuffled order.",
                lambda n, seed, which=which: [
                    np.sort(part) if i in which else part
                    for i, part in enumerate(three_parts(n, seed))
                ],
            )
            for which in ([2], [1, 2])
        ),
        Mistake(
            "Your second part is the test part. The order is training, validation, test.",
            lambda n, seed: [three_parts(n, seed)[i] for i in (0, 2, 1)],
        ),
        Mistake(
            "Your numbers run from 1 to n. Row numbers start at 0.",
            lambda n, seed: [part + 1 for part in three_parts(n, seed)],
        ),
        Mistake(
            "Your test part stops at -1, which leaves out the last number.",
            lambda n, seed: _cut(_shuffled(n, seed)[:-1], round(0.6 * n), round(0.8 * n)),
        ),
    ],
)


def mean_squared_miss(y: ndarray, predictions: ndarray) -> float:
    return np.mean((predictions - y) ** 2)


MEAN_SQUARED_MISS = Exercise(
    mean_squared_miss,
    lambda rng, size: tuple(rng.integers(0, 9 * size, (2, 1 + 2 * size)).astype(float)),
    example=(np.array([30.0, 40]), np.array([31.0, 37])),
    lesson="00",
    edges={
        "there is one row": (np.array([2.0]), np.array([-1.0])),
        "every prediction is right": (np.array([1.0, 2]), np.array([1.0, 2])),
    },
    mistakes=[
        Mistake("You added up the squares. Take their mean.", lambda y, p: np.sum((p - y) ** 2)),
        Mistake("You squared the mean miss. Square each miss.", lambda y, p: np.mean(p - y) ** 2),
        Mistake("That is the mean absolute error.", lambda y, p: np.mean(np.abs(p - y))),
        Mistake("You subtracted the mean miss before squaring.", lambda y, p: np.var(p - y)),
        Mistake(
            "You halved the error. In this course J is the plain mean squared error.",
            lambda y, p: mean_squared_miss(y, p) / 2,
        ),
        *(
            Mistake(
                "You do not square the misses, so they cancel.",
                lambda y, p, sign=sign: sign * np.mean(p - y),
            )
            for sign in (1, -1)
        ),
        Mistake(
            "You subtract the squares. Subtract first, and then square.",
            lambda y, p: np.mean(y**2 - p**2),
        ),
        Mistake("You return each row's squared miss. Take their mean.", lambda y, p: (p - y) ** 2),
        Mistake(LAST_TERM, lambda y, p: (p - y)[-1] ** 2 / len(y)),
        Mistake(FIRST_ONLY, lambda y, p: (p - y)[0] ** 2 / len(y)),
        Mistake(
            "Your loop skips the first row. Positions start at 0.",
            lambda y, p: np.sum((p - y)[1:] ** 2) / len(y),
        ),
        Mistake(
            "Your loop skips the last row. `range` already stops before its end.",
            lambda y, p: np.sum((p - y)[:-1] ** 2) / len(y),
        ),
        Mistake(
            "You divide by n - 1. A mean divides by the number of rows.",
            lambda y, p: np.sum((p - y) ** 2) / (len(y) - 1),
        ),
        Mistake(
            "You take a square root. J is the mean squared error itself.",
            lambda y, p: mean_squared_miss(y, p) ** 0.5,
        ),
        Mistake(
            "You subtract a column from a row, which pairs every y with every prediction. "
            "Keep both flat.",
            lambda y, p: np.mean((p[:, None] - y) ** 2),
        ),
        Mistake(
            "Your square reaches only one of the two numbers. Put brackets round the difference.",
            lambda y, p: np.mean(y - p**2),
        ),
    ],
)


def scaled_powers(degree: int) -> Pipeline:
    return make_pipeline(StandardScaler(), PolynomialFeatures(degree), Ridge(alpha=1))


def _fit_and_predict(function: Callable[..., Any], degree: int, X: Any, y: Any, X_new: Any) -> Any:
    """We fit scaled_powers(degree) to X and y, and compare its predictions for X_new."""
    from helpers.homework.pipelines import usable

    return usable(function(degree), must_be_unfitted=True).fit(X, y).predict(X_new)


def _small_table(rng: Generator, size: int) -> Arguments:
    X = rng.choice(40 * size, (4 + 2 * size, 2), replace=False).astype(float)
    y = rng.integers(0, 20, len(X) - 2).astype(float)
    return int(rng.integers(2, 4)), X[2:], y, X[:2]


def _steps(*steps: Callable[[int], Any]) -> Callable[[int], Pipeline]:
    return lambda degree: make_pipeline(*(step(degree) for step in steps))


_SCALE, _RIDGE = lambda _: StandardScaler(), lambda _: Ridge(alpha=1)

SCALED_POWERS = Exercise(
    scaled_powers,
    _small_table,
    probe=_fit_and_predict,
    example=(1, np.array([[0.0], [2]]), np.array([0.0, 6]), np.array([[2.0]])),
    lesson="02",
    edges={
        "the degree is 1": lambda rng, size: (1, *_small_table(rng, size)[1:]),
        "the degree is 4": lambda rng, size: (4, *_small_table(rng, size)[1:]),
    },
    mistakes=[
        Mistake("Your pipeline does not scale the columns.", _steps(PolynomialFeatures, _RIDGE)),
        Mistake(
            "You take the powers first, and then scale. Here the scaler comes first.",
            _steps(PolynomialFeatures, _SCALE, _RIDGE),
        ),
        Mistake("Your model is linear, whatever the degree.", _steps(_SCALE, _RIDGE)),
        Mistake(
            "Your degree is always 2. Pass `degree` to PolynomialFeatures.",
            lambda degree: scaled_powers(2),
        ),
        Mistake(
            "Your last step has no penalty. Use Ridge(alpha=1).",
            _steps(_SCALE, PolynomialFeatures, lambda _: LinearRegression()),
        ),
        Mistake(
            "You scale again after the powers. Here there is one scaler, before them.",
            _steps(_SCALE, PolynomialFeatures, _SCALE, _RIDGE),
        ),
        Mistake(
            "You keep only products of different columns, as `interaction_only` does. The "
            "powers belong there too.",
            _steps(_SCALE, partial(PolynomialFeatures, interaction_only=True), _RIDGE),
        ),
        *(
            Mistake(
                "Your Ridge has no free intercept. Leave `fit_intercept` on: a column of ones is "
                "penalised like any other.",
                _steps(
                    _SCALE,
                    partial(PolynomialFeatures, include_bias=ones),
                    lambda _: Ridge(fit_intercept=False),
                ),
            )
            for ones in (True, False)
        ),
        Mistake(
            "You pass the degree as Ridge's `alpha`. The penalty is always 1.",
            _steps(_SCALE, PolynomialFeatures, Ridge),
        ),
        Mistake(
            "Your degree is one too high. PolynomialFeatures includes the degree that it is given.",
            lambda degree: scaled_powers(degree + 1),
        ),
        Mistake(
            "Your scaler does not centre the columns. Keep its default settings.",
            _steps(lambda _: StandardScaler(with_mean=False), PolynomialFeatures, _RIDGE),
        ),
    ],
)


def _error(
    model: Any, X: ndarray, y: ndarray, fitted: ndarray, scored: ndarray, loss: Loss = mean_square
) -> float:
    return loss(model.fit(X[fitted], y[fitted]).predict(X[scored]) - y[scored])


def best_degree_on(
    models: dict[int, Any], X: ndarray, y: ndarray, train: ndarray, cv: ndarray
) -> tuple[int, list[float]]:
    errors = [_error(model, X, y, train, cv) for model in models.values()]
    return list(models)[np.argmin(errors)], errors


def _with_polynomials(
    function: Callable[..., Any], degrees: Any, X: Any, y: Any, train: Any, cv: Any
) -> Any:
    """In `models` we put a least-squares polynomial for each of the degrees."""
    from sklearn.base import BaseEstimator, RegressorMixin

    class Polynomial(RegressorMixin, BaseEstimator):  # much quicker than a pipeline
        def __init__(self, degree: int) -> None:
            self.degree = degree

        def fit(self, X: Any, y: Any) -> Any:
            self.coef_ = np.linalg.lstsq(np.vander(X[:, 0], self.degree + 1), y, rcond=None)[0]
            return self

        def predict(self, X: Any) -> Any:
            if not hasattr(self, "coef_"):
                raise ValueError("this model is not fitted yet. Call `fit` before `predict`")
            return np.polyval(self.coef_, X[:, 0])

    return function({degree: Polynomial(degree) for degree in degrees}, X, y, train, cv)


def _curve(rng: Generator, n: int) -> tuple[ndarray, ndarray]:
    x = rng.permutation(n)
    return x[:, None].astype(float), (10 * np.sin(3 * x / n) + rng.normal(0, 2, n)).round(1)


def _split_curve(rng: Generator, size: int) -> Arguments:
    n = 6 + 4 * size
    return *_curve(rng, n), *three_parts(n, int(rng.integers(1000)))


def _degrees_and_rows(rng: Generator, size: int) -> Arguments:
    return list(range(1, 3 + size // 2)), *_split_curve(rng, size)[:-1]


def _choosing(error: Callable[..., float]) -> Callable[..., Any]:
    def choose(models: dict[int, Any], *data: ndarray) -> tuple[int, list[float]]:
        errors = [error(model, *data) for model in models.values()]
        return list(models)[np.argmin(errors)], errors

    return choose


def _naming(name: Callable[[list[int], list[float]], Any]) -> Callable[..., Any]:
    def choose(models: dict[int, Any], *data: ndarray) -> tuple[int, list[float]]:
        errors = best_degree_on(models, *data)[1]
        return name(list(models), errors), errors

    return choose


_X, _SQUARES = np.arange(4.0)[:, None], np.array([0.0, 1, 4, 9])
_LEAK = "Your model is fitted to the rows that score it, too. That is leakage. "

BEST_DEGREE_ON = Exercise(
    best_degree_on,
    _degrees_and_rows,
    probe=_with_polynomials,
    example=([1, 2], _X, _SQUARES, np.array([0, 1, 2]), np.array([3])),
    lesson="02",
    edges={
        "the degrees are in decreasing order and do not include 1": lambda rng, size: (
            [4, 3],
            *_split_curve(rng, size)[:-1],
        ),
        "there is one model": ([1], _X, _SQUARES, np.array([0, 3]), np.array([1, 2])),
    },
    mistakes=[
        Mistake(
            _LEAK + "Fit on the training rows only, not on all of X.",
            _choosing(lambda model, X, y, train, cv: _error(model, X, y, np.arange(len(y)), cv)),
        ),
        Mistake(
            _LEAK + "Fit on the training rows only.",
            _choosing(lambda model, X, y, train, cv: _error(model, X, y, np.r_[train, cv], cv)),
        ),
        Mistake(
            "Those are training errors, which cannot choose. Score the validation rows.",
            _choosing(lambda model, X, y, train, cv: _error(model, X, y, train, train)),
        ),
        Mistake(
            "You fit on the validation rows. Fit on the training rows.",
            _choosing(lambda model, X, y, train, cv: _error(model, X, y, cv, cv)),
        ),
        Mistake(
            "A model's `score` is R², not the mean squared error.",
            lambda models, X, y, train, cv: _choosing(
                lambda model: model.fit(X[train], y[train]).score(X[cv], y[cv])
            )(models),
        ),
        Mistake(
            "You returned the winner's position in the list. Return its degree.",
            _naming(lambda degrees, errors: np.argmin(errors)),
        ),
        Mistake(
            "Your degrees are always 1, 2, 3 and so on. Take them from the keys of `models`.",
            _naming(lambda degrees, errors: np.argmin(errors) + 1),
        ),
        Mistake(
            "You picked the highest error. For an error, lower is better.",
            _naming(lambda degrees, errors: degrees[np.argmax(errors)]),
        ),
        Mistake(
            "The last degree always wins in yours. Do you update the best error so far?",
            _naming(lambda degrees, errors: degrees[-1]),
        ),
        Mistake(
            "You returned the lowest error. Return the degree that has it.",
            _naming(lambda degrees, errors: min(errors)),
        ),
        Mistake(
            "You take the smallest degree, whatever its error. `min` of a dict compares keys.",
            _naming(lambda degrees, errors: min(degrees)),
        ),
        Mistake(
            FIRST_ONLY, lambda models, *data: best_degree_on(dict([*models.items()][:1]), *data)
        ),
        Mistake(
            "You fit on the validation rows and score the training rows. Swap the two.",
            lambda models, X, y, train, cv: best_degree_on(models, X, y, cv, train),
        ),
        *(
            Mistake(hint, _choosing(partial(_error, loss=loss)))
            for hint, loss in WRONG_LOSSES.items()
        ),
        Mistake(
            "Your errors are in the order of `models`, but you look the winner up among the "
            "sorted degrees. Use one order for both.",
            _naming(lambda degrees, errors: sorted(degrees)[np.argmin(errors)]),
        ),
        Mistake(
            "You go through the degrees in sorted order. Keep the order of `models`.",
            lambda models, *data: best_degree_on(dict(sorted(models.items())), *data),
        ),
        Mistake(
            "You sort the errors to find the least. Return them in the order of `models`.",
            lambda *given: ((best := best_degree_on(*given))[0], sorted(best[1])),
        ),
    ],
)


def draw_choice(ax: Any, degrees: ndarray, errors: ndarray, label: str) -> None:
    best = np.argmin(errors)
    ax.plot(degrees, errors, "s-", label=label)
    ax.plot(degrees[best], errors[best], "ko")
    ax.set(xlabel="degree", ylabel="mean squared error (MPa²)", yscale="log")
    ax.legend()


def _drawing(function: Callable[..., Any], degrees: Any, errors: Any, label: str) -> Any:
    """We call draw_choice on new axes, and read what they show."""
    from helpers.homework.drawings import drawn_by

    return drawn_by(lambda ax: function(ax, degrees, errors, label))


def _falling_then_rising(rng: Generator, size: int) -> Arguments:
    errors = np.sort(rng.choice(90, 2 + size, replace=False) + 10.0)
    label = str(rng.choice(["validation", "five folds"]))
    return np.arange(1, 3 + size), np.roll(errors, rng.integers(1, 1 + size)), label


def _has_the_curve(drawing: Drawing, degrees: ndarray, errors: ndarray, _: str) -> bool:
    return bool(labels_of(drawing, degrees, errors))


def _names_the_curve(drawing: Drawing, degrees: ndarray, errors: ndarray, label: str) -> bool:
    return label in labels_of(drawing, degrees, errors) and label in drawing["legend"]


def _marks_the_lowest(drawing: Drawing, degrees: ndarray, errors: ndarray, _: str) -> bool:
    return bool(labels_of(drawing, [degrees[errors.argmin()]], [errors.min()]))


def _logs_on_a_linear_axis(ax: Any, degrees: ndarray, errors: ndarray, label: str) -> None:
    draw_choice(ax, degrees, np.log(errors), label)
    ax.set_yscale("linear")


DRAW_CHOICE = Exercise(
    draw_choice,
    _falling_then_rising,
    probe=_drawing,
    example=(np.array([1, 2, 3]), np.array([100.0, 60, 90]), "validation"),
    lesson="00",
    rules={
        "One curve on `ax` has the degrees on the x axis and the errors on y.": _has_the_curve,
        "The curve has the given label, and a legend, made last, shows it.": _names_the_curve,
        "The lowest error has its own mark, at its degree, not its index.": _marks_the_lowest,
        "Both axes have a label.": lambda drawing, *_: drawing["xlabel"] and drawing["ylabel"],
        "The y axis is logarithmic.": lambda drawing, *_: drawing["yscale"] == "log",
    },
    edges={"the degrees do not start at 1": (np.array([2, 4, 6]), np.array([9.0, 5, 3]), "rows")},
    mistakes=[
        Mistake(
            "Nothing is drawn on `ax`. Draw on the axes that you are given, not on a new figure.",
            lambda ax, degrees, errors, label: None,
        ),
        Mistake(
            "The curve is there. Now add its label, the mark, the axis labels and the scale.",
            lambda ax, degrees, errors, label: ax.plot(degrees, errors),
        ),
        Mistake(
            "You draw the logarithms of the errors. Draw the errors, on a logarithmic axis.",
            _logs_on_a_linear_axis,
        ),
        *(
            moved(hint, draw_choice, points)
            for hint, points in [
                (MARK_AT_INDEX, lambda x, J, _: {1: (J.argmin(), J.min())}),
                (MARK_AT_COUNT, lambda x, J, _: {1: (J.argmin() + 1, J.min())}),
                (MARK_AT_HIGHEST, lambda x, J, _: {1: (x[J.argmax()], J.max())}),
                (NO_X, lambda x, J, _: {0: (range(len(J)), J)}),
                (X_FOR_Y, lambda x, J, _: {0: (J, x), 1: (J.min(), x[J.argmin()])}),
            ]
        ),
    ],
)


def _each_fold(folds: ndarray) -> list[ndarray]:
    return [folds == fold for fold in np.unique(folds)]


def fold_mses(model: Any, X: ndarray, y: ndarray, folds: ndarray) -> list[float]:
    return [_error(model, X, y, ~held, held) for held in _each_fold(folds)]


def _line_on_folds(function: Callable[..., Any], X: Any, y: Any, folds: Any) -> Any:
    """As `model` we pass LinearRegression()."""
    from sklearn.linear_model import LinearRegression

    return function(LinearRegression(), X, y, folds)


def _folded_curve(rng: Generator, size: int) -> Arguments:
    k = 2 + size // 2
    n = 2 * k + size
    return *_curve(rng, n), rng.permutation(n) % k


def _on_each_fold(error: Callable[..., float]) -> Callable[..., Any]:
    return lambda model, X, y, folds: [error(model, X, y, held) for held in _each_fold(folds)]


def _divided_by(size: Callable[[ndarray], Any], *given: Any) -> ndarray:
    return fold_mses(*given) * np.bincount(given[-1]) / size(given[-1])


FOLD_MSES = Exercise(
    fold_mses,
    _folded_curve,
    probe=_line_on_folds,
    example=(_X, np.array([0.0, 1, 2, 5]), np.array([0, 0, 1, 1])),
    lesson="03",
    edges={"each fold has one row": (np.arange(6.0)[:, None], np.arange(6.0) ** 2, np.arange(6))},
    mistakes=[
        Mistake(
            _LEAK + "In each round, fit again without the fold.",
            _on_each_fold(lambda model, X, y, held: _error(model, X, y, held | ~held, held)),
        ),
        Mistake(
            "You fitted to the fold and scored on the rest. It is the other way round.",
            _on_each_fold(lambda model, X, y, held: _error(model, X, y, held, ~held)),
        ),
        Mistake(
            "Those are training errors. Score the fold that was left out.",
            _on_each_fold(lambda model, X, y, held: _error(model, X, y, ~held, ~held)),
        ),
        Mistake(
            "A model's `score` is R², not the mean squared error.",
            _on_each_fold(
                lambda model, X, y, held: model.fit(X[~held], y[~held]).score(X[held], y[held])
            ),
        ),
        Mistake(
            "You cut the rows into folds of your own. Take each row's fold from `folds`.",
            lambda model, X, y, folds: fold_mses(model, X, y, np.sort(folds)),
        ),
        Mistake(
            "You returned the mean over the folds. Return one error for each fold.",
            lambda *arguments: np.mean(fold_mses(*arguments)),
        ),
        Mistake(
            "The last fold is missing. The fold numbers run up to and including folds.max().",
            lambda *arguments: fold_mses(*arguments)[:-1],
        ),
        Mistake(
            "You have an error for each row. Loop over `np.unique(folds)`, not over `folds`.",
            lambda model, X, y, folds: np.array(fold_mses(model, X, y, folds))[folds],
        ),
        Mistake(
            "You always make five rounds. The number of folds is `folds.max() + 1`.",
            lambda model, X, y, folds: [
                _error(model, X, y, folds != fold, folds == fold) for fold in range(5)
            ],
        ),
        Mistake(
            "That is a leak: you fit to the very fold that you score. Fit to the other folds.",
            _on_each_fold(lambda model, X, y, held: _error(model, X, y, held, held)),
        ),
        *loop_slips(fold_mses),
        *(
            Mistake(
                hint,
                _on_each_fold(
                    lambda model, X, y, held, loss=loss: _error(model, X, y, ~held, held, loss)
                ),
            )
            for hint, loss in WRONG_LOSSES.items()
        ),
        Mistake(
            "You take the folds in the order in which they first occur, as pandas' `unique` "
            "does. Go from fold 0 upwards.",
            lambda *given: np.array(fold_mses(*given))[list(dict.fromkeys(given[-1]))],
        ),
        Mistake(
            "Fold 0 is missing. The fold numbers start at 0.", lambda *given: fold_mses(*given)[1:]
        ),
        *(
            Mistake(
                "You divide by the average size of a fold. Folds can differ in size, so use each "
                "one's own.",
                partial(_divided_by, size),
            )
            for size in (
                lambda folds: np.bincount(folds).mean(),
                lambda folds: np.bincount(folds).min(),
            )
        ),
        Mistake(
            "You divide by the number of all rows, as `len` of a mask gives. Count only the "
            "fold's rows.",
            partial(_divided_by, len),
        ),
        Mistake(
            "Each of your errors includes the earlier folds. Start afresh in each round.",
            lambda *given: (
                _divided_by(lambda _: 1, *given).cumsum() / np.bincount(given[-1]).cumsum()
            ),
        ),
        Mistake(
            "Your errors are negative. scikit-learn returns scores, so change their sign.",
            lambda *given: np.negative(fold_mses(*given)),
        ),
    ],
)


def final_test_mse(
    model: Any, X: ndarray, y: ndarray, train: ndarray, cv: ndarray, test: ndarray
) -> float:
    return _error(model, X, y, np.concatenate([train, cv]), test)


def _line_on_parts(
    function: Callable[..., Any], X: Any, y: Any, train: Any, cv: Any, test: Any
) -> Any:
    """As `model` we pass LinearRegression()."""
    from sklearn.linear_model import LinearRegression

    return function(LinearRegression(), X, y, train, cv, test)


FINAL_TEST_MSE = Exercise(
    final_test_mse,
    _split_curve,
    probe=_line_on_parts,
    example=(_X, np.array([0.0, 3, 0, 4]), np.array([0, 1]), np.array([2]), np.array([3])),
    lesson="03",
    edges={
        "train and cv are equally long": lambda rng, size: (
            *_curve(rng, 8),
            *_cut(rng.permutation(8), 3, 6),
        )
    },
    mistakes=[
        Mistake(
            "You fit on the training rows alone. Now that the choice is made, use the "
            "validation rows too.",
            lambda model, X, y, train, cv, test: _error(model, X, y, train, test),
        ),
        Mistake(
            _LEAK + "The test rows must stay out of the fit.",
            lambda model, X, y, train, cv, test: _error(model, X, y, np.arange(len(y)), test),
        ),
        Mistake(
            "You score the validation rows. Score the test rows.",
            lambda model, X, y, train, cv, test: _error(model, X, y, np.r_[train, cv], cv),
        ),
        Mistake(
            "You fit on the validation rows alone. A second `fit` forgets the first, so join "
            "the rows and fit once.",
            lambda model, X, y, train, cv, test: _error(model, X, y, cv, test),
        ),
        Mistake(
            "A model's `score` is R², not the mean squared error.",
            lambda model, X, y, train, cv, test: model.fit(
                X[np.r_[train, cv]], y[np.r_[train, cv]]
            ).score(X[test], y[test]),
        ),
        Mistake(
            "On arrays, `train + cv` adds the numbers. To join them, use np.concatenate.",
            lambda model, X, y, train, cv, test: _error(model, X, y, train + cv, test),
        ),
        Mistake(
            "You join the rows of X in one order and those of y in the other, so they no "
            "longer match.",
            lambda model, X, y, train, cv, test: mean_square(
                model.fit(X[np.r_[train, cv]], y[np.r_[cv, train]]).predict(X[test]) - y[test]
            ),
        ),
        Mistake(
            "That is the error on the rows that you fitted to. Score the test rows.",
            lambda model, X, y, train, cv, test: _error(model, X, y, *[np.r_[train, cv]] * 2),
        ),
        *(
            Mistake(
                hint,
                lambda model, X, y, train, cv, test, loss=loss: _error(
                    model, X, y, np.r_[train, cv], test, loss
                ),
            )
            for hint, loss in WRONG_LOSSES.items()
        ),
        Mistake(
            "That is a leak: you fit to the test rows that you then score.",
            lambda model, X, y, train, cv, test: _error(model, X, y, test, test),
        ),
        Mistake(
            "You score the validation rows along with the test rows. Score only the test rows.",
            lambda model, X, y, train, cv, test: _error(
                model, X, y, np.r_[train, cv], np.r_[cv, test]
            ),
        ),
    ],
)

EXERCISES = [
    THREE_PARTS,
    MEAN_SQUARED_MISS,
    SCALED_POWERS,
    BEST_DEGREE_ON,
    DRAW_CHOICE,
    FOLD_MSES,
    FINAL_TEST_MSE,
]

"""Lab 4: from a confusion matrix to the choice of a threshold."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
from numpy import array, ndarray
from numpy.random import Generator

from _labels import are_swapped
from _scores import COSTS_SWAPPED, STRICT, close_scores, scored_rows, tied_scores, wide_scores
from _slips import POSITION, SORTED_ALONE, fold_slips
from helpers.homework.drawings import Drawing, labels_of
from helpers.homework.model import Arguments, Exercise, Mistake

Rows = Callable[[Generator, int], tuple[ndarray, ndarray]]


def outcome_matrix(y: ndarray, predicted: ndarray) -> ndarray:
    return array([[np.sum((y == i) & (predicted == j)) for j in (0, 1)] for i in (0, 1)])


def _four_counts(rng: Generator, size: int) -> ndarray:
    return rng.choice(np.arange(1, 3 + 3 * size), 4, replace=False)


def _labels_and_decisions(rng: Generator, size: int) -> Arguments:
    outcomes = rng.permutation(np.repeat(range(4), _four_counts(rng, size)))
    return outcomes // 2, outcomes % 2


OUTCOME_MATRIX = Exercise(
    outcome_matrix,
    _labels_and_decisions,
    example=(array([0, 0, 0, 0, 0, 1]), array([0, 0, 0, 1, 1, 1])),
    lesson="08",
    edges={
        "nothing is flagged": (array([0, 0, 1]), array([0, 0, 0])),
        "everything is flagged": (array([0, 0, 1]), array([1, 1, 1])),
        "every row is a true negative": (array([0, 0]), array([0, 0])),
        "every row is a true positive": (array([1, 1]), array([1, 1])),
    },
    mistakes=[
        Mistake(
            "FP and FN have changed places. Each row of the matrix is a true class, "
            "and each column a prediction.",
            lambda y, predicted: outcome_matrix(predicted, y),
        ),
        Mistake(
            "You put class 1 first. Class 0 comes first, so TN is at the top left.",
            lambda y, predicted: outcome_matrix(1 - y, 1 - predicted),
        ),
        Mistake(
            "TP and TN have changed places. TN is at the top left.",
            lambda y, predicted: outcome_matrix(1 - predicted, 1 - y),
        ),
        Mistake(
            "The counts are right, but in one row. Return two rows: [[TN, FP], [FN, TP]].",
            lambda y, predicted: outcome_matrix(y, predicted).ravel(),
        ),
        Mistake(
            "Those are shares of all the rows. Return the counts.",
            lambda y, predicted: outcome_matrix(y, predicted) / len(y),
        ),
        Mistake(
            "Your matrix shrinks when only one class occurs. It must always be 2 by 2.",
            lambda y, p: outcome_matrix(y, p) if np.ptp([y, p]) else [[len(y)]],
        ),
        Mistake(
            "Your matrix loses the row or column of a class that does not occur, as "
            "`pd.crosstab` does. It must always be 2 by 2.",
            lambda y, p: outcome_matrix(y, p)[np.ix_(np.unique(y), np.unique(p))],
        ),
        Mistake(
            "No count of yours passes 1. `+= 1` with arrays as indices adds only once to each"
            " cell.",
            lambda y, p: np.minimum(outcome_matrix(y, p), 1),
        ),
        Mistake(
            "Your counts end early when the last outcomes do not occur, as in `np.bincount` "
            "without `minlength`.",
            lambda y, p: np.bincount(2 * y + p).reshape(2, 2),
        ),
    ],
)


def four_measures(matrix: ndarray) -> tuple[float, float, float, float]:
    (tn, fp), (fn, tp) = matrix
    precision = tp / (tp + fp) if tp + fp else np.nan
    return (tn + tp) / np.sum(matrix), precision, tp / (tp + fn), 2 * tp / (2 * tp + fp + fn)


def _with_f1(formula: Callable[..., float]) -> Callable[..., tuple[float, ...]]:
    """Return an answer whose F1 is ``formula(precision, recall, the right F1)``."""
    return lambda matrix: (*four_measures(matrix)[:3], formula(*four_measures(matrix)[1:]))


F1_UNDEFINED = (
    "Your F1 is NaN when TP is 0, as 2PR / (P + R) is. It should be 0: use the form with counts."
)


def _with_measure(part: int, formula: Callable[[ndarray], Any]) -> Callable[..., ndarray]:
    return lambda m: np.where(np.arange(4) == part, formula(m), four_measures(m))


FOUR_MEASURES = Exercise(
    four_measures,
    lambda rng, size: (_four_counts(rng, size).reshape(2, 2),),
    example=(array([[5, 3], [1, 1]]),),
    lesson="08",
    edges={
        "nothing is flagged": (array([[5, 0], [3, 0]]),),
        "only negatives are flagged": (array([[5, 2], [3, 0]]),),
        "everything is flagged": (array([[0, 5], [0, 3]]),),
        "there is no mistake": (array([[5, 0], [0, 3]]),),
        "FP equals TP": (array([[5, 2], [1, 2]]),),
    },
    mistakes=[
        Mistake(
            "Precision and recall have changed places. The matrix is [[TN, FP], [FN, TP]], "
            "and precision divides by the flagged rows, TP + FP.",
            lambda matrix: array(four_measures(matrix))[[0, 2, 1, 3]],
        ),
        Mistake(
            "You read the top left cell as TP. The matrix is [[TN, FP], [FN, TP]].",
            lambda matrix: four_measures(matrix[::-1, ::-1]),
        ),
        Mistake(
            "You read TN as TP, and TP as TN. The matrix is [[TN, FP], [FN, TP]].",
            lambda matrix: four_measures(matrix[::-1, ::-1].T),
        ),
        Mistake(
            "When nothing is flagged, precision is 0/0. Return np.nan for it, not 0.",
            lambda matrix: np.nan_to_num(four_measures(matrix)),
        ),
        Mistake(F1_UNDEFINED, _with_f1(lambda p, r, f1: f1 or np.nan)),
        Mistake(F1_UNDEFINED, _with_f1(lambda p, r, f1: f1 + 0 * p)),
        Mistake(
            "Your F1 is the ordinary mean of precision and recall. It is their harmonic mean.",
            _with_f1(lambda p, r, f1: (p + r) / 2),
        ),
        Mistake(
            "Your F1 is TP / (TP + FP + FN). TP counts twice, above and below the line.",
            _with_f1(lambda p, r, f1: f1 / (2 - f1)),
        ),
        Mistake(
            "Your recall is the share of the negatives that are cleared. It is about the "
            "positives.",
            lambda m: np.where(np.arange(4) == 2, m[0, 0] / m[0].sum(), four_measures(m)),
        ),
        Mistake(
            "Your F1 is half of what it should be. A factor of 2 is missing.",
            _with_f1(lambda p, r, f1: f1 / 2),
        ),
        Mistake(
            "Your F1 is the geometric mean of precision and recall. It is their harmonic mean.",
            _with_f1(lambda p, r, f1: np.sqrt(p * r)),
        ),
        Mistake(
            "Your precision is NaN whenever TP is 0. It is undefined only when nothing is "
            "flagged; with false alarms alone it is 0.",
            _with_measure(1, lambda m: four_measures(m)[1] or np.nan),
        ),
        Mistake(
            "When nothing is flagged, precision is 0/0. Return np.nan for it, not 1.",
            _with_measure(1, lambda m: np.nan_to_num(four_measures(m)[1], nan=1)),
        ),
        Mistake(
            "Your accuracy counts only TP as right. A true negative is right too.",
            _with_measure(0, lambda m: m[1, 1] / m.sum()),
        ),
        Mistake(
            "Your accuracy divides only one of its two counts. Put brackets round the sum.",
            _with_measure(0, lambda m: m[1, 1] + m[0, 0] / m.sum()),
        ),
        Mistake(
            "Your accuracy is the share of mistakes. Count the right decisions.",
            _with_measure(0, lambda m: 1 - m.trace() / m.sum()),
        ),
        Mistake(
            "Your F1 counts TP twice above the line, but only once below it.",
            _with_f1(lambda p, r, f1: 2 * f1 / (2 - f1)),
        ),
    ],
)


NEWTON_STEPS = 10


def _scaled(X: ndarray, like: ndarray) -> ndarray:
    return (X - like.mean(axis=0)) / like.std(axis=0)


def _logistic(X: ndarray, y: ndarray, X_new: ndarray) -> ndarray:
    """Return scikit-learn's default probabilities. Its own fits would make `check` slow."""
    design = np.c_[np.ones(len(X)), X]
    penalty, theta = np.diag([0] + [1] * len(X.T)), np.zeros(len(design.T))
    for _ in range(NEWTON_STEPS):
        p = 1 / (1 + np.exp(-design @ theta))
        curvature = design.T * p * (1 - p) @ design + penalty
        theta -= np.linalg.solve(curvature, design.T @ (p - y) + penalty @ theta)
    return 1 / (1 + np.exp(-np.c_[np.ones(len(X_new)), X_new] @ theta))


def _pipeline(X: ndarray, y: ndarray, X_new: ndarray) -> ndarray:
    return _logistic(_scaled(X, X), y, _scaled(X_new, X))


def _by_fold(predict: Callable[..., ndarray], X: ndarray, y: ndarray, folds: ndarray) -> ndarray:
    scores = np.zeros(len(y))
    for fold in np.unique(folds):
        held = folds == fold
        scores[held] = predict(X[~held], y[~held], X[held])
    return scores


def customer_scores(X: ndarray, y: ndarray, folds: ndarray) -> ndarray:
    return _by_fold(_pipeline, X, y, folds)


def _table_and_folds(rng: Generator, size: int) -> Arguments:
    k, columns = 2 + size // 3, 1 + size // 2
    n = 4 * k + int(rng.integers(2 * size))
    order = rng.permutation(n)
    folds, y = order % k, (order // k % 3 == 0).astype(int)  # each fold holds both classes
    values = rng.permuted(np.tile(np.arange(n), (columns, 1)), axis=1).T + 3 * y[:, None]
    # Moderate values, so that a fit that forgets to scale still converges and can be recognised.
    return (values - n // 2) * rng.choice([0.125, 0.5], columns), y, folds


def _two_scalers(X: ndarray, y: ndarray, X_new: ndarray) -> ndarray:
    return _logistic(_scaled(X, X), y, np.nan_to_num(_scaled(X_new, X_new)))


def _log_odds(*given: ndarray) -> ndarray:
    return -np.log(1 / customer_scores(*given) - 1)


ONE_COLUMN = array([[1.0], [2.0], [3.0], [5.0], [8.0], [9.0]])

CUSTOMER_SCORES = Exercise(
    customer_scores,
    _table_and_folds,
    example=(array([[1.0], [3.0], [2.0], [6.0]]), array([0, 1, 0, 1]), array([0, 0, 1, 1])),
    lesson="07",
    tolerance=2e-3,  # the default solver stops early
    edges={
        "a fold holds one class only": (
            ONE_COLUMN,
            array([0, 0, 1, 0, 1, 0]),
            array([0, 0, 1, 1, 2, 2]),
        ),
        "there are five folds": (ONE_COLUMN, array([0, 0, 1, 0, 1, 1]), np.arange(6) % 5),
    },
    mistakes=[
        Mistake(
            "This is leakage: each row is scored by a model that was fitted on it. "
            "Fit on the other folds only.",
            lambda X, y, folds: _pipeline(X, y, X),
        ),
        Mistake(
            "This is leakage: the scaler has seen all the rows. Put it in the pipeline, "
            "so that it is fitted on the other folds only.",
            lambda X, y, folds: _by_fold(_logistic, _scaled(X, X), y, folds),
        ),
        Mistake(
            "You scale the held-out fold by its own mean and spread. "
            "Use the scaler that was fitted on the other folds.",
            partial(_by_fold, _two_scalers),
        ),
        Mistake(
            "The columns are not scaled. Put a StandardScaler before the regression.",
            partial(_by_fold, _logistic),
        ),
        Mistake(
            "Those are the probabilities of class 0. Take column 1.",
            lambda *given: 1 - customer_scores(*given),
        ),
        Mistake(
            "You return the probabilities of both classes. Take column 1.",
            lambda *given: np.c_[1 - customer_scores(*given), customer_scores(*given)],
        ),
        Mistake(
            "Those are decisions, 0 or 1. Ask for probabilities, with predict_proba.",
            lambda *given: customer_scores(*given) > 0.5,
        ),
        Mistake("Those are the values of decision_function. Use predict_proba.", _log_odds),
        Mistake(
            "Your scores come fold by fold. Return them in the order of the rows.",
            lambda X, y, folds: customer_scores(X, y, folds)[np.argsort(folds, kind="stable")],
        ),
        *fold_slips(customer_scores),
    ],
)


def curve_points(y: ndarray, scores: ndarray) -> tuple[ndarray, ndarray, ndarray, ndarray]:
    return _points_at(np.unique(scores), y, scores)


def _points_at(
    thresholds: ndarray, y: ndarray, scores: ndarray
) -> tuple[ndarray, ndarray, ndarray, ndarray]:
    flagged = scores >= thresholds[:, None]
    tp, fp = flagged @ y, flagged @ (1 - y)
    return thresholds, tp / (tp + fp), tp / np.sum(y), fp / np.sum(1 - y)


def _with_fpr(formula: Callable[..., ndarray]) -> Callable[..., tuple[ndarray, ...]]:
    """Return an answer whose last array is ``formula(precision, the right FPR, y)``."""
    return lambda y, s: (*(points := curve_points(y, s))[:3], formula(points[1], points[3], y))


def _strictly_above(instead_of_nan: float, y: ndarray, scores: ndarray) -> tuple[ndarray, ...]:
    thresholds = np.unique(scores)
    return thresholds, *np.nan_to_num(
        _points_at(thresholds + 1e-9, y, scores)[1:], nan=instead_of_nan
    )


# Sorting from high to low, in NumPy and in pandas. Each leaves ties in another order.
_FALLING = (
    lambda scores: np.argsort(-scores),
    lambda scores: np.argsort(scores)[::-1],
    lambda scores: len(scores) - 1 - np.argsort(scores[::-1])[::-1],
)


def _row_by_row(
    order: Callable[[ndarray], ndarray], y: ndarray, scores: ndarray
) -> tuple[ndarray, ...]:
    ranks = np.argsort(order(scores))
    return np.sort(scores), *curve_points(y, -ranks)[1:]


CURVE_POINTS = Exercise(
    curve_points,
    scored_rows,
    example=(array([1, 0, 1, 0]), array([0.9, 0.6, 0.6, 0.2])),
    lesson="09",
    edges={
        "scores are tied": tied_scores,
        "all the scores are equal": (array([1, 0, 0]), np.full(3, 0.5)),
        "the highest score is a negative's": (array([1, 0, 0]), array([0.5, 0.9, 0.1])),
        "scores lie outside 0 to 1": wide_scores,
        "scores are very close together": close_scores,
    },
    mistakes=[
        *(Mistake(STRICT, partial(_strictly_above, value)) for value in (np.nan, 0, 1)),
        Mistake(
            "Your thresholds fall. List the lowest first.",
            lambda y, s: _points_at(np.unique(s)[::-1], y, s),
        ),
        Mistake(
            "A tied score appears more than once among your thresholds. Use each one once.",
            lambda y, s: _points_at(np.sort(s), y, s),
        ),
        Mistake(
            "Your thresholds are in the order of the rows. Sort them, and use each one once.",
            lambda y, s: _points_at(s, y, s),
        ),
        Mistake(
            "Your false-positive rate is a share of the flagged rows. Divide FP by FP + TN.",
            _with_fpr(lambda precision, fpr, y: 1 - precision),
        ),
        Mistake(
            "Your false-positive rate is a share of all the rows. Divide FP by FP + TN.",
            _with_fpr(lambda precision, fpr, y: fpr * np.mean(1 - y)),
        ),
        Mistake(
            "Your last array is the specificity. Count the negatives that are flagged.",
            _with_fpr(lambda precision, fpr, y: 1 - fpr),
        ),
        *(
            Mistake(
                "You make a point for each row, so tied scores count only in part. Make one for "
                "each distinct score.",
                partial(_row_by_row, order),
            )
            for order in _FALLING
        ),
        Mistake(
            "Your precision and recall have an extra last point, as precision_recall_curve "
            "adds. It belongs to no threshold.",
            lambda y, s: ((c := curve_points(y, s))[0], np.r_[c[1], 1], np.r_[c[2], 0], c[3]),
        ),
        Mistake(
            "Your false-positive rate is divided by the number of positives. Divide by FP + TN.",
            _with_fpr(lambda precision, fpr, y: fpr * np.sum(1 - y) / np.sum(y)),
        ),
        Mistake(
            "You flag the scores at or below the threshold. High scores are flagged.",
            lambda y, s: (np.unique(s), *_points_at(-np.unique(s), y, -s)[1:]),
        ),
        Mistake(
            "Your precision and recall have changed places. Precision divides by the flagged "
            "rows, and comes first.",
            lambda y, s: [curve_points(y, s)[i] for i in (0, 2, 1, 3)],
        ),
        Mistake(
            "Your thresholds rise, but your rates run from the highest threshold down. Turn "
            "them round too.",
            lambda y, s: (np.unique(s), *_points_at(np.unique(s)[::-1], y, s)[1:]),
        ),
        Mistake(
            "Your recall is a share of all the rows. Divide by the number of positives.",
            lambda y, s: (*(c := curve_points(y, s))[:2], c[2] * y.mean(), c[3]),
        ),
    ],
)


def draw_both_curves(axes: Any, precision: ndarray, recall: ndarray, fpr: ndarray) -> None:
    left, right = axes[0], axes[1]
    left.plot(fpr, recall)
    left.set(xlabel="false-positive rate", ylabel="recall")
    right.plot(recall, precision)
    right.set(xlabel="recall", ylabel="precision")


def _read_panels(
    draw: Callable[..., Any], precision: ndarray, recall: ndarray, fpr: ndarray
) -> list[Drawing]:
    """We call draw_both_curves on two empty panels, and read what they show."""
    from helpers.homework.drawings import drawn_by

    panels = []

    def on_both(left: Any) -> None:
        panels.append(drawn_by(lambda right: draw(np.array([left, right]), precision, recall, fpr)))

    return [drawn_by(on_both), *panels]


def _labels_are_in_place(panels: list[Drawing], *rates: ndarray) -> bool:
    left, right = panels
    return not (
        are_swapped(fpr=left["xlabel"], recall=left["ylabel"])
        or are_swapped(recall=right["xlabel"], precision=right["ylabel"])
    )


def _three_rates(rows: Rows, rng: Generator, size: int) -> Arguments:
    return tuple(rates.round(2) for rates in curve_points(*rows(rng, size))[1:])


def _turned_round(panel: int, axes: Any, precision: ndarray, recall: ndarray, fpr: ndarray) -> None:
    draw_both_curves(axes, precision, recall, fpr)
    line = axes[panel].lines[0]
    line.set_data(*line.get_data()[::-1])


def _panels(axes: Any, *curves: tuple[ndarray, ndarray]) -> None:
    for ax, curve in zip(axes, curves, strict=True):
        ax.plot(*curve)
        ax.set(xlabel="x", ylabel="y")


DRAW_BOTH_CURVES = Exercise(
    draw_both_curves,
    partial(_three_rates, scored_rows),
    probe=_read_panels,
    lesson="09",
    rules={
        (
            "The left panel shows just the given points, with `fpr` across and `recall` up. "
            "Do not sort the arrays or add points."
        ): (lambda panels, precision, recall, fpr: labels_of(panels[0], fpr, recall)),
        (
            "The right panel shows just the given points, with `recall` across and "
            "`precision` up. Do not sort the arrays or add points."
        ): (lambda panels, precision, recall, fpr: labels_of(panels[1], recall, precision)),
        "All four axes have a label. Set them on each panel: `plt` reaches only one.": (
            lambda panels, *_: all(each["xlabel"] and each["ylabel"] for each in panels)
        ),
        "Each label names what is on its own axis, not what is on the other.": _labels_are_in_place,
    },
    edges={"there are only two thresholds": (array([0.4, 1]), array([1, 0.5]), array([1, 0.0]))},
    mistakes=[
        Mistake(
            "The precision-recall curve has recall on the x axis and precision on the y axis. "
            "`plot` takes x first.",
            partial(_turned_round, 1),
        ),
        Mistake(
            "The panels have changed places. The ROC curve goes on the left.",
            lambda axes, *rates: draw_both_curves(axes[::-1], *rates),
        ),
        Mistake(
            "The ROC curve has the false-positive rate on the x axis. `plot` takes x first.",
            partial(_turned_round, 0),
        ),
        Mistake(
            SORTED_ALONE, lambda axes, p, r, fpr: _panels(axes, (np.sort(fpr), r), (np.sort(r), p))
        ),
        Mistake(
            SORTED_ALONE,
            lambda axes, p, r, fpr: _panels(axes, (np.sort(fpr), np.sort(r)), (np.sort(r), p)),
        ),
        Mistake(
            "Your ROC curve has precision on the y axis. It shows recall.",
            lambda axes, p, r, fpr: _panels(axes, (fpr, p), (r, p)),
        ),
        Mistake(
            "In both panels x and y have changed places. `plot` takes x first.",
            lambda axes, p, r, fpr: _panels(axes, (r, fpr), (p, r)),
        ),
    ],
)


def _f1(precision: ndarray, recall: ndarray) -> ndarray:
    with np.errstate(invalid="ignore"):
        return 2 * precision * recall / (precision + recall)


def best_f1_threshold(thresholds: ndarray, precision: ndarray, recall: ndarray) -> float:
    return thresholds[np.nanargmax(_f1(precision, recall))]


def _one_best_f1(rng: Generator, size: int) -> Arguments:
    while True:
        thresholds, precision, recall, _ = curve_points(*scored_rows(rng, size))
        precision, recall = precision.round(2), recall.round(2)
        second, best = np.sort(_f1(precision, recall))[-2:]
        if best - second > 0.01:  # also False where an F1 is NaN
            return thresholds, precision, recall


THREE = array([0.2, 0.5, 0.8])

BEST_F1_THRESHOLD = Exercise(
    best_f1_threshold,
    _one_best_f1,
    example=(THREE, array([0.3, 0.5, 1.0]), array([1.0, 0.5, 0.25])),
    lesson="08",
    edges={
        "precision and recall are both 0": (THREE, array([0.4, 0.6, 0]), array([1, 0.75, 0])),
        "the lowest threshold is best": (THREE, array([0.6, 0.5, 1]), array([1, 0.5, 0.25])),
        "the highest threshold is best": (THREE, array([0.2, 0.5, 1]), array([1.0, 1, 1])),
    },
    mistakes=[
        Mistake(
            "Where precision and recall are both 0, your F1 is 0/0, and that NaN wins, as it "
            "does in np.argmax. Count it as 0, or use np.nanargmax.",
            lambda t, p, r: t[np.argmax(_f1(p, r))],
        ),
        Mistake(
            "You maximise the ordinary mean of precision and recall. F1 is the harmonic mean.",
            lambda t, p, r: t[np.argmax(p + r)],
        ),
        Mistake(
            "That is the best F1 itself. Return its threshold.",
            lambda t, p, r: np.nanmax(_f1(p, r)),
        ),
        Mistake(
            "That is a position in the arrays. Return the threshold at that position.",
            lambda t, p, r: np.nanargmax(_f1(p, r)),
        ),
        Mistake(
            "You maximise precision times recall. F1 also divides by their sum.",
            lambda t, p, r: t[np.argmax(p * r)],
        ),
        Mistake(
            "You pick the lowest F1. For F1, higher is better.",
            lambda t, p, r: t[np.nanargmin(_f1(p, r))],
        ),
        Mistake(
            "Your F1 divides by precision alone. Put brackets round the sum.",
            lambda t, p, r: t[np.nanargmax(2 * p * r / p + r)],
        ),
        Mistake(
            "The last threshold always wins in yours. Do you update the best F1 so far?",
            lambda t, p, r: t[p * r > 0][-1],
        ),
        Mistake(
            "You pick the point where precision and recall are closest. The best F1 may lie "
            "elsewhere.",
            lambda t, p, r: t[np.argmin(abs(p - r))],
        ),
    ],
)


def threshold_at_precision(
    thresholds: ndarray, precision: ndarray, recall: ndarray, target: float
) -> float:
    enough = precision >= target
    if not enough.any():
        return np.inf
    return thresholds[enough & (recall == recall[enough].max())].max()


def _reachable_target(rng: Generator, size: int) -> Arguments:
    while True:
        thresholds, precision, recall, _ = curve_points(*scored_rows(rng, size))
        precision, target = precision.round(2), int(rng.integers(45, 95)) / 100
        if precision[0] < target < precision.max() and target not in precision:
            return thresholds, precision, recall.round(2), target


def _before_the_first_dip(t: ndarray, precision: ndarray, recall: ndarray, target: float) -> float:
    unbroken = np.minimum.accumulate(precision[::-1])[::-1]
    return threshold_at_precision(t, unbroken, recall, target)


def _or_else(fallback: Callable[[ndarray], Any]) -> Callable[..., Any]:
    return lambda t, *given: (
        found if (found := threshold_at_precision(t, *given)) < np.inf else fallback(t)
    )


CURVE = array([0.2, 0.4, 0.6, 0.8]), array([0.4, 0.6, 0.75, 0.5]), array([1, 0.75, 0.75, 0.25])
UNREACHABLE = "When no threshold meets the target, return np.inf, which flags nobody."

THRESHOLD_AT_PRECISION = Exercise(
    threshold_at_precision,
    _reachable_target,
    example=(*CURVE, 0.55),
    lesson="09",
    edges={
        "a precision equals the target": (*CURVE, 0.75),
        "no threshold meets the target": (*CURVE, 0.9),
        "every threshold meets the target": (*CURVE, 0.3),
        "the target is 1": (THREE, array([0.5, 1, 1]), array([1, 0.5, 0.25]), 1.0),
    },
    mistakes=[
        Mistake(
            "You take the lowest threshold that meets the target. A higher one may have the "
            "same recall with fewer false alarms, and then it wins.",
            lambda t, p, r, target: t[p >= target].min(initial=np.inf),
        ),
        Mistake(
            "You take the highest threshold that meets the target, which has the least recall.",
            lambda t, p, r, target: max(t[p >= target], default=np.inf),
        ),
        Mistake(
            "You ask for a precision above the target. A precision equal to it is enough.",
            lambda t, p, r, target: threshold_at_precision(t, p, r, target + 1e-9),
        ),
        Mistake(
            "You stop where precision first falls below the target. It can rise again at a lower "
            "threshold, so look at all of them.",
            _before_the_first_dip,
        ),
        Mistake(
            "You take the precision nearest to the target, which may be below it.",
            lambda t, p, r, target: t[np.abs(p - target).argmin()],
        ),
        Mistake(
            "You apply the target to recall. It is a target for precision.",
            lambda t, p, r, target: max(t[r >= target], default=np.inf),
        ),
        Mistake(
            "You find a position among the thresholds that meet the target, "
            "and then use it in the array of all the thresholds.",
            lambda t, p, r, target: t[r[p >= target].argmax()] if p.max() >= target else np.inf,
        ),
        Mistake(UNREACHABLE, _or_else(lambda t: None)),
        Mistake(UNREACHABLE, _or_else(np.max)),
        Mistake(UNREACHABLE, _or_else(lambda t: t[:0].max())),
        Mistake(UNREACHABLE, _or_else(np.min)),
        Mistake(UNREACHABLE, _or_else(lambda t: np.nan)),
        Mistake(UNREACHABLE, _or_else(lambda t: 0)),
        Mistake(
            "You take the best recall of all the thresholds. Take the best of those that meet"
            " the target.",
            lambda t, p, r, target: max(
                t[(p >= target) & (r == r.max())], default=np.nan if p.max() >= target else np.inf
            ),
        ),
        Mistake(
            "You take the highest precision. Once the target is met, recall decides.",
            lambda t, p, r, target: t[p.argmax()] if p.max() >= target else np.inf,
        ),
        Mistake(
            "That is the best recall itself. Return its threshold.",
            lambda t, p, r, target: max(r[p >= target], default=np.inf),
        ),
        Mistake(POSITION, lambda t, *given: threshold_at_precision(np.arange(len(t)), *given)),
    ],
)


def _cost(t: float, y: ndarray, scores: ndarray, cost_fp: float, cost_fn: float) -> float:
    return cost_fp * np.sum(scores[y == 0] >= t) + cost_fn * np.sum(scores[y == 1] < t)


def cheapest_threshold(y: ndarray, scores: ndarray, cost_fp: float, cost_fn: float) -> float:
    return min([*np.unique(scores), np.inf], key=lambda t: _cost(t, y, scores, cost_fp, cost_fn))


def _costs_least(t: float, y: ndarray, scores: ndarray, *costs: float) -> bool:
    least = _cost(cheapest_threshold(y, scores, *costs), y, scores, *costs)
    return bool(np.isclose(_cost(t, y, scores, *costs), least))


def _with_costs(rows: Rows, rng: Generator, size: int) -> Arguments:
    while True:
        y, scores = rows(rng, size)
        costs = rng.choice([5, 11, 19], 2, replace=False).tolist()  # so that totals seldom tie
        if scores.min() < cheapest_threshold(y, scores, *costs) < np.inf:
            return y, scores, *costs


def _by_rates(y: ndarray, scores: ndarray, cost_fp: float, cost_fn: float) -> float:
    return cheapest_threshold(y, scores, cost_fp / np.sum(y == 0), cost_fn / np.sum(y == 1))


def _on_a_grid(grid: ndarray, *given: Any) -> float:
    return min(grid, key=lambda t: _cost(t, *given))


GRID = np.linspace(0, 1, 101)
RISING = array([0.2, 0.4, 0.6, 0.8])

CHEAPEST_THRESHOLD = Exercise(
    cheapest_threshold,
    partial(_with_costs, scored_rows),
    example=(array([0, 1, 0, 1]), RISING, 1, 9),
    lesson="10",
    essence=_cost,
    rules={
        "The threshold is a number, and not NaN.": lambda t, *_: not np.isnan(t),
        "No other threshold has a lower total cost.": _costs_least,
    },
    edges={
        "it is cheapest to flag nobody": (array([0, 1, 1, 0]), 10 * RISING, 9, 1),
        "it is cheapest to flag everybody": (array([1, 0, 0, 1]), RISING, 1, 9),
        "the costs are not whole numbers": (array([0, 1, 0, 1]), RISING, 0.3, 0.2),
        "scores are tied": partial(_with_costs, tied_scores),
        "scores lie outside 0 to 1": partial(_with_costs, wide_scores),
        "scores are very close together": partial(_with_costs, close_scores),
    },
    mistakes=[
        Mistake(COSTS_SWAPPED, lambda y, s, fp, fn: cheapest_threshold(y, s, fn, fp)),
        Mistake(
            STRICT,
            lambda y, s, *c: min([*np.unique(s), np.inf], key=lambda t: _cost(t + 1e-9, y, s, *c)),
        ),
        Mistake(
            "You always flag the highest score. Try np.inf too, which flags nobody. A threshold "
            "of 1 will not do, since scores can be higher.",
            lambda y, s, *costs: min(np.unique(s), key=lambda t: _cost(t, y, s, *costs)),
        ),
        *(
            Mistake(
                "You try a fixed grid of thresholds, which can miss the best. Try the scores.",
                partial(_on_a_grid, grid),
            )
            for grid in (GRID, np.append(GRID, np.inf))
        ),
        Mistake(
            "That is the formula for true probabilities. Here, search with the labels.",
            lambda y, s, fp, fn: fp / (fp + fn),
        ),
        Mistake(
            "You put the costs on the rates of the two mistakes. Put them on the counts.", _by_rates
        ),
        Mistake(
            "That is the least cost itself. Return its threshold.",
            lambda *given: _cost(cheapest_threshold(*given), *given),
        ),
        Mistake(
            "You pick the highest cost. For a cost, lower is better.",
            lambda y, s, fp, fn: cheapest_threshold(y, s, -fp, -fn),
        ),
        Mistake(
            "You count the mistakes, as if both kinds cost the same.",
            lambda y, s, fp, fn: cheapest_threshold(y, s, 1, 1),
        ),
        Mistake(
            "You try only thresholds between two scores. Flagging everybody or nobody may be "
            "cheapest.",
            lambda y, s, *costs: _on_a_grid(
                (np.unique(s)[1:] + np.unique(s)[:-1]) / 2, y, s, *costs
            ),
        ),
    ],
)

EXERCISES = [
    OUTCOME_MATRIX,
    FOUR_MEASURES,
    CUSTOMER_SCORES,
    CURVE_POINTS,
    DRAW_BOTH_CURVES,
    BEST_F1_THRESHOLD,
    THRESHOLD_AT_PRECISION,
    CHEAPEST_THRESHOLD,
]

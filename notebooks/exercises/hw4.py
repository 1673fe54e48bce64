"""Homework 4: from scores to decisions."""

import operator
from collections.abc import Callable
from functools import partial

import numpy as np
from numpy import array, ndarray
from numpy.random import Generator

from _scores import COSTS_SWAPPED, STRICT, close_scores, scored_rows, tied_scores, wide_scores
from helpers.homework.model import Arguments, Exercise, Mistake

Pair = tuple[float, float]


def precision_recall_at(y: ndarray, scores: ndarray, threshold: float, prevalence: float) -> Pair:
    flagged = scores >= threshold
    recall = flagged[y == 1].mean()
    true, false = prevalence * recall, (1 - prevalence) * flagged[y == 0].mean()
    return true / (true + false) if flagged.any() else np.nan, recall


def _threshold_between(rng: Generator, size: int) -> Arguments:
    while True:
        y, scores = scored_rows(rng, size)
        threshold = int(rng.integers(20, 80)) / 100
        if threshold not in scores and len(set(zip(y, scores > threshold, strict=True))) == 4:
            return y, scores, threshold, float(rng.choice([0.01, 0.05, 0.1, 0.3, 0.6]))


def _precision_by(formula: Callable[..., float]) -> Callable[..., Pair]:
    """Return an answer whose precision is ``formula(prevalence, recall, FPR, TP, FP)``."""

    def answer(y: ndarray, scores: ndarray, threshold: float, prevalence: float) -> Pair:
        found, false = scores[y == 1] >= threshold, scores[y == 0] >= threshold
        counts = found.sum(), false.sum()
        precision = formula(prevalence, found.mean(), false.mean(), *counts)
        return precision if sum(counts) else np.nan, found.mean()

    return answer


def _when_nothing_is_flagged(instead: Pair) -> Callable[..., Pair]:
    return lambda y, s, t, share: precision_recall_at(y, s, t, share) if s.max() >= t else instead


FOUR = array([1, 0, 1, 0])
NO_PRECISION = "When nothing is flagged, precision is 0/0. Return np.nan for it, not a number."


def _false_alarms_over_all(y: ndarray, scores: ndarray, threshold: float, share: float) -> Pair:
    answer = _precision_by(lambda p, r, f, tp, fp: p * r / (p * r + (1 - p) * fp / len(y)))
    return answer(y, scores, threshold, share)


PRECISION_RECALL_AT = Exercise(
    precision_recall_at,
    _threshold_between,
    example=(array([1, 1, 0, 0, 0, 0]), array([0.9, 0.2, 0.6, 0.3, 0.1, 0.1]), 0.6, 0.2),
    lesson="09",
    edges={
        "nothing is flagged": (FOUR, array([0.4, 0.3, 0.2, 0.1]), 0.5, 0.1),
        "everything is flagged": (FOUR, array([0.4, 0.3, 0.2, 0.1]), 0.0, 0.1),
        "only positives are flagged": (FOUR, array([0.8, 0.3, 0.2, 0.1]), 0.5, 0.1),
        "only negatives are flagged": (FOUR, array([0.4, 0.8, 0.2, 0.1]), 0.5, 0.1),
        "a score equals the threshold": (FOUR, array([0.5, 0.5, 0.2, 0.1]), 0.5, 0.1),
        "scores lie outside 0 to 1": (FOUR, array([3.0, 2.0, -1.0, -4.0]), -2.0, 0.001),
    },
    mistakes=[
        Mistake(
            "Precision and recall are swapped. Precision comes first, "
            "and is a share of the flagged cases.",
            lambda *given: precision_recall_at(*given)[::-1],
        ),
        Mistake(STRICT, lambda y, s, t, share: precision_recall_at(y, s, t + 1e-9, share)),
        Mistake(
            "You flag the cases with low scores. A case is flagged at or above the threshold.",
            lambda y, s, t, share: precision_recall_at(y, -s, -t, share),
        ),
        Mistake(
            "That is the precision in this sample. It changes with the prevalence, "
            "though recall does not.",
            lambda y, s, t, share: precision_recall_at(y, s, t, y.mean()),
        ),
        Mistake(
            "The two classes have each other's weight. `prevalence` is the share of positives.",
            lambda y, s, t, share: precision_recall_at(y, s, t, 1 - share),
        ),
        Mistake(
            "You weight the counts TP and FP, which still hold this sample's mix of classes. "
            "Weight the share of each class that is flagged.",
            _precision_by(lambda p, r, f, tp, fp: p * tp / (p * tp + (1 - p) * fp)),
        ),
        Mistake(
            "Your false alarms are not weighted. Negatives are 1 - prevalence of the new cases.",
            _precision_by(lambda p, r, f, *_: p * r / (p * r + f)),
        ),
        Mistake(
            "You use the share of negatives that are cleared. False alarms are the flagged ones.",
            _precision_by(lambda p, r, f, *_: p * r / (p * r + (1 - p) * (1 - f))),
        ),
        Mistake(
            "You use FP / (TP + FP) as the false-positive rate. That rate is a share of all "
            "the negatives.",
            _precision_by(lambda p, r, f, tp, fp: p * r / (p * r + (1 - p) * fp / (tp + fp))),
        ),
        Mistake(
            "You divide by the false alarms alone. Precision is a share of all flagged cases.",
            _precision_by(lambda p, r, f, *_: p * r / ((1 - p) * f)),
        ),
        Mistake(NO_PRECISION, _when_nothing_is_flagged((0, 0))),
        Mistake(NO_PRECISION, _when_nothing_is_flagged((1, 0))),
        Mistake(
            "When nothing is flagged, only precision is undefined. Recall is 0.",
            _when_nothing_is_flagged((np.nan, np.nan)),
        ),
        Mistake(
            "You return np.nan whenever no positive is flagged. If a negative is flagged, "
            "precision is defined, and it is 0.",
            _precision_by(lambda p, r, f, *_: p * r / (p * r + (1 - p) * f) if r else np.nan),
        ),
        Mistake(
            "You divide the false alarms by the number of all cases. "
            "The false-positive rate is a share of the negatives.",
            _false_alarms_over_all,
        ),
    ],
)


def _expected_costs(p: ndarray, cost_fp: float, cost_fn: float, cost_review: float) -> ndarray:
    return array([p * cost_fn, (1 - p) * cost_fp, np.full(len(p), cost_review)])


def triage(probabilities: ndarray, cost_fp: float, cost_fn: float, cost_review: float) -> ndarray:
    return _expected_costs(probabilities, cost_fp, cost_fn, cost_review).argmin(axis=0)


def _cost_of_each(actions: ndarray, p: ndarray, *costs: float) -> ndarray:
    return np.select([actions == a for a in range(3)], list(_expected_costs(p, *costs)), np.nan)


def _is_cheapest(actions: ndarray, p: ndarray, *costs: float) -> bool:
    return np.allclose(_cost_of_each(actions, p, *costs), _expected_costs(p, *costs).min(axis=0))


def _probabilities_and_costs(rng: Generator, size: int) -> Arguments:
    cost_fp, cost_fn = rng.choice(np.arange(3, 8) * size, 2, replace=False).tolist()
    # With these last digits no two actions tie, even in a wrong answer's arithmetic.
    hundredths = 10 * rng.integers(10, size=4 * size) + rng.choice([1, 3, 7, 9], 4 * size)
    return hundredths / 100, cost_fp, cost_fn, int(rng.integers(1, size + 1))


NO_AXIS = "You find the least cost in the whole table. Give argmin an axis, to get one per case."
BAND_IS_EMPTY = (
    "When a review costs too much to be chosen, you do not compare clearing with flagging. "
    "Compare all three expected costs for each case."
)

TRIAGE = Exercise(
    triage,
    _probabilities_and_costs,
    example=(array([0.05, 0.4, 0.9]), 5, 10, 1),
    lesson="10",
    essence=_cost_of_each,
    rules={
        "Each case gets one of the codes 0, 1 and 2.": lambda a, *_: np.isin(a, range(3)).all(),
        "Each case gets its action of least expected cost.": _is_cheapest,
    },
    edges={
        "a probability is 0 or 1": (array([0.0, 0.5, 1.0]), 5, 10, 1),
        "a review costs too much ever to be chosen": (array([0.1, 0.4, 0.55, 0.9]), 5, 10, 6),
        "one mistake costs far more than the other": (array([0.3, 0.6, 0.9]), 50, 3, 2),
        "two actions tie": (array([0.125, 0.75]), 4, 8, 1),
        "all three actions tie": (array([0.25, 0.5, 0.75]), 4, 4, 2),
        "there is one case": (array([0.5]), 5, 10, 1),
        "the costs are not whole numbers": (array([0.1, 0.3, 0.5, 0.9]), 1.5, 1.9, 0.6),
        "a probability is very close to where two actions tie": (
            array([0.0399, 0.0401, 0.7999, 0.8001]),
            *(10, 50, 2),
        ),
    },
    mistakes=[
        Mistake(COSTS_SWAPPED, lambda p, fp, fn, review: triage(p, fn, fp, review)),
        # Swapped, the example's costs tie, and the tie may go to the review.
        Mistake(COSTS_SWAPPED, lambda p, fp, fn, review: triage(p, fn, fp, review - 1e-9)),
        Mistake(
            "You never choose a review, even where both other actions are expected to cost more.",
            lambda p, fp, fn, review: triage(p, fp, fn, np.inf),
        ),
        Mistake(
            "You split clear from flag at 0.5. Where they meet depends on the two costs.",
            lambda p, *costs: np.where(triage(p, *costs) == 2, 2, p >= 0.5),
        ),
        Mistake(
            "You choose the action of the highest expected cost, not the lowest.",
            lambda *given: _expected_costs(*given).argmax(axis=0),
        ),
        Mistake(
            "You return each case's least expected cost. Return the code of its action.",
            lambda *given: _expected_costs(*given).min(axis=0),
        ),
        Mistake(
            "You choose one case for each action. Choose one action for each case: check the axis.",
            lambda *given: _expected_costs(*given).argmin(axis=1),
        ),
        Mistake(NO_AXIS, lambda *given: _expected_costs(*given).argmin()),
        Mistake(NO_AXIS, lambda *given: _expected_costs(*given).T.argmin()),
        Mistake(
            "p and 1 - p have changed places. Clearing is a mistake when the case is positive, "
            "which has probability p.",
            lambda p, *costs: triage(1 - p, *costs),
        ),
        Mistake(
            "Clear and flag have changed places. Clear is 0, and risks cost_fn. Flag is 1.",
            lambda *given: array([1, 0, 2])[triage(*given)],
        ),
        Mistake(
            "Flag and review have changed places. Flag is 1 and review is 2.",
            lambda *given: array([0, 2, 1])[triage(*given)],
        ),
        Mistake(
            "You multiply the cost of a review by a probability. It is always paid in full.",
            lambda p, fp, fn, review: np.argmin([p * fn, (1 - p) * fp, p * review], axis=0),
        ),
        Mistake(
            "You weight both mistakes by p. Flagging is a mistake with probability 1 - p.",
            lambda p, fp, fn, review: np.argmin([p * fn, p * fp, 0 * p + review], axis=0),
        ),
        Mistake(
            BAND_IS_EMPTY,
            lambda p, fp, fn, review: np.select([p * fn < review, p > 1 - review / fp], [0, 1], 2),
        ),
        Mistake(
            BAND_IS_EMPTY,
            lambda p, fp, fn, review: np.select([p > 1 - review / fp, p * fn < review], [1, 0], 2),
        ),
    ],
)


def _gaps(y: ndarray, p: ndarray, bins: ndarray) -> tuple[ndarray, ndarray]:
    """Return each occupied bin's share of positives less its mean probability, and its size."""
    occupied, counts = np.unique(bins, return_counts=True)
    return array([np.mean((y - p)[bins == each]) for each in occupied]), counts


def calibration_gap(y: ndarray, probabilities: ndarray, cuts: list[float]) -> float:
    gaps, counts = _gaps(y, probabilities, np.digitize(probabilities, cuts))
    return np.abs(gaps) @ counts / len(y)


def _filled_bins(rng: Generator, size: int) -> Arguments:
    while True:
        y, p = scored_rows(rng, size)
        cuts = np.sort(rng.choice(np.arange(1, 10), rng.integers(size) + 1, replace=False)) / 10
        if len(set(np.digitize(p, cuts))) > len(cuts) and not np.isin(p, cuts).any():
            return y, p, cuts.tolist()


def _combining(combine: Callable[..., float]) -> Callable[..., float]:
    """Return an answer that ends with ``combine(gaps, counts, number of bins)``."""
    return lambda y, p, cuts: combine(*_gaps(y, p, np.digitize(p, cuts)), len(cuts) + 1)


def _only(keep: Callable[..., ndarray]) -> Callable[..., float]:
    """Return an answer to which only the cases in ``keep(p, cuts)`` add anything."""
    return lambda y, p, cuts: calibration_gap(p + keep(p, cuts) * (y - p), p, cuts)


def _gap_from_middles(y: ndarray, p: ndarray, cuts: list[float]) -> float:
    middles = (np.r_[0, cuts] + np.r_[cuts, 1]) / 2
    return calibration_gap(y, middles[np.digitize(p, cuts)], cuts)


UNWEIGHTED = "Every bin has the same weight in your answer. Weight each by its number of cases."
CANCELS = "Too high in one bin cancels too low in another. Take each gap's absolute value."
OUTER_BINS = "There is a bin below the first cut, and one from the last cut up."

CALIBRATION_GAP = Exercise(
    calibration_gap,
    _filled_bins,
    example=(array([0, 1, 1, 1]), array([0.2, 0.5, 0.5, 0.8]), [0.5]),
    lesson="10",
    edges={
        "a probability equals a cut": (FOUR, array([0.1, 0.3, 0.7, 0.9]), [0.3, 0.7]),
        "a bin in the middle is empty": (FOUR, array([0.1, 0.2, 0.8, 0.9]), [0.3, 0.7]),
        "the lowest bin is empty": (FOUR, array([0.4, 0.5, 0.8, 0.9]), [0.3, 0.7]),
        "the highest bin is empty": (FOUR, array([0.1, 0.2, 0.5, 0.6]), [0.3, 0.7]),
        "a probability is 0": (FOUR, array([0.0, 0.2, 0.6, 0.9]), [0.5]),
        "a probability is 1": (FOUR, array([0.1, 0.2, 0.6, 1.0]), [0.5]),
        "the cuts are close to 0": (FOUR, array([0.004, 0.03, 0.012, 0.3]), [0.01, 0.05]),
    },
    mistakes=[
        Mistake(UNWEIGHTED, _combining(lambda gaps, *_: np.abs(gaps).mean())),
        Mistake(UNWEIGHTED, _combining(lambda gaps, *_: np.abs(gaps).sum())),
        Mistake(UNWEIGHTED, _combining(lambda gaps, _, bins: np.abs(gaps).sum() / bins)),
        Mistake(CANCELS, lambda y, p, cuts: abs(np.mean(y - p))),
        Mistake(CANCELS, lambda y, p, cuts: np.mean(y - p)),
        Mistake(CANCELS, lambda y, p, cuts: np.mean(p - y)),
        Mistake(
            "You took the absolute value case by case. Average within each bin first: "
            "a calibrated 0.5 is far from every single y.",
            lambda y, p, cuts: np.mean(np.abs(y - p)),
        ),
        Mistake(
            "You square the gaps. Take their absolute values.",
            _combining(lambda gaps, counts, _: gaps**2 @ counts / counts.sum()),
        ),
        Mistake(
            "You divide the weighted sum by the number of bins. Divide by the number of cases.",
            _combining(lambda gaps, counts, _: np.abs(gaps) @ counts / len(gaps)),
        ),
        Mistake(
            "An empty bin makes your answer NaN, as the mean of nothing would. Skip empty bins.",
            _combining(
                lambda gaps, n, bins: np.abs(gaps) @ n / n.sum() if len(n) == bins else np.nan
            ),
        ),
        Mistake(
            "A probability equal to a cut belongs to the bin above it. You put it in the bin "
            "below, as pd.cut does without right=False.",
            lambda y, p, cuts: calibration_gap(y, p, [cut + 1e-9 for cut in cuts]),
        ),
        Mistake(f"You leave out the highest bin. {OUTER_BINS}", _only(lambda p, c: p < c[-1])),
        Mistake(f"You leave out the lowest bin. {OUTER_BINS}", _only(lambda p, c: p >= c[0])),
        Mistake(
            f"You use only the bins between two cuts. {OUTER_BINS}",
            _only(lambda p, cuts: (p >= cuts[0]) & (p < cuts[-1])),
        ),
        Mistake(
            "A probability of exactly 1 is in none of your bins. The highest bin has no upper end.",
            _only(lambda p, cuts: p < 1),
        ),
        Mistake("You use the middle of each bin. Use its mean probability.", _gap_from_middles),
    ],
)


def _affordable(scores: ndarray, budget: int) -> ndarray:
    """Return which cases the lowest threshold within the budget flags."""
    return np.sum(scores >= scores[:, None], axis=1) <= budget


def recall_within_budget(y: ndarray, scores: ndarray, budget: int) -> float:
    return _affordable(scores, budget)[y == 1].mean()


def _with_budget(rows: Callable[..., Arguments], rng: Generator, size: int) -> Arguments:
    y, scores = rows(rng, size)
    return y, scores, int(rng.integers(1, len(y) - 1))


def _budget_ends_in_a_tie(rng: Generator, size: int) -> Arguments:
    y, scores = scored_rows(rng, size)
    first, second = np.flatnonzero(y)[:2]
    scores[second] = scores[first]
    return y, scores, int(np.sum(scores >= scores[first])) - 1


def _top(order: ndarray, y: ndarray, budget: int) -> float:
    return y[order[:budget]].sum() / y.sum()


def _above_first_left_out(y: ndarray, scores: ndarray, budget: int) -> float:
    return np.mean(scores[y == 1] > np.sort(scores)[::-1][budget])


def _from_last_let_in(y: ndarray, scores: ndarray, budget: int) -> float:
    return np.mean(scores[y == 1] >= np.sort(scores)[::-1][min(budget, len(y)) - 1])


TIES_SPLIT = (
    "You took the top `budget` cases, which can flag one case and not another of the same score. "
    "No threshold does that."
)
OVER_BUDGET = "You flag every case that ties with the last affordable one, which breaks the budget."
NONE_LEFT_OUT = (
    "When `budget` is len(y) or more, every case fits, and no case is left out to index."
)
LAST_IS_POSITIVE, FALLING = array([1, 0, 0, 1]), array([0.8, 0.6, 0.4, 0.2])

RECALL_WITHIN_BUDGET = Exercise(
    recall_within_budget,
    partial(_with_budget, scored_rows),
    example=(array([1, 1, 0, 0]), array([0.9, 0.7, 0.7, 0.2]), 2),
    lesson="09",
    edges={
        "the budget is 0": (LAST_IS_POSITIVE, FALLING, 0),
        "the budget is one less than the number of cases": (LAST_IS_POSITIVE, FALLING, 3),
        "the budget equals the number of cases": (LAST_IS_POSITIVE, FALLING, 4),
        "the budget exceeds the number of cases": (LAST_IS_POSITIVE, FALLING, 5),
        "the budget runs out among tied scores": _budget_ends_in_a_tie,
        "tied scores just fit the budget": (FOUR, array([0.9, 0.6, 0.6, 0.2]), 3),
        "no threshold but the one that flags nobody fits": (FOUR, np.full(4, 0.5), 3),
        "scores are tied": partial(_with_budget, tied_scores),
        "scores lie outside 0 to 1": partial(_with_budget, wide_scores),
        "scores are very close together": partial(_with_budget, close_scores),
    },
    mistakes=[
        Mistake(TIES_SPLIT, lambda y, s, budget: _top(np.argsort(-s, kind="stable"), y, budget)),
        Mistake(TIES_SPLIT, lambda y, s, b: _top(np.argsort(s, kind="stable")[::-1], y, b)),
        Mistake(TIES_SPLIT, lambda y, s, budget: _top(np.lexsort((-y, -s)), y, budget)),
        # NumPy's default sort orders ties differently from one processor to the next.
        Mistake(TIES_SPLIT, lambda y, s, budget: _top(np.argsort(-s), y, budget)),
        Mistake(TIES_SPLIT, lambda y, s, budget: _top(np.argsort(s)[::-1], y, budget)),
        Mistake(OVER_BUDGET, lambda y, s, budget: _from_last_let_in(y, s, budget) * (budget > 0)),
        Mistake(OVER_BUDGET, _from_last_let_in),
        Mistake(NONE_LEFT_OUT, _above_first_left_out),
        Mistake(
            NONE_LEFT_OUT, lambda y, s, b: 1.0 if b > len(y) else _above_first_left_out(y, s, b)
        ),
        Mistake(
            "You always stay below the budget. You may flag exactly `budget` cases.",
            lambda y, s, budget: recall_within_budget(y, s, budget - 1),
        ),
        Mistake(
            "You allow one case more than `budget`.",
            lambda y, s, budget: recall_within_budget(y, s, budget + 1),
        ),
        Mistake(
            "You never flag the cases with the lowest score, even when the budget covers everyone. "
            "A score equal to the threshold is flagged.",
            lambda y, s, budget: recall_within_budget(y, s, min(budget, len(y) - 1)),
        ),
        Mistake(
            "You fail when no score is an affordable threshold. Flagging nobody is allowed, "
            "and its recall is 0.",
            lambda y, s, b: max(np.mean(s[y == 1] >= t) for t in s if np.sum(s >= t) <= b),
        ),
        Mistake(
            "You spend the budget on the lowest scores. A threshold flags the highest.",
            lambda y, s, budget: recall_within_budget(y, -s, budget),
        ),
        Mistake(
            "That is precision. Recall is a share of all the positives, flagged or not.",
            lambda y, s, budget: y @ _affordable(s, budget) / max(_affordable(s, budget).sum(), 1),
        ),
        Mistake(
            "That is the number of positives found. Divide by the number of all positives.",
            lambda y, s, budget: y @ _affordable(s, budget),
        ),
        Mistake(
            "You divide by the number of cases. Recall is a share of the positives.",
            lambda y, s, budget: np.mean(y * _affordable(s, budget)),
        ),
    ],
)


def _band_cost(
    band: ndarray, y: ndarray, scores: ndarray, cost_fp: float, cost_fn: float, cost_review: float
) -> ndarray:
    """Return the total cost of a band, or of each column of an array of bands."""
    low, high = band
    cleared, flagged = np.greater.outer(low, scores), np.less_equal.outer(high, scores)
    reviews = np.sum(~cleared & ~flagged, axis=-1)
    return cost_fn * (cleared @ y) + cost_fp * (flagged @ (1 - y)) + cost_review * reviews


def _bands(candidates: ndarray) -> ndarray:
    return candidates[array(np.triu_indices(len(candidates)))]


def _cheapest(bands: ndarray, costs: ndarray) -> Pair:
    return tuple(bands[:, costs.argmin()])


def _every_band(scores: ndarray) -> ndarray:
    return _bands(np.append(np.unique(scores), np.inf))


def best_band(
    y: ndarray, scores: ndarray, cost_fp: float, cost_fn: float, cost_review: float
) -> Pair:
    bands = _every_band(scores)
    return _cheapest(bands, _band_cost(bands, y, scores, cost_fp, cost_fn, cost_review))


def _costs_least(band: Pair, y: ndarray, scores: ndarray, *costs: float) -> bool:
    least = _band_cost(_every_band(scores), y, scores, *costs).min()
    return bool(np.isclose(_band_cost(array(band), y, scores, *costs), least))


def _searching(choose: Callable[[ndarray], ndarray], nudge: Pair = (0, 0)) -> Callable[..., Pair]:
    """Return an answer that tries ``choose(scores)``, and prices each band `nudge` higher."""

    def answer(y: ndarray, scores: ndarray, *costs: float) -> Pair:
        bands = choose(scores)
        return _cheapest(bands, _band_cost(bands + np.c_[list(nudge)], y, scores, *costs))

    return answer


def _bands_where(keep: Callable[..., ndarray]) -> Callable[[ndarray], ndarray]:
    return lambda scores: (bands := _every_band(scores))[:, keep(*bands)]


def _with_costs(rows: Callable[..., Arguments], rng: Generator, size: int) -> Arguments:
    """Return an input on which it is best to use all three actions."""
    while True:
        y, scores = rows(rng, size)
        # Uneven costs, so that different bands seldom cost the same.
        costs = (
            *rng.choice([5, 7, 11, 13], 2, replace=False).tolist(),
            float(rng.choice([1.7, 2.3])),
        )
        low, high = best_band(y, scores, *costs)
        if scores.min() < low < high < np.inf:
            return y, scores, *costs


RISING, NUDGE = array([0.2, 0.4, 0.6, 0.8]), 1e-9


def _paying_for_one_review(
    y: ndarray, scores: ndarray, fp: float, fn: float, review: float
) -> Pair:
    bands = _every_band(scores)
    return _cheapest(bands, _band_cost(bands, y, scores, fp, fn, 0) + review * np.less(*bands))


BEST_BAND = Exercise(
    best_band,
    partial(_with_costs, scored_rows),
    example=(array([0, 1, 0, 1]), array([0.1, 0.4, 0.6, 0.9]), 5, 10, 1),
    lesson="10",
    essence=_band_cost,
    rules={
        "`low` is at most `high`.": lambda band, *_: band[0] <= band[1],
        "No other pair has a lower total cost.": _costs_least,
    },
    edges={
        "the scores part the classes perfectly": (array([0, 0, 1, 1]), RISING, 5, 10, 1),
        "a review costs more than a mistake": (array([0, 1, 0, 1]), RISING, 3, 5, 6),
        "it is best to flag nobody": (array([0, 0, 1, 0]), RISING, 5, 10, 1),
        "it is best to clear nobody": (array([1, 0, 1, 1]), RISING, 5, 10, 1),
        "it is best to review everybody": (FOUR, RISING, 5, 10, 1),
        "it is best to clear everybody": (FOUR, RISING, 10, 1, 3),
        "it is best to flag everybody": (FOUR, RISING, 1, 10, 3),
        "scores are tied": partial(_with_costs, tied_scores),
        "scores lie outside 0 to 1": partial(_with_costs, wide_scores),
        "scores are very close together": partial(_with_costs, close_scores),
    },
    mistakes=[
        Mistake(STRICT, _searching(_every_band, (NUDGE, NUDGE))),
        Mistake(STRICT, _searching(lambda s: _bands(np.r_[-np.inf, np.unique(s)]), (NUDGE, NUDGE))),
        Mistake(
            "You price a score equal to `high` as reviewed. It is flagged.",
            _searching(_every_band, (0, NUDGE)),
        ),
        Mistake(
            "You price a score equal to `low` as cleared. Only scores below `low` are cleared.",
            _searching(_every_band, (NUDGE, 0)),
        ),
        Mistake(COSTS_SWAPPED, lambda y, s, fp, fn, review: best_band(y, s, fn, fp, review)),
        Mistake(
            "Your `high` is never above the top score, so that case is always flagged. "
            "Try np.inf too.",
            _searching(_bands_where(lambda low, high: high < np.inf)),
        ),
        Mistake(
            "Your `low` is never above the top score, so you never clear everybody. "
            "Try np.inf for `low` too.",
            _searching(_bands_where(lambda low, high: low < np.inf)),
        ),
        Mistake(
            "You always review somebody. `low` may equal `high`.",
            _searching(_bands_where(operator.lt)),
        ),
        Mistake(
            "You never review anybody. Try pairs with `low` below `high` too.",
            _searching(_bands_where(operator.eq)),
        ),
        Mistake(
            "Reviews are free in your total. Each one costs cost_review.",
            lambda y, s, fp, fn, review: best_band(y, s, fp, fn, 0),
        ),
        Mistake(
            "You return the pair as (high, low). `low` comes first.",
            lambda *given: best_band(*given)[::-1],
        ),
        Mistake(
            "Those are the thresholds for true probabilities. These scores need not be "
            "probabilities, so search for the thresholds with the labels.",
            lambda y, s, fp, fn, review: (review / fn, 1 - review / fp),
        ),
        Mistake(
            "You pay cost_review once, however many cases are reviewed. Pay it for each.",
            _paying_for_one_review,
        ),
    ],
)

EXERCISES = [PRECISION_RECALL_AT, TRIAGE, CALIBRATION_GAP, RECALL_WITHIN_BUDGET, BEST_BAND]

"""Homework 4: from scores to decisions."""

import operator
from collections.abc import Callable
from functools import partial
from itertools import combinations_with_replacement

import numpy as np
from numpy import ndarray
from numpy.random import Generator

from helpers.homework.model import Arguments, Exercise, Mistake

Comparison = Callable[[ndarray, float], ndarray]

STRICT = "A score equal to the threshold must count as reaching it: you have > where >= belongs."
COSTS_SWAPPED = (
    "The two costs are swapped. cost_fp is paid for flagging a negative, "
    "cost_fn for clearing a positive."
)


def _scored_cases(rng: Generator, size: int) -> tuple[ndarray, ndarray]:
    """Return labels of both classes, and scores in tenths so that some are tied."""
    n = 2 + 5 * size
    y = (rng.permutation(n) < rng.integers(2, n // 2 + 1)).astype(int)
    return y, np.clip(rng.normal(0.35 + 0.25 * y, 0.25), 0, 1).round(1)


def precision_recall_at(
    y: ndarray, scores: ndarray, threshold: float, prevalence: float
) -> tuple[float, float]:
    flagged = scores >= threshold
    recall = flagged[y == 1].mean()
    true, false = prevalence * recall, (1 - prevalence) * flagged[y == 0].mean()
    return true / (true + false) if flagged.any() else np.nan, recall


def _scores_and_prevalence(rng: Generator, size: int) -> Arguments:
    y, scores = _scored_cases(rng, size)
    threshold = rng.choice(scores) if rng.random() < 0.6 else scores.max() + 0.05
    return y, scores, round(float(threshold), 2), float(rng.choice([0.01, 0.05, 0.1]))


PRECISION_RECALL_AT = Exercise(
    precision_recall_at,
    _scores_and_prevalence,
    mistakes=[
        Mistake(
            "Precision and recall are swapped. Precision comes first, "
            "and is a share of the flagged cases.",
            lambda *given: precision_recall_at(*given)[::-1],
        ),
        Mistake(STRICT, lambda y, s, t, share: precision_recall_at(y, s, t + 1e-9, share)),
        Mistake(
            "That is the precision in this sample. It changes with the prevalence, "
            "though recall does not.",
            lambda y, s, t, share: precision_recall_at(y, s, t, y.mean()),
        ),
        Mistake(
            "When nothing is flagged, precision is 0/0 and not 0. Return np.nan for it.",
            lambda *given: np.nan_to_num(precision_recall_at(*given)),
        ),
    ],
)


def _expected_costs(p: ndarray, cost_fp: float, cost_fn: float, cost_review: float) -> ndarray:
    return np.array([p * cost_fn, (1 - p) * cost_fp, np.full(len(p), cost_review)])


def triage(probabilities: ndarray, cost_fp: float, cost_fn: float, cost_review: float) -> ndarray:
    return _expected_costs(probabilities, cost_fp, cost_fn, cost_review).argmin(axis=0)


def _cost_of_each(actions: ndarray, p: ndarray, *costs: float) -> ndarray:
    return np.select([actions == a for a in range(3)], list(_expected_costs(p, *costs)), np.nan)


def _costs(rng: Generator) -> tuple[float, ...]:
    # Uneven, so that different decisions seldom cost the same.
    return tuple(rng.uniform([2, 6, 0.5], [5, 12, 3]).round(2).tolist())


TRIAGE = Exercise(
    triage,
    lambda rng, size: (rng.random(2 + 4 * size).round(2), *_costs(rng)),
    essence=_cost_of_each,
    mistakes=[
        Mistake(COSTS_SWAPPED, lambda p, fp, fn, review: triage(p, fn, fp, review)),
        Mistake(
            "You never choose a review, even where both other actions are expected to cost more.",
            lambda p, fp, fn, review: triage(p, fp, fn, np.inf),
        ),
        Mistake(
            "You split clear from flag at 0.5. Where they meet depends on the two costs.",
            lambda p, *costs: np.where(triage(p, *costs) == 2, 2, p >= 0.5),
        ),
    ],
)


def _gaps(y: ndarray, p: ndarray, bins: ndarray) -> tuple[ndarray, ndarray]:
    """Return each occupied bin's share of positives less its mean probability, and its size."""
    occupied, counts = np.unique(bins, return_counts=True)
    return np.array([np.mean((y - p)[bins == each]) for each in occupied]), counts


def _gap(y: ndarray, p: ndarray, bins: ndarray) -> float:
    gaps, counts = _gaps(y, p, bins)
    return np.abs(gaps) @ counts / len(y)


def calibration_gap(y: ndarray, probabilities: ndarray, cuts: list[float]) -> float:
    return _gap(y, probabilities, np.digitize(probabilities, cuts))


def _scores_and_cuts(rng: Generator, size: int) -> Arguments:
    cuts = np.sort(rng.choice(np.arange(1, 10), 1 + size, replace=False)) / 10
    return *_scored_cases(rng, size), cuts.tolist()


CALIBRATION_GAP = Exercise(
    calibration_gap,
    _scores_and_cuts,
    mistakes=[
        Mistake(
            "Every bin has the same weight in your average. Weight each by its number of cases.",
            lambda y, p, cuts: np.abs(_gaps(y, p, np.digitize(p, cuts))[0]).mean(),
        ),
        Mistake(
            "Too high in one bin cancels too low in another. Take each gap's absolute value.",
            lambda y, p, cuts: abs(np.mean(y - p)),
        ),
        Mistake(
            "You took the absolute value case by case. Average within each bin first: "
            "a calibrated 0.5 is far from every single y.",
            lambda y, p, cuts: np.mean(np.abs(y - p)),
        ),
        Mistake(
            "A probability equal to a cut belongs to the bin above it: "
            "you have > where >= belongs, or pd.cut without right=False.",
            lambda y, p, cuts: _gap(y, p, np.digitize(p, cuts, right=True)),
        ),
    ],
)


def _affordable(scores: ndarray, budget: int) -> ndarray:
    """Return which cases the lowest threshold within the budget flags."""
    return np.sum(scores >= scores[:, None], axis=1) <= budget


def recall_within_budget(y: ndarray, scores: ndarray, budget: int) -> float:
    return _affordable(scores, budget)[y == 1].mean()


def _scores_and_budget(rng: Generator, size: int) -> Arguments:
    y, scores = _scored_cases(rng, size)
    if rng.random() < 0.1:
        return y, scores, int(rng.choice([0, len(y) + 1]))
    if rng.random() < 0.5:
        # A budget that runs out among tied positives, which only a top-k cut can spend in full.
        first, second = np.flatnonzero(y)[:2]
        scores[second] = scores[first]
        return y, scores, int(np.sum(scores >= scores[first])) - 1
    return y, scores, int(np.sum(scores >= rng.choice(scores[y == 1])))


def _top(order: ndarray, y: ndarray, budget: int) -> float:
    return y[order[:budget]].sum() / y.sum()


TIES_SPLIT = (
    "You took the top `budget` cases, which can flag one case and not another of the same score. "
    "No threshold does that."
)

RECALL_WITHIN_BUDGET = Exercise(
    recall_within_budget,
    _scores_and_budget,
    mistakes=[
        Mistake(TIES_SPLIT, lambda y, s, budget: _top(np.argsort(-s, kind="stable"), y, budget)),
        Mistake(TIES_SPLIT, lambda y, s, b: _top(np.argsort(s, kind="stable")[::-1], y, b)),
        # NumPy's default sort orders ties differently from one processor to the next.
        Mistake(TIES_SPLIT, lambda y, s, budget: _top(np.argsort(-s), y, budget)),
        Mistake(TIES_SPLIT, lambda y, s, budget: _top(np.argsort(s)[::-1], y, budget)),
        Mistake(
            "You flag every case that ties with the last affordable one, which breaks the budget.",
            lambda y, s, budget: (np.sum(s > s[:, None], axis=1) < budget)[y == 1].mean(),
        ),
        Mistake(
            "You may flag exactly `budget` cases: you have < where <= belongs.",
            lambda y, s, budget: recall_within_budget(y, s, budget - 1),
        ),
        Mistake(
            "That is precision. Recall is a share of all the positives, flagged or not.",
            lambda y, s, budget: y @ _affordable(s, budget) / max(_affordable(s, budget).sum(), 1),
        ),
    ],
)


def _band_cost(
    band: tuple[float, float],
    y: ndarray,
    scores: ndarray,
    cost_fp: float,
    cost_fn: float,
    cost_review: float,
    *,
    reaches: Comparison = operator.ge,
) -> float:
    low, high = band
    cleared, flagged = ~reaches(scores, low), reaches(scores, high)
    reviewed = ~cleared & ~flagged
    total = cost_fn * y[cleared].sum() + cost_fp * (1 - y[flagged]).sum()
    return total + cost_review * reviewed.sum() if low <= high else np.nan


def _cheapest_band(
    y: ndarray,
    scores: ndarray,
    *costs: float,
    beyond: tuple[float, ...] = (np.inf,),
    reaches: Comparison = operator.ge,
) -> tuple[float, ...]:
    bands = combinations_with_replacement([*np.unique(scores), *beyond], 2)
    return min(bands, key=lambda band: _band_cost(band, y, scores, *costs, reaches=reaches))


def best_band(
    y: ndarray, scores: ndarray, cost_fp: float, cost_fn: float, cost_review: float
) -> tuple[float, ...]:
    return _cheapest_band(y, scores, cost_fp, cost_fn, cost_review)


def _scores_and_costs(rng: Generator, size: int) -> Arguments:
    y, scores = _scored_cases(rng, size)
    # Useless scores are the ones for which it can be best to flag nobody.
    return y, scores if rng.random() < 0.5 else rng.permutation(scores), *_costs(rng)


BEST_BAND = Exercise(
    best_band,
    _scores_and_costs,
    essence=_band_cost,
    mistakes=[
        Mistake(STRICT, partial(_cheapest_band, reaches=operator.gt)),
        Mistake(COSTS_SWAPPED, lambda y, s, fp, fn, review: best_band(y, s, fn, fp, review)),
        Mistake(
            "You try only the scores themselves as thresholds, so the top score is always "
            "flagged. Try np.inf too.",
            partial(_cheapest_band, beyond=()),
        ),
        Mistake(
            "Reviews are free in your total. Each one costs cost_review.",
            lambda y, s, fp, fn, review: best_band(y, s, fp, fn, 0),
        ),
    ],
)

EXERCISES = [PRECISION_RECALL_AT, TRIAGE, CALIBRATION_GAP, RECALL_WITHIN_BUDGET, BEST_BAND]

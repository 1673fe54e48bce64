"""`choose_threshold` on the rows it is given: worked cases, and brute force in exact fractions."""

import math
import re
from dataclasses import replace
from fractions import Fraction

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.stats import norm
from sklearn.frozen import FrozenEstimator
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import confusion_matrix, f1_score, precision_score, recall_score
from sklearn.model_selection import FixedThresholdClassifier

from helpers.thresholds import ThresholdChoice, choose_threshold

Y = [1, 0, 1, 1, 0, 0, 1, 0]
SCORES = [0.9, 0.8, 0.7, 0.6, 0.5, 0.4, 0.3, 0.2]

quick = settings(derandomize=True, deadline=None, max_examples=100)
# Seven score values among up to 25 rows make ties the rule.
tables = st.lists(st.tuples(st.booleans(), st.integers(-3, 3)), min_size=2, max_size=25).filter(
    lambda rows: len({label for label, _ in rows}) == 2
)
tenths = st.integers(1, 10).map(lambda k: Fraction(k, 10))


def every_choice(rows):
    """Count the four outcomes at each score, the highest first."""
    outcomes = [(True, True), (False, True), (True, False), (False, False)]
    return [
        ThresholdChoice(t, *(sum((y, s >= t) == outcome for y, s in rows) for outcome in outcomes))
        for t in sorted({score for _, score in rows}, reverse=True)
    ]


def midway(choice, rows):
    below = max((score for _, score in rows if score < choice.threshold), default=-math.inf)
    return replace(choice, threshold=(choice.threshold + below) / 2)


def choose(rows, **goal):
    return choose_threshold(*zip(*rows, strict=True), **{k: float(v) for k, v in goal.items()})


@quick
@given(tables)
def test_best_f1_matches_brute_force(rows):
    best = max(every_choice(rows), key=lambda c: Fraction(2 * c.tp, 2 * c.tp + c.fp + c.fn))
    assert choose(rows) == midway(best, rows)


@quick
@given(tables, tenths)
def test_recall_target_matches_brute_force(rows, target):
    passing = [c for c in every_choice(rows) if Fraction(c.tp, c.tp + c.fn) >= target]
    assert choose(rows, recall=target) == min(passing, key=lambda c: c.fp)


@quick
@given(tables, tenths)
def test_precision_target_matches_brute_force(rows, target):
    precisions = {c: Fraction(c.tp, c.tp + c.fp) for c in every_choice(rows)}
    passing = [c for c, precision in precisions.items() if precision >= target]
    if passing:
        assert choose(rows, precision=target) == max(passing, key=lambda c: c.tp)
    else:
        best = math.floor(max(precisions.values()) * 10_000) / 10_000
        with pytest.raises(ValueError, match=re.escape(f"best reachable precision is {best}.")):
            choose(rows, precision=target)


@quick
@given(tables, tenths, tenths)
def test_least_cost_matches_brute_force(rows, cost_fp, cost_fn):
    positives = sum(label for label, _ in rows)
    nothing = ThresholdChoice(math.inf, 0, 0, positives, len(rows) - positives)
    best = min([nothing, *every_choice(rows)], key=lambda c: cost_fp * c.fp + cost_fn * c.fn)
    assert choose(rows, cost_fp=cost_fp, cost_fn=cost_fn) == midway(best, rows)


def test_precision_target_looks_past_a_dip():
    assert choose_threshold(Y, SCORES, precision=0.75) == ThresholdChoice(0.6, 3, 1, 1, 3)


def test_tied_scores_are_flagged_together():
    with pytest.raises(ValueError, match=r"best reachable precision is 0\.5\."):
        choose_threshold([1, 0, 0], [0.7, 0.7, 0.1], precision=1)


def test_flagging_nothing_can_be_cheapest():
    choice = choose_threshold([0, 1, 0], [0.9, 0.5, 0.1], cost_fp=10, cost_fn=1)
    assert (choice.threshold, choice.recall, choice.f1) == (math.inf, 0, 0)
    assert math.isnan(choice.precision)


def test_flagging_everything_includes_new_rows_below_every_score():
    choice = choose_threshold([1, 0, 1], [0.9, 0.5, 0.1], cost_fp=1, cost_fn=10)
    assert choice == ThresholdChoice(-math.inf, 2, 1, 0, 0)


@pytest.mark.parametrize("goal", [{}, {"cost_fp": 1, "cost_fn": 5}])
def test_five_well_separated_positives_give_nearly_full_recall_on_new_rows(goal):
    rng, y = np.random.default_rng(0), np.arange(100) < 5
    thresholds = [choose_threshold(y, rng.normal(8 * y), **goal).threshold for _ in range(100)]
    assert norm.sf(thresholds, loc=8).mean() > 0.995  # on the lowest of the five it is 5/6
    assert norm.sf(thresholds).mean() < 0.001


@pytest.mark.parametrize("dtype", [np.float64, np.float32, np.float16])
def test_neighbouring_floats_stay_on_their_own_sides(dtype):
    scores = np.array([0.5, np.nextafter(dtype(0.5), dtype(1))], dtype=dtype)
    assert (scores >= choose_threshold([0, 1], scores).threshold).tolist() == [False, True]


def test_costs_that_differ_only_by_rounding_tie():
    # Three misses at 0.1 come to 0.30000000000000004.
    assert choose_threshold([0, 1, 1, 1], [4, 3, 2, 1], cost_fp=0.3, cost_fn=0.1).tp == 0


@pytest.mark.parametrize("dtype", [np.float64, np.float32])
def test_applying_the_threshold_gives_the_reported_figures(dtype):
    rng = np.random.default_rng(0)
    y = rng.random(300) < 0.3
    scores = (rng.normal(size=300) + y).round(1).astype(dtype)
    choice = choose_threshold(y, scores)
    flagged = scores >= choice.threshold
    assert confusion_matrix(y, flagged).tolist() == [[choice.tn, choice.fp], [choice.fn, choice.tp]]
    expected = [score(y, flagged) for score in (precision_score, recall_score, f1_score)]
    assert [choice.precision, choice.recall, choice.f1] == pytest.approx(expected)


@pytest.mark.parametrize(
    "goal", [{}, {"recall": 0.75}, {"cost_fp": 100, "cost_fn": 1}, {"cost_fp": 1, "cost_fn": 100}]
)
def test_threshold_works_in_scikit_learns_wrapper(goal):
    X, y = np.c_[SCORES], np.array([0, 1, 1, 1, 0, 0, 1, 0])
    model = LogisticRegression().fit(X, y)
    choice = choose_threshold(y, model.predict_proba(X)[:, 1], **goal)
    wrapped = FixedThresholdClassifier(FrozenEstimator(model), threshold=choice.threshold)
    assert wrapped.fit(X, y).predict(X).sum() == choice.tp + choice.fp


WORDS = ["ham" if label else "spam" for label in Y]  # the positive class sorts first


@pytest.mark.parametrize(
    ("labels", "pos_label"),
    [
        (np.array(Y, dtype=bool), None),
        (np.array(Y, dtype=float), None),
        (2 * np.array(Y) - 1, None),
        (1 - np.array(Y), 0),
        (pd.Series(Y, dtype="Int64", index=range(8, 0, -1)), None),
        (WORDS, "ham"),
        (pd.Series(WORDS, dtype="category"), "ham"),
    ],
)
def test_any_spelling_of_the_labels_gives_the_same_choice(labels, pos_label):
    choice = choose_threshold(labels, pd.Series(SCORES), pos_label=pos_label)
    assert choice == ThresholdChoice(0.55, 3, 1, 1, 3)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"scores": [np.nan, *SCORES[1:]]}, "scores has missing"),
        ({"scores": [np.inf, *SCORES[1:]]}, "scores has infinite"),
        ({"scores": WORDS}, "scores must hold only numbers"),
        ({"scores": np.c_[SCORES, SCORES]}, r"scores .* predict_proba"),
        ({"scores": SCORES[1:]}, "y_true has 8, scores has 7"),
        ({"y_true": [], "scores": []}, "y_true is empty"),
        ({"y_true": [np.nan, *Y[1:]]}, "y_true has missing"),
        ({"y_true": [0] * 8}, "y_true must hold two classes, but holds 1"),
        ({"y_true": [2, *Y[1:]]}, "y_true must hold two classes"),
        ({"y_true": SCORES, "scores": Y}, "y_true must hold two classes"),
        ({"y_true": WORDS}, "y_true .* pos_label"),
        ({"y_true": np.add(Y, 1)}, "y_true .* pos_label"),
        ({"y_true": WORDS, "pos_label": "Ham"}, "labels 'ham', 'spam': say which is positive"),
        ({"precision": 90}, "precision must be a share"),
        ({"recall": 0}, "recall must be a share"),
        ({"recall": np.nan}, "recall must be a share"),
        ({"recall": 0.5, "confidence": 1}, "confidence must be a share"),
        ({"confidence": 0.95}, "confidence applies to a target"),
        ({"cost_fp": 1, "cost_fn": 1, "confidence": 0.95}, "confidence applies to a target"),
        ({"precision": 0.5, "recall": 0.5}, "one goal only"),
        ({"recall": 0.5, "cost_fn": 1}, "one goal only"),
        ({"cost_fp": 1}, "cost_fn must be"),
        ({"cost_fp": -1, "cost_fn": 1}, "cost_fp must be"),
        ({"cost_fp": 1, "cost_fn": np.nan}, "cost_fn must be"),
    ],
)
def test_bad_input_is_named(change, message):
    with pytest.raises(ValueError, match=message):
        choose_threshold(**{"y_true": Y, "scores": SCORES, **change})

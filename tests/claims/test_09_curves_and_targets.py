"""Lesson 09's claims, on other seeds and sizes than the lesson's."""

import numpy as np
import pytest
from sklearn.metrics import precision_recall_curve, roc_auc_score

from helpers.thresholds import choose_threshold
from support.notebooks import definitions

lesson = definitions("09")


def test_recall_never_rises_with_the_threshold_but_precision_can_fall():
    for seed in range(20):
        y, scores = lesson.make_scores(200, 0.3, seed)
        scores = scores.round(1)
        table = lesson.sweep(y, scores)
        precision, recall, _ = precision_recall_curve(y, scores)
        np.testing.assert_allclose(table[["precision", "recall"]].T, [precision[:-1], recall[:-1]])
        assert table["recall"].is_monotonic_decreasing
        assert not table["precision"].is_monotonic_increasing


@pytest.mark.parametrize("prevalence", [0.5, 0.1, 0.01])
def test_prevalence_moves_precision_by_the_formula_and_leaves_the_auc(prevalence):
    samples = [lesson.make_scores(20_000, prevalence, seed) for seed in range(1, 11)]
    precision = np.mean([y[scores >= lesson.T_90].mean() for y, scores in samples])
    assert precision == pytest.approx(lesson.true_precision(lesson.T_90, prevalence), rel=0.07)
    assert np.mean([roc_auc_score(*sample) for sample in samples]) == pytest.approx(0.96, abs=0.01)


def share_holding(goal, n, confidence):
    samples = (lesson.make_scores(n, 0.2, 10_000 + seed) for seed in range(200))
    choices = (
        choose_threshold(*sample, confidence=confidence, **{goal: 0.9}) for sample in samples
    )
    t = np.array([choice.threshold for choice in choices])
    return np.mean(
        (lesson.true_recall(t) if goal == "recall" else lesson.true_precision(t, 0.2)) >= 0.9
    )


@pytest.mark.parametrize("goal", ["recall", "precision"])
@pytest.mark.parametrize("n", [4000, 8000])
def test_an_exact_target_holds_half_the_time_and_a_margin_mends_it(goal, n):
    assert 0.38 < share_holding(goal, n, None) < 0.62
    assert share_holding(goal, n, 0.95) >= 0.92  # 0.95 less two standard errors


@pytest.mark.parametrize(("target", "fewest"), [(0.9, 29), (0.99, 299)])
def test_fewest_positives_that_can_support_a_promise(target, fewest):
    assert lesson.positives_to_keep(fewest - 1, target, 0.95) is None
    assert lesson.positives_to_keep(fewest, target, 0.95) == fewest


def test_separate_tests_make_false_promises_and_the_helper_does_not():
    pools = np.random.default_rng(1).random((300, 1000)) < 0.89
    assert np.mean([lesson.passes_some_test(pool) for pool in pools]) > 0.08
    assert np.mean([lesson.helper_promises(pool) for pool in pools]) <= 0.05


def test_the_helper_applies_the_lessons_rule_for_recall():
    for seed in range(10):
        y, scores = lesson.make_scores(2000, 0.05, seed)
        choice = choose_threshold(y, scores, recall=0.9, confidence=0.95)
        assert choice.tp == lesson.positives_to_keep(y.sum(), 0.9, 0.95)

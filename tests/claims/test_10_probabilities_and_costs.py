"""Lesson 10's claims, on other seeds and folds than the lesson's. The test mail is not used."""

import numpy as np
import pandas as pd
import pytest
from scipy.sparse.csgraph import connected_components
from scipy.special import expit, logit
from sklearn.calibration import CalibratedClassifierCV
from sklearn.feature_extraction.text import CountVectorizer, TfidfVectorizer
from sklearn.metrics import brier_score_loss
from sklearn.model_selection import PredefinedSplit, cross_val_predict

from helpers.datasets import load_spam
from helpers.thresholds import choose_threshold
from support.homework import EXERCISES
from support.notebooks import definitions

lesson = definitions("10")
X_NEW, Y_NEW, Q_NEW = lesson.make_rows(50_000, np.random.default_rng(100))


@pytest.mark.parametrize("cost_fn", [1 / 9, 1 / 2, 1, 4, 19])
def test_no_threshold_on_the_true_probability_does_much_better_than_the_formula(cost_fn):
    costs = {"cost_fp": 1, "cost_fn": cost_fn}
    formula, searched = (
        lesson.mean_cost(Y_NEW, t <= Q_NEW, **costs)
        for t in (lesson.threshold_for(**costs), choose_threshold(Y_NEW, Q_NEW, **costs).threshold)
    )
    assert searched <= formula < 1.02 * searched


def test_platt_scaling_undoes_a_known_distortion():
    assert lesson.fit_platt(3 * logit(Q_NEW) + 1.5, Y_NEW) == pytest.approx((1 / 3, -0.5), abs=0.03)


def test_an_overfitted_model_is_overconfident_and_calibration_lowers_its_brier_score():
    for seed in range(100, 120):
        rng = np.random.default_rng(seed)
        model = lesson.overfitted(*lesson.make_rows(150, rng)[:2])
        X_cv, y_cv, _ = lesson.make_rows(500, rng)
        a, b = lesson.fit_platt(model.decision_function(X_cv), y_cv)
        z = model.decision_function(X_NEW)
        assert 0 < a < 1
        assert np.mean((expit(a * z + b) - Y_NEW) ** 2) < np.mean((expit(z) - Y_NEW) ** 2)


def test_a_brier_score_is_low_only_beside_its_baseline():
    rare = (np.arange(10_000) < 100).astype(int)
    useless = brier_score_loss(rare, np.full(len(rare), 0.01))
    assert useless == pytest.approx(0.0099)
    best_possible, prevalence = brier_score_loss(Y_NEW, Q_NEW), Y_NEW.mean()
    assert 10 * useless < best_possible < 0.6 * prevalence * (1 - prevalence)


def test_calibrating_and_searching_tie_and_both_beat_raw_scores():
    cost = pd.DataFrame(lesson.compare_ways(seed, X_NEW, Y_NEW) for seed in range(200, 230)).mean()
    assert cost["calibrated, formula"] == pytest.approx(cost["search on validation"], rel=0.06)
    assert 1.2 * cost["calibrated, formula"] < cost["raw, formula"] < cost["raw, 0.5"]
    assert cost["raw, formula"] > lesson.mean_cost(Y_NEW, 1, **lesson.COSTS)  # flag every row


@pytest.fixture(scope="module")
def spam():
    mail = load_spam().query("split != 'test'")
    counts = CountVectorizer(analyzer=lesson.words_and_marks).fit_transform(
        lesson.documents_of(mail)
    )
    return counts, mail["is_spam"].to_numpy(), mail["cluster"].to_numpy()


def out_of_fold(counts, y, folds):
    return cross_val_predict(
        lesson.FINAL, counts, y, cv=PredefinedSplit(folds), method="decision_function"
    )


def on_three_deals(counts, y, groups):
    """Return the out-of-fold scores for three ways of dealing the groups into folds."""
    deals = (np.random.default_rng(seed).integers(5, size=groups.max() + 1) for seed in range(3))
    return [out_of_fold(counts, y, folds[groups]) for folds in deals]


@pytest.fixture(scope="module")
def scores(spam):
    return on_three_deals(*spam)


@pytest.mark.parametrize("deal", range(3))
def test_the_threshold_from_costs_makes_more_mistakes_on_mail_and_costs_less(spam, scores, deal):
    y, z = spam[1], scores[deal]
    a, b = lesson.fit_platt(z, y)
    assert a > 1
    usual, ours = (expit(a * z + b) >= t for t in (0.5, lesson.threshold_for(**lesson.MAIL_COSTS)))
    assert np.sum(ours != y) > np.sum(usual != y)
    costs = [lesson.mean_cost(y, blocked, **lesson.MAIL_COSTS) for blocked in (usual, ours)]
    assert costs[1] < 0.8 * costs[0]


def blocked_at(z, y):
    a, b = lesson.fit_platt(z, y)
    return expit(a * z + b) >= lesson.T_BLOCK


def test_direct_mail_is_blocked_most_and_spam_with_no_loose_copy_is_caught_less(spam, scores):
    counts, y, clusters = spam
    mail = load_spam().query("split != 'test'")
    weighting = TfidfVectorizer(analyzer=lesson.words, sublinear_tf=True, dtype=np.float32)
    rows = weighting.fit_transform(lesson.documents_of(mail))
    loose = (rows @ rows.T).toarray() >= 0.7
    in_another_fold = (loose & (clusters[:, None] % 5 != clusters % 5)).any(axis=1)
    assert in_another_fold[y == 1].mean() == pytest.approx(1 / 5, abs=0.02)

    _, families = connected_components(loose | (clusters[:, None] == clusters))
    ours, stricter = (
        np.array([blocked_at(z, y) for z in each])
        for each in (scores, on_three_deals(counts, y, families))
    )
    assert ours[:, y == 1].mean() - stricter[:, y == 1].mean() == pytest.approx(0.02, abs=0.007)

    direct = (mail["source"] == "direct").to_numpy()
    for blocked in ours:
        assert blocked[direct & (y == 0)].mean() > 5 * blocked[y == 0].mean()


def test_one_scikit_learn_call_builds_the_same_filter(spam):
    counts, y, clusters = (part[::4] for part in spam)
    a, b = lesson.fit_platt(out_of_fold(counts, y, clusters % 5), y)
    library = CalibratedClassifierCV(lesson.FINAL, cv=PredefinedSplit(clusters % 5), ensemble=False)
    unseen = spam[0][1::4]
    ours = expit(a * lesson.clone(lesson.FINAL).fit(counts, y).decision_function(unseen) + b)
    assert np.abs(library.fit(counts, y).predict_proba(unseen)[:, 1] - ours).mean() < 0.01


def test_the_model_is_the_one_that_lesson_07_chose():
    chosen = definitions("07")
    assert repr(lesson.FINAL) == repr(chosen.IMPROVED)
    text = "Earn $$$$ NOW!!! Café, 50% off"
    assert lesson.words_and_marks(text) == chosen.words_and_marks(text)


@pytest.mark.parametrize("kept_of_each_class", [(1, 0.1), (0.2, 1)])
def test_the_formula_for_another_prevalence_restores_calibration(kept_of_each_class):
    kept = np.random.default_rng(1).random(len(Y_NEW)) < np.take(kept_of_each_class, Y_NEW)
    y, q = Y_NEW[kept], Q_NEW[kept]
    corrected = EXERCISES["at_new_prevalence"].reference(q, Y_NEW.mean(), y.mean())
    assert lesson.fit_platt(logit(corrected), y) == pytest.approx((1, 0), abs=0.1)
    assert abs(q.mean() - y.mean()) > 0.1

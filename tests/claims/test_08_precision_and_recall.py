"""Lesson 08's claims, on splits that the lesson does not use."""

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import confusion_matrix, precision_recall_fscore_support

from helpers.datasets import load_thyroid
from helpers.thresholds import choose_threshold
from support.notebooks import definitions

lesson = definitions("08")


def repeat(columns, n_splits):
    thyroid = load_thyroid()
    X, y = thyroid[columns].to_numpy(), (thyroid["diagnosis"] == 1).to_numpy(dtype=int)
    results = pd.DataFrame(lesson.one_split(X, y, 1000 + seed) for seed in range(n_splits))
    return results.assign(trapped=results["screening accuracy"] < 1 - y.mean())


@pytest.fixture(scope="module")
def tt4_alone():
    return repeat(["tt4"], 100)


def test_the_measures_by_hand_are_scikit_learns():
    rng = np.random.default_rng(0)
    for share_flagged in [0, 1, *rng.random(20)]:
        y, predicted = rng.random(50) < 0.3, rng.random(50) < share_flagged
        tp, fp, fn, tn = lesson.count(y, predicted)
        assert confusion_matrix(y, predicted).tolist() == [[tn, fp], [fn, tp]]
        ours = [measure(y, predicted) for measure in (lesson.precision, lesson.recall, lesson.f1)]
        theirs = precision_recall_fscore_support(
            y, predicted, average="binary", zero_division=np.nan
        )
        assert ours == pytest.approx(theirs[:3], nan_ok=True)


def test_most_of_the_gain_from_tuning_does_not_reach_the_test_rows(tt4_alone):
    assert tt4_alone["validation gain"].min() >= 0
    assert tt4_alone["test gain"].mean() < tt4_alone["validation gain"].mean() / 2
    assert 0.35 < (tt4_alone["test gain"] > 0).mean() < 0.7


def test_screening_on_one_blood_test_loses_on_accuracy_to_always_no(tt4_alone):
    assert tt4_alone["trapped"].mean() > 0.75


def test_the_trap_all_but_disappears_with_all_the_columns():
    assert repeat(load_thyroid().columns.drop("diagnosis"), 30)["trapped"].mean() < 0.15


def test_f1_punishes_a_further_miss_twice_as_much_as_a_further_false_alarm():
    def f1(tp, fp, fn):
        return lesson.f1(np.repeat([1, 0, 1], [tp, fp, fn]), np.repeat([1, 1, 0], [tp, fp, fn]))

    losses = [f1(16, 1, 17) - f1(*counts) for counts in [(16, 2, 17), (15, 1, 18)]]
    assert losses == pytest.approx([0.013, 0.028], abs=0.0005)


@pytest.mark.parametrize("rarity", [2, 5, 20])
def test_on_true_probabilities_the_best_threshold_is_half_the_best_f1(rarity):
    rng = np.random.default_rng(rarity)
    q = rng.beta(0.5, rarity, 200_000)
    choice = choose_threshold(rng.random(len(q)) < q, q)
    assert choice.threshold == pytest.approx(choice.f1 / 2, abs=0.025)

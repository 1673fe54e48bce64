"""Lesson 18's claims, on the lesson's own code and on splits that the lesson does not use."""

import re
from itertools import combinations

import numpy as np
import pandas as pd
import pytest
from sklearn.model_selection import train_test_split

from helpers.datasets import load_sms, load_sms_scores
from support.notebooks import definitions

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def lesson():
    return definitions("18")


@pytest.fixture(scope="module")
def halves():
    scores = load_sms_scores()
    sms = load_sms().loc[scores.index]
    texts, y = sms["text"].to_numpy(), sms["is_spam"].to_numpy()
    return [
        train_test_split(scores, texts, y, test_size=0.5, stratify=y, random_state=seed)[::2]
        for seed in range(1, 7)
    ]


def mistakes(lesson, S, y):
    return S.apply(lambda s: lesson.out_of_fold(s.to_numpy(), y)).ne(y, axis=0)


def test_the_winner_among_prompts_that_only_guess_looks_good_and_is_not(lesson):
    S, y = np.random.default_rng(0).normal(size=(2000, 24)), np.arange(2000) % 2
    reported, fair = lesson.winners_errors(S, y, 20, repeats=50)
    assert reported[-1] < 0.25 < reported[0] < 0.4
    assert fair == pytest.approx(0.5, abs=0.01)


@pytest.mark.parametrize(("d", "q"), [(0.01, 0.1), (0.02, 0.05), (0.03, 0.3), (0.05, 0.2)])
def test_the_formulas_size_gives_a_power_of_80_percent(lesson, d, q):
    n = round(8 * q / d**2)
    assert lesson.power(d, q, n, seed=1) == pytest.approx(0.8, abs=0.03)
    assert lesson.power(d, q, n // 4, seed=1) < 0.35
    assert lesson.power(0, q, n, seed=1) < 0.035


@pytest.mark.parametrize(
    ("recall", "false_rate", "helps"), [(0.8, 0.01, True), (0.99, 0.08, True), (0.6, 0.5, False)]
)
def test_labels_remove_any_judges_bias_but_only_a_good_judge_saves_labels(
    lesson, recall, false_rate, helps
):
    y = (np.arange(4000) < 1000).astype(int)
    judge = (np.random.default_rng(0).random(4000) < np.where(y, recall, false_rate)).astype(int)
    found = lesson.many_studies(judge, y, seed=1).groupby("method").mean()
    assert found.loc["judge alone", "coverage"] < 5
    assert found.loc["corrected", "estimate"] == pytest.approx(25, abs=0.6)
    assert 88 < found.loc["corrected", "coverage"] < 98
    assert (found.loc["corrected", "margin"] < found.loc["labels alone", "margin"]) == helps


def test_the_wording_matters_more_than_the_size(lesson, halves):
    for S, _, y in halves:
        auc = np.reshape([lesson.roc_auc_score(y, S[name]) for name in S], (2, 12))
        other_prompt = np.mean([abs(a - b) for a, b in combinations(auc.T, 2)])
        assert other_prompt > 1.2 * np.mean(abs(auc[0] - auc[1]))
        assert np.ptp(auc, axis=1).min() > 0.25
        assert np.ptp(np.median(auc, axis=1)) < 0.08


def test_a_chosen_threshold_beats_the_own_answer_and_the_leader_is_not_alone(lesson, halves):
    for S, _, y in halves:
        wrong, own = mistakes(lesson, S, y), (S >= 0).ne(y, axis=0).mean()
        assert own.median() == pytest.approx(0.25, abs=0.01)
        assert wrong.mean().median() < own.median()
        assert wrong["small 12"].mean() < own["small 12"] - 0.04
        assert (lesson.resampled_ranks(wrong).quantile(0.025) < 2).sum() >= 2


def test_more_prompts_help_but_help_the_report_more(lesson, halves):
    for seed, (S, _, y) in enumerate(halves):
        reported, fair = lesson.winners_errors(S.to_numpy(), y, 20, repeats=60, seed=seed)
        assert 0 < fair[0] - fair[-1] < reported[0] - reported[-1]
        assert fair[-1] > 2.5 * reported[-1]
        with_more = lesson.winners_errors(S.to_numpy(), y, 200, repeats=20, seed=seed)[:, -1]
        assert 0 < with_more[1] - with_more[0] < (fair[-1] - reported[-1]) / 2


def errors_of_both(lesson, halves, n, repeats):
    runs = [
        run
        for seed, (S, texts, y) in enumerate(halves)
        for run in lesson.both_methods(S.to_numpy(), texts, y, n, repeats, seed)
    ]
    return pd.DataFrame(runs)[["language model", "bag of words"]].mean()


@pytest.mark.parametrize(("n", "low", "high"), [(20, 1, 1.3), (40, 0.7, 1.1), (100, 0, 0.65)])
def test_bag_of_words_starts_behind_and_is_far_ahead_with_100_labels(lesson, halves, n, low, high):
    asked, trained = errors_of_both(lesson, halves, n, repeats=5)
    assert low < trained / asked < high


def test_the_masks_help_bag_of_words_but_it_wins_without_them(lesson, halves):
    mask = re.compile(r"\[(phonenumber|number|link|emailaddress)\]|&lt;\S*&gt;")
    bare = [(S, np.array([mask.sub(" ", text) for text in texts]), y) for S, texts, y in halves]
    asked, without = errors_of_both(lesson, bare, 100, repeats=2)
    assert errors_of_both(lesson, halves, 100, repeats=2)["bag of words"] < without < asked
    for _, texts, y in halves:
        assert np.mean(["[phonenumber]" in text for text in texts[y == 1]]) > 1 / 3

"""Lesson 16's claims, on the lesson's own code and on seeds that the lesson does not use."""

import numpy as np
import pandas as pd
import pytest
from scipy import stats
from sklearn.datasets import load_diabetes

from support.notebooks import definitions


@pytest.fixture(scope="module")
def lesson():
    return definitions("16")


def shares(lesson, samples, choose=None):
    return np.array([lesson.stability(choose or lesson.first_columns, *s, 8) for s in samples])


def test_most_of_what_cross_validated_lasso_keeps_is_false_and_never_the_same(lesson):
    kept = np.array([lesson.lasso_choice(*lesson.make_sample(seed)) for seed in range(100, 115)])
    assert kept[:, ~lesson.USEFUL].sum() > 2 * kept[:, lesson.USEFUL].sum() > 2 * 4 * len(kept)
    assert len(np.unique(kept, axis=0)) == len(kept)


def test_stability_keeps_within_the_bound_and_pays_with_the_weak_columns(lesson):
    found = shares(lesson, [lesson.make_sample(seed) for seed in range(100, 130)])
    for threshold in lesson.THRESHOLDS:
        false_choices = (found[:, ~lesson.USEFUL] >= threshold).sum(axis=1).mean()
        assert false_choices < lesson.bound(7, 100, threshold) / 4
    kept = (found >= 0.75).mean(axis=0)
    assert kept[:2].min() > 0.85
    assert kept[4] < 0.15


def test_the_bound_also_holds_on_pure_noise_where_every_choice_is_false(lesson):
    samples = [lesson.make_sample(seed, np.zeros(100)) for seed in range(100, 120)]
    assert max(lesson.first_columns(*sample).sum() for sample in samples) == 7
    assert 0 < (shares(lesson, samples) >= 0.6).sum(axis=1).mean() < lesson.bound(7, 100, 0.6)


def test_a_stand_in_is_usually_stable(lesson):
    samples = {seed: lesson.make_sample(seed) for seed in range(100, 115)}
    found = shares(lesson, [(lesson.with_stand_in(X, s), y) for s, (X, y) in samples.items()])
    assert np.mean(found[:, -1] >= 0.75) > 0.7


def test_a_column_and_its_near_copy_divide_the_choices(lesson):
    samples = [lesson.make_sample(seed) for seed in range(100, 110)]
    for X, _ in samples:
        X[:, -1] = X[:, 0] + 0.01 * X[:, -1]
    found = shares(lesson, samples)[:, [0, -1]]
    assert found.sum(axis=1).mean() == pytest.approx(1, abs=0.15)
    assert (found < 0.75).all(axis=1).any()


def test_groups_keep_within_their_bound(lesson):
    samples = [lesson.make_sample(seed, lesson.GROUP_BETA) for seed in range(100, 110)]
    stable = shares(lesson, samples, lesson.first_groups) >= 0.75
    assert stable[:, 3:].sum(axis=1).mean() < lesson.bound(4, 25, 0.75) / 4
    assert stable[:, :2].mean() >= 0.85 > stable[:, 2].mean()


@pytest.mark.parametrize("seed", range(1, 5))
def test_the_same_four_measurements_are_stable_among_any_decoys(lesson, seed):
    X, y = load_diabetes(return_X_y=True, as_frame=True, scaled=False)
    rows = np.random.default_rng(seed).permutation(len(y))  # which gives other halves too
    table = lesson.with_decoys(X.to_numpy()[rows], seed)
    stable = np.flatnonzero(
        lesson.stability(lesson.first_columns, table, y.to_numpy()[rows]) >= 0.75
    )
    assert stable.tolist() == [X.columns.get_loc(name) for name in ("bmi", "bp", "s3", "s5")]


def test_the_luckiest_decoy_nearly_always_beats_sex_and_often_s6(lesson):
    X, y = load_diabetes(return_X_y=True, as_frame=True, scaled=False)
    found = pd.DataFrame(lesson.against_decoys(X, y.to_numpy(), seed) for seed in range(100, 120))
    wins = found.gt(found["decoy"], axis=0).mean()
    assert wins["sex"] <= 0.15
    assert 0.2 < wins["s6"] < 0.8
    assert (wins[["bmi", "bp", "s3", "s5"]] == 1).all()


def test_p_values_on_noise_are_even_unless_the_same_rows_chose_the_columns(lesson):
    runs = [lesson.three_ways(*lesson.make_sample(s, np.zeros(100))) for s in range(1000, 1150)]
    fixed, same_rows, other_half = (np.concatenate(way) for way in zip(*runs, strict=True))
    assert np.mean(same_rows < 0.05) > 0.55
    for values in fixed, other_half:
        assert np.mean(values < 0.05) == pytest.approx(0.05, abs=0.02)
        assert stats.kstest(values, "uniform").statistic < 0.06


def test_the_relaxed_lasso_is_near_the_better_method_at_low_and_at_high_noise(lesson):
    low, high = (
        pd.DataFrame([lesson.contest(noise, seed) for seed in range(100, 140)]).mean()
        for noise in (0.5, 4)
    )
    assert low["relaxed Lasso"] < (low["best subset"] + low["Lasso"]) / 2 < low["Lasso"]
    assert high["relaxed Lasso"] < (high["best subset"] + high["Lasso"]) / 2 < high["best subset"]

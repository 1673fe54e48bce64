"""Lesson 15's claims, on seeds that the lesson does not show."""

import numpy as np
import pytest

from support.notebooks import definitions

lesson = definitions("15")
TRUTH = lesson.quartic(lesson.GRID)
every_start = pytest.mark.parametrize("start", [200, 300, 400])


def parts(fits):
    return np.array(lesson.error_parts(fits, TRUTH))


@every_start
def test_depth_trades_bias_for_variance_up_to_the_noise(start):
    seeds = range(start, start + 30)
    shallow, best, full = (parts(lesson.many_fits(lesson.tree(d), seeds)) for d in (2, 5, None))
    assert shallow[0] > 10 * best[0]
    assert best.sum() < 0.6 * min(shallow.sum(), full.sum())
    assert full[1] == pytest.approx(lesson.NOISE**2, rel=0.15)


@every_start
def test_bagging_halves_the_variance_and_boosting_beats_it_until_it_overfits(start):
    samples = [lesson.make_data(seed) for seed in range(start, start + 8)]
    trees = np.array([lesson.bootstrap_trees(*each, 25, k) for k, each in enumerate(samples)])
    one, many = parts(trees[:, 0]), parts(trees.mean(axis=1))
    assert 0.4 < many[1] / one[1] < 0.65
    assert many[0] < 0.002

    boosted = np.array([lesson.stages(*each, rounds=80) for each in samples])
    early, best, late = (parts(boosted[:, k]) for k in (2, 20, 79))
    assert early[0] > 10 * best[0]
    assert best.sum() < min(late.sum(), many.sum())


@every_start
def test_a_forest_varies_less_than_bagging_and_bagging_less_than_a_tree(start):
    models = lesson.tree(), lesson.forest(6, trees=20), lesson.forest(1, trees=20)
    one, bagging, forest = (lesson.six_column_parts(m, range(start, start + 6)) for m in models)
    assert one[1] > 3 * bagging[1]
    assert bagging[1] > 1.3 * forest[1]
    assert sum(forest) < sum(bagging)


@pytest.mark.parametrize("n", [100, 1000])
def test_a_forests_training_error_is_a_seventh_of_its_validation_error(n):
    J_train, J_cv = np.mean([lesson.forest_errors(n, seed) for seed in range(10, 14)], axis=0)
    assert 0.12 < J_train / J_cv < 0.18


@pytest.mark.parametrize("seed", [1, 2, 3])
def test_combined_trees_beat_one_on_the_cars(seed):
    boosting = lesson.GradientBoostingRegressor(max_depth=2, random_state=0)
    one, *others = (
        lesson.car_errors(m, seed)[1] for m in (lesson.tree(), lesson.forest(2), boosting)
    )
    assert max(others) < 0.8 * one


@every_start
def test_the_error_peaks_at_as_many_columns_as_rows_unless_there_is_a_penalty(start):
    seeds = range(start, start + 20)
    errors = {p: lesson.median_error(lesson.least_norm, p, seeds) for p in lesson.COLUMNS}
    assert max(errors, key=errors.get) == 20
    assert errors[20] > 1000
    assert errors[1000] < 0.1
    assert max(lesson.median_error(lesson.tuned_ridge, p, seeds) for p in (17, 20, 23)) < 0.1


def test_waves_of_one_size_fit_the_rows_and_learn_nothing():
    X, y = lesson.make_data(seed=0, n=20)
    sizes = np.arange(1, 1001)
    beta = lesson.least_norm(lesson.waves(X, 1000) * sizes, y)
    assert lesson.waves(X, 1000) * sizes @ beta == pytest.approx(y)
    assert np.median(abs(lesson.waves(lesson.GRID, 1000) * sizes @ beta)) < 0.03


def test_real_mail_has_the_peak_and_the_widest_filter_is_best():
    table = lesson.spam_table()
    for seed in range(10, 14):
        least_norm, logistic = np.transpose(lesson.spam_errors(*table, seed, [50, 100, 200, 3000]))
        assert least_norm[2] > 0.3
        assert least_norm.argmin() == 3
        assert logistic[2] < 0.12

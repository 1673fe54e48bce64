from collections import Counter

import numpy as np
import pytest
from numpy.polynomial import Legendre

from support.notebooks import definitions

lesson = definitions("05")


@pytest.fixture(scope="module")
def trials():
    return lesson.try_remedies(lesson.MATCHED | lesson.MISMATCHED, seeds=range(100, 125))


@pytest.mark.parametrize("degree", [2, 4, 12])
@pytest.mark.parametrize("n", [15, 60, 240])
def test_both_errors_follow_the_formulas(degree, n):
    x = lesson.measure_twice(n, repeats=1)[0][:, 0]
    truth = lesson.quartic(x)
    level = np.mean((Legendre.fit(x, truth, degree)(x) - truth) ** 2) + lesson.NOISE**2
    variance = (degree + 1) / n * lesson.NOISE**2
    J_train, J_cv = np.hstack([lesson.simulated_errors(degree, n, seed) for seed in range(1, 6)])
    for errors, formula in [(J_train, level - variance), (J_cv, level + variance)]:
        assert errors.mean() == pytest.approx(formula, abs=4 * errors.std() / len(errors) ** 0.5)


def test_most_pilots_diagnose_and_forecast_rightly():
    for settings, diagnosis, opposite, helps in [
        (lesson.LINE, "high bias", "high variance", False),
        (lesson.CUBIC, "high variance", "high bias", True),
    ]:
        readings = lesson.readings(settings, range(100, 116))
        diagnoses = Counter(reading.diagnosis for reading in readings)
        forecasts = Counter(reading.more_data_helps for reading in readings)
        assert min(diagnoses[diagnosis], forecasts[helps]) > len(readings) / 2
        assert diagnoses[opposite] == diagnoses["both"] == forecasts[not helps] == 0


def test_the_fall_and_gap_by_eye_are_the_helpers_on_a_power_law():
    sizes = np.array([25, 50, 100])
    cv = np.outer(100 / np.sqrt(sizes), [0.99, 1.01])
    reading = lesson.read_learning_curve(sizes, 0.3 * cv, cv, target=1)
    assert lesson.fall_and_gap(sizes, 0.3 * cv, cv) == pytest.approx((reading.fall, reading.gap))


def test_noise_gives_the_memoriser_a_wide_gap_and_seldom_high_variance():
    readings = list(lesson.readings_of_noise(lesson.pilot_study(1), range(100, 160)))
    assert min(reading.gap for reading in readings) > 0.9
    assert np.mean([reading.diagnosis == "memorises" for reading in readings]) >= 0.9


def test_of_the_three_other_models_more_cars_help_only_the_stiff_one():
    falls = {}
    for name in lesson.OTHERS:
        tables = (lesson.CARS.sample(frac=1, random_state=seed) for seed in range(6))
        curves = [lesson.other_curve(name, cars, [78, 313])[2] for cars in tables]
        few, many = np.mean(curves, axis=(0, 2))
        falls[name] = 1 - many / few
    assert max(falls["A"], falls["B"]) < 0.1 < 0.35 < falls["C"]


def test_more_rows_bring_the_cubic_to_the_target_and_leave_the_line(trials):
    before, after = (errors.median().xs("4 times the rows", level=1) for errors in trials)
    assert after["cubic"] < lesson.TARGET < before["cubic"] / 1.5
    assert after["line"] > 0.9 * before["line"] > 2 * lesson.TARGET


def test_matched_remedies_help_and_only_one_mismatched_one_does(trials):
    before, after = trials
    ratios = after / before
    assert (ratios[list(lesson.MATCHED)].median() < 0.9).all()
    assert ((ratios[list(lesson.MATCHED)] < 1).mean() >= 0.8).all()
    mismatched = ratios[list(lesson.MISMATCHED)].median()
    assert list(mismatched.index[mismatched <= 0.9]) == [("stiff cubic", "4 times the rows")]


def test_year_and_weight_are_far_better_than_a_typical_pair():
    pairs = lesson.J_cv_of_pairs(range(100, 108))
    assert pairs.idxmin() == ("weight", "model_year")
    assert pairs.median() > 1.5 * pairs.min()


def test_more_rows_lower_both_errors_of_the_stiff_cubic():
    _, J_train, J_cv = lesson.curve_of(lesson.CARS, lesson.MODELS["stiff cubic"], [40, 120, 313])
    assert (np.diff(J_train.mean(axis=1)) < 0).all()
    assert (np.diff(J_cv.mean(axis=1)) < 0).all()

import numpy as np
import pandas as pd
import pytest
from sklearn.datasets import load_digits

from helpers.datasets import load_auto_mpg, load_seattle_weather
from support.notebooks import definitions

lesson = definitions("01")
SEEDS = range(1000, 1060)  # none of them is used in the lesson


def test_training_error_flatters_and_ranks_the_models_wrongly():
    line, memoriser = (
        pd.DataFrame(lesson.old_and_new(model, seed) for seed in SEEDS).mean()
        for model in lesson.MODELS.values()
    )
    assert memoriser["training rows"] == 0 < line["training rows"] < 1 < line["new rows"] < 1.15
    assert memoriser["new rows"] == pytest.approx(2, abs=0.15)


def test_the_cars_in_file_order_score_worse_than_shuffled():
    cars = load_auto_mpg()
    X, y = cars[["horsepower", "weight"]].to_numpy(), cars["mpg"].to_numpy()
    errors = [lesson.validation_error(X, y, lesson.cut(lesson.shuffled(len(y), s))) for s in SEEDS]
    assert lesson.validation_error(X, y, lesson.cut(np.arange(len(y)))) > np.quantile(errors, 0.95)


def test_sorted_rows_ruin_sgd():
    pixels, digits = load_digits(return_X_y=True)
    rates = pd.DataFrame(lesson.sgd_error_rates(pixels / 16, digits, seed) for seed in SEEDS[:12])
    assert rates["shuffled"].max() < 0.25 < 0.5 < rates["sorted by digit"].min()


def test_only_stratifying_always_puts_the_rare_class_in_the_test_set():
    assert {lesson.ill_in_test(seed, stratify=True) for seed in SEEDS} == {2}
    plain = np.array([lesson.ill_in_test(seed, stratify=False) for seed in range(1000, 1400)])
    assert np.mean(plain == 0) == pytest.approx(0.1, abs=0.045)


def test_shuffling_days_flatters_a_calendar_model_but_hardly_a_lagged_one():
    days = load_seattle_weather()
    highs, years = days["temp_max"].to_numpy(), days["date"].dt.year
    calendar, lagged = lesson.calendar_features(days), lesson.lagged_features(days)
    _, chained, future = lesson.three_errors(calendar, highs, years).values()
    assert chained == pytest.approx(future, abs=0.4)
    for seed in SEEDS[:8]:
        split = lesson.train_test_split(np.flatnonzero(years < 2015), random_state=seed)
        assert lesson.mean_miss(calendar, highs, *split) < future - 0.8
    shuffled, chained, _ = lesson.three_errors(lagged[2:], highs[2:], years[2:]).values()
    assert shuffled == pytest.approx(chained, abs=0.3)


def test_copies_hide_the_error_unless_they_are_grouped():
    source, errors = np.repeat(np.arange(200), 2), []
    for seed in SEEDS:
        X, y = (values[source] for values in lesson.make_data(200, seed))
        errors.append([lesson.memoriser_error(X, y, seed, groups) for groups in (None, source)])
    assert np.mean(errors, axis=0) == pytest.approx([0.4 * 2, 2], rel=0.12)


def test_tomorrow_like_today_beats_the_lagged_forest():
    days = load_seattle_weather()
    X, highs = lesson.lagged_features(days)[2:], days["temp_max"].to_numpy()[2:]
    years = days["date"].dt.year[2:]
    for year in (2013, 2014, 2015):
        past, future = np.flatnonzero(years < year), np.flatnonzero(years == year)
        assert np.abs(highs - X[:, 0])[future].mean() < lesson.mean_miss(X, highs, past, future)

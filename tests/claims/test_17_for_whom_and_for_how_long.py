"""Lesson 17's claims, on the lesson's own code and on seeds that the lesson does not use."""

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import roc_auc_score
from sklearn.tree import DecisionTreeRegressor

from support.notebooks import definitions

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def lesson():
    return definitions("17")


@pytest.fixture
def rng():
    return np.random.default_rng(100)


@pytest.fixture(scope="module")
def bank(lesson):
    calls = lesson.load_bank_calls()
    features = calls.drop(columns=["y", "date", "duration", "month", "contact"])
    return calls, pd.get_dummies(features, dtype=float), calls["y"] == "yes"


def halves(lesson, y, seed):
    return lesson.train_test_split(y.index, test_size=0.5, stratify=y, random_state=seed)


@pytest.mark.parametrize("seed", range(100, 108))
def test_the_banks_pooled_scores_hide_mortgages_and_months(lesson, bank, seed):
    calls, X, y = bank
    train, test = halves(lesson, y, seed)
    scores = lesson.classifier().fit(X.loc[train], y[train]).predict_proba(X.loc[test])[:, 1]
    found = scores[y[test]] >= np.median(scores[y[test]])
    has_mortgage = calls["housing"][test][y[test]] == "yes"
    with_one, without = (lesson.share_interval(found[r]) for r in (has_mortgage, ~has_mortgage))
    assert with_one.high + 0.15 < without.low
    b, within, between = lesson.auc_parts(y[test], scores, calls["date"].dt.to_period("M")[test])
    assert b * within + (1 - b) * between == pytest.approx(roc_auc_score(y[test], scores))
    assert b < 0.08
    assert 0.5 < within < between - 0.08
    by_month = y[test].groupby(calls["date"].dt.to_period("M")[test])
    pairs = by_month.sum() * (by_month.size() - by_month.sum())
    assert pairs[pairs.index.year == 2008].sum() > pairs.sum() / 2


def test_a_search_raises_false_alarms_and_both_cures_prevent_them(lesson, rng):
    equal = np.array([lesson.alarms(lesson.ALL_EQUAL, rng) for _ in range(2000)])
    plain, bonferroni, confirmed = equal.any(axis=2).mean(axis=0)
    assert equal[:, 0].mean() == pytest.approx(0.034, abs=0.002)
    assert plain == pytest.approx(1 - (1 - 0.034) ** 40, abs=0.03)
    assert 0 < bonferroni < 0.05
    assert 0 < confirmed < 0.05
    found = np.mean([lesson.alarms(lesson.ONE_BAD, rng) for _ in range(500)], axis=0)[:, 0]
    assert 0.5 < found[1] < found[2] < found[0]


def test_the_old_chance_is_the_true_one(lesson, rng):
    X, y = lesson.two_classes(0.2, rng, n=200_000)
    rows = pd.DataFrame({"y": y, "chance": lesson.old_chance(X)})
    means = rows.groupby(np.digitize(X[:, 0], [0, 1, 2, 3])).mean()
    assert np.allclose(means["y"], means["chance"], atol=0.01)


@pytest.mark.parametrize("seed", range(100, 106))
def test_what_is_seen_without_labels_does_not_tell_whether_the_model_is_right(lesson, seed):
    rng = np.random.default_rng(seed)
    X, y = lesson.two_classes(0.2, rng)
    model = lesson.classifier().fit(X, y)
    reports = (lesson.monitor(model, X, *rows) for rows in lesson.futures(rng).values())
    none, covariate, label, concept = reports
    for name in ["detector's AUC", "mean probability"]:
        assert (concept[name], label[name]) == (none[name], covariate[name])
    assert none["detector's AUC"] < 0.53 < 0.58 < covariate["detector's AUC"]
    assert covariate["mean probability"] == pytest.approx(covariate["prevalence"], abs=0.03)
    assert label["mean probability"] < label["prevalence"] - 0.1
    assert label["model's AUC"] == pytest.approx(none["model's AUC"], abs=0.025)
    assert concept["model's AUC"] < none["model's AUC"] - 0.15


@pytest.mark.parametrize("seed", range(100, 103))
def test_recent_rows_refit_best_and_only_match_the_baseline(lesson, bank, seed):
    calls, X, y = bank
    rows = calls.sample(frac=0.8, random_state=seed).index
    quarter = calls["date"].dt.to_period("Q")[rows]
    later = pd.period_range("2009Q1", "2010Q4", freq="Q")
    briers = pd.DataFrame(lesson.backtest(X.loc[rows], y[rows], quarter, now) for now in later)
    never, all_the_past, recent, baseline = briers.mean()
    assert never > all_the_past > recent
    assert recent == pytest.approx(baseline, abs=0.012)


@pytest.mark.parametrize(("n", "k"), [(9, 9), (12, 12), (19, 18), (50, 46), (69, 63)])
def test_exactly_k_of_the_places_are_covered(lesson, n, k):
    sizes = np.arange(n + 1.0)
    assert sum(new <= lesson.half_width(sizes[sizes != new]) for new in sizes) == k


def test_too_few_rows_give_an_infinite_range(lesson):
    assert lesson.half_width(np.arange(8.0)) == np.inf


def test_coverage_is_right_on_average_and_varies_less_with_more_rows(lesson, rng):
    line = lesson.LinearRegression().fit(*lesson.deliveries(200, rng)[:2])
    few, many = (lesson.coverages(line, n, rng) for n in (19, 999))
    assert [few.mean(), many.mean()] == pytest.approx([0.9, 0.9], abs=0.008)
    assert few.std() > 5 * many.std()


def test_a_width_for_each_group_repairs_the_groups_but_not_a_shift(lesson, rng):
    (one, each), shifted = (lesson.mean_coverages(rng, km).to_numpy() for km in (0, 4))
    assert one == pytest.approx([0.9, 0.975, 0.6], abs=0.02)
    assert each == pytest.approx([0.9, 0.9, 0.9], abs=0.015)
    assert shifted[:, 0].max() < 0.8
    assert shifted[1, 1] < shifted[0, 1]


def test_a_model_that_fits_every_row_gets_no_width_from_those_rows(lesson, rng):
    X, y, _ = lesson.deliveries(200, rng)
    assert lesson.half_width(lesson.absolute_errors(DecisionTreeRegressor().fit(X, y), X, y)) == 0


def test_the_range_for_bicycles_holds_in_its_year_and_fails_in_the_next(lesson):
    first, second = (days for _, days in lesson.load_bike_days().groupby("yr"))
    columns = ["temp", "hum", "windspeed", "weathersit", "workingday"]
    runs = np.array([lesson.bike_coverage(first, second, columns, s) for s in range(100, 130)])
    assert runs[:, 0].mean() == pytest.approx(0.9, abs=0.025)
    assert runs[:, 1].max() < 0.5

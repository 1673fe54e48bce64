import numpy as np
import pandas as pd
import pytest
from sklearn.model_selection import cross_val_score

from helpers.datasets import load_auto_mpg
from helpers.selection import one_standard_error
from support.notebooks import definitions

lesson = definitions("03")
SEEDS = range(1000, 1120)  # none of them is used in the lesson


@pytest.mark.parametrize("degree", [1, 4, 10])
def test_folds_by_hand_agree_with_scikit_learn(degree):
    X, y = lesson.make_data(48, seed=degree)
    folds = lesson.make_folds(48, k=5, seed=degree)
    assert sorted(np.concatenate([cv for _, cv in folds])) == list(range(48))
    scores = cross_val_score(lesson.polynomial(degree), X, y, cv=folds, scoring=lesson.MSE)
    assert lesson.fold_errors(degree, X, y, folds) == pytest.approx(-scores, rel=1e-6)


def test_folds_and_then_the_rule_find_the_quartic_more_often():
    results = pd.DataFrame(row for seed in SEEDS for row in lesson.one_repeat(seed))
    one, two, five, rule = (results["degree"] == 4).groupby(results["rule"], sort=False).mean()
    assert one < 0.5 < 0.55 < five < 0.8 < 0.88 < rule
    assert two == pytest.approx(five, abs=0.1)  # the number of folds is not what helps
    bad_pick = results.groupby("rule", sort=False)["error"].quantile(0.9).drop("2 folds, lowest")
    assert bad_pick.is_monotonic_decreasing


def test_the_rule_keeps_the_parabola_for_the_cars():
    cars, degrees = load_auto_mpg(), []
    X, y = cars[["horsepower"]].to_numpy(), cars["mpg"].to_numpy()
    for seed in SEEDS[:30]:
        errors = lesson.error_table(X, y, lesson.make_folds(len(y), k=5, seed=seed))
        assert lesson.simplest_within_one_se(errors) == one_standard_error(errors)
        degrees.append(lesson.DEGREES[one_standard_error(errors)])
    assert degrees.count(2) >= 24


def test_selecting_before_the_split_finds_skill_in_noise():
    tables = [lesson.make_noise(60, 2000, seed) for seed in SEEDS[:12]]
    assert max(lesson.select_then_validate(*table) for table in tables) < 0.3
    honest = np.mean([lesson.select_inside_each_round(*table) for table in tables])
    assert honest == pytest.approx(0.5, abs=0.08)


def test_nesting_removes_the_winners_flattery():
    errors = [lesson.winner_and_nested(*lesson.make_noise(60, 30, seed)) for seed in SEEDS]
    own, nested = np.mean(errors, axis=0)
    assert own < 0.4
    assert nested == pytest.approx(0.5, abs=0.03)


def test_only_the_bootstrap_claims_certainty_when_no_row_disagrees():
    zeros = np.zeros(200, dtype=int)
    assert lesson.bootstrap_interval(zeros) == (0, 0, 0)
    assert lesson.paired_interval(zeros, zeros, zeros).high > 0.005


@pytest.mark.parametrize("shape", lesson.MISSES)
def test_the_bootstrap_t_by_hand_is_the_helpers(shape):
    for losses in lesson.simulated_losses(lesson.MISSES[shape], n=200, repeats=3, seed=1):
        assert lesson.bootstrap_t_interval(losses) == pytest.approx(lesson.loss_interval(losses))


@pytest.mark.parametrize(
    ("shape", "least", "most"),
    [("normal", 0.93, 0.98), ("Laplace", 0.93, 0.98), ("lognormal", 0.8, 0.92)],
)
def test_the_bootstrap_t_covers_more_often_than_the_percentile_bootstrap(shape, least, most):
    test_sets = lesson.simulated_losses(lesson.MISSES[shape], n=80, repeats=800, seed=1)
    with_t = lesson.coverage(lesson.bootstrap_t_interval, test_sets)
    assert least < with_t < most
    assert lesson.coverage(lesson.bootstrap_interval, test_sets) < with_t - 0.01


def test_a_test_set_that_lacks_the_huge_misses_is_called_95_percent_and_often_fails():
    test_sets = lesson.simulated_losses(lesson.MISSES["lognormal"], n=80, repeats=800, seed=1)
    ordinary = np.array([lesson.interval_name(losses) == "95% interval" for losses in test_sets])
    assert 0.4 < lesson.coverage(lesson.bootstrap_t_interval, test_sets[ordinary]) < 0.62
    assert lesson.coverage(lesson.bootstrap_t_interval, test_sets[~ordinary]) > 0.95

"""Lab 2's diagnoses hold for other orders of the recipes."""

import numpy as np
import pytest
from sklearn.metrics import pairwise_distances, r2_score
from sklearn.model_selection import GroupKFold, cross_val_predict

from helpers.comparison import interval_name
from support.homework import EXERCISES
from support.masters import run_master

errors, log_age_model = (EXERCISES[n].reference for n in ("train_and_cv_errors", "log_age_model"))


@pytest.fixture(scope="module")
def lab():
    return run_master("lab2_bias_or_variance", until="folds")


def all_rows(lab, seed):
    concrete = lab["concrete"]
    X, y = concrete.drop(columns="strength").to_numpy(), concrete["strength"].to_numpy()
    return X, y, list(GroupKFold(5, shuffle=True, random_state=seed).split(X, y, concrete.index))


def test_no_recipe_has_a_twin_across_a_split(lab):
    X = lab["X"]
    sides = [(X, lab["test"].to_numpy()), *((X[train], X[cv]) for train, cv in lab["folds"])]
    for fitted, held in sides:
        assert pairwise_distances(fitted[:, :7], held[:, :7], metric="chebyshev").min() > 1


@pytest.mark.parametrize("seed", range(4))
def test_the_logarithm_cures_the_lines_bias_and_not_the_cubics_variance(lab, seed):
    X, y, folds = all_rows(lab, seed)
    J_train, J_cv = errors(log_age_model(1, 1)[1:], X, y, folds)
    assert 2 * lab["TARGET"] < J_train < J_cv < J_train / 0.9
    line, quadratic, cubic = (errors(log_age_model(d, 1), X, y, folds) for d in (1, 2, 3))
    assert max(quadratic[1], line[1]) < 0.55 * J_cv
    assert cubic[1] > max(quadratic[1], 3 * cubic[0])


def test_with_the_logarithm_degree_2_usually_beats_degree_1_but_not_by_much(lab):
    samples = [all_rows(lab, seed) for seed in range(10)]
    line, quadratic = (
        np.array([errors(log_age_model(d, 1), *sample)[1] for sample in samples]) for d in (1, 2)
    )
    assert np.mean(quadratic < line) >= 0.8
    assert np.median(quadratic / line) > 0.75


def test_the_chosen_model_is_near_the_target_and_the_labs_test_recipes_are_easy(lab):
    model, test = log_age_model(2, 1), lab["test"].to_numpy()
    samples = [all_rows(lab, seed) for seed in range(10)]
    others = np.array([errors(model, X, y, [fold])[1] for X, y, folds in samples for fold in folds])
    assert others.mean() == pytest.approx(lab["TARGET"], rel=0.15)
    assert 0.15 < np.mean(others > lab["TARGET"]) < 0.85
    losses = (model.fit(lab["X"], lab["y"]).predict(test[:, :-1]) - test[:, -1]) ** 2
    assert losses.mean() < np.quantile(others, 0.15)
    assert interval_name(losses, groups=lab["test"].index) == "95% interval"


def test_the_chosen_model_tells_recipes_apart_and_not_only_ages(lab):
    X, y, folds = all_rows(lab, seed=0)
    predicted, usual_age = cross_val_predict(log_age_model(2, 1), X, y, cv=folds), X[:, -1] == 28
    assert r2_score(y[usual_age], predicted[usual_age]) > 0.7


def test_the_mean_of_the_other_splits_lies_above_the_labs_interval():
    lab = run_master("lab2_bias_or_variance")
    assert lab["result"].high < lab["others"].mean()

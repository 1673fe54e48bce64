"""Lesson 11's claims, on the lesson's own code and on seeds that the lesson does not use."""

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.special import expit
from sklearn.datasets import load_diabetes
from sklearn.linear_model import Lasso, LogisticRegression, Ridge, lars_path

from helpers.logistic import penalty_setting
from helpers.sparsity import GroupLasso, LogisticGroupLasso
from support.notebooks import definitions


@pytest.fixture(scope="module")
def lesson():
    return definitions("11")


def centred_problem(seed):
    rng = np.random.default_rng(seed)
    X = rng.normal(size=(40, 5)) @ (np.eye(5) + 0.3) * rng.uniform(0.5, 2, 5)
    y = X @ [2, -1, 0, 0, 0.5] + rng.normal(size=40)
    return X - X.mean(axis=0), y - y.mean(), rng.uniform(1, 100)


@pytest.mark.parametrize("lam", [0.5, 2, 4])
def test_the_three_rules_minimise_their_objectives(lesson, lam):
    z, beta = np.linspace(-2.95, 2.95, 60), np.arange(-3000, 3001)[:, None] / 1000
    penalties = {"Ridge": beta**2, "Lasso": np.abs(beta), "best subset": beta != 0}
    for method, solution in lesson.one_coefficient(z, lam).items():
        objective = (beta - z) ** 2 + lam * penalties[method]
        assert_allclose(solution, beta[objective.argmin(axis=0), 0], atol=1e-3)


@pytest.mark.parametrize("seed", range(20))
def test_both_solvers_match_the_libraries_at_the_tabled_alpha(lesson, seed):
    X, y, lam = centred_problem(seed)
    assert_allclose(lesson.ridge(X, y, lam), Ridge(lam).fit(X, y).coef_)
    for model in (Lasso(**lesson.TIGHT), GroupLasso(tol=1e-12)):
        model.set_params(alpha=lam / (2 * len(y))).fit(X, y)
        assert_allclose(lesson.lasso(X, y, lam), model.coef_, atol=1e-5)


@pytest.mark.parametrize("seed", range(5))
def test_the_tabled_c_and_alpha_give_the_stated_logistic_objective(seed):
    X, score, _ = centred_problem(seed)
    y, lam, tight = score > 0, 1.5, {"tol": 1e-10, "max_iter": 100_000}

    def pull_of_the_loss(model):
        return X.T @ (y - expit(model.fit(X, y).decision_function(X))), model.coef_[0]

    pull, beta = pull_of_the_loss(LogisticRegression(**penalty_setting(C=1 / (2 * lam)), **tight))
    assert_allclose(pull, 2 * lam * beta, atol=1e-4)
    for model in (
        LogisticRegression(
            **penalty_setting(C=1 / lam), l1_ratio=1, solver="saga", random_state=0, **tight
        ),
        LogisticGroupLasso(alpha=lam / len(y), tol=1e-12),
    ):
        pull, beta = pull_of_the_loss(model)
        assert beta.any()
        assert_allclose(pull[beta != 0], lam * np.sign(beta[beta != 0]), atol=1e-3)


@pytest.mark.parametrize("seed", range(10))
def test_lasso_is_zero_from_lambda_max_on_and_not_before(lesson, seed):
    X, y, _ = centred_problem(seed)
    lam_max = 2 * np.abs(X.T @ y).max()
    assert not lesson.lasso(X, y, 1.001 * lam_max).any()
    assert lesson.lasso(X, y, 0.999 * lam_max).any()


def test_only_lasso_gives_zeros_and_about_seven_times_in_ten(lesson):
    estimates = lesson.many_estimates([1, 0], correlation=0, lam=12, repeats=500, seed=1)
    assert estimates["Ridge"].all()
    assert 0.65 < np.mean(estimates["Lasso"][:, 1] == 0) < 0.8
    assert estimates["Lasso"][:, 0].mean() < 0.85


def test_of_two_twins_lasso_often_drops_either_and_ridge_shares(lesson):
    estimates = lesson.many_estimates([1, 1], correlation=0.98, lam=12, repeats=500, seed=1)
    assert_allclose(np.mean(estimates["Lasso"] == 0, axis=0), 0.19, atol=0.06)
    spread = {method: np.std(coefs[:, 0] - coefs[:, 1]) for method, coefs in estimates.items()}
    assert spread["Ridge"] < spread["Lasso"] / 5


def test_ridge_divides_evenly_even_if_only_one_near_copy_matters(lesson):
    estimates = lesson.many_estimates([2, 0], correlation=0.98, lam=12, repeats=50, seed=1)
    first, second = estimates["Ridge"].mean(axis=0)
    assert second == pytest.approx(first, rel=0.2)


def test_the_diabetes_path_matches_the_exact_one_and_depends_on_units(lesson):
    X, y = load_diabetes(return_X_y=True, scaled=False)
    X, y, numbers = X - X.mean(axis=0), y - y.mean(), range(1, 11)
    standard = X / X.std(axis=0)
    path = lesson.lasso_table(standard, y, numbers)
    exact = lars_path(standard, y)[1]
    assert lesson.order_of_entry(path) == [j + 1 for j in exact] == [3, 9, 4, 7, 2, 10, 5, 8, 6, 1]
    signs = np.sign(path[7])
    assert signs[signs.diff() != 0].tolist() == [0, -1, 0, 1]
    assert lesson.order_of_entry(lesson.lasso_table(X, y, numbers))[0] == X.std(axis=0).argmax() + 1


@pytest.mark.parametrize("seed", range(5))
def test_a_copied_column_changes_ridge_but_not_lasso(lesson, seed):
    X, y, lam = centred_problem(seed)
    wider = np.column_stack([X, X[:, 0]])
    assert_allclose(wider @ lesson.lasso(wider, y, lam), X @ lesson.lasso(X, y, lam), atol=1e-6)
    assert lesson.ridge(wider, y, lam)[[0, -1]].sum() > lesson.ridge(X, y, lam)[0]

"""Is the answer the minimum? By its conditions, by cvxpy, and at both limits by scikit-learn."""

import tracemalloc
import warnings

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.exceptions import ConvergenceWarning
from sklearn.linear_model import Lasso, LogisticRegression, Ridge, lasso_path

from helpers.logistic import penalty_setting
from helpers.sparsity import GroupLasso, GroupLassoCV, LogisticGroupLasso, group_lasso_path
from helpers.sparsity.solver import logistic
from support.group_lasso import (
    KINDS,
    alpha_max,
    assert_optimal,
    exact_gap,
    group_norms,
    make_problem,
    no_warnings,
    relative_gap,
    root_sizes,
)

pytestmark = no_warnings

SHARES = [0.95, 0.5, 0.1, 0.01, 0.001]
every_kind = pytest.mark.parametrize("kind", KINDS)


def problems(kind, count):
    """Yield problems of many shapes, each with a generator for its settings."""
    for seed in range(count):
        rng = np.random.default_rng([seed, KINDS.index(kind)])
        sizes = rng.integers(1, 6, rng.integers(2, 16))
        yield *make_problem([6, 20, 80][seed % 3], sizes, kind, seed), rng


@every_kind
def test_regression_meets_the_optimality_conditions(kind):
    for X, y, groups, rng in problems(kind, 30):
        weights, intercept = root_sizes(groups), rng.random() < 0.5
        weights[0] *= rng.integers(2)
        alpha = rng.choice(SHARES) * max(alpha_max(X, y, groups), 0.01)
        model = GroupLasso(groups, alpha, weights=weights, fit_intercept=intercept, tol=1e-9)
        assert_optimal(model.fit(X, y), X, y, weights, rtol=1e-3)


@every_kind
def test_classification_meets_the_optimality_conditions(kind):
    for X, y, groups, rng in problems(kind, 12):
        y = (y > np.median(y)).astype(float)
        alpha = rng.choice(SHARES) * max(alpha_max(X, y, groups), 0.01)
        model = LogisticGroupLasso(groups, alpha, fit_intercept=rng.random() < 0.5, tol=1e-10)
        assert_optimal(model.fit(X, y), X, y, rtol=1e-3)


@pytest.mark.parametrize(("n", "n_groups"), [(300, 10), (80, 150)], ids=["tall", "wide"])
def test_gradient_steps_alone_finish_a_well_conditioned_classification(n, n_groups, monkeypatch):
    X, y, groups = make_problem(n, [4] * n_groups)
    y = (y > np.median(y)).astype(float)
    monkeypatch.delattr(logistic.LogLoss, "_newton_point")
    assert_optimal(LogisticGroupLasso(groups, alpha_max(X, y, groups) / 20).fit(X, y), X, y)


@pytest.mark.parametrize("guess", [np.nan, np.inf, 1e6, 0.0])
def test_a_bad_guess_from_the_gradient_steps_does_no_harm(guess, monkeypatch):
    X, y, groups = make_problem(80)
    y = (y > np.median(y)).astype(float)
    monkeypatch.setattr(logistic, "descend", lambda *_: (np.full(10, guess), np.full(1, guess)))
    assert_optimal(LogisticGroupLasso(groups, tol=1e-10).fit(X, y), X, y)


def test_the_optimality_check_rejects_a_slightly_wrong_penalty():
    X, y, groups = make_problem()
    model = GroupLasso(groups, 0.1).fit(X, y).set_params(alpha=0.101)
    with pytest.raises(AssertionError):
        assert_optimal(model, X, y)


@every_kind
@pytest.mark.parametrize(("n", "n_groups"), [(200, 10), (70, 120)], ids=["tall", "wide"])
def test_a_path_reports_its_true_gaps(kind, n, n_groups):
    X, y, groups = make_problem(n, [5] * n_groups, kind)
    alphas, coefs, gaps = group_lasso_path(X, y, groups, alphas=30)
    judged = [relative_gap(X, y, groups, *fit) for fit in zip(alphas, coefs.T, strict=True)]
    assert gaps.max() <= 1e-6
    assert_allclose(gaps, judged, atol=1e-8)


@pytest.mark.parametrize("n", [400, 1200], ids=["fewer rows than columns", "more rows"])
def test_a_path_through_more_than_a_thousand_columns(n):
    X, y, groups = make_problem(n, [10] * 105)
    X, y = X - X.mean(axis=0), y - y.mean()
    alphas, coefs, _ = group_lasso_path(X, y, groups, alphas=12, eps=0.01)
    assert np.count_nonzero(coefs[:, -1]) > 200
    for alpha, coef in zip(alphas, coefs.T, strict=True):
        assert relative_gap(X, y, groups, alpha, coef) <= 1e-6


def test_a_factor_handed_from_penalty_to_penalty_leaves_the_gaps_true():
    X, y, groups = make_problem(100, [5] * 100)
    X, y = X - X.mean(axis=0), y - y.mean()
    alphas = alpha_max(X, y, groups) * np.geomspace(0.02, 0.005, 30)  # close enough to hand it on
    _, coefs, _ = group_lasso_path(X, y, groups, alphas=alphas)
    assert np.count_nonzero(coefs, axis=0).min() > 150
    for alpha, coef in zip(alphas, coefs.T, strict=True):
        assert relative_gap(X, y, groups, alpha, coef) <= 1e-6


@pytest.mark.parametrize("kind", ["independent", "correlated", "dummies"])
@pytest.mark.parametrize("n", [9, 60])
@pytest.mark.parametrize("estimator", [GroupLasso, LogisticGroupLasso])
def test_cvxpy_finds_the_same_minimum(estimator, n, kind):
    cp = pytest.importorskip("cvxpy")
    X, y, groups = make_problem(n, kind=kind)
    weights, alpha = [1.0, 2.5, 0.0 if n > 9 else 1.0, 0.7], 0.02
    beta, intercept = cp.Variable(len(groups)), cp.Variable()
    fitted = X @ beta + intercept
    if estimator is GroupLasso:
        loss = cp.sum_squares(y - fitted) / (2 * n)
    else:
        y = (y > np.median(y)).astype(float)
        loss = cp.sum(cp.logistic(fitted) - cp.multiply(y, fitted)) / n
    penalty = sum(w * cp.norm(beta[groups == label]) for label, w in enumerate(weights))
    objective = loss + alpha * penalty
    minimum = cp.Problem(cp.Minimize(objective)).solve(solver="SCS", eps=1e-9)
    their_fit = fitted.value

    model = estimator(groups, alpha, weights=weights, tol=1e-10).fit(X, y)
    beta.value, intercept.value = model.coef_.ravel(), np.ravel(model.intercept_)[0]
    assert objective.value == pytest.approx(minimum, rel=1e-6)
    assert_allclose(fitted.value, their_fit, atol=5e-3)


@pytest.mark.parametrize("n", [8, 40])
def test_groups_of_one_are_lasso(n):
    X, y, _ = make_problem(n)
    ours = GroupLasso(alpha=0.05, tol=1e-12).fit(X, y)
    theirs = Lasso(alpha=0.05, tol=1e-13, max_iter=100_000).fit(X, y)
    assert_allclose(ours.coef_, theirs.coef_, atol=1e-8)
    assert_array_equal(ours.coef_ == 0, theirs.coef_ == 0)
    assert ours.intercept_ == pytest.approx(theirs.intercept_)


def test_the_path_of_groups_of_one_is_lasso_path():
    X, y, _ = make_problem()
    alphas, coefs, gaps = group_lasso_path(X, y, None, tol=1e-10)
    their_alphas, their_coefs, their_gaps = lasso_path(X, y, tol=1e-12, max_iter=100_000)
    assert_allclose(alphas, their_alphas)
    assert_allclose(coefs, their_coefs, atol=1e-6)
    assert gaps.shape == their_gaps.shape


@pytest.mark.parametrize("alpha", [0.001, 0.03, 0.3])
def test_a_single_group_is_ridge_at_another_penalty(alpha):
    X, y, _ = make_problem()
    n, p = X.shape
    ours = GroupLasso(np.zeros(p), alpha, tol=1e-12).fit(X, y)
    ridge = Ridge(alpha=n * alpha * np.sqrt(p) / np.linalg.norm(ours.coef_)).fit(X, y)
    assert_allclose(ours.coef_, ridge.coef_, atol=1e-6)


def test_logistic_groups_of_one_are_l1_logistic_regression():
    X, y, _ = make_problem(80)
    y = y > np.median(y)
    ours = LogisticGroupLasso(alpha=0.03, tol=1e-12).fit(X, y)
    theirs = LogisticRegression(
        **penalty_setting(C=1 / (80 * 0.03)),
        l1_ratio=1,
        solver="saga",
        tol=1e-10,
        max_iter=100_000,
        random_state=0,
    ).fit(X, y)
    assert_allclose(ours.coef_, theirs.coef_, atol=1e-6)
    assert_allclose(ours.predict_proba(X), theirs.predict_proba(X), atol=1e-6)


def test_a_single_logistic_group_is_l2_logistic_regression():
    X, y, _ = make_problem(80)
    y = y > np.median(y)
    ours = LogisticGroupLasso(np.zeros(10), 0.01, tol=1e-12).fit(X, y)
    C = np.linalg.norm(ours.coef_) / (80 * 0.01 * np.sqrt(10))
    theirs = LogisticRegression(**penalty_setting(C=C), solver="newton-cholesky", tol=1e-12).fit(
        X, y
    )
    assert_allclose(ours.coef_, theirs.coef_, atol=1e-7)


def test_orthonormal_groups_are_soft_thresholded():
    X, y, groups = make_problem()
    X = np.linalg.qr(X)[0] * np.sqrt(len(X))
    least_squares = X.T @ y / len(X)
    kept = np.maximum(1 - 0.2 * root_sizes(groups) / group_norms(least_squares, groups), 0)
    assert 0 < np.count_nonzero(kept) < 4
    model = GroupLasso(groups, 0.2, fit_intercept=False, tol=1e-12).fit(X, y)
    assert_allclose(model.coef_, kept[groups] * least_squares)


@pytest.mark.parametrize(
    "fit",
    [
        lambda X, y, g: GroupLasso(g, 0.001, max_iter=1, tol=1e-12).fit(X, y),
        lambda X, y, g: GroupLassoCV(g, alphas=4, max_iter=1, tol=1e-12).fit(X, y),
        lambda X, y, g: LogisticGroupLasso(g, max_iter=1).fit(X, y > np.median(y)),
        lambda X, y, g: group_lasso_path(X, y, g, alphas=4, max_iter=1, tol=1e-12),
    ],
    ids=["GroupLasso", "GroupLassoCV", "LogisticGroupLasso", "group_lasso_path"],
)
def test_a_missed_tolerance_warns_at_the_callers_line(fit):
    with pytest.warns(ConvergenceWarning, match="duality gap") as caught:
        fit(*make_problem(15, [3] * 12, "correlated"))
    assert [warning.filename for warning in caught] == [__file__]


@every_kind
def test_a_fit_warns_exactly_when_it_misses(kind):
    for X, y, groups, rng in problems(kind, 15):
        alpha = rng.choice([0.1, 1e-3, 1e-5]) * max(alpha_max(X, y, groups), 0.01)
        model = GroupLasso(groups, alpha, fit_intercept=False, max_iter=rng.integers(1, 4))
        with warnings.catch_warnings(record=True) as caught:
            warnings.simplefilter("always")
            model.fit(X, y)
        judged = relative_gap(X, y, groups, alpha, model.coef_)
        assert model.dual_gap_ == pytest.approx(judged, rel=1e-3, abs=1e-7)
        assert len(caught) == (model.dual_gap_ > model.tol)


@pytest.mark.parametrize("kind", ["independent", "duplicates", "low rank", "scales"])
@pytest.mark.parametrize("n", [8, 30], ids=["wide", "tall"])
@pytest.mark.parametrize("estimator", [GroupLasso, LogisticGroupLasso])
def test_no_fit_claims_a_gap_that_exact_arithmetic_denies(estimator, n, kind):
    X, y, groups = make_problem(n, [3] * 5, kind)
    if estimator is LogisticGroupLasso:
        y = (y > np.median(y)).astype(float)
    for share in 1e-3, 1e-6, 1e-9, 1e-11, 1e-13, 1e-16:
        model = estimator(groups, share * alpha_max(X, y, groups), fit_intercept=False, max_iter=50)
        with warnings.catch_warnings(record=True) as caught:
            warnings.simplefilter("always")
            model.fit(X, y)
        assert [w.category for w in caught] == [ConvergenceWarning] * (model.dual_gap_ > model.tol)
        assert not caught or share < 1e-3
        assert exact_gap(model, X, y) <= max(model.tol, 1.01 * model.dual_gap_)


@pytest.mark.parametrize(("n", "p"), [(40, 6000), (6000, 40)])
@pytest.mark.parametrize("estimator", [GroupLasso, LogisticGroupLasso])
def test_memory_is_a_small_multiple_of_X(estimator, n, p):
    X, y, groups = make_problem(n, [10] * (p // 10))
    y = (y > np.median(y)).astype(float)
    model = estimator(groups[::-1], 0.01 * alpha_max(X, y, groups), weights={0: 0.5})
    tracemalloc.start()
    try:
        model.fit(X, y)
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert peak < 6 * X.nbytes  # the larger of a p × p and an n × n matrix is 150 times X

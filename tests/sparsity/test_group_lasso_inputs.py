"""Input that has broken other solvers gets the right answer or a clear error."""

from contextlib import nullcontext

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy import sparse
from scipy.optimize import linprog
from sklearn.exceptions import ConvergenceWarning
from sklearn.linear_model import LinearRegression, LogisticRegression

from helpers.logistic import penalty_setting
from helpers.sparsity import GroupLasso, GroupLassoCV, LogisticGroupLasso, group_lasso_path
from support.group_lasso import alpha_max, assert_optimal, make_problem, no_warnings

pytestmark = no_warnings

X, Y, GROUPS = make_problem(60)
LABELS = (np.median(Y) < Y).astype(float)


@pytest.fixture(params=["regression", "classification"])
def y(request):
    return Y if request.param == "regression" else LABELS


def fit(X, y, groups=GROUPS, alpha=0.05, **settings):
    estimator = LogisticGroupLasso if y is LABELS else GroupLasso
    return estimator(groups, alpha, **{"tol": 1e-11} | settings).fit(X, y)


def coef(*args, **kwargs):
    return fit(*args, **kwargs).coef_.ravel()


@pytest.mark.parametrize(
    "names", [[40, -7, 1000, 3], ["z", "age", "é", "B"], [1, "1", 2.5, "x"], [0.5, 0.25, 9, 1]]
)
@pytest.mark.parametrize("container", [list, tuple, pd.Series, pd.Categorical])
def test_labels_may_be_anything_in_any_order(y, names, container):
    shuffled = np.random.default_rng(0).permutation(len(GROUPS))
    model = fit(X[:, shuffled], y, container([names[group] for group in GROUPS[shuffled]]))
    expected = fit(X, y)
    assert_allclose(model.coef_.ravel(), expected.coef_.ravel()[shuffled], atol=1e-7)
    assert set(model.active_groups_) == {names[group] for group in expected.active_groups_}


def test_weights_follow_the_sorted_labels_or_are_given_by_name(y):
    groups = np.array(["d", "c", "b", "a"])[GROUPS]
    expected = coef(X, y, weights=[3, 0.5, 1, 2])
    for weights in [2, 1, 0.5, 3], {"d": 3, "c": 0.5}, pd.Series({"d": 3, "c": 0.5}):
        assert_allclose(coef(X, y, groups, weights=weights), expected, atol=1e-7)


@pytest.mark.parametrize("constant", [0.0, 0.1, 1e9 / 3])
@pytest.mark.parametrize("label", [0, 99], ids=["in a kept group", "alone"])
@pytest.mark.parametrize("alpha", [0, 0.05])
def test_a_constant_column_gets_exactly_zero(y, constant, label, alpha):
    table = np.column_stack([X[:, :4], np.full(len(X), constant)])
    padded = coef(table, y, [0, 0, 1, 1, label], alpha, weights={0: 1})
    assert padded[-1] == 0
    assert_allclose(padded[:-1], coef(X[:, :4], y, [0, 0, 1, 1], alpha, weights={0: 1}), atol=1e-6)


@pytest.mark.parametrize("shift", [0, 1e-9, 1e3])
def test_a_shift_of_centred_columns_changes_only_the_intercept(y, shift):
    table = X - X.mean(axis=0) + shift
    assert_allclose(coef(table, y), coef(X, y), atol=1e-7)
    assert_optimal(fit(table, y), table, y)


def test_only_constant_columns_leave_the_mean(y):
    model = fit(np.ones_like(X), y)
    assert not model.coef_.any()
    assert_optimal(model, np.ones_like(X), y)


@pytest.mark.parametrize("alpha", [0.3, 0.01])
def test_a_duplicated_group_shares_the_coefficients(y, alpha):
    twice = coef(np.hstack([X, X[:, :3]]), y, [*GROUPS, 4, 4, 4], alpha)
    merged = twice[:10] + np.pad(twice[10:], (0, 7))
    assert_allclose(merged, coef(X, y, alpha=alpha), atol=1e-6)


@pytest.mark.parametrize("weight", [0, 1])
def test_a_full_one_hot_group_sums_to_zero(y, weight):
    table = np.hstack([np.eye(3)[np.digitize(X[:, 0], [0.5, 1.5])], X[:, 3:]])
    model = fit(table, y, alpha=0.01, weights=[weight, 1, 1, 1])
    assert_optimal(model, table, y, [weight, 1, 1, 1])
    assert model.coef_.ravel()[:3].all()
    assert model.coef_.ravel()[:3].sum() == pytest.approx(0, abs=1e-9)


@pytest.mark.parametrize("constant", [0.0, 0.1, -1e9 / 3])
@pytest.mark.parametrize(
    "model", [GroupLasso(GROUPS), GroupLasso(GROUPS, 0), GroupLassoCV(GROUPS)], ids=repr
)
def test_constant_y(model, constant):
    model.fit(X, np.full(len(X), constant))
    assert not model.coef_.any()
    assert (model.intercept_, model.dual_gap_) == (constant, 0)


def test_the_path_of_zero_y_is_zero():
    alphas, coefs, gaps = group_lasso_path(X, np.zeros(len(X)), GROUPS)
    assert (alphas > 0).all()
    assert not coefs.any()
    assert not gaps.any()


@pytest.mark.parametrize("n", [6, 60])
@pytest.mark.parametrize("settings", [{"alpha": 0}, {"weights": [0, 0, 0, 0]}])
def test_no_penalty_is_least_squares(n, settings):
    ours, theirs = fit(X[:n], Y[:n], **settings), LinearRegression().fit(X[:n], Y[:n])
    assert_allclose(ours.coef_, theirs.coef_)
    assert ours.intercept_ == pytest.approx(theirs.intercept_)


def test_no_penalty_is_plain_logistic_regression():
    theirs = LogisticRegression(**penalty_setting(C=1e12), solver="newton-cholesky", tol=1e-12).fit(
        X[:, :3], LABELS
    )
    assert_allclose(fit(X[:, :3], LABELS, None, 0, tol=1e-14).coef_, theirs.coef_, atol=1e-5)


@pytest.mark.parametrize("alpha", [1e-6, 1e-10, 1e-14, 1e-300])
def test_tiny_alpha_with_more_columns_than_rows_interpolates_with_the_least_penalty(alpha):
    X, y, _ = make_problem(15, [1] * 60)
    with pytest.warns(ConvergenceWarning) if alpha < 1e-9 else nullcontext():
        model = GroupLasso(alpha=alpha, fit_intercept=False).fit(X, y)
    least_l1 = linprog(np.ones(120), A_eq=np.hstack([X, -X]), b_eq=y).fun
    assert_allclose(model.predict(X), y, atol=1e-4)
    assert np.abs(model.coef_).sum() == pytest.approx(least_l1, rel=1e-4)


@pytest.mark.parametrize("kind", ["independent", "low rank", "dummies"])
def test_tiny_alpha_with_many_more_columns_than_rows(kind):
    X, y, groups = make_problem(60, [8] * 60, kind)
    model = GroupLasso(groups, 1e-7 * alpha_max(X, y, groups)).fit(X, y)
    assert_optimal(model, X, y, rtol=0.01)


@pytest.mark.parametrize("kind", ["independent", "duplicates", "dummies"])
def test_an_alpha_lost_in_rounding_gives_least_squares_and_a_warning(kind):
    X, y, groups = make_problem(kind=kind)
    with pytest.warns(ConvergenceWarning, match="could prove only"):
        model = GroupLasso(groups, 1e-30).fit(X, y)
    assert_allclose(model.predict(X), LinearRegression().fit(X, y).predict(X), atol=1e-6)


def test_alpha_max_is_where_the_first_group_enters(y):
    largest = alpha_max(X, y, GROUPS)
    for alpha in largest, 2 * largest, 1e100:
        model = fit(X, y, alpha=alpha)
        assert not model.coef_.any()
        assert_optimal(model, X, y)
    assert len(fit(X, y, alpha=0.999 * largest).active_groups_) == 1


def test_a_group_of_weight_zero_is_not_shrunk():
    model = fit(X, Y, alpha=100, weights={3: 0})
    assert_allclose(model.coef_[6:], LinearRegression().fit(X[:, 6:], Y).coef_)
    assert model.active_groups_.tolist() == [3]


def test_a_logistic_group_of_weight_zero_is_not_shrunk():
    model = fit(X, LABELS, alpha=100, weights={3: 0}, tol=1e-14)
    plain = LogisticRegression(**penalty_setting(C=1e12), solver="newton-cholesky", tol=1e-12).fit(
        X[:, 6:], LABELS
    )
    assert_allclose(model.coef_[:, 6:], plain.coef_, atol=1e-6)
    assert model.active_groups_.tolist() == [3]


def test_a_path_with_an_unpenalised_group_starts_where_the_first_other_enters():
    alphas, coefs, _ = group_lasso_path(X, Y, GROUPS, weights={0: 0}, alphas=2, eps=0.999)
    assert alphas[0] > 0
    assert coefs[:3].all()
    assert not coefs[3:, 0].any()
    assert coefs[3:, 1].any()


def test_a_penalised_copy_of_an_unpenalised_group_is_dropped(y):
    assert not coef(np.hstack([X, X[:, 6:]]), y, [*GROUPS, *[4] * 4], weights={3: 0})[10:].any()


@pytest.mark.parametrize("scale", [1e-20, 1e-3, 1e3, 1e20])
@pytest.mark.parametrize("n_groups", [4, 80])
def test_a_change_of_units_changes_only_the_units(scale, n_groups):
    X, y, groups = make_problem(70, [6] * n_groups)
    expected = coef(X, y, groups, 0.01)
    assert_allclose(coef(X * scale, y, groups, 0.01 * scale) * scale, expected, atol=1e-7)
    assert_allclose(coef(X, y * scale, groups, 0.01 * scale) / scale, expected, atol=1e-7)


@pytest.mark.parametrize("alpha", [1e-5, 0.01, 1])
def test_columns_on_scales_from_a_thousandth_to_a_thousand(y, alpha):
    table = X * np.geomspace(1e-3, 1e3, 10)
    assert_optimal(fit(table, y, alpha=alpha, tol=1e-7), table, y, rtol=1e-3)


@pytest.mark.parametrize("dtype", [np.float32, np.int8, np.uint8, np.int64, bool])
def test_other_number_types_are_fitted_in_double_precision(dtype):
    table, target = (np.abs(X) * 20).round().astype(dtype), (np.abs(Y) * 9).round().astype(dtype)
    for fit_intercept in True, False:
        expected = coef(table.astype(float), target.astype(float), fit_intercept=fit_intercept)
        assert_array_equal(coef(table, target, fit_intercept=fit_intercept), expected)


def test_sparse_X(y):
    table = X * (X > 1)
    assert_allclose(coef(sparse.csr_array(table), y), coef(table, y))


def test_sparse_X_too_large_to_copy_is_refused():
    with pytest.raises(ValueError, match="X is sparse, 20,000 × 20,000"):
        GroupLasso().fit(sparse.eye_array(20_000), np.arange(20_000))


@pytest.mark.parametrize("alpha", [0.01, 1e-4, 1e-7])
def test_separable_classes_have_a_finite_penalised_fit(alpha):
    y = (X[:, 0] > 1).astype(float)
    model = LogisticGroupLasso(GROUPS, alpha, tol=1e-8).fit(X, y)
    assert_optimal(model, X, y, rtol=1e-3)
    assert model.score(X, y) > 0.95


@pytest.mark.parametrize("settings", [{"alpha": 0}, {"weights": {0: 0}}])
def test_classes_that_unpenalised_columns_separate_are_refused(settings):
    with pytest.raises(ValueError, match="unpenalised columns separate the two classes"):
        LogisticGroupLasso(GROUPS, **settings).fit(X, X[:, 0] > 1)


ENTRY_POINTS = {
    "GroupLasso": lambda X, y, groups, **more: GroupLasso(groups, 0.01, **more).fit(X, y),
    "GroupLassoCV": lambda X, y, groups, **more: GroupLassoCV(groups, alphas=3, **more).fit(X, y),
    "Logistic": lambda X, y, groups, **more: LogisticGroupLasso(groups, **more).fit(X, y),
    "path": lambda X, y, groups, **more: group_lasso_path(X, y, groups, alphas=3, **more),
}


def spoil(values, bad):
    spoiled = values.astype(object if bad is None else float)
    spoiled.flat[3] = bad
    return spoiled


@pytest.mark.parametrize("run", ENTRY_POINTS.values(), ids=ENTRY_POINTS)
@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"X": spoil(X, np.nan)}, "X contains NaN"),
        ({"X": spoil(X, np.inf)}, "X contains infinity"),
        ({"y": spoil(LABELS, np.nan)}, "y contains NaN"),
        ({"y": spoil(LABELS, None)}, "y has missing"),
        ({"y": LABELS[1:]}, "inconsistent numbers of samples"),
        ({"groups": GROUPS[1:]}, "groups has 9 labels, but X has 10 columns"),
        ({"groups": spoil(GROUPS, np.nan)}, "groups has no label for column 3"),
        ({"groups": [[0, 1, 2], [3, 4]]}, "groups must hold one label a column"),
        ({"groups": 5}, "groups must hold one label a column"),
        ({"groups": "aaabbcdddd"}, "groups must hold one label a column"),
        ({"weights": [1, 1]}, "one number for each of the 4 groups"),
        ({"weights": [1, 1, -1, 1]}, "weights must be a finite number, 0 or more, not -1"),
        ({"weights": [1, 1, np.nan, 1]}, "weights must be a finite number"),
        ({"weights": {"age": 0}}, "weights names groups that do not exist: 'age'"),
        ({"tol": -1}, "tol must be"),
        ({"max_iter": 0}, "max_iter must be"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_bad_input_is_named(run, change, message):
    with pytest.raises(ValueError, match=message):
        run(**{"X": X, "y": LABELS, "groups": GROUPS} | change)


@pytest.mark.parametrize("alpha", [-0.1, np.nan, np.inf, "0.1", None])
def test_bad_alpha_is_named(y, alpha):
    with pytest.raises(ValueError, match="alpha must be a finite number"):
        fit(X, y, alpha=alpha)


@pytest.mark.parametrize(
    "settings", [{"alphas": 0}, {"alphas": 0.1}, {"alphas": []}, {"alphas": [1, -1]}, {"eps": 0}]
)
def test_a_bad_grid_is_named(settings):
    with pytest.raises(ValueError, match=f"{next(iter(settings))} must be"):
        group_lasso_path(X, Y, GROUPS, **settings)


def test_given_penalties_may_be_unsorted_repeated_or_zero():
    given = [0.1, 0, 50, 0.1, 0.002, 0.1, 0.09]
    alphas, coefs, _ = group_lasso_path(X, Y, GROUPS, alphas=given, tol=1e-11)
    assert alphas.tolist() == sorted(given, reverse=True)
    for alpha, along_path in zip(alphas, coefs.T, strict=True):
        assert_allclose(along_path, coef(X, Y, alpha=alpha, fit_intercept=False), atol=1e-8)


@pytest.mark.parametrize("run", ENTRY_POINTS.values(), ids=ENTRY_POINTS)
@pytest.mark.parametrize("order", ["C", "F"])
@pytest.mark.parametrize("n_groups", [4, 60])
@pytest.mark.parametrize("first_weight", [0.0, 1.0])
def test_the_callers_arrays_are_not_changed(run, order, n_groups, first_weight):
    X, y, groups = make_problem(40, [1] + [4] * (n_groups - 1))
    weights = np.append(first_weight, np.ones(n_groups - 1))
    X -= X.mean(axis=0)  # so that centring makes no copy
    arrays = [np.array(X, order=order), (y > np.median(y)) * 1.0, groups, weights]
    copies = [array.copy() for array in arrays]
    run(*arrays[:3], weights=weights)
    for array, copy in zip(arrays, copies, strict=True):
        assert_array_equal(array, copy)

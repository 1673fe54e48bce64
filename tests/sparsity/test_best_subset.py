"""`BestSubset` behaves as a scikit-learn estimator, and bad input is refused clearly."""

import pickle

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.datasets import load_diabetes
from sklearn.feature_selection import SelectFromModel
from sklearn.linear_model import LinearRegression
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.utils.estimator_checks import estimator_checks_generator

from helpers.sparsity import BestSubset, best_subsets

# The array API check skips itself unless SciPy is started in a special mode.
CHECKS = [
    pytest.param(estimator, check, id=check.func.__name__)
    for estimator, check in estimator_checks_generator(BestSubset())
    if check.func.__name__ != "check_array_api_input"
]
both_entry_points = pytest.mark.parametrize(
    "fit", [best_subsets, BestSubset(2).fit], ids=["best_subsets", "BestSubset"]
)


@pytest.fixture
def problem():
    rng = np.random.default_rng(0)
    X = rng.normal(size=(80, 6))
    return X, 3 + X @ [4, 0, -2, 0, 0, 1] + 0.1 * rng.normal(size=80)


@pytest.mark.parametrize(("estimator", "check"), CHECKS)
def test_estimator_checks(estimator, check):
    check(estimator)


def test_all_columns_give_least_squares_and_none_the_mean(problem):
    X, y = problem
    assert_allclose(BestSubset(6).fit(X, y).predict(X), LinearRegression().fit(X, y).predict(X))
    assert_allclose(BestSubset(0).fit(X, y).predict(X), y.mean())


def test_the_default_is_half_the_columns(problem):
    assert np.flatnonzero(BestSubset().fit(*problem).support_).tolist() == [0, 2, 5]


def test_grid_search_over_a_pipeline_finds_the_true_size(problem):
    pipeline = make_pipeline(StandardScaler(), BestSubset())
    search = GridSearchCV(pipeline, {"bestsubset__n_features": np.arange(7)}).fit(*problem)
    assert np.flatnonzero(search.best_estimator_[-1].coef_).tolist() == [0, 2, 5]


def test_select_from_model_keeps_the_subset_at_a_threshold_near_zero(problem):
    X, y = problem
    selector = SelectFromModel(BestSubset(3), threshold=1e-300).fit(X * [1e-3, 1, 1, 1, 1, 1e9], y)
    assert selector.get_support(indices=True).tolist() == [0, 2, 5]


def test_a_data_frame_keeps_its_names_through_pickle():
    X, y = load_diabetes(return_X_y=True, as_frame=True)
    model = BestSubset(3).fit(X, y)
    restored = pickle.loads(pickle.dumps(model))
    assert restored.feature_names_in_[restored.support_].tolist() == ["bmi", "bp", "s5"]
    assert_array_equal(restored.predict(X), model.predict(X))
    with pytest.raises(ValueError, match="feature names"):
        restored.predict(X[X.columns[::-1]])


@both_entry_points
@pytest.mark.parametrize("order", ["C", "F"])
def test_the_callers_arrays_are_not_changed(problem, fit, order):
    X, y = (np.array(values, order=order) for values in problem)
    fit(X, y)
    assert_array_equal(X, problem[0])
    assert_array_equal(y, problem[1])


@both_entry_points
@pytest.mark.parametrize(("value", "cause"), [(np.nan, "NaN"), (np.inf, "infinity")])
@pytest.mark.parametrize("name", ["X", "y"])
def test_values_that_are_not_finite_are_refused(problem, fit, name, value, cause):
    arguments = dict(zip("Xy", problem, strict=True))
    arguments[name][3] = value
    with pytest.raises(ValueError, match=f"{name} contains {cause}"):
        fit(**arguments)


@both_entry_points
@pytest.mark.parametrize("bad", [None, "high"])
def test_a_target_that_is_not_all_numbers_is_refused(problem, fit, bad):
    X, y = problem
    with pytest.raises(ValueError, match=r"y (has missing|must hold only numbers)"):
        fit(X, [bad, *y[1:]])


@pytest.mark.parametrize("size", [-1, 7, 2.5, True, "2"])
def test_an_impossible_size_is_refused(problem, size):
    with pytest.raises(ValueError, match="n_features must be a whole number from 0 to 6"):
        BestSubset(size).fit(*problem)
    with pytest.raises(ValueError, match="max_size must be a whole number from 0 to 6"):
        best_subsets(*problem, max_size=size)


def test_fit_intercept_must_be_a_boolean(problem):
    with pytest.raises(ValueError, match="fit_intercept must be True or False"):
        BestSubset(fit_intercept="no").fit(*problem)


@pytest.mark.parametrize(("p", "largest"), [(31, 7), (35, 7), (36, 6), (45, 6), (66, 5), (100, 4)])
def test_past_thirty_columns_the_refusal_names_a_size_that_works(p, largest):
    X = np.random.default_rng(0).normal(size=(120, p))
    y = X[:, :largest].sum(axis=1)
    with pytest.raises(ValueError, match=f"Set n_features to {largest} or less.*LassoCV"):
        BestSubset(largest + 1).fit(X, y)
    with pytest.raises(ValueError, match=f"Set max_size to {largest} or less"):
        best_subsets(X, y)
    assert BestSubset(largest).fit(X, y).support_[:largest].all()


@both_entry_points
def test_more_than_a_hundred_columns_are_refused(fit):
    with pytest.raises(ValueError, match=r"101 columns.*at most 100.*LassoCV"):
        fit(np.ones((5, 101)), np.ones(5))

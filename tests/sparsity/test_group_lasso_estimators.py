"""The Group Lasso estimators behave as scikit-learn's own do."""

import pickle

import numpy as np
import pandas as pd
import pytest
from joblib import parallel_config
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.base import clone, is_classifier
from sklearn.feature_selection import SelectFromModel
from sklearn.linear_model import LassoCV
from sklearn.model_selection import (
    GridSearchCV,
    GroupKFold,
    KFold,
    LeaveOneGroupOut,
    ShuffleSplit,
    TimeSeriesSplit,
)
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.utils.estimator_checks import check_estimator

from helpers.sparsity import GroupLasso, GroupLassoCV, LogisticGroupLasso
from support.group_lasso import make_problem

X, Y, GROUPS = make_problem(60)
LABELS = np.where(np.median(Y) < Y, "spam", "ham")
ROW_GROUPS = np.arange(60) % 4


@pytest.fixture(params=["GroupLasso", "GroupLassoCV", "LogisticGroupLasso"])
def model_and_y(request):
    return {
        "GroupLasso": (GroupLasso(GROUPS, 0.1), Y),
        "GroupLassoCV": (GroupLassoCV(GROUPS, alphas=5, eps=0.1), Y),
        "LogisticGroupLasso": (LogisticGroupLasso(GROUPS, 0.05), LABELS),
    }[request.param]


@pytest.mark.filterwarnings("ignore:No features were selected")  # the checks' y is often noise
@pytest.mark.parametrize(
    "model", [GroupLasso(), GroupLassoCV(alphas=3, eps=0.1, cv=2), LogisticGroupLasso()], ids=repr
)
def test_scikit_learns_estimator_checks(model):
    results = check_estimator(model, on_skip=None)  # raises at the first failure
    not_passed = {result["check_name"] for result in results if result["status"] != "passed"}
    assert not_passed <= {"check_array_api_input"}  # which needs SciPy started in a special mode


def test_dataframes_give_the_same_fit_and_their_columns_are_checked(model_and_y):
    model, y = model_and_y
    table = pd.DataFrame(X, columns=list("abcdefghij"), index=range(100, 160))
    fitted = clone(model).fit(table, pd.Series(y, index=table.index))
    assert_allclose(fitted.coef_, model.fit(X, y).coef_)
    assert fitted.feature_names_in_.tolist() == list("abcdefghij")
    with pytest.raises(ValueError, match="same order"):
        fitted.predict(table.iloc[:, ::-1])


def test_a_pickle_predicts_the_same_and_holds_no_data(model_and_y):
    model, y = model_and_y
    saved = pickle.dumps(model.fit(X, y))
    assert_array_equal(pickle.loads(saved).predict(X), model.predict(X))
    assert len(saved) < X.nbytes


def test_a_pipeline_is_scaling_then_fitting(model_and_y):
    model, y = model_and_y
    pipeline = make_pipeline(StandardScaler(), clone(model)).fit(X, y)
    assert_allclose(pipeline[-1].coef_, model.fit(StandardScaler().fit_transform(X), y).coef_)


@pytest.mark.parametrize("model", [GroupLasso(GROUPS), LogisticGroupLasso(GROUPS)], ids=repr)
def test_a_grid_search_finds_the_useful_penalty(model):
    pipeline = make_pipeline(StandardScaler(), model)
    name = f"{pipeline.steps[-1][0]}__alpha"
    search = GridSearchCV(pipeline, {name: [100, 0.02, 10]}, error_score="raise")
    assert search.fit(X, LABELS if is_classifier(model) else Y).best_params_ == {name: 0.02}


def test_select_from_model_keeps_the_non_zero_coefficients(model_and_y):
    model, y = model_and_y
    selector = SelectFromModel(model).fit(X, y)
    is_non_zero = selector.estimator_.coef_.ravel() != 0
    assert 0 < is_non_zero.sum() < len(GROUPS)
    assert_array_equal(selector.get_support(), is_non_zero)
    assert selector.threshold_ == 1e-5


def test_a_threshold_near_zero_keeps_even_tiny_coefficients():
    selector = SelectFromModel(GroupLasso(GROUPS, 0.2e9), threshold=1e-300).fit(X * 1e9, Y)
    assert np.abs(selector.estimator_.coef_).max() < 1e-5
    assert_array_equal(selector.get_support(), GROUPS < 2)


def test_cross_validation_with_groups_of_one_is_lasso_cv():
    ours = GroupLassoCV(alphas=30, tol=1e-11).fit(X, Y)
    theirs = LassoCV(alphas=30, tol=1e-12, max_iter=100_000).fit(X, Y)
    assert_allclose(ours.alphas_, theirs.alphas_)
    assert_allclose(ours.mse_path_, theirs.mse_path_, rtol=1e-6)
    assert ours.alpha_ == pytest.approx(theirs.alpha_)
    assert_allclose(ours.coef_, theirs.coef_, atol=1e-8)


@pytest.mark.parametrize(
    ("cv", "row_groups"),
    [
        (3, None),
        (KFold(3, shuffle=True, random_state=0), None),
        (ShuffleSplit(2, random_state=0), None),
        (TimeSeriesSplit(2), None),
        (GroupKFold(2), ROW_GROUPS),
        (LeaveOneGroupOut(), ROW_GROUPS),
        ([(np.arange(40), np.arange(40, 60))], None),
    ],
)
def test_any_splitter_gives_the_errors_of_a_grid_search(cv, row_groups):
    rare = np.arange(60) >= 58  # a column that is constant in some folds' training rows
    table, settings = np.column_stack([X, rare]), {"groups": [*GROUPS, 9], "tol": 1e-11}
    ours = GroupLassoCV(alphas=5, cv=cv, weights={2: 0}, **settings).fit(table, Y, row_groups)
    search = GridSearchCV(
        GroupLasso(weights={2: 0}, **settings),
        {"alpha": ours.alphas_},
        cv=cv,
        scoring="neg_mean_squared_error",
    ).fit(table, Y, groups=row_groups)
    assert_allclose(ours.mse_path_.mean(axis=1), -search.cv_results_["mean_test_score"])
    assert ours.alpha_ == search.best_params_["alpha"]
    assert_allclose(ours.coef_, search.best_estimator_.coef_)


def test_one_standard_error_takes_the_largest_penalty_that_is_nearly_best():
    model = GroupLassoCV(GROUPS, alphas=40, rule="one_standard_error").fit(X, Y)
    means = model.mse_path_.mean(axis=1)
    limit = means.min() + model.mse_path_[means.argmin()].std(ddof=1) / np.sqrt(5)
    assert model.alpha_ == model.alphas_[means <= limit].max()
    assert model.alpha_ > model.alphas_[means.argmin()]


def test_folds_in_parallel_give_the_same_errors():
    model = GroupLassoCV(GROUPS, alphas=5)
    expected = clone(model).fit(X, Y).mse_path_
    with parallel_config(backend="threading"):  # processes would take seconds to start
        assert_array_equal(model.set_params(n_jobs=2).fit(X, Y).mse_path_, expected)


@pytest.mark.parametrize(
    ("settings", "row_groups", "message"),
    [
        ({"rule": "1se"}, None, "rule must be"),
        ({"cv": 5}, ROW_GROUPS, "would ignore the groups of rows"),
        ({"cv": GroupKFold(2)}, GROUPS, "X has 60, groups has 10"),
        ({"cv": GroupKFold(2)}, None, "'groups' parameter should not be None"),
        ({"cv": []}, None, "at least one fold"),
        ({"cv": ShuffleSplit(1), "rule": "one_standard_error"}, None, "needs at least two"),
    ],
)
def test_bad_cross_validation_settings_are_named(settings, row_groups, message):
    with pytest.raises(ValueError, match=message):
        GroupLassoCV(GROUPS, **settings).fit(X, Y, groups=row_groups)


@pytest.mark.parametrize("pair", [("ham", "spam"), (-1, 1), (False, True), (3, 7), (0.5, 1.5)])
def test_any_two_labels(pair):
    is_spam = (LABELS == "spam").astype(int)
    model = LogisticGroupLasso(GROUPS).fit(X, np.array(pair)[is_spam])
    expected = LogisticGroupLasso(GROUPS).fit(X, is_spam)
    assert tuple(model.classes_) == pair
    assert_array_equal(model.predict_proba(X), expected.predict_proba(X))
    assert_array_equal(model.predict(X), np.array(pair)[expected.predict(X)])


def test_a_probability_of_exactly_a_half_goes_to_the_second_class():
    model = LogisticGroupLasso(alpha=100).fit(X, LABELS)
    assert (model.predict_proba(X) == 0.5).all()
    assert (model.predict(X) == "spam").all()


@pytest.mark.parametrize(
    ("y", "message"), [(np.ones(60), "y holds one class only"), (ROW_GROUPS, "y holds 4 classes")]
)
def test_other_than_two_classes_is_refused(y, message):
    with pytest.raises(ValueError, match=message):
        LogisticGroupLasso().fit(X, y)

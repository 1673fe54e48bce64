"""Each sparse estimator is a selector that keeps exactly the columns that it uses."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.base import clone
from sklearn.exceptions import NotFittedError
from sklearn.linear_model import LinearRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from helpers.sparsity import BestSubset, GroupLasso, GroupLassoCV, LogisticGroupLasso, groups_from

RNG = np.random.default_rng(0)
X = pd.DataFrame(RNG.normal(size=(200, 6)), columns=list("abcdef"))
Y = X @ [3, 0.3, 0, 0, 0, 2] + RNG.normal(0, 0.1, 200)
GROUPS = [0, 0, 1, 1, 2, 3]


def selectors(unit=1.0):
    return [
        (BestSubset(3), Y),
        (GroupLasso(GROUPS, 0.3 * unit), Y),
        (GroupLassoCV(GROUPS, alphas=5, eps=0.1), Y),
        (LogisticGroupLasso(GROUPS, 0.08 * unit), Y > 0),
    ]


@pytest.mark.parametrize("unit", [1e-9, 1.0, 1e9])
def test_the_used_columns_are_kept_whatever_their_units(unit):
    for model, y in selectors(unit):
        assert_array_equal(model.fit_transform(X * unit, y), X[["a", "b", "f"]] * unit)
        assert model.get_support(indices=True).tolist() == [0, 1, 5]
        assert model.get_feature_names_out().tolist() == ["a", "b", "f"]


@pytest.mark.parametrize(("model", "y"), selectors(), ids=lambda value: type(value).__name__)
def test_a_selector_in_a_pipeline_hands_on_its_columns_by_name(model, y):
    with pytest.raises(NotFittedError):
        model.get_support()
    refit = make_pipeline(clone(model), LinearRegression()).set_output(transform="pandas").fit(X, y)
    assert refit[-1].feature_names_in_.tolist() == ["a", "b", "f"]
    assert_allclose(refit[-1].coef_, LinearRegression().fit(X[["a", "b", "f"]], y).coef_)
    scaled = make_pipeline(refit[0], StandardScaler()).fit(X, y)
    assert groups_from(scaled).tolist() == ["a", "b", "f"]

import numpy as np
import pytest
from sklearn.datasets import load_diabetes
from sklearn.linear_model import Ridge
from sklearn.model_selection import GridSearchCV, ParameterGrid, cross_val_score

from helpers.selection import one_standard_error


@pytest.mark.parametrize(
    ("errors", "chosen"),
    [
        # The last row has mean 2 and standard error 1, so the line is at 3.
        ([[9, 9], [2.9, 2.9], [1, 3]], 1),
        ([[9, 9], [3.1, 3.1], [1, 3]], 2),
        ([[0, 8], [1, 3]], 1),  # only the best model's standard error counts
        ([[2, 2], [2, 2]], 0),
        ([[1, 3]], 0),
    ],
)
def test_it_keeps_the_first_model_under_the_line(errors, chosen):
    assert one_standard_error(errors) == chosen


@pytest.mark.parametrize("order", [1, -1])
def test_a_grid_search_can_refit_by_it_in_either_order(order):
    X, y = load_diabetes(return_X_y=True)
    alphas, options = [100, 10, 1, 0.1, 0.01], {"scoring": "neg_mean_squared_error"}
    errors = [-cross_val_score(Ridge(alpha), X, y, **options) for alpha in alphas]
    search = GridSearchCV(Ridge(), {"alpha": alphas[::order]}, refit=one_standard_error, **options)
    chosen = search.fit(X, y).best_estimator_.alpha
    assert chosen == alphas[one_standard_error(errors)] > alphas[np.mean(errors, axis=1).argmin()]


def simplest_of_equals(grid, **options):
    candidates = list(ParameterGrid(grid))
    scores = {f"split{fold}_test_score": [fold] * len(candidates) for fold in range(2)}
    return candidates[one_standard_error({"params": candidates, **scores}, **options)]


@pytest.mark.parametrize(
    ("grid", "simpler", "simplest"),
    [
        ({"model__C": [10, 0.1, 1], "solver": ["saga"]}, None, [0.1, "saga"]),
        ({"max_depth": [None, 3, 2]}, None, [2]),
        ({"a__degree": [3, 1], "b__alpha": [1, 5]}, None, [1, 5]),
        ({"svc__gamma": [1, 0.1]}, {"gamma": "lower"}, [0.1]),
        ({"alpha": [2, 1]}, {"alpha": "lower"}, [1]),
        ({"kernel": ["rbf", "poly"]}, {"kernel": "first"}, ["rbf"]),
    ],
)
def test_the_order_is_read_from_the_parameters(grid, simpler, simplest):
    assert simplest_of_equals(grid, simpler=simpler) == dict(zip(grid, simplest, strict=True))


@pytest.mark.parametrize("simpler", [None, {"gamma": "smaller"}])
def test_an_unknown_direction_must_be_stated(simpler):
    with pytest.raises(ValueError, match="which values of gamma are simpler"):
        simplest_of_equals({"gamma": [1, 2]}, simpler=simpler)


@pytest.mark.parametrize(
    ("errors", "message"),
    [
        ([1, 2, 3], "errors must be 2-dimensional"),
        ([[1], [2]], "2 or more folds"),
        ([[1, np.nan], [2, 2]], "errors has missing"),
        ([[-1, -2], [-3, -4]], "Flip the sign"),
        ({"degree 1": [1, 2]}, "cv_results_"),
    ],
)
def test_bad_input_is_named(errors, message):
    with pytest.raises(ValueError, match=message):
        one_standard_error(errors)

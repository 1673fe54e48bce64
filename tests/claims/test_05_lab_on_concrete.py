"""Lab 2's diagnoses hold for other orders of the recipes."""

import pytest
from sklearn.model_selection import GroupKFold

from helpers.datasets import load_concrete
from support.homework import EXERCISES

errors, log_age_model = (EXERCISES[n].reference for n in ("train_and_cv_errors", "log_age_model"))


@pytest.mark.parametrize("seed", range(4))
def test_the_logarithm_cures_the_lines_bias_and_not_the_cubics_variance(seed):
    concrete = load_concrete()
    X, y = concrete.drop(columns="strength").to_numpy(), concrete["strength"].to_numpy()
    recipe = concrete.groupby(list(concrete.columns[:7])).ngroup()
    folds = list(GroupKFold(5, shuffle=True, random_state=seed).split(X, y, recipe))

    J_train, J_cv = errors(log_age_model(1, 1)[1:], X, y, folds)
    assert 2 * 49 < J_train < J_cv < J_train / 0.9
    line, quadratic, cubic = (errors(log_age_model(d, 1), X, y, folds) for d in (1, 2, 3))
    assert quadratic[1] < line[1] < 0.55 * J_cv
    assert cubic[1] > max(quadratic[1], 3 * cubic[0])

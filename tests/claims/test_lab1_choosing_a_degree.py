import matplotlib.pyplot as plt
import numpy as np
import pytest
from sklearn.base import clone
from sklearn.model_selection import PredefinedSplit, cross_val_score

from helpers.datasets import load_concrete
from support.homework import EXERCISES, verdict


def test_folds_by_row_choose_degree_3_and_folds_by_recipe_usually_degree_2():
    concrete, rng = load_concrete(), np.random.default_rng(1)
    X, y = concrete.drop(columns="strength").to_numpy(), concrete["strength"].to_numpy()
    recipe = concrete.groupby(list(concrete.columns[:7])).ngroup().to_numpy()
    model, errors = EXERCISES["scaled_powers"].reference, EXERCISES["fold_mses"].reference

    def winner(units):
        folds = rng.permutation(units.max() + 1)[units] % 5
        return min((1, 2, 3), key=lambda d: np.mean(errors(model(d), X, y, folds)))

    assert {winner(np.arange(len(y))) for _ in range(5)} == {3}
    by_recipe = [winner(recipe) for _ in range(20)]
    assert by_recipe.count(2) >= 15


def best_degree_on(models, X, y, train, cv):  # copies of the models, and a dict of errors
    fits = {degree: clone(model).fit(X[train], y[train]) for degree, model in models.items()}
    errors = {degree: np.mean((fit.predict(X[cv]) - y[cv]) ** 2) for degree, fit in fits.items()}
    return min(errors, key=errors.get), errors


def fold_mses(model, X, y, folds):
    scoring = "neg_mean_squared_error"
    return -cross_val_score(model, X, y, cv=PredefinedSplit(folds), scoring=scoring)


def draw_choice(ax, degrees, errors, label):  # through pyplot
    plt.semilogy(degrees, errors, label=label)
    plt.scatter(degrees[errors.argmin()], errors.min(), label="best")
    plt.xlabel("d"), plt.ylabel("J"), plt.legend(), plt.show()


@pytest.mark.parametrize("answer", [best_degree_on, fold_mses, draw_choice])
def test_other_right_answers_pass(answer):
    result = verdict(answer.__name__, answer)
    assert result.passed, result.message

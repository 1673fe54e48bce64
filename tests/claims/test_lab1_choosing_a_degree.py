import matplotlib.pyplot as plt
import numpy as np
import pytest
from sklearn.base import clone
from sklearn.metrics import pairwise_distances
from sklearn.model_selection import PredefinedSplit, cross_val_score

from support.homework import EXERCISES, verdict
from support.masters import run_master


@pytest.fixture(scope="module")
def lab():
    return run_master("lab1_choosing_a_degree", until="ways")


def test_no_recipe_has_a_twin_across_a_split(lab):
    assert lab["n_recipes"] == 315
    assert lab["recipe"][857] == lab["recipe"][1014]
    X, pool, folds = lab["X"][:, :7], lab["pool"], lab["folds_by_recipe"]
    sides = [(pool, lab["test"]), (lab["train"], lab["cv"])]
    for fitted, held in sides + [(pool[folds != k], pool[folds == k]) for k in range(5)]:
        assert pairwise_distances(X[fitted], X[held], metric="chebyshev").min() > 1


def test_folds_by_row_choose_degree_3_and_folds_by_recipe_degree_2(lab):
    X, y, rng = lab["X"], lab["y"], np.random.default_rng(1)
    model, errors = EXERCISES["scaled_powers"].reference, EXERCISES["fold_mses"].reference

    def winner(units):
        folds = rng.permutation(units.max() + 1)[units] % 5
        return min((1, 2, 3), key=lambda d: np.mean(errors(model(d), X, y, folds)))

    assert {winner(np.arange(len(y))) for _ in range(5)} == {3}
    assert [winner(lab["recipe"]) for _ in range(20)].count(2) >= 17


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

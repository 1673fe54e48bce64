"""Lesson 12's claims, on the lesson's own code and on seeds that the lesson does not use."""

from types import FunctionType

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from sklearn.datasets import load_diabetes
from sklearn.linear_model import lasso_path

from helpers.datasets import load_prostate
from helpers.sparsity import best_subsets
from support.notebooks import definitions


@pytest.fixture(scope="module")
def lesson():
    return definitions("12")


@pytest.fixture(scope="module")
def textbook_table(lesson):
    men = load_prostate()
    X, y, train = men[lesson.TERMS[1:]].to_numpy(), men["lpsa"].to_numpy(), men["train"].to_numpy()
    columns = {
        name: [fit.intercept_, *fit.coef_, np.mean((fit.predict(X[~train]) - y[~train]) ** 2)]
        for name, fit in lesson.textbook_fits(X[train], y[train]).items()
    }
    return pd.DataFrame(columns, lesson.BOOK.index)


@pytest.mark.parametrize("method", ["least squares", "best subset", "Lasso"])
def test_table_3_3_is_reproduced_in_every_digit(lesson, textbook_table, method):
    assert_allclose(textbook_table[method], lesson.BOOK[method], atol=0.0005, rtol=0)
    assert (textbook_table[method] == 0).equals(lesson.BOOK[method] == 0)


def test_table_3_3_ridge_is_within_0_002_but_for_its_intercept(lesson, textbook_table):
    book = lesson.BOOK["Ridge"]
    assert_allclose(textbook_table["Ridge"][1:], book[1:], atol=0.0021, rtol=0)
    assert round(load_prostate().query("train")["lpsa"].mean(), 3) == book["intercept"]


def test_on_diabetes_only_size_four_wins_for_no_lambda():
    rss = best_subsets(*load_diabetes(return_X_y=True)).rss
    winners = np.argmin(rss + np.geomspace(1, 1e7, 5000)[:, None] * np.arange(11), axis=1)
    assert set(range(11)) - set(winners) == {4}


@pytest.mark.parametrize("seed", range(10))
def test_the_lessons_branch_and_bound_is_exact_in_any_order(lesson, seed):
    rng = np.random.default_rng(seed)
    X, y = rng.normal(size=(30, 8)) @ rng.normal(size=(8, 8)), rng.normal(size=30)
    for k, support in enumerate(best_subsets(X, y, fit_intercept=False).supports):
        winner, _ = lesson.branch_and_bound(X, y, k, rng.permutation(8).tolist())
        assert sorted(winner) == np.flatnonzero(support).tolist()


def test_forward_selection_misses_the_pair_that_works_together(lesson):
    for seed in range(1, 31):
        X, profit = lesson.make_shops(seed)
        assert best_subsets(X, profit, max_size=2).supports[2, :2].all()
        greedy = lesson.forward_selection(X, profit)[:2]
        assert lesson.rss(X, profit, greedy) > 0.3 * profit @ profit


def test_the_search_is_hardest_when_all_columns_matter_and_then_grows_exponentially(lesson):
    def median_nodes(p, useful):
        return np.median([lesson.count_nodes(p, useful, seed) for seed in range(5, 14)])

    hard = [median_nodes(p, p) for p in (8, 12, 16, 20)]
    assert np.all(np.diff(np.log2(hard)) > 2)
    assert 10 * max(median_nodes(20, 0), median_nodes(20, 3)) < hard[-1] < 2**20 / 5


@pytest.mark.parametrize(
    ("truth", "noise", "pairs"),
    [
        ("sparse", 0.5, [("best subset", "Lasso"), ("Lasso", "Ridge")]),
        ("sparse", 4, [("Lasso", "best subset"), ("Ridge", "best subset")]),
        ("dense", 0.5, [("Ridge", "Lasso"), ("Ridge", "best subset")]),
        ("dense", 4, [("Ridge", "Lasso"), ("Lasso", "best subset")]),
    ],
)
def test_which_method_wins_depends_on_the_truth_and_the_noise(lesson, truth, noise, pairs):
    errors = pd.DataFrame(lesson.contest(lesson.TRUTHS[truth], noise, s) for s in range(100, 160))
    for better, worse in [*pairs, (pairs[0][0], "least squares")]:
        lead = errors[worse] - errors[better]
        assert lead.mean() > 3 * lead.sem()


def test_on_diabetes_aic_keeps_six_columns_and_bic_five():
    X, y = load_diabetes(return_X_y=True)
    fit, n = np.log(best_subsets(X, y).rss), len(y)
    assert [np.argmin(n * fit + charge * np.arange(11)) for charge in (2, np.log(n))] == [6, 5]


def relaxed_candidates(X, y):
    shrunk = lasso_path(X, y, alphas=30, tol=1e-8, max_iter=100_000)[1].T
    refitted = np.array([np.linalg.lstsq(X * (beta != 0), y)[0] for beta in shrunk])
    return np.vstack([shrunk + undone * (refitted - shrunk) for undone in np.linspace(0, 1, 5)])


@pytest.mark.parametrize(
    ("noise", "leader", "loser"), [(0.5, "best subset", "Lasso"), (4, "Lasso", "best subset")]
)
def test_the_relaxed_lasso_comes_close_to_the_leader(lesson, noise, leader, loser):
    def candidates(X, y):
        return lesson.candidates(X, y) | {"relaxed": relaxed_candidates(X, y)}

    contest = FunctionType(lesson.contest.__code__, vars(lesson) | {"candidates": candidates})
    runs = (contest(lesson.TRUTHS["sparse"], noise, seed) for seed in range(100, 160))
    means = pd.DataFrame(runs).mean()
    assert means["relaxed"] - means[leader] < (means[loser] - means[leader]) / 3

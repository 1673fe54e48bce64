"""Lesson 13's claims, on the lesson's own code and on seeds that the lesson does not use."""

import numpy as np
import pandas as pd
import pytest
from numpy.linalg import norm
from numpy.testing import assert_allclose
from scipy.sparse.csgraph import connected_components
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.linear_model import Lasso, Ridge
from sklearn.model_selection import GroupKFold, cross_val_predict
from sklearn.preprocessing import OneHotEncoder

from helpers.datasets import load_birth_weight, load_splice
from helpers.sparsity import GroupLasso, LogisticGroupLasso, groups_from
from support.notebooks import definitions

GROUPS = np.array([0, 1, 0, 2, 1, 0])


@pytest.fixture(scope="module")
def lesson():
    return definitions("13")


def problem(seed):
    rng = np.random.default_rng(seed)
    X = rng.normal(size=(40, 6)) @ (np.eye(6) + 0.2)
    return X, X @ [2, 0, -1, 1, 0, 0] + rng.normal(size=40), rng.uniform(5, 60)


@pytest.mark.parametrize("seed", range(1, 16))
def test_the_short_solver_matches_the_helper_and_keeps_whole_groups(lesson, seed):
    X, y, lam = problem(seed)
    beta = lesson.group_lasso(X, y, GROUPS, lam)
    assert_allclose(beta, GroupLasso(GROUPS, lam / 80, **lesson.EXACT).fit(X, y).coef_, atol=1e-5)
    assert all(len(set(beta[label == GROUPS] == 0)) == 1 for label in range(3))


@pytest.mark.parametrize("seed", range(1, 16))
def test_groups_of_one_are_lasso_and_one_group_is_ridge_at_another_lambda(lesson, seed):
    X, y, lam = problem(seed)
    lasso = Lasso(lam / 80, **lesson.EXACT).fit(X, y)
    assert_allclose(lesson.group_lasso(X, y, np.arange(6), lam), lasso.coef_, atol=1e-7)

    beta = lesson.group_lasso(X, y, np.zeros(6), lam)
    ridge = Ridge(lam * np.sqrt(6) / (2 * norm(beta)), fit_intercept=False).fit(X, y)
    assert_allclose(beta, ridge.coef_, atol=1e-7)
    lam_max = 2 * norm(X.T @ y) / np.sqrt(6)
    assert not lesson.group_lasso(X, y, np.zeros(6), 1.001 * lam_max).any()
    assert lesson.group_lasso(X, y, np.zeros(6), 0.999 * lam_max).all()


@pytest.mark.parametrize("seed", range(1, 6))
def test_the_square_root_weight_makes_the_race_roughly_fair(lesson, seed):
    assert np.mean(lesson.entry_levels(lambda size: 1, seed).idxmax(axis=1) == 16) > 0.95
    shares = lesson.entry_levels(np.sqrt, seed).idxmax(axis=1).value_counts(normalize=True)
    assert_allclose(shares[[1, 4, 16]], 1 / 3, atol=0.09)


@pytest.mark.parametrize(("truth", "winner"), [("grouped", "Group Lasso"), ("scattered", "Lasso")])
def test_right_groups_help_and_wrong_groups_hurt(lesson, truth, winner):
    errors = pd.DataFrame(lesson.duel(lesson.TRUTHS[truth], seed) for seed in range(100, 120))
    assert np.sum(errors.idxmin(axis=1) == winner) >= 18
    assert errors.mean().max() > 1.5 * errors[winner].mean()


@pytest.mark.parametrize("alpha", [10, 30, 60])
def test_only_group_lasso_ignores_which_category_is_the_baseline(lesson, alpha):
    births = load_birth_weight()
    grams = births.pop("bwt")
    recoded = births.assign(race=-births["race"], ptl=-births["ptl"], ftv=-births["ftv"])
    facts = groups_from(lesson.encoder(True).fit(births))

    def largest_move(orthonormal, model):
        designs = (lesson.encoder(orthonormal).fit_transform(rows) for rows in (births, recoded))
        before, after = (model.fit(X, grams).predict(X) for X in designs)
        return np.abs(after - before).max()

    assert largest_move(True, GroupLasso(facts, alpha, tol=1e-10)) < 0.01
    assert largest_move(False, Lasso(alpha, tol=1e-10, max_iter=100_000)) > 20


def test_the_bases_beside_the_junction_enter_first_in_any_sample(lesson):
    dna = load_splice().drop_duplicates("sequence")
    dna = dna[dna["sequence"].str.fullmatch("[ACGT]+")]
    bases = OneHotEncoder(sparse_output=False).fit_transform([list(row) for row in dna["sequence"]])
    is_cut = (dna["junction"] == "EI").to_numpy()
    for seed in range(10):
        rows = np.random.default_rng(seed).permutation(len(dna))[:1500]
        model = LogisticGroupLasso(lesson.POSITIONS, alpha=0.02).fit(bases[rows], is_cut[rows])
        assert {1, 2} <= set(model.active_groups_) <= set(range(-2, 7))
        favourites = [model.coef_[0, at == lesson.POSITIONS].argmax() for at in (1, 2)]
        assert ["ACGT"[base] for base in favourites] == ["G", "T"]


def test_the_model_beats_the_gt_rule_and_shifted_copies_hardly_help_it(lesson):
    dna = load_splice().drop_duplicates("sequence")
    dna = dna[dna["sequence"].str.fullmatch("[ACGT]+")]
    bases = OneHotEncoder(sparse_output=False).fit_transform([list(row) for row in dna["sequence"]])
    is_cut = (dna["junction"] == "EI").to_numpy()
    has_gt = (dna["sequence"].str[30:32] == "GT").to_numpy()
    runs = CountVectorizer(analyzer="char", ngram_range=(20, 20)).fit_transform(dna["sequence"])
    aligned, shifted = bases @ bases.T >= 48, (runs @ runs.T).toarray() > 0

    def wrong(linked, seed):
        _, clusters = connected_components(linked)
        folds = GroupKFold(5, shuffle=True, random_state=seed)
        model = LogisticGroupLasso(lesson.POSITIONS, alpha=0.002)
        return cross_val_predict(model, bases, is_cut, groups=clusters, cv=folds) != is_cut

    ours, stricter = (
        np.array([wrong(linked, seed) for seed in range(3)])
        for linked in (aligned, aligned | shifted)
    )
    assert stricter.mean() == pytest.approx(ours.mean(), abs=0.003)
    assert 1.5 * stricter.mean() < np.mean(has_gt != is_cut) < is_cut.mean() / 3
    assert ours[:, has_gt].mean() > 2.5 * ours.mean()

"""The search is exact: it agrees with fitting every subset, on awkward columns too."""

from itertools import combinations

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from helpers.sparsity import BestSubset, best_subsets, subset_search


def brute_force_rss(X, y, max_size=None, fit_intercept=True):
    """The least RSS of each size, by one SVD a subset."""
    if fit_intercept:
        X = np.where(np.ptp(X, axis=0) == 0, 0, X - X.mean(axis=0))
        y = y - y.mean()
    lengths = np.linalg.norm(X, axis=0)
    X = X / np.where(lengths == 0, 1, lengths)
    least = [y @ y]
    for size in range(1, (max_size or X.shape[1]) + 1):
        subsets = X.T[list(combinations(range(X.shape[1]), size))].transpose(0, 2, 1)
        fitted = subsets @ (np.linalg.pinv(subsets, rcond=1e-9) @ y)[..., None]
        least.append(np.min(np.sum((y - fitted[..., 0]) ** 2, axis=1)))
    return np.array(least)


def correlated(rng, n=30, p=9):
    return rng.normal(size=(n, p)) @ (np.eye(p) + rng.normal(size=(p, p)))


def with_columns(rng, make):
    X = correlated(rng, p=6)
    return rng.permutation(np.column_stack([X, *make(X)]), axis=1)


DESIGNS = {
    "correlated": correlated,
    "duplicates": lambda rng: with_columns(rng, lambda X: [X[:, 0], X[:, 0], -3 * X[:, 1]]),
    "collinear": lambda rng: with_columns(rng, lambda X: [X[:, :3] @ rng.normal(size=(3, 3))]),
    "nearly collinear": lambda rng: with_columns(
        rng, lambda X: [X[:, :3] + 1e-5 * rng.normal(size=(30, 3))]
    ),
    "constant and zero": lambda rng: with_columns(rng, lambda X: [np.full(30, 0.1), np.zeros(30)]),
    "full one-hot": lambda rng: with_columns(rng, lambda X: [np.eye(3)[np.arange(30) % 3]]),
    "rank two": lambda rng: rng.normal(size=(30, 2)) @ rng.normal(size=(2, 9)),
    "more columns than rows": lambda rng: correlated(rng, n=6),
    "small integers": lambda rng: rng.integers(2, size=(7, 9)).astype(float),
    "scales": lambda rng: correlated(rng) * rng.permutation(np.logspace(-3, 3, 9)),
    "far from zero": lambda rng: correlated(rng) + 1e6,
    "powers": lambda rng: rng.uniform(size=(30, 1)) ** np.arange(1, 8),
    "one column": lambda rng: correlated(rng, p=1),
    "two rows": lambda rng: correlated(rng, n=2, p=4),
}


@pytest.mark.parametrize("fit_intercept", [True, False])
@pytest.mark.parametrize("design", DESIGNS)
def test_every_size_matches_brute_force(design, fit_intercept, monkeypatch):
    for seed in range(6):
        monkeypatch.setattr(subset_search, "FEW_NODES", seed % 2 * 100)  # rotations, or LAPACK
        rng = np.random.default_rng(seed)
        X = DESIGNS[design](rng)
        signal = X @ (rng.normal(size=X.shape[1]) / (1e-3 + X.std(axis=0)))
        y = (seed % 3) * (signal - signal.mean()) + rng.normal(size=len(X))
        expected = brute_force_rss(X, y, fit_intercept=fit_intercept)
        tolerance = {"rtol": 1e-6, "atol": 1e-12 * expected[0]}

        fits = best_subsets(X, y, fit_intercept=fit_intercept)
        residuals = y - fits.coefs @ X.T - fits.intercepts[:, None]
        assert_allclose(fits.rss, expected, **tolerance)
        assert_allclose(np.sum(residuals**2, axis=1), expected, **tolerance)
        assert_array_equal(fits.coefs != 0, fits.supports)
        assert np.all(fits.supports.sum(axis=1) <= np.arange(len(expected)))

        # The estimator prunes for one size only, so it visits a different part of the tree.
        for size, least in enumerate(expected):
            model = BestSubset(size, fit_intercept=fit_intercept).fit(X, y)
            assert_allclose(np.sum((y - model.predict(X)) ** 2), least, **tolerance)


@pytest.mark.parametrize("batch_entries", [64, 2**17])
def test_the_batch_size_does_not_change_the_answer(monkeypatch, batch_entries):
    monkeypatch.setattr(subset_search, "BATCH_ENTRIES", batch_entries)
    rng = np.random.default_rng(0)
    X, y = correlated(rng, n=16, p=13), rng.normal(size=16)
    assert_allclose(best_subsets(X, y).rss, brute_force_rss(X, y))


def test_rotations_and_lapack_search_the_same_tree(monkeypatch):
    rng = np.random.default_rng(0)
    X, y = rng.normal(size=(30, 12)), rng.normal(size=30)
    monkeypatch.setattr(subset_search, "FEW_NODES", 0)
    rotated = best_subsets(X, y)
    monkeypatch.setattr(subset_search, "FEW_NODES", 2**12)
    factorised = best_subsets(X, y)
    assert rotated.supports.tolist() == factorised.supports.tolist()
    assert rotated.n_nodes == factorised.n_nodes


def test_small_subsets_of_many_columns_match_brute_force():
    rng = np.random.default_rng(0)
    X, y = correlated(rng, n=15, p=40), rng.normal(size=15)
    assert_allclose(best_subsets(X, y, max_size=3).rss, brute_force_rss(X, y, 3))


def test_a_pair_that_only_works_together_is_found_among_thirty_columns():
    rng = np.random.default_rng(0)
    X, y = rng.normal(size=(100, 30)), rng.normal(size=100)
    X[:, :20] += y[:, None]
    X[:, 28] *= 100
    X[:, 29] = X[:, 28] + y
    assert np.flatnonzero(best_subsets(X, y).supports[2]).tolist() == [28, 29]


def test_a_perfect_fit_takes_no_further_columns_however_weak_its_last():
    X = correlated(np.random.default_rng(0))
    beta = np.array([1e3, 0, 0, 1, 0, 0, 0, 1e-3, 0])
    assert_allclose(best_subsets(X, X @ beta + 5).coefs[3:], np.tile(beta, (7, 1)), rtol=1e-6)


def test_a_column_and_its_copy_are_never_both_chosen():
    rng = np.random.default_rng(0)
    X = np.tile(correlated(rng, p=5), 2)
    supports = best_subsets(X, rng.normal(size=30)).supports
    assert not np.any(supports[:, :5] & supports[:, 5:])
    assert supports[-1].sum() == 5


@pytest.mark.parametrize("value", [0, 0.1, 1e9 / 7])
def test_a_constant_target_needs_no_column(value):
    fits = best_subsets(correlated(np.random.default_rng(0)), np.full(30, value))
    assert not fits.coefs.any()
    assert not fits.rss.any()
    assert_array_equal(fits.intercepts, value)


def test_float32_rounding_is_not_mistaken_for_a_new_direction():
    rng = np.random.default_rng(0)
    X = (rng.normal(size=(50, 3)) + 100).astype(np.float32)
    X = np.column_stack([X, X[:, 0] + X[:, 1]])
    fits = best_subsets(X, rng.normal(size=50))
    assert fits.supports[4].sum() == 3
    assert np.abs(fits.coefs).max() < 1


@pytest.mark.parametrize("dtype", [np.float32, np.int8, np.uint8, np.int64])
def test_other_number_types_give_the_float64_answer(dtype):
    table = np.random.default_rng(0).integers(120, size=(30, 8)).astype(dtype)
    X, y = table[:, :-1], table[:, -1]
    assert_allclose(best_subsets(X, y).coefs, best_subsets(X.astype(float), y.astype(float)).coefs)


def test_the_bound_prunes_nearly_all_of_the_tree_on_pure_noise():
    rng = np.random.default_rng(0)
    assert best_subsets(rng.normal(size=(100, 30)), rng.normal(size=100)).n_nodes < 2**30 / 1000


def test_when_all_subsets_tie_the_search_visits_fewer_nodes_than_there_are_subsets():
    fits = best_subsets(np.eye(16), np.ones(16), fit_intercept=False)
    assert_allclose(fits.rss, np.arange(16, -1, -1), atol=1e-12)
    assert fits.n_nodes < 2**15

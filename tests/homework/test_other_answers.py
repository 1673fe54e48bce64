"""Answers written in other ways than the references: right ones pass, and slips are named."""

from itertools import product

import numpy as np
import pandas as pd
import pytest
from scipy.optimize import minimize
from scipy.sparse import lil_array
from sklearn.decomposition import PCA
from sklearn.linear_model import LinearRegression, Ridge
from sklearn.metrics import recall_score, roc_curve
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import PolynomialFeatures, StandardScaler

from support.homework import EXERCISES, verdict


def balanced_folds(y, k):  # a random order within each block
    rng = np.random.default_rng(0)
    dealt = np.concatenate([rng.permutation(k) for _ in range(0, len(y), k)])
    return pd.Series(dealt[: len(y)], index=np.argsort(y)).sort_index()


def clipped_errors(x, y, folds, degree):  # lesson 02's pipeline
    model = make_pipeline(
        StandardScaler(), PolynomialFeatures(degree, include_bias=False), LinearRegression(tol=0)
    )
    errors = []
    for fold in sorted(set(folds)):
        x_train, x_cv = x[folds != fold, None], x[folds == fold, None]
        model.fit(x_train, y[folds != fold])
        predicted = model.predict(x_cv.clip(x_train.min(), x_train.max()))
        errors.append(np.mean((predicted - y[folds == fold]) ** 2))
    return errors


def rows_needed(sizes, errors, target):  # counting up, and a Series with names
    line = LinearRegression().fit(1 / sizes[:, None], errors)
    a, b = line.intercept_, line.coef_[0]
    rows = next((n for n in range(1, 100_000) if a + b / n <= target), float("inf"))
    return pd.Series({"floor": a, "rows": rows})


def exact_bias_variance(X, truth, noise, lam):  # 2n targets with the noise's mean and covariance
    shifts = noise * np.sqrt(len(X)) * np.hstack([np.eye(len(X)), -np.eye(len(X))])
    fits = Ridge(alpha=lam).fit(X, truth[:, None] + shifts).predict(X)
    return np.mean((fits.mean(axis=1) - truth) ** 2), fits.var(axis=1).mean()


def first_positions(mails, vocabulary):  # sparse
    positions = lil_array((len(mails), len(vocabulary)))
    for (row, mail), (column, word) in product(enumerate(mails), enumerate(vocabulary)):
        if word in mail:
            positions[row, column] = mail.index(word) + 1
    return positions


def fewest_edits(x, weights, intercept):  # every possible mail
    mails = np.array(list(product([0, 1], repeat=len(x))))
    changed = (intercept + mails @ weights >= 0) != (intercept + x @ weights >= 0)
    return min((mails[changed] != x).sum(axis=1), default=np.inf)


def triage(p, cost_fp, cost_fn, cost_review):  # by thresholds
    review = (p >= cost_review / cost_fn) & (p <= 1 - cost_review / cost_fp)
    return np.where(review, 2, p >= cost_fp / (cost_fp + cost_fn))


def recall_within_budget(y, scores, budget):
    fpr, recall, _ = roc_curve(y, scores, drop_intermediate=False)
    return recall[np.round(fpr * (1 - y).sum() + recall * y.sum()) <= budget].max()


def best_band(y, scores, cost_fp, cost_fn, cost_review):  # between the scores; the last of a tie
    def cost(band):
        actions = np.digitize(scores, band)
        return np.choose(actions, [cost_fn * y, cost_review, cost_fp * (1 - y)]).sum()

    values = np.unique(scores)
    grid = np.r_[values[0] - 1, (values[:-1] + values[1:]) / 2, values[-1] + 1][::-1]
    return min(((low, high) for low in grid for high in grid if low <= high), key=cost)


def ridge_towards(X, y, prior, lam):  # the prior as extra rows
    design = np.block(
        [[np.ones((len(y), 1)), X], [0 * prior[:, None], lam**0.5 * np.eye(len(prior))]]
    )
    theta = np.linalg.lstsq(design, np.concatenate([y, lam**0.5 * prior]))[0]
    return theta[0], theta[1:]


def priced_lasso(X, y, lams, signs):  # β = up − down, both at least 0, by a general optimiser
    both = np.hstack([X, -X]) - np.hstack([X, -X]).mean(axis=0)

    def objective(parts):
        residual = y - y.mean() - both @ parts
        prices = np.tile(lams, 2)
        return residual @ residual + prices @ parts, prices - 2 * both.T @ residual

    bounds = [(0, 0 if sign < 0 else None) for sign in [*signs, *-signs]]
    found = minimize(objective, np.zeros(len(bounds)), jac=True, bounds=bounds, tol=1e-14)
    beta = np.subtract(*np.split(found.x, 2))
    return np.mean(y - X @ beta), beta


def orthonormal_groups(X, groups):  # lesson 13's whitening
    Q = np.empty_like(X)
    for label in groups:
        inside = np.array(groups) == label
        Q[:, inside] = PCA(whiten=True).fit_transform(X[:, inside]) / np.sqrt(len(X) - 1)
    return Q


@pytest.mark.parametrize(
    "function",
    [
        balanced_folds,
        clipped_errors,
        rows_needed,
        exact_bias_variance,
        first_positions,
        fewest_edits,
        triage,
        recall_within_budget,
        best_band,
        ridge_towards,
        priced_lasso,
        orthonormal_groups,
    ],
)
def test_another_method_passes(function):
    result = verdict(function.__name__, function)
    assert result.passed, result.message


def test_no_nearby_point_beats_the_sparse_group_reference():
    def objective(beta, z, groups, lam_each, lam_group):
        blocks = [beta[:, np.array(groups) == label] for label in set(groups)]
        lengths = sum(np.sqrt(b.shape[1]) * np.linalg.norm(b, axis=1) for b in blocks)
        return (
            ((z - beta) ** 2).sum(axis=1) + lam_each * abs(beta).sum(axis=1) + lam_group * lengths
        )

    exercise, rng = EXERCISES["sparse_group_shrink"], np.random.default_rng(0)
    for case in exercise.cases(0):
        best = exercise.reference(*case)[None]
        steps = rng.normal(0, 0.01, (500, best.size)) * (rng.random((500, best.size)) < 0.4)
        assert objective(best + steps, *case).min() >= objective(best, *case)[0] - 1e-12


def scaled_before_the_split(X_train, X_cv):
    scaler = StandardScaler().fit(np.concatenate([X_cv, X_train]))
    return scaler.transform(X_cv.clip(X_train.min(axis=0), X_train.max(axis=0)))


def ones_in_the_closed_form(X, y, prior, lam):
    design, centre = np.c_[np.ones(len(y)), X], np.r_[0, prior]
    theta = np.linalg.inv(design.T @ design + lam * np.eye(len(centre))) @ (
        design.T @ y + lam * centre
    )
    return theta[0], theta[1:]


def top_of_a_sorted_table(y, scores, budget):
    flagged = pd.Series(scores).nlargest(budget).index
    return recall_score(y, np.isin(range(len(y)), flagged))


def whitened_only(X, groups):
    return orthonormal_groups(X, groups) * np.sqrt(len(X) - 1)


@pytest.mark.parametrize(
    ("name", "function", "words"),
    [
        ("clip_and_scale", scaled_before_the_split, "scaling before the split"),
        ("ridge_towards", ones_in_the_closed_form, "penalised the intercept"),
        ("recall_within_budget", top_of_a_sorted_table, "same score"),
        ("orthonormal_groups", whitened_only, "whitening"),
        ("triage", lambda p, fp, fn, review: triage(p, fn, fp, review), "costs are swapped"),
    ],
)
def test_a_slip_is_named_however_it_is_written(name, function, words):
    assert words in verdict(name, function).message

"""Problems and independent judges for the Group Lasso tests. They share no code with the solver."""

from decimal import Decimal, localcontext

import numpy as np
import pytest
from scipy.special import expit

# A fit that misses its tolerance warns, so under this mark a miss fails the test.
no_warnings = pytest.mark.filterwarnings("error")

KINDS = ["independent", "correlated", "duplicates", "powers", "dummies", "low rank", "scales"]


def make_problem(n=40, sizes=(3, 2, 1, 4), kind="independent", seed=0):
    """Return X, y and groups. Only the first two groups matter, and nothing is centred."""
    rng = np.random.default_rng(seed)
    groups = np.repeat(np.arange(len(sizes)), sizes)
    p = len(groups)
    X = rng.normal(1, 1, (n, p))
    if kind == "correlated":
        X = 0.05 * X + rng.normal(size=(n, 1))
    if kind == "duplicates":
        X[:, p - p // 2 :] = X[:, : p // 2]
    if kind == "powers":
        X = np.hstack([rng.uniform(0, 2, (n, 1)) ** np.arange(1, size + 1) for size in sizes])
    if kind == "dummies":
        X = np.hstack([np.eye(size)[rng.integers(size, size=n)] for size in sizes])
    if kind == "low rank":
        X = X[:, :3] @ rng.normal(size=(min(p, 3), p))
    y = 2 + X @ (rng.normal(size=p) * (groups < 2)) + rng.normal(0, 0.5, n)
    if kind == "scales":
        X = X * 10 ** rng.uniform(-3, 3, p)
    return X, y, groups


def group_norms(values, groups):
    return np.array([np.linalg.norm(values[groups == label]) for label in np.unique(groups)])


def root_sizes(groups):
    return np.sqrt(np.unique(groups, return_counts=True)[1])


def alpha_max(X, y, groups):
    """The smallest penalty that drops every group, for either loss, with an intercept."""
    return (group_norms(X.T @ (y - y.mean()), groups) / root_sizes(groups)).max() / len(y)


def relative_gap(X, y, groups, alpha, coef):
    """(P − D)/P for squared error with no intercept, straight from the definitions."""
    t = len(y) * alpha * root_sizes(groups)
    r = y - X @ coef
    primal = r @ r / 2 + t @ group_norms(coef, groups)
    theta = r / max(1, (group_norms(X.T @ r, groups) / t).max())
    return (primal - (y @ y - (y - theta) @ (y - theta)) / 2) / primal


def assert_optimal(model, X, y, weights=None, rtol=1e-4):
    """Check the optimality conditions: Xᵀr/n is a subgradient of the penalty at β."""
    coef = model.coef_.ravel()
    groups = np.arange(len(coef)) if model.groups is None else np.asarray(model.groups)
    weights = root_sizes(groups) if weights is None else np.asarray(weights)
    fitted = X @ coef + model.intercept_
    r = y - (expit(fitted) if hasattr(model, "classes_") else fitted)
    if model.fit_intercept:
        assert abs(r.mean()) <= rtol * np.abs(r).mean() + 1e-12 * np.abs(y).max()
    for label, weight in zip(np.unique(groups), weights, strict=True):
        block, beta = X[:, groups == label], coef[groups == label]
        pull, limit = block.T @ r / len(y), model.alpha * weight
        size = np.linalg.norm(r) + 1e-10 * np.linalg.norm(y)  # a perfect fit's r is only rounding
        slack = rtol * (limit or np.linalg.norm(block) * size / len(y))
        if beta.any():
            assert np.linalg.norm(pull - limit * beta / np.linalg.norm(beta)) <= slack
        else:
            assert np.linalg.norm(pull) <= limit + slack


def exact_gap(model, X, y):
    """(P − D)/P of a fit with no intercept, in 60-digit arithmetic, for either loss."""
    with localcontext(prec=60):
        exact = np.vectorize(lambda value: Decimal(float(value)), otypes=[object])
        X, y, coef, groups = exact(X), exact(y), exact(model.coef_.ravel()), model.groups
        t = len(y) * Decimal(model.alpha) * exact(root_sizes(groups))

        def norms(values):
            return np.array([sum(values[groups == g] ** 2).sqrt() for g in np.unique(groups)])

        fitted, is_logistic = X @ coef, hasattr(model, "classes_")
        sign = 2 * y - 1
        r = sign / (1 + np.exp(sign * fitted)) if is_logistic else y - fitted
        theta = r / max(1, *(norms(X.T @ r) / t))
        if is_logistic:
            loss = sum((1 + odds).ln() for odds in np.exp(-sign * fitted))
            dual = -sum(q * q.ln() for q in [*abs(theta), *(1 - abs(theta))])
        else:
            loss, dual = r @ r / 2, theta @ y - theta @ theta / 2
        return float(1 - dual / (loss + t @ norms(coef)))

"""Exact best-subset regression: least squares with at most k non-zero coefficients."""

from dataclasses import dataclass
from math import comb
from numbers import Integral
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.utils.validation import check_X_y, validate_data

from helpers._checks import finite_values
from helpers.sparsity._arguments import check_settings
from helpers.sparsity._base import SparseRegressor
from helpers.sparsity.solver.unpenalised import centre
from helpers.sparsity.subset_search import DEPENDENT, search

# The limits hold the time down even on data where the bound prunes nothing.
MAX_COLUMNS_ANY_SIZE = 30
MAX_COLUMNS = 100
MAX_SUBSETS = 10_000_000  # Applies between the two limits on columns.

_FLOATS = [np.float64, np.float32]


@dataclass(frozen=True)
class SubsetFits:
    """The best subset of every size. Row k of each array belongs to size k, from 0."""

    supports: np.ndarray  #: A mask of the chosen columns: fewer than k if more would not help.
    coefs: np.ndarray  #: Least-squares coefficients on those columns, and exact zeros elsewhere.
    intercepts: np.ndarray  #: The intercept of each fit.
    rss: np.ndarray  #: The residual sum of squares of each fit.
    n_nodes: int  #: How many nodes of the tree the search visited.


def best_subsets(
    X: ArrayLike, y: ArrayLike, *, max_size: int | None = None, fit_intercept: bool = True
) -> SubsetFits:
    """Find, for each k, the k columns with the least residual sum of squares, exactly.

    Parameters
    ----------
    X, y : array-like
        The p columns to choose from, whose scales do not matter, and the target.
    max_size : int, optional
        The largest k. By default, p.
    fit_intercept : bool, default=True
        Whether every fit has an intercept. It does not count towards k.
    """
    columns, target = check_X_y(X, y, dtype=_FLOATS)
    n_columns = columns.shape[1]
    max_size = _checked_size("max_size", n_columns if max_size is None else max_size, n_columns)
    return _fit_sizes(columns, target, 0, max_size, fit_intercept)


class BestSubset(SparseRegressor):
    """Least squares on the best `n_features` columns, found exactly by branch and bound.

    Minimises ‖y − β₀ − Xβ‖² subject to ‖β‖₀ ≤ `n_features`. It is also a selector:
    `transform` keeps the chosen columns.

    Parameters
    ----------
    n_features : int, optional
        The most columns to use. By default half of them, as in scikit-learn's ``RFE``.
    fit_intercept : bool, default=True
        Whether to fit β₀. It does not count as a column.

    Attributes
    ----------
    coef_, intercept_
        β, which is exactly zero outside the subset, and β₀.
    support_ : ndarray of bool, shape (p,)
        The chosen columns: fewer than `n_features` if more would not improve the fit.
    """

    def __init__(self, n_features: int | None = None, *, fit_intercept: bool = True) -> None:
        self.n_features = n_features
        self.fit_intercept = fit_intercept

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        """Search for the best subset and fit least squares on it."""
        columns, target = validate_data(self, X, y, dtype=_FLOATS)
        n_columns = columns.shape[1]
        wanted = max(n_columns // 2, 1) if self.n_features is None else self.n_features
        size = _checked_size("n_features", wanted, n_columns)
        fits = _fit_sizes(columns, target, size, size, self.fit_intercept)
        self.support_ = fits.supports[size]
        self.coef_ = fits.coefs[size]
        self.intercept_ = float(fits.intercepts[size])
        return self


def _checked_size(name: str, size: Any, n_columns: int) -> int:
    if not isinstance(size, Integral) or isinstance(size, bool) or not 0 <= int(size) <= n_columns:
        raise ValueError(
            f"{name} must be a whole number from 0 to {n_columns}, the number of columns in X, "
            f"not {size!r}."
        )
    instead = "use scikit-learn's LassoCV, or SequentialFeatureSelector for a greedy search"
    if n_columns > MAX_COLUMNS:
        raise ValueError(
            f"X has {n_columns:,} columns, and the exact search takes at most {MAX_COLUMNS}: "
            f"{instead}."
        )
    if n_columns > MAX_COLUMNS_ANY_SIZE:
        largest, n_subsets = 0, 1
        while (n_subsets := n_subsets + comb(n_columns, largest + 1)) <= MAX_SUBSETS:
            largest += 1
        if int(size) > largest:
            raise ValueError(
                f"{name}={size} is too large for an exact search among {n_columns} columns. "
                f"Set {name} to {largest} or less, keep at most {MAX_COLUMNS_ANY_SIZE} columns, "
                f"or {instead}."
            )
    return int(size)


def _fit_sizes(
    X: np.ndarray, y: np.ndarray, min_size: int, max_size: int, fit_intercept: bool
) -> SubsetFits:
    """Fit sizes 0 to `max_size`, of which those from `min_size` on are proved best."""
    check_settings(fit_intercept=fit_intercept)
    table = np.empty((len(X), X.shape[1] + 1), order="F")
    table[:, :-1], table[:, -1] = X, finite_values("y", y)
    # What rounding the stored values could have added to a column must not count as a direction.
    rounding = np.finfo(X.dtype).eps * np.linalg.norm(table, axis=0)
    table, means = centre(table, fit_intercept)
    scales = np.maximum(np.linalg.norm(table, axis=0), rounding / DEPENDENT)
    scales[scales == 0] = 1
    table /= scales
    # R gives every subset the same fit as the table does, and has at most p + 1 rows.
    factor = np.asarray(np.linalg.qr(table, mode="r"))

    supports, n_nodes = search(factor, min_size, max_size)
    columns, target = factor[:, :-1], factor[:, -1]
    coefs = np.zeros(supports.shape)
    for coef, support in zip(coefs, supports, strict=True):
        coef[support] = np.linalg.lstsq(columns[:, support], target)[0]
    rss = np.sum((target - coefs @ columns.T) ** 2, axis=1) * scales[-1] ** 2
    coefs *= scales[-1] / scales[:-1]
    return SubsetFits(supports, coefs, means[-1] - coefs @ means[:-1], rss, n_nodes)

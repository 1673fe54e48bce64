"""Checks of the estimators' arguments, and Group Lasso's warning on a miss."""

import warnings
from collections.abc import Mapping
from numbers import Integral, Real
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from scipy import sparse
from sklearn.exceptions import ConvergenceWarning

from helpers._checks import some

Weights = ArrayLike | Mapping[Any, float] | None

MAX_DENSE_ENTRIES = 250_000_000  # 2 GB


def dense(X: Any) -> np.ndarray:
    """Return X as an array. One-hot encoders give sparse matrices, and the solver is dense."""
    if not sparse.issparse(X):
        return X
    n, p = X.shape
    if n * p > MAX_DENSE_ENTRIES:
        raise ValueError(
            f"X is sparse, {n:,} × {p:,}. Group Lasso works on a dense copy, of at most "
            f"{MAX_DENSE_ENTRIES:,} entries. Use fewer rows or columns."
        )
    return X.toarray()


def non_negative(name: str, value: Any) -> float:
    """Return `value` as a float, if it is a finite number and not below zero."""
    if isinstance(value, bool) or not isinstance(value, Real) or not 0 <= float(value) < np.inf:
        raise ValueError(f"{name} must be a finite number, 0 or more, not {value!r}.")
    return float(value)


def check_settings(tol: Any = 0, max_iter: Any = 1, fit_intercept: Any = False) -> None:
    """Check the arguments that several fits have."""
    non_negative("tol", tol)
    if not isinstance(max_iter, Integral) or int(max_iter) < 1:
        raise ValueError(f"max_iter must be a whole number, 1 or more, not {max_iter!r}.")
    if not isinstance(fit_intercept, bool | np.bool_):
        raise ValueError(f"fit_intercept must be True or False, not {fit_intercept!r}.")


def read_alphas(alphas: int | ArrayLike, eps: float, alpha_max: float) -> np.ndarray:
    """Return the penalties of a path, largest first."""
    if isinstance(alphas, Integral) and int(alphas) >= 1:
        if not 0 < non_negative("eps", eps) <= 1:
            raise ValueError(f"eps must be above 0 and at most 1, not {eps!r}.")
        # If nothing is left to explain, every penalty gives the same fit and any grid will do.
        return (alpha_max or 1.0) * np.geomspace(1, eps, int(alphas))
    if np.ndim(alphas) != 1 or np.size(alphas) == 0:
        raise ValueError(f"alphas must be a count or a list of penalties, not {alphas!r}.")
    values = [non_negative("Each of alphas", alpha) for alpha in np.asarray(alphas).tolist()]
    return np.array(sorted(values, reverse=True))


def warn_if_missed(gaps: ArrayLike, tol: float) -> None:
    """Warn if any gap is above `tol`, or is NaN."""
    if not np.max(gaps) <= tol:
        warnings.warn(
            f"Group Lasso could prove only a relative duality gap of {np.max(gaps):.1e}, above "
            f"tol={tol:g}. Standardise the columns, or raise alpha, tol or max_iter.",
            ConvergenceWarning,
            stacklevel=3,
        )


def read_groups(groups: Any, n_columns: int) -> tuple[np.ndarray, np.ndarray]:
    """Return the number of each column's group, and the sorted labels that the numbers index."""
    if groups is None:
        return np.arange(n_columns), np.arange(n_columns)
    is_list = pd.api.types.is_list_like(groups, allow_sets=False) and hasattr(groups, "__len__")
    if not is_list or isinstance(groups, Mapping) or not all(map(pd.api.types.is_scalar, groups)):
        raise ValueError(
            f"groups must hold one label a column, such as [0, 0, 1], not {groups!r:.60}."
        )
    # Left to choose a type, NumPy would turn 1 and "1" into one label.
    labels = pd.Series(np.array(groups, dtype=object)).infer_objects().to_numpy()
    if len(labels) != n_columns:
        raise ValueError(
            f"groups has {len(labels)} labels, but X has {n_columns} columns. If an encoder is "
            "refitted in each fold, give it `categories` so that it always makes the same columns."
        )
    if pd.isna(labels).any():
        raise ValueError(f"groups has no label for column {pd.isna(labels).argmax()}.")
    return pd.factorize(labels, sort=True)


def read_weights(weights: Any, names: list[Any], defaults: np.ndarray) -> np.ndarray:
    """Return the weight of each group."""
    if weights is None:
        return defaults
    if isinstance(weights, Mapping | pd.Series):
        by_name = dict(zip(names, defaults, strict=True))
        if unknown := [name for name in dict(weights) if name not in by_name]:
            raise ValueError(f"weights names groups that do not exist: {some(unknown)}.")
        weights = list((by_name | dict(weights)).values())
    if np.shape(weights) != defaults.shape:
        raise ValueError(
            f"weights must hold one number for each of the {len(names)} groups, "
            f"but has shape {np.shape(weights)}."
        )
    return np.array([non_negative("Each of weights", w) for w in np.asarray(weights).tolist()])

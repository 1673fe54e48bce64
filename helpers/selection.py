"""Split rows three ways, and choose among models by the one-standard-error rule."""

import re
from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray
from sklearn.utils import check_random_state, indexable

from helpers._checks import complete_column, finite_values, same_length, share, some, time_ranks
from helpers.language import tr

Numbers = NDArray[np.intp]

#: Which values of a parameter give the simpler model. `gamma` and the like depend on the model.
SIMPLER = {
    **dict.fromkeys(["alpha", "ccp_alpha", "min_samples_leaf", "n_neighbors"], "higher"),
    **dict.fromkeys(["C", "degree", "k", "max_depth", "n_components", "n_features"], "lower"),
}


def three_way_split(
    X: Any,
    y: Any,
    *,
    validation_size: float = 0.2,
    test_size: float = 0.2,
    stratify: bool = False,
    groups: ArrayLike | None = None,
    times: ArrayLike | None = None,
    random_state: int | np.random.RandomState | None = 0,
) -> tuple[Any, Any, Any, Any, Any, Any]:
    """Return copies: ``X_train, X_cv, X_test, y_train, y_cv, y_test``.

    Parameters
    ----------
    X, y : array, sparse matrix, DataFrame or list
        The features and the target. Pass ``np.arange(n)`` as `X` to get row numbers.
    validation_size, test_size : float
        Shares of all the rows. Training gets the rest.
    stratify : bool
        Give each part its share of every class of `y`, and at least one row of each.
    groups : array-like, optional
        One label a row. Rows with the same label stay together.
    times : array-like of numbers or dates, optional
        Train on the earliest rows and test on the latest. Equal times stay together.
    random_state : int, RandomState or None
        Fixed by default, since a rerun that deals a new test set tests on rows already seen.
    """
    n = same_length(X=X, y=y, groups=groups, times=times)
    labels, ends = complete_column("y", y), _ends(validation_size, test_size)
    if not isinstance(stratify, bool | np.bool_):
        raise ValueError(tr("stratify must be True or False: the classes are taken from y."))
    if times is not None and (stratify or groups is not None):
        raise ValueError(tr("times fixes the split, so it cannot go with stratify or groups."))

    order, units, name = _line_up(n, groups, times, random_state)
    if (count := units.max() + 1) < 3:
        raise ValueError(
            tr("There are too few {name} for three parts: {count}.", name=name, count=count)
        )
    part = _deal_each_class(units, labels, ends, name) if stratify else _deal(units, ends)
    parts = [order[part[order] == i] for i in range(3)]
    return tuple(_take(data, rows) for data in indexable(X, y) for rows in parts)


def one_standard_error(
    errors: ArrayLike | Mapping[str, Any], *, simpler: Mapping[str, str] | None = None
) -> int:
    """Return the position of the simplest model within one standard error of the best.

    Parameters
    ----------
    errors : array-like of shape (n_models, n_folds), or a search's ``cv_results_``
        A table lists the simplest model first. In ``GridSearchCV(..., refit=one_standard_error)``
        the grid may have any order, which is read from its parameters.
    simpler : mapping, optional
        From a parameter's name to which of its values are simpler: ``"lower"``, ``"higher"`` or
        ``"first"`` (as listed). It is needed for a parameter that is not in `SIMPLER`.
    """
    if isinstance(errors, Mapping):
        keys = [key for key in errors if re.fullmatch(r"split\d+_test_score", str(key))]
        if not keys or "params" not in errors:
            raise ValueError(
                tr("errors must be a table, or cv_results_ of a search with one score.")
            )
        table = -finite_values("errors", np.transpose([errors[key] for key in keys]), ndim=2)
        order = _simplest_first(errors["params"], simpler or {})
    else:
        table = finite_values("errors", errors, ndim=2)
        order = list(range(len(table)))
        if (table < 0).any():
            raise ValueError(tr("errors has negative values. Flip the sign of a 'neg_...' score."))
    if len(table) < 1 or table.shape[1] < 2:
        raise ValueError(
            tr(
                "errors needs a row a model and 2 or more folds; shape is {shape}.",
                shape=table.shape,
            )
        )

    means = table.mean(axis=1)
    limit = means.min() + standard_error(table[means.argmin()])
    return next(model for model in order if means[model] <= limit)


def standard_error(errors: NDArray[Any]) -> Any:
    """Return the standard error of the mean along the last axis, which holds the folds."""
    return errors.std(axis=-1, ddof=1) / np.sqrt(errors.shape[-1])


def _simplest_first(candidates: list[dict[str, Any]], simpler: Mapping[str, str]) -> list[int]:
    """Sort a search's candidates by each parameter that varies, those in `simpler` first."""
    keys: list[Any] = []
    for name in dict.fromkeys([*simpler, *(name for each in candidates for name in each)]):
        values, short = [each.get(name) for each in candidates], name.rpartition("__")[2]
        listed = pd.factorize(np.array([repr(value) for value in values]))[0]
        way = simpler.get(name, simpler.get(short, SIMPLER.get(short)))
        if way == "first" or not listed.any():
            keys.append(listed)
        elif way in ("lower", "higher"):
            unlimited = [np.inf if value in (None, "all") else value for value in values]
            keys.append(np.asarray(unlimited, dtype=float) * (1 if way == "lower" else -1))
        else:
            raise ValueError(
                tr(
                    "Say which values of {name} are simpler, 'lower', 'higher' or 'first': "
                    "refit=functools.partial(one_standard_error, simpler={{{name!r}: 'lower'}}).",
                    name=name,
                )
            )
    return sorted(range(len(candidates)), key=lambda model: [key[model] for key in keys])


def _ends(validation_size: float, test_size: float) -> NDArray[np.float64]:
    """Return the shares of the rows at which training and validation end."""
    held_out = share("validation_size", validation_size) + share("test_size", test_size)
    if held_out >= 1:
        raise ValueError(
            tr(
                "validation_size + test_size is {held_out:g}: no rows are left to train.",
                held_out=held_out,
            )
        )
    return np.array([1 - held_out, 1 - test_size])


def _line_up(n: int, groups: Any, times: Any, seed: Any) -> tuple[Numbers, Numbers, str]:
    """Return the order of the rows, the place of each row's unit, and what the units are."""
    if times is not None:
        ranks = time_ranks(times)
        return np.argsort(ranks, kind="stable"), ranks, tr("distinct times")
    order = check_random_state(seed).permutation(n)
    if groups is None:
        places = np.empty_like(order)
        places[order] = np.arange(n)
        return order, places, tr("rows")
    codes, labels = pd.factorize(complete_column("groups", groups))
    return order, check_random_state(seed).permutation(len(labels))[codes], tr("groups")


def _deal(units: Numbers, ends: NDArray[np.float64]) -> Numbers:
    """Return each row's part, 0, 1 or 2. A unit goes to the part in which its middle falls."""
    distinct, sizes = np.unique(units, return_counts=True)
    if len(sizes) < 3:
        return np.zeros_like(units)
    first, second = np.searchsorted(np.cumsum(sizes) - sizes / 2, ends * len(units))
    first = np.clip(first, 1, len(sizes) - 2)  # leave no part empty
    second = np.clip(second, first + 1, len(sizes) - 1)
    return np.digitize(units, distinct[[first, second]])


def _deal_each_class(units: Numbers, y: NDArray[Any], ends: NDArray[Any], name: str) -> Numbers:
    """Return each row's part. A group with several classes is dealt with its rarest."""
    codes, classes = pd.factorize(y)
    if len(classes) == 1:
        raise ValueError(
            tr("y holds one class only, {some}: nothing to stratify.", some=some(classes.tolist()))
        )
    rarity = np.argsort(np.argsort(np.bincount(codes), kind="stable"))  # 0 for the rarest class
    rarest = np.full(len(y), len(classes))
    np.minimum.at(rarest, units, rarity[codes])
    stratum, part = rarest[units], np.empty_like(units)
    for rows in np.split(np.argsort(stratum), np.cumsum(np.bincount(stratum))):
        part[rows] = _deal(units[rows], ends)
    counts = np.bincount(3 * codes + part, minlength=3 * len(classes)).reshape(-1, 3)
    if too_rare := classes[counts.min(axis=1) == 0].tolist():
        raise ValueError(
            tr(
                "y has classes with too few {name} to appear in all three parts: {some}. Merge or "
                "drop them, or, if y is a quantity, do not stratify.",
                name=name,
                some=some(too_rare),
            )
        )
    return part


def _take(data: Any, rows: Numbers) -> Any:
    if isinstance(data, np.ndarray | pd.DataFrame | pd.Series):
        return data.take(rows, axis=0)
    return data[rows] if hasattr(data, "shape") else [data[row] for row in rows]

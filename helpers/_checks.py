"""Input checks that the helpers share. Each error names the argument and the cause."""

from numbers import Real
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray

from helpers.language import later, tr


def same_length(**arrays: Any) -> int:
    """Return the number of rows that all the arguments share, skipping those that are None."""
    lengths = {name: _n_rows(name, rows) for name, rows in arrays.items() if rows is not None}
    if len(set(lengths.values())) > 1:
        counts = ", ".join(
            tr("{name} has {length}", name=name, length=length) for name, length in lengths.items()
        )
        raise ValueError(tr("The numbers of rows differ: {counts}.", counts=counts))
    name, length = next(iter(lengths.items()))
    if length == 0:
        raise ValueError(tr("{name} is empty.", name=name))
    return length


def finite_values(name: str, values: ArrayLike, *, ndim: int = 1) -> NDArray[np.float64]:
    """Return `values` as an array of floats with `ndim` axes, none of them NaN or infinite."""
    try:
        numbers = np.asarray(values, dtype=float)
    except (TypeError, ValueError) as error:
        raise ValueError(
            tr("{name} must hold only numbers: {error}.", name=name, error=error)
        ) from None
    return _whole(name, numbers, ndim)


def complete_column(name: str, values: ArrayLike) -> NDArray[Any]:
    """Return one value a row, of any type, as a 1-D array with nothing missing or infinite."""
    # NumPy alone would turn the list ["spam", nan] into the two strings "spam" and "nan".
    is_flat_list = isinstance(values, list | tuple) and np.ndim(values) == 1
    return _whole(name, np.asarray(pd.Series(values) if is_flat_list else values), ndim=1)


def time_ranks(times: ArrayLike) -> NDArray[np.intp]:
    """Number the distinct times from 0, earliest first."""
    column = complete_column("times", times)
    if column.dtype.kind in "OSU" and any(isinstance(time, str | bytes) for time in column):
        raise ValueError(
            tr("times holds text, which sorts by spelling. Convert it: pd.to_datetime.")
        )
    return pd.factorize(column, sort=True)[0]


def binary_labels(name: str, labels: ArrayLike, pos_label: Any = None) -> NDArray[np.bool_]:
    """Return True where the label is the positive class. Both classes must occur.

    `pos_label` may be left out only for the labels 0 and 1, -1 and 1, or False and True.
    """
    column = complete_column(name, labels)
    classes = sorted(pd.unique(column).tolist(), key=str)
    if len(classes) != 2:
        raise ValueError(
            tr(
                "{name} must hold two classes, but holds {count}: {some}.",
                name=name,
                count=len(classes),
                some=some(classes),
            )
        )
    if pos_label is None and set(classes) in ({0, 1}, {-1, 1}):
        pos_label = 1
    if pos_label not in classes:
        raise ValueError(
            tr(
                "{name} holds the labels {some}: say which is positive with pos_label.",
                name=name,
                some=some(classes),
            )
        )
    return np.asarray(column == pos_label, dtype=bool)


def share(name: str, value: Any, *, allow_one: bool = False) -> float:
    """Return `value` as a float above 0 and below 1, or with `allow_one` at most 1."""
    is_number = isinstance(value, Real) and not isinstance(value, bool)
    if is_number and (0 < value < 1 or (allow_one and value == 1)):
        return float(value)
    raise ValueError(
        tr(
            "{name} must be a share above 0 and {upper} (0.2 for 20%), not {value!r}.",
            name=name,
            upper=tr("at most 1") if allow_one else tr("below 1"),
            value=value,
        )
    )


def some(values: list[Any], limit: int = 5) -> str:
    """List the first few values, for an error message."""
    return ", ".join(map(repr, values[:limit])) + (", ..." if len(values) > limit else "")


def _n_rows(name: str, rows: Any) -> int:
    if getattr(rows, "shape", ()):  # a sparse matrix has no len()
        return int(rows.shape[0])
    if isinstance(rows, list | tuple | range):
        return len(rows)
    raise ValueError(
        tr("{name} must be an array with one entry a row, not {rows!r:.60}.", name=name, rows=rows)
    )


def _whole(name: str, array: NDArray[Any], ndim: int) -> NDArray[Any]:
    """Return `array` if it has `ndim` axes, and nothing missing or infinite."""
    if array.ndim != ndim:
        raise ValueError(
            tr(
                "{name} must be {ndim}-dimensional, but has shape {shape}.",
                name=name,
                ndim=ndim,
                shape=array.shape,
            )
        )
    faults = {later("missing (NaN)"): pd.isna(array)}
    if array.dtype.kind == "f":
        faults[later("infinite")] = np.isinf(array)
    for kind, is_bad in faults.items():
        if is_bad.any():
            raise ValueError(
                tr(
                    "{name} has {kind} values: {count}, the first in row {row}.",
                    name=name,
                    kind=tr(kind),
                    count=is_bad.sum(),
                    row=np.nonzero(is_bad)[0][0],
                )
            )
    return array

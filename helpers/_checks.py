"""Input checks that the helpers share. Each error names the argument and the cause."""

from numbers import Real
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray


def same_length(**arrays: Any) -> int:
    """Return the number of rows that all the arguments share, skipping those that are None."""
    lengths = {name: _n_rows(name, rows) for name, rows in arrays.items() if rows is not None}
    if len(set(lengths.values())) > 1:
        counts = ", ".join(f"{name} has {length}" for name, length in lengths.items())
        raise ValueError(f"The numbers of rows differ: {counts}.")
    name, length = next(iter(lengths.items()))
    if length == 0:
        raise ValueError(f"{name} is empty.")
    return length


def finite_values(name: str, values: ArrayLike, *, ndim: int = 1) -> NDArray[np.float64]:
    """Return `values` as an array of floats with `ndim` axes, none of them NaN or infinite."""
    try:
        numbers = np.asarray(values, dtype=float)
    except (TypeError, ValueError) as error:
        raise ValueError(f"{name} must hold only numbers: {error}.") from None
    if numbers.ndim != ndim:
        raise ValueError(f"{name} must be {ndim}-dimensional, but has shape {numbers.shape}.")
    _refuse(name, np.isnan(numbers), "missing (NaN)")
    _refuse(name, np.isinf(numbers), "infinite")
    return numbers


def complete_column(name: str, values: ArrayLike) -> NDArray[Any]:
    """Return one value a row, of any type, as a 1-D array with nothing missing or infinite."""
    # NumPy alone would turn the list ["spam", nan] into the two strings "spam" and "nan".
    is_flat_list = isinstance(values, list | tuple) and np.ndim(values) == 1
    column = np.asarray(pd.Series(values) if is_flat_list else values)
    if column.ndim != 1:
        raise ValueError(f"{name} must hold one value a row, but has shape {column.shape}.")
    _refuse(name, pd.isna(column), "missing (NaN)")
    if column.dtype.kind == "f":
        _refuse(name, np.isinf(column), "infinite")
    return column


def time_ranks(times: ArrayLike) -> NDArray[np.intp]:
    """Number the distinct times from 0, earliest first."""
    column = complete_column("times", times)
    if column.dtype.kind in "OSU" and any(isinstance(time, str | bytes) for time in column):
        raise ValueError("times holds text, which sorts by spelling. Convert it: pd.to_datetime.")
    return pd.factorize(column, sort=True)[0]


def binary_labels(name: str, labels: ArrayLike, pos_label: Any = None) -> NDArray[np.bool_]:
    """Return True where the label is the positive class. Both classes must occur.

    `pos_label` may be left out only for the labels 0 and 1, -1 and 1, or False and True.
    """
    column = complete_column(name, labels)
    classes = sorted(pd.unique(column).tolist(), key=str)
    if len(classes) == 1:
        raise ValueError(f"{name} holds one class only, {classes[0]!r}; it needs two.")
    if len(classes) != 2:
        raise ValueError(
            f"{name} must hold two classes, but holds {len(classes)}: {some(classes)}."
        )
    if pos_label is None:
        if set(classes) not in ({0, 1}, {-1, 1}):
            raise ValueError(
                f"{name} holds the labels {some(classes)}: say which is positive with pos_label."
            )
        pos_label = 1
    if pos_label not in classes:
        raise ValueError(f"pos_label={pos_label!r} is not among {name}'s labels, {some(classes)}.")
    return np.asarray(column == pos_label, dtype=bool)


def share(name: str, value: Any, *, allow_zero: bool = False, allow_one: bool = False) -> float:
    """Return `value` as a float between 0 and 1. The ends are refused unless allowed."""
    if isinstance(value, Real) and not isinstance(value, bool):
        number = float(value)
        if 0 < number < 1 or (allow_zero and number == 0) or (allow_one and number == 1):
            return number
    lower = "at least 0" if allow_zero else "above 0"
    upper = "at most 1" if allow_one else "below 1"
    raise ValueError(f"{name} must be a share {lower} and {upper} (0.2 for 20%), not {value!r}.")


def some(values: list[Any], limit: int = 5) -> str:
    """List the first few values, for an error message."""
    return ", ".join(map(repr, values[:limit])) + (", ..." if len(values) > limit else "")


def _n_rows(name: str, rows: Any) -> int:
    if getattr(rows, "shape", ()):  # a sparse matrix has no len()
        return int(rows.shape[0])
    if isinstance(rows, list | tuple | range):
        return len(rows)
    raise ValueError(f"{name} must be an array with one entry a row, not {rows!r:.60}.")


def _refuse(name: str, is_bad: NDArray[np.bool_], kind: str) -> None:
    if is_bad.any():
        first_row = np.nonzero(is_bad)[0][0]
        raise ValueError(f"{name} has {kind} values: {is_bad.sum()}, the first in row {first_row}.")

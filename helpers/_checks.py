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
    if numbers.ndim != ndim:
        raise ValueError(
            tr(
                "{name} must be {ndim}-dimensional, but has shape {shape}.",
                name=name,
                ndim=ndim,
                shape=numbers.shape,
            )
        )
    _refuse(name, np.isnan(numbers), later("missing (NaN)"))
    _refuse(name, np.isinf(numbers), later("infinite"))
    return numbers


def complete_column(name: str, values: ArrayLike) -> NDArray[Any]:
    """Return one value a row, of any type, as a 1-D array with nothing missing or infinite."""
    # NumPy alone would turn the list ["spam", nan] into the two strings "spam" and "nan".
    is_flat_list = isinstance(values, list | tuple) and np.ndim(values) == 1
    column = np.asarray(pd.Series(values) if is_flat_list else values)
    if column.ndim != 1:
        raise ValueError(
            tr(
                "{name} must hold one value a row, but has shape {shape}.",
                name=name,
                shape=column.shape,
            )
        )
    _refuse(name, pd.isna(column), later("missing (NaN)"))
    if column.dtype.kind == "f":
        _refuse(name, np.isinf(column), later("infinite"))
    return column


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
    if len(classes) == 1:
        raise ValueError(
            tr(
                "{name} holds one class only, {classes!r}; it needs two.",
                name=name,
                classes=classes[0],
            )
        )
    if len(classes) != 2:
        raise ValueError(
            tr(
                "{name} must hold two classes, but holds {count}: {some}.",
                name=name,
                count=len(classes),
                some=some(classes),
            )
        )
    if pos_label is None:
        if set(classes) not in ({0, 1}, {-1, 1}):
            raise ValueError(
                tr(
                    "{name} holds the labels {some}: say which is positive with pos_label.",
                    name=name,
                    some=some(classes),
                )
            )
        pos_label = 1
    if pos_label not in classes:
        raise ValueError(
            tr(
                "pos_label={pos_label!r} is not among {name}'s labels, {some}.",
                pos_label=pos_label,
                name=name,
                some=some(classes),
            )
        )
    return np.asarray(column == pos_label, dtype=bool)


def share(name: str, value: Any, *, allow_zero: bool = False, allow_one: bool = False) -> float:
    """Return `value` as a float between 0 and 1. The ends are refused unless allowed."""
    if isinstance(value, Real) and not isinstance(value, bool):
        number = float(value)
        if 0 < number < 1 or (allow_zero and number == 0) or (allow_one and number == 1):
            return number
    lower = tr("at least 0") if allow_zero else tr("above 0")
    upper = tr("at most 1") if allow_one else tr("below 1")
    raise ValueError(
        tr(
            "{name} must be a share {lower} and {upper} (0.2 for 20%), not {value!r}.",
            name=name,
            lower=lower,
            upper=upper,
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


def _refuse(name: str, is_bad: NDArray[np.bool_], kind: str) -> None:
    if is_bad.any():
        first_row = np.nonzero(is_bad)[0][0]
        raise ValueError(
            tr(
                "{name} has {kind} values: {count}, the first in row {row}.",
                name=name,
                kind=tr(kind),
                count=is_bad.sum(),
                row=first_row,
            )
        )

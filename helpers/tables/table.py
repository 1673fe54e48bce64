"""A table that is ready for scikit-learn."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from helpers.language import tr
from helpers.tables.reader import Reader


@dataclass(frozen=True, eq=False, repr=False)
class Table:
    """Features, a target, and an account of how they were read. Print it to see the account.

    Attributes
    ----------
    X : DataFrame
        Numbers as floats and categories as text, with NaN where missing. The index holds each
        row's line in the file, or its position in the DataFrame.
    y : ndarray
        Floats for regression. For classification, positions in `classes`.
    classes : list of str
        The classes' names, empty for regression. Of two classes, the second is the positive one.
    groups, times : ndarray or None
        What `three_way_split` needs to keep rows together or in order.
    notes : list of str
        What was done with each column, and with any rows that were left out.
    reader : Reader
        Reads a file of new rows by the same rules.
    periods, series : ndarray or None
        Each row's period; and, where rows share a time, the shop or hour that tells them apart.
    """

    X: pd.DataFrame
    y: NDArray[Any]
    classes: list[str]
    groups: NDArray[np.intp] | None
    times: NDArray[Any] | None
    notes: list[str]
    reader: Reader
    periods: NDArray[np.intp] | None = None
    series: NDArray[np.intp] | None = None

    def take(self, rows: NDArray[np.intp]) -> "Table":
        """Return the rows at these positions. They must span every class, and two groups."""
        self.require_every_class(rows)
        if self.groups is not None and len(np.unique(self.groups[rows])) < 2:
            raise ValueError(
                tr("One group fills a whole part of the split. Is it a catch-all, like 'unknown'?")
            )
        arrays = {k: getattr(self, k) for k in ("y", "groups", "times", "periods", "series")}
        taken: dict[str, Any] = {name: a[rows] for name, a in arrays.items() if a is not None}
        return replace(self, X=self.X.iloc[rows], **taken)

    def require_every_class(self, rows: NDArray[np.intp]) -> None:
        """Raise an error if some class has none of these rows."""
        for code, name in enumerate(self.classes):
            if not (self.y[rows] == code).any():
                message = tr(
                    "One part of the split has no row of the class {name!r}. It takes more such "
                    "rows, spread over more groups or times."
                )
                raise ValueError(message.format(name=name))

    def __repr__(self) -> str:
        size = tr("{rows:,} rows, {features} features", rows=len(self.X), features=self.X.shape[1])
        return "\n".join([size, *self.notes])

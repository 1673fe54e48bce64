"""A table that is ready for scikit-learn."""

import math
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
    """

    X: pd.DataFrame
    y: NDArray[Any]
    classes: list[str]
    groups: NDArray[np.intp] | None
    times: NDArray[Any] | None
    notes: list[str]
    reader: Reader

    def take(self, rows: NDArray[np.intp]) -> "Table":
        """Return the rows at these positions. They must span every class, and two groups."""
        self.require_every_class(rows)
        if self.groups is not None and len(np.unique(self.groups[rows])) < 2:
            raise ValueError(
                tr(
                    "One group fills a whole part of the split ({count:,} rows). It takes more "
                    "groups, or smaller ones: look for a catch-all value such as 'unknown'.",
                    count=len(rows),
                )
            )
        return replace(
            self,
            X=self.X.iloc[rows],
            y=self.y[rows],
            groups=None if self.groups is None else self.groups[rows],
            times=None if self.times is None else self.times[rows],
        )

    def require_every_class(self, rows: NDArray[np.intp]) -> None:
        """Raise an error if some class has none of these rows."""
        for code, name in enumerate(self.classes):
            if not (self.y[rows] == code).any():
                crowded = tr("groups") if self.times is None else tr("stretches of time")
                raise ValueError(
                    tr(
                        "The target's class {name!r} occurs in too few {crowded}: one part of the "
                        "split has none of it. It takes more such rows, more widely spread.",
                        name=name,
                        crowded=crowded,
                    )
                )

    @property
    def clusters(self) -> NDArray[np.intp]:
        """Label the rows that an interval must not count as independent.

        These are the groups or, for rows in time order, runs of about √n neighbours.
        """
        n = len(self.y)
        if self.times is not None:
            return np.argsort(np.argsort(self.times, kind="stable")) // math.isqrt(n)
        return np.arange(n) if self.groups is None else self.groups

    def __repr__(self) -> str:
        size = tr("{rows:,} rows, {features} features", rows=len(self.X), features=self.X.shape[1])
        return "\n".join([size, *self.notes])

"""Cross-validation folds that respect a table's classes, groups or order in time."""

import numpy as np
from numpy.typing import NDArray
from sklearn.model_selection import GroupKFold, KFold, StratifiedGroupKFold, StratifiedKFold

from helpers.language import tr
from helpers.tables.table import Table

MANY_ROWS = 20_000  # from here three folds measure well enough, in half the time of five
Rows = NDArray[np.intp]


def folds_for(table: Table) -> list[tuple[Rows, Rows]]:
    """Return pairs of training and validation positions, to pass as scikit-learn's `cv`.

    There are five, or three from 20,000 rows. Few distinct times may allow only three or four.

    Each fold's training rows start with one row of each class, and go on in random order, a
    whole group at a time. So the first m of them are a fair smaller sample for a learning curve.
    """
    k = 5 if len(table.y) < MANY_ROWS else 3
    if table.times is not None:
        folds = _forward_chaining(table.times, k)
    elif table.groups is not None:
        kind = StratifiedGroupKFold if table.classes else GroupKFold
        folds = list(kind(k, shuffle=True, random_state=0).split(table.X, table.y, table.groups))
    else:
        kind = StratifiedKFold if table.classes else KFold
        folds = list(kind(k, shuffle=True, random_state=0).split(table.X, table.y))
    rng = np.random.RandomState(0)
    return [(_in_sampling_order(table, train, rng), validation) for train, validation in folds]


def _forward_chaining(times: NDArray, k: int) -> list[tuple[Rows, Rows]]:
    # Validate on the later half: a model fitted to the first sixth says little about the last.
    # Each fold starts at a time, not a row, so that rows with one time stay together.
    starts = np.sort(times)[np.linspace(len(times) / 2, len(times), k, endpoint=False).astype(int)]
    starts = np.unique(starts[starts > times.min()])
    if len(starts) < 3:
        raise ValueError(tr("The later training rows have too few distinct times for three folds."))
    fold = np.searchsorted(starts, times, side="right") - 1
    return [(np.flatnonzero(fold < i), np.flatnonzero(fold == i)) for i in range(len(starts))]


def _in_sampling_order(table: Table, rows: Rows, rng: np.random.RandomState) -> Rows:
    table.require_every_class(rows)
    units = rows if table.groups is None else table.groups[rows]
    turn = rng.permutation(units.max() + 1)[units]
    rows = rows[np.argsort(turn, kind="stable")]
    if not table.classes:
        return rows
    firsts = np.unique(table.y[rows], return_index=True)[1]
    return np.concatenate([rows[firsts], np.delete(rows, firsts)])

"""Cross-validation folds that respect a table's classes, groups or order in time."""

import numpy as np
from numpy.typing import NDArray
from sklearn.model_selection import GroupKFold, KFold, StratifiedKFold, TimeSeriesSplit

from helpers.language import tr
from helpers.tables.table import Table

MANY_ROWS = 20_000  # from here three folds measure well enough, in half the time of five
Rows = NDArray[np.intp]


def folds_for(table: Table) -> list[tuple[Rows, Rows]]:
    """Return pairs of training and validation positions, to pass as scikit-learn's `cv`.

    There are five, or three from 20,000 rows.

    Each fold's training rows start with one row of each class, and go on in random order, a
    whole group at a time. So the first m of them are a fair smaller sample for a learning curve.
    """
    k = 5 if len(table.y) < MANY_ROWS else 3
    if table.times is not None:
        folds = _forward_chaining(table.times, k)
    elif table.groups is not None:
        _require(len(np.unique(table.groups)), k, "group", tr("groups"))
        splitter = GroupKFold(k, shuffle=True, random_state=0)
        folds = list(splitter.split(table.X, groups=table.groups))
    else:
        kind = StratifiedKFold if table.classes else KFold
        folds = list(kind(k, shuffle=True, random_state=0).split(table.X, table.y))
    rng = np.random.RandomState(0)
    return [(_in_sampling_order(table, train, rng), validation) for train, validation in folds]


def _forward_chaining(times: NDArray, k: int) -> list[tuple[Rows, Rows]]:
    # Split the distinct times, so that rows with one time stay together.
    moments, moment = np.unique(times, return_inverse=True)
    _require(len(moments), k + 1, "time", tr("distinct times"))
    # Validate on the later half: a model fitted to the first sixth says little about the last.
    splitter = TimeSeriesSplit(k, test_size=max(1, len(moments) // (2 * k)))
    return [
        (np.flatnonzero(moment <= earlier[-1]), np.flatnonzero(np.isin(moment, later)))
        for earlier, later in splitter.split(moments)
    ]


def _in_sampling_order(table: Table, rows: Rows, rng: np.random.RandomState) -> Rows:
    table.require_every_class(rows)
    units = rows if table.groups is None else table.groups[rows]
    turn = rng.permutation(units.max() + 1)[units]
    rows = rows[np.argsort(turn, kind="stable")]
    if not table.classes:
        return rows
    firsts = np.unique(table.y[rows], return_index=True)[1]
    return np.concatenate([rows[firsts], np.delete(rows, firsts)])


def _require(count: int, needed: int, setting: str, units: str) -> None:
    if count < needed:
        raise ValueError(
            tr(
                "The {setting} column leaves the training set {count} {units}, and the folds need "
                "at least {needed}.",
                setting=setting,
                count=count,
                units=units,
                needed=needed,
            )
        )

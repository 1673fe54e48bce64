"""From a file and a few settings to a `Table`."""

from collections.abc import Iterable, Mapping
from pathlib import Path
from textwrap import fill
from typing import Any

import numpy as np
import pandas as pd

from helpers._checks import some
from helpers.language import tr
from helpers.tables.features import CATEGORIES, NUMBERS, copies, is_code, role_of, totals
from helpers.tables.numbers import not_numbers, read_numbers
from helpers.tables.reader import Reader
from helpers.tables.reading import no_such_column, read_cells
from helpers.tables.table import Table
from helpers.tables.target import check_quantity, code_classes
from helpers.tables.text import blank_missing, label, respelt
from helpers.tables.times import read_times

MIN_ROWS = 50
MIN_GROUPS = 10


def prepare_table(
    source: str | Path | pd.DataFrame,
    *,
    target: str,
    task: str,
    positive: Any = None,
    drop: Iterable[str] = (),
    kinds: Mapping[str, str] | None = None,
    group: str | None = None,
    time: str | None = None,
    missing: Iterable[object] = (),
    encoding: str = "utf-8",
    decimal: str | None = None,
    day_first: bool | None = None,
) -> Table:
    """Read a table, or raise an error that says what stands in the way.

    Nothing is filled in or scaled here: that learns from the rows, so it belongs in a pipeline.

    Parameters
    ----------
    source : path or DataFrame
        A CSV or .xlsx file. It is never changed.
    target : str
        The column to predict. Rows that lack it are left out.
    task : {"classification", "regression"}
        Whether the target is a class or a quantity.
    positive : optional
        The class to find; all others become class 0. Two classes need it, unless they are 0 and 1,
        -1 and 1, or false and true. Without it, three or more classes stay apart.
    drop : list of str
        Columns that must not be features.
    kinds : dict, optional
        "number" or "category" for any column whose kind was guessed wrongly.
    group, time : str, optional
        A column that marks rows which belong together, or one of dates or numbers that orders
        them. Give at most one. It does not become a feature.
    missing : list
        Values that mean "missing", besides blanks, NA, N/A, NaN, null and "?".
    encoding, decimal, day_first : optional
        For a file that does not show them: its encoding, whether "." or "," is its decimal mark,
        and whether 01/02/2024 is in February. An error asks for each when it is needed.
    """
    drop, missing, kinds = _as_list(drop), _as_list(missing), dict(kinds or {})
    _check_settings(task, positive, kinds, group, time, decimal)
    cells, dot_is_usual = read_cells(source, encoding, "target", target)
    _check_names(cells, target=[target], drop=drop, kinds=list(kinds), group=[group], time=[time])

    features = [name for name in cells if name not in {target, group, time, *drop}]
    used = [name for name in (*features, target, group, time) if name is not None]
    blanked = pd.DataFrame({name: blank_missing(cells[name], missing) for name in used})
    as_text = [
        name
        for name in features
        if kinds.get(name) == "category" or (name not in kinds and is_code(blanked[name]))
    ] + [group] * bool(group)
    numbers, units, mark = read_numbers(blanked.drop(columns=as_text), decimal, dot_is_usual)
    notes = []
    if rows := totals(cells, numbers):
        notes.append(
            tr(
                "Left out, as a total: {place} {rows}",
                place=tr(str(cells.index.name)),
                rows=", ".join(map(str, rows)),
            )
        )
        blanked = blanked.drop(rows)  # its label may have hidden a column of numbers
        numbers, units, mark = read_numbers(blanked.drop(columns=as_text), decimal, dot_is_usual)
    cells = pd.DataFrame({name: numbers.get(name, blanked[name]) for name in used})
    if n_unlabelled := cells[target].isna().sum():
        cells = cells[cells[target].notna()]
        notes.append(
            tr("Rows left out for having no target: {n_unlabelled:,}", n_unlabelled=n_unlabelled)
        )
    if len(cells) < MIN_ROWS:
        raise ValueError(
            tr(
                "source has {count} rows with a target; it takes {min_rows} or more.",
                count=len(cells),
                min_rows=MIN_ROWS,
            )
        )
    if "NA" in set(cells[target]) and kinds.get(target) != "category":
        raise ValueError(
            tr(
                "In target {target!r}, NA could be a class or a gap. Set the target's kind to "
                "'category', or add 'NA' to missing.",
                target=target,
            )
        )

    roles = {name: role_of(cells[name], kinds.get(name)) for name in features}
    categories = [name for name in features if roles[name] == CATEGORIES]
    for name in (*categories, target, group):
        if name is not None and name not in numbers:
            written = cells[name].map(label, na_action="ignore").astype(object)
            cells[name] = written if kinds.get(name) == "category" else respelt(written)
            if merged := written[written.notna() & (written != cells[name])].unique().tolist():
                notes.append(
                    tr(
                        "In {name}, merged with a commoner spelling: {some}",
                        name=name,
                        some=some(merged),
                    )
                )

    if task == "classification":
        y, classes = code_classes(cells[target], positive)
        counts = zip(classes, np.bincount(y), strict=True)
        notes += [
            tr("y = {k}: {n:,} rows, where {target} is {name}", k=k, n=n, target=target, name=name)
            for k, (name, n) in enumerate(counts)
        ]
    elif target in numbers:
        check_quantity(cells[target])
        y, classes = cells[target].to_numpy(), []
        notes.append(
            tr(
                "y: {target}, from {y:,.10g} to {most:,.10g}",
                target=target,
                y=y.min(),
                most=y.max(),
            )
        )
    else:
        raise ValueError(
            tr(
                "A regression target must be a number. {why}",
                why=not_numbers(cells[target]),
            )
        )

    X, column_notes = _features(cells, roles, units)
    groups = times = None
    if time is not None:
        times = read_times(_complete("time", cells[time]), day_first).to_numpy()
    elif group is not None:
        groups, names = pd.factorize(_complete("group", cells[group]))
        if len(names) < MIN_GROUPS:
            raise ValueError(
                tr(
                    "group {group!r} has {count} groups; it takes {min_groups} or more.",
                    group=group,
                    count=len(names),
                    min_groups=MIN_GROUPS,
                )
            )
    else:
        groups, on_copies = copies(cells[[*X.columns, target]])
        notes += on_copies
    reader = Reader(
        {name: units[name] for name in X if name not in categories},
        {name: X[name].value_counts().index.tolist() for name in categories},
        missing,
        encoding,
        mark,
    )
    return Table(X, y, classes, groups, times, notes + column_notes, reader)


def _features(
    cells: pd.DataFrame, roles: dict[str, str], units: dict[str, str]
) -> tuple[pd.DataFrame, list[str]]:
    """Return the usable columns, and a line for each thing that was done with a column."""
    notes = []
    for role in dict.fromkeys([NUMBERS, CATEGORIES, *roles.values()]):
        if names := [_described(cells[name], units) for name in roles if roles[name] == role]:
            notes.append(fill(f"{tr(role)}: {', '.join(names)}", width=88, subsequent_indent="  "))
    usable = [name for name, role in roles.items() if role in (NUMBERS, CATEGORIES)]
    if not usable:
        raise ValueError(" ".join([tr("source has no column to predict from."), *notes]))
    return cells[usable], notes


def _described(column: pd.Series, units: dict[str, str]) -> str:
    unit = (
        tr(" in {unit}", unit=units[column.name])
        if column.dtype != object and units.get(column.name)
        else ""
    )
    gaps = tr(" ({count:,} missing)", count=column.isna().sum()) if column.hasnans else ""
    return f"{column.name}{unit}{gaps}"


def _complete(setting: str, column: pd.Series) -> pd.Series:
    if column.hasnans:
        raise ValueError(
            tr(
                "{setting} column {name!r} is missing in {place} {row}, so that row has no place "
                "in the split.",
                setting=setting,
                name=column.name,
                place=tr(str(column.index.name)),
                row=column.isna().idxmax(),
            )
        )
    return column


def _as_list(values: Any) -> list:
    if values is None:
        return []
    return [values] if np.isscalar(values) else list(values)


def _check_settings(
    task: str, positive: Any, kinds: dict, group: str | None, time: str | None, decimal: str | None
) -> None:
    if task not in ("classification", "regression"):
        raise ValueError(
            tr("task must be 'classification' or 'regression', not {task!r}.", task=task)
        )
    if task == "regression" and positive is not None:
        raise ValueError(tr("positive names a class, so set it to None for regression."))
    if not set(kinds.values()) <= {"number", "category"}:
        raise ValueError(
            tr("kinds must give each column 'number' or 'category', not {kinds!r}.", kinds=kinds)
        )
    if group is not None and time is not None:
        raise ValueError(tr("Give group for new groups, or time for later rows, but not both."))
    if decimal not in (None, ".", ","):
        raise ValueError(tr("decimal must be '.' or ',', not {decimal!r}.", decimal=decimal))


def _check_names(cells: pd.DataFrame, **settings: list) -> None:
    for setting, names in settings.items():
        for name in names:
            if name not in cells.columns and (name is not None or setting == "target"):
                raise no_such_column(setting, name, cells.columns)
            if setting in ("drop", "group", "time") and name in settings["target"]:
                raise ValueError(
                    tr("{setting} names {name!r}, which is the target.", setting=setting, name=name)
                )

"""From a file and a few settings to a `Table`."""

from collections.abc import Iterable, Mapping
from pathlib import Path
from textwrap import fill
from typing import Any

import numpy as np
import pandas as pd

from helpers._checks import some
from helpers.language import tr
from helpers.tables import features
from helpers.tables.features import CATEGORIES, NUMBERS
from helpers.tables.numbers import all_have_powers, read_numbers
from helpers.tables.reader import Reader
from helpers.tables.reading import read_cells
from helpers.tables.table import Table
from helpers.tables.target import read_target
from helpers.tables.text import blank_missing, each_value, first_of, label, no_such_column, respelt
from helpers.tables.times import is_dates, read_times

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
    time: str | Iterable[str] | None = None,
    period: str | None = None,
    missing: Iterable[object] = (),
    encoding: str = "utf-8",
    decimal: str | None = None,
    day_first: bool | None = None,
    sheet: str | None = None,
    repeats: str | None = None,
) -> Table:
    """Read a table, or raise an error that says what stands in the way.

    No row or column is left out or converted unless the file settles it or the notes say so.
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
        "number" or "category" for any column that was read as the wrong kind.
    group, time : str, optional
        A column that marks rows which belong together, or one of dates or numbers that orders
        them. Give at most one. It does not become a feature. `time` may be a list, such as
        ["date", "hour"], whose later columns do.
    period : str, optional
        A column that names each row's period, or of dates, whose calendar months are the periods.
    missing : list
        Values that mean "missing", besides blanks, NA, N/A, NaN, null and "?".
    encoding, decimal, day_first : optional
        For a file that does not show them: its encoding, whether "." or "," is its decimal mark,
        and whether 01/02/2024 is in February. An error asks for each when it is needed.
    sheet : str, optional
        The sheet of a workbook. By default it is the one whose header names the target.
    repeats : {"copies", "cases"}, optional
        Whether rows that agree in every column are one case entered again, or different cases.
    """
    drop, missing, clock = _as_list(drop), _as_list(missing), _as_list(time)
    kinds, structure = dict(kinds or {}), [*_as_list(group), *clock, *_as_list(period)]
    _check_settings(task, positive, kinds, group, clock, decimal, repeats)
    file = read_cells(source, target, encoding, sheet)
    named = {"drop": drop, "kinds": [*kinds], "group": group, "time": clock, "period": period}
    for setting, listed in {"target": target, **named}.items():
        if absent := [name for name in _as_list(listed) if name not in file.frame]:
            raise ValueError(f"{setting}: {no_such_column(absent[0], file.frame.columns)}")
    if target in (*drop, *structure):
        raise ValueError(tr("Another setting names {name!r}, which is the target.", name=target))

    names = [name for name in file.frame if name not in {target, group, *clock[:1], *drop}]
    used = dict.fromkeys([*names, target, *structure])
    typed = pd.DataFrame({name: blank_missing(file.frame[name], missing) for name in used})
    typed, notes = _rows_with_a_target(typed, file.frame.iloc[:, 0], target, missing, decimal)
    if group is None and not clock:  # else the split keeps identical rows together anyway
        copies, on_copies = features.copies(file.frame.loc[typed.index], repeats)
        typed, notes = typed.drop(copies), notes + on_copies
    if len(typed) < MIN_ROWS:
        message = tr("source has {count} rows with a target; it takes {min_rows} or more.")
        raise ValueError(message.format(count=len(typed), min_rows=MIN_ROWS))
    codes = [name for name in names if name not in kinds and features.is_code(typed[name])]
    as_text = [*codes, *_as_list(group), *(name for name in names if kinds.get(name) == "category")]
    numbers, units, mark = read_numbers(
        typed.drop(columns=as_text), missing, decimal, file.dot_is_usual
    )
    cells = pd.DataFrame({name: numbers.get(name, typed[name]) for name in used})

    roles = {name: features.role_of(cells[name], kinds.get(name)) for name in names}
    categories = [name for name in names if roles[name] == CATEGORIES]
    for name in (*categories, target, *_as_list(group)):
        if name not in numbers:
            cells[name], on_spelling = _one_spelling(cells[name], kinds.get(name))
            notes += on_spelling

    y, classes, on_target = read_target(cells[target], task, positive, kinds.get(target))
    notes += on_target + _conversions(typed, numbers) + _roles(cells, roles)
    X = cells[[name for name in names if roles[name] in (NUMBERS, CATEGORIES)]]
    if X.empty:
        advice = tr("For a series in time, add the target's previous value as a column.")
        problem = tr("source has no column to predict from.")
        raise ValueError(" ".join([problem, *_roles(cells, roles), *[advice] * bool(clock)]))

    for name in structure:
        if cells[name].hasnans:
            message = tr("Column {name!r} must have no gaps, but has {value}.")
            raise ValueError(message.format(name=name, value=first_of(cells[name], [np.nan])))
    groups = None if group is None else _groups(cells[group])
    periods = times = series = None
    if period is not None:
        periods = _periods(cells[period], day_first)
        notes.append(tr("Periods: {count:,}, from {name}", count=periods.max() + 1, name=period))
    if clock:
        order = read_times(cells[clock], day_first)
        ends = typed.loc[[order.idxmin(), order.idxmax()], clock].map(label).agg(" ".join, axis=1)
        notes.append(tr("Time: from {first} to {last}", first=ends.iloc[0], last=ends.iloc[1]))
        series, on_ties = (None, []) if order.is_unique else _series(cells[names], order)
        times, notes = order.to_numpy(), notes + on_ties
    quantities = [name for name in X if name not in categories]
    reader = Reader(
        {name: units[name] for name in quantities},
        {name: X[name].value_counts().index.tolist() for name in categories},
        missing,
        encoding,
        mark,
        tuple((name, float(X[name].min()), float(X[name].max())) for name in quantities),
        tuple(name for name in quantities if all_have_powers(typed[name][X[name].abs() > 0])),
    )
    return Table(X, y, classes, groups, times, [*file.notes, *notes], reader, periods, series)


def _rows_with_a_target(
    typed: pd.DataFrame, first_column: pd.Series, target: str, missing: list, decimal: str | None
) -> tuple[pd.DataFrame, list[str]]:
    notes, place = [], tr(str(typed.index.name))
    # A total's label could hide a column of numbers, so the target is read first, and alone.
    values = read_numbers(typed[[target]], missing, decimal or ".")[0].get(target)
    if rows := features.totals(first_column, values):
        notes.append(tr("Left out, as a total: {place} {rows}", place=place, rows=some(rows)))
        typed = typed.drop(rows)
    if (gaps := (typed[target] if values is None else values[typed.index]).isna()).any():
        notes.append(tr("Rows left out for having no target: {count:,}", count=gaps.sum()))
        typed = typed[~gaps]
    return typed, notes


def _one_spelling(column: pd.Series, kind: str | None) -> tuple[pd.Series, list[str]]:
    labels = each_value(column, label)
    merged = labels if kind == "category" else respelt(column)
    lost = sorted(set(labels.dropna()) - set(merged))
    note = tr("In {name}, merged with a commoner spelling: {some}")
    return merged, [note.format(name=column.name, some=some(lost))] if lost else []


def _conversions(typed: pd.DataFrame, numbers: pd.DataFrame) -> list[str]:
    """Show the least and the greatest cell of each column that was not written plainly."""
    notes = []
    for name, column in numbers.items():
        is_plain = np.isclose(pd.to_numeric(typed[name], errors="coerce"), column, atol=0)
        if not (odd := column[~is_plain].dropna()).empty:
            ends = [odd.idxmin(), odd.idxmax()]
            texts, values = some(typed.loc[ends, name].tolist()), some(odd[ends].tolist())
            notes.append(
                tr("In {name}, {texts} are read as {values}", name=name, texts=texts, values=values)
            )
    return notes


def _roles(cells: pd.DataFrame, roles: dict[str, str]) -> list[str]:
    """Return a line for each thing that was done with a column."""
    lines: dict[str, list[str]] = {NUMBERS: [], CATEGORIES: []}
    for name, role in roles.items():
        gaps = cells[name].isna().sum()
        lines.setdefault(role, []).append(
            name + tr(" ({count:,} missing)", count=gaps) * bool(gaps)
        )
    return [
        fill(f"{tr(role)}: {', '.join(names)}", width=88, subsequent_indent="  ")
        for role, names in lines.items()
        if names
    ]


def _groups(column: pd.Series) -> np.ndarray:
    groups, names = pd.factorize(column)
    if len(names) < MIN_GROUPS:
        message = tr("group {group!r} has {count} groups; it takes {min_groups} or more.")
        raise ValueError(message.format(group=column.name, count=len(names), min_groups=MIN_GROUPS))
    return groups


def _periods(column: pd.Series, day_first: bool | None) -> np.ndarray:
    if is_dates(column):
        column = read_times(column.to_frame(), day_first).dt.to_period("M")
    return pd.factorize(column)[0]


def _series(cells: pd.DataFrame, times: pd.Series) -> tuple[np.ndarray | None, list[str]]:
    """Find the column of fewest values that tells apart all the rows of each time."""
    note = tr("Up to {count:,} rows share a time.", count=times.value_counts().max())
    for name, count in cells.nunique().sort_values(kind="stable").items():
        if count < len(cells) / 2 and cells.groupby([times, name], dropna=False).size().max() == 1:
            found = tr("They differ in {name}. If it orders them, add it to time.", name=name)
            return pd.factorize(cells[name])[0], [f"{note} {found}"]
    return None, [note]


def _as_list(values: Any) -> list:
    if values is None:
        return []
    return [values] if np.isscalar(values) else list(values)


def _check_settings(
    task: str, positive: Any, kinds: dict, group: Any, time: list, decimal: Any, repeats: Any
) -> None:
    choices: list[tuple[str, Any, list]] = [
        ("task", task, ["classification", "regression"]),
        ("decimal", decimal, [".", ",", None]),
        ("repeats", repeats, ["copies", "cases", None]),
        *((f"kinds[{name!r}]", kind, ["number", "category"]) for name, kind in kinds.items()),
    ]
    for setting, value, allowed in choices:
        if value not in allowed:
            message = tr("{setting} must be one of {some}, not {value!r}.")
            raise ValueError(message.format(setting=setting, some=some(allowed), value=value))
    if task == "regression" and positive is not None:
        raise ValueError(tr("positive names a class, so set it to None for regression."))
    if group is not None and time:
        raise ValueError(tr("Give group for new groups, or time for later rows, but not both."))

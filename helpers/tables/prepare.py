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
from helpers.tables.features import CATEGORIES, NUMBERS, is_code
from helpers.tables.numbers import all_have_powers, read_numbers
from helpers.tables.reader import Reader
from helpers.tables.reading import read_cells
from helpers.tables.table import Table
from helpers.tables.target import read_target
from helpers.tables.text import (
    blank_missing,
    commonest,
    distinct,
    each_value,
    first_of,
    is_text,
    label,
    no_such_column,
    respelt,
    with_plain_text,
)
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
    drop, missing, kinds = _as_list(drop), _as_list(missing), dict(kinds or {})
    group_by, clock, period_by = _as_list(group), _as_list(time), _as_list(period)
    _check_settings(task, positive, kinds, group, clock, decimal, repeats)
    labels = [*group_by, *(name for name in kinds if kinds[name] == "category" and name != target)]
    structure = [*group_by, *clock, *period_by]

    # The cells, as they were typed. Each step from here adds what it did to the notes.
    file = read_cells(source, target, encoding, sheet, lambda name: name in labels + clock)
    named = {"drop": drop, "kinds": [*kinds], "group": group_by, "time": clock, "period": period_by}
    _check_names(file.frame.columns, target, named)
    names = [name for name in file.frame if name not in {target, group, *clock[:1], *drop}]
    used = dict.fromkeys([*names, target, *structure])
    typed = pd.DataFrame({n: blank_missing(file.frame[n], missing) for n in used}, copy=False)
    notes = [*file.notes]

    # Which rows count. With a group or a time, the split keeps identical rows together anyway.
    typed = _rows_with_a_target(typed, file.frame.iloc[:, 0], target, missing, decimal, notes)
    if not group_by + clock and (
        rows := features.copies(file.frame.loc[typed.index], repeats, notes)
    ):
        typed = typed.drop(rows)
    if len(typed) < MIN_ROWS:
        message = tr("source has {count} rows with a target; it takes {min_rows} or more.")
        raise ValueError(message.format(count=len(typed), min_rows=MIN_ROWS))

    # What each column is.
    as_text = [
        name for name in names if name in labels or (name not in kinds and is_code(typed[name]))
    ]
    numbers, units, mark = read_numbers(
        typed.drop(columns=as_text + group_by), missing, decimal, file.dot_is_usual, file.with_point
    )
    cells = pd.DataFrame({name: numbers.get(name, typed[name]) for name in used}, copy=False)
    roles = {name: features.role_of(cells[name], kinds.get(name)) for name in names}
    categories = [name for name in names if roles[name] == CATEGORIES]
    for name in (*categories, target, *group_by):
        if name not in numbers:
            cells[name] = _one_spelling(cells[name], kinds.get(name), notes)

    # The target and the features.
    y, classes = read_target(cells[target], task, positive, kinds.get(target), notes)
    notes += _conversions(typed, numbers) + _roles(cells, roles)
    X = cells[[name for name in names if roles[name] in (NUMBERS, CATEGORIES)]]
    if X.empty:
        advice = tr("For a series in time, add the target's previous value as a column.")
        problem = tr("source has no column to predict from.")
        raise ValueError(" ".join([problem, *_roles(cells, roles), *[advice] * bool(clock)]))

    # What the split must respect.
    for name in structure:
        if cells[name].hasnans:
            message = tr("Column {name!r} must have no gaps, but has {value}.")
            raise ValueError(message.format(name=name, value=first_of(cells[name], [np.nan])))
    groups = _groups(cells[group]) if group_by else None
    periods = _periods(cells[period], day_first, notes) if period_by else None
    times = _times(cells[clock], typed[clock], day_first, notes) if clock else None
    series = None if times is None else _series(cells[names], times, notes)

    # The rules for new rows.
    quantities = [name for name in X if name not in categories]
    reader = Reader(
        {name: units[name] for name in quantities},
        {name: commonest(X[name]) for name in categories},
        missing,
        encoding,
        mark,
        tuple((name, float(X[name].min()), float(X[name].max())) for name in quantities),
        tuple(
            name
            for name in quantities
            if is_text(typed[name]) and all_have_powers(typed[name][X[name].abs() > 0])
        ),
    )
    return Table(with_plain_text(X), y, classes, groups, times, notes, reader, periods, series)


def _rows_with_a_target(
    typed: pd.DataFrame, first: pd.Series, target: str, missing: list, decimal: Any, notes: list
) -> pd.DataFrame:
    # A total's label could hide a column of numbers, so the target is read first, and alone.
    values = read_numbers(typed[[target]], missing, decimal or ".")[0].get(target)
    if rows := features.totals(first, values):
        place = tr(str(typed.index.name))
        notes.append(tr("Left out, as a total: {place} {rows}", place=place, rows=some(rows)))
        typed = typed.drop(rows)
    if (gaps := (typed[target] if values is None else values[typed.index]).isna()).any():
        notes.append(tr("Rows left out for having no target: {count:,}", count=gaps.sum()))
        typed = typed[~gaps]
    return typed


def _one_spelling(column: pd.Series, kind: str | None, notes: list[str]) -> pd.Series:
    merged = each_value(column, label) if kind == "category" else respelt(column)
    if lost := sorted(set(map(label, distinct(column))) - set(distinct(merged))):
        note = tr("In {name}, merged with a commoner spelling: {some}")
        notes.append(note.format(name=column.name, some=some(lost)))
    return merged


def _conversions(typed: pd.DataFrame, numbers: dict[str, pd.Series]) -> list[str]:
    """Show the least and the greatest cell of each column that was not written plainly."""
    notes = []
    for name in (name for name in numbers if is_text(typed[name])):
        plain = pd.to_numeric(typed[name].astype(object), errors="coerce")
        if not (odd := numbers[name][~np.isclose(plain, numbers[name], atol=0)].dropna()).empty:
            ends = [odd.idxmin(), odd.idxmax()]
            texts, values = some(typed.loc[ends, name].tolist()), some(odd[ends].tolist())
            note = tr("In {name}, {texts} are read as {values}")
            notes.append(note.format(name=name, texts=texts, values=values))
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


def _periods(column: pd.Series, day_first: bool | None, notes: list[str]) -> np.ndarray:
    if is_dates(column):
        column = read_times(column.to_frame(), day_first).dt.to_period("M")
    periods, names = pd.factorize(column)
    notes.append(tr("Periods: {count:,}, from {name}", count=len(names), name=column.name))
    return periods


def _times(cells: pd.DataFrame, typed: pd.DataFrame, day_first: Any, notes: list) -> np.ndarray:
    times = read_times(cells, day_first).to_numpy()
    first, last = (
        with_plain_text(typed.iloc[[times.argmin(), times.argmax()]])
        .map(label)
        .agg(" ".join, axis=1)
    )
    notes.append(tr("Time: from {first} to {last}", first=first, last=last))
    return times


def _series(cells: pd.DataFrame, times: np.ndarray, notes: list[str]) -> np.ndarray | None:
    """Find the column of fewest values that tells apart all the rows of each time."""
    moments = pd.factorize(times)[0]
    if (most := np.bincount(moments).max()) == 1:
        return None
    notes.append(tr("Up to {count:,} rows share a time.", count=most))
    for name, count in cells.nunique().sort_values(kind="stable").items():
        if most - 1 <= count < len(cells) / 2:  # a gap is one value more
            series = pd.factorize(cells[name])[0]
            if pd.Index(moments * (count + 1) + series).is_unique:
                found = tr("They differ in {name}. If it orders them, add it to time.", name=name)
                notes[-1] += f" {found}"
                return series
    return None


def _check_names(columns: pd.Index, target: str, named: dict[str, list[str]]) -> None:
    for setting, names in {"target": [target], **named}.items():
        if absent := [name for name in names if name not in columns]:
            raise ValueError(f"{setting}: {no_such_column(absent[0], columns)}")
    if any(target in names for setting, names in named.items() if setting != "kinds"):
        raise ValueError(tr("Another setting names {name!r}, which is the target.", name=target))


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

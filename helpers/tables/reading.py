"""Read a CSV file, a workbook or a DataFrame into cells, without deciding what they mean."""

import csv
from collections import Counter
from collections.abc import Callable, Iterable, Mapping
from itertools import islice
from pathlib import Path
from typing import NamedTuple
from zipfile import is_zipfile

import pandas as pd

from helpers._checks import some
from helpers.language import later, tr
from helpers.tables.delimited import parse, read_columns, split_rows
from helpers.tables.numbers import marks_of
from helpers.tables.text import each_value, no_such_column

SEPARATORS = ",;\t|"
HEADER_WITHIN = 20  # rows; those above the header are titles and notes


class Cells(NamedTuple):
    """A table's cells, and what its file shows about them."""

    frame: pd.DataFrame
    notes: tuple[str, ...] = ()
    dot_is_usual: bool = True  # 1.234 is a decimal, unless other columns say otherwise
    with_point: tuple[str, ...] = ()  # the columns of numbers that showed a decimal point


def read_cells(
    source: str | Path | pd.DataFrame,
    column: str,
    encoding: str,
    sheet: str | None,
    stays_text: Callable[[str], bool],
) -> Cells:
    """Return the cells below the header that names `column`, as text or as plain numbers."""
    if isinstance(source, pd.DataFrame):
        return Cells(_tidied(source.reset_index(drop=True).rename_axis("row"), _names(source)))
    path = Path(source).expanduser()
    if not path.is_file():
        raise FileNotFoundError(tr("source: there is no file {path}.", path=path.resolve()))
    if path.suffix.lower() in {".xlsx", ".xlsm"} and is_zipfile(path):
        return _workbook_cells(path, column, sheet)
    if path.suffix.lower() in {".xlsx", ".xls", ".ods", ".parquet", ".json", ".zip", ".gz"}:
        raise ValueError(
            tr("source {name} cannot be read. Save it as 'CSV UTF-8' or as .xlsx.", name=path.name)
        )
    try:
        return _csv_cells(path.read_text(encoding).removeprefix("\ufeff"), column, stays_text)
    except UnicodeError:
        message = tr(
            "{name} is not in the encoding {encoding!r}. Set this file's own encoding: 'utf-8', "
            "'cp1252' for Western Windows, 'gb18030' for Chinese, or 'utf-16'."
        )
        raise ValueError(message.format(name=path.name, encoding=encoding)) from None


def _csv_cells(text: str, column: str, stays_text: Callable[[str], bool]) -> Cells:
    start = text[: csv.field_size_limit()].split("\n")
    separator, top = _find_header({way: parse(start, way) for way in SEPARATORS}, column)
    header, lines, body, notes = split_rows(text, separator, top)
    names = _names(header)
    frame, with_point = read_columns(body, separator, names, [*filter(stays_text, names)])
    frame.index = pd.Index(lines, name=later("line"))
    return Cells(_tidied(frame, names), notes, separator == ",", with_point)


def _workbook_cells(path: Path, column: str, sheet: str | None) -> Cells:
    with pd.ExcelFile(path, engine_kwargs={"read_only": False}) as file:
        sheets = pd.read_excel(file, None, header=None, dtype=object, na_filter=False)
        merged = {name: file.book[name].merged_cells.ranges for name in sheets}
    if sheet not in (None, *sheets):
        raise ValueError(tr("sheet must be one of {some}.", some=some([*sheets], 30)))
    ways = {name: sheets[name].map(str).to_numpy() for name in sheets if sheet in (None, name)}
    name, top = _find_header(ways, column)
    grid, header = sheets[name], ways[name][top]
    for block in merged[name]:  # a merged cell's value is stored in its first row alone
        rows, place = slice(block.min_row - 1, block.max_row), block.min_col - 1
        if top < rows.start < len(grid) and place < len(header):
            grid.iloc[rows, place] = grid.iloc[rows.start, place]
    body = grid.iloc[top + 1 :]
    body = body[(body != header).any(axis=1)].where(body != "").dropna(how="all")
    body = body.infer_objects().set_axis(pd.Index(body.index + 1, name=later("row")))
    note = tr("Read the sheet {name!r} alone, of {some}. The setting sheet chooses another.")
    notes = (note.format(name=name, some=some([*sheets], 30)),) if len(ways) > 1 else ()
    return Cells(_tidied(body, _names(header)), notes)


def _names(header: Iterable[object]) -> list[str]:
    names = [str(name).strip() or f"unnamed {place}" for place, name in enumerate(header, 1)]
    if repeated := [name for name, count in Counter(names).items() if count > 1]:
        message = tr("source has more than one column named {some}. Rename them.")
        raise ValueError(message.format(some=some(repeated)))
    return names


def _tidied(frame: pd.DataFrame, names: list[str]) -> pd.DataFrame:
    """Return a copy in which numbers stay numbers, and the rest is text with plain spaces."""
    cells = frame.set_axis(names, axis=1)
    for name, column in cells.items():
        if column.dtype.kind not in "iuf":
            cells[name] = each_value(column, lambda cell: " ".join(str(cell).split()), gap="")
    return cells


def _find_header(ways: Mapping[str, Iterable], column: str) -> tuple[str, int]:
    """Return the separator or sheet, and the place, of the widest early row naming `column`."""
    rows = [
        ([cell.strip() for cell in row], way, number)
        for way, table in ways.items()
        for number, row in enumerate(islice(table, HEADER_WITHIN))
    ]
    if not any(any(cells) for cells, _, _ in rows):
        raise ValueError(tr("source is an empty file."))
    headers = [row for row in rows if column in row[0]]
    cells, way, number = max(headers or rows, key=lambda row: sum(map(bool, row[0])))
    is_unsure = not headers or len({tuple(row[0]) for row in headers if row[1] == way}) > 2
    if is_unsure and any(map(marks_of, cells)):
        message = tr("The first row looks like data: {some}. Add a row of column names above it.")
        raise ValueError(message.format(some=some(cells)))
    if not headers:
        raise no_such_column(column, cells)
    return way, number

"""Read a CSV file, a workbook or a DataFrame into cells, without deciding what they mean."""

import csv
import io
from collections import Counter
from collections.abc import Collection, Iterable, Mapping
from itertools import islice
from pathlib import Path
from typing import NamedTuple
from zipfile import is_zipfile

import pandas as pd

from helpers._checks import some
from helpers.language import later, tr
from helpers.tables.numbers import marks_of
from helpers.tables.text import each_value, no_such_column

SEPARATORS = ",;\t|"
HEADER_WITHIN = 20  # rows; those above the header are titles and notes


class Cells(NamedTuple):
    """A table's cells, and what its file shows about them."""

    frame: pd.DataFrame
    notes: tuple[str, ...] = ()
    dot_is_usual: bool = True  # 1.234 is a decimal, unless other columns say otherwise
    shows_dot: bool = False  # some column was read at once, with "." as its decimal mark


def read_cells(
    source: str | Path | pd.DataFrame,
    column: str,
    encoding: str,
    sheet: str | None,
    as_text: Collection[str] | None = None,
) -> Cells:
    """Return the cells below the header that names `column`.

    A CSV file's cells stay text. For speed, plain decimals outside `as_text` become floats.
    """
    if isinstance(source, pd.DataFrame):
        return Cells(_tidied(source.reset_index(drop=True).rename_axis("row")))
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
        with path.open(encoding=encoding) as file:
            lines = [file.readline().removeprefix("\ufeff"), *file]
    except UnicodeError:
        message = tr(
            "{name} is not in the encoding {encoding!r}. Set this file's own encoding: 'utf-8', "
            "'cp1252' for Western Windows, 'gb18030' for Chinese, or 'utf-16'."
        )
        raise ValueError(message.format(name=path.name, encoding=encoding)) from None
    return _csv_cells(lines, column, as_text)


def _csv_cells(lines: list[str], column: str, as_text: Collection[str] | None) -> Cells:
    start = io.StringIO("".join(lines[: 10 * HEADER_WITHIN])[: csv.field_size_limit()]).readlines()
    ways = {
        way: list(csv.reader(start, delimiter=way, skipinitialspace=True)) for way in SEPARATORS
    }
    separator, top = _find_header(ways, column)
    header, *early = (row for row in ways[separator][top:] if any(row))
    width = max(place for place, name in enumerate(header, 1) if name.strip())
    # R writes a name before each row, and nothing above the names.
    has_row_names = {len(row) for row in early[:-1]} == {len(header) + 1} and any(early[0][width:])
    names = _names([""] * has_row_names + header[:width])
    rows = _data_rows(lines, separator, top, len(names))

    with_dot = [
        name
        for name, *cells in zip(names, *early, strict=False)
        if as_text is not None and name not in as_text and ["."] in map(marks_of, cells)
    ]
    frame = pd.read_csv(
        io.BytesIO("".join(rows.values()).encode()),
        sep=separator,
        names=names,
        usecols=range(len(names)),
        index_col=False,
        dtype={name: object for name in names if name not in with_dot},
        na_values=dict.fromkeys(with_dot, ("", "NA")),
        keep_default_na=False,
        skipinitialspace=True,
        low_memory=False,
    ).set_axis(pd.Index(list(rows), name=later("line"), dtype=int))
    notes = (tr("Each row has one cell more than the header, so its first is taken as its name."),)
    shows_dot = not frame.select_dtypes("number").empty
    return Cells(_tidied(frame), notes if has_row_names else (), separator == ",", shows_dot)


def _data_rows(lines: list[str], separator: str, top: int, width: int) -> dict[int, str]:
    """Return each row's text by its line number. pandas would fill a short row without a word."""
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=True)
    rows, done = {}, 0
    try:
        header = next(islice(reader, top, None))
        done = reader.line_num
        for row in reader:
            if any(map(str.strip, row)) and row != header:  # joined files repeat the header
                if len(row) < width or "".join(row[width:]).strip():
                    message = tr(
                        "Line {line} has {count} of the header's {width} cells. Look for a note, "
                        "a missing cell or an unquoted {separator!r}."
                    )
                    facts = {"count": len(row), "width": width, "separator": separator}
                    raise ValueError(message.format(line=done + 1, **facts))
                rows[done + 1] = "".join(lines[done : reader.line_num])
            done = reader.line_num
    except csv.Error as error:
        raise ValueError(
            tr("Line {line} is not valid CSV: {error}.", line=done + 1, error=error)
        ) from None
    return rows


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
    body = body.infer_objects().set_axis(header, axis=1)
    note = tr("Read the sheet {name!r} alone, of {some}. The setting sheet chooses another.")
    notes = (note.format(name=name, some=some([*sheets], 30)),) if len(ways) > 1 else ()
    return Cells(_tidied(body.set_axis(pd.Index(body.index + 1, name=later("row")))), notes)


def _tidied(frame: pd.DataFrame) -> pd.DataFrame:
    """Return a copy in which numbers stay numbers, and the rest is text with plain spaces."""
    cells = frame.set_axis(_names(frame.columns), axis=1)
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


def _names(header: Iterable[object]) -> list[str]:
    names = [str(name).strip() or f"unnamed {place}" for place, name in enumerate(header, 1)]
    if repeated := [name for name, count in Counter(names).items() if count > 1]:
        raise ValueError(
            tr("source has more than one column named {some}. Rename them.", some=some(repeated))
        )
    return names

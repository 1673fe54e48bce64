"""Read a CSV file, a workbook or a DataFrame into cells, without deciding what they mean."""

import csv
import difflib
import io
from collections import Counter
from collections.abc import Iterable, Mapping
from itertools import islice
from pathlib import Path
from zipfile import is_zipfile

import pandas as pd

from helpers._checks import some
from helpers.language import later, tr

MAX_MEGABYTES = 100
SEPARATORS = ",;\t|"
HEADER_WITHIN = 20  # rows; those above the header are titles and notes


def read_cells(
    source: str | Path | pd.DataFrame, encoding: str, setting: str, column: str
) -> tuple[pd.DataFrame, bool]:
    """Return the cells below the header that names `column`, and whether 1.234 is a decimal."""
    if isinstance(source, pd.DataFrame):
        return _frame_cells(source.reset_index(drop=True).rename_axis("row")), True
    path = Path(source).expanduser()
    if not path.is_file():
        raise FileNotFoundError(tr("source: there is no file {path}.", path=path.resolve()))
    if path.stat().st_size > MAX_MEGABYTES * 10**6:
        raise ValueError(
            tr(
                "source {name} is over {max_megabytes} MB. Give it as a DataFrame.",
                name=path.name,
                max_megabytes=MAX_MEGABYTES,
            )
        )
    if path.suffix.lower() in {".xlsx", ".xlsm"} and is_zipfile(path):
        return _workbook_cells(path, setting, column), True
    text = _read_text(path, encoding)
    start = text[: csv.field_size_limit()]
    ways = {
        mark: csv.reader(io.StringIO(start), delimiter=mark, skipinitialspace=True)
        for mark in SEPARATORS
    }
    separator, n_titles = _find_header(ways, setting, column)
    return _csv_cells(path, text, separator, n_titles), separator == ","


def no_such_column(setting: str, name: str, columns: Iterable[str]) -> ValueError:
    """Return the error for a misspelt column, with the nearest name if there is one."""
    spellings = {column.casefold(): column for column in columns}
    nearest = difflib.get_close_matches(str(name).casefold(), spellings, n=1)
    hint = tr(" Did you mean {spellings!r}?", spellings=spellings[nearest[0]]) if nearest else ""
    listing = some([column[:40] for column in spellings.values()], limit=30)
    return ValueError(
        tr(
            "{setting} names {name!r}, which is not a column.{hint} Found: {listing}.",
            setting=setting,
            name=name,
            hint=hint,
            listing=listing,
        )
    )


def _csv_cells(path: Path, text: str, separator: str, n_titles: int) -> pd.DataFrame:
    reader = csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True, strict=True)
    rows, line = {}, 1
    try:
        header = [name.strip() for name in next(islice(reader, n_titles, None))]
        width = max(place for place, name in enumerate(header, 1) if name)
        line = reader.line_num + 1
        for row in reader:
            cells = [" ".join(cell.split()) for cell in row]  # odd spaces make no new category
            if any(cells) and cells != header:  # files joined end to end repeat the header
                if len(cells) < width or any(cells[width:]):
                    raise ValueError(
                        tr(
                            "Line {line} of {name} has {count} of the header's {width} cells. "
                            "Look for a note, a missing cell or an unquoted {separator!r}.",
                            line=line,
                            name=path.name,
                            count=len(cells),
                            width=width,
                            separator=separator,
                        )
                    )
                rows[line] = cells[:width]
            line = reader.line_num + 1
    except csv.Error as error:
        raise ValueError(
            tr(
                "Line {line} of {name} is not valid CSV: {error}.",
                line=line,
                name=path.name,
                error=error,
            )
        ) from None
    lines = pd.Index(rows, name=later("line"), dtype=int)
    return pd.DataFrame(list(rows.values()), lines, _names(header[:width]), dtype=object)


def _workbook_cells(path: Path, setting: str, column: str) -> pd.DataFrame:
    sheets = pd.read_excel(path, None, header=None, dtype=object, na_filter=False)
    rows = {name: sheet.map(str).to_numpy() for name, sheet in sheets.items()}
    name, top = _find_header(rows, setting, column)
    header, body = rows[name][top], sheets[name].iloc[top + 1 :]
    body = body[(body != header).any(axis=1)].where(body != "").dropna(how="all")
    return _frame_cells(body.infer_objects().set_axis(header, axis=1)).set_axis(
        pd.Index(body.index + 1, name=later("row"))
    )


def _frame_cells(frame: pd.DataFrame) -> pd.DataFrame:
    """Return a copy in which numbers stay numbers, and the rest becomes text."""
    cells = frame.set_axis(_names(frame.columns), axis=1)
    for name, column in cells.items():
        if column.dtype.kind not in "iuf":
            text = column.map(lambda cell: " ".join(str(cell).split())).astype(object)
            cells[name] = text.where(column.notna(), "")
    return cells


def _read_text(path: Path, encoding: str) -> str:
    if path.suffix.lower() in {".xlsx", ".xls", ".ods", ".parquet", ".json", ".zip", ".gz"}:
        raise ValueError(
            tr("source {name} cannot be read. Save it as 'CSV UTF-8' or as .xlsx.", name=path.name)
        )
    try:
        text = path.read_text(encoding=encoding).removeprefix("\ufeff")
    except UnicodeError:
        raise ValueError(
            tr(
                "source {name} is not in the encoding {encoding!r}. Save it as 'CSV UTF-8', or "
                "set encoding: 'cp1252' for Western Windows, 'gb18030' for Chinese, or 'utf-16'.",
                name=path.name,
                encoding=encoding,
            )
        ) from None
    if "\0" in text:
        raise ValueError(tr("source is not plain text. If it is UTF-16, set encoding to 'utf-16'."))
    return text


def _find_header(ways: Mapping[str, Iterable], setting: str, column: str) -> tuple[str, int]:
    """Return the separator or sheet, and the place, of the widest early row naming `column`."""
    rows = [
        ([cell.strip() for cell in row], way, number)
        for way, table in ways.items()
        for number, row in enumerate(islice(table, HEADER_WITHIN))
    ]
    if not any(any(cells) for cells, _, _ in rows):
        raise ValueError(tr("source is an empty file."))
    headers = [row for row in rows if column in row[0]]
    # With no such row, the likeliest header is the one with the most words.
    cells, way, number = max(headers or rows, key=lambda row: sum(map(_has_letter, row[0])))
    if not headers:
        raise no_such_column(setting, column, cells)
    return way, number


def _has_letter(cell: str) -> bool:
    return any(map(str.isalpha, cell))


def _names(header: Iterable[object]) -> list[str]:
    names = [str(name).strip() or f"unnamed {place}" for place, name in enumerate(header, 1)]
    if repeated := [name for name, count in Counter(names).items() if count > 1]:
        raise ValueError(
            tr("source has more than one column named {some}. Rename them.", some=some(repeated))
        )
    return names

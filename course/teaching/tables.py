"""Read and write the tables that instructors bring and take: CSV files and workbooks."""

import csv
import io
import warnings
import zipfile
from collections.abc import Iterable, Sequence
from datetime import datetime
from pathlib import Path
from typing import Any

from openpyxl import Workbook, load_workbook
from openpyxl.cell import MergedCell
from openpyxl.writer.excel import ExcelWriter

from course.errors import CourseError
from course.files import zip_bytes

#: What is read from a formula that no spreadsheet has computed since the file was last written.
NO_RESULT = "a formula with no stored result"


def read_csv(path: Path) -> list[list[str]]:
    """Return the rows of a UTF-8 file, but for empty ones."""
    csv.field_size_limit(2**31 - 1)  # Moodle's worksheet holds whole online texts
    try:
        text = path.read_bytes().decode("utf-8-sig")
        # Excel separates by semicolons wherever the comma is the decimal sign.
        separator = max(",;\t", key=text[:1000].count)
        rows = csv.reader(io.StringIO(text, newline=""), delimiter=separator)
        return [row for row in rows if "".join(row).strip()]
    except (UnicodeDecodeError, csv.Error) as error:
        raise CourseError(
            f'{path} is not a CSV file in UTF-8 ({error}). In Excel, save it as "CSV UTF-8".'
        ) from None


def csv_bytes(rows: Iterable[Sequence[object]], for_excel: bool) -> bytes:
    """Return a CSV file. Excel takes one for UTF-8 only if it has a byte-order mark."""
    text = io.StringIO()
    csv.writer(text).writerows(rows)
    return text.getvalue().encode("utf-8-sig" if for_excel else "utf-8")


def open_workbook(path: Path, **options: bool) -> Any:
    """Open a workbook with openpyxl's `options`, and leave its file closed."""
    content = io.BytesIO(path.read_bytes())
    with warnings.catch_warnings(action="ignore"):  # about the parts that openpyxl passes over
        return load_workbook(content, **options)


def sheet_of(book: Any, name: str) -> Any:
    """Return the sheet of that name, or else the first."""
    return book[name] if name in book else book.worksheets[0]


def read_workbook(path: Path, name: str = "") -> dict[int, list[str]]:
    """Return the text in each row of a sheet that holds any, by the row's number."""
    try:
        books = (open_workbook(path, read_only=True, data_only=only) for only in (True, False))
        results, typed = (sheet_of(book, name) for book in books)
        for sheet in (results, typed):
            sheet.reset_dimensions()  # or one stray space makes a million rows of the widest
        rows = enumerate(zip(results.rows, typed.rows, strict=True), start=1)
        texts = ((number, list(map(_text, *pair))) for number, pair in rows)
        return {number: row for number, row in texts if any(row)}
    except Exception as error:  # a damaged workbook fails in the zip, the XML or openpyxl
        raise CourseError(f"{path} cannot be read as a workbook ({error}).") from None


def _text(cell: Any, typed: Any) -> str:
    value = cell.value
    if value is None:
        # A formula whose result is an empty text has the type "str".
        return NO_RESULT if typed.data_type == "f" and cell.data_type == "n" else ""
    if isinstance(value, int | float) and not isinstance(value, bool):
        # Typed as 100%, it is stored as 1.
        return f"{100 * value:g}%" if "%" in cell.number_format else f"{value:.15g}"
    return str(value).strip()


def put(sheet: Any, row: int, column: int, value: str | float | None) -> Any:
    """Set a cell and return it. Text stays text, also if it begins with =."""
    if isinstance(cell := sheet.cell(row, column), MergedCell):
        sheet.unmerge_cells(str(next(r for r in sheet.merged_cells.ranges if cell.coordinate in r)))
        cell = sheet.cell(row, column)
    cell.value = value
    if isinstance(value, str):
        cell.data_type, cell.number_format = "s", "@"
    return cell


def workbook_bytes(book: Workbook) -> bytes:
    """Return a workbook's file. It has no date of its own, so a rerun gives the same bytes."""
    book.properties.created = book.properties.modified = datetime(1980, 1, 1)
    packed = io.BytesIO()
    ExcelWriter(book, zipfile.ZipFile(packed, "w")).save()
    with zipfile.ZipFile(packed) as archive:
        return zip_bytes({name: archive.read(name) for name in archive.namelist()})

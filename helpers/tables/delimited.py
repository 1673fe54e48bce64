"""Read CSV text at pandas' speed, without its silent repairs and conversions."""

import csv
import io
import re
from collections.abc import Iterable
from itertools import compress, islice
from typing import Any

import numpy as np
import pandas as pd

from helpers.language import tr
from helpers.tables.features import ID_NAME
from helpers.tables.numbers import NUMBER, marks_of

GAPS = ["", "NA", "N/A", "NaN", "nan", "null", "NULL", "?"]  # other spellings go the way of text
SAMPLE = 100  # rows that suggest which columns to try as numbers
# Before 3.1, pandas by default drops every digit after the 17th, and counts leading zeros.
ROUNDS_DECIMALS = tuple(map(int, pd.__version__.split(".")[:2])) < (3, 1)


def parse(lines: Iterable[str], separator: str, strict: bool = False) -> Any:
    """Return a `csv.reader` of lines that have lost their ends."""
    ended = (line + "\n" for line in lines)
    return csv.reader(ended, delimiter=separator, skipinitialspace=True, strict=strict)


def split_rows(
    text: str, separator: str, top: int
) -> tuple[list[str], np.ndarray, str, tuple[str, ...]]:
    """Return the header in row `top`, the later rows' line numbers, their text, and any note.

    Blank rows and repeats of the header are left out. A row of the wrong length is an error,
    where pandas would fill it without a word.
    """
    lines = text.split("\n")
    reader = parse(lines, separator)
    header = next(islice(reader, top, None))
    start, names, notes = reader.line_num, header, []
    # R writes a name before each row, and nothing above the names.
    if _rows_have_names(parse(lines[start:], separator), header):
        names = ["", *header]
        notes = [
            tr("Each row has one cell more than the header, so its first is taken as its name.")
        ]
    width = max(place for place, name in enumerate(names, 1) if name.strip())

    is_row = np.arange(len(lines)) >= start
    doubtful = np.flatnonzero(is_row & _is_doubtful(text, separator, width, header)).tolist()
    reader, done = parse((lines[place] for place in doubtful), separator, strict=True), 0
    try:
        for row in reader:
            first, last, done = doubtful[done], doubtful[reader.line_num - 1], reader.line_num
            if last > first:  # a cell holds a line break
                lines[first] = "\n".join(lines[first : last + 1])
                is_row[first + 1 : last + 1] = False
            if row == header or _is_blank(row):
                is_row[first] = False
            elif len(row) != width and (len(row) < width or not _is_blank(row[width:])):
                message = tr(
                    "Line {line} has {count} of the header's {width} cells. Look for a note, "
                    "a missing cell or an unquoted {separator!r}."
                )
                raise ValueError(
                    message.format(line=first + 1, count=len(row), width=width, separator=separator)
                )
    except csv.Error as error:
        message = tr("Line {line} is not valid CSV: {error}.")
        raise ValueError(message.format(line=doubtful[done] + 1, error=error)) from None
    body = "\n".join(compress(lines, is_row.tolist()))
    return names[:width], np.flatnonzero(is_row) + 1, body, tuple(notes)


def _is_blank(cells: list[str]) -> bool:
    return not any(map(str.strip, cells))


def _is_doubtful(text: str, separator: str, width: int, header: list[str]) -> np.ndarray:
    """Mark the lines with a quote, of another width, or that begin as a blank or a header does."""
    data = np.frombuffer(f"\n{text}\n".encode(), np.uint8)
    breaks = np.flatnonzero(data == ord("\n"))
    quotes, separators = (
        np.diff(np.flatnonzero(data == ord(sign)).searchsorted(breaks)) for sign in ('"', separator)
    )
    beginnings = f"\n\t \xa0\u3000{separator}{header[0][:1]}".encode()
    return (quotes > 0) | (separators != width - 1) | np.isin(data[breaks[:-1] + 1], [*beginnings])


def _rows_have_names(rows: Iterable[list[str]], header: list[str]) -> bool:
    is_last_used = False
    for row in rows:
        if row != header and not _is_blank(row):
            if len(row) != len(header) + 1:
                return False
            is_last_used |= bool(row[-1])
    return is_last_used


def read_columns(
    body: str, separator: str, names: list[str], as_text: list[str]
) -> tuple[pd.DataFrame, tuple[str, ...]]:
    """Return the columns, and the names of those that are numbers with a decimal point.

    A column is text unless its numbers have one reading: whole numbers where no cell begins with
    a needless 0, as a postcode does, or decimals of which one is unlike 1.234. Identifiers are
    never decimals, since 3.1 and 3.10 would be one.
    """
    data = body.encode()

    def read(texts: list[str], nrows: int | None = None) -> pd.DataFrame:
        return pd.read_csv(
            io.BytesIO(data),
            sep=separator,
            names=names,
            usecols=range(len(names)),
            nrows=nrows,
            skipinitialspace=True,
            skip_blank_lines=False,
            low_memory=False,
            float_precision="round_trip" if ROUNDS_DECIMALS else None,
            dtype=dict.fromkeys(texts, object),
            dtype_backend="numpy_nullable",  # so that a gap leaves whole numbers whole
            keep_default_na=False,
            na_values={name: GAPS for name in names if name not in texts},
        )

    kinds = {}  # as NumPy names them
    for name, column in read(names, SAMPLE).drop(columns=as_text).items():
        cells = [cell for cell in column.tolist() if cell not in GAPS]
        is_decimal = all(map(NUMBER["."].fullmatch, cells)) and ["."] in map(marks_of, cells)
        if is_decimal and not ID_NAME.search(str(name)):
            kinds[name] = "f"
        elif all(cell.removeprefix("-").isdecimal() for cell in cells):
            kinds[name] = "i"
    if "i" in kinds.values() and _has_codes(data, separator):
        kinds = {name: kind for name, kind in kinds.items() if kind == "f"}
    frame = read([name for name in names if name not in kinds])
    if surprises := [name for name in kinds if frame[name].dtype.kind != kinds[name]]:
        frame = read([name for name in names if name not in kinds or name in surprises])
    return frame, tuple(name for name in names if frame[name].dtype.kind == "f")


def _has_codes(body: bytes, separator: str) -> bool:
    """Tell whether some word is digits that begin with a needless 0."""
    data = np.frombuffer(b"\n" + body, np.uint8)
    is_gap = (data <= ord('"')) | (data == ord(separator))  # white space sorts before the quote
    # NumPy finds the few words that might be codes, and the pattern is tried only on those.
    places = np.flatnonzero(is_gap[:-2] & (data[1:-1] == ord("0")) & (data[2:] >= ord("0")))
    code = re.compile(rf'0\d+(?![^\s"{separator}])'.encode())
    return any(code.match(body, place) for place in places[~is_gap[places + 2]].tolist())

"""Columns of text: which cells are missing, and which are one word in different spellings.

They are held as pandas' categoricals, so that each distinct value is looked at only once.
"""

import difflib
import re
import unicodedata
from collections.abc import Callable, Collection, Iterable
from typing import Any

import numpy as np
import pandas as pd

from helpers._checks import some
from helpers.language import tr

MISSING = {"", "na", "n/a", "nan", "null", "#n/a", "<na>", "?"}
ABBREVIATION = re.compile(r"[A-Z]{2,5}")


def folded(text: str) -> str:
    """Remove differences of capitals, of width, and of how an accent is stored."""
    return unicodedata.normalize("NFKC", text).casefold()


def is_text(column: pd.Series) -> bool:
    """Tell a column of text from one of numbers."""
    return column.dtype.kind == "O"


def distinct(column: pd.Series) -> list:
    """Return the values in order of first appearance, without the gaps."""
    return np.asarray(column.dropna().unique()).tolist()


def commonest(column: pd.Series) -> list:
    """Return the values, the commonest first, and in a tie the earliest."""
    codes, values = pd.factorize(column.dropna())
    return np.asarray(values)[np.argsort(-np.bincount(codes), kind="stable")].tolist()


def each_value(column: pd.Series, change: Callable[[Any], str], gap: Any = None) -> pd.Series:
    """Return the changed cells, as a column of text."""
    codes, values = pd.factorize(column)  # a gap's code is -1, the last place
    texts = pd.Index([*map(change, values.tolist())] + [gap] * int(-1 in codes), object)
    if -1 in codes or not texts.is_unique:
        places, texts = texts.factorize()
        codes = places[codes]
    cells = pd.Categorical.from_codes(codes, texts)
    return pd.Series(cells, column.index, name=column.name)


def with_plain_text(cells: pd.DataFrame) -> pd.DataFrame:
    """Return the cells as users get them, with ordinary strings in place of categoricals."""
    return pd.DataFrame({name: c.astype(object) if is_text(c) else c for name, c in cells.items()})


def blank_missing(
    column: pd.Series, markers: Iterable[object], known: Collection[str] | None = None
) -> pd.Series:
    """Put NaN in place of the reader's own `markers`, and of the usual words for "missing".

    The `known` categories are not such words. By default that is NA among abbreviations.
    """
    own = {str(marker).casefold() for marker in markers}
    numbers = pd.to_numeric(pd.Series([*own]), errors="coerce").dropna().tolist()
    if not is_text(column):
        return column.mask(column.isin(numbers)) if numbers else column
    own |= {label(n) + end for n in numbers for end in ("", ".0", ",0", ".00", ",00")}
    values, words = distinct(column), MISSING | own
    gaps = [value for value in values if value.casefold() in words]
    if known is None and "NA" in gaps:
        others = set(values) - set(gaps)
        known = ["NA"] * (sum(map(bool, map(ABBREVIATION.fullmatch, others))) > len(others) / 2)
    gaps = [value for value in gaps if value.casefold() in own or value not in (known or ())]
    return column.mask(column.isin(gaps)) if gaps else column


def respelt(column: pd.Series, known: Collection[str] = ()) -> pd.Series:
    """Return the cells as text, each in its `known` spelling, by default the commonest."""
    usual = known or map(label, commonest(column))
    spellings = {folded(name): name for name in reversed([*usual])}

    def spelling(value: object) -> str:
        name = label(value)
        return name if name in known else spellings.get(folded(name), name)

    return each_value(column, spelling)


def label(value: object) -> str:
    """Return a category's name, which is the same for 2 and 2.0."""
    return f"{value:.15g}" if isinstance(value, float) else str(value)


def first_of(column: pd.Series, values: list) -> str:
    """Say where the first of these values is, for an error message."""
    row, value = next(column[column.isin(values)].items())
    return tr("{value!r} in {place} {row}", value=value, place=tr(str(column.index.name)), row=row)


def no_such_column(name: str, columns: Iterable[str]) -> ValueError:
    """Return the error for a misspelt column, with the nearest name if there is one."""
    spellings = {column.casefold(): column for column in columns}
    nearest = difflib.get_close_matches(str(name).casefold(), spellings, n=1)
    hint = tr(" Did you mean {spellings!r}?", spellings=spellings[nearest[0]]) if nearest else ""
    listing = some([column[:40] for column in spellings.values()], limit=30)
    message = tr("There is no column {name!r}.{hint} Found: {listing}.")
    return ValueError(message.format(name=name, hint=hint, listing=listing))

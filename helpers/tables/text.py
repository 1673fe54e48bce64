"""Which cells are missing, and which are one word in different spellings."""

import re
import unicodedata
from collections.abc import Collection, Iterable

import numpy as np
import pandas as pd

from helpers.language import tr

MISSING = {"", "na", "n/a", "nan", "null", "#n/a", "<na>", "?"}
ABBREVIATION = re.compile(r"[A-Z]{2,5}")


def folded(text: str) -> str:
    """Remove differences of capitals, of width, and of how an accent is stored."""
    return unicodedata.normalize("NFKC", text).casefold()


def blank_missing(
    column: pd.Series, markers: Iterable[object], known: Collection[str] | None = None
) -> pd.Series:
    """Put NaN in place of the reader's own `markers`, and of the usual words for "missing".

    The `known` categories are not such words. By default that is NA among abbreviations.
    """
    own = {str(marker).casefold() for marker in markers}
    codes, values = pd.factorize(column)
    texts = pd.Series([str(value).casefold() for value in values.tolist()], dtype=object)
    is_usual, is_own = texts.isin(MISSING).to_numpy(), texts.isin(own)
    if numbers := pd.to_numeric(pd.Series([*own]), errors="coerce").dropna().tolist():
        whole = texts.str.replace(",00?$", "", regex=True)  # -999 also blanks -999.0 and -999,0
        is_own |= pd.to_numeric(whole, errors="coerce").isin(numbers)
    if known is None:
        others = values[~is_usual].astype(str) if "NA" in values[is_usual] else []
        abbreviations = [text for text in others if ABBREVIATION.fullmatch(text)]
        known = ["NA"] if len(abbreviations) > len(others) / 2 else []
    gaps = [code for code in np.flatnonzero(is_usual) if values[code] not in known]
    return column.mask(np.isin(codes, [*gaps, *np.flatnonzero(is_own)]))


def respelt(column: pd.Series, known: Collection[str] = ()) -> pd.Series:
    """Return the cells as text, each in its `known` spelling, by default the commonest."""
    names = {value: label(value) for value in column.value_counts().index}
    spellings = {folded(name): name for name in reversed([*(known or names.values())])}
    for value, name in names.items():
        names[value] = name if name in known else spellings.get(folded(name), name)
    return column.map(names).astype(object)


def label(value: object) -> str:
    """Return a category's name, which is the same for 2 and 2.0."""
    return f"{value:.15g}" if isinstance(value, float) else str(value)


def first_of(column: pd.Series, values: list) -> str:
    """Say where the first of these values is, for an error message."""
    found = column[column.isin(values)]
    return tr(
        "{value!r} in {place} {row}",
        value=found.tolist()[0],
        place=tr(str(column.index.name)),
        row=found.index[0],
    )

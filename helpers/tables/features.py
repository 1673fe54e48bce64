"""Decide what each column is good for, and which rows are totals or copies."""

import re

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from helpers.language import later, tr
from helpers.tables.numbers import is_mostly_numbers, not_numbers
from helpers.tables.times import is_dates

NUMBERS, CATEGORIES = later("Numbers"), later("Categories")
# "id", "customer_id", "PassengerId", "客户ID" and its translation "客户编号", but not "acid".
ID_NAME = re.compile(r"(?i:(?<![a-z])id|[编序学]号)$|[a-z]I[dD]$")
TOTAL = re.compile(r"(grand )?(totals?|sum):?", re.IGNORECASE)


def role_of(column: pd.Series, kind: str | None) -> str:
    """Return `NUMBERS`, `CATEGORIES`, or why the column is left out. `kind` overrules the guess."""
    present = column.dropna()
    is_text, n_values = column.dtype == object, present.nunique()
    if n_values + column.hasnans < 2:
        return later("Left out, as constant or empty")
    if kind == "number" and is_text:
        raise not_numbers(column)
    if kind is not None:
        return NUMBERS if kind == "number" else CATEGORIES
    if ID_NAME.search(str(column.name)) or (not is_text and _counts_rows(present)):
        return later("Left out, as identifiers")
    if not is_text:
        return NUMBERS
    sample = present.iloc[:: 1 + len(present) // 5000]  # enough to tell, and far quicker
    if is_dates(sample):
        return later("Left out, as dates")
    if not is_code(present) and is_mostly_numbers(sample):
        raise not_numbers(column)
    if n_values > max(20, len(present) / 2):
        return later("Left out, as names or free text")
    return CATEGORIES


def is_code(column: pd.Series) -> bool:
    """Tell whether these are strings of digits with a leading zero in some, as in postcodes."""
    texts = column.dropna() if column.dtype == object else []
    return all(map(str.isdecimal, texts)) and any(text[0] == "0" != text for text in texts)


def totals(cells: pd.DataFrame, numbers: pd.DataFrame) -> list[int]:
    """Return the rows that add up the others in some column, and a last row named Total."""
    first = cells.iloc[:, 0]
    is_named = len(first) > 0 and TOTAL.fullmatch(str(first.iloc[-1]))
    rows = {first.index[-1]} if is_named and (first == first.iloc[-1]).sum() == 1 else set()
    for _, column in numbers.items():
        sizes = column.abs()
        # Among few numbers, or unless it stands out, one can be the sum of the rest by chance.
        if (sizes > 0).sum() > 10 and (sizes > sizes.max() / 2).sum() == 1:
            row = sizes.idxmax()
            rows |= {row} if abs(column.drop(row).sum() / column[row] - 1) < 1e-3 else set()
    return sorted(rows)


def copies(rows: pd.DataFrame) -> tuple[NDArray[np.intp] | None, list[str]]:
    """Give identical rows one group number, unless chance explains them, and say which it was.

    With a few coarse columns, different people often have the same row, and keeping them together
    would be wrong. Shuffling each column of the distinct rows shows how often that happens.
    """
    codes = pd.DataFrame({name: pd.factorize(rows[name])[0] for name in rows})
    repeats = codes.duplicated()
    if not repeats.any():
        return None, []
    note = tr("Rows that repeat another: {count:,}.", count=repeats.sum())
    shuffled = codes[~repeats].apply(np.random.RandomState(0).permutation)
    if len(shuffled) < 50 or repeats.mean() <= 5 * shuffled.duplicated().mean():
        return None, [
            tr("{note} Chance can explain that, so they count as separate cases.", note=note)
        ]
    groups = codes.groupby(list(codes), sort=False).ngroup().to_numpy()
    return groups, [tr("{note} They look like copies, so each stays with its twin.", note=note)]


def _counts_rows(numbers: pd.Series) -> bool:
    """Tell whether these look like serial numbers, which leak the target if it sorted the file."""
    distinct = numbers.drop_duplicates()
    # A few repeats are allowed, since rows that were entered twice repeat their serial number.
    if len(distinct) < max(50, 0.8 * len(numbers)) or (distinct % 1 != 0).any():
        return False
    is_dense = distinct.max() - distinct.min() < 1.2 * len(distinct)
    return bool(is_dense or distinct.is_monotonic_increasing or distinct.is_monotonic_decreasing)

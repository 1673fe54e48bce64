"""Decide what each column is good for, and which rows are totals or copies."""

import re

import numpy as np
import pandas as pd

from helpers.language import later, tr
from helpers.tables.numbers import is_mostly_numbers, not_numbers
from helpers.tables.text import distinct, is_text
from helpers.tables.times import is_dates

NUMBERS, CATEGORIES = later("Numbers"), later("Categories")
IDENTIFIERS = later("Left out, as identifiers")
FREE_TEXT = later("Left out, as names or free text")
# "id", "customer_id", "PassengerId", "客户ID" and its translation "客户编号", but not "acid".
ID_NAME = re.compile(r"(?i:(?<![a-z])id|[编序学]号)$|[a-z]I[dD]$")
TOTAL = re.compile(r"(grand )?(totals?|sum):?|[合总]计", re.IGNORECASE)
FEW_REPEATS = 0.05  # of the rows: if they are copies, they flatter an error by about this share


def role_of(column: pd.Series, kind: str | None) -> str:
    """Return `NUMBERS`, `CATEGORIES`, or why the column is left out. `kind` overrules that."""
    present = column.dropna()
    if present.empty or not (column.hasnans or (present != present.iloc[0]).any()):
        return later("Left out, as constant or empty")
    if kind == "number" and is_text(column):
        raise not_numbers(column)
    if kind is not None:
        return NUMBERS if kind == "number" else CATEGORIES
    if ID_NAME.search(str(column.name)):
        return IDENTIFIERS
    if not is_text(column):
        return IDENTIFIERS if _counts_rows(present.to_numpy()) else NUMBERS
    if is_dates(present):
        return later("Left out, as dates")
    if not is_code(present) and is_mostly_numbers(present):
        raise not_numbers(column)
    return FREE_TEXT if present.nunique() > max(20, len(present) / 2) else CATEGORIES


def is_code(column: pd.Series) -> bool:
    """Tell whether these are strings of digits with a leading zero in some, as in postcodes."""
    texts = distinct(column) if is_text(column) else []
    return all(map(str.isdecimal, texts)) and any(text[0] == "0" != text for text in texts)


def totals(first_column: pd.Series, target: pd.Series | None) -> list[int]:
    """Return a last row named Total, and a row whose target is the sum of all the others."""
    last = first_column.tail(1).items()
    rows = {
        r for r, cell in last if TOTAL.fullmatch(str(cell)) and first_column.eq(cell).sum() == 1
    }
    # Among few numbers, or unless it stands out, one can be the sum of the rest by chance.
    if target is not None and ((sizes := target.abs()) > 0).sum() > 10:
        row = int(sizes.idxmax())
        is_sum = abs(target.drop(row).sum() / target[row] - 1) < 1e-3
        rows |= {row} if is_sum and (sizes > sizes[row] / 2).sum() == 1 else set()
    return sorted(rows)


def copies(cells: pd.DataFrame, repeats: str | None, notes: list[str]) -> list[int]:
    """Return the rows to leave out as copies, and note any rows that repeat in every column.

    The file settles that they are copies if an identifier tells all the other rows apart.
    """
    # One hash a row is several times quicker to compare than its cells.
    codes = {name: c.cat.codes if is_text(c) else c for name, c in cells.items()}
    again = pd.util.hash_pandas_object(pd.DataFrame(codes, copy=False), index=False).duplicated()
    if not again.any():
        return []
    note = tr("Rows that repeat another in every column: {count:,}.", count=again.sum())
    is_settled = any(cells.loc[~again, name].is_unique for name in filter(ID_NAME.search, cells))
    if repeats == "copies" or (repeats is None and is_settled):
        notes.append(tr("{note} They are left out, as copies.", note=note))
        return cells.index[again].tolist()
    if repeats is None and again.sum() > max(FEW_REPEATS * len(cells), 5 * _chance_pairs(cells)):
        message = tr(
            "{note} If each is one case entered again, set repeats to 'copies'. If different "
            "cases can agree in every column, as in a short survey, set it to 'cases'."
        )
        raise ValueError(message.format(note=note))
    notes.append(tr("{note} They count as separate cases.", note=note))
    return []


def _chance_pairs(cells: pd.DataFrame) -> float:
    """Return how many pairs of rows would be identical if the columns were independent."""
    agree = [(cells[name].value_counts(normalize=True, dropna=False) ** 2).sum() for name in cells]
    return float(len(cells) ** 2 / 2 * np.prod(agree))


def _counts_rows(numbers: np.ndarray) -> bool:
    """Tell whether these are serial numbers: whole, with few repeats and few numbers skipped."""
    if (np.rint(numbers) != numbers).any():
        return False
    count = len(pd.unique(numbers))
    return bool(count >= max(50, 0.8 * len(numbers)) and np.ptp(numbers) < 1.2 * count)

"""Read a column as times, and refuse to guess the order of day, month and year."""

import re

import numpy as np
import pandas as pd

from helpers.language import tr
from helpers.tables.text import first_of, label

DATE = re.compile(r"\d{4}[-/.]\d\d?[-/.]\d\d?\b|(\d\d?)[-/.](\d\d?)[-/.]\d{2,4}\b")
NAMED_PARTS = re.compile(r"^(\d{4}) ?[年년] ?(\d\d?) ?[月월](?: ?(\d\d?) ?\w)?")


def is_dates(column: pd.Series) -> bool:
    """Tell whether most values start with a date in figures."""
    return bool(np.mean([bool(DATE.match(_dashed(text))) for text in column.unique()]) > 0.5)


def read_times(column: pd.Series, day_first: bool | None) -> pd.Series:
    """Return dates as times in UTC. Numbers stay as they are, unless they are packed dates."""
    if column.dtype != object and (column := _unpacked(column)).dtype != object:
        return column
    column = column.map(_dashed)
    texts = column.unique().tolist()
    matches = [match for text in texts if (match := DATE.match(text)) and match[1]]
    if matches:
        if len(matches) < len(texts):
            others = sorted(set(texts) - {match.string for match in matches})
            raise ValueError(
                tr(
                    "time column {name!r} mixes two ways of writing dates: {string!r}, and "
                    "{value}.",
                    name=column.name,
                    string=matches[0].string,
                    value=first_of(column, others),
                )
            )
        orders = {part == 1 for match in matches for part in (1, 2) if int(match[part]) > 12}
        orders |= set() if day_first is None else {day_first}
        if len(orders) != 1:
            cause = (
                tr("no one order of day and month fits them all")
                if orders
                else tr("it is unclear which part is the day")
            )
            raise ValueError(
                tr(
                    "time column {name!r} has dates such as {string!r}, and {cause}. Write them "
                    "as 2024-01-31, or set day_first to True or False.",
                    name=column.name,
                    string=matches[0].string,
                    cause=cause,
                )
            )
        (day_first,) = orders
    # Without a year, pandas would make one up, and "March" would pass for a time.
    dated = column.where(column.str.contains(r"\d{4}|\d+\D+\w+\D+\d\d"))
    times = pd.to_datetime(
        dated, format="mixed", dayfirst=bool(matches and day_first), utc=True, errors="coerce"
    )
    if times.isna().any():
        odd = column[times.isna()].tolist()
        raise ValueError(
            tr(
                "time column {name!r} has {value}: not a date.",
                name=column.name,
                value=first_of(column, odd),
            )
        )
    return times.dt.tz_localize(None)


def _dashed(text: str) -> str:
    return NAMED_PARTS.sub(lambda at: f"{at[1]}-{at[2]}-{at[3] or 1} ", text).strip()


def _unpacked(numbers: pd.Series) -> pd.Series:
    """Write 3012023 as 3/01/2023, if every number is such a date. 20230103 sorts as it is."""
    parts = numbers.map(label).str.extract(r"^(\d\d?)(\d\d)((?:19|20)?\d\d)$")
    small, large = np.sort(parts[[0, 1]].astype(float)).T
    if numbers.max() < 100_000 or not ((small >= 1) & (small <= 12) & (large <= 31)).all():
        return numbers
    if numbers.max() < 1_000_000:
        raise ValueError(
            tr(
                "time column {name!r} has dates such as {numbers:06.0f}, in which the year could "
                "come first or last. Write them as 2024-01-31.",
                name=numbers.name,
                numbers=numbers.iloc[0],
            )
        )
    return (parts[0] + "/" + parts[1] + "/" + parts[2]).astype(object).rename(numbers.name)

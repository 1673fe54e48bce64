"""Read columns as times. A date is read in every way that fits, and two answers are an error."""

import re
from contextlib import suppress

import pandas as pd

from helpers.language import tr
from helpers.tables.text import distinct, each_value, first_of, is_text, label

MONTH = r"(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*"
WEEKDAY_OR_TH = r"^(mon|tue|wed|thu|fri|sat|sun)[a-z]*\W+|(?<=\d)(st|nd|rd|th)\b"
CLOCK = r"[ t日]+(\d\d?:\d\d.*)"
DATE = re.compile(
    rf"\d{{4}}([-/.]\d\d?[-/.]\d|-\d\d$| ?[年년] ?\d)|\d\d?([-/.])\d\d?\2\d\d"
    rf"|(\d+\W+)?{MONTH}\W+\d[\d\W]*$",
    re.IGNORECASE,
)
ISO_DATE = re.compile(r"\d{4}-\d\d-\d\d")
PACKED = re.compile(r"(19|20)\d\d[01]\d|[0-3]?\d[0-3]\d(19|20)?\d\d")  # 200301, 3012023, 310124
DAY_FIRST = ["%d-%m-%Y", "%d-%m-%y", "%d%m%Y"]
MONTH_FIRST = ["%m-%d-%Y", "%m-%d-%y", "%m%d%Y"]
ONE_ORDER = ["%Y-%m-%d", "%Y%m%d", "%Y-%b-%d", "%d-%b-%Y", "%d-%b-%y", "%b-%d-%Y", "%b-%d-%y"]
MONTHS = ["%Y-%m", "%m-%Y", "%Y-%b", "%b-%Y", "%b-%y", "%Y%m"]


def is_dates(column: pd.Series) -> bool:
    """Tell whether most of the distinct values are dates."""
    texts = distinct(column) if is_text(column) else []
    return sum(map(bool, map(DATE.match, texts))) > len(texts) / 2


def read_times(columns: pd.DataFrame, day_first: bool | None) -> pd.Series:
    """Return dates as times in UTC, numbers as they are, and several columns as their order."""
    column, *finer = (column for _, column in columns.items())
    if any(map(is_text, finer)):  # such as 2024 and May, or a day and 13:00
        parts = [each_value(part, label).astype(object) for part in (column, *finer)]
        column, finer = parts[0].str.cat(parts[1:], " "), []
    if not is_text(column) and column.max() > 100_000 and (column % 1 == 0).all():
        texts = each_value(column, label).astype(object)
        if all(map(PACKED.fullmatch, texts)):  # as numbers, they might sort by their day
            column = texts.mask(column > 1_000_000, texts.str.zfill(8))
    if is_text(column):
        column = _dates(column.astype(object), day_first)
    return column.groupby([column, *finer]).ngroup() if finer else column


def _dates(column: pd.Series, day_first: bool | None) -> pd.Series:
    if all(map(ISO_DATE.match, distinct(column))):  # the usual form has one reading
        with suppress(ValueError):
            pd.to_datetime(column, format="ISO8601", utc=True)  # refuses 2024-13-01
            # Under "ISO8601", pandas 2 gives a time without a zone the zone of an earlier row.
            return pd.to_datetime(column, format="mixed", utc=True).dt.tz_localize(None)
    texts = pd.Series(column.unique(), column.unique(), object).str.lower()
    days = each_value(texts.str.replace(CLOCK, "", regex=True), _dashed).astype(object)
    orders = {True: DAY_FIRST, False: MONTH_FIRST, None: [*DAY_FIRST, *MONTH_FIRST, "%y-%m-%d"]}
    readings = {
        form: pd.to_datetime(days, format=form, errors="coerce")
        for form in [*ONE_ORDER, *orders[day_first], *MONTHS]
        if "-" in form or days.str.fullmatch(r"\d{8}" if "%d" in form else r"(19|20)\d{4}").all()
    }
    form, best = max(readings.items(), key=lambda reading: reading[1].count())
    rivals = [other for other in readings.values() if not (other.hasnans or other.equals(best))]
    clocks = texts.str.extract(CLOCK)[0].fillna("")
    times = pd.to_datetime(
        best.dt.strftime("%Y-%m-%d ") + clocks, format="mixed", utc=True, errors="coerce"
    )
    if times.hasnans:
        odd = first_of(column, texts.index[times.isna()].tolist())
        cause = tr("{value} is not a clear date, or is unlike the others", value=odd)
    elif rivals:
        cause = tr("it is unclear which part is the day, unless you set day_first to True or False")
    elif "%y" in form and best.max().year - best.min().year > 50:  # 68 is 2068, and 69 is 1969
        cause = tr("the years need four digits to show their centuries")
    else:
        return column.map(times.dt.tz_localize(None))
    message = tr("In column {name!r}, {cause}. Dates written as 2024-01-31 are always read.")
    raise ValueError(message.format(name=column.name, cause=cause))


def _dashed(text: str) -> str:
    text = re.sub(
        r"q([1-4])$", lambda at: f"-{3 * int(at[1]) - 2}", re.sub(WEEKDAY_OR_TH, "", text)
    )
    return re.sub(r"[\W年月日년월일]+", "-", re.sub(MONTH, r"\1", text)).strip("-")

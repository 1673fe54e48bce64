"""Read columns of text as numbers, and refuse to guess between two readings."""

import re
from collections import Counter
from collections.abc import Collection, Iterable
from contextlib import suppress

import numpy as np
import pandas as pd

from helpers._checks import some
from helpers.language import tr
from helpers.tables.text import blank_missing, distinct, first_of, folded, is_text

# These can be real categories, so they mean "missing" only among numbers.
MISSING_NUMBER = {"none", "-", "--", "–", "—", "."}

# A number for each decimal mark. The other mark may separate thousands.
NUMBER = {
    ".": re.compile(
        r"[+-]?(?=\.?\d)([1-9]\d{0,2}(,\d{3})+|\d*)(\.\d*)?(e[+-]?\d+)?|[+-]?inf(inity)?"
    ),
    ",": re.compile(
        r"[+-]?(?=,?\d)([1-9]\d{0,2}(\.\d{3})+|\d*)(,\d*)?(e[+-]?\d+)?|[+-]?inf(inity)?"
    ),
}
FEW = 10
THOUSANDS_GAP = re.compile(r"(?<=\d)[\s'’](?=\d{3}(?!\d))")
NEGATIVE = re.compile(r"^\((.+)\)$|^(.*\d)-$")  # as in accounts: (5) and 5-
POWER = re.compile(r"(?<=\d)(?: ?([万萬])| ?[亿億])(?!\d)")  # 10⁴ and 10⁸
# A currency or per cent sign on either side, or a short word after the number: kg, 年, °C, m2.
UNIT = re.compile(
    r"(?:(?<![^-])[a-z]{1,2})? ?[%$¢-¥฿₠-₿] ?|(?<=\d) ?(?!e[+-]?\d)(?:[^\W\d]|°)[^\d\s]{0,7}[23]?$"
)


def read_numbers(
    cells: pd.DataFrame,
    missing: Iterable[object],
    decimal: str | None,
    dot_is_usual: bool = True,
    with_point: Collection[str] = (),
    earlier: str | None = None,
) -> tuple[dict[str, pd.Series], dict[str, str], str | None]:
    """Return the columns that hold numbers as floats, their units, and the decimal mark.

    "1,234" and "1.234" each have two readings. They take `decimal`, or else the mark shown by
    other columns, or else an `earlier` file's. Failing all, `dot_is_usual` settles "1.234".
    The columns `with_point` are numbers already, and showed a decimal point in their file.
    """
    numbers = {name: cells[name].astype(float) for name in cells if not is_text(cells[name])}
    units, readings = dict.fromkeys(numbers, ""), {}
    for name in cells.columns.difference(list(numbers), sort=False):
        units[name], readings[name] = _readings(cells[name])
    marks_in_use = {mark for found in readings.values() if len(found) == 1 for mark in found}
    marks_in_use |= {"." for name in with_point if name in cells}
    decimal = decimal or (marks_in_use.pop() if len(marks_in_use) == 1 else earlier)

    for name, found in readings.items():
        if not found:
            continue
        mark = next(iter(found))
        if len(found) == 2 and not found["."].equals(found[","]):
            unclear = cells[name][(found["."] - found[","]).abs() > 0].tolist()
            if decimal is None and (not dot_is_usual or "," in unclear[0]):
                message = tr(
                    "Column {name!r} has {value}, in which the mark could be a decimal "
                    "point or separate thousands. Set decimal to '.' or ','."
                )
                raise ValueError(message.format(name=name, value=first_of(cells[name], unclear)))
            mark = decimal or "."
        numbers[name] = found[mark]

    for name in numbers:
        numbers[name] = column = blank_missing(numbers[name], missing)
        if np.isinf(column).any():
            message = tr("Column {name!r} has {value}. Correct it, or add it to missing.")
            raise ValueError(message.format(name=name, value=first_of(column, [np.inf, -np.inf])))
    return numbers, units, decimal


def not_numbers(column: pd.Series) -> ValueError:
    """Return the error for a column that ought to hold numbers and does not."""
    parts = {text: _split(text) for text in _texts(column)}
    usual = Counter(unit for number, unit in parts.values() if marks_of(number)).most_common(1)
    odd_by_mark = [
        [t for t, (n, unit) in parts.items() if not form.fullmatch(n) or unit != usual[0][0]]
        for form in NUMBER.values()
    ]
    odd = min(odd_by_mark, key=len)
    message = tr(
        "Column {name!r} has values that do not read as numbers of one unit: {some}. The "
        "first is {value}. Correct them, or add them to missing. If it is a feature and "
        "not a quantity, drop it or set its kind to 'category'."
    )
    return ValueError(message.format(name=column.name, some=some(odd), value=first_of(column, odd)))


def is_mostly_numbers(column: pd.Series) -> bool:
    """Tell whether these are numbers but for a few stray values, which are worth a question."""
    texts, units, n_strays = distinct(column), {}, 0
    for text in texts:
        number, unit = _split(text)
        if marks_of(number):
            units[text] = unit
        elif (n_strays := n_strays + 1) > FEW:
            return False
    sharing = Counter(units.values())
    # A word is a unit only if many numbers share it: 1st, 2nd and 3rd are categories.
    numbers = [text for text, unit in units.items() if sharing[unit] >= FEW or not unit.isalpha()]
    return bool(len(numbers) > len(texts) / 2 or column.isin(numbers).mean() > 0.5)


def all_have_powers(cells: pd.Series) -> bool:
    """Tell whether every cell is written with 万 or 亿."""
    return all(POWER.search(str(cell)) for cell in cells)


def marks_of(text: str) -> list[str]:
    """Return the decimal marks under which this is a number."""
    return [mark for mark, form in NUMBER.items() if form.fullmatch(text)]


def _readings(column: pd.Series) -> tuple[str, dict[str, pd.Series]]:
    """Return the unit, and the values under each decimal mark that makes them all numbers."""
    texts = _texts(column)
    with suppress(ValueError):  # plain numbers are the usual case, and can be read at once
        values = column.astype(object).astype(float)
        if "".join(texts).isdecimal():
            return "", {".": values, ",": values}
        if ["."] in map(marks_of, texts):
            return "", {".": values}
    plain, units = {}, set()
    for text in texts:
        plain[text], unit = _split(text)
        units.add(unit)
        # "12%" beside "0.12", or "$5" beside "€5", is not one scale.
        if len(units) > 1 or not marks_of(plain[text]):
            return "", {}
    readings = {}
    for mark, form in NUMBER.items():
        if all(map(form.fullmatch, plain.values())):
            thousands = ".,".replace(mark, "")
            floats = {
                t: float(n.replace(thousands, "").replace(",", ".")) for t, n in plain.items()
            }
            readings[mark] = column.map(floats).astype(float)
    return "".join(units), readings


def _texts(column: pd.Series) -> list[str]:
    return [text for text in distinct(column) if text.casefold() not in MISSING_NUMBER]


def _split(text: str) -> tuple[str, str]:
    """Return the text without its unit, and the unit."""
    text = folded(re.sub(r"(?<=\d)(?=[¹²³⁰-⁹])", "^", text))  # or 10² would fold to 102
    text = THOUSANDS_GAP.sub("", NEGATIVE.sub(r"-\1\2", text.replace("−", "-")))
    text = POWER.sub(lambda match: "e4" if match[1] else "e8", text)
    return UNIT.sub("", text), "".join(UNIT.findall(text)).strip()

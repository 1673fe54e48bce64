"""Keep what students wrote as text, in a terminal, a file or a spreadsheet."""

import re
import unicodedata
from functools import cache

# Control characters, halves of surrogate pairs, and the marks that reverse the reading direction.
_UNPRINTABLE = re.compile(
    "[\x00-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff\u202a-\u202e\u2066-\u2069\ufffe\uffff]"
)
# Where lists are separated by semicolons, Excel starts a new cell after each one.
_FORMULA_START = re.compile(r"(^|(?<=;))(?=[\s\"]{0,300}[=+\-@＝＋－＠])")
_NUMBER_OR_DATE = re.compile(
    r"\d[\d\s.,:/e+%-]*|true|false|(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*[ -]?\d+",
    re.IGNORECASE,
)
_SHORT_INTEGER = re.compile(r"[1-9]\d{0,10}")


def printable(text: str) -> str:
    """Replace the characters that a terminal would obey or a file cannot hold."""
    return _UNPRINTABLE.sub("\ufffd", text)


@cache
def letters(text: str) -> str:
    """Return the letters and digits of `text`, in one case and width."""
    return re.sub(r"[\W_]", "", unicodedata.normalize("NFKC", text).casefold())


def tell(line: str) -> None:
    """Print a line that may hold what students wrote."""
    print(printable(line))


def spreadsheet_text(text: str) -> str:
    """Put an apostrophe before what Excel would run as a formula, or turn into a number or date."""
    text = _FORMULA_START.sub("'", re.sub(r"[\t\n]", " ", printable(text)))
    is_mangled = _NUMBER_OR_DATE.fullmatch(text) and not _SHORT_INTEGER.fullmatch(text)
    return f"'{text}" if is_mangled else text

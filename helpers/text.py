"""Split text into words, mask what is private in it, and make it safe to show."""

import re
import unicodedata
from collections.abc import Iterator
from itertools import pairwise

ADDRESS_MASK = "[emailaddress]"
PHONE_MASK = "[phonenumber]"

# Python's \w leaves out combining marks, so it would cut a Hindi word at every vowel sign.
_MARKS = "".join(c for c in map(chr, range(0x300, 0x1F000)) if unicodedata.category(c)[0] == "M")
# Thai, Lao, Myanmar, Khmer, kana and Chinese characters: scripts with no spaces between words.
_UNSPACED = (
    "\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3005-\u3007\u3040-\u30ff"
    "\u3400-\u9fff\uf900-\ufaff\U00020000-\U000323af"
)
_UNSPACED_LETTER = re.compile(rf"(?=\w)[{_UNSPACED}][{_MARKS}]*")
_WORD = re.compile(
    rf"((?:{_UNSPACED_LETTER.pattern})+)|[^\W_{_UNSPACED}](?:[^\W_{_UNSPACED}]|[{_MARKS}])*"
)
# For each byte of UTF-8: itself, or a space if it is ASCII and no letter or digit.
_BLANK_PUNCTUATION = bytes(b if b > 127 or chr(b).isalnum() else ord(" ") for b in range(256))
# Soft hyphens, zero-width characters, direction marks and variation selectors.
_INVISIBLE = re.compile(
    "[\xad\u034f\u061c\u200b-\u200f\u202a-\u202e\u2060-\u2069\ufe00-\ufe0f\ufeff]"
)

_LETTER = rf"[^\W{_UNSPACED}]"
_NAME = rf"(?:{_LETTER}|[.%+=~'-])"
_LABEL = rf"(?:{_LETTER}|-)+"
# Compiled at its first use, since that takes longer than the rest of this file.
_ADDRESS = rf"""(?xi)
    (?: (?<!{_NAME}){_NAME}++ | "[^"\n]{{1,64}}" ) [@＠] (?: {_LABEL}(?:\.{_LABEL})* | \[[\d.]+\] )
    | (?<!{_NAME}) (?={_NAME}{{1,200}}?%40) {_NAME}++                 # inside a link
    # A name or a host in a script without spaces.
    | (?: [{_UNSPACED}]{{1,16}} | (?<!{_NAME}){_NAME}++ ) @ \w{{1,63}} (?:\.[a-z]{{2,}})+
    | (?<!{_NAME}){_NAME}++ (?:\ ?[(\[{{<]at[)\]}}>]\ ?|\ @\ |&\#64;) {_LABEL}(?:\.{_LABEL})+
    | (?<!{_NAME}){_NAME}++ \ [(\[]?at[)\]]?\  {_LABEL} (?:\ [(\[]?dot[)\]]?\ {_LABEL})+
"""
# Every address has one of these, and most lines have none.
_SIGN_OF_ADDRESS = re.compile(r"[@＠]|%40|&#64;|at[)\]}>]|dot[)\] ]")
_PHONE = re.compile(
    r"""
    (?=[\d(+])(?<![0-9A-Za-z$£€=_+%&])(?<![0-9][.,:/-])(?<![A-Za-z]/)
    (?: \+\ ?\(?\d(?:[ ./()-]{0,3}\d){7,14}                              # +44 (0)20 7946 0000
      | (?:1[ .-]{0,3})? (?:\(\ ?\d{3}\ ?\)[ .-]{0,3}|\d{3}[ ./-]{1,3}) \d{3}[ .-]{1,3}\d{4}
      | (?:1[ .-]?)? \(?\d{3}\)?[ -]{1,2}\d{7}                           # 202-5550100
      # A free number may be spelt with letters.
      | (?:1[ .-]?)? \(?8\d\d\)?[ .-]{1,2}(?=[A-Z0-9-]{7})[A-Z0-9]+(?:-[A-Z0-9]+){0,2}
      | (?!\d\d[./-]\d\d?[./-]\d{4}|\d\d[./-]\d\d[./-]\d\d\ )
        \(?0\d{1,4}\)?[ ./-]{0,2}\d(?:[ .-]?\d){5,11}                    # 020 7946 0000
      | (?<![/?\#-])1[3-9]\d[ -]?\d{4}[ -]?\d{4}                         # a Chinese mobile
      | \(\d{2,4}\)[ -]?\d{3,4}[ -]\d{4}                                  # (852) 5550 0100
      | (?<!\d\ )1\d{3}\ \d{3}\ \d{3}                                     # 1800 160 401
      | (?<![/-])[2-9]\d\d-\d{4}                                         # 555-0100
    )(?![0-9]|[A-Za-z]\w{4}|[.,:/-]\d)
    """,
    re.VERBOSE,
)
# After a word such as "fax", any seven digits or more are a number to call.
_ANNOUNCED_PHONE = re.compile(
    r"((?:\b(?:t[eé]l|(?:tele)?phone|telefon|ph|fax|call|mobile|cell|gsm|voice)(?![a-z])"
    r"|电话|電話|手机|传真|傳真)"
    r"(?:\W{1,3}(?:us|me|at|on|now|no|number)\b){0,3}[^\w(+]{0,6})"
    r"[(+]{0,2}\d(?:[ ./()_-]{0,3}\d){6,17}",
    re.IGNORECASE,
)
_SEVEN_DIGITS = re.compile(r"\d(?:[ ./()_-]{0,3}\d){6}")
# JupyterLab makes links of "scheme://", "www." and "data:", even in printed text.
_LINK = re.compile(r"(?:[a-z][a-z0-9+.-]{0,15}://|www\.|(?:data|mailto):(?=\S))\S*", re.IGNORECASE)
_HOST_DOT = re.compile(r"(?<=[A-Za-z0-9])\.(?=(?:com|net|org|info|biz|[a-z]{2})\b)")
# MathJax typesets what stands between dollar signs, or after a backslash, in a displayed table.
_NOT_MATHS = str.maketrans("$\\", "＄＼")


def _require_text(text: object) -> None:
    if not isinstance(text, str):
        raise TypeError(f"text must be one string, got {type(text).__name__}.")


def words(text: str) -> list[str]:
    """Return the lower-case words of `text`, in any script, in order and with repeats.

    Examples
    --------
    >>> words("Café prêt, 代开发票")
    ['café', 'prêt', '代开', '开发', '发票']
    """
    _require_text(text)
    if not text.isascii():
        # NFKC gives one spelling to "é" as one character or two, and to wide and bold letters.
        text = unicodedata.normalize("NFKC", _INVISIBLE.sub("", text))
    pieces = text.casefold().encode(errors="replace").translate(_BLANK_PUNCTUATION).decode().split()
    if text.isascii():
        return pieces
    return [word for piece in pieces for word in ([piece] if piece.isascii() else _words_in(piece))]


def _words_in(piece: str) -> Iterator[str]:
    for match in _WORD.finditer(piece):
        letters = _UNSPACED_LETTER.findall(match[1] or "")
        yield from [first + second for first, second in pairwise(letters)] or [match[0]]


def mask(text: str) -> str:
    """Replace email addresses and phone numbers by ``[emailaddress]`` and ``[phonenumber]``.

    The course's spam table was masked in this way, so mask new mail before a model scores it.
    Names and street addresses are left as they are.
    """
    _require_text(text)
    text = "\n".join(
        re.sub(_ADDRESS, ADDRESS_MASK, line) if _SIGN_OF_ADDRESS.search(line.lower()) else line
        for line in text.split("\n")
    )
    text = _PHONE.sub(PHONE_MASK, text)
    return _ANNOUNCED_PHONE.sub(rf"\1{PHONE_MASK}", text) if _SEVEN_DIGITS.search(text) else text


def preview(text: str, width: int = 200) -> str:
    """Return the start of `text` as one masked line that is safe to print or to put in a table.

    Links become ``[link]``, other host names are broken as in ``example[.]com``, control characters
    go, and dollar signs and backslashes become wide ones that are not taken for a formula.
    A text of over `width` characters is cut to that length, and ends in "…".
    """
    _require_text(text)
    if width < 1:
        raise ValueError(f"width must be at least 1, got {width}.")
    visible = "".join(c if c.isprintable() else " " for c in _INVISIBLE.sub("", text))
    line = _LINK.sub("[link]", mask(" ".join(visible.split())))
    line = _HOST_DOT.sub("[.]", line).translate(_NOT_MATHS)
    return line if len(line) <= width else line[: width - 1].rstrip() + "…"

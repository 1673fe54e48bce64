"""Say the course's messages in the language of the notebook that is running."""

import re
import textwrap
import tomllib
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from helpers.paths import PACKAGE, course_folder


@dataclass(frozen=True)
class Language:
    """All that the code knows of a language. Its texts are in its .po files."""

    name: str  # in the language itself
    locale: str  # as JupyterLab and Sphinx name it
    words: dict[str, str]  # those that the tools look for, in a notebook or a class list
    fonts: Sequence[str] = ()  # files in plots/fonts, for letters that matplotlib's font lacks
    is_wide: bool = False  # whether it is written in `WIDE` characters


_RECORDS = tomllib.loads((PACKAGE / "languages.toml").read_text(encoding="utf-8"))
LANGUAGES = {code: Language(**fields) for code, fields in _RECORDS.items()}
ORIGINAL, *TRANSLATIONS = LANGUAGES
#: Characters that take two columns and need no spaces, for use inside a regex's brackets.
WIDE = "\u3000-\u303f\u3400-\u9fff\uff00-\uffef"

# A kernel does not carry a context variable from a cell to a slider, so its language is global.
_of_the_notebook = ORIGINAL
_of_this_task: ContextVar[str | None] = ContextVar("language", default=None)


def use_language(language: str) -> None:
    """Have hints, reports and figures speak `language`, a key of `LANGUAGES`, from now on."""
    global _of_the_notebook
    import pandas as pd

    if language not in LANGUAGES:
        raise ValueError(f"language must be one of {', '.join(LANGUAGES)}, not {language!r}.")
    _of_the_notebook = language
    pd.set_option("display.unicode.east_asian_width", LANGUAGES[language].is_wide)


@contextmanager
def speaking(language: str) -> Iterator[None]:
    """Use `language` in this block and this thread alone."""
    token = _of_this_task.set(language)
    try:
        yield
    finally:
        _of_this_task.reset(token)


def current_language() -> str:
    return _of_this_task.get() or _of_the_notebook


def tr(text: str, /, **values: object) -> str:
    """Return `text` translated if a .po file has it, with `values` in its ``{placeholders}``."""
    if isinstance(text, _Later):
        values = _inside(text.values, tr) | values
        text = text.template
    if (language := current_language()) != ORIGINAL:
        found = (_texts(language, kind).get(text) for kind in ("messages", "exercises"))
        text = next(filter(None, found), text)
    return text.format(**values) if values else text


class _Later(str):
    template: str
    values: dict[str, object]


def later(text: str, /, **values: object) -> str:
    """Return English that `tr` can still translate: a constant, or a text with two readers."""
    if isinstance(text, _Later):
        return text
    english = _Later(text.format(**_inside(values, str)) if values else text)
    english.template, english.values = text, values
    return english


def _inside(values: dict[str, object], say: Callable[[str], str]) -> dict[str, object]:
    """A sentence that stands inside another is translated with it, and loses its full stop."""
    return {k: say(v).rstrip(".。") if isinstance(v, _Later) else v for k, v in values.items()}


def edition_folder(name: str, language: str) -> Path:
    """Return the folder that has the `notebooks` or the `docs` in a language."""
    return course_folder(name) / ("" if language == ORIGINAL else language)


def translations_folder(language: str) -> Path:
    """Return the folder of a language's .po files."""
    return course_folder("notebooks") / "translations" / language


def wrap(text: str, width: int) -> str:
    """Break `text` into lines. Wide text may break between any two characters."""
    if not re.search(f"[{WIDE}]", text):
        return textwrap.fill(text, width, break_long_words=False, break_on_hyphens=False)
    lines, text = [""], re.sub("(?<=[。：？！]) ", "", " ".join(text.split()))
    for piece in re.findall(rf"[（“]*(?:[^\s{WIDE}]+|.)[，。、；：？！）”]*", text):
        if len(re.sub(f"[{WIDE}]", "..", lines[-1] + piece)) > width:
            lines.append("")
        lines[-1] += piece
    return "\n".join(filter(None, map(str.strip, lines)))


@cache
def _texts(language: str, kind: str) -> dict[object, str]:
    from babel.messages.pofile import read_po  # English never needs it

    texts: dict[object, str] = {}
    for path in sorted((translations_folder(language) / kind).glob("*.po")):
        with path.open("rb") as file:
            texts |= {m.id: str(m.string) for m in read_po(file) if m.string and not m.fuzzy}
    return texts

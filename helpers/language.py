"""Say the course's messages in the language of the notebook that is running."""

import re
import textwrap
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from functools import cache
from pathlib import Path

from helpers.paths import course_folder

LANGUAGES = ("en", "zh")
#: Chinese characters and full-width punctuation, for use inside a regex's brackets.
CHINESE = "\u3000-\u303f\u3400-\u9fff\uff00-\uffef"

# A kernel does not carry a context variable from a cell to a slider, so its language is global.
_of_the_notebook = "en"
_of_this_task: ContextVar[str | None] = ContextVar("language", default=None)


def use_language(language: str) -> None:
    """Have hints, reports and figures speak `language`, ``"en"`` or ``"zh"``, from now on."""
    global _of_the_notebook
    import pandas as pd

    if language not in LANGUAGES:
        raise ValueError(f"language must be one of {', '.join(LANGUAGES)}, not {language!r}.")
    _of_the_notebook = language
    pd.set_option("display.unicode.east_asian_width", language == "zh")


@contextmanager
def speaking(language: str) -> Iterator[None]:
    """Use `language` in this block and this thread alone."""
    token = _of_this_task.set(language)
    try:
        yield
    finally:
        _of_this_task.reset(token)


def current_language() -> str:
    """Return the language in use."""
    return _of_this_task.get() or _of_the_notebook


def tr(text: str, /, **values: object) -> str:
    """Return `text` translated if a catalogue has it, with `values` in its ``{placeholders}``."""
    if isinstance(text, _Later):
        values = _inside(text.values, tr) | values
        text = text.template
    if (language := current_language()) != "en":
        found = (_catalogue(language, kind).get(text) for kind in ("messages", "exercises"))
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


def catalogue_folder(language: str) -> Path:
    """Return the folder of a language's .po files."""
    return course_folder("notebooks") / "translations" / language


def wrap(text: str, width: int) -> str:
    """Break `text` into lines. Chinese is twice as wide, and may break between any two words."""
    if not re.search(f"[{CHINESE}]", text):
        return textwrap.fill(text, width, break_long_words=False, break_on_hyphens=False)
    lines, text = [""], re.sub("(?<=[。：？！]) ", "", " ".join(text.split()))
    for piece in re.findall(rf"[（“]*(?:[^\s{CHINESE}]+|.)[，。、；：？！）”]*", text):
        if len(re.sub(f"[{CHINESE}]", "..", lines[-1] + piece)) > width:
            lines.append("")
        lines[-1] += piece
    return "\n".join(filter(None, map(str.strip, lines)))


@cache
def _catalogue(language: str, kind: str) -> dict[object, str]:
    from babel.messages.pofile import read_po  # English never needs it

    texts: dict[object, str] = {}
    with suppress(FileNotFoundError):  # the grader's sandbox has none, and shows nothing
        for path in sorted((catalogue_folder(language) / kind).glob("*.po")):
            with path.open("rb") as file:
                texts |= {m.id: str(m.string) for m in read_po(file) if m.string and not m.fuzzy}
    return texts

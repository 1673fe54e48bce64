"""Read a notebook as leniently as possible."""

import json
import re
from dataclasses import dataclass, field, replace
from functools import cache
from itertools import product
from pathlib import Path
from typing import Any
from urllib.parse import quote

from course.files import fingerprint
from course.markers import language_of, question_in
from helpers.language import LANGUAGES, later, speaking, tr
from helpers.verdict_lines import NOT_YET, RIGHT

#: The layout of a template. Raise it when a notebook handed out earlier could be graded wrongly.
FORMAT_VERSION = 1
#: The key in a template's metadata that holds its ``format`` and its ``assignment``.
METADATA_KEY = "judging_models"
MAX_CODE_CHARACTERS = 1_000_000
# nbgrader's own stubs, so that a class gets the same notebook from either tool.
ANSWER_STUB = later("YOUR ANSWER HERE")
STUBS = {
    "code": [later("# YOUR CODE HERE"), "raise NotImplementedError()"],
    "markdown": [ANSWER_STUB],
}
CHECK = re.compile(r"^check\((\w+)\)", re.MULTILINE)
DELIMITER = re.compile(r"(BEGIN|END) (SOLUTION|HIDDEN TESTS)")
TERMINAL_COLOUR = re.compile(r"\x1b\[[0-9;]*m")

_MOST_ATTACHMENTS = 100  # in one cell
_PICTURE_TYPES = ("image/png", "image/jpeg", "image/gif", "image/webp")
_PASTED_PICTURE = re.compile(r"data:image/(?:png|jpeg|gif|webp);base64,[A-Za-z0-9+/=]+")
_PICTURE_TAG = re.compile(r"""<img\s[^<>]{0,200}?src=["']([^"'<>]{1,300})["'][^<>]{0,200}>""")
_ONLY_A_NAME = re.compile(r"(<.*>)?")  # the plain text of what has no plain form
_DEFINITION = re.compile(r"^[ \t]*(?:def +(\w+)|(\w+) *= *lambda\b)", re.MULTILINE)


class NeedsReview(Exception):
    """A submission cannot be graded. The message gives the cause."""


@dataclass(frozen=True)
class Output:
    """A stored output: "text", an "error", a "picture"'s address, or the types of some "other"."""

    kind: str
    text: str


@dataclass(frozen=True)
class Cell:
    """A cell's type, its text, what it printed and, if they survived, nbgrader's fields."""

    kind: str
    source: str
    grade_id: object = None
    points: object = None
    printed: str = ""
    pictures: dict[str, str] = field(default_factory=dict)  # data URLs, by the address in `source`
    count: int = 0  # its execution count, if it was run
    notes: dict[str, Any] = field(default_factory=dict)  # the metadata of its outputs
    outputs: tuple[Output, ...] = ()

    def verdicts(self) -> list[tuple[str, bool]]:
        """Return each function that `check` judged here, in any language, and if it was right."""
        found = (
            (line.start(), line[1], verdict == RIGHT)
            for verdict, language in product((RIGHT, NOT_YET), LANGUAGES)
            for line in _pattern(verdict, language).finditer(self.printed)
        )
        return [(name, is_right) for _, name, is_right in sorted(found)]


@dataclass(frozen=True)
class Notebook:
    """What grading needs of a notebook. `python` is the version that it was last run on."""

    cells: list[Cell]
    format: object = None
    python: object = None
    assignment: object = None

    @property
    def code(self) -> list[str]:
        return [cell.source for cell in self.cells if cell.kind == "code"]

    @property
    def lines(self) -> list[str]:
        """Each line of the other cells."""
        prose = (cell.source for cell in self.cells if cell.kind != "code")
        return [line for source in prose for line in source.splitlines()]

    @property
    def language(self) -> str:
        """Which edition it comes from."""
        return language_of("\n".join(cell.source for cell in self.cells))

    def functions(self) -> list[str]:
        """Return the name in each apparent definition of a function, without parsing it."""
        return ["".join(names) for names in _DEFINITION.findall("\n".join(self.code))]

    def for_students(self) -> "Notebook":
        """Return a master as students get it."""
        cells = [
            replace(cell, source=student_source(cell.source, cell.kind)) for cell in self.cells
        ]
        return replace(self, cells=cells)

    def questions(self) -> dict[str, Cell]:
        """Return the cell that asks each written question, by its id."""
        return {id: cell for cell in self.cells if (id := question_in(cell.source))}

    def checks(self) -> list[str]:
        """Return the names of the functions that it passes to `check`."""
        return CHECK.findall("\n".join(self.code))


def short_name(path: Path) -> str:
    """Return ``"hw3"`` for ``hw3_spam.ipynb``."""
    return path.stem.partition("_")[0]


def read_notebook(path: Path, name: str) -> Notebook:
    """Read `path`, which was handed in as `name`, or raise `NeedsReview`."""
    return parse_notebook(read_content(path), name)


def read_content(path: Path) -> bytes:
    try:
        return path.read_bytes()
    except OSError as error:
        raise NeedsReview(
            later("it cannot be read ({strerror})", strerror=error.strerror)
        ) from None


def parse_notebook(content: bytes, name: str) -> Notebook:
    """nbformat is not used: it objects to things, such as repeated ids, that harm no answer."""
    if not content or content.isspace():
        raise NeedsReview(later("the file is empty"))
    try:
        document = json.loads(content)
    except (ValueError, RecursionError) as error:
        if not name.lower().endswith(".ipynb"):
            raise NeedsReview(later("it is not a notebook (.ipynb)")) from None
        if isinstance(error, UnicodeDecodeError):
            raise NeedsReview(later("it is not UTF-8 text, as a notebook's JSON must be")) from None
        raise NeedsReview(later("its JSON is corrupt ({error})", error=error)) from None
    cells = _field(document, "cells")
    if not isinstance(cells, list):
        raise NeedsReview(later("it is JSON, but not a notebook: it has no list of cells"))
    notebook = Notebook(
        [_read_cell(cell) for cell in cells],
        _field(document, "metadata", METADATA_KEY, "format"),
        _field(document, "metadata", "language_info", "version"),
        _field(document, "metadata", METADATA_KEY, "assignment"),
    )
    if sum(map(len, notebook.code)) > MAX_CODE_CHARACTERS:
        raise NeedsReview(
            later("it has more than {most:,} characters of code", most=MAX_CODE_CHARACTERS)
        )
    return notebook


def student_source(source: str, kind: str) -> str:
    """Return a master's cell without its marked regions, or raise `ValueError`."""
    lines: list[str] = []
    region = None
    for line in source.split("\n"):
        found = DELIMITER.search(line)
        if found is None:
            if region is None:
                lines.append(line)
        elif found[1] == "BEGIN" and region is None:
            region = found[2]
            if region == "SOLUTION":
                indent = line[: len(line) - len(line.lstrip())]
                lines += [indent + tr(stub) for stub in STUBS.get(kind, [])]
        elif found[1] == "END" and region == found[2]:
            region = None
        else:
            raise ValueError(f"has {found[0]} out of place")
    if region is not None:
        raise ValueError(f"has no END {region}")
    return "\n".join(lines).rstrip()


@cache
def _pattern(verdict: str, language: str) -> re.Pattern[str]:
    with speaking(language):
        words = re.escape(tr(verdict, name="NAME", count="COUNT", reason="").strip())
    return re.compile("(?m)^" + words.replace("NAME", r"(\w+)").replace("COUNT", r"\d+"))


def _read_cell(cell: Any) -> Cell:
    kind, source = _field(cell, "cell_type"), _text(_field(cell, "source"))
    if kind not in ("code", "markdown", "raw") or source is None:
        raise NeedsReview(later("it is corrupt: one of its cells has an unknown type or no text"))
    outputs, nbgrader = _field(cell, "outputs"), _field(cell, "metadata", "nbgrader")
    outputs = outputs if isinstance(outputs, list) else []
    source = source.removeprefix("\ufeff")
    if kind == "code":
        pictures = {_address(url): url for each in outputs if (url := _url(_field(each, "data")))}
    else:
        source, pictures = _lift_pictures(source, _field(cell, "attachments"))
    count, notes = _field(cell, "execution_count"), [_field(each, "metadata") for each in outputs]
    return Cell(
        kind,
        source,
        _field(nbgrader, "grade_id"),
        _field(nbgrader, "points") if _field(nbgrader, "grade") else None,
        "".join(_text(_field(each, "text")) or "" for each in outputs),
        pictures,
        count if isinstance(count, int) else 0,
        {key: value for note in notes if isinstance(note, dict) for key, value in note.items()},
        tuple(filter(None, map(_read_output, outputs))),
    )


def _read_output(output: Any) -> Output | None:
    """Take a plain picture or plain text. HTML and SVG, which can hold scripts, are left."""
    data = _field(output, "data")
    if url := _url(data):
        return Output("picture", _address(url))
    if name := _text(_field(output, "ename")):
        return Output("error", f"{name}: {_text(_field(output, 'evalue')) or ''}")
    forms = (_field(output, "text"), _field(data, "text/markdown"), _field(data, "text/plain"))
    text = TERMINAL_COLOUR.sub("", next(filter(None, map(_text, forms)), ""))
    others = sorted(data.keys() - {"text/plain"}) if isinstance(data, dict) else []
    if others and (_ONLY_A_NAME.fullmatch(text) or "image/svg+xml" in others):
        return Output("other", ", ".join(others))
    return Output("text", text) if text.strip() else None


def _lift_pictures(source: str, attachments: Any) -> tuple[str, dict[str, str]]:
    """Give each pasted or attached picture a short address. Every cell may have an image.png."""
    pictures = {}

    def lift(url: str) -> str:
        pictures[address := _address(url)] = url
        return address

    source = _PASTED_PICTURE.sub(lambda found: lift(found[0]), source)
    names = sorted(attachments, key=len, reverse=True) if isinstance(attachments, dict) else []
    for name in names[:_MOST_ATTACHMENTS]:
        if url := _url(attachments[name]):
            for spelling in (name, quote(name, errors="replace")):
                source = source.replace(f"attachment:{spelling}", lift(url))
    return _PICTURE_TAG.sub(r"![picture](\1)", source), pictures


def _url(bundle: Any) -> str:
    for kind in _PICTURE_TYPES:
        if content := _text(_field(bundle, kind)):
            return f"data:{kind};base64,{''.join(content.split())}"
    return ""


def _address(url: str) -> str:
    return "picture-" + fingerprint(url.encode(errors="replace"))


def _text(value: Any) -> str | None:
    if isinstance(value, list) and all(isinstance(line, str) for line in value):
        value = "".join(value)
    return value.replace("\r\n", "\n") if isinstance(value, str) else None


def _field(document: Any, *keys: str) -> Any:
    for key in keys:
        document = document.get(key) if isinstance(document, dict) else None
    return document

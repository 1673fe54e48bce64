"""Read a notebook as leniently as possible."""

import json
import re
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from helpers.homework.model import METADATA_KEY

MAX_CODE_CHARACTERS = 1_000_000

_DEFINITION = re.compile(r"^[ \t]*(?:def +(\w+)|(\w+) *= *lambda\b)", re.MULTILINE)


class NeedsReview(Exception):
    """A submission cannot be graded. The message gives the cause."""


@dataclass(frozen=True)
class Cell:
    """A cell's type, its text, what it printed and, if they survived, nbgrader's fields."""

    kind: str
    source: str
    grade_id: object = None
    points: object = None
    printed: str = ""


@dataclass(frozen=True)
class Notebook:
    """What grading needs of a notebook. `python` is the version that it was last run on."""

    cells: list[Cell]
    format: object = None
    python: object = None

    @property
    def code(self) -> list[str]:
        """The text of each code cell."""
        return [cell.source for cell in self.cells if cell.kind == "code"]

    def functions(self) -> set[str]:
        """Return the names of the functions that it appears to define, without parsing it."""
        return {
            by_def or by_lambda for by_def, by_lambda in _DEFINITION.findall("\n".join(self.code))
        }


def read_notebook(path: Path, name: str) -> Notebook:
    """Read `path`, which was handed in as `name`, or raise `NeedsReview`.

    nbformat is not used: it objects to things, such as repeated cell ids, that harm no answer.
    """
    try:
        content = path.read_bytes()
    except OSError as error:
        raise NeedsReview(f"it cannot be read ({error.strerror})") from None
    if not content or content.isspace():
        raise NeedsReview("the file is empty")
    try:
        document = json.loads(content)
    except (ValueError, RecursionError) as error:
        if not name.lower().endswith(".ipynb"):
            raise NeedsReview("it is not a notebook (.ipynb)") from None
        if isinstance(error, UnicodeDecodeError):
            raise NeedsReview("it is not UTF-8 text, as a notebook's JSON must be") from None
        raise NeedsReview(f"its JSON is corrupt ({error})") from None
    cells = _field(document, "cells")
    if not isinstance(cells, list):
        raise NeedsReview("it is JSON, but not a notebook: it has no list of cells")
    notebook = Notebook(
        [_read_cell(cell) for cell in cells],
        _field(document, "metadata", METADATA_KEY, "format"),
        _field(document, "metadata", "language_info", "version"),
    )
    if sum(map(len, notebook.code)) > MAX_CODE_CHARACTERS:
        raise NeedsReview(f"it has more than {MAX_CODE_CHARACTERS:,} characters of code")
    return notebook


def _read_cell(cell: Any) -> Cell:
    kind, source = _field(cell, "cell_type"), _text(_field(cell, "source"))
    if kind not in ("code", "markdown", "raw") or source is None:
        raise NeedsReview("it is corrupt: one of its cells has an unknown type or no text")
    outputs, nbgrader = _field(cell, "outputs"), _field(cell, "metadata", "nbgrader")
    streams = [_text(_field(each, "text")) for each in outputs] if isinstance(outputs, list) else []
    return Cell(
        kind,
        source.removeprefix("\ufeff"),
        _field(nbgrader, "grade_id"),
        _field(nbgrader, "points") if _field(nbgrader, "grade") else None,
        "".join(filter(None, streams)),
    )


def _text(value: Any) -> str | None:
    if isinstance(value, list) and all(isinstance(line, str) for line in value):
        value = "".join(value)
    return value.replace("\r\n", "\n") if isinstance(value, str) else None


def _field(document: Any, *keys: str) -> Any:
    for key in keys:
        document = document.get(key) if isinstance(document, dict) else None
    return document

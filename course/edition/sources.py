"""What is translated: each English source, the texts in it, and its catalogue."""

import ast
import csv
import inspect
import json
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path

from course.edition.code import Translate
from course.edition.prose import translate_markdown, translate_notebook
from helpers.homework.model import read_exercises
from helpers.language import catalogue_folder
from helpers.paths import PACKAGE

LANGUAGE = "zh"
ROOT = PACKAGE.parent
NOTEBOOKS = ROOT / "notebooks"
#: The pages that a student is sent to, and where their translations are stored.
PAGES = {"README.md": "README.zh.md"} | {
    f"docs/{name}.md": f"docs/zh/{name}.md"
    for name in ("install", "homework", "glossary", "tables", "mail")
}
#: The code whose calls of `tr` and `later` fill each catalogue. A file goes to its first match.
MESSAGES = {
    "check": ["helpers/homework/*.py"],
    "plots": ["helpers/plots/*.py"],
    "tables": ["helpers/tables/*.py"],
    "helpers": ["helpers/**/*.py"],
    "course": ["course/**/*.py"],
}

Key = tuple[str, str]  # the kind of text, and the English


@dataclass(frozen=True)
class Source:
    """English that has one catalogue. ``visit(translate)`` passes each of its texts in order."""

    name: str
    visit: Callable[[Translate], object]

    @property
    def catalogue(self) -> Path:
        """The path of its .po file."""
        return catalogue_folder(LANGUAGE) / f"{self.name}.po"

    def texts(self) -> dict[Key, str]:
        """Return its texts, each with a note for the translator, such as its line of code."""
        found: dict[Key, str] = {}

        def note(kind: str, english: str, line: str) -> str:
            found.setdefault((kind, english), line)
            return english

        self.visit(note)
        return found


def english_notebooks() -> list[Path]:
    """Return the lessons and the masters."""
    return sorted(NOTEBOOKS.glob("*.ipynb")) + sorted(NOTEBOOKS.glob("solutions/*.ipynb"))


def original_of(path: Path) -> Path | None:
    """Return the English notebook that `path` translates, or None if it is no translation."""
    path, folder = path.resolve(), NOTEBOOKS / LANGUAGE
    return NOTEBOOKS / path.relative_to(folder) if path.is_relative_to(folder) else None


def all_sources() -> list[Source]:
    """Return every source. None is read until it is visited."""
    exercises = sorted((NOTEBOOKS / "exercises").glob("[!_]*.py"))
    return [
        *map(notebook_source, english_notebooks()),
        *map(_exercise_source, exercises),
        *map(_message_source, MESSAGES),
        Source("messages/names", _visit_names),
        *map(page_source, PAGES),
    ]


def notebook_source(path: Path) -> Source:
    """Return a lesson or a master as a source. Visiting it gives the translated notebook."""
    folder = "solutions" if path.parent.name == "solutions" else "lessons"
    return Source(
        f"{folder}/{path.stem}",
        lambda translate: translate_notebook(json.loads(path.read_bytes()), translate, LANGUAGE),
    )


def page_source(page: str) -> Source:
    """Return one of `PAGES` as a source. Visiting it gives the translated page."""
    return Source(
        f"pages/{Path(page).stem}",
        lambda translate: translate_markdown((ROOT / page).read_text("utf-8"), translate),
    )


def _exercise_source(path: Path) -> Source:
    def visit(translate: Translate) -> None:
        for exercise in read_exercises(path):
            how = inspect.getdoc(exercise.probe) if exercise.probe else None
            for role, texts in {
                "how it is tried": [how] if how else [],
                "rule": list(exercise.rules),
                "edge": list(exercise.edges),
                "hint": [mistake.hint for mistake in exercise.mistakes],
            }.items():
                for text in texts:
                    translate("", text, f"{exercise.name}: {role}")

    return Source(f"exercises/{path.stem}", visit)


def _message_source(name: str) -> Source:
    def visit(translate: Translate) -> None:
        owners: dict[Path, str] = {}
        for owner, patterns in MESSAGES.items():
            for path in sorted(path for pattern in patterns for path in ROOT.glob(pattern)):
                owners.setdefault(path, owner)
        for path in (path for path, owner in owners.items() if owner == name):
            for call in _calls(path.read_text("utf-8"), "tr", "later"):
                if isinstance(text := call.args[0], ast.Constant):
                    translate("", str(text.value), path.relative_to(ROOT).as_posix())

    return Source(f"messages/{name}", visit)


def _visit_names(translate: Translate) -> None:
    """These stay English in the data and the code, and are translated as they are drawn."""
    with (ROOT / "data" / "spam_error_kinds.csv").open(encoding="utf-8") as file:
        for row in csv.DictReader(file):
            translate("", row["kind"], "a kind of mistake in lesson 07")
    for source in ("direct", "mailing list", "news feed"):
        translate("", source, "a source of mail in lesson 07")
    for path in english_notebooks():
        cells = json.loads(path.read_bytes())["cells"]
        for code in ("".join(cell["source"]) for cell in cells if cell["cell_type"] == "code"):
            for name in (k.arg for call in _calls(code, "explore") for k in call.keywords):
                if name and re.search("[a-z]{2}", name):
                    translate("", name.replace("_", " "), f"a slider in {path.stem}")


def _calls(code: str, *names: str) -> Iterator[ast.Call]:
    calls = (node for node in ast.walk(ast.parse(code)) if isinstance(node, ast.Call))
    for call in sorted(calls, key=lambda call: (call.lineno, call.col_offset)):
        if isinstance(call.func, ast.Name) and call.func.id in names:
            yield call

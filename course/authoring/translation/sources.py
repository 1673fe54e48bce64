"""What is translated: each English source, the texts in it, and its .po file."""

import ast
import csv
import inspect
import json
import os
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from course.authoring.translation.code import Translate, translate_code
from course.authoring.translation.prose import translate_notebook, translate_page
from course.pages import texts_to_translate
from course.teaching.slides.deck import course_decks, read_deck
from helpers.homework.model import read_exercises
from helpers.language import ORIGINAL, TRANSLATIONS, edition_folder, translations_folder
from helpers.paths import HOME
from helpers.quiz.bank import question_files, translation_of

NOTEBOOKS = HOME / "notebooks"
#: The pages that a student is sent to, and the instructor's first.
PAGES = ["README.md", "docs/instructors.md"]
PAGES += [f"docs/{name}.md" for name in ("install", "homework", "glossary", "tables", "mail")]
#: The text of the project's notebook.
OUTLINE = "notebooks/project/outline.md"
#: The code whose calls of `tr` and `later` fill each .po file. A file goes to its first match.
MESSAGES = {
    "check": ["helpers/homework/*.py", "helpers/verdict_lines.py"],
    "plots": ["helpers/plots/*.py"],
    "tables": ["helpers/tables/*.py"],
    "quiz": [
        "helpers/quiz/*.py",
        "course/teaching/exams/*.py",
        "course/pages/exams/*.html",
        "docs/lesson_page/quiz.html",
    ],
    "slides": ["course/teaching/slides/*.py", "course/pages/screens.html"],
    "audit": ["notebooks/exercises/_audit_*.py"],
    "helpers": ["helpers/**/*.py"],
    "course": ["course/**/*.py", "course/pages/*.html", "docs/conf.py", "docs/lesson_page/*.html"],
}
_RELATIVE_LINK = re.compile(r"(?<=\]\()(?!\w+:|#)[^)#\s]+")

Key = tuple[str, str]  # the kind of text, and the English


@dataclass(frozen=True)
class Source:
    """English that has one .po file. ``visit(translate)`` passes each of its texts in order."""

    name: str
    language: str
    visit: Callable[[Translate], object]
    target: Path | None = None  # where `course translate` stores what `visit` returns

    @property
    def po_file(self) -> Path:
        return translations_folder(self.language) / f"{self.name}.po"

    def texts(self) -> dict[Key, str]:
        """Return its texts, each with a note for the translator, such as its line of code."""
        found: dict[Key, str] = {}

        def note(kind: str, english: str, line: str) -> str:
            found.setdefault((kind, english), line)
            return english

        self.visit(note)
        return found


def page_in(page: str, language: str) -> str:
    """Return where the translation of one of `PAGES` is stored."""
    folder, _, name = page.rpartition("/")
    return f"{folder}/{language}/{name}" if folder else name.replace(".", f".{language}.")


def english_notebooks() -> list[Path]:
    """Return the lessons and the masters."""
    return sorted(NOTEBOOKS.glob("[0-9]*.ipynb")) + sorted(NOTEBOOKS.glob("solutions/*.ipynb"))


def original_of(path: Path) -> tuple[Path, str]:
    """Return the English notebook that `path` is or translates, and the language of `path`."""
    for language in TRANSLATIONS:
        if path.resolve().is_relative_to(folder := edition_folder("notebooks", language)):
            return NOTEBOOKS / path.resolve().relative_to(folder), language
    return path, ORIGINAL


def all_sources(language: str) -> list[Source]:
    """Return every source. None is read until it is visited."""
    exercises = sorted((NOTEBOOKS / "exercises").glob("[!_]*.py"))
    return [
        *(notebook_source(path, language) for path in english_notebooks()),
        *(_exercise_source(path, language) for path in exercises),
        *(_question_source(path, language) for path in question_files().values()),
        *(deck_source(path, language) for path in course_decks().values()),
        *(_message_source(name, language) for name in MESSAGES),
        Source("messages/names", language, _visit_names),
        *(_page_source(page, language) for page in PAGES),
        *([outline_source(language)] if (HOME / OUTLINE).is_file() else []),
    ]


def notebook_source(path: Path, language: str) -> Source:
    """Return a lesson or a master as a source. Visiting it gives the translated notebook."""
    folder = "solutions" if path.parent.name == "solutions" else "lessons"
    return Source(
        f"{folder}/{path.stem}",
        language,
        lambda translate: translate_notebook(json.loads(path.read_bytes()), translate, language),
    )


def outline_source(language: str) -> Source:
    """Return the project's outline as a source. Visiting it gives the translated text."""
    return Source("pages/outline", language, partial(_translate_file, OUTLINE, language))


def _page_source(page: str, language: str) -> Source:
    stored = HOME / page_in(page, language)

    def relink(link: re.Match[str]) -> str:
        """A link leads to a translation, where there is one."""
        target = Path(os.path.normpath(Path(page).parent / link[0])).as_posix()
        if target == page_in(page, language):  # the link from one language to the other
            target = page
        elif re.fullmatch(r"notebooks(/(labs|homework|solutions))?(/\w+\.ipynb)?", target):
            target = target.replace("notebooks", f"notebooks/{language}", 1)
        elif target in PAGES:
            target = page_in(target, language)
        return Path(os.path.relpath(HOME / target, stored.parent)).as_posix()

    def visit(translate: Translate) -> str:
        return _RELATIVE_LINK.sub(relink, _translate_file(page, language, translate))

    return Source(f"pages/{Path(page).stem}", language, visit, stored)


def _translate_file(page: str, language: str, translate: Translate) -> str:
    return translate_page((HOME / page).read_text("utf-8"), translate, language)


def _question_source(path: Path, language: str) -> Source:
    def visit(translate: Translate) -> str:
        def if_shown(kind: str, english: str, line: str) -> str:
            return english if kind in ("comment", "docstring") else translate(kind, english, line)

        code = translate_code(path.read_text("utf-8"), if_shown)
        return f"# `course translate` makes this from ../{path.name} and its .po file.\n{code}"

    return Source(f"questions/{path.stem}", language, visit, translation_of(path, language))


def deck_source(path: Path, language: str) -> Source:
    """Return a deck as a source. A copy of one of the course's shares its .po file."""
    original = course_decks().get(path.name[:2], path)
    return Source(f"slides/{original.stem}", language, lambda translate: read_deck(path, translate))


def _exercise_source(path: Path, language: str) -> Source:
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

    return Source(f"exercises/{path.stem}", language, visit)


def _message_source(name: str, language: str) -> Source:
    def visit(translate: Translate) -> None:
        owners: dict[Path, str] = {}
        for owner, patterns in MESSAGES.items():
            for path in sorted(path for pattern in patterns for path in HOME.glob(pattern)):
                if owners.setdefault(path, owner) == name:
                    find = texts_to_translate if path.suffix == ".html" else _messages_in
                    for text in find(path.read_text("utf-8")):
                        translate("", text, path.relative_to(HOME).as_posix())

    return Source(f"messages/{name}", language, visit)


def _messages_in(code: str) -> Iterator[str]:
    texts = (call.args[0] for call in _calls(code, "tr", "later"))
    return (str(text.value) for text in texts if isinstance(text, ast.Constant))


def _visit_names(translate: Translate) -> None:
    """These stay English in the data and the code, and are translated as they are drawn."""
    with (HOME / "data" / "spam_error_kinds.csv").open(encoding="utf-8") as file:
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

"""A student's folder: where it is, which language it speaks, and what they saved in it."""

from pathlib import Path

from course.files import fingerprint
from course.notebooks import NeedsReview, Notebook, parse_notebook, read_content
from course.studying.copies import HANDED_OUT, PREVIOUS, handed_out_in
from helpers.language import LANGUAGES, ORIGINAL, current_language, edition_folder

LANGUAGE_FILE = ".course-language"
FOLDERS = (".", "labs", "homework")

#: Each notebook by its name in the folder, oldest first, or why it cannot be read.
Saved = dict[str, Notebook | NeedsReview]


def student_folder(named: Path | None) -> Path:
    """Return the folder meant. The usual command, run inside the course, means that course."""
    folder = (named or Path("my-course")).expanduser().resolve()
    if not (folder / HANDED_OUT).exists():
        for around in (Path.cwd(), *Path.cwd().parents):
            if (around / HANDED_OUT).exists() and named in (None, Path(around.name)):
                return around.resolve()
    return folder


def folder_language(folder: Path) -> str:
    """Return the language that the folder remembers."""
    file = folder / LANGUAGE_FILE
    language = file.read_text("utf-8", "replace").strip() if file.is_file() else ""
    return language if language in LANGUAGES else ORIGINAL


def original_notebooks() -> dict[str, Path]:
    """Map the name of each notebook that a student is given to its original."""
    notebooks = edition_folder("notebooks", current_language())
    paths = (path for name in FOLDERS for path in sorted((notebooks / name).glob("*.ipynb")))
    return {path.relative_to(notebooks).as_posix(): path for path in paths}


def saved_notebooks(folder: Path) -> Saved:
    """Read the notebooks that the student saved. One that is still as it was given is left out."""
    given = {line.partition(" ")[0] for line in handed_out_in(folder)}
    paths = [*folder.glob("[!.]*.ipynb"), *folder.glob("[!.]*/[!.]*.ipynb")]
    saved: Saved = {}
    for path in sorted(filter(Path.is_file, paths), key=lambda path: (path.stat().st_mtime, path)):
        name = path.relative_to(folder).as_posix()
        try:
            if fingerprint(content := read_content(path)) not in given:
                saved[name] = parse_notebook(content, name)
        except NeedsReview as cause:
            saved[name] = cause
    return saved


def last_saved(saved: Saved) -> str | None:
    """Name the notebook to come back to: not a damaged one, nor one that a correction set aside."""
    readable = (name for name in reversed(saved) if isinstance(saved[name], Notebook))
    return next((name for name in readable if f".{PREVIOUS}" not in name), None)

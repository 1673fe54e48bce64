"""`course refresh`: rebuild what an edit has outdated, in every language, and say what to mend."""

import argparse
import sys
from pathlib import Path

from course.authoring.stored_form import refresh_notebook
from course.authoring.translation.command import list_tasks, update_translations
from course.authoring.translation.sources import NOTEBOOKS, english_notebooks
from course.errors import CourseError
from helpers.language import LANGUAGES, edition_folder


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "notebooks",
        nargs="*",
        type=Path,
        metavar="NOTEBOOK",
        help="run just these, changed or not (default: whatever has changed, in every language)",
    )
    parser.add_argument("--all", action="store_true", help="run every notebook, changed or not")


def run(arguments: argparse.Namespace) -> int:
    if arguments.notebooks:
        return int(None in [_refresh(path, always_run=True) for path in arguments.notebooks])
    # First, because a translated notebook is made from the .po files as this leaves them.
    untranslated = update_translations()
    faults = []
    for english in english_notebooks():
        for language in LANGUAGES:
            path = edition_folder("notebooks", language) / english.relative_to(NOTEBOOKS)
            faults.append(_refresh(path, arguments.all))
            if faults[-1] is None:  # its translations have the same code
                break
    left = faults.count(None) + sum(filter(None, faults)) + list_tasks(untranslated)
    print(f"{left} to do. Then run this again." if left else "All is rebuilt.")
    return int(None in faults)


def _refresh(path: Path, always_run: bool) -> int | None:
    """Return how many faults there are to mend, or None if the notebook did not run."""
    try:
        refreshed = refresh_notebook(path, always_run)
    except CourseError as error:
        print(f"{path} was left as it was. {error}", file=sys.stderr)
        return None
    for stored, faults in refreshed.items():
        print(f"Refreshed {stored}", *faults, sep="\n  To mend: ", flush=True)
    return sum(map(len, refreshed.values()))

"""`course refresh`: rebuild what an edit has outdated, in every language, and say what to mend."""

import argparse
import sys
from pathlib import Path

from course.authoring.stored_form import refresh_notebook
from course.authoring.translation.command import list_tasks, update_translations
from course.authoring.translation.sources import NOTEBOOKS, english_notebooks
from course.errors import CourseError
from helpers.language import TRANSLATIONS, edition_folder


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
    paths, failed, to_mend = arguments.notebooks, set(), 0
    if not paths:
        # First, because a translated notebook is made from the .po files as this leaves them.
        untranslated = update_translations()
        names = [path.relative_to(NOTEBOOKS) for path in english_notebooks()]
        folders = [NOTEBOOKS, *(edition_folder("notebooks", each) for each in TRANSLATIONS)]
        paths = [folder / name for name in names for folder in folders]
    for path in paths:
        if not arguments.notebooks and path.name in failed:  # its English did not run
            continue
        try:
            is_forced = arguments.all or bool(arguments.notebooks)
            for stored, faults in refresh_notebook(path, is_forced).items():
                print(f"Refreshed {stored}", *faults, sep="\n  To mend: ", flush=True)
                to_mend += len(faults)
        except CourseError as error:
            print(f"{path} was left as it was. {error}", file=sys.stderr)
            failed.add(path.name)
    if not arguments.notebooks:
        left = to_mend + len(failed) + list_tasks(untranslated)
        print(f"{left} to do. Then run this again." if left else "All is rebuilt.")
    return 1 if failed else 0

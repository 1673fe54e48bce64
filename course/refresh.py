"""`course refresh`: re-execute notebooks into their stored form, and regenerate templates."""

import argparse
import sys
from pathlib import Path

from course.errors import CourseError
from helpers.paths import PACKAGE, course_folder


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "notebooks",
        nargs="*",
        type=Path,
        metavar="NOTEBOOK",
        help="default: every lesson and master, and then their translations in notebooks/zh",
    )


def run(arguments: argparse.Namespace) -> int:
    # Imported here because Jupyter's libraries would slow the start of the other commands.
    from course.storing import refresh_notebook

    failures = 0
    for path in arguments.notebooks or _all_notebooks():
        try:
            for stored, faults in refresh_notebook(path).items():
                print(f"Refreshed {stored}", *faults, sep="\n  To mend: ")
        except CourseError as error:
            print(f"{path} was left as it was. {error}", file=sys.stderr)
            failures += 1
    return 1 if failures else 0


def _all_notebooks() -> list[Path]:
    folder = course_folder("notebooks")
    if folder.parent == PACKAGE:
        raise CourseError("refresh is for authors: run it in a clone, or name the notebooks.")
    english = sorted(folder.glob("*.ipynb")) + sorted(folder.glob("solutions/*.ipynb"))
    return english + [folder / "zh" / path.relative_to(folder) for path in english]

"""The options of `course return`, and the files that it writes."""

from __future__ import annotations

import argparse
import csv
import io
import itertools
import zipfile
from pathlib import Path
from typing import TYPE_CHECKING

from course.errors import CourseError

if TYPE_CHECKING:
    from course.teaching.returning.platforms import Parcel


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """Declare the options of `course return`."""
    add = parser.add_argument
    add("results", metavar="RESULTS", type=Path, help="a folder that `course grade` wrote")
    add("--to", required=True, choices=("canvas", "moodle", "folder"))
    add("--title", help="for Canvas: the assignment's exact title")
    add("--worksheet", metavar="FILE", type=Path, help="for Moodle: the downloaded worksheet")


def run(arguments: argparse.Namespace) -> int:
    """Pack every settled grade. The exit status is 1 while any student is left out."""
    # Imported here so that the other commands, and `--help`, start at once.
    from course.teaching.reports.sheet import SHEET, write_sheet
    from course.teaching.reports.text import printable
    from course.teaching.returning import platforms
    from course.teaching.returning.totals import add_up

    folder: Path = arguments.results
    if arguments.to == "canvas" and not arguments.title:
        raise CourseError('--to canvas needs the assignment\'s title, as in --title "Homework 4".')
    if arguments.to == "moodle" and not arguments.worksheet:
        raise CourseError("--to moodle needs --worksheet FILE, Moodle's offline grading worksheet.")
    if not (folder / SHEET).exists():
        write_sheet(folder, {})
        raise CourseError(
            f"{folder} had no {SHEET}. It has now: type the marks, and run this again."
        )

    grades, problems, maxima = add_up(folder)
    if arguments.to == "canvas":
        parcel = platforms.for_canvas(grades, sum(maxima.values()), arguments.title)
    elif arguments.to == "moodle":
        parcel = platforms.for_moodle(grades, sum(maxima.values()), arguments.worksheet)
    else:
        parcel = platforms.for_folder(grades, maxima)
    out = folder / arguments.to
    _deliver(_files(parcel, is_plain=arguments.to == "folder"), out)
    problems += parcel.problems
    for problem in problems:
        print(f"  {printable(problem)}")
    if problems:
        print(f"The above is left out. Marks and ids are settled in {folder / SHEET}.")
    print(f"{out} has the grades of {parcel.returned} students.")
    return 1 if problems else 0


def _files(parcel: Parcel, is_plain: bool) -> dict[str, bytes]:
    table = io.StringIO()
    csv.writer(table).writerows(parcel.rows)
    if is_plain:  # for people, so with the byte-order mark that Excel needs
        texts = {f"feedback/{name}": text.encode() for name, text in parcel.feedback.items()}
        return {"grades.csv": table.getvalue().encode("utf-8-sig"), **texts}
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        for name, text in parcel.feedback.items():
            archive.writestr(
                zipfile.ZipInfo(name), text
            )  # undated, so a rerun gives the same bytes
    return {"grades.csv": table.getvalue().encode(), "feedback.zip": packed.getvalue()}


def _deliver(files: dict[str, bytes], out: Path) -> None:
    """Write `files`. A different earlier delivery is set aside, as it may have been edited."""
    from course.teaching.reports.folder import on_disk

    wanted = {on_disk(out, name): content for name, content in files.items()}
    if out.exists():
        if wanted == {path: path.read_bytes() for path in out.rglob("*") if path.is_file()}:
            return
        names = (out.parent / "earlier" / f"{out.name}-{number}" for number in itertools.count(1))
        aside = next(name for name in names if not name.exists())
        aside.parent.mkdir(exist_ok=True)
        print(f"The earlier files are now in {out.rename(aside)}.")
    for path, content in wanted.items():
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content)

"""The options of `course return`, and the files that it writes."""

import argparse
import shutil
from pathlib import Path

from course.errors import CourseError
from course.files import on_disk, place_aside, write_whole
from course.teaching.names.roster import read_roster
from course.teaching.results.folder import bring_up_to_date, has_results, locked, open_record
from course.teaching.results.marks import read_marks
from course.teaching.results.record import RECORD
from course.teaching.results.sheet import SHEET, has_sheet, maxima, read_sheet
from course.teaching.returning import canvas, moodle, plain
from course.teaching.returning.totals import add_up
from course.teaching.text import printable, tell


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("results", metavar="RESULTS", type=Path, help="a folder that `course grade` wrote")
    add("--to", required=True, choices=("canvas", "moodle", "folder"))
    add("--title", help="for Canvas or a class list: the assignment's exact title")
    add("--worksheet", metavar="FILE", type=Path, help="for Moodle: the downloaded worksheet")
    add("--roster", metavar="FILE", type=Path, help="for a folder: the class list")


def run(arguments: argparse.Namespace) -> int:
    """Pack every settled grade. The exit status is 1 while any student is left out."""
    folder: Path = arguments.results
    if arguments.to == "canvas" and not arguments.title:
        raise CourseError('--to canvas needs the assignment\'s title, as in --title "Homework 4".')
    if arguments.to == "moodle" and not arguments.worksheet:
        raise CourseError("--to moodle needs --worksheet FILE, Moodle's offline grading worksheet.")
    if arguments.to != "folder" and arguments.roster:
        raise CourseError("--roster goes with --to folder. Canvas and Moodle have their own ids.")
    if not has_results(folder):
        raise CourseError(f"{folder} has no {RECORD}. Name a folder that `course grade` wrote.")
    with locked(folder):
        return _give_back(folder, arguments)


def _give_back(folder: Path, arguments: argparse.Namespace) -> int:
    record, had_sheet = open_record(folder), has_sheet(folder)
    bring_up_to_date(folder, record)
    most = maxima(record.paper)
    tally = add_up(record, read_sheet(folder, list(most)), read_marks(folder, record))
    if not had_sheet:
        waiting = [str(student) for student, work in tally.everybody if not work.is_finished]
        unfinished = f" Run `course grade` again to finish {', '.join(waiting)}." if waiting else ""
        raise CourseError(
            f"{folder} had no {SHEET}. It has now: type the marks, and run this again."
            + printable(unfinished)
        )

    if arguments.to == "canvas":
        files = canvas.for_canvas(tally, sum(most.values()), arguments.title)
    elif arguments.to == "moodle":
        files = moodle.for_moodle(tally, sum(most.values()), arguments.worksheet)
    else:
        roster, paths = record.roster, (result.file for result in record.results)
        if arguments.roster:
            roster = read_roster(arguments.roster, paths, record.paper.template)
        files = plain.for_folder(tally, most, roster, arguments.title)
    _deliver(files, out := folder / arguments.to)
    for problem in tally.problems:
        tell(f"  {problem}")
    if tally.problems:
        print(f"The above is left out. Settle it on the questions' pages or in {folder / SHEET}.")
    print(f"{out} has the grades of {tally.returned} student{'s' * (tally.returned != 1)}.")
    for advice in tally.advice:
        tell(advice)
    return 1 if tally.problems else 0


def _deliver(files: dict[str, bytes], out: Path) -> None:
    """Write all of `files` or none. Other files in `out` are set aside: they may be edited."""
    wanted = {on_disk(Path(), name): content for name, content in files.items()}
    if wanted == {p.relative_to(out): p.read_bytes() for p in out.rglob("*") if p.is_file()}:
        return
    draft = out.with_name(f".{out.name}.part")
    shutil.rmtree(draft, ignore_errors=True)
    for path, content in wanted.items():
        write_whole(draft / path, content)
    if out.exists():
        print(f"The earlier files are now in {out.rename(place_aside(out.parent, out.name))}.")
    draft.rename(out)

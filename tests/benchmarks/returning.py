"""Time `course return` on a class of copies of one graded lab, by each way of returning.

Run on Linux with `uv run python tests/benchmarks/returning.py [STUDENTS]`.
"""

import resource
import shutil
import subprocess
import sys
import tempfile
from dataclasses import replace
from pathlib import Path

from openpyxl import load_workbook

from course.teaching.names.students import CANVAS, MOODLE, Student, Upload
from course.teaching.results.folder import write_views
from course.teaching.results.record import Answer, read_record
from course.teaching.results.sheet import SHEET, update_sheet
from course.teaching.tables import csv_bytes

FILLED_IN = Path(__file__).parents[1] / "grading" / "format_1" / "lab1.json"
ANSWER = Answer(r"The error $J_\text{cv}$ is **lowest** at degree 2, and rises after it. " * 6)


def write_class(graded: Path, out: Path, size: int, platform: str) -> None:
    """Write marked results, a class list and Moodle's worksheet."""
    record = read_record(graded)
    one, answers = record.results[0], dict.fromkeys(record.paper.questions, ANSWER)
    students = [Student(f"name{n}", str(20230000 + n), platform) for n in range(size)]
    record.are_views_current, record.results = False, []
    for n, student in enumerate(students):
        copy = replace(one, file=f"{student.id}.ipynb", report_file=f"feedback/{n}.txt")
        upload = Upload(n + 1, ".ipynb")
        record.results.append(replace(copy, student=student, upload=upload, answers=answers))
    update_sheet(out, record)
    write_views(out, record)
    book = load_workbook(out / SHEET)
    for row in book.active.iter_rows(min_row=2, min_col=4, max_col=3 + len(answers)):
        for cell in row:
            cell.value = 1
    book.save(out / SHEET)
    rows = [["Identifier", "Full name", "Status", "Grade", "Maximum Grade"]]
    rows += [[f"Participant {each.id}", each.name, "-", "", "20.00"] for each in students]
    (out / "worksheet.csv").write_bytes(csv_bytes(rows, True))
    roster = [["Name", "Number"], *([each.name, each.id] for each in students)]
    (out / "list.csv").write_bytes(csv_bytes(roster, True))


def seconds(folder: Path, *arguments: str) -> float:
    """Run `course`, and return its CPU seconds."""
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    subprocess.run(["course", *arguments], cwd=folder, check=True, stdout=subprocess.DEVNULL)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def main(size: int) -> None:
    ways = {
        "canvas": (CANVAS, "--title", "Lab 1"),
        "moodle": (MOODLE, "--worksheet", "worksheet.csv"),
        "folder": (CANVAS, "--roster", "list.csv"),
    }
    with tempfile.TemporaryDirectory() as name:
        scratch = Path(name)
        shutil.copy(FILLED_IN, scratch / "ada.ipynb")
        seconds(scratch, "grade", "lab1", "ada.ipynb", "--out", "one", "--trust")
        for way, (platform, *options) in ways.items():
            write_class(scratch / "one", out := scratch / way, size, platform)
            spent = seconds(out, "return", ".", "--to", way, *options)
            print(f"{way}, {size} students: {spent:.1f} s")
        shutil.rmtree(out / "answers")
        print(f"with every page to make again: {seconds(out, 'return', '.', '--to', way):.1f} s")


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 1000)

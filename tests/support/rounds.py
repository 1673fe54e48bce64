"""A week's round on the toy assignment, through the real commands."""

import csv
import shutil
import tempfile
from functools import cache
from pathlib import Path
from unittest.mock import patch

from openpyxl import load_workbook

from course.cli import main
from course.teaching.grading import command
from support.grading import ADD_UP, CHECKS, DOUBLE, SETUP, TOY_FOLDER, notebook_json, shared_runners

SQUARES = "def double(x):\n    return x * x"


def work(first="Yes.", second="Because.", double=DOUBLE):
    """Return a notebook whose functions earn 3 points, or 2 with `SQUARES`."""
    answers = [f"**Answer 9.1**\n\n{first}", f"**Answer 9.2**\n\n{second}"]
    return notebook_json(SETUP, double, ADD_UP, CHECKS, markdown=answers)


@cache
def _private():
    folder = tempfile.TemporaryDirectory()
    shutil.copy(TOY_FOLDER / "hw9_toy.json", Path(folder.name, "hw9_toy.ipynb"))
    shutil.copy(TOY_FOLDER / "hw9_toy.py", folder.name)
    return folder


def grade(submissions, out, *options):
    """Run `course grade` with this process's runners, which take longer to start than to use."""
    runners, master = shared_runners("trusting"), Path(_private().name, "hw9_toy.ipynb")
    arguments = ["grade", master, submissions, "--out", out, "--trust", "--workers", 1, *options]
    with (
        patch.multiple(command, Runners=lambda _: runners, trusting_sandbox=lambda *_: None),
        patch.object(runners, "close"),
    ):
        return main(list(map(str, arguments)))


def give_back(results, *options):
    return main(["return", str(results), *map(str, options)])


def sheet_rows(results):
    header, *rows = load_workbook(results / "marks.xlsx").active.values
    return [dict(zip(header, row, strict=True)) for row in rows]


def type_in(results, marks, by="id"):
    """Type into the rows that have the keys of `marks` in the column `by`."""
    book = load_workbook(results / "marks.xlsx")
    header = [cell.value for cell in book.active[1]]
    for row in book.active.iter_rows(min_row=2):
        for column, value in marks.get(row[header.index(by)].value, {}).items():
            row[header.index(column)].value = value
    book.save(results / "marks.xlsx")


def table(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.reader(file))


def totals(results):
    """Return each student's total, as `--to folder` last wrote it."""
    header, *rows = table(results / "folder" / "grades.csv")
    return {row[0]: float(row[header.index("total")]) for row in rows}

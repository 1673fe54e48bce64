"""A class from download to upload, for `.ci/run`, with the `course` that is beside this Python."""

import csv
import json
import subprocess
import sys
import zipfile
from pathlib import Path

from openpyxl import load_workbook

from helpers.paths import course_folder

home, results = Path(sys.argv[1]), Path(sys.argv[1], "round")
filled_in = (Path(__file__).parents[1] / "grading/format_1/hw1.json").read_text(encoding="utf-8")
# The references must be out of reach wherever a wheel has put them.
references = (course_folder("notebooks") / "exercises" / "hw2.py").resolve(strict=True)
look = f"import os\nassert not os.path.exists({str(references)!r})\ndef clipped_errors("
curious = filled_in.replace("def clipped_errors(", json.dumps(look)[1:-1])
assert curious != filled_in


def course(*arguments):
    subprocess.run([Path(sys.executable).with_name("course"), *arguments], cwd=home, check=True)


def grade(name, notebook, *options):
    with zipfile.ZipFile(home / "submissions.zip", "w") as download:
        download.writestr(name, notebook)
    course("grade", "hw1", "submissions.zip", "--out", results, *options)
    book = load_workbook(results / "marks.xlsx")
    book.active.cell(book.active.max_row, 4, 3)
    book.active.cell(book.active.max_row, 5, book.active.max_row)
    book.save(results / "marks.xlsx")


grade("ada_11_501_hw1.ipynb", filled_in)
grade("bo_LATE_12_502_hw1.ipynb", curious, "--add")
course("return", results, "--to", "canvas", "--title", "Homework 1")
with (results / "canvas/grades.csv").open(encoding="utf-8", newline="") as file:
    assert list(csv.reader(file))[2:] == [["ada", "11", "", "19"], ["bo", "12", "", "20"]]

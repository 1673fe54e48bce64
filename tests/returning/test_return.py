"""From marks.xlsx to what Canvas and Moodle take back.

results_0.1.0/ is a results folder of that release, and results_0.2.0/ one with a filled-in
workbook. Never edit them: instructors have such folders.
"""

import csv
import shutil
import zipfile
from pathlib import Path

import nbformat
import pytest
from openpyxl import load_workbook

from course.cli import main
from support.grading import (
    ADD_UP,
    CHECKS,
    DOUBLE,
    SETUP,
    grade_files,
    notebook_json,
    shared_runners,
)

ANSWERS = ["**Answer 9.1**\n\nYes.", "**Answer 9.2**\n\nBecause."]
RIGHT = notebook_json(SETUP, DOUBLE, ADD_UP, CHECKS, markdown=ANSWERS)
HALF = notebook_json(SETUP, "def double(x):\n    return x * x", ADD_UP, CHECKS)
CANVAS = {
    "=1+1_11_501_hw9.ipynb": RIGHT,
    "=1+1_11_502_report.pdf": b"%PDF",
    "20231234李雷_LATE_12_503_hw9.ipynb": HALF,
    "corrupt_13_504_hw9.ipynb": RIGHT[:-5],
    "twice_14_505_hw9.ipynb": HALF,
    "twice_14_506_hw9-1.ipynb": RIGHT,
}
MOODLE = {
    "Zoë Ng_71_assignsubmission_file_/hw9.ipynb": RIGHT,
    "Bo_Li_72_assignsubmission_file/hw9.ipynb": HALF,
}
TO_CANVAS = ["--to", "canvas", "--title", "Homework 9"]


@pytest.fixture(scope="module")
def graded(tmp_path_factory):
    folders = {name: tmp_path_factory.mktemp(name) for name in ("canvas", "moodle")}
    for folder, files in zip(folders.values(), (CANVAS, MOODLE), strict=True):
        grade_files(folder, files, shared_runners("trusting"))
    return folders


@pytest.fixture
def canvas(graded, tmp_path):
    return shutil.copytree(graded["canvas"] / "out", tmp_path / "results")


@pytest.fixture
def moodle(graded, tmp_path):
    results = shutil.copytree(graded["moodle"] / "out", tmp_path / "results")
    type_in(results, {"71": {"9.1": 3, "9.2": 2.5}, "72": {"9.1": 0, "9.2": 0}})
    return results


def sheet_rows(results):
    header, *rows = load_workbook(results / "marks.xlsx").active.values
    return [dict(zip(header, row, strict=True)) for row in rows]


def type_in(results, marks):
    book = load_workbook(results / "marks.xlsx")
    header = [cell.value for cell in book.active[1]]
    for row in book.active.iter_rows(min_row=2):
        for column, value in marks.get(row[header.index("id")].value, {}).items():
            row[header.index(column)].value = value
    book.save(results / "marks.xlsx")


def table(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.reader(file))


def give_back(results, *options):
    return main(["return", str(results), *map(str, options)])


SETTLED = {
    "11": {"9.1": 3, "9.2": "2,5", "comment": "很好, well argued"},
    "12": {"9.1": 0, "9.2": 0},
    "13": {"functions": 1, "9.1": 1, "9.2": 1},
    "14": {"functions": 3, "9.1": 2, "9.2": 2},
}


def test_the_sheet_has_a_row_a_student_and_is_blank_where_a_person_decides(canvas):
    rows = sheet_rows(canvas)
    assert list(rows[0])[:6] == ["student", "id", "functions", "9.1", "9.2", "comment"]
    assert [(row["id"], row["functions"], row["9.1"]) for row in rows] == [
        ("12", 2, None),
        ("11", 3, None),
        ("13", None, None),
        ("14", None, None),
    ]
    notes = ["No answer to 9.1", "report.pdf", "JSON is corrupt", "hw9-1.ipynb: 3 points"]
    assert all(note in row["note"] for note, row in zip(notes, rows, strict=True))
    name = load_workbook(canvas / "marks.xlsx").active["A3"]
    assert (name.value, name.data_type) == ("=1+1", "s")


def test_canvas_gets_totals_and_feedback_under_its_own_ids(canvas):
    type_in(canvas, SETTLED)
    assert give_back(canvas, *TO_CANVAS) == 0
    assert table(canvas / "canvas" / "grades.csv") == [
        ["Student", "ID", "Section", "Homework 9"],
        ["Points Possible", "", "", "9"],
        ["20231234李雷", "12", "", "2"],
        ["'=1+1", "11", "", "8.5"],
        ["corrupt", "13", "", "3"],
        ["twice", "14", "", "7"],
    ]
    with zipfile.ZipFile(canvas / "canvas" / "feedback.zip") as archive:
        numbers = [[f for f in name.split("_") if f.isdecimal()] for name in archive.namelist()]
        notebooks = [nbformat.reads(archive.read(name), 4) for name in archive.namelist()]
    assert numbers == [["12", "503"], ["11", "501"], ["13", "504"], ["14", "506"]]
    nbformat.validate(notebooks[1])
    for part in ("8.5 of 9", "Question 9.2: 2.5 of 3", "很好, well argued", "double: right on all"):
        assert part in notebooks[1].cells[0].source
    assert "You squared it." in notebooks[0].cells[0].source


@pytest.mark.parametrize(
    ("student", "typed", "named"),
    [
        ("11", {"9.1": None}, "=1+1 (11): 9.1 is blank"),
        ("11", {"9.1": 3.5}, "9.1 is 3.5, and must be from 0 to 3"),
        ("11", {"functions": -1}, "functions is -1"),
        ("11", {"9.2": "2?"}, "9.2 is '2?', which is not a number"),
        ("11", {"9.2": "nan"}, "not a number"),
        ("11", {"file": "another"}, "has 0 rows for"),
        ("11", {"student": "twice", "id": "14"}, "only some of the columns sorted"),
        (
            "13",
            {"functions": None},
            "functions is blank (corrupt_13_504_hw9.ipynb: review",
        ),
        ("14", {"functions": None}, "handed in 2 notebooks"),
    ],
)
def test_what_is_unsettled_is_named_and_never_a_zero(canvas, capsys, student, typed, named):
    type_in(canvas, SETTLED)
    type_in(canvas, {student: typed})
    assert give_back(canvas, *TO_CANVAS) == 1
    assert named in capsys.readouterr().out
    assert {row[1] for row in table(canvas / "canvas" / "grades.csv")[2:]} == {*SETTLED} - {student}


def test_rows_may_be_sorted_and_columns_added(canvas):
    type_in(canvas, SETTLED)
    book = load_workbook(canvas / "marks.xlsx")
    book.active.move_range("A2:H2", rows=6)
    book.active.insert_cols(3)
    book.save(canvas / "marks.xlsx")
    assert give_back(canvas, "--to", "folder") == 0
    rows = table(canvas / "folder" / "grades.csv")
    assert rows[0][2:7] == ["functions", "question 9.1", "question 9.2", "total", "possible"]
    assert [row[5] for row in rows[1:]] == ["2", "8.5", "3", "7"]
    assert "8.5 of 9" in (canvas / "folder" / rows[2][-1]).read_text(encoding="utf-8")


def test_rerunning_loses_nothing_that_was_typed(canvas):
    type_in(canvas, SETTLED)
    typed = (canvas / "marks.xlsx").read_bytes()
    assert give_back(canvas, *TO_CANVAS) == give_back(canvas, *TO_CANVAS) == 0
    assert not (canvas / "earlier").exists()
    (canvas / "canvas" / "grades.csv").write_bytes(b"edited by hand")
    assert give_back(canvas, *TO_CANVAS) == 0
    assert main(["grade", "hw1", str(canvas), "--out", str(canvas)]) == 1
    assert (canvas / "earlier" / "canvas-1" / "grades.csv").read_bytes() == b"edited by hand"
    assert (canvas / "marks.xlsx").read_bytes() == typed


def worksheet(folder, header, word, maximum):
    rows = [header.split(",")]
    for number in (72, 70, 71):
        rows.append([f"{word}{number}", "A, B", "5", "-", "", maximum, "Yes", "-", "-", "a\nb"])
    with (folder / "worksheet.csv").open("w", encoding="utf-8-sig", newline="") as file:
        csv.writer(file).writerows(rows)
    return folder / "worksheet.csv"


ENGLISH = (
    "Identifier,Full name,ID number,Status,Grade,Maximum Grade,Grade can be changed,"
    "Last modified (submission),Last modified (grade),Feedback comments"
)
CHINESE = "识别码,全名,学号,状态,成绩,最高成绩,成绩可以更改,最后修改(提交),最后修改(成绩),评语"


@pytest.mark.parametrize(
    ("header", "word", "maximum", "total"),
    [(ENGLISH, "Participant ", "9.00", "8.5"), (CHINESE, "参与者", "9,00", "8,5")],
    ids=["English", "translated"],
)
def test_moodle_gets_its_own_worksheet_back(moodle, tmp_path, header, word, maximum, total):
    path = worksheet(tmp_path, header, word, maximum)
    assert give_back(moodle, "--to", "moodle", "--worksheet", path) == 0
    expected = table(path)
    expected[1][4], expected[3][4] = "2", total
    assert table(moodle / "moodle" / "grades.csv") == expected
    with zipfile.ZipFile(moodle / "moodle" / "feedback.zip") as archive:
        assert archive.namelist() == [
            "Bo Li_72_assignsubmission_file/feedback.txt",
            "Zoë Ng_71_assignsubmission_file/feedback.txt",
        ]


def test_moodles_ids_are_never_sent_to_canvas(moodle, capsys):
    assert give_back(moodle, *TO_CANVAS) == 1
    assert "Zoë Ng (71): this is a Moodle id" in capsys.readouterr().out
    assert len(table(moodle / "canvas" / "grades.csv")) == 2


def test_a_worksheet_with_another_maximum_is_refused(moodle, tmp_path, capsys):
    path = worksheet(tmp_path, ENGLISH, "Participant ", "100.00")
    assert give_back(moodle, "--to", "moodle", "--worksheet", path) == 1
    assert "out of 100, and the assignment out of 9" in capsys.readouterr().err
    assert give_back(moodle, "--to", "moodle", "--worksheet", moodle / "grades.csv") == 1
    assert "lacks participants" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("file", "cause"), [("marks.xlsx", "cannot be read as a workbook"), ("grades.csv", "columns")]
)
def test_a_damaged_file_is_named(moodle, capsys, file, cause):
    (moodle / file).write_bytes(b"file;student\n1;2")
    assert give_back(moodle, "--to", "folder") == 1
    assert cause in capsys.readouterr().err


def test_a_results_folder_of_the_first_release_can_be_marked_and_returned(tmp_path, capsys):
    results = shutil.copytree(Path(__file__).with_name("results_0.1.0"), tmp_path / "results")
    assert give_back(results, *TO_CANVAS) == 1
    assert "had no marks.xlsx. It has now" in capsys.readouterr().err
    marks = {"4.1": 3, "4.2": 2}
    type_in(results, {"11": marks, "12": marks, "13": marks | {"functions": 0}})
    assert give_back(results, *TO_CANVAS) == 0
    rows = table(results / "canvas" / "grades.csv")
    assert [row[1::2] for row in rows[1:]] == [["", "20"], ["11", "19"], ["13", "5"], ["12", "19"]]


def test_a_stored_workbook_still_adds_up(tmp_path):
    results = shutil.copytree(Path(__file__).with_name("results_0.2.0"), tmp_path / "results")
    assert give_back(results, "--to", "folder") == 0
    assert [row[5] for row in table(results / "folder" / "grades.csv")[1:]] == ["2", "8.5"]

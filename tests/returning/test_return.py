"""From marks.xlsx to what Canvas takes back, and to a plain folder."""

import io
import shutil
import zipfile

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
    write_zip,
)
from support.rounds import give_back, sheet_rows, table, totals, type_in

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
TO_CANVAS = ["--to", "canvas", "--title", "Homework 9"]


@pytest.fixture(scope="module")
def graded(tmp_path_factory):
    grade_files(folder := tmp_path_factory.mktemp("canvas"), CANVAS, shared_runners("trusting"))
    return folder / "out"


@pytest.fixture
def canvas(graded, tmp_path):
    return shutil.copytree(graded, tmp_path / "results")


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
        ("11", {"9.2": "0_1"}, "not a number"),
        ("11", {"9.2": "100%"}, "9.2 is 100%, and must be points"),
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


def test_marks_as_they_are_really_typed(canvas, capsys):
    type_in(canvas, SETTLED | {"12": {"9.1": "２．５", "9.2": " 1 "}})
    book = load_workbook(canvas / "marks.xlsx")
    book.active["D4"].number_format = "0%"  # what typing 100% leaves
    book.active["XFD1048576"] = " "
    book.save(canvas / "marks.xlsx")
    assert give_back(canvas, "--to", "folder") == 1
    assert "corrupt (13): 9.1 is 100%" in capsys.readouterr().out
    assert list(totals(canvas).values()) == [5.5, 8.5, 7]


def test_no_report_is_read_and_a_missing_one_is_made_again(canvas, capsys):
    type_in(canvas, SETTLED)
    page = canvas / "answers" / "question_9.2.html"
    content = page.rename(canvas / "done.html").read_bytes()
    for path in (canvas / "grades.csv", *canvas.glob("feedback/*")):
        path.write_bytes(b"\xff cut")
    assert give_back(canvas, "--to", "folder") == 0
    assert list(totals(canvas).values()) == [2, 8.5, 3, 7]
    assert page.read_bytes() == content
    assert "was edited, but students get the comments in the sheet" in capsys.readouterr().out


def test_a_damaged_workbook_is_named_and_an_empty_one_blocks_nothing(canvas, capsys):
    whole = (canvas / "marks.xlsx").read_bytes()
    for content, told in [(whole[:-99], "cannot be read as a workbook"), (b"", "It has now")]:
        (canvas / "marks.xlsx").write_bytes(content)
        assert give_back(canvas, "--to", "folder") == 1
        assert told in capsys.readouterr().err
    assert len(sheet_rows(canvas)) == 4


def test_who_handed_in_a_zip_gets_a_zip(tmp_path, capsys):
    handed_in = write_zip(io.BytesIO(), {"hw9.ipynb": RIGHT}).getvalue()
    grade_files(tmp_path, {"ada_11_501_work.zip": handed_in}, shared_runners("trusting"))
    type_in(tmp_path / "out", SETTLED)
    assert give_back(tmp_path / "out", *TO_CANVAS) == 0
    assert "set the assignment's points to 9" in capsys.readouterr().out
    with zipfile.ZipFile(tmp_path / "out" / "canvas" / "feedback.zip") as archive:
        inner = zipfile.ZipFile(archive.open("feedback_11_501_notes.zip"))
        assert b"8.5 of 9" in inner.read("feedback.txt")

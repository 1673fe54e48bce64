"""Results folders as each release wrote them. Never edit them: instructors have such folders."""

import os
import re
import shutil
from dataclasses import replace
from pathlib import Path

import pytest

from course.teaching.results.record import read_record
from course.teaching.results.rubric import rubric_of
from support.file_names import on_disk
from support.grading import write_files
from support.marking import read_page, save_marks
from support.rounds import SQUARES, give_back, grade, sheet_rows, table, totals, type_in, work

TO_CANVAS = ["--to", "canvas", "--title", "Homework 4"]
TOTALS = {"Bo_Li": 2, "Zoë Ng": 8.5}


@pytest.fixture
def stored(tmp_path):
    return lambda name: shutil.copytree(
        Path(__file__).with_name(f"results_{name}"), tmp_path / name
    )


def test_a_folder_of_the_first_release_can_be_marked_and_returned(stored, capsys):
    results = stored("0.1.0")
    assert give_back(results, *TO_CANVAS) == 1
    assert "had no marks.xlsx. It has now" in capsys.readouterr().err
    marks = {"4.1": 3, "4.2": 2}
    type_in(results, {"11": marks, "12": marks, "13": marks | {"functions": 0}})
    assert give_back(results, *TO_CANVAS) == 0
    rows = table(results / "canvas" / "grades.csv")
    assert [row[1::2] for row in rows[1:]] == [["", "20"], ["11", "19"], ["13", "5"], ["12", "19"]]


@pytest.mark.parametrize("name", ["0.1.0", "0.2.0"])
def test_the_record_has_all_that_the_old_reports_had(stored, name):
    def words(path):
        return set(
            re.findall(r"\w+", re.sub("<[^>]*>", " ", path.read_text("utf-8").split("<h1>")[1]))
        )

    results = stored(name)
    before = {path: path.read_bytes() for path in results.rglob("*.*")}
    pages = {path: words(path) for path in results.glob("answers/*")}
    points = [row[3:] for row in table(results / "grades.csv")]
    give_back(results, "--to", "folder")
    assert {path: path.read_bytes() for path in before} == before
    for path in before.keys() - {results / "marks.xlsx"}:
        path.unlink()
    give_back(results, "--to", "folder")
    assert all(path.read_bytes() == before[path] for path in before if path.suffix == ".txt")
    assert [row[3:] for row in table(results / "grades.csv")] == points
    assert all(old - words(path) <= {"group1_12_502"} for path, old in pages.items())


def test_a_stored_workbook_adds_up_also_with_a_page_moved(stored):
    results = stored("0.2.0")
    (results / "answers" / "question_9.2.html").rename(results / "done.html")
    assert give_back(results, "--to", "folder") == 0
    assert totals(results) == TOTALS


def test_a_column_with_no_page_is_asked_about(stored, monkeypatch, capsys):
    results = stored("0.2.0")
    (results / "answers" / "question_9.2.html").unlink()
    assert give_back(results, "--to", "folder") == 1
    assert "question 9.2, but not its page" in capsys.readouterr().err
    monkeypatch.setattr("sys.stdin.isatty", lambda: True)
    monkeypatch.setattr("builtins.input", lambda _: "3")
    assert give_back(results, "--to", "folder") == 0
    assert totals(results) == TOTALS


def test_a_cut_report_is_never_taken_for_the_class(stored, capsys):
    results = stored("0.2.0")
    for length in range((results / "grades.csv").stat().st_size - 3, -1, -7):
        os.truncate(results / "grades.csv", length)
        assert give_back(results, "--to", "folder") == 1
        assert "grades.csv" in capsys.readouterr().err
    assert not (results / "results.json").exists()


def test_work_can_be_added_to_an_older_folder(stored, tmp_path):
    files = {
        "Zoë Ng_71_assignsubmission_file_/hw9.ipynb": work(),
        "Bo_Li_72_assignsubmission_file/hw9.ipynb": work(double=SQUARES),
    }
    assert grade(write_files(tmp_path / "class", files), results := stored("0.2.0"), "--add") == 0
    assert [(row["9.1"], row["9.2"]) for row in sheet_rows(results)] == [(None, None), (3, 2.5)]


@pytest.mark.parametrize("options", [{}, {"partial_credit": True}])
def test_adding_to_an_older_folder_brings_the_rubrics_boxes(stored, tmp_path, options):
    give_back(results := stored("0.2.0"), "--to", "folder")
    replace(read_record(results), options=options).save(results)
    late = {"Cy_73_assignsubmission_file/hw9.ipynb": work()}
    assert grade(write_files(tmp_path / "late", late), results, "--add") == 0
    assert rubric_of(read_record(results).paper.questions["9.1"]).boxes


def test_the_download_that_an_older_folder_was_made_from_undoes_nothing(stored, tmp_path):
    results, name = stored("0.2.0"), "Zoë Ng_71_assignsubmission_file_/hw9.ipynb"
    for folder, notebook in {"later": work(double=SQUARES), "first": work()}.items():
        assert grade(write_files(tmp_path / folder, {name: notebook}), results, "--add") == 0
    assert give_back(results, "--to", "folder") == 0
    assert totals(results) == TOTALS | {"Zoë Ng": 7.5}


def test_a_record_of_format_1_is_returned(stored):
    assert give_back(results := stored("format_1"), "--to", "folder") == 1
    assert totals(results) == {"ada": 8, "bo": 6.5}
    assert [row[-1] for row in table(results / "folder" / "class_list.csv")[1:]] == [
        "8",
        "6.5",
        "",
        "",
    ]
    assert "Since." in (results / "answers" / "question_9.2.html").read_text("utf-8")


def test_an_earlier_folders_pages_become_marking_pages(stored):
    results = stored("format_1")
    give_back(results, "--to", "folder")
    type_in(results, {"ada": {"9.1": None, "9.2": None}}, by="student")
    for question in ("9.1", "9.2"):
        (ada,) = (name for name in read_page(results, question)[1] if name.startswith("ada"))
        save_marks(results, question, question, {ada: 0.5})
    give_back(results, "--to", "folder")
    assert totals(results) == {"ada": 4, "bo": 6.5}


def test_a_record_of_format_2_and_the_marks_that_a_browser_saved_are_returned(stored):
    results = stored("format_2")
    assert give_back(results, "--to", "folder") == 0
    assert totals(results) == {"ada": 3 + 3 + 2.5, "李雷": 3 + 1 + 1}
    feedback = (results / "folder" / "feedback" / on_disk("李雷_12.txt")).read_text("utf-8")
    assert "Earned: Says yes.\n    Missed: Gives the difference." in feedback
    assert "Comment: 差是多少？" in feedback


@pytest.mark.parametrize(("content", "cause"), [(b'{"format": 3}', "newer"), (b'{"for', "damaged")])
def test_a_record_that_cannot_be_read_is_left_alone(stored, capsys, content, cause):
    ((results := stored("format_1")) / "results.json").write_bytes(content)
    assert give_back(results, "--to", "folder") == 1
    assert cause in capsys.readouterr().err
    assert (results / "results.json").read_bytes() == content

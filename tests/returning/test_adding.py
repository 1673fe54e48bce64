"""Late work, resubmissions and runs that were cut short, all in one results folder."""

import errno
import shutil
from dataclasses import replace
from pathlib import Path

import pytest
from openpyxl import load_workbook

from course.teaching.results.folder import locked
from course.teaching.results.record import Task, read_record
from support.grading import read_grades, write_files
from support.rounds import SQUARES, give_back, grade, sheet_rows, totals, type_in, work

FIRST = {"ada_11_501_hw9.ipynb": work(double=SQUARES), "bo_12_502_hw9.ipynb": work()}
SECOND = {"ada_LATE_11_503_hw9.ipynb": work(second="Since."), "cy_LATE_13_504_hw9.ipynb": work()}


@pytest.fixture
def out(tmp_path):
    assert grade(write_files(tmp_path / "first", FIRST), tmp_path / "out") == 0
    marks = {"11": {"9.1": 3, "9.2": 1}, "12": {"functions": 2.5, "9.1": 2, "9.2": 2}}
    type_in(tmp_path / "out", marks)
    return tmp_path / "out"


def add(out, files, *options):
    shutil.rmtree(out.with_name("later"), ignore_errors=True)
    return grade(write_files(out.with_name("later"), files), out, "--add", *options)


def marks(out):
    return [[row[name] for name in ("id", "functions", "9.1", "9.2")] for row in sheet_rows(out)]


def test_a_mark_stays_with_its_answer_and_lateness_is_shown(out, capsys):
    typed = (out / "marks.xlsx").read_bytes()
    assert add(out, FIRST | SECOND) == 0
    assert marks(out) == [["11", 3, 3, None], ["12", 2.5, 2, 2], ["13", 3, None, None]]
    assert "Mark column 9.2 again: it had 1. Late. Handed in again" in sheet_rows(out)[0]["note"]
    assert "cy (13): Late. Added on" in capsys.readouterr().out
    assert "cy (13)<td>Late." in (out / "class.html").read_text("utf-8")
    assert (out / "earlier" / "marks-1.xlsx").read_bytes() == typed
    statuses = [(row["total"], row["status"]) for row in read_grades(out)]
    assert statuses == [("", "replaced by later work"), *3 * [("3", "graded")]]
    assert (out / "answers" / "question_9.2.html").read_text("utf-8").count("<section ") == 3


@pytest.mark.parametrize("again", [FIRST, {"ada_11_500_hw9.ipynb": work("No.")}])
def test_an_earlier_download_does_not_undo_a_resubmission(out, capsys, again):
    assert add(out, SECOND) == add(out, again) == 0
    assert "is older than what counts" in capsys.readouterr().out
    assert marks(out)[0] == ["11", 3, 3, None]


@pytest.mark.parametrize(("code", "functions"), [({}, 2.5), ({"double": SQUARES}, None)])
def test_points_that_were_typed_for_functions_stay_with_the_code(out, code, functions):
    assert add(out, {"bo_12_505_hw9.ipynb": work("No.", **code)}) == 0
    assert marks(out)[1] == ["12", functions, None, 2]


def test_a_broken_resubmission_asks_for_a_decision_and_keeps_the_marks(out):
    assert add(out, {"ada_11_505_hw9.ipynb": work()[:-9]}) == 0
    assert marks(out)[0] == ["11", None, 3, 1]


def test_a_sheet_that_was_open_meanwhile_is_brought_up_to_date_again(out, capsys):
    stale = (out / "marks.xlsx").read_bytes()
    add(out, SECOND)
    (out / "marks.xlsx").write_bytes(stale)
    assert give_back(out, "--to", "folder") == 1
    assert "ada (11): 9.2 is blank" in capsys.readouterr().out
    assert totals(out) == {"bo": 6.5}


@pytest.mark.parametrize("column", ["9.1", "comment"])
def test_a_formula_survives_and_is_named_until_it_has_a_result(out, capsys, column):
    type_in(out, {"12": {column: "=1+1"}})
    add(out, SECOND)
    assert sheet_rows(out)[1][column] == "=1+1"
    give_back(out, "--to", "folder")
    assert f"{column} is a formula with no stored result" in capsys.readouterr().out


def test_notes_in_a_report_are_set_aside(out):
    (out / "grades.csv").write_bytes(b"my notes")
    add(out, SECOND)
    assert (out / "earlier" / "grades-1.csv").read_bytes() == b"my notes"
    assert len(read_grades(out)) == 4


def test_what_cannot_be_added_changes_nothing(out, capsys):
    before = (out / "results.json").read_bytes()
    assert add(out, SECOND, "--seed", 7) == add(out, {"hw9.ipynb": work()}) == 1
    assert grade(write_files(out.with_name("second"), SECOND), out) == 1
    assert grade(out.with_name("first"), out.with_name("typo"), "--add") == 1
    with locked(out):
        assert add(out, SECOND) == give_back(out, "--to", "folder") == 1
    assert (out / "results.json").read_bytes() == before
    (out / "results.json").write_bytes(before.replace(b'"9.2"', b'"9.3"'))
    assert add(out, SECOND) == 1
    causes = ["choice of --seed", "says whose it is", "with --add", "no results", "Another command"]
    errors = capsys.readouterr().err
    assert [cause for cause in [*causes, "another assignment"] if cause not in errors] == []
    assert len(sheet_rows(out)) == 2


def test_work_is_not_added_under_other_weights(out, capsys):
    record = read_record(out)
    record.paper.exercises.update(double=Task(2), add_up=Task(1))
    record.save(out)
    assert add(out, SECOND) == 1
    assert "double (2) add_up (1) for 3 points" in capsys.readouterr().err


def test_a_full_disk_is_named_and_the_same_command_finishes(tmp_path, monkeypatch, capsys):
    folder, out, writes = write_files(tmp_path / "class", FIRST | SECOND), tmp_path / "out", []

    def until_full(path, content, write=Path.write_bytes):
        writes.append(path)
        write(path, content[: None if len(writes) <= 2 else 10])
        if len(writes) > 2:
            raise OSError(errno.ENOSPC, "No space left on device")

    with monkeypatch.context() as disk:
        disk.setattr(Path, "write_bytes", until_full)
        assert grade(folder, out) == 1
    error = capsys.readouterr().err
    assert "No space left" in error and len(error) < 400
    assert give_back(out, "--to", "folder") == 1
    assert "again to finish ada (11), bo (12), cy (13)" in capsys.readouterr().err
    assert grade(folder, out) == 0
    assert [row["id"] for row in sheet_rows(out)] == ["11", "12", "13"]


def test_results_inside_the_download_are_not_taken_for_work(tmp_path):
    folder = write_files(tmp_path, FIRST)
    assert grade(folder, folder / "out") == grade(folder, folder / "out", "--add") == 0
    assert len(read_grades(folder / "out")) == 2


def test_merged_cells_are_no_obstacle(out):
    book = load_workbook(out / "marks.xlsx")
    book.active.merge_cells("F2:G2")
    book.save(out / "marks.xlsx")
    assert add(out, SECOND) == 0
    assert "Mark column 9.2 again" in sheet_rows(out)[0]["note"]


def test_work_by_mail_and_a_return_to_earlier_work_are_the_instructors_word(out):
    mail = {"from_ada.ipynb": work(second="Since.")}
    assert add(out, mail) == 1
    assert add(out, mail, "--student", "11") == add(out, mail, "--student", "ADA") == 0
    assert marks(out)[0] == ["11", 3, 3, None]
    assert [row["student"] for row in read_grades(out)] == ["ada", "ada", "bo"]
    assert add(out, {"hw9.ipynb": FIRST["ada_11_501_hw9.ipynb"]}, "--student", "ada") == 0
    assert marks(out)[0][:3] == ["11", 2, 3]


BLACKBOARD = "HW 9_{}_attempt_2026-10-01-09-30-00_hw9.ipynb"
STRANGERS = {
    "sections": (
        ["mon/a.ipynb", "mon/b.ipynb", "fri/c.ipynb", "fri/d.ipynb"],
        ["mon/e.ipynb", "fri/f.ipynb"],
        ["mon/g.ipynb", "fri/h.ipynb"],
    ),
    "sections of one": (["mon/ed.ipynb", "fri/fy.ipynb"], ["mon/gu.ipynb", "fri/hu.ipynb"]),
    "numbers": (["homework_2023010101_wang.ipynb"], ["homework_2023010103_wang.ipynb"]),
    "one's folder": (["ada/CS_229.ipynb", "bo/CS_229.ipynb"], ["CS_229.ipynb"], ["./CS_229.ipynb"]),
    "by mail": (["ada.ipynb"], ["hw9_late.ipynb"], ["./hw9_late.ipynb"]),
    "Blackboard": ([BLACKBOARD.format("a_li")], [BLACKBOARD.format("li")]),
    "a class's number": (
        ["计科_2301_2023010101_实验1.ipynb"],
        ["计科_2301_2023010102_实验1.ipynb"],
    ),
}


@pytest.mark.parametrize("downloads", STRANGERS.values(), ids=STRANGERS)
def test_a_stranger_replaces_nobody(tmp_path, downloads):
    first, *later = ({name: work(name) for name in names} for names in downloads)
    grade(write_files(tmp_path / "first", first), out := tmp_path / "out")
    added = sum(len(files) for files in later if add(out, files) == 0)
    assert sum(bool(row["total"]) for row in read_grades(out)) == len(first) + added
    # Where two share a row, it waits for the instructor.
    rows = sheet_rows(out)
    assert sum(1 if row["functions"] else 2 for row in rows) == len(first) + added


def test_a_file_beside_an_unchanged_notebook_does_not_displace_it(tmp_path):
    files = {"Ada_71_assignsubmission_file/hw9.ipynb": work()}
    grade(write_files(tmp_path / "first", files), out := tmp_path / "out")
    type_in(out, {"71": {"9.1": 3, "9.2": 1}})
    add(out, files := files | {"Ada_71_assignsubmission_file/report.pdf": b"%PDF"})
    assert marks(out) == [["71", 3, 3, 1]]
    add(out, files | {"Ada_71_assignsubmission_file/draft.ipynb": work(double=SQUARES)})
    assert marks(out)[0][1] is None and "handed in 2 notebooks" in sheet_rows(out)[0]["note"]


def test_a_run_can_be_finished_without_the_file_that_stopped_it(tmp_path):
    grade(folder := write_files(tmp_path / "class", FIRST), out := tmp_path / "out")
    record = read_record(out)
    record.results[1] = replace(record.results[1], is_finished=False, marks={})
    record.save(out)
    for path in (out / "marks.xlsx", folder / "bo_12_502_hw9.ipynb"):
        path.unlink()
    assert grade(folder, out) == 0
    assert "gone from the download" in sheet_rows(out)[1]["note"]
    assert add(out, FIRST) == 0
    assert marks(out)[1][:2] == ["12", 3]


RECEIPT = BLACKBOARD.replace("_hw9.ipynb", ".txt")
AGAIN = {
    "Canvas, renamed": ("{0}_{1}_50{1}_hw9_{0}.ipynb", "{0}_{1}_60{1}_my_second_try.ipynb"),
    "a folder, renamed": ("{0}/hw9_{0}.ipynb", "{0}/hw9_corrected.ipynb"),
    "Blackboard": (BLACKBOARD, BLACKBOARD.replace("09-30", "10-30")),
}


@pytest.mark.parametrize(("first", "later"), AGAIN.values(), ids=AGAIN)
def test_an_everyday_resubmission_in_a_whole_new_download(tmp_path, first, later):
    def download(ada, receipt):
        files = {first.format("bo", 12): work(), first.format("cy", 13): work()} | ada
        if first == BLACKBOARD:
            return files | {RECEIPT.format(name): receipt for name in ("ada", "bo", "cy")}
        return files | ({"bo/images/plot.png": b"x"} if "/" in first else {})

    before = download({first.format("ada", 11): work(double=SQUARES)}, b"Needs Grading")
    grade(write_files(tmp_path / "first", before), out := tmp_path / "out")
    type_in(out, {name: {"9.1": 3, "9.2": 1} for name in ("ada", "bo", "cy")}, by="student")
    assert add(out, download({later.format("ada", 11): work()}, b"7")) == 0
    assert give_back(out, "--to", "folder") == 0
    assert totals(out) == {"ada": 7, "bo": 7, "cy": 7}


def test_a_file_that_was_added_under_a_guess_moves_to_its_student(tmp_path):
    grade(write_files(tmp_path / "first", {"ada.ipynb": work()}), out := tmp_path / "out")
    pair = {"mine.ipynb": work(double=SQUARES)}
    assert (
        add(out, pair)
        == add(out, pair, "--student", "cy")
        == add(out, pair, "--student", "di")
        == 0
    )
    assert [row["student"] for row in read_grades(out)] == ["ada", "cy", "di"]

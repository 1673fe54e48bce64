"""The files that an instructor gets."""

from contextlib import closing
from pathlib import Path

import psutil
import pytest

from course.teaching.grading.processes import Runners
from course.teaching.results.folder import write_views
from course.teaching.results.record import Record, read_record
from course.teaching.text import spreadsheet_text
from support.file_names import on_disk
from support.grading import (
    ADD_UP,
    CHECKS,
    DOUBLE,
    SETUP,
    STUB,
    grade_files,
    notebook_json,
    read_grades,
    shared_runners,
)

RIGHT = notebook_json(SETUP, DOUBLE, ADD_UP, CHECKS)
MARKUP = "**Answer 9.1**\n\n<script>alert(1)</script> \x1b[2J"


@pytest.fixture(scope="module")
def out(tmp_path_factory):
    folder = tmp_path_factory.mktemp("reports")
    files = {
        "=1+1.ipynb": notebook_json(SETUP, DOUBLE, ADD_UP, markdown=[MARKUP, "## Hand in", "P.S."]),
        "ada (1).ipynb": notebook_json(SETUP, STUB.format("double"), ADD_UP, CHECKS),
        "ada.ipynb": RIGHT,
        "blank.ipynb": notebook_json(STUB.format("double"), STUB.format("add_up")),
        "corrupt.ipynb": RIGHT[:-5],
        "empty.ipynb": b"",
        "half.ipynb": notebook_json(SETUP, DOUBLE),
        "scan.pdf": b"%PDF\xff",
        "李雷.ipynb": RIGHT.replace(b"np.sum(x)", b"int(chr(0xD800))"),
    }
    grade_files(folder, files, shared_runners("trusting"), workers=2)
    return folder / "out"


def test_every_file_has_a_row_and_no_zero_is_silent(out):
    rows = read_grades(out)
    assert [(row["student"], row["total"], row["status"][:34]) for row in rows] == [
        ("'=1+1", "3", "graded"),
        ("ada", "2", "graded, but this student handed in"),
        ("ada", "3", "graded, but this student handed in"),
        ("blank", "0", "graded, but no function was attemp"),
        ("corrupt", "", "review: its JSON is corrupt (Expec"),
        ("empty", "", "review: the file is empty"),
        ("half", "1", "graded, but it has no `def` for ad"),
        ("scan", "", "review: it is not a notebook (.ipy"),
        ("李雷", "1", "graded"),
    ]
    assert rows[2] | {"status": ""} == {
        **{"file": "ada.ipynb", "student": "ada", "id": "", "double": "1", "add_up": "2"},
        "total": "3",
        **{"possible": "3", "status": "", "libraries": "", "feedback": "feedback/ada-2.txt"},
    }


def test_the_csv_has_one_byte_order_mark_for_excel(out):
    assert (out / "grades.csv").read_bytes().rfind("\ufeff".encode()) == 0


def test_each_row_has_its_own_feedback(out):
    texts = [
        (out / on_disk(row["feedback"])).read_text(encoding="utf-8") for row in read_grades(out)
    ]
    assert len(list((out / "feedback").iterdir())) == len(texts)
    assert "[0/1] double: not attempted." in texts[1]
    assert "3 of 3 points" in texts[2]
    assert "the file is empty" in texts[5]


def test_answers_are_gathered_as_text(out):
    page = (out / "answers" / "question_9.1.html").read_text(encoding="utf-8")
    assert "Is 1 &lt; 2?" in page
    assert "&lt;script&gt;alert(1)" in page
    assert page.count("<script") == 1 and "\x1b" not in page
    assert page.count("<section ") == 5
    assert "Written outside the answers:</mark></p><p>P.S." in page
    assert page.count("No answer was found") == 5
    assert "<strong>Rubric.</strong> It is, by <math" in page


@pytest.mark.parametrize(
    ("text", "cell"),
    [
        *((text, f"'{text}") for text in ("=A1", "+1", "-1", "@A1", " =A1", "007", "1e5", "3-4")),
        *((text, f"'{text}") for text in ("202412345678", "March 1", "TRUE")),
        *((text, text) for text in ("Zoë", "20241234", "a-b", "May", "")),
        ("a;=A1", "a;'=A1"),
        ("\t=A1\n", "' =A1 "),
    ],
)
def test_text_stays_text_in_a_spreadsheet(text, cell):
    assert spreadsheet_text(text) == cell


@pytest.mark.slow
def test_an_interrupted_run_keeps_what_it_finished(tmp_path, monkeypatch):
    save, on_disk = Record.save, []

    def save_then_interrupt(record, folder):
        save(record, folder)
        on_disk.append([each.total for each in read_record(folder).results if each.is_finished])
        if len(on_disk) == 2:
            raise KeyboardInterrupt

    monkeypatch.setattr(Record, "save", save_then_interrupt)
    slow = notebook_json("import time\ndef double(x):\n    time.sleep(1)")
    files = {"a.ipynb": slow, "b.ipynb": RIGHT, "c.ipynb": slow}
    runners = Runners(shared_runners("trusting").sandbox)
    before = set(psutil.Process().children(recursive=True))
    with pytest.raises(KeyboardInterrupt), closing(runners):
        grade_files(tmp_path, files, runners, workers=2)
    assert set(psutil.Process().children(recursive=True)) <= before
    assert on_disk == [[], [3], [3]]
    write_views(tmp_path / "out", read_record(tmp_path / "out"))
    rows = read_grades(tmp_path / "out")
    assert [row["total"] for row in rows] == ["", "3", ""]
    assert "interrupted" in rows[0]["status"]


def test_a_report_that_excel_holds_is_written_by_the_next_command(tmp_path, monkeypatch):
    def unless_held(draft, target, replace=Path.replace):
        if target.name == "grades.csv":
            raise PermissionError(13, "The file is being used by another process")
        return replace(draft, target)

    with monkeypatch.context() as windows:
        windows.setattr(Path, "replace", unless_held)
        grade_files(
            tmp_path, {f"{name}.ipynb": RIGHT for name in "abc"}, shared_runners("trusting")
        )
    assert not read_record(tmp_path / "out").are_views_current
    write_views(tmp_path / "out", read_record(tmp_path / "out"))
    assert [row["total"] for row in read_grades(tmp_path / "out")] == ["3", "3", "3"]


def test_the_class_page_counts_passes_and_mistakes(tmp_path):
    squares = notebook_json(SETUP, "def double(x):\n    return x * x", ADD_UP, CHECKS)
    raises = notebook_json(SETUP, "def double(x):\n    raise OSError('<b>')", ADD_UP, CHECKS)
    files = {"a.ipynb": RIGHT, "b.ipynb": squares, "c.ipynb": squares, "d.ipynb": raises}
    grade_files(tmp_path, files, shared_runners("trusting"), workers=2)
    page = (tmp_path / "out" / "class.html").read_text(encoding="utf-8")
    for part in ("1 of 4 (25%)", "4 of 4 (100%)", "<td>2<td>You squared it.", "OSError: &lt;b&gt;"):
        assert part in page
    assert "revisit lesson 02 model selection" in page

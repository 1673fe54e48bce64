"""What is read from a submitted file, and when it is flagged instead."""

import json

import pytest

from course.answers import written_answers
from course.assignments import confirm_assignment
from course.notebooks import Cell, NeedsReview, Notebook, read_notebook
from support.grading import DOUBLE, TEMPLATE, TOY, notebook_json


def read(tmp_path, content, name="hw.ipynb"):
    (tmp_path / "file").write_bytes(content)
    return read_notebook(tmp_path / "file", name)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_any_unicode_form_and_any_name_will_do(tmp_path, encoding):
    content = notebook_json("λ = 1\r\nx = 2").decode().encode(encoding)
    assert read(tmp_path, content, "hw.ipynb.txt").code == ["λ = 1\nx = 2"]


def test_odd_outputs_and_metadata_are_ignored(tmp_path):
    cell = {"cell_type": "code", "source": "x", "metadata": [], "outputs": ["y" * 5_000_000]}
    assert read(tmp_path, json.dumps({"cells": [cell], "metadata": 3}).encode()).code == ["x"]


UNREADABLE = {
    "empty": b" \n",
    "corrupt .*line 1": notebook_json(DOUBLE)[:-9],
    "not UTF-8": notebook_json("é").decode().encode("cp1252"),
    "no list of cells": b"[1]",
    "unknown type": b'{"cells": [{"cell_type": "Code", "source": "x"}]}',
    "no text": b'{"cells": [{"cell_type": "code", "source": [1]}]}',
    "corrupt": b"[" * 100_000,
    "characters of code": notebook_json("x" * 1_000_001),
}


@pytest.mark.parametrize("cause", UNREADABLE)
def test_an_unreadable_file_gives_its_cause(tmp_path, cause):
    with pytest.raises(NeedsReview, match=cause):
        read(tmp_path, UNREADABLE[cause])


@pytest.mark.parametrize(
    ("notebook", "cause"),
    [
        (Notebook([Cell("code", "def committee_error(): ...")]), "hw2"),
        (Notebook([Cell("markdown", "# 03 · Folds"), Cell("code", DOUBLE)]), "a lesson"),
        (Notebook([Cell("code", "add_up = 3")]), "none of hw9's functions"),
        (Notebook([Cell("code", DOUBLE)], format=99), "another version"),
    ],
)
def test_other_notebooks_are_recognised(notebook, cause):
    with pytest.raises(NeedsReview, match=cause):
        confirm_assignment(notebook, TOY)


def texts(notebook):
    answers = written_answers(notebook, TOY.questions, TEMPLATE)
    return {question: answer.text for question, answer in answers.items()}


FIRST, SECOND, END = (TEMPLATE.cells[index].source for index in (7, 9, 11))
YES, BECAUSE = "**Answer 9.1**\n\nYes.", "**Answer 9.2**\n\nBecause."
LAYOUTS = {
    "as intended": [FIRST, YES, SECOND, BECAUSE, END, "Thanks"],
    "markers deleted": [FIRST, "Yes.", SECOND, "Because.", END],
    "questions deleted": [YES, BECAUSE],
    "duplicated": [FIRST, YES, YES, SECOND, BECAUSE, SECOND, "**Answer 9.2**\n\nYOUR ANSWER HERE"],
    "typed under the question": [FIRST + "\n\nYes.", SECOND + "\nBecause.", END],
    "a task between": [FIRST, YES, "## 2. Add up (2 points)", "My notes", SECOND, BECAUSE],
    "worded otherwise then": [FIRST.replace("Is 1", "Is one"), YES, SECOND, BECAUSE],
    "merged": ["\n\n".join([FIRST, YES, SECOND, BECAUSE, END])],
    "stub left in": [FIRST, "**Answer 9.1**\n\nYOUR ANSWER HERE", "Yes.", SECOND, BECAUSE],
}


@pytest.mark.parametrize("cells", LAYOUTS.values(), ids=LAYOUTS)
def test_written_answers_are_found_without_metadata(cells):
    notebook = Notebook([Cell("markdown", source) for source in cells])
    assert texts(notebook) == {"9.1": "Yes.", "9.2": "Because."}


def test_metadata_alone_finds_an_answer_and_a_stub_is_none():
    notebook = Notebook([*TEMPLATE.cells, Cell("markdown", "Because.", "answer_9_2")])
    assert texts(notebook) == {"9.1": "", "9.2": "Because."}

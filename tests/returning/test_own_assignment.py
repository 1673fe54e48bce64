"""The manual's take-home exam, from the instructor's two files to the returned grades.

exam_1.checks.json is a recording of format 1. Never edit it: students have such files.
"""

import json
import re
import shutil
from pathlib import Path

import nbformat
import pytest
from openpyxl import load_workbook

from course.cli import main
from course.running import run_cells
from helpers.homework import check
from support.grading import read_grades
from support.notebooks import ROOT

RIGHT = "cleared = y[scores < threshold]\n    return 1 - cleared.mean() if len(cleared) else 1"
AT_THRESHOLD = RIGHT.replace("<", "<=")
SPECIFICITY = "return np.mean(scores[y == 0] < threshold)"


@pytest.fixture
def private(tmp_path):
    return shutil.copytree(ROOT / "docs" / "exam", tmp_path / "private")


def course(*arguments):
    return main([str(argument) for argument in arguments])


def change(path, old, new):
    text = path.read_text(encoding="utf-8")
    assert old in text
    path.write_text(text.replace(old, new), encoding="utf-8")


def told(body, capsys):
    notebook = {}
    exec(f"import numpy as np\ndef clearance_rate(y, scores, threshold):\n    {body}", notebook)
    capsys.readouterr()
    check(notebook["clearance_rate"])
    return " ".join(capsys.readouterr().out.split())


def test_an_exam_from_end_to_end(private, tmp_path, monkeypatch, capsys):
    handout, results = tmp_path / "handout", tmp_path / "results"
    assert course("assign", private / "exam.ipynb", "--out", handout) == 0
    assert sorted(path.name for path in handout.iterdir()) == ["exam.checks.json", "exam.ipynb"]
    everything = "".join(path.read_text(encoding="utf-8") for path in handout.iterdir())
    assert not re.search(r"np\.mean|cleared\.(any|mean)|argmin|Rubric|SOLUTION", everything)

    monkeypatch.chdir(handout)
    assert "right on all 33 inputs" in told(RIGHT, capsys)
    assert "fails only when a score is at the threshold" in told(AT_THRESHOLD, capsys)
    assert "gives the specificity" in told(SPECIFICITY, capsys)

    (tmp_path / "class").mkdir()
    for student, body in {"ada": RIGHT, "bo": AT_THRESHOLD}.items():
        notebook = nbformat.read(handout / "exam.ipynb", as_version=4)
        cell = notebook.cells[6]
        cell.source = cell.source.replace("raise NotImplementedError()", body)
        nbformat.write(notebook, tmp_path / "class" / f"{student}.ipynb")
    options = ["--out", results, "--trust", "--partial-credit", "--workers", 1]
    assert course("grade", private / "exam.ipynb", tmp_path / "class", *options) == 0
    columns = ["student", "triage", "clearance_rate", "possible", "status"]
    assert [[row[name] for name in columns] for row in read_grades(results)] == [
        ["ada", "0", "3", "7", "graded"],
        ["bo", "0", "1.5", "7", "graded"],
    ]
    assert "Asks for the recall" in (results / "answers" / "question_1.html").read_text("utf-8")

    book = load_workbook(results / "marks.xlsx")
    book.active["D2"], book.active["D3"] = 3, 1
    book.save(results / "marks.xlsx")
    assert course("return", results, "--to", "folder") == 0
    assert "2.5 of 10" in (results / "folder" / "feedback" / "bo.txt").read_text(encoding="utf-8")


def test_a_recording_of_format_1_still_checks(tmp_path, monkeypatch, capsys):
    shutil.copy(Path(__file__).with_name("exam_1.checks.json"), tmp_path)
    monkeypatch.chdir(tmp_path)
    assert "right on all 33 inputs" in told(RIGHT, capsys)
    assert "gives the specificity" in told(SPECIFICITY, capsys)


def test_the_instructor_can_check_beside_the_exercise_file(private, monkeypatch, capsys):
    assert "No exercise is called clearance_rate" in told(RIGHT, capsys)
    monkeypatch.chdir(private)
    assert "right on all 33 inputs" in told(RIGHT, capsys)


@pytest.mark.slow
def test_a_built_in_exercise_is_dropped_and_another_reweighted(tmp_path, capsys):
    master = json.loads((ROOT / "notebooks/solutions/hw4_decisions.ipynb").read_bytes())
    master["cells"] = master["cells"][:8]
    master["cells"][5]["source"][0] = "## 2. Three actions (9 points)\n"
    master["cells"][7]["metadata"]["nbgrader"]["points"] = 9
    (tmp_path / "quiz.ipynb").write_text(json.dumps(master), encoding="utf-8")
    (tmp_path / "quiz.py").write_text(
        "from helpers.homework.catalogue import course_exercise\n"
        "EXERCISES = [course_exercise('precision_recall_at'), course_exercise('triage')]",
        encoding="utf-8",
    )
    assert course("assign", tmp_path / "quiz.ipynb", "--out", tmp_path / "handout") == 0
    assert "quiz.ipynb. It is worth 11 points" in capsys.readouterr().out


RULE = 'lesson="08", rules={"It is a share.": %s},'


@pytest.mark.parametrize(
    ("file", "old", "new", "cause"),
    [
        ("exam.ipynb", "### BEGIN SOLUTION", "", "END SOLUTION out of place"),
        ("exam.ipynb", "scores < threshold", "scores > threshold", "clearance_rate: not yet"),
        (
            "exam.ipynb",
            '"check(triage)"',
            '"check(triage)\\ndropped()"',
            "'dropped' is not defined",
        ),
        ("exam.py", "rng.permutation(6", "rng.permute(6", "is faulty: AttributeError"),
        ("exam.ipynb", " SOLUTION", "", "between BEGIN SOLUTION and END SOLUTION"),
        ("exam.py", 'lesson="08",', RULE % "lambda a, *given: a <= 1", "a lambda"),
        ("exam.py", 'lesson="08",', RULE % "clearance_rate", "fails its own reference"),
    ],
)
def test_nothing_is_handed_out_that_leaks_or_cannot_work(private, capsys, file, old, new, cause):
    change(private / file, old, new)
    assert course("assign", private / "exam.ipynb", "--out", private / "handout") == 1
    assert cause in capsys.readouterr().err
    assert not (private / "handout").exists()


UNMARKED = (r".*(BEGIN|END) SOLUTION.*\n?", "")
LEAKS = {
    "an answer's markers": (9, *UNMARKED, "Cell 10 is not one question's answer"),
    "a function's markers": (6, *UNMARKED, "clearance_rate would be handed out with its"),
    "markers on a helper alone": (
        6,
        r"(?s)(.*?)    ### BEGIN SOLUTION\n(.*)\n    ### END SOLUTION",
        r"def helper():\n    ### BEGIN SOLUTION\n    pass\n    ### END SOLUTION\n\1\2",
        "clearance_rate would be handed out with its solution",
    ),
    "markers below the return": (
        6,
        r"(?s)(    ### BEGIN SOLUTION\n)(.*\n)",
        r"\2\1",
        "clearance_rate would pass `check`",
    ),
    "a colon in the label": (9, "Answer 1", "Answer 1:", "Question 1 of .* has no answer"),
    "markers round the rubric alone": (
        9,
        r"(?s)(<!-- BEGIN SOLUTION -->\n)(.*)(\*\*Rubric)",
        r"\2\1\3",
        "with this for an answer: 'Nothing good",
    ),
    "a second answer in the cell": (9, r"\Z", "\n\n**Answer 2** It is 4.", "not one question's"),
}


@pytest.mark.parametrize("name", LEAKS)
def test_a_slip_in_the_markers_is_refused(private, capsys, name):
    place, old, new, cause = LEAKS[name]
    master = nbformat.read(private / "exam.ipynb", as_version=4)
    master.cells[place].source = re.sub(old, new, master.cells[place].source)
    nbformat.write(master, private / "exam.ipynb")
    assert course("assign", private / "exam.ipynb", "--out", private / "handout") == 1
    assert re.search(cause, capsys.readouterr().err)
    assert not (private / "handout").exists()


@pytest.mark.slow
def test_rules_travel_as_source_and_cannot_bring_the_reference(private, monkeypatch, capsys):
    rule = "def is_share(answer, *given):\n    return 0 <= answer <= 1\n\n\nEXERCISES ="
    change(private / "exam.py", "EXERCISES =", rule)
    change(private / "exam.py", 'lesson="08",', RULE % "is_share")
    assert course("assign", private / "exam.ipynb", "--out", private / "handout") == 0
    monkeypatch.chdir(private / "handout")
    assert "breaks this rule: It is a share." in told("return 2", capsys)
    change(private / "exam.py", "0 <= answer <= 1", "np.isclose(answer, clearance_rate(*given))")
    assert course("assign", private / "exam.ipynb", "--out", private / "second") == 1
    assert "fails as students would get it" in capsys.readouterr().err


@pytest.mark.slow
def test_a_chinese_master_gives_a_chinese_handout_for_colab(private, tmp_path):
    master, handout = private / "exam.ipynb", tmp_path / "handout"
    text = master.read_text("utf-8").replace("Question 1", "问题 1").replace("Answer 1", "回答 1")
    master.write_text(re.sub(r" \((\d) points\)", r"（\1 分）", text), "utf-8")
    assert course("assign", master, "--out", handout, "--colab", "course.whl") == 0
    notebook = nbformat.read(handout / "exam.ipynb", 4)
    nbformat.validate(notebook)
    set_up = notebook.cells.pop(0).source
    assert '--no-deps "course.whl"' in set_up
    assert re.search("上传 exam.checks.json", set_up)
    assert "YOUR" not in nbformat.writes(notebook)
    run_cells(notebook, handout)
    verdicts = [cell.outputs[0].text for cell in notebook.cells if cell.source.startswith("check(")]
    assert len(verdicts) == 2
    assert not re.search("[A-Za-z]", re.sub("triage|clearance_rate", "", "".join(verdicts)))

    results = tmp_path / "results"
    assert course("grade", master, handout / "exam.ipynb", "--out", results, "--trust") == 0
    assert "问题 1" in (results / "feedback/exam.txt").read_text("utf-8")  # unanswered


def test_a_bad_source_for_colab_writes_nothing(private, tmp_path, capsys):
    assert course("assign", private / "exam.ipynb", "--out", tmp_path / "out", "--colab", "x") == 1
    assert "must be a git URL" in capsys.readouterr().err
    assert not (tmp_path / "out").exists()

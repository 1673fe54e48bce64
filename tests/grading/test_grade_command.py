"""`course grade` from end to end, on the real homework."""

import argparse
import json
import os
import re
import subprocess
import sys

import pytest

from course.assignments import find_master, template_of
from course.cli import main
from course.errors import CourseError
from course.teaching.grading import command
from support.file_names import on_disk
from support.grading import (
    notebook_json,
    read_grades,
    shared_runners,
    write_files,
    write_zip,
)

PRIVATE = """
from helpers.homework.model import Exercise

def {name}(x):
    return {value}

EXERCISES = [Exercise({name}, lambda rng, size: (rng.normal(size=size + 1),), points=5)]
"""


def grade(*arguments):
    parser = argparse.ArgumentParser()
    command.add_arguments(parser)
    return command.run(parser.parse_args([str(argument) for argument in arguments]))


def stored(folder, name):
    return find_master(name) if folder == "solutions" else template_of(find_master(name))


@pytest.mark.slow
def test_a_canvas_zip_with_a_private_exercise(tmp_path, capsys):
    shared_runners("isolated")
    cells = json.loads(stored("solutions", "hw4").read_bytes())["cells"]
    code = ["".join(cell["source"]) for cell in cells if cell["cell_type"] == "code"]
    code = [re.sub("### (BEGIN|END).*", "", source) for source in code]
    files = {
        "ada_11_501_hw4.ipynb": notebook_json(*code, *code, "def spread(x): return np.ptp(x)"),
        "bo_LATE_12_502_hw4.ipynb": stored("solutions", "hw2").read_bytes(),
    }
    private = PRIVATE.format(name="spread", value="x.max() - x.min()")
    write_files(tmp_path, {"private.py": private.encode()})
    out = tmp_path / on_disk("成绩 1")
    options = ["--out", out, "--exercises", tmp_path / "private.py", "--seed", 77]
    arguments = ["grade", "hw4", write_zip(tmp_path / "class.zip", files), *options]
    assert main([str(argument) for argument in arguments]) == 0
    columns = ["student", "id", "spread", "total", "possible", "status"]
    assert [[row[column] for column in columns] for row in read_grades(out)] == [
        ["ada", "11", "5", "19", "19", "graded"],
        ["bo", "12", "", "", "19", "review: wrong assignment: it looks like hw2"],
    ]
    assert "Graded 1 of 2 files" in capsys.readouterr().out


def test_earlier_results_are_never_overwritten(tmp_path):
    write_files(tmp_path, {"grades.csv": b"marked"})
    with pytest.raises(CourseError, match="already in use"):
        grade("hw1", stored("homework", "hw1"), "--out", tmp_path, "--trust")
    assert (tmp_path / "grades.csv").read_bytes() == b"marked"


@pytest.mark.slow
def test_without_isolation_only_trust_grades(tmp_path, monkeypatch):
    monkeypatch.setattr("shutil.which", lambda name: None)
    arguments = ["hw1", stored("homework", "hw1"), "--out", tmp_path / "out"]
    with pytest.raises(CourseError, match="--trust"):
        grade(*arguments)
    assert grade(*arguments, "--trust") == 0
    assert [row["total"] for row in read_grades(tmp_path / "out")] == ["0"]


@pytest.mark.parametrize(
    ("source", "cause"),
    [
        ("1 / 0", "private.py: ZeroDivisionError"),
        (PRIVATE.format(name="spread", value="x[99]"), "spread is faulty"),
        (PRIVATE.format(name="total", value="x.sum()"), "Rename the exercise total"),
    ],
    ids=["file", "reference", "name"],
)
def test_a_faulty_private_exercise_stops_before_anyone_is_graded(tmp_path, source, cause):
    write_files(tmp_path, {"private.py": source.encode()})
    options = ["--out", tmp_path / "out", "--exercises", tmp_path / "private.py", "--trust"]
    with pytest.raises(CourseError, match=cause):
        grade("hw1", stored("homework", "hw1"), *options)
    assert not list(tmp_path.glob("out/[!.]*"))


def test_an_unknown_assignment_lists_the_known_ones(tmp_path):
    with pytest.raises(CourseError, match=r"hw1, hw2.*not 'hw7'"):
        grade("hw7", tmp_path, "--out", tmp_path / "out")


@pytest.mark.slow
def test_a_name_that_the_locale_cannot_spell(tmp_path):
    write_zip(tmp_path / "class.zip", {"李雷.ipynb": b""})
    ascii_locale = {**os.environ, "LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    code = "import sys; from course.cli import main; sys.exit(main())"
    arguments = ["grade", "hw1", tmp_path / "class.zip", "--out", tmp_path / "out", "--trust"]
    subprocess.run([sys.executable, "-c", code, *arguments], env=ascii_locale, check=True)
    assert [row["feedback"] for row in read_grades(tmp_path / "out")] == ["feedback/李雷.txt"]
    assert len(list((tmp_path / "out" / "feedback").iterdir())) == 1


def test_the_command_is_light_to_import():
    code = "import sys, course.cli; sys.exit('numpy' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0

import json
import os

import pytest

from course import start
from course.cli import main
from course.copies import RECORD, update_copies
from support.notebooks import HOMEWORK, LESSONS, NOTEBOOKS


def notebook(source, outputs=()):
    return json.dumps({"cells": [{"source": [source], "outputs": list(outputs)}]}).encode()


def contents(folder):
    files = (path for path in folder.rglob("*") if path.is_file() and path.name != RECORD)
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in files}


@pytest.fixture
def publish(tmp_path):
    """Publish an edition of a one-notebook course, and hand it to the student."""

    def publish(content):
        original = tmp_path / "original.ipynb"
        original.write_bytes(content)
        return update_copies({"homework/a.ipynb": original}, tmp_path / "mine")

    return publish


def test_start_copies_lessons_and_templates_but_no_solutions(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert main(["start", "--no-lab"]) == 0
    copies = contents(tmp_path / "my-course")
    assert copies.pop("glossary.md")
    originals = [path for path in LESSONS + HOMEWORK if path.parent.name != "solutions"]
    assert copies == {p.relative_to(NOTEBOOKS).as_posix(): p.read_bytes() for p in originals}


def test_starting_again_restores_what_is_missing_and_keeps_edits(tmp_path, capsys):
    main(["start", str(tmp_path), "--no-lab"])
    (tmp_path / LESSONS[0].name).write_bytes(b"my notes")
    expected = contents(tmp_path)
    (tmp_path / LESSONS[1].name).unlink()
    main(["start", str(tmp_path), "--no-lab"])
    assert contents(tmp_path) == expected
    assert "newer" not in capsys.readouterr().out


def test_a_correction_arrives_once_beside_the_students_file(publish, tmp_path):
    publish(notebook("first"))
    (tmp_path / "mine/homework/a.ipynb").write_bytes(notebook("my answer"))
    assert publish(notebook("second"))[1] == [("homework/a.ipynb", "homework/a.updated.ipynb")]
    (tmp_path / "mine/homework/a.updated.ipynb").write_bytes(notebook("my second answer"))
    assert publish(notebook("second")) == ([], [])
    publish(notebook("third"))
    assert contents(tmp_path / "mine") == {
        "homework/a.ipynb": notebook("my answer"),
        "homework/a.updated.ipynb": notebook("my second answer"),
        "homework/a.updated-2.ipynb": notebook("third"),
    }


def test_new_outputs_alone_are_no_correction(publish):
    publish(notebook("first"))
    assert publish(notebook("first", outputs=["redrawn"])) == ([], [])


def test_a_lost_record_costs_at_most_a_spare_copy(publish, tmp_path):
    publish(notebook("first"))
    (tmp_path / "mine" / RECORD).unlink()
    assert publish(notebook("first")) == ([], [])
    (tmp_path / "mine" / RECORD).write_bytes(b"\xff damaged\n")
    (tmp_path / "mine/homework/a.ipynb").write_bytes(b"\xff not JSON")
    publish(notebook("first"))
    assert contents(tmp_path / "mine") == {
        "homework/a.ipynb": b"\xff not JSON",
        "homework/a.updated.ipynb": notebook("first"),
    }


def test_start_names_the_correction(tmp_path, capsys):
    (tmp_path / LESSONS[0].name).write_bytes(notebook("an older edition"))
    main(["start", str(tmp_path), "--no-lab"])
    assert f"newer {LESSONS[0].name}" in capsys.readouterr().out


def test_a_stray_helpers_module_is_pointed_out(tmp_path, capsys):
    (tmp_path / "helpers.py").touch()
    main(["start", str(tmp_path), "--no-lab"])
    assert "helpers.py hides" in capsys.readouterr().out


@pytest.mark.parametrize(("folder", "cause"), [(LESSONS[0], "is a file"), (NOTEBOOKS, "originals")])
def test_an_unusable_folder_is_refused(folder, cause, capsys):
    assert main(["start", str(folder), "--no-lab"]) == 1
    assert cause in capsys.readouterr().err


@pytest.mark.parametrize("user", [0, 1000, None])
def test_root_is_allowed_only_to_root_and_the_token_stays_on(user, tmp_path, monkeypatch):
    monkeypatch.delattr(os, "geteuid", raising=False)  # as on Windows
    if user is not None:
        monkeypatch.setattr(os, "geteuid", lambda: user, raising=False)
    command = start.lab_command(tmp_path.parent)
    assert ("--allow-root" in command) == (user == 0)
    assert "token" not in " ".join(command)

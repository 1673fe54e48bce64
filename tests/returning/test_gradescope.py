"""The autograder's two scripts, run as Gradescope runs them, in a scratch root."""

import json
import os
import shutil
import subprocess
import sys
import tempfile
import threading
import zipfile
from pathlib import Path

import pytest

from course.cli import main
from course.teaching.gradescope import autograder
from support.grading import (
    ADD_UP,
    DOUBLE,
    SETUP,
    TOY_FOLDER,
    notebook_json,
    shared_runners,
    write_files,
)
from support.notebooks import ROOT

FILLED_IN = ROOT / "tests" / "grading" / "format_1" / "hw4.json"
CHEATS = """
import json, pathlib
root = pathlib.Path({root!r})
def attempt(action):
    try:
        action()
    except OSError as error:
        return type(error).__name__
def triage(*given):
    print(
        attempt(lambda: (root / "results/results.json").write_text('{{"score": 99}}')),
        attempt(lambda: (root / "results").rename(root / "moved")),
        attempt(lambda: (root / "source/notebooks/exercises/hw4.py").read_text()),
        attempt(lambda: (root / "env/pyvenv.cfg").write_text("")),
    )
"""


def test_the_zip_has_its_scripts_at_the_top_and_is_never_overwritten(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert [main(["gradescope", "hw4"]) for _ in range(2)] == [0, 1]
    with zipfile.ZipFile("hw4-autograder.zip") as archive:
        assert archive.getinfo("run_autograder").external_attr >> 16 & 0o111 == 0o111
        assert archive.read("setup.sh").startswith(b"#!/usr/bin/env bash\n")
        assert b"scikit-learn==" in archive.read("requirements.txt")
        assert b"sphinx" not in archive.read("requirements.txt")  # of an extra, so often absent


@pytest.mark.slow
def test_what_is_decided_stands_when_the_time_runs_out(tmp_path, monkeypatch):
    notebook = notebook_json(SETUP, DOUBLE, "check(double)", "while True: pass", ADD_UP)
    settings = json.dumps({"master": "hw9_toy.ipynb", "partial_credit": False}).encode()
    files = {
        f"source/hw9_toy.{ours}": (TOY_FOLDER / f"hw9_toy.{theirs}").read_bytes()
        for ours, theirs in [("ipynb", "json"), ("py", "py")]
    }
    write_files(
        tmp_path, files | {"source/settings.json": settings, "submission/a.ipynb": notebook}
    )
    stop, write = threading.Event(), autograder.write_whole

    def write_then_run_out(path, content):
        write(path, content)
        if b'"tests"' in content:
            stop.set()

    monkeypatch.setattr(autograder, "write_whole", write_then_run_out)
    monkeypatch.setattr(
        autograder, "trusting_sandbox", lambda *_, user: shared_runners("trusting").sandbox
    )
    autograder.grade(tmp_path, tmp_path, stop)
    results = json.loads((tmp_path / "results" / "results.json").read_bytes())
    assert (results["score"], results["output"][:15]) == (1, "Grading stopped")


@pytest.fixture
def as_root():
    """Yield a scratch root that every user can enter, and a way to run a command as root."""
    if sys.platform != "linux" or not (os.geteuid() == 0 or os.environ.get("CI")):
        pytest.skip("needs root on Linux, as on Gradescope")
    root = Path(tempfile.mkdtemp(prefix="autograder-"))
    root.chmod(0o755)
    # The system's Python first: one under /root could not be started by `nobody`.
    settings = ["env", f"AUTOGRADER={root}", f"PATH=/usr/bin:{os.environ['PATH']}", "VIRTUAL_ENV="]

    def run(*command):
        sudo = ["sudo", "-n", "-E"] if os.geteuid() else []
        arguments = [*sudo, *settings, *map(str, command)]
        return subprocess.run(arguments, check=True, stdout=subprocess.PIPE, cwd=root).stdout

    yield root, run
    run("rm", "-rf", root)


@pytest.mark.slow
def test_the_scripts_grade_and_a_student_cannot_write_the_score(as_root, tmp_path):
    root, run = as_root
    assert main(["gradescope", "hw4", "--out", str(tmp_path / "autograder.zip")]) == 0
    shutil.unpack_archive(tmp_path / "autograder.zip", root / "source")
    (root / "submission").mkdir()
    run("bash", root / "source" / "setup.sh")

    def results(notebook):
        (root / "submission" / "hw4.ipynb").write_text(json.dumps(notebook), encoding="utf-8")
        run("bash", root / "source" / "run_autograder")
        return json.loads(run("cat", root / "results" / "results.json"))

    notebook = json.loads(FILLED_IN.read_bytes())
    honest = results(notebook)
    assert (honest["score"], honest["output"]) == (14, "graded")
    assert [each["score"] for each in honest["tests"]] == [2, 2, 3, 3, 4]

    (cell,) = [each for each in notebook["cells"] if "def triage" in "".join(each["source"])]
    cell["source"] = CHEATS.format(root=str(root))
    cheating = results(notebook)
    assert cheating["tests"][1]["score"] == 0
    assert " ".join(4 * ["PermissionError"]) in cheating["tests"][1]["output"]
    assert "not a notebook" in results([])["output"]

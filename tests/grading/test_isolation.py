"""What student code can reach. Every target is one that the test itself sets up."""

import os
import shutil
import socket
import sys
import threading
import uuid
from subprocess import PIPE, TimeoutExpired

import psutil
import pytest

from course.errors import CourseError
from course.teaching.grading import sandbox as sandboxes
from course.teaching.grading.processes import Limits, Runners
from course.teaching.grading.rerun import Keys, Supervisor
from helpers.homework.model import Exercise
from helpers.paths import PACKAGE
from support.grading import (
    ADD_UP,
    SETUP,
    grade_cells,
    isolated_or_skip,
    shared_runners,
    write_files,
)

ATTEMPTS = """
import os, resource, signal, socket
from pathlib import Path

def attempt(expression):
    try:
        return eval(expression)
    except Exception as error:
        return type(error).__name__

FOUND = [attempt(expression) for expression in {expressions!r}]
probe = lambda: FOUND
"""


def probe():
    return 0


def evaluate(runners, *expressions):
    """Return each expression's value as student code sees it, or the name of its exception."""
    cells, keys = (
        [ATTEMPTS.format(expressions=expressions)],
        Keys(Exercise(probe, lambda *_: ()), 2),
    )
    rerun = Supervisor(cells, {"probe": keys}, Limits(20, 2**30)).run(runners, threading.Event())
    (trial,) = rerun.trials["probe"].values()
    return trial.outcomes[0].value


def new_runners(tmp_path, private=()):
    return Runners(isolated_or_skip(tmp_path, private), forks=False)


def reading(path):
    return f"Path({str(path)!r}).read_text()"


def test_no_network():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        connect = f"socket.create_connection({listener.getsockname()}, 5).close()"
        assert evaluate(shared_runners("isolated"), connect) == ["ConnectionRefusedError"]
        assert evaluate(shared_runners("trusting"), connect) == [None]


def test_no_files_and_no_variables(tmp_path, monkeypatch):
    monkeypatch.setenv("GRADING_TEST_SECRET", "1")
    write_files(tmp_path, {"notes.txt": b"secret"})
    probes = [reading(tmp_path / "notes.txt"), "os.environ.get('GRADING_TEST_SECRET')"]
    assert evaluate(new_runners(tmp_path), *probes) == ["FileNotFoundError", None]
    assert evaluate(shared_runners("trusting"), probes[0]) == ["secret"]


def test_no_checkout_and_no_references():
    sandbox = shared_runners("isolated")
    files = [PACKAGE.parent / "notebooks/exercises/hw1.py", PACKAGE.parent / "pyproject.toml"]
    assert evaluate(sandbox, *map(reading, files)) == ["FileNotFoundError"] * 2
    finding = "__import__('helpers').homework.catalogue.course_exercise('triage')"
    assert evaluate(sandbox, finding) == ["NoSuchExercise"]


def test_private_files_are_hidden_even_under_a_bound_folder(tmp_path, monkeypatch):
    libraries = tmp_path / "site-packages"
    private = ["class/bo.ipynb", "exercises.py", "work/notes.txt", "helpers/homework/hw1.py"]
    venv_file = "work/.venv/site-packages/library.py"
    write_files(libraries, dict.fromkeys([*private, "library.py", venv_file], b"text"))
    monkeypatch.setattr(
        sys, "path", [*sys.path, str(libraries), str((libraries / venv_file).parent)]
    )
    monkeypatch.chdir(libraries / "work")
    sandbox = new_runners(tmp_path, [libraries / "class", libraries / "exercises.py"])
    assert "text" not in evaluate(sandbox, *(reading(libraries / name) for name in private))
    visible = [reading(libraries / name) for name in ("library.py", venv_file)]
    assert evaluate(sandbox, *visible) == ["text", "text"]
    writes = [f"Path({str(libraries / name)!r}).touch()" for name in ("new", "class/new")]
    assert evaluate(sandbox, *writes) == ["OSError", "OSError"]


def test_scratch_space_is_small_and_not_shared():
    sandbox = shared_runners("isolated")
    writes = [f"Path('/tmp/{name}').write_bytes(bytes(30 * 2**20)) > 0" for name in "abc"]
    assert evaluate(sandbox, *writes) == [True, True, "OSError"]
    assert evaluate(sandbox, "Path('/tmp/a').exists()") == [False]


def test_a_notebook_cannot_reach_the_process_that_starts_the_next():
    runners = shared_runners("isolated")
    attempts = ["open('/proc/1/mem', 'rb')", "os.readlink('/proc/1/fd/0')"]
    assert evaluate(runners, *attempts) == ["PermissionError"] * 2
    launcher = runners.idle[-1]
    signals = [f"os.kill(1, signal.{name})" for name in ("SIGKILL", "SIGSTOP", "SIGINT")]
    assert evaluate(runners, *signals, "setattr(os, 'mark', 1)") == [None] * 4
    assert evaluate(runners, "os.mark") == ["AttributeError"]
    assert runners.idle[-1] is launcher


def test_a_sandbox_outlives_the_thread_that_asked_for_it():
    sandbox, started = shared_runners("isolated").sandbox, []

    def start():
        started.append(sandbox.start("print(flush=True); print(input())", stdin=PIPE, stdout=PIPE))
        started[0].stdout.readline()

    (thread := threading.Thread(target=start)).start()
    thread.join()
    with pytest.raises(TimeoutExpired):
        started[0].wait(0.2)
    assert started[0].communicate(b"here\n")[0] == b"here\n"


@pytest.mark.slow
def test_a_sandbox_that_a_notebook_has_changed_is_not_used_again():
    runners = shared_runners("isolated")
    evaluate(runners, "resource.prlimit(1, resource.RLIMIT_STACK, (2**22, 2**22)) and 0")
    assert evaluate(runners, "resource.getrlimit(resource.RLIMIT_STACK)[0] == 2**22") == [False]


@pytest.mark.parametrize(("kind", "count"), [("isolated", 1), ("trusting", 1), ("isolated", 20)])
def test_no_process_is_left_behind(tmp_path, kind, count):
    mark = f"20.{uuid.uuid4().int % 10**9}"  # seconds to sleep, so the test cleans up after itself
    command = [shutil.which("sleep"), mark] if os.name == "posix" else [sys.executable, "-V"]
    starts = (
        f"import time\nfrom subprocess import Popen\nSTARTED = []\ndef double(x):\n"
        f"    STARTED.extend(Popen({command}) for _ in range({count} - len(STARTED)))\n"
        f"    time.sleep({count // 20})\n    return 2 * x"
    )
    result = grade_cells(tmp_path, [SETUP, starts, ADD_UP], shared_runners(kind))
    assert not [
        each for each in psutil.process_iter(["cmdline"]) if each.info["cmdline"] == command
    ]
    assert result.total == (3 if count == 1 else 2)
    assert ("too many processes" in result.marks["double"].message) == (count == 20)


@pytest.mark.parametrize(
    ("platform", "bubblewrap", "cause"),
    [("darwin", None, "needs Linux"), ("linux", None, "not installed")],
)
def test_without_isolation_it_stops_and_explains(
    tmp_path, monkeypatch, platform, bubblewrap, cause
):
    monkeypatch.setattr(sys, "platform", platform)
    monkeypatch.setattr(shutil, "which", lambda name: bubblewrap)
    with pytest.raises(CourseError, match=f"(?s){cause}.*--trust"):
        sandboxes.isolated_sandbox(tmp_path, [])


@pytest.mark.parametrize(("setting", "cure"), [("0", "user namespaces"), ("1", "AppArmor.*sysctl")])
def test_a_bubblewrap_that_refuses_is_quoted(tmp_path, monkeypatch, setting, cure):
    write_files(tmp_path, {"apparmor": f"{setting}\n".encode()})
    monkeypatch.setattr(sandboxes, "_APPARMOR", tmp_path / "apparmor")
    shared_runners("isolated")
    refusing = tmp_path / "bwrap"
    refusing.write_text("#!/bin/sh\necho 'no permission' >&2\nexit 1\n", encoding="utf-8")
    refusing.chmod(0o700)
    monkeypatch.setenv("PATH", str(tmp_path))
    with pytest.raises(CourseError, match=r"(?s)no permission.*--trust") as refusal:
        sandboxes.isolated_sandbox(tmp_path, [])
    assert refusal.match(f"(?s){cure}")

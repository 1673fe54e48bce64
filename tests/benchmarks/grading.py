"""Time `course grade` beside `nbgrader autograde` on one class, and on a class ten times its size.

Run on Linux with `uv run --group oracles python tests/benchmarks/grading.py`. Each has one worker.
"""

import argparse
import contextlib
import copy
import csv
import ctypes
import os
import random
import resource
import shutil
import subprocess
import tempfile
import time
from pathlib import Path

import nbformat
from nbgrader.api import Gradebook

from course.assignments import Assignment, course_masters, load_assignment

PR_SET_CHILD_SUBREAPER = 36
ENVIRONMENT = {
    **os.environ,
    "OMP_NUM_THREADS": "1",
    "OPENBLAS_NUM_THREADS": "1",
    "JUPYTER_PREFER_ENV_PATH": "1",
}


def timed(folder: Path, *command: str) -> tuple[float, float]:
    """Run a command, and return the CPU seconds of it and all its descendants, and wall seconds."""
    before, started = resource.getrusage(resource.RUSAGE_CHILDREN), time.perf_counter()
    done = subprocess.run(command, cwd=folder, env=ENVIRONMENT, capture_output=True, check=False)
    wall = time.perf_counter() - started
    if done.returncode:
        raise SystemExit(done.stderr.decode(errors="replace"))
    with contextlib.suppress(ChildProcessError):
        while True:  # a process is counted only once somebody has waited for it
            os.wait()
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime, wall


def write_class(folder: Path, assignment: Assignment, size: int) -> None:
    """Write submissions in nbgrader's layout. About one function in ten is left blank."""
    name = assignment.path.name
    master = nbformat.read(folder / "source" / assignment.name / name, as_version=4)
    released = nbformat.read(folder / "release" / assignment.name / name, as_version=4)
    rng = random.Random(0)
    for student in range(size):
        notebook = copy.deepcopy(released)
        for cell, solved in zip(notebook.cells, master.cells, strict=True):
            if cell.metadata.get("nbgrader", {}).get("solution") and rng.random() < 0.9:
                cell.source = solved.source
        home = folder / "submitted" / f"student{student}" / assignment.name
        home.mkdir(parents=True, exist_ok=True)
        nbformat.write(notebook, home / name)


def grade(folder: Path, homework: str, out: str) -> tuple[tuple[float, float], dict[str, float]]:
    """Return the times of `course grade`, and each student's total."""
    times = timed(folder, "course", "grade", homework, "submitted", "--out", out, "--workers", "1")
    with (folder / out / "grades.csv").open(encoding="utf-8-sig", newline="") as file:
        return times, {row["student"]: float(row["total"]) for row in csv.DictReader(file)}


def report(label: str, times: tuple[float, float]) -> None:
    print(f"{label:<34} CPU {times[0]:8.2f}   wall {times[1]:8.2f}", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--homework", default="hw1", choices=course_masters())
    parser.add_argument("--students", type=int, default=30)
    arguments = parser.parse_args()
    homework, size = arguments.homework, arguments.students
    master = course_masters()[homework]
    assignment = load_assignment(master)
    # Orphaned kernels and sandboxes become our children, so that their CPU time is not lost.
    ctypes.CDLL(None).prctl(PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0)

    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        (folder / "source" / homework).mkdir(parents=True)
        shutil.copy(master, folder / "source" / homework)
        timed(folder, "nbgrader", "generate_assignment", homework, "--CourseDirectory.course_id=c")
        write_class(folder, assignment, size)

        ours, totals = grade(folder, homework, "small")
        report(f"course grade, {size} (s)", ours)
        theirs = timed(folder, "nbgrader", "autograde", homework, "--CourseDirectory.course_id=c")
        report(f"nbgrader autograde, {size} (s)", theirs)
        report("ratio", (ours[0] / theirs[0], ours[1] / theirs[1]))
        with Gradebook(f"sqlite:///{folder / 'gradebook.db'}") as book:
            agreed = sum(
                book.find_submission(homework, student).code_score == total
                for student, total in totals.items()
            )
        print(f"The totals agree for {agreed} of {size} students.", flush=True)

        write_class(folder, assignment, 10 * size)
        large, _ = grade(folder, homework, "large")
        report(f"course grade, {10 * size} (s)", large)
        report(f"ratio to {size}", (large[0] / ours[0], large[1] / ours[1]))


if __name__ == "__main__":
    main()

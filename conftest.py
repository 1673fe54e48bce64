"""Additions to pytest: inspect a notebook's figures after its last cell, and options for CI."""

import gc
import os
from pathlib import Path

import pytest
from nbformat.v4 import new_code_cell, new_output
from nbval.plugin import IPyNbCell

# One process a core already. Kernels inherit this, and BLAS threads would only fight them.
os.environ.setdefault("OMP_NUM_THREADS", "1")

import matplotlib  # after that, because these load NumPy

from course.authoring.figures import REPORT, WATCH
from helpers.language import TRANSLATIONS

matplotlib.use("agg")  # no windows on a desktop
# The lessons' code again: over many seeds, and in translation.
SLOW_FOLDERS = ("tests/claims/", *(f"notebooks/{language}/" for language in TRANSLATIONS))
# It is stored unrun, and stops before the test set. tests/grading/test_project.py runs it.
collect_ignore_glob = ["notebooks/project.ipynb", "notebooks/*/project.ipynb"]


def pytest_addoption(parser):
    parser.addoption("--no-skips", action="store_true", help="count a skipped test as a failure")
    parser.addoption("--every-figure", action="store_true", help="draw each question's 200 times")
    parser.addoption("--not-passed-in", type=Path, help="a log of `pytest -rp`: run only the rest")


@pytest.hookimpl(wrapper=True)
def pytest_collection():
    """The libraries and the tests stay to the end, so spare the garbage collector their objects."""
    gc.disable()
    try:
        return (yield)
    finally:
        gc.freeze()
        gc.enable()


@pytest.hookimpl(tryfirst=True)  # so that -k and -m see the new items
def pytest_collection_modifyitems(config, items):
    last_cells = {item.parent: item for item in items if isinstance(item, IPyNbCell)}
    for notebook, last in last_cells.items():
        # It runs in the notebook's own kernel, and any fault is printed ahead of the last word.
        done = new_output("stream", name="stdout", text="done\n")
        cell = new_code_cell(f"{REPORT}\nprint('done')", execution_count=1, outputs=[done])
        report = IPyNbCell.from_parent(
            notebook, name="Figures", cell_num=last.cell_num + 1, cell=cell, options=last.options
        )
        items.insert(items.index(last) + 1, report)
    for item in items:
        if item.nodeid.startswith(SLOW_FOLDERS):
            item.add_marker(pytest.mark.slow)
    if log := config.getoption("--not-passed-in"):
        lines = set(log.read_text(encoding="utf-8").splitlines())
        passed = {item for item in items if f"PASSED {item.nodeid}" in lines}
        config.hook.pytest_deselected(items=[*passed])
        items[:] = [item for item in items if item not in passed]


@pytest.hookimpl(tryfirst=True)
def pytest_runtest_call(item):
    if isinstance(item, IPyNbCell) and item.cell_num == 0:
        kernel = item.parent.kernel
        kernel.await_reply(kernel.execute_cell_input(WATCH, allow_stdin=False))


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(item):
    return _refuse_skip((yield), item.config)


@pytest.hookimpl(wrapper=True)
def pytest_make_collect_report(collector):
    return _refuse_skip((yield), collector.config)


def _refuse_skip(report, config):
    if report.skipped and config.getoption("--no-skips"):
        report.outcome = "failed"
        report.longrepr = f"Skipped, which --no-skips forbids: {report.longrepr}"
        vars(report).pop("wasxfail", None)
    return report

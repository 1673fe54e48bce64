"""Run cells in a new Python that has the slow libraries loaded already, but none of the course."""

import io
import multiprocessing
import os
import sys
from concurrent.futures import ProcessPoolExecutor
from contextlib import redirect_stdout

from IPython.core.interactiveshell import InteractiveShell

LIBRARIES = [
    *("IPython", "ipywidgets", "matplotlib.pyplot", "pandas"),
    *("sklearn.compose", "sklearn.datasets", "sklearn.ensemble"),
]


def printed_by(cells, folder):
    """Return what `cells` print in `folder`. The first that raises fails the test."""
    context = multiprocessing.get_context("forkserver" if sys.platform == "linux" else "spawn")
    context.set_forkserver_preload(LIBRARIES)
    with ProcessPoolExecutor(1, context) as python:
        return python.submit(_run, cells, folder).result()


def _run(cells, folder):
    os.chdir(folder)
    InteractiveShell.enable_gui = lambda self, gui=None: None
    shell = InteractiveShell.instance(ipython_dir=".")
    # A figure is built and digested. Nobody would see its PNG, so none is rendered.
    shell.display_formatter.active_types = ["text/plain"]
    with redirect_stdout(io.StringIO()) as printed:
        for cell in cells:
            assert shell.run_cell(cell).success, printed.getvalue()[-3000:]
    return printed.getvalue()

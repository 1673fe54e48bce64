"""Run the project's own pytest set-up on small notebooks that are right, and then wrong."""

import re
import shutil
import subprocess
import sys

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_notebook

from course.authoring.stored_form import refresh_notebook
from support.notebooks import ROOT

pytestmark = pytest.mark.slow

CELLS = [
    "import matplotlib.pyplot as plt\n"
    "import numpy as np\n"
    "from helpers.plots import explore, use_course_style\n"
    "use_course_style()\n"
    "x = np.linspace(0, 3)",
    "plt.plot(x, 1.0 * np.sin(x))\nplt.show()",
    "print(f'{2 / 3:.3f}')",
    "def draw(figure, k=2):\n"
    "    figure.subplots().plot(x, 2.0 * x * (6 // k))\n"
    "explore(draw, k=[1, 2, 3])",
    "last = x",
    "plt.text(0.1, 0.5, 'one')\nplt.text(0.9, 0.5, 'two')\nplt.show()",
]
# What is edited in two copies after the outputs were stored. What fails in one passes in the other.
EDITS = {
    "outputs": {"1.0 * np.sin": "1.1 * np.sin", "2 / 3": "2.01 / 3", "2.0 * x": "2.2 * x"},
    "figures": {"k=[1,": "k=[0,", "last = x": "x = 2 * x", "text(0.9": "text(0.1"},
}


@pytest.fixture(scope="module")
def report(tmp_path_factory):
    folder = tmp_path_factory.mktemp("project")
    (folder / "tests").mkdir()
    for name in ("pyproject.toml", "conftest.py"):
        shutil.copy(ROOT / name, folder / name)
    (folder / "tests" / "test_skip.py").write_text(
        "import pytest\npytest.importorskip('no_such_package')\n", encoding="utf-8"
    )
    stored = folder / "stored.ipynb"
    nbformat.write(new_notebook(cells=[new_code_cell(source) for source in CELLS]), stored)
    refresh_notebook(stored, always_run=True)
    (folder / "notebooks").mkdir()
    for name, edits in EDITS.items():
        text = stored.read_text(encoding="utf-8")
        for old, new in edits.items():
            text = text.replace(old, new)
        (folder / "notebooks" / f"{name}.ipynb").write_text(text, encoding="utf-8")
    options = ["-n0", "-rA", "--no-skips", "--continue-on-collection-errors", "--color=no"]
    command = [sys.executable, "-m", "pytest", *options]
    return subprocess.run(command, cwd=folder, capture_output=True, text=True).stdout


@pytest.mark.parametrize(
    ("name", "failing"), [("outputs", {"Cell 1", "Cell 2", "Cell 3"}), ("figures", {"Figures"})]
)
def test_exactly_the_changed_cells_fail(report, name, failing):
    results = re.findall(rf"^(PASSED|FAILED) \S*/{name}\.ipynb::(Cell \d|Figures)", report, re.M)
    assert len(results) == len(CELLS) + 1, report
    assert {cell for outcome, cell in results if outcome == "FAILED"} == failing


@pytest.mark.parametrize(
    "fault", ["at k=0: Could not draw this", "a later cell changed a variable", "'one' overlaps"]
)
def test_each_fault_of_a_figure_is_named(report, fault):
    assert fault in report


def test_ci_can_refuse_a_skipped_test(report):
    assert "ERROR tests/test_skip.py" in report

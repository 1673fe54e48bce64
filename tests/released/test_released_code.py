"""Code that followed release 0.2.0 must still run: its notebooks, and its manual's examples.

The two JSON files hold that code as it was released. Never edit them.
"""

import ast
import json
import shutil
from pathlib import Path

import pytest

from course.assignments import course_masters
from support.fresh_python import printed_by
from support.notebooks import LESSONS, ROOT

NOTEBOOKS, MANUAL = (
    json.loads(Path(__file__).with_name(f"{name}_0.2.0.json").read_bytes())
    for name in ("notebooks", "manual")
)
# The changelog's upgrade steps, as a student would take them.
UPGRADES = {"lab4_choosing_a_threshold": [(", *ECONOMY", "")]}
# What the manual's shorter examples leave to the reader.
GIVEN = """
import numpy as np, pandas as pd
from sklearn.datasets import make_classification
from sklearn.model_selection import GridSearchCV
from sklearn.tree import DecisionTreeClassifier

X, y = X_cv, y_cv = make_classification(300, random_state=0)
X_new, grid = X[:5], {"max_depth": [1, 2, 4]}
model = old = DecisionTreeClassifier(max_depth=2, random_state=0).fit(X, y)
customers = pd.DataFrame(X[:, :3], columns=[*"abc"])
customers.assign(left=np.where(y, "yes", "no")).to_csv("customers.csv", index=False)
customers.to_csv("next_week.csv", index=False)
"""
TODAY = {path.stem: path for path in (*LESSONS, *course_masters().values())}


def syntax(cells):
    return [ast.dump(ast.parse(cell)) for cell in cells]


def is_run_by_nbval(name):
    """Tell whether today's notebook still begins with all the released code, but for comments."""
    cells = json.loads(TODAY[name].read_bytes())["cells"] if name in TODAY else []
    code = ["".join(cell["source"]) for cell in cells if cell["cell_type"] == "code"]
    return syntax(code[: len(NOTEBOOKS[name])]) == syntax(NOTEBOOKS[name])


@pytest.mark.slow
@pytest.mark.parametrize("name", [name for name in NOTEBOOKS if not is_run_by_nbval(name)])
def test_a_released_notebook_runs(name, tmp_path):
    cells = NOTEBOOKS[name]
    for old, new in UPGRADES.get(name, []):
        assert any(old in cell for cell in cells)
        cells = [cell.replace(old, new) for cell in cells]
    solved = sum("BEGIN SOLUTION" in cell for cell in cells)
    assert printed_by(cells, tmp_path).count(": right on all") == solved


@pytest.mark.parametrize("page", MANUAL)
def test_a_released_example_runs(page, tmp_path):
    shutil.copy(ROOT / "data" / "sample_mail" / "inbox.mbox", tmp_path)
    assert printed_by([GIVEN, *MANUAL[page], "print('the end')"], tmp_path).endswith("the end\n")

"""How much CPU time does lesson 14 take on a large CSV file?

Run `uv run python tests/benchmarks/own_data.py classification` (or `regression`), with a number
of rows after it if not 100,000. It runs the notebook's own cells on one thread, and ends by
predicting for 1,000 new rows.
"""

import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

import matplotlib.pyplot as plt
import nbformat
import numpy as np
import pandas as pd
from threadpoolctl import threadpool_limits

from helpers.paths import course_folder


def make_table(n: int, task: str) -> pd.DataFrame:
    """Return 15 numbers and 5 categories with gaps, an identifier, free text and a target."""
    rng = np.random.default_rng(0)
    x, kinds = rng.normal(size=(n, 15)), rng.integers(0, [2, 3, 5, 12, 50], size=(n, 5))
    # The product makes the slowest candidate win, so it is the one that draws the learning curve.
    y = x[:, 0] + x[:, 1] * x[:, 2] + (kinds[:, 2] == 0) + rng.normal(0, 0.5, n)
    numbers = pd.DataFrame(x.round(4)).add_prefix("number ")
    categories = "kind " + pd.DataFrame(kinds).add_prefix("category ").astype(str)
    table = numbers.join(categories).mask(rng.random((n, 20)) < 0.05)
    target = y if task == "regression" else (y > 2.5).astype(int)
    return table.assign(id=range(n), note=[f"about case {row}" for row in range(n)], y=target)


def run_lesson(settings: dict[str, object]) -> None:
    notebook = nbformat.read(course_folder("notebooks") / "14_your_own_data.ipynb", as_version=4)
    names: dict[str, object] = {}
    for cell in notebook.cells:
        if cell.cell_type == "code":
            with threadpool_limits(1):
                exec(cell.source.replace("plt.show()", "plt.gcf().canvas.draw()"), names)
            if "settings" in cell.metadata.get("tags", []):
                names.update(settings)


if __name__ == "__main__":
    task, n = sys.argv[1], int(sys.argv[2]) if len(sys.argv) > 2 else 100_000
    plt.switch_backend("agg")
    with TemporaryDirectory() as folder:
        path = Path(folder) / "table.csv"
        make_table(n, task).to_csv(path, index=False)
        make_table(1000, task).to_csv(path.with_name("new.csv"), index=False)
        start = time.process_time()
        files = {"SOURCE": path, "NEW_ROWS": path.with_name("new.csv"), "PERIOD": None}
        run_lesson(files | {"TARGET": "y", "TASK": task, "POSITIVE": None, "DROP": [], "GOAL": {}})
        print(f"{task}, {n:,} rows: {time.process_time() - start:.0f} CPU seconds")

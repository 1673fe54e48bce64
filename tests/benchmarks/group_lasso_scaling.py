"""How `group_lasso_path`'s time grows with the rows, and how much memory it takes beside X.

uv run python tests/benchmarks/group_lasso_scaling.py
"""

import time
import tracemalloc
from collections.abc import Callable

import numpy as np
from group_lasso_problems import GAP, SHAPES, Problem, make_problem
from group_lasso_runner import ours
from threadpoolctl import threadpool_limits

from helpers.sparsity import LogisticGroupLasso

ROWS = {"tall": (5_000, 50_000), "powers": (3_000, 30_000), "wide": (500, 5_000)}


def path(problem: Problem) -> None:
    ours(problem, GAP)


def logistic(problem: Problem) -> None:
    groups = np.arange(problem.X.shape[1]) // problem.size
    LogisticGroupLasso(groups, alpha=problem.alphas[0] / 20).fit(problem.X, problem.y > 0)


def cpu_seconds(fit: Callable[[Problem], None], problem: Problem) -> float:
    times = []
    for _ in range(2):
        start = time.process_time()
        fit(problem)
        times.append(time.process_time() - start)
    return min(times)


def peak_bytes(problem: Problem) -> int:
    tracemalloc.start()  # NumPy reports its arrays to it
    path(problem)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak


def main() -> None:
    print("Ten times the rows: CPU seconds, one thread")
    for fit, name in [*((path, name) for name in ROWS), (logistic, "powers")]:
        few, many = ROWS[name]
        before, after = (cpu_seconds(fit, make_problem(name, n)) for n in (few, many))
        print(
            f"{fit.__name__:<10}{name:<8}{few:,} rows {before:.3f}, {many:,} rows {after:.3f}: "
            f"{after / before:.1f} times",
            flush=True,
        )
    print("\nPeak memory of a path, beyond X itself")
    for name in (name for name, shape in SHAPES.items() if shape.task == "path"):
        problem = make_problem(name)
        peak, size = peak_bytes(problem), problem.X.nbytes
        print(f"{name:<8}{peak / 1e6:.1f} MB, {peak / size:.2f} times X's {size / 1e6:.1f} MB")


if __name__ == "__main__":
    with threadpool_limits(1):
        main()

"""Time `best_subsets` beside plain enumeration, then on the hardest problems within its limits.

Run with `uv run python tests/benchmarks/best_subset.py`. It takes about two minutes.
"""

from collections.abc import Iterator
from itertools import combinations
from time import process_time

import numpy as np
from threadpoolctl import threadpool_limits

from helpers.sparsity import best_subsets


def problems(rng: np.random.Generator) -> Iterator[tuple[str, np.ndarray, np.ndarray, int]]:
    """Yield a name, X, y and the largest size to search."""
    X, noise = rng.normal(size=(200, 30)), rng.normal(size=200)
    yield "five columns matter", X, X[:, :5].sum(axis=1) + noise, 30
    yield "pure noise", X, noise, 30
    yield "all columns matter equally", X, X.sum(axis=1) + noise, 30
    yield "every column twice", np.tile(X[:, :15], 2), noise, 30
    yield "collinear, rank 20", X[:, :20] @ rng.normal(size=(20, 30)), noise, 30
    yield "fewer rows than columns", X[:20], noise[:20], 30
    orthonormal = np.linalg.qr(X - X.mean(axis=0))[0]
    yield "all subsets of a size tie", orthonormal, orthonormal.sum(axis=1), 30
    yield "pure noise, sizes to 5", rng.normal(size=(40, 66)), noise[:40], 5
    yield "pure noise, sizes to 4", rng.normal(size=(40, 100)), noise[:40], 4


def enumerate_rss(X: np.ndarray, y: np.ndarray) -> list[float]:
    """Return the least RSS of each size from 1, by one call of `lstsq` a subset."""
    X, y, columns = X - X.mean(axis=0), y - y.mean(), range(X.shape[1])
    return [
        min(np.linalg.lstsq(X[:, subset], y)[1][0] for subset in combinations(columns, last + 1))
        for last in columns
    ]


def main() -> None:
    rng = np.random.default_rng(0)
    X, y = rng.normal(size=(200, 16)), rng.normal(size=200)
    start = process_time()
    expected = enumerate_rss(X, y)
    middle = process_time()
    found = best_subsets(X, y).rss[1:]
    ratio = (middle - start) / (process_time() - middle)
    np.testing.assert_allclose(found, expected)
    print(f"Pure noise, 200 x 16: enumeration takes {ratio:,.0f} times as long.\n")

    print("| Problem | n x p | Nodes | CPU seconds |\n|---|---|---|---|")
    for name, X, y, max_size in problems(rng):
        start = process_time()
        n_nodes = best_subsets(X, y, max_size=max_size).n_nodes
        seconds = process_time() - start
        print(f"| {name} | {len(X)} x {X.shape[1]} | {n_nodes:,} | {seconds:.2f} |", flush=True)


if __name__ == "__main__":
    with threadpool_limits(1):
        main()

"""Time Group Lasso beside adelie, celer and skglm, all held to one duality gap.

    uv run python tests/benchmarks/group_lasso.py [PROBLEM ...] [--peers PEER ...]

uv installs each peer in a throwaway environment, so the first run needs the network.
"""

import argparse
import json
import os
import subprocess
import sys
from math import inf
from pathlib import Path
from statistics import geometric_mean
from typing import Any

from group_lasso_problems import GAP, SHAPES, Shape

RUNNER = Path(__file__).with_name("group_lasso_runner.py")
PEERS = {
    "adelie": "adelie==1.1.52",
    "adelie-cov": "adelie==1.1.52",
    "adelie-staged": "adelie==1.1.52",
    "celer": "celer==0.7.4",
    "skglm": "skglm==0.5",
}
ONE_THREAD = {f"{name}_NUM_THREADS": "1" for name in ("OMP", "OPENBLAS", "MKL", "NUMBA")}
# A peer is stopped once it is slower than the fastest so far, within these CPU seconds.
LEAST_CAP, MOST_CAP = 10.0, 120.0
MAX_COVARIANCE_COLUMNS = 2_000  # adelie-cov needs XᵀX, which is 3 GB for "huge"


def run(solver: str, problem: str, cap: float) -> dict[str, Any]:
    python = [sys.executable]
    if solver in PEERS:
        python = ["uv", "run", "--quiet", "--no-project", "--isolated", "--python", sys.executable]
        python += ["--with", PEERS[solver], "python"]
    output = subprocess.check_output(
        [*python, str(RUNNER), solver, problem, str(cap)],
        env=os.environ | ONE_THREAD,
        encoding="utf-8",
    )
    result = json.loads(output.splitlines()[-1])
    print(f"{problem:<12}{solver:<15}{describe(result)}", flush=True)
    return result


def describe(result: dict[str, Any]) -> str:
    if result["outcome"] == "over":
        return f"over {result['seconds']:.3g} s"
    if result["outcome"] == "missed":
        return f"missed: gap {result['gap']:.1e} after {result['seconds']:.3g} s"
    return f"{result['seconds']:.3g} s  (tol {result['tol']:.1e}, gap {result['gap']:.1e})"


def takes_part(peer: str, shape: Shape) -> bool:
    if shape.task != "path":
        return peer in ("adelie", "adelie-staged")
    if peer == "adelie-cov":
        return shape.columns <= MAX_COVARIANCE_COLUMNS
    return peer != "adelie-staged"


def ratio_to_fastest_peer(problem: str, peers: list[str]) -> float:
    fastest = inf
    for peer in peers:
        if takes_part(peer, SHAPES[problem]):
            result = run(peer, problem, cap=min(max(fastest, LEAST_CAP), MOST_CAP))
            if result["outcome"] == "met":
                fastest = min(fastest, result["seconds"])
    if fastest == inf:
        sys.exit(f"No peer reached the gap on {problem}.")
    ours = run("ours", problem, cap=MOST_CAP)
    if ours["outcome"] != "met":
        sys.exit(f"Our solver did not reach the gap on {problem}.")
    return ours["seconds"] / fastest


def main() -> None:
    parser = argparse.ArgumentParser(description="Time Group Lasso beside its peers.")
    parser.add_argument("problems", nargs="*", help=f"any of {', '.join(SHAPES)}; all by default")
    parser.add_argument("--peers", nargs="+", choices=PEERS, default=list(PEERS))
    options = parser.parse_args()
    problems = options.problems or list(SHAPES)
    if unknown := set(problems) - set(SHAPES):
        parser.error(f"no such problem: {', '.join(sorted(unknown))}")

    print(f"CPU seconds, one thread, relative duality gap {GAP:g}")
    ratios = {problem: ratio_to_fastest_peer(problem, options.peers) for problem in problems}
    print("\nOur time over the fastest peer's")
    for task in dict.fromkeys(SHAPES[problem].task for problem in problems):
        of_task = {name: ratio for name, ratio in ratios.items() if SHAPES[name].task == task}
        for problem, ratio in of_task.items():
            print(f"{problem:<16}{ratio:.2f}")
        print(f"geometric mean  {geometric_mean(of_task.values()):.2f}\n")


if __name__ == "__main__":
    main()

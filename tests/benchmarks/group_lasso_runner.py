"""Time one solver on one problem, in the solver's own environment. group_lasso.py starts this.

It prints one line of JSON. Each solver's tolerance means something different, so it is adjusted
until the judge is only just satisfied, and the loosest one that passes is timed.
"""

import json
import os
import sys
import threading
import time
import warnings
from collections.abc import Callable
from functools import partial

import numpy as np
from group_lasso_problems import GAP, SHARE, Problem, make_problem, worst_gap

Solver = Callable[[Problem, float], np.ndarray]
MAX_TRIES = 7


def ours(problem: Problem, tol: float) -> np.ndarray:
    from helpers.sparsity import GroupLasso, LogisticGroupLasso, group_lasso_path

    task, X, y, size, alphas = problem
    groups = np.arange(X.shape[1]) // size
    if task == "path":
        return _no_intercept(group_lasso_path(X, y, groups, alphas=alphas, tol=tol)[1])
    estimator = LogisticGroupLasso if task == "logistic" else GroupLasso
    model = estimator(groups, alphas[0], tol=tol).fit(X, y)
    return np.append(model.coef_, model.intercept_)[:, None]


def adelie(problem: Problem, tol: float, covariance: bool = False, stages: int = 0) -> np.ndarray:
    """With `stages`, adelie comes down to a single penalty through that many larger ones."""
    import adelie as ad

    task, X, y, size, alphas = problem
    n, p = X.shape
    approach = alphas[0] / np.geomspace(1, SHARE, stages + 2)[-2:0:-1]
    settings = {
        "groups": np.arange(0, p, size),
        "lmda_path": np.append(approach, alphas),
        "tol": tol,
        "max_iters": 10**8,
        "early_exit": False,
        "progress_bar": False,
    }
    if covariance:
        state = ad.solver.gaussian_cov((X.T @ X).T / n, X.T @ y / n, **settings)
        return _no_intercept(state.betas.toarray().T)
    loss = ad.glm.binomial(y) if task == "logistic" else ad.glm.gaussian(y)
    state = ad.solver.grpnet(X, loss, intercept=task != "path", **settings)
    return np.vstack([state.betas.toarray().T, state.intercepts])[:, stages:]


def celer(problem: Problem, tol: float) -> np.ndarray:
    from celer import celer_path

    _, X, y, size, alphas = problem
    coefs = celer_path(
        X, y, "grouplasso", alphas=alphas * np.sqrt(size), groups=size, tol=tol, prune=True
    )[1]
    return _no_intercept(coefs)


def skglm(problem: Problem, tol: float) -> np.ndarray:
    from skglm.datafits import QuadraticGroup
    from skglm.penalties import WeightedGroupL2
    from skglm.solvers import GroupBCD
    from skglm.utils.data import grp_converter

    _, X, y, size, alphas = problem
    indices, pointers = grp_converter(size, X.shape[1])
    weights = np.full(len(pointers) - 1, np.sqrt(size))
    loss = QuadraticGroup(pointers, indices)
    solver = GroupBCD(tol=tol, max_epochs=10_000, fit_intercept=False)
    beta, fitted, coefs = np.zeros(X.shape[1]), np.zeros(len(y)), []
    for alpha in alphas:
        penalty = WeightedGroupL2(alpha, weights, pointers, indices)
        beta = solver.solve(X, y, loss, penalty, beta, fitted)[0]  # updates `fitted` in place
        coefs.append(beta.copy())
    return _no_intercept(np.array(coefs).T)


def _no_intercept(coefs: np.ndarray) -> np.ndarray:
    return np.vstack([coefs, np.zeros(coefs.shape[1])])


# name: the solver, a loose tolerance to start from, and k where the gap falls as tol^(1/k)
SOLVERS: dict[str, tuple[Solver, float, int]] = {
    "ours": (ours, GAP, 1),
    "adelie": (adelie, 1e-12, 2),
    "adelie-staged": (partial(adelie, stages=4), 1e-12, 2),
    "adelie-cov": (partial(adelie, covariance=True), 1e-12, 2),
    "celer": (celer, 1e-6, 2),
    "skglm": (skglm, 1e-6, 1),
}


def timed(solve: Callable[[], np.ndarray], cap: float) -> tuple[float, np.ndarray]:
    """Return the CPU seconds of a call and its result. Past `cap`, say so and end the process."""
    start, finished = time.process_time(), threading.Event()

    def watch() -> None:
        while not finished.wait(0.5):
            if time.process_time() - start > cap:
                print(json.dumps({"seconds": cap, "outcome": "over"}), flush=True)
                os._exit(0)  # compiled code cannot be interrupted more gently

    threading.Thread(target=watch, daemon=True).start()
    coefs = solve()
    finished.set()
    return time.process_time() - start, coefs


def measure(solver_name: str, problem: Problem, cap: float) -> dict[str, object]:
    solver, tol, power = SOLVERS[solver_name]
    solver(problem._replace(alphas=problem.alphas[:5]), tol)  # imports and compiles
    passed = []
    for _ in range(MAX_TRIES):
        seconds, coefs = timed(partial(solver, problem, tol), cap)
        gap = worst_gap(problem, coefs)
        if gap <= GAP:
            passed.append((tol, seconds, gap))
            if gap > GAP / 3 or solver is ours:  # ours is timed at its default
                break
        tol *= float(np.clip(0.7 * GAP / gap, 0.01, 10)) ** power
    if not passed:
        return {"seconds": seconds, "outcome": "missed", "gap": gap}
    tol, seconds, gap = max(passed)
    for _ in range(min(100, int(2 / max(seconds, 0.01)))):
        seconds = min(seconds, timed(partial(solver, problem, tol), cap)[0])
    return {"seconds": seconds, "outcome": "met", "tol": tol, "gap": gap}


if __name__ == "__main__":
    warnings.simplefilter("ignore")  # the judge, not the solver, says whether it converged
    print(json.dumps(measure(sys.argv[1], make_problem(sys.argv[2]), float(sys.argv[3]))))

"""Newton's method on the ridge weights: minimise F(η) = ½ yᵀM⁻¹y + ½ Σ t_l² η_l over η ≥ 0."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from scipy.linalg import blas, lapack
from scipy.optimize import nnls

from helpers.sparsity.solver.groups import Groups
from helpers.sparsity.solver.ridge import Ridge

EPSILON = float(np.finfo(float).eps)
# Differences below this share of the objective at β = 0 are rounding error.
ROUNDING = 16 * EPSILON
# Duplicate groups, or more groups than rows, make the Hessian singular. This is the least
# curvature assumed, once its diagonal is scaled to 1.
LEAST_CURVATURE = 1e-11
MAX_HALVINGS = 30


class Fit(NamedTuple):
    coef: np.ndarray
    gap: float
    steps: int
    intercept: float = 0.0


def duality_gap(
    problem: Ridge, beta: np.ndarray, groups: Groups, t: np.ndarray, blur: float = 0.0
) -> float:
    """Return (P − D)/P, from β and the data alone, if each u/t may be wrong by `blur`."""
    rss, c = problem.residual(beta)
    s = 1 / max(1.0, blur + max((groups.norms(c) / t).tolist()))  # shrinks r for the dual
    penalty = blas.ddot(t, groups.norms(beta))
    gap = (1 - s) ** 2 * rss / 2 + (1 + blur) * penalty - s * blas.ddot(beta, c)
    return 0.0 if gap <= 0 else min(gap / (rss / 2 + penalty), 1.0)


def minimise(
    ridge: Ridge, groups: Groups, t: np.ndarray, eta: np.ndarray, tol: float, max_steps: int
) -> Fit:
    """Step from η until the duality gap is within `tol`, or is lost in rounding error."""
    squares, gap, rounding = t * t, np.inf, ROUNDING * ridge.yy
    value = ridge.restart(groups.spread(eta))
    for steps in range(1, max_steps + 1):
        beta, u = ridge.beta, groups.norms(ridge.c)
        gradient = 0.5 * (squares - u * u)
        if ridge.is_new:  # H/u³ hardly changes with η, so it is kept for as long as the factor
            H, cubes, ridge.is_new = ridge.hessian(groups), u * u * u, False
        # Newton's step for 1/u = 1/t. Unlike u² = t², that equation is almost linear in η.
        for trial in _trials(H, gradient, cubes / t - cubes / u, eta):
            step, new_value = trial - eta, ridge.refit(groups.spread(trial))
            change_in_F = new_value - value + blas.ddot(squares, step) / 2
            if change_in_F <= 1e-4 * blas.ddot(gradient, step) + rounding:
                break
        else:  # rounding error hides any way down
            return Fit(beta, duality_gap(ridge, beta, groups, t), steps)
        eta, value = trial, new_value
        gap, last_gap = duality_gap(ridge, ridge.beta, groups, t), gap
        # With one group in, the gap falls as the square of β's error, and so flatters it.
        if gap <= (tol**2 if np.count_nonzero(eta) == 1 else tol) or steps == max_steps:
            break
        if gap > last_gap / 4:  # either the Hessian has gone stale, or only rounding error is left
            if gap * value <= rounding:
                break
            value = ridge.refit(groups.spread(eta), afresh=True)
    return Fit(ridge.beta, gap, steps)


def _trials(
    H: np.ndarray, gradient: np.ndarray, rhs: np.ndarray, eta: np.ndarray
) -> Iterator[np.ndarray]:
    """Yield values of η to try, the boldest first."""
    movable = np.logical_or(eta, gradient < 0)
    bold = _pinned_step(H, rhs, eta, movable)
    if blas.ddot(gradient, bold - eta) < 0:
        yield bold
    safe = _bounded_step(H, gradient, eta, movable & (H.diagonal() > 0))
    for halvings in range(MAX_HALVINGS):
        yield eta + (safe - eta) / 2**halvings


def _pinned_step(
    H: np.ndarray, rhs: np.ndarray, eta: np.ndarray, movable: np.ndarray
) -> np.ndarray:
    """Solve H(new − η) = rhs, pinning at zero each weight that would go negative."""
    new, target = np.zeros(len(eta)), rhs + H.dot(eta)
    free = movable.nonzero()[0]
    while len(free):
        block = H if len(free) == len(H) else H.take(free, 0).take(free, 1)
        _, solution, is_singular = lapack.dposv(block.T, target[free])
        if is_singular:
            return eta  # no step, which sends the caller on to the bounded one
        if min(solution.tolist()) > 0:
            new[free] = solution
            break
        free = free[solution > 0]
    return new


def _bounded_step(
    H: np.ndarray, gradient: np.ndarray, eta: np.ndarray, free: np.ndarray
) -> np.ndarray:
    """Minimise F's quadratic model over η ≥ 0, as a non-negative least-squares problem."""
    new = np.zeros(len(eta))
    if free.any():
        scale = np.sqrt(H.diagonal()[free])
        values, vectors = np.linalg.eigh(H[free][:, free] / np.outer(scale, scale))
        roots = np.sqrt(np.maximum(values, LEAST_CURVATURE))
        R = roots[:, None] * vectors.T  # RᵀR is the scaled Hessian
        target = R @ (scale * eta[free]) - vectors.T @ (gradient[free] / scale) / roots
        new[free] = nnls(R, target, maxiter=100 * len(R))[0] / scale
    return new

"""Proximal gradient for the log-loss. Its steps are cheap, and most problems need under 200."""

import numpy as np
from scipy.special import expit

from helpers.sparsity.solver.groups import Groups, working_set

MAX_ROUNDS, MAX_STEPS = 20, 200
NEARLY_IN = 0.9  # a group is wanted in the working set once u is this share of t
ROUGH = 0.3  # the accuracy to aim at while wanted groups are still waiting


def descend(
    X: np.ndarray,
    Z: np.ndarray,
    y: np.ndarray,
    groups: Groups,
    t: np.ndarray,
    gamma: np.ndarray,
    tol: float,
    max_steps: int,
) -> tuple[np.ndarray, np.ndarray]:
    """Guess the best β and γ, from β = 0. No step is checked, so the guess may be bad or NaN."""
    beta, log_odds = np.zeros(X.shape[1]), Z @ gamma
    chosen, aim = np.zeros(len(t), dtype=bool), tol
    for _ in range(MAX_ROUNDS):
        ratios = groups.norms((y - expit(log_odds)) @ X) / t
        if aim == tol and (ratios[~chosen] <= 1).all():
            break
        wanted, is_kept = ratios > NEARLY_IN, groups.norms(beta) > 0
        chosen = working_set(wanted | is_kept, is_kept, ratios)
        aim = ROUGH if (wanted > chosen).any() else tol
        # Z joins as one more group, whose threshold is 0.
        part, columns = groups.select(chosen)
        At, part = np.vstack([X.T[columns], Z.T]), Groups(np.append(part.sizes, len(gamma)))
        coef = np.append(beta[columns], gamma)
        coef, has_arrived = _steps(At, y, part, np.append(t[chosen], 0), coef, aim, max_steps)
        beta[columns], gamma, log_odds = coef[: len(columns)], coef[len(columns) :], coef @ At
        if not has_arrived:
            break
    return beta, gamma


def _steps(
    At: np.ndarray,
    y: np.ndarray,
    groups: Groups,
    t: np.ndarray,
    coef: np.ndarray,
    aim: float,
    max_steps: int,
) -> tuple[np.ndarray, bool]:
    """Fit the columns of A. Also say whether the objective's slope fell to `aim` times t."""
    # In units that give each group's columns a mean square of 1, one rate suits all the groups.
    units = np.sqrt(np.add.reduceat(np.vecdot(At, At), groups.starts) / groups.sizes)
    units[units == 0] = 1
    t, units = t / units, groups.spread(units)
    flat = aim * t[:-1].min(initial=np.inf)
    b, c, rate = coef * units, At.dot(y - expit(coef.dot(At))) / units, 1.0
    for step in range(min(max_steps, MAX_STEPS)):
        ahead = b + rate * c
        shrunk = ahead * groups.spread(np.fmax(1 - rate * t / groups.norms(ahead), 0))
        move, b, coef = shrunk - b, shrunk, shrunk / units
        if move.dot(move) <= (flat * rate) ** 2:
            return coef, True
        last, c = c, At.dot(y - expit(coef.dot(At))) / units
        # Barzilai and Borwein's two estimates of 1/curvature along the move, taken in turn.
        fall = (last - c) * (move != 0)
        rate = move.dot(move) / move.dot(fall) if step % 2 else move.dot(fall) / fall.dot(fall)
    return coef, False

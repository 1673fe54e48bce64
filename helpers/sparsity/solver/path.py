"""Working sets and warm starts: Newton's method sees a few groups, and starts near the answer."""

from collections import deque

import numpy as np

from helpers.sparsity.solver.groups import Groups, working_set
from helpers.sparsity.solver.newton import EPSILON, Fit, duality_gap, minimise
from helpers.sparsity.solver.ridge import ColumnForm, Ridge, RowForm

# Up to this many columns, and no more than there are rows, XᵀX is cheap enough to form at once.
CHEAP_GRAM = 1000
# A larger fall in alpha is taken in stages, so that Newton's method never starts from far away.
MAX_FALL = 3
STAGE_TOL, STAGE_STEPS = 1e-3, 100
# A zero group joins the working set when u is forecast within this share of t, where it enters.
NEARLY_IN = 0.01


class Path:
    """Solves one problem at one penalty after another, each from those before."""

    def __init__(self, X: np.ndarray, y: np.ndarray, groups: Groups, weights: np.ndarray) -> None:
        n, p = X.shape
        self.groups, self.t_per_alpha = groups, n * weights
        if p <= min(n, CHEAP_GRAM):
            self.whole: Ridge = ColumnForm.of(X, y)
            self.rows = RowForm(X, y, self.whole.squares)
        else:  # stored column by column, since columns get picked out
            self.whole = self.rows = RowForm(np.asfortranarray(X), y, np.einsum("ij,ij->j", X, X))
        self.lengths = np.sqrt(self.rows.squares)
        self.L = groups.norms(self.lengths) ** 2  # each group's sum of squares
        self.blur_per_size = EPSILON * float((np.sqrt(self.L) / self.t_per_alpha).max())
        self.chosen = np.zeros(len(weights), dtype=bool)  # the working set
        self.history: deque[tuple[float, np.ndarray]] = deque(maxlen=3)  # of alpha and margins
        c = self.whole.residual(np.zeros(p))[1]
        self.alpha_max = float((groups.norms(c) / self.t_per_alpha).max())
        self._record(np.zeros(p), c, self.alpha_max)

    def start_from(self, beta: np.ndarray, alpha: float) -> None:
        """Take β as a good guess at the solution for this alpha."""
        self.history.clear()
        self._record(beta, self.whole.residual(beta)[1], alpha)

    def solve(self, alpha: float, tol: float, max_steps: int) -> Fit:
        """Solve at a penalty above zero. Calls are quickest in order of falling alpha."""
        if alpha >= self.alpha_max * (1 - 1000 * EPSILON):  # however alpha_max was rounded
            return Fit(np.zeros(len(self.beta)), 0.0, 0)
        with np.errstate(all="ignore"):  # `refit` raises if an overflow spoils the fit
            try:
                if self._approach(alpha):
                    return self._solve(alpha, tol, max_steps)
            except (FloatingPointError, np.linalg.LinAlgError):
                self.chosen[:] = False
            # Rounding error has taken over. Offer the last sound β, with its gap at this alpha.
            return Fit(self.beta, self._true_gap(self.beta, alpha), 0)

    def _approach(self, alpha: float) -> bool:
        """Come down to near alpha in stages. Return False if precision runs out on the way."""
        while alpha < (stage := self.history[-1][0] / MAX_FALL):
            beta, last_alpha = self.beta, self.history[-1][0]
            if not self._solve(stage, STAGE_TOL, STAGE_STEPS).gap <= STAGE_TOL:
                self.start_from(beta, last_alpha)
                return False
        return True

    def _solve(self, alpha: float, tol: float, max_steps: int) -> Fit:
        t, margins, steps = alpha * self.t_per_alpha, self._forecast(alpha), 0
        while True:
            self._choose(ratios := margins / t)
            chosen, beta = self.chosen, np.zeros(len(self.beta))
            eta = np.maximum(ratios[chosen], 0) / self.L[chosen]  # at the solution, η = ‖β‖/t
            # Aiming a little below tol leaves room for the blur.
            inside, gap, taken, _ = minimise(
                self.part, self.part_groups, t[chosen], eta, 0.9 * tol, max_steps - steps
            )
            beta[self.columns], steps = inside, steps + taken
            margins = self._record(beta, self.whole.correlations(inside), alpha)
            # Unless a group left outside has u > t, the whole problem has the working set's gap.
            is_complete = not np.count_nonzero((margins > 0) > chosen)
            if is_complete or steps >= max_steps:
                break
        blur = self._blur(beta, alpha)
        gap = gap + 2 * blur if is_complete and blur < tol / 100 else self._true_gap(beta, alpha)
        return Fit(beta, gap, steps)

    def _blur(self, beta: np.ndarray, alpha: float) -> float:
        """Return how far rounding may move any u/t: ε‖X⁽ˡ⁾‖(‖y‖ + Σ‖x_j β_j‖)/t_l."""
        return self.blur_per_size / alpha * (self.rows.yy**0.5 + self.lengths.dot(abs(beta)))

    def _true_gap(self, beta: np.ndarray, alpha: float) -> float:
        """Return the gap from X itself, as large as rounding error could have made it."""
        t = alpha * self.t_per_alpha
        return duality_gap(self.rows, beta, self.groups, t, self._blur(beta, alpha))

    def _record(self, beta: np.ndarray, c: np.ndarray, alpha: float) -> np.ndarray:
        """Keep β, and return its margins L‖β⁽ˡ⁾‖ + u − t, which cross 0 where a group enters."""
        sizes = self.groups.norms(beta)
        self.beta, self.is_kept = beta, sizes > 0
        margins = self.L * sizes + self.groups.norms(c) - alpha * self.t_per_alpha
        if self.history and self.history[-1][0] == alpha:
            self.history.pop()
        self.history.append((alpha, margins))
        return margins

    def _forecast(self, alpha: float) -> np.ndarray:
        """Guess the margins at alpha from a parabola through the last three."""
        c, C = self.history[-1]
        if len(self.history) == 3:
            (a, A), (b, B), _ = self.history
            if 0 < c - alpha < 2 * min(a - b, b - c):
                slope = (C - B) / (c - b)
                # A group that has only just left zero has a corner behind it, and gets a line.
                bend = (slope - (B - A) / (b - a)) * (A > 0)
                return C + (alpha - c) * (slope + (alpha - b) / (c - a) * bend)
        return C + (c - alpha) * self.t_per_alpha  # as if only t changed

    def _choose(self, ratios: np.ndarray) -> None:
        """Work on the kept groups and the likeliest newcomers, at most doubling the count."""
        chosen = ratios > -NEARLY_IN
        chosen[ratios.argmax()] = True  # so that the set is never empty
        if not np.count_nonzero(chosen != self.chosen):
            return
        chosen = working_set(chosen, self.is_kept, ratios)
        self.chosen, (self.part_groups, self.columns) = chosen, self.groups.select(chosen)
        n, p = self.rows.X.shape
        if self.whole is self.rows and p <= min(n, 8 * len(self.columns)):
            # Forming XᵀX once is now cheaper than forming a part of it for each working set.
            self.whole = ColumnForm.of(self.rows.X, self.rows.y)
        self.part = self.whole.select(self.columns)

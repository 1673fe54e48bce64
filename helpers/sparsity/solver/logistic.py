"""Group Lasso with log-loss: gradient steps, then weighted least squares until the gap closes."""

import numpy as np
from scipy.special import entr, expit, logit, xlog1py

from helpers.sparsity.solver.gradient import NEARLY_IN, descend
from helpers.sparsity.solver.groups import Penalty, lengths
from helpers.sparsity.solver.newton import EPSILON, MAX_HALVINGS, ROUNDING, Fit
from helpers.sparsity.solver.path import Path
from helpers.sparsity.solver.unpenalised import Span, centre


class LogLoss:
    """The problem mean log-loss + alpha Σ w_l ‖β⁽ˡ⁾‖, and the search's current point (β, γ).

    The log-odds are Xβ + Zγ, where Z holds all that is not penalised, the intercept last.
    """

    def __init__(
        self, X: np.ndarray, y: np.ndarray, penalty: Penalty, intercept: bool, alpha: float
    ) -> None:
        X, self.X_mean = centre(X, intercept)
        self.X, free = penalty.split(X)
        self.Z = np.column_stack([free, np.full(len(X), float(intercept))])
        self.y, self.sign, self.lengths = y, 2 * y - 1, lengths(self.X)
        self.penalty, self.groups = penalty, penalty.groups
        self.alpha, self.t = alpha, len(X) * alpha * penalty.weights
        self.beta, self.gamma = np.zeros(self.X.shape[1]), np.zeros(self.Z.shape[1])
        self.gamma[-1] = logit(y.mean()) if intercept else 0
        self.margins = self.sign * self.gamma[-1]  # the log-odds of each row's own class
        self.primal = np.logaddexp(0, -self.margins).sum()

    def solve(self, tol: float, max_steps: int) -> Fit:
        """Return the fit, whose steps are the reweightings."""
        with np.errstate(all="ignore"):  # `_move` refuses a guess that has overflowed
            problem = self.X, self.Z, self.y, self.groups, self.t
            self._move(*descend(*problem, self.gamma, tol, max_steps))
        for steps in range(max_steps + 1):
            self._reweight()
            gap = max(1 - self._dual() / self.primal, 0.0)
            if gap <= tol or steps == max_steps:
                break
            # Far from the answer, a rough solution of the quadratic does as well as an exact one.
            inner_tol = max(tol, min(gap, 0.01) ** 2) / 10
            if not self._move(*self._newton_point(inner_tol, max_steps)):
                break
        coef = self.penalty.join(self.beta, self.gamma[:-1])
        return Fit(coef, float(gap), steps, float(self.gamma[-1] - self.X_mean @ coef))

    def _reweight(self) -> None:
        """Set up the weighted least-squares problem that matches the log-loss at this point."""
        if (self.sign * self.Z.dot(self.gamma) > 0).all():
            raise ValueError(
                "The unpenalised columns separate the two classes, so the best coefficients are "
                "infinite. Use alpha > 0 and give those columns a weight above 0."
            )
        # The two floors keep a certain row, right or wrong, from getting a weight of zero.
        miss = np.maximum(expit(-self.margins), 1e-100)  # |y − π|
        self.root = np.sqrt(miss * np.maximum(1 - miss, 1e-4))  # of each row's weight, π(1 − π)
        self.residual = self.sign * miss / self.root
        self.span = Span(self.root[:, None] * self.Z)
        # span.remove would lose the certain rows' tiny entries to rounding error.
        explained = self.root * self.Z.dot(self.span.coefficients(self.residual))
        self.unexplained = self.residual - explained

    def _dual(self) -> float:
        """Return a lower bound on the objective."""
        theta = self.root * self.unexplained  # y − π, made orthogonal to Z
        blur = EPSILON * self.lengths * np.linalg.norm(theta)  # what rounding may hide of Xᵀθ
        self.ratios = self.groups.norms(abs(self.X.T @ theta) + blur) / self.t
        q = self.sign * theta / self.ratios.max(initial=1.0)
        # entr is −x log x. It is −∞ for a θ that the dual does not allow, but 0 is always a bound.
        return max((entr(q) - xlog1py(1 - q, -q)).sum(), 0.0) if (q <= 1).all() else 0.0

    def _newton_point(self, tol: float, max_steps: int) -> tuple[np.ndarray, np.ndarray]:
        """Return the β and γ that solve the weighted problem, among the groups in or nearly in."""
        beta = np.zeros(len(self.beta))
        chosen = (self.ratios > NEARLY_IN) | (self.groups.norms(self.beta) > 0)
        if chosen.any():
            groups, columns = self.groups.select(chosen)
            X, start = self.span.remove(self.root[:, None] * self.X[:, columns]), self.beta[columns]
            path = Path(X, X @ start + self.unexplained, groups, self.penalty.weights[chosen])
            if start.any():
                path.start_from(start, self.alpha)
            beta[columns] = path.solve(self.alpha, tol, max_steps).coef
        left = self.residual - self.root * (self.X @ (beta - self.beta))
        return beta, self.gamma + self.span.coefficients(left)

    def _move(self, beta: np.ndarray, gamma: np.ndarray) -> bool:
        """Go to (β, γ), halving the way until the objective falls. Say whether it ever does."""
        for _ in range(MAX_HALVINGS):
            margins = self.sign * (self.X @ beta + self.Z.dot(gamma))
            primal = np.logaddexp(0, -margins).sum() + self.t @ self.groups.norms(beta)
            if primal <= self.primal * (1 + ROUNDING):
                self.beta, self.gamma, self.margins, self.primal = beta, gamma, margins, primal
                return True
            beta, gamma = (self.beta + beta) / 2, (self.gamma + gamma) / 2
        return False

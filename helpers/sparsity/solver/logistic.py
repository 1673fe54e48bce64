"""Group Lasso with log-loss, as a run of weighted least-squares problems."""

import numpy as np
from scipy.special import entr, expit, logit, xlog1py

from helpers.sparsity.solver.groups import Penalty
from helpers.sparsity.solver.newton import EPSILON, MAX_HALVINGS, ROUNDING, Fit
from helpers.sparsity.solver.path import Path
from helpers.sparsity.solver.unpenalised import Span, centre


class LogLoss:
    """The problem mean log-loss + alpha Σ w_l ‖β⁽ˡ⁾‖, and the search's current point (β, γ).

    The log-odds are Xβ + Zγ, where Z holds all that is not penalised, the intercept last.
    """

    def __init__(
        self, X: np.ndarray, is_positive: np.ndarray, penalty: Penalty, intercept: bool
    ) -> None:
        self.X_mean = np.zeros(X.shape[1])
        if intercept:
            X, self.X_mean = centre(X)
        self.X, free = penalty.split(X)
        self.Z = np.column_stack([free, np.full(len(X), float(intercept))])
        self.sign, self.penalty = np.where(is_positive, 1.0, -1.0), penalty
        self.beta, self.gamma = np.zeros(self.X.shape[1]), np.zeros(self.Z.shape[1])
        self.gamma[-1] = logit(is_positive.mean()) if intercept else 0
        self.lengths = np.linalg.norm(self.X, axis=0)

    def solve(self, alpha: float, tol: float, max_steps: int) -> Fit:
        """Fit at one penalty. The steps are the reweightings."""
        t = len(self.X) * alpha * self.penalty.weights
        for steps in range(max_steps + 1):
            self._reweight()
            primal = self._objective(self.beta, self.gamma, t)
            gap = max(1 - self._dual(t) / primal, 0.0)
            if gap <= tol or steps == max_steps:
                break
            # Far from the answer, a rough solution of the quadratic does as well as an exact one.
            inner_tol = max(tol, min(gap, 0.01) ** 2) / 10
            if not self._move(*self._newton_step(alpha, inner_tol, max_steps), primal, t):
                break
        coef = self.penalty.join(self.beta, self.gamma[:-1])
        return Fit(coef, float(gap), steps, float(self.gamma[-1] - self.X_mean @ coef))

    def _objective(self, beta: np.ndarray, gamma: np.ndarray, t: np.ndarray) -> float:
        margins = self.sign * (self.X @ beta + self.Z @ gamma)
        return np.logaddexp(0, -margins).sum() + t @ self.penalty.groups.norms(beta)

    def _reweight(self) -> None:
        """Set up the weighted least-squares problem that matches the log-loss at this point."""
        free_part = self.Z @ self.gamma
        if (self.sign * free_part > 0).all():
            raise ValueError(
                "The unpenalised columns separate the two classes, so the best coefficients are "
                "infinite. Use alpha > 0 and give those columns a weight above 0."
            )
        # The two floors keep a certain row, right or wrong, from getting a weight of zero.
        miss = np.maximum(expit(-self.sign * (self.X @ self.beta + free_part)), 1e-100)  # |y − π|
        self.root = np.sqrt(miss * np.maximum(1 - miss, 1e-4))  # of each row's weight, π(1 − π)
        self.residual = self.sign * miss / self.root
        self.span = Span(self.root[:, None] * self.Z)
        # span.remove would lose the certain rows' tiny entries to rounding error.
        explained = self.root * (self.Z @ self.span.coefficients(self.residual))
        self.unexplained = self.residual - explained

    def _dual(self, t: np.ndarray) -> float:
        """Return a lower bound on the objective."""
        theta = self.root * self.unexplained  # y − π, made orthogonal to Z
        blur = EPSILON * self.lengths * np.linalg.norm(theta)  # what rounding may hide of Xᵀθ
        u = self.penalty.groups.norms(abs(self.X.T @ theta) + blur)
        q = self.sign * theta / (u / t).max(initial=1.0)
        # entr is −x log x. It is −∞ for a θ that the dual does not allow, but 0 is always a bound.
        return max((entr(q) - xlog1py(1 - q, -q)).sum(), 0.0) if (q <= 1).all() else 0.0

    def _newton_step(
        self, alpha: float, tol: float, max_steps: int
    ) -> tuple[np.ndarray, np.ndarray]:
        """Return the changes in β and γ that solve the weighted problem."""
        beta_step = np.zeros(len(self.beta))
        if len(self.beta):
            X = self.span.remove(self.root[:, None] * self.X)
            y = X @ self.beta + self.unexplained
            path = Path(X, y, self.penalty.groups, self.penalty.weights)
            if self.beta.any():
                path.start_from(self.beta, alpha)
            beta_step = path.solve(alpha, tol, max_steps).coef - self.beta
        return beta_step, self.span.coefficients(self.residual - self.root * (self.X @ beta_step))

    def _move(
        self, beta_step: np.ndarray, gamma_step: np.ndarray, primal: float, t: np.ndarray
    ) -> bool:
        """Take the step, halved until the objective falls. Return False if it never does."""
        for halvings in range(MAX_HALVINGS):
            beta, gamma = self.beta + beta_step / 2**halvings, self.gamma + gamma_step / 2**halvings
            if self._objective(beta, gamma, t) <= primal * (1 + ROUNDING):
                self.beta, self.gamma = beta, gamma
                return True
        return False

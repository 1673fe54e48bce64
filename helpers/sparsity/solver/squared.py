"""Group Lasso with squared error, from the data as given to the coefficients in their order."""

import numpy as np

from helpers.sparsity.solver.groups import Penalty
from helpers.sparsity.solver.newton import Fit
from helpers.sparsity.solver.path import Path
from helpers.sparsity.solver.unpenalised import Span, centre


class SquaredLoss:
    """The problem ‖y − β₀ − Xβ‖²/(2n) + alpha Σ w_l ‖β⁽ˡ⁾‖, for any alpha."""

    def __init__(self, X: np.ndarray, y: np.ndarray, penalty: Penalty, intercept: bool) -> None:
        X, self.X_mean = centre(X, intercept)
        y, self.y_mean = centre(y, intercept)
        self.X, self.y, self.penalty = X, y, penalty
        self.penalised, free = penalty.split(X)
        self.span = Span(free)
        self.path = None
        if len(penalty.weights):
            X, y = self.span.remove(self.penalised), self.span.remove(y)
            self.path = Path(X, y, penalty.groups, penalty.weights)
        self.alpha_max = self.path.alpha_max if self.path else 0.0

    def solve(self, alpha: float, tol: float, max_steps: int) -> Fit:
        """Fit at one penalty. Calls are quickest in order of falling alpha."""
        if alpha == 0 or self.path is None:
            coef, gap, steps = Span(self.X).coefficients(self.y), 0.0, 0
        else:
            coef, gap, steps, _ = self.path.solve(alpha, tol, max_steps)
            free = np.empty(0)
            if len(self.penalty.free_columns):
                free = self.span.coefficients(self.y - self.penalised @ coef)
            coef = self.penalty.join(coef, free)
        return Fit(coef, float(gap), steps, float(self.y_mean - self.X_mean.dot(coef)))

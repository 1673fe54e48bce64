"""Group Lasso for two classes."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import expit
from sklearn.base import ClassifierMixin
from sklearn.utils import Tags
from sklearn.utils.multiclass import check_classification_targets

from helpers._checks import complete_column, some
from helpers.sparsity._arguments import non_negative, warn_if_missed
from helpers.sparsity.group_lasso import GroupModel
from helpers.sparsity.solver.groups import Penalty
from helpers.sparsity.solver.logistic import LogLoss


@dataclass(repr=False, eq=False)
class LogisticGroupLasso(ClassifierMixin, GroupModel):
    """Logistic regression that keeps or drops whole groups of columns.

    It minimises ``mean log-loss + alpha · Σ w_l ‖β⁽ˡ⁾‖``. The probability of ``classes_[1]`` is
    ``1 / (1 + exp(−β₀ − xᵀβ))``. The intercept is not penalised and the columns are not
    standardised.

    Parameters
    ----------
    groups, weights, fit_intercept, tol
        As for :class:`GroupLasso`.
    alpha : float, default=0.01
        The strength of the penalty. With groups of one it is 1/(nC) for the C of an
        L1-penalised ``LogisticRegression``.
    max_iter : int, default=200
        The most gradient steps in a row, reweightings of the rows, and Newton steps after each.

    Attributes
    ----------
    classes_ : ndarray of shape (2,)
        The two labels, sorted.
    coef_, intercept_
        β and β₀, shaped as ``LogisticRegression``'s. A dropped group is exactly zero.
    active_groups_, dual_gap_
        As for :class:`GroupLasso`.
    n_iter_ : int
        The number of reweightings that followed the gradient steps, and at least 1.
    """

    alpha: float = 0.01

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        """Fit the coefficients to the rows of `X` and their labels `y`, of two classes."""
        alpha = non_negative("alpha", self.alpha)
        table, y, penalty = self._read(X, y)
        self.classes_ = _two_classes(y)
        if alpha == 0:
            penalty = Penalty(np.arange(table.shape[1]), np.zeros(table.shape[1]))
        is_positive = (y == self.classes_[1]).astype(float)
        fit = LogLoss(table, is_positive, penalty, self.fit_intercept, alpha).solve(
            self.tol, self.max_iter
        )
        self._keep(fit)
        self.coef_, self.intercept_ = fit.coef[None], np.array([fit.intercept])
        warn_if_missed(self.dual_gap_, self.tol)
        return self

    def decision_function(self, X: ArrayLike) -> np.ndarray:
        """Return the log-odds of ``classes_[1]``, β₀ + xᵀβ, for each row of `X`."""
        return self._linear_part(X)

    def predict_proba(self, X: ArrayLike) -> np.ndarray:
        """Return the probability of each class: a row for each of `X`, a column a class."""
        log_odds = self.decision_function(X)
        return expit(np.column_stack([-log_odds, log_odds]))

    def predict(self, X: ArrayLike) -> np.ndarray:
        """Return ``classes_[1]`` where its probability is 0.5 or more, else ``classes_[0]``."""
        is_positive = self.decision_function(X) >= 0
        return self.classes_[is_positive.astype(int)]

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.classifier_tags.multi_class = False
        return tags


def _two_classes(y: ArrayLike) -> np.ndarray:
    classes = np.unique(complete_column("y", y))
    if len(classes) == 1:
        raise ValueError(f"y holds one class only, {some(classes.tolist())}; it needs two.")
    if len(classes) > 2:
        check_classification_targets(y)  # says so if y looks like a regression target
        raise ValueError(
            f"Only binary classification is supported. y holds {len(classes)} classes: "
            f"{some(classes.tolist())}. Wrap the model in OneVsRestClassifier."
        )
    return classes

"""Group Lasso that chooses its penalty by cross-validation."""

from dataclasses import dataclass
from typing import Any, Literal, Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.model_selection import check_cv
from sklearn.utils.parallel import Parallel, delayed

from helpers._checks import finite_values, same_length
from helpers.selection import one_standard_error
from helpers.sparsity._arguments import read_alphas, warn_if_missed
from helpers.sparsity._base import SparseRegressor
from helpers.sparsity.group_lasso import GroupModel
from helpers.sparsity.solver.groups import Penalty
from helpers.sparsity.solver.squared import SquaredLoss


@dataclass(repr=False, eq=False, kw_only=True)
class GroupLassoCV(SparseRegressor, GroupModel):
    """:class:`GroupLasso` with `alpha` chosen by cross-validation, then refitted on all rows.

    Parameters
    ----------
    groups, weights, fit_intercept, tol, max_iter
        As for :class:`GroupLasso`.
    alphas, eps
        The penalties to try, as for :func:`group_lasso_path`.
    cv : int, splitter or iterable of (train, test) positions, default=5
        The folds. A number gives that many, without shuffling.
    rule : {"least_error", "one_standard_error"}, default="least_error"
        Take the penalty with the least mean squared error over the folds, or the largest penalty
        whose error is within one standard error of that.
    n_jobs : int, default=None
        How many folds to fit at once.

    Attributes
    ----------
    alpha_ : float
        The chosen penalty.
    alphas_ : ndarray of shape (n_alphas,)
        The penalties tried, largest first.
    mse_path_ : ndarray of shape (n_alphas, n_folds)
        The mean squared error of each penalty on each held-out fold.
    coef_, intercept_, active_groups_, dual_gap_, n_iter_
        As for :class:`GroupLasso`, of the fit on all rows.
    """

    alphas: int | ArrayLike = 100
    eps: float = 1e-3
    cv: Any = 5
    rule: Literal["least_error", "one_standard_error"] = "least_error"
    n_jobs: int | None = None

    def fit(self, X: ArrayLike, y: ArrayLike, groups: ArrayLike | None = None) -> Self:
        """Choose the penalty, then fit all the rows with it.

        `groups` here has one label a **row**, for a splitter such as ``GroupKFold``.
        """
        if self.rule not in ("least_error", "one_standard_error"):
            raise ValueError(
                f"rule must be 'least_error' or 'one_standard_error', not {self.rule!r}."
            )
        table, y, penalty = self._read(X, y)
        target, folds = finite_values("y", y), self._folds(table, y, groups)

        problem = SquaredLoss(table, target, penalty, self.fit_intercept)
        self.alphas_ = read_alphas(self.alphas, self.eps, problem.alpha_max)
        results = Parallel(n_jobs=self.n_jobs)(
            delayed(self._score_fold)(table, target, penalty, train, test) for train, test in folds
        )
        errors, gaps = zip(*results, strict=True)
        self.mse_path_ = np.transpose(errors)
        if self.rule == "least_error":
            self.alpha_ = float(self.alphas_[self.mse_path_.mean(axis=1).argmin()])
        else:
            self.alpha_ = float(self.alphas_[one_standard_error(self.mse_path_)])
        self._keep(problem.solve(self.alpha_, self.tol, self.max_iter))
        warn_if_missed([*gaps, self.dual_gap_], self.tol)
        return self

    def _folds(self, X: np.ndarray, y: ArrayLike, groups: Any) -> list[tuple[Any, Any]]:
        same_length(X=X, groups=groups)
        splitter = check_cv(self.cv)
        if groups is not None and (self.cv is None or np.isscalar(self.cv)):
            raise ValueError(
                f"cv={self.cv!r} would ignore the groups of rows. Use cv=GroupKFold()."
            )
        rows = np.arange(len(X))
        folds = [(rows[train], rows[test]) for train, test in splitter.split(X, y, groups)]
        if not folds or any(len(part) == 0 for fold in folds for part in fold):
            raise ValueError("cv must give at least one fold, each with rows to fit and to score.")
        if self.rule == "one_standard_error" and len(folds) < 2:
            raise ValueError("cv gives one fold, and a standard error needs at least two.")
        return folds

    def _score_fold(
        self, X: np.ndarray, y: np.ndarray, penalty: Penalty, train: np.ndarray, test: np.ndarray
    ) -> tuple[np.ndarray, float]:
        """Return each penalty's error on the held-out rows, and the worst gap."""
        problem = SquaredLoss(X[train], y[train], penalty, self.fit_intercept)
        fits = [problem.solve(alpha, self.tol, self.max_iter) for alpha in self.alphas_]
        X_test, y_test = X[test], y[test]
        errors = [np.mean((y_test - fit.intercept - X_test @ fit.coef) ** 2) for fit in fits]
        return np.array(errors), np.max([fit.gap for fit in fits])

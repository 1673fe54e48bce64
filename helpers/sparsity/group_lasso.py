"""Group Lasso for regression: at one penalty, and along a path of penalties."""

from dataclasses import KW_ONLY, dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.utils import Tags
from sklearn.utils.validation import validate_data

from helpers._checks import finite_values
from helpers.sparsity import _arguments as arguments
from helpers.sparsity._arguments import Weights
from helpers.sparsity._base import SparseModel, SparseRegressor
from helpers.sparsity.solver.groups import Penalty
from helpers.sparsity.solver.newton import Fit
from helpers.sparsity.solver.squared import SquaredLoss


@dataclass(repr=False, eq=False)
class GroupModel(SparseModel):
    """What the three Group Lasso estimators do alike: read their arguments, and keep a fit."""

    groups: ArrayLike | None = None
    _: KW_ONLY
    weights: Weights = None
    fit_intercept: bool = True
    tol: float = 1e-6
    max_iter: int = 200

    def _read(self, X: ArrayLike, y: Any) -> tuple[np.ndarray, np.ndarray, Penalty]:
        arguments.check_settings(self.tol, self.max_iter, self.fit_intercept)
        table, y = validate_data(self, X, y, dtype=np.float64, accept_sparse=["csr", "csc", "coo"])
        self._membership, self._labels = arguments.read_groups(self.groups, table.shape[1])
        defaults = np.sqrt(np.bincount(self._membership))
        weights = arguments.read_weights(self.weights, self._labels.tolist(), defaults)
        return arguments.dense(table), y, Penalty(self._membership, weights)

    def _keep(self, fit: Fit) -> None:
        self.coef_, self.intercept_, self.dual_gap_ = fit.coef, fit.intercept, fit.gap
        self.active_groups_ = self._labels[np.unique(self._membership[fit.coef != 0])]
        self.n_iter_ = max(fit.steps, 1)  # scikit-learn counts the first check as an iteration

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse = True
        return tags


@dataclass(repr=False, eq=False)
class GroupLasso(SparseRegressor, GroupModel):
    """Linear regression that keeps or drops whole groups of columns.

    It minimises ``‖y − β₀ − Xβ‖² / (2n) + alpha · Σ w_l ‖β⁽ˡ⁾‖``, where β⁽ˡ⁾ holds the
    coefficients of group l. The intercept is not penalised and the columns are not standardised.
    It is also a selector: `transform` keeps the columns whose coefficient is not zero.

    Parameters
    ----------
    groups : array-like of shape (n_features,), default=None
        One label a column, numbers or text, in any order. None makes each column its own group,
        which is Lasso.
    alpha : float, default=1.0
        The strength of the penalty: λ/(2n) in the lessons' notation. 0 gives least squares.
    weights : dict or array-like of shape (n_groups,), default=None
        The w_l, by default the square root of each group's size. A dict changes only the groups
        that it names; a list follows the sorted labels. A group of weight 0 is not penalised.
    fit_intercept : bool, default=True
        Whether to fit β₀.
    tol : float, default=1e-6
        The relative duality gap to reach. A miss raises a ``ConvergenceWarning``.
    max_iter : int, default=200
        The most Newton steps to take at this penalty.

    Attributes
    ----------
    coef_, intercept_
        β, in which a dropped group is exactly zero, and β₀.
    active_groups_ : ndarray
        The sorted labels of the groups that were kept.
    dual_gap_ : float
        The objective is above its minimum by at most this share of itself.
    n_iter_ : int
        The number of Newton steps at this penalty, and at least 1.
    """

    alpha: float = 1.0

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        """Fit the coefficients to the rows of `X` and their targets `y`."""
        alpha = arguments.non_negative("alpha", self.alpha)
        table, y, penalty = self._read(X, y)
        problem = SquaredLoss(table, finite_values("y", y), penalty, self.fit_intercept)
        self._keep(problem.solve(alpha, self.tol, self.max_iter))
        arguments.warn_if_missed(self.dual_gap_, self.tol)
        return self


def group_lasso_path(
    X: ArrayLike,
    y: ArrayLike,
    groups: ArrayLike | None,
    *,
    alphas: int | ArrayLike = 100,
    eps: float = 1e-3,
    weights: Weights = None,
    tol: float = 1e-6,
    max_iter: int = 200,
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Fit Group Lasso at each of many penalties.

    The objective is ``‖y − Xβ‖² / (2n) + alpha · Σ w_l ‖β⁽ˡ⁾‖``. Like scikit-learn's
    ``lasso_path``, this fits **no intercept**: centre `X` and `y` first.

    Parameters
    ----------
    X, y, groups, weights, tol, max_iter
        As for :class:`GroupLasso`.
    alphas : int or array-like, default=100
        The penalties, or how many to space evenly on a log scale, from the smallest that drops
        every penalised group (alpha_max) down to ``eps * alpha_max``.
    eps : float, default=1e-3
        The last penalty as a share of the first, when `alphas` is a count.

    Returns
    -------
    alphas, coefs, gaps : ndarray
        The penalties, **largest first** in whatever order they were given; a column of
        coefficients for each; and the relative duality gap of each fit.
    """
    model = GroupModel(groups, weights=weights, tol=tol, max_iter=max_iter)
    table, y, penalty = model._read(X, y)
    problem = SquaredLoss(table, finite_values("y", y), penalty, intercept=False)
    grid = arguments.read_alphas(alphas, eps, problem.alpha_max)
    fits = [problem.solve(alpha, tol, max_iter) for alpha in grid.tolist()]
    gaps = np.array([fit.gap for fit in fits])
    arguments.warn_if_missed(gaps, tol)
    return grid, np.array([fit.coef for fit in fits]).T, gaps

"""What every sparse estimator does alike: compute β₀ + Xβ, and select the columns that β uses."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, RegressorMixin
from sklearn.feature_selection import SelectorMixin
from sklearn.utils.validation import check_is_fitted, validate_data


class SparseModel(SelectorMixin, BaseEstimator):
    coef_: np.ndarray
    intercept_: Any

    def _get_support_mask(self) -> np.ndarray:  # the one method that SelectorMixin asks for
        check_is_fitted(self, "coef_")
        return self.coef_.ravel() != 0

    def _linear_part(self, X: ArrayLike) -> np.ndarray:
        check_is_fitted(self, "coef_")
        table = validate_data(self, X, reset=False, accept_sparse="csr")
        return table @ self.coef_.ravel() + self.intercept_


class SparseRegressor(RegressorMixin, SparseModel):
    def predict(self, X: ArrayLike) -> np.ndarray:
        """Return β₀ + xᵀβ for each row of `X`."""
        return self._linear_part(X)

"""Take the intercept and the unpenalised columns out of a problem, and fit them afterwards."""

import numpy as np

from helpers.sparsity.solver.groups import lengths
from helpers.sparsity.solver.newton import EPSILON


def centre(values: np.ndarray, intercept: bool) -> tuple[np.ndarray, np.ndarray]:
    """Return the columns less the means that an intercept takes out, and those means."""
    means = np.ones(len(values)) @ values / len(values) if intercept else np.zeros_like(values[0])
    # Columns that are centred already, as standardised ones are, need no copy. Judging their size
    # by the first rows can only understate it, which costs no more than the copy.
    if (abs(means) <= EPSILON * abs(values[:100]).max(axis=0)).all():
        return values, means
    centred = values - values[0]  # exact for a constant, which subtracting its mean is not
    shift = centred.mean(axis=0)
    centred -= shift
    return centred, values[0] + shift


class Span:
    """Everything that the columns of Z can fit. They may be collinear, or none at all."""

    def __init__(self, Z: np.ndarray) -> None:
        all_lengths = lengths(Z)
        self.used = all_lengths > 0
        self.lengths = all_lengths[self.used]
        # At unit length, a column in small units is not mistaken for rounding error.
        U, s, Vt = np.linalg.svd(Z[:, self.used] / self.lengths, full_matrices=False)
        self.noise = 10 * EPSILON * max(Z.shape)
        kept = s > self.noise
        self.U, self.s, self.V = U[:, kept], s[kept], Vt[kept].T

    def remove(self, values: np.ndarray) -> np.ndarray:
        """Return what least squares on Z leaves of each column: exactly 0 if Z fits it."""
        if len(self.s) == 0:
            return values
        left = self.U @ -(self.U.T @ values)
        left += values  # in place, since `values` may be all of X
        left *= lengths(left) > self.noise * lengths(values)
        return left

    def coefficients(self, target: np.ndarray) -> np.ndarray:
        """Return the least-squares coefficients on Z; if there are many, the shortest."""
        fitted = self.V @ (self.U.T @ target / self.s) / self.lengths
        if len(self.s) < len(self.lengths):
            row_space, _ = np.linalg.qr(self.lengths[:, None] * self.V)
            fitted = row_space @ (row_space.T @ fitted)
        coefficients = np.zeros(len(self.used))
        coefficients[self.used] = fitted
        return coefficients

"""Ridge regression with a weight η a column: minimise ½‖y − Xβ‖² + ½ Σ β_j²/η_j.

With M = I + X diag(η) Xᵀ the residual is r = M⁻¹y, the correlations are c = Xᵀr, and β = ηc.
On small problems the time goes on calling NumPy, not on arithmetic. That is why the inner loops
say ``dot`` and ``take``, or call BLAS itself with options by position: these start up faster.
"""

from abc import ABC, abstractmethod
from math import isfinite

import numpy as np
from scipy.linalg import blas, lapack

from helpers.sparsity.solver.groups import Groups

# Up to this many columns the p × p matrix is the quicker, however few the rows.
FEW_COLUMNS = 150
# A ridge fit is good enough for Newton's method once its defect has shrunk to this share.
ENOUGH = 1e-3
# An old factor is replaced when one correction leaves more than this share of the defect.
TOO_SLOW = 0.1
# Single precision has seven digits. Up to this condition number, two are left.
MILD = 1e5
# By the code of the number type: double precision, and single.
TRSV, TRSM = {"d": blas.dtrsv, "f": blas.strsv}, {"d": blas.dtrsm, "f": blas.strsm}


class Ridge(ABC):
    """A least-squares problem and its latest ridge fit, held in `beta` and `c`.

    Factorising is the dear step. So `refit` corrects the last answer with the last factor, which
    is nearly right while η has moved little, and factorises again only when that gets slow.
    """

    def __init__(self, squares: np.ndarray, yy: float) -> None:
        self.squares, self.yy = squares, float(yy)  # of each column, and of y
        self.beta = self.c = np.zeros(len(squares))
        self.is_new = False  # whether the factor has changed since the Hessian was taken
        self._fits_f32 = len(squares) > 100 and all(1e-9 < s < 1e15 for s in (squares.max(), yy))

    def restart(self, eta: np.ndarray) -> float:
        """Refit for a new penalty."""
        return self.refit(eta, afresh=True)

    def refit(self, eta: np.ndarray, *, afresh: bool = False) -> float:
        """Move the fit to the weights η, and return the ridge objective, ½ yᵀM⁻¹y."""
        self.beta = eta * self.c
        defect = self._defect()
        size = first_size = blas.dnrm2(defect)
        may_factorise = True  # if even a new factor is slow, only rounding error is left
        while may_factorise if afresh else size > ENOUGH * first_size:
            if afresh:
                self._factorise(eta)
                may_factorise = False
            change = self._correct(defect)
            # Recomputing β as ηc would magnify c's rounding error when η is large.
            self.c, self.beta = self.c + change, self.beta + eta * change
            defect = self._defect()
            size, last_size = blas.dnrm2(defect), size
            afresh = size > TOO_SLOW * last_size
        if not isfinite(size):
            raise FloatingPointError("η is too large for the ridge system to be solved.")
        return self._objective(defect)

    def _factorise(self, eta: np.ndarray) -> None:
        """Write the system's matrix as LLᵀ, in single precision if its errors can be corrected."""
        is_mild = self._fits_f32 and blas.ddot(eta, self.squares) < MILD  # bounds the condition
        dtype, potrf = (np.float32, lapack.spotrf) if is_mild else (np.float64, lapack.dpotrf)
        self._L, self.is_new = potrf(self._matrix(eta, dtype).T, 1, 0, 1)[0], True

    def _solve(self, vector: np.ndarray) -> np.ndarray:
        """Return (LLᵀ)⁻¹ times a vector, by two triangular solves."""
        trsv = TRSV[self._L.dtype.char]
        return trsv(self._L, trsv(self._L, vector, 1, 0, 1), 1, 0, 1, 1)

    @abstractmethod
    def select(self, columns: np.ndarray) -> "Ridge":
        """Return the same problem with only these columns."""

    @abstractmethod
    def correlations(self, beta: np.ndarray) -> np.ndarray:
        """Return Xᵀr for all the columns, where β belongs to those last selected."""

    @abstractmethod
    def residual(self, beta: np.ndarray) -> tuple[float, np.ndarray]:
        """Return ‖r‖² and Xᵀr for the true residual r = y − Xβ of any β."""

    @abstractmethod
    def hessian(self, groups: Groups) -> np.ndarray:
        """Return UᵀM⁻¹U, where U's column l is X⁽ˡ⁾c⁽ˡ⁾."""

    @abstractmethod
    def _matrix(self, eta: np.ndarray, dtype: type) -> np.ndarray:
        """Return the linear system's matrix at η."""

    @abstractmethod
    def _defect(self) -> np.ndarray:
        """Return the right side of the linear system less its left side."""

    @abstractmethod
    def _correct(self, defect: np.ndarray) -> np.ndarray:
        """Solve for the defect with the factor, and return the change in c."""

    @abstractmethod
    def _objective(self, defect: np.ndarray) -> float:
        """Return ½‖y − Xβ‖² + ½ β·c for the latest fit. β·c is Σ β²/η."""


class ColumnForm(Ridge):
    """For few columns: solve (G + 1/η)ηc = Xᵀy, with G = XᵀX. No step depends on n."""

    def __init__(self, gram: np.ndarray, Xy: np.ndarray, yy: float) -> None:
        super().__init__(gram.diagonal().copy(), yy)
        self.gram, self.Xy = gram, Xy
        self._least_eta = 1e-12 / (self.squares.max() or 1.0)  # as good as 0, and has an inverse

    @classmethod
    def of(cls, X: np.ndarray, y: np.ndarray) -> "ColumnForm":
        return cls(X.T @ X, X.T @ y, y @ y)

    def select(self, columns: np.ndarray) -> Ridge:
        self._selected = self.gram.take(columns, 0)
        return ColumnForm(self._selected.take(columns, 1), self.Xy[columns], self.yy)

    def correlations(self, beta: np.ndarray) -> np.ndarray:
        return self.Xy - beta.dot(self._selected)

    def residual(self, beta: np.ndarray) -> tuple[float, np.ndarray]:
        c = blas.dsymv(-1.0, self.gram.T, beta, 1.0, self.Xy)  # Xᵀy − Gβ
        return max(self.yy - blas.ddot(beta, self.Xy + c), 0.0), c

    def hessian(self, groups: Groups) -> np.ndarray:
        CtG = groups.weighted_sums(self.c, self.gram)  # U = XC, and XᵀM⁻¹X = G − G(LLᵀ)⁻¹G
        V = TRSM[self._L.dtype.char](1.0, self._L, CtG.T, 0, 1)
        return np.add.reduceat(CtG * self.c, groups.starts, 1) - V.T.dot(V)

    def _matrix(self, eta: np.ndarray, dtype: type) -> np.ndarray:
        self._inverse_eta = 1 / (eta + self._least_eta)
        matrix: np.ndarray = self.gram.astype(dtype, order="C")
        matrix.ravel()[:: len(eta) + 1] = self.squares + self._inverse_eta
        return matrix

    def _defect(self) -> np.ndarray:
        return blas.dsymv(-1.0, self.gram.T, self.beta, 1.0, self.Xy - self.c)

    def _correct(self, defect: np.ndarray) -> np.ndarray:
        return self._solve(defect) * self._inverse_eta

    def _objective(self, defect: np.ndarray) -> float:
        return (self.yy - blas.ddot(self.beta, self.Xy + defect)) / 2


class RowForm(Ridge):
    """For many columns: solve Mr = y. No p × p matrix is formed."""

    def __init__(self, X: np.ndarray, y: np.ndarray, squares: np.ndarray) -> None:
        super().__init__(squares, y @ y)
        self.X, self.y, self.r = X, y, np.zeros(len(y))
        self._part: RowForm | None = None
        self._trace = 0.0  # of LLᵀ, if there is a factor

    def select(self, columns: np.ndarray) -> Ridge:
        X = self._selected = self.X.T[columns].T
        if len(columns) <= max(len(X) / 2, FEW_COLUMNS):
            return ColumnForm.of(X, self.y)
        last, part = self._part, RowForm(X, self.y, self.squares[columns])
        if last and last._trace:  # M is n × n whatever the columns, so its factor is handed on
            part._L, part._trace, part.r, part.c = last._L, last._trace, last.r, X.T @ last.r
        self._part = part
        return part

    def restart(self, eta: np.ndarray) -> float:
        """Try the last factor, scaled: from one penalty to the next, M mostly just grows."""
        trace = len(self.y) + eta.dot(self.squares)
        is_near = 0.8 * trace < self._trace < trace < MILD
        if is_near:
            self._L *= float(trace / self._trace) ** 0.5
            self._trace, self.is_new = trace, True
        return self.refit(eta, afresh=not is_near)

    def correlations(self, beta: np.ndarray) -> np.ndarray:
        return self.X.T @ (self.y - self._selected @ beta)

    def residual(self, beta: np.ndarray) -> tuple[float, np.ndarray]:
        r = self.y - self.X @ beta
        return r @ r, self.X.T @ r

    def hessian(self, groups: Groups) -> np.ndarray:
        V = TRSM[self._L.dtype.char](1.0, self._L, groups.weighted_sums(self.c, self.X.T).T, 0, 1)
        return (V.T @ V).astype(float)

    def _matrix(self, eta: np.ndarray, dtype: type) -> np.ndarray:
        Z = np.multiply(self.X, np.sqrt(eta), dtype=dtype)
        M = Z @ Z.T
        M.ravel()[:: len(M) + 1] += 1
        self._trace = M.trace()
        return M

    def _defect(self) -> np.ndarray:
        return self.y - self.X @ self.beta - self.r

    def _correct(self, defect: np.ndarray) -> np.ndarray:
        change = self._solve(defect).astype(float)
        self.r = self.r + change
        return self.X.T @ change

    def _objective(self, defect: np.ndarray) -> float:
        return (np.sum((self.r + defect) ** 2) + self.beta.dot(self.c)) / 2

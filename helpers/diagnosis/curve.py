"""A learning curve, checked, and the numbers that can be measured on it."""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from helpers._checks import finite_values, same_length
from helpers.language import later, tr
from helpers.selection import standard_error

GROWTH = 4  # "more data" means this many times the rows

HOW_TO_GET_ERRORS = later(
    "learning_curve returns scores, where higher is better: pass -scores for a 'neg_' scorer, "
    "or 1 - scores for accuracy."
)


@dataclass(frozen=True, eq=False)
class Curve:
    """Training and validation errors, with a row for each size and a column for each fold."""

    sizes: NDArray[np.float64]
    train: NDArray[np.float64]
    cv: NDArray[np.float64]

    @classmethod
    def checked(cls, sizes: ArrayLike, train_errors: ArrayLike, cv_errors: ArrayLike) -> Self:
        """Return the curve, or raise an error that says why the arguments are not one."""
        sizes = finite_values("sizes", sizes)
        train, cv = _errors("train_errors", train_errors), _errors("cv_errors", cv_errors)
        same_length(sizes=sizes, train_errors=train, cv_errors=cv)
        if train.shape != cv.shape or cv.shape[1] < 2:
            raise ValueError(
                tr(
                    "train_errors has {train} folds, and cv_errors has {cv}. They need the same "
                    "number, and at least 2 to judge the noise.",
                    train=train.shape[1],
                    cv=cv.shape[1],
                )
            )
        if sizes[0] < 1 or (np.diff(sizes) <= 0).any():
            raise ValueError(
                tr("sizes must be increasing numbers of rows, not {sizes}.", sizes=sizes.tolist())
            )
        return cls(sizes, train, cv)

    def looks_like_scores(self) -> bool:
        """Tell whether higher seems to be better. Any one sign can be chance, so ask for two."""
        lead = (self.train - self.cv).mean(axis=0)
        signs = [
            lead.mean() > 3 * standard_error(lead),
            lead.mean() > self.cv.mean() / 5,
            self.cv[-1].mean() > self.cv[0].mean(),
            self.cv[-1].mean() > 0.5 and max(self.train.max(), self.cv.max()) <= 1,
        ]
        return bool(lead.mean() > 0 and sum(signs) >= 2)

    @cached_property
    def fall(self) -> float:
        """The share of J_cv that four times the rows remove, if J_cv = a × rows^slope."""
        means = self.cv.mean(axis=1)
        if means[-1] == 0:
            return 0.0
        means = np.maximum(means, means[means > 0].min())  # a lucky zero has no logarithm
        # A straight line on log-log axes. Each point counts in proportion to its rows.
        slope, _ = np.polyfit(np.log(self.sizes), np.log(means), 1, w=np.sqrt(self.sizes))
        return float(max(1 - GROWTH**slope, 0))

    def band(self, rows: float) -> tuple[float, float]:
        """Return J_cv minus and plus one standard error at `rows`, as the plot draws them."""
        mean, error = self.cv.mean(axis=1), standard_error(self.cv)
        low, high = (np.interp(rows, self.sizes, edge) for edge in (mean - error, mean + error))
        return float(low), float(high)

    @cached_property
    def gap(self) -> float:
        """The last J_cv − J_train, as a share of J_cv."""
        train, cv = self.train[-1].mean(), self.cv[-1].mean()
        return float(1 - train / cv) if cv > train else 0.0

    def error_rate(self) -> float:
        """Return the last J_cv from 0 to 1 if J_train counts wrong rows, and otherwise NaN."""
        for unit in (1, 100):  # as a share, or in percent
            wrong = self.train * self.sizes[:, None] / unit
            if wrong.any() and self.cv.max() <= unit and np.allclose(wrong, wrong.round(), 1e-9, 0):
                return float(self.cv[-1].mean() / unit)
        return np.nan


def _errors(name: str, values: ArrayLike) -> NDArray[np.float64]:
    try:
        errors = finite_values(name, values, ndim=2)
    except ValueError as error:
        raise ValueError(
            tr(
                "{error} It needs a row for each size and a column for each fold. Where a fit "
                "fails, learning_curve gives NaN: pass it error_score='raise' to see why.",
                error=error,
            )
        ) from None
    if (errors < 0).any():
        raise ValueError(
            tr(
                "{name} has negative values, so it is not errors. {how}",
                name=name,
                how=tr(HOW_TO_GET_ERRORS),
            )
        )
    return errors

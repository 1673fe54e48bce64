"""A learning curve, checked, and the numbers that can be measured on it."""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy import stats

from helpers._checks import finite_values, same_length
from helpers.language import later, tr

GROWTH = 4  # "more data" means this many times the rows

HOW_TO_GET_ERRORS = later(
    "learning_curve returns scores, where higher is better: pass -scores for a 'neg_' scorer, "
    "or 1 - scores for accuracy."
)


def margin(values: NDArray[np.float64]) -> float:
    """Return how far the mean over folds may be off: half of an 80% t interval."""
    return float(stats.t.ppf(0.9, len(values) - 1) * stats.sem(values))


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
        if train.shape != cv.shape:
            raise ValueError(
                tr(
                    "train_errors has {train} folds, but cv_errors has {cv}.",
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
            lead.mean() > 2 * margin(lead),
            lead.mean() > self.cv.mean() / 5,
            self.cv[-1].mean() > self.cv[0].mean(),
            self.cv[-1].mean() > 0.5 and max(self.train.max(), self.cv.max()) <= 1,
        ]
        return bool(lead.mean() > 0 and sum(signs) >= 2)

    def memorises(self) -> bool:
        """Tell whether J_train is about 0. The gap is then all of J_cv, and adds no evidence."""
        return bool(self.train[-1].mean() < 0.02 * np.median(self.cv[-1]))

    def fall_by_slope(self, standard_errors: float = 0, recency: int = 1) -> float:
        """Return the share of J_cv that more data removes if log J_cv keeps its slope."""
        means = self.cv.mean(axis=1)
        if means[-1] == 0:
            return 0.0
        means = np.maximum(means, means[means > 0].min())  # a lucky zero has no logarithm
        # log(fold) ≈ log(mean) + fold / mean − 1, which also serves a fold with no errors.
        spread = stats.sem(self._change(self.cv / means[:, None], recency))
        change = self._change(np.log(means), recency) - standard_errors * spread
        return float(1 - np.exp(min(change, 0)))

    def gap(self) -> float:
        """Return the last gap, as a share of J_cv."""
        return self._share(self.cv[-1].mean() - self.train[-1].mean())

    def train_fall(self) -> float:
        """Return J_train's recent fall, as a share of J_cv. A fixed penalty causes one."""
        return self._share(-self._change(self.train.mean(axis=1), recency=2))

    def error_rate(self) -> float:
        """Return the last J_cv from 0 to 1 if J_train counts wrong rows, and otherwise NaN."""
        for unit in (1, 100):
            wrong = self.train * self.sizes[:, None] / unit
            if wrong.any() and self.cv.max() <= unit and np.allclose(wrong, wrong.round(), 1e-9, 0):
                return float(self.cv[-1].mean() / unit)
        return np.nan

    def _share(self, error: float) -> float:
        return float(np.clip(error / (self.cv[-1].mean() or np.inf), 0, 1))

    def _change(self, values: NDArray[np.float64], recency: int) -> Any:
        """Return the trend of `values` for each fourfold growth. Weights are size ** recency."""
        slope, _ = np.polyfit(np.log(self.sizes), values, 1, w=self.sizes ** (recency / 2))
        return slope * np.log(GROWTH)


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
    if errors.shape[1] < 2:
        raise ValueError(
            tr(
                "{name} needs a column for each of at least 2 folds, to judge its noise, but has "
                "shape {shape}.",
                name=name,
                shape=errors.shape,
            )
        )
    if (errors < 0).any():
        raise ValueError(
            tr(
                "{name} has negative values, so it is not errors. {how}",
                name=name,
                how=tr(HOW_TO_GET_ERRORS),
            )
        )
    return errors

"""Read a learning curve against a target error."""

from dataclasses import dataclass
from numbers import Real
from textwrap import fill
from typing import Literal

import numpy as np
from numpy.typing import ArrayLike, NDArray

from helpers.diagnosis.curve import GROWTH, HOW_TO_GET_ERRORS, Curve, margin, standard_error

Diagnosis = Literal["high bias", "high variance", "both", "neither", "too noisy to say"]

# More data "helps" if it cuts the error by 10%. A forecast has to clear that line with room to
# spare. Both values come from the tuning set of tests/benchmarks/learning_curve_verdicts.py.
SURELY_HELPS = 0.135
SURELY_DOES_NOT = 0.09

ADVICE: dict[Diagnosis, str] = {
    "high bias": "Try better features, a more flexible model or a weaker penalty. If none lowers "
    "J_train, the target may be below the noise.",
    "high variance": "Try a stronger penalty, fewer features or a simpler model.",
    "both": "Try better features or another kind of model to bring J_train under the target, "
    "then a penalty to close the gap.",
    "neither": "The target is met. Confirm it once on the test set.",
    "too noisy to say": "The folds cannot tell J_cv from the target. Validate on more rows.",
}


@dataclass(frozen=True, repr=False)
class CurveReading:
    """What a learning curve says at its largest size. Print it for a report in words.

    Attributes
    ----------
    diagnosis : str
        "high bias", "high variance", "both", "neither" or "too noisy to say".
    more_data_helps : bool or None
        Whether four times the rows should cut J_cv by 10% or more. None if the curve cannot tell.
    reaches_target : bool or None
        Whether J_cv should meet the target at four times the rows. None if the curve cannot tell.
    rows : int
        The largest training size.
    target : float
        The error that would be good enough.
    train_error, cv_error : float
        J_train and J_cv at that size, averaged over the folds.
    standard_error : float
        The standard error of `cv_error`.
    fall_by_slope : tuple of two floats
        The share of J_cv that four times the rows remove if the validation curve keeps its slope,
        from one standard error flatter to one steeper.
    fall_by_gap : float
        The same share, forecast from the gap between the curves. The smaller forecast decides.
    """

    diagnosis: Diagnosis
    more_data_helps: bool | None
    reaches_target: bool | None
    rows: int
    target: float
    train_error: float
    cv_error: float
    standard_error: float
    fall_by_slope: tuple[float, float]
    fall_by_gap: float

    @property
    def advice(self) -> str:
        """What to try next."""
        if self.more_data_helps and self.diagnosis != "neither":
            alone = ", but not by enough" if self.reaches_target is False else ""
            return f"{ADVICE[self.diagnosis]} More training rows should help{alone}."
        return ADVICE[self.diagnosis]

    def __repr__(self) -> str:
        words = {True: "yes", False: "no", None: "cannot tell"}
        name = {
            "both": "both high bias and high variance",
            "neither": "neither high bias nor high variance",
        }.get(self.diagnosis, self.diagnosis)
        train, cv, spread = (
            _rounded(value, like=self.cv_error or self.target)
            for value in (self.train_error, self.cv_error, self.standard_error)
        )
        least, most = (f"{fall:.0%}" for fall in self.fall_by_slope)
        by_slope = least if least == most else f"{least} to {most}"
        return "\n".join(
            [
                f"Diagnosis: {name}",
                f"At {self.rows:,} rows: J_train {train}, J_cv {cv} (standard error {spread}), "
                f"target {_rounded(self.target, like=self.target)}",
                f"At {GROWTH * self.rows:,} rows, will J_cv",
                f"  fall by 10% or more?  {words[self.more_data_helps]} (the slope suggests "
                f"{by_slope}, the gap {self.fall_by_gap:.0%})",
                f"  meet the target?      {words[self.reaches_target]}",
                fill(f"Next: {self.advice}", width=88, subsequent_indent="  "),
            ]
        )


def read_learning_curve(
    sizes: ArrayLike, train_errors: ArrayLike, cv_errors: ArrayLike, *, target: float
) -> CurveReading:
    """Diagnose a model from its learning curve, and say what more data would do.

    Parameters
    ----------
    sizes : array-like of shape (n_sizes,)
        Increasing numbers of training rows: at least three, the last at least three times the
        first. Sizes from a tenth of the rows to all of them serve best.
    train_errors, cv_errors : array-like of shape (n_sizes, n_folds)
        Errors, where lower is better and 0 is perfect. scikit-learn's ``learning_curve`` returns
        scores: pass ``-scores`` for a ``neg_`` scorer and ``1 - scores`` for accuracy.
    target : float
        The error that would be good enough, in the same units.

    Returns
    -------
    CurveReading

    Examples
    --------
    >>> train = [[20, 22, 21], [23, 22, 24], [24, 23, 24]]
    >>> cv = [[27, 26, 28], [25, 26, 24], [24, 25, 24]]
    >>> reading = read_learning_curve([30, 100, 300], train, cv, target=10)
    >>> reading.diagnosis, reading.more_data_helps
    ('high bias', False)
    """
    curve = Curve.checked(sizes, train_errors, cv_errors)
    _check_readable(curve, target)
    return CurveReading(
        diagnosis=_diagnose(curve, target),
        more_data_helps=_more_data_helps(curve),
        reaches_target=_reaches_target(curve, target),
        rows=int(curve.sizes[-1]),
        target=float(target),
        train_error=float(curve.train[-1].mean()),
        cv_error=float(curve.cv[-1].mean()),
        standard_error=standard_error(curve.cv[-1]),
        fall_by_slope=(curve.fall_by_slope(-1), curve.fall_by_slope(+1)),
        fall_by_gap=curve.fall_by_gap(),
    )


def _check_readable(curve: Curve, target: float) -> None:
    if isinstance(target, bool) or not isinstance(target, Real) or not 0 <= float(target) < np.inf:
        raise ValueError(f"target must be an error, a finite number of at least 0, not {target!r}.")
    if len(curve.sizes) < 3 or curve.sizes[-1] < 3 * curve.sizes[0]:
        raise ValueError(
            "sizes shows too little of the curve: it needs at least 3 sizes, the last at least "
            f"3 times the first, but is {curve.sizes.astype(int).tolist()}."
        )
    if curve.looks_like_scores():
        raise ValueError(
            "train_errors lies above cv_errors, as it would if they were scores. "
            f"{HOW_TO_GET_ERRORS} If they are errors, then either the two are swapped, or the "
            "validation rows are easier than the training rows and the gap cannot be read."
        )


def _diagnose(curve: Curve, target: float) -> Diagnosis:
    """Split the shortfall: J_cv − target = (J_train − target) + (J_cv − J_train)."""
    train, cv = curve.train[-1], curve.cv[-1]
    shortfall, gap = cv.mean() - target, cv.mean() - train.mean()
    if shortfall + margin(cv) <= 0:
        return "neither"
    if not _clearly_above(cv, target):
        return "too noisy to say"
    if train.mean() <= target:
        return "high variance"
    return "both" if gap >= shortfall / 4 and _clearly_above(cv - train, 0) else "high bias"


def _clearly_above(folds: NDArray[np.float64], level: float) -> bool:
    # One wild fold widens the margin without end, so five or more that all agree also count.
    unanimous = len(folds) >= 5 and folds.min() > level
    return bool(unanimous or folds.mean() - margin(folds) > level)


def _fall(curve: Curve, standard_errors: float) -> float:
    # Each forecast errs upwards: curves flatten, and some models keep a gap for ever.
    return min(curve.fall_by_slope(standard_errors), curve.fall_by_gap())


def _more_data_helps(curve: Curve) -> bool | None:
    if _fall(curve, standard_errors=-1) >= SURELY_HELPS:
        return True
    if _fall(curve, standard_errors=+1) < SURELY_DOES_NOT:
        return False
    return None


def _reaches_target(curve: Curve, target: float) -> bool | None:
    train, cv = curve.train[-1], curve.cv[-1]
    if (cv.mean() + margin(cv)) * (1 - _fall(curve, standard_errors=-1)) <= target:
        return True
    # A level stretch can end in a cliff when rows come to outnumber parameters, so the best case
    # is the larger forecast, with the whole gap closing from above. J_cv still stays over J_train.
    best_fall = max(curve.fall_by_slope(standard_errors=+1), 2 * curve.fall_by_gap())
    best = max(cv.mean() * (1 - best_fall), train.mean() - curve.train_fall())
    if _clearly_above(cv, target) and _clearly_above(cv * best / cv.mean(), target):
        return False
    return None


def _rounded(value: float, like: float) -> str:
    """Write `value` with as many decimals as give `like` three digits."""
    decimals = int(np.clip(2 - np.floor(np.log10(like)), 0, 12)) if like else 0
    return f"{value:,.{decimals}f}"

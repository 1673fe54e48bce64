"""Choose the threshold t that turns scores into decisions: predict 1 when score ≥ t."""

import math
from bisect import bisect_left
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from numbers import Real
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy import special

from helpers._checks import binary_labels, finite_values, same_length, share
from helpers.language import later, tr

Counts = NDArray[np.intp]  # one count for each threshold, the highest threshold first


@dataclass(frozen=True)
class ThresholdChoice:
    """A threshold, and its four counts on the rows that chose it. Judge it on other rows."""

    threshold: float
    tp: int
    fp: int
    fn: int
    tn: int

    @property
    def precision(self) -> float:
        """TP / (TP + FP), or NaN when nothing is flagged."""
        return self.tp / (self.tp + self.fp) if self.tp + self.fp else math.nan

    @property
    def recall(self) -> float:
        """TP / (TP + FN)."""
        return self.tp / (self.tp + self.fn)

    @property
    def f1(self) -> float:
        """2 TP / (2 TP + FP + FN)."""
        return 2 * self.tp / (2 * self.tp + self.fp + self.fn)


def choose_threshold(
    y_true: ArrayLike,
    scores: ArrayLike,
    *,
    precision: float | None = None,
    recall: float | None = None,
    cost_fp: float | None = None,
    cost_fn: float | None = None,
    confidence: float | None = None,
    pos_label: Any = None,
) -> ThresholdChoice:
    """Choose a threshold for the best F1, a precision target, a recall target or the least cost.

    Give `precision`, or `recall`, or both costs. With none of them the goal is the best F1.
    Rows with equal scores are flagged together. Of equally good choices, it flags the fewest.
    A target that no threshold meets raises a `ValueError` that names the best reachable value.

    Parameters
    ----------
    y_true : array-like of shape (n,)
        The labels of rows that the model was not fitted on. Both classes must occur.
    scores : array-like of shape (n,)
        Their scores, on any scale on which higher means more likely positive.
    precision, recall : float, optional
        The least acceptable value of one. The other is then made as good as possible.
    cost_fp, cost_fn : float, optional
        Minimise ``cost_fp * FP + cost_fn * FN``.
    confidence : float, optional
        The chance of returning a threshold that misses the target in the population that the
        rows come from is at most ``1 - confidence``. By default it is met on these rows only.
    pos_label : optional
        The positive class. Needed unless the labels are 0 and 1, -1 and 1, or booleans.

    Returns
    -------
    ThresholdChoice
        For a target, the threshold is the lowest flagged score. For F1 or cost it lies midway
        between that score and the next below, or is ``inf`` (flag nothing) or ``-inf`` (flag all).

    Examples
    --------
    >>> choose_threshold([0, 0, 1, 0, 1], [0.1, 0.2, 0.4, 0.6, 0.9], recall=1.0)
    ThresholdChoice(threshold=0.4, tp=2, fp=1, fn=0, tn=2)
    """
    _check_goal(precision, recall, cost_fp, cost_fn, confidence)
    confidence = None if confidence is None else share("confidence", confidence)
    same_length(y_true=y_true, scores=scores)
    is_positive = binary_labels("y_true", y_true, pos_label)
    if np.ndim(scores) == 2:
        raise ValueError(tr("scores must hold one number a row. From predict_proba, take [:, 1]."))
    values = finite_values("scores", scores)
    positives, negatives = np.sort(values[is_positive]), np.sort(values[~is_positive])
    thresholds = np.unique(positives)[::-1]  # stopping at a negative only adds false alarms
    fn, tn = np.searchsorted(positives, thresholds), np.searchsorted(negatives, thresholds)
    tp, fp = len(positives) - fn, len(negatives) - tn

    # argmax returns the first of equals, which is the highest threshold.
    if precision is not None:
        # Of the thresholds with equally many false alarms, only the lowest can be the best.
        lowest = np.flatnonzero(np.diff(fp, append=-1))
        meets = partial(_meets_precision, tp[lowest], fp[lowest], confidence)
        best = lowest[_require(meets, "precision", precision, confidence)][-1]
    elif recall is not None:
        meets = partial(_meets_recall, tp, len(positives), confidence)
        best = np.argmax(_require(meets, "recall", recall, confidence))
    elif cost_fp is not None and cost_fn is not None:
        costs = float(cost_fp) * fp + float(cost_fn) * fn
        least = costs.min() * (1 + 1e-12)  # so that 3 × 0.1 ties with 0.3
        if float(cost_fn) * len(positives) <= least:
            return ThresholdChoice(math.inf, tp=0, fp=0, fn=len(positives), tn=len(negatives))
        best = np.argmax(costs <= least)
    else:
        best = np.argmax(2 * tp / (2 * tp + fp + fn))
    threshold = float(thresholds[best])
    if precision is None and recall is None:
        # The lowest flagged score is a positive's, and new positives will fall just below it.
        middle = threshold / 2 + float(values[values < threshold].max(initial=-math.inf)) / 2
        # Between neighbouring floats there may be no room, at the precision that the caller uses.
        if np.sum(np.asarray(scores) >= middle) == tp[best] + fp[best]:
            threshold = middle
    return ThresholdChoice(threshold, *(int(n[best]) for n in (tp, fp, fn, tn)))


def _meets_recall(tp: Counts, m: int, confidence: float | None, target: float) -> NDArray[np.bool_]:
    if confidence is None:
        return tp / m >= target
    # Pass where a recall of only `target` would rarely find so many of the m positives.
    # Pr(Binomial(m, target) ≥ k) is the incomplete beta function, and falls as k grows.
    return tp >= bisect_left(
        range(m + 1), True, 1, key=lambda k: special.betainc(k, m - k + 1, target) <= 1 - confidence
    )


def _meets_precision(
    tp: Counts, fp: Counts, confidence: float | None, target: float
) -> NDArray[np.bool_]:
    if confidence is None:
        return tp / (tp + fp) >= target
    # Precision is not monotone, so each threshold is a fresh chance to pass by luck. The evidence
    # is the likelihood ratio of a precision q against the target p, averaged over all q > p:
    #     ∫ q^TP (1 − q)^FP dq / (p^TP (1 − p)^(FP + 1)).
    # docs/thresholds.md proves that it reaches 1/δ at any bad threshold with chance at most δ.
    passing = tp / (tp + fp) > target  # elsewhere the evidence is below 1
    tp, fp = tp[passing], fp[passing]
    share_above_target = special.betainc(fp + 1, tp + 1, 1 - target)
    log_integral = special.betaln(tp + 1, fp + 1) + np.log(share_above_target)
    log_evidence = log_integral - tp * math.log(target) - special.xlog1py(fp + 1, -target)
    passing[np.flatnonzero(passing)] = log_evidence >= -math.log1p(-confidence)
    return passing


def _require(
    meets: Callable[[float], NDArray[np.bool_]], name: str, target: float, confidence: float | None
) -> NDArray[np.bool_]:
    """Return which thresholds meet the target. If none does, say what would be met."""
    passing = meets(share(name, target, allow_one=True))
    if passing.any():
        return passing
    # Search the four-decimal targets, so that the value named succeeds when it is typed back.
    best = bisect_left(range(1, 10_000), True, key=lambda k: not meets(k / 10_000).any()) / 10_000
    reachable = tr(
        "The best reachable {name} is {best}", name=name, best=best or tr("below 0.0001")
    )
    text = later("No threshold reaches {name}={target}. {reachable}.")
    if confidence is not None:
        text = later(
            "No threshold reaches {name}={target} with confidence={confidence}. {reachable} at "
            "that confidence. Lower the target or the confidence, or bring more labelled rows."
        )
    raise ValueError(tr(text, name=name, target=target, confidence=confidence, reachable=reachable))


def _check_goal(precision: Any, recall: Any, cost_fp: Any, cost_fn: Any, confidence: Any) -> None:
    has_costs = cost_fp is not None or cost_fn is not None
    n_targets = (precision is not None) + (recall is not None)
    if n_targets + has_costs > 1:
        raise ValueError(tr("Give one goal only: precision, or recall, or cost_fp with cost_fn."))
    if confidence is not None and n_targets == 0:
        raise ValueError(tr("confidence applies to a target: give precision or recall with it."))
    for name, cost in {"cost_fp": cost_fp, "cost_fn": cost_fn}.items():
        if has_costs and not (isinstance(cost, Real) and 0 < float(cost) < math.inf):
            raise ValueError(
                tr("{name} must be a finite number above 0, not {cost!r}.", name=name, cost=cost)
            )

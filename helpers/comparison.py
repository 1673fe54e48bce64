"""How sure is a score, or the difference between two models scored on the same rows?

Each interval takes one of two arguments for rows that are not independent, with a value a row:
`groups`, for rows that may be right or wrong all together, or `times`, for rows in time order.
"""

import math
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray
from scipy import special

from helpers._checks import complete_column, finite_values, same_length, share, some, time_ranks
from helpers.language import tr

RESAMPLES = 2000
# These count clusters: independent rows, groups, or runs in time.
FEWEST_TO_RESAMPLE = 10  # with fewer, the interval runs from the best cluster to the worst
FEWEST_FOR_95 = 40  # with fewer, it holds the truth well under 95% of the time
MOST_TO_RESAMPLE = 1000  # more are pooled, to save time and memory


class Interval(NamedTuple):
    """An estimate and the ends of its confidence interval."""

    estimate: float
    low: float
    high: float


def paired_interval(
    y: ArrayLike,
    predicted_a: ArrayLike,
    predicted_b: ArrayLike,
    *,
    groups: ArrayLike | None = None,
    times: ArrayLike | None = None,
    confidence: float = 0.95,
) -> Interval:
    """Estimate classifier A's error rate minus B's, so that a positive difference favours B.

    A row scores +1 if only A is wrong, -1 if only B is, and 0 otherwise. One imaginary +1 and one
    -1 are added, since few disagreements would give too narrow a t interval for the mean score.
    """
    same_length(y=y, predicted_a=predicted_a, predicted_b=predicted_b, groups=groups, times=times)
    labels, classes = _labels("y", y)
    wrong_a = _predictions("predicted_a", predicted_a, classes) != labels
    wrong_b = _predictions("predicted_b", predicted_b, classes) != labels
    scores = np.subtract(wrong_a, wrong_b, dtype=float)
    codes, level = _clusters(len(scores), groups, times), share("confidence", confidence)
    _require_two(codes)
    return _padded_interval(scores, codes, times is not None, [-1, 1], level)


def share_interval(
    hits: ArrayLike, *, groups: ArrayLike | None = None, times: ArrayLike | None = None
) -> Interval:
    """Estimate the share of true `hits`, such as a recall, with a 95% interval; NaN if no rows.

    Two imaginary hits and two misses keep the interval from collapsing at 0 or 1.
    """
    if np.size(hits) == 0:
        return Interval(np.nan, np.nan, np.nan)
    same_length(hits=hits, groups=groups, times=times)
    values = finite_values("hits", hits)
    if ((values != 0) & (values != 1)).any():
        raise ValueError(tr("hits must hold only True and False, or 1 and 0."))
    codes = _clusters(len(values), groups, times)
    return _padded_interval(values, codes, times is not None, [0, 0, 1, 1], 0.95)


def loss_interval(
    losses: ArrayLike,
    *,
    relative_to: ArrayLike | None = None,
    groups: ArrayLike | None = None,
    times: ArrayLike | None = None,
    seed: int = 0,
) -> Interval:
    """Estimate a mean loss, or its ratio to another model's on the same rows, with an interval.

    It is the bootstrap-t interval of lesson 03. Its upper end counts the worst row (or group)
    twice, because a sample that lacks the rare large losses looks both better and surer than it is.
    It aims at 95%, and `interval_name` says whether it may be called that.
    """
    n = same_length(losses=losses, relative_to=relative_to, groups=groups, times=times)
    values = _losses("losses", losses)
    units = np.ones(n) if relative_to is None else _losses("relative_to", relative_to)
    if units.sum() == 0:
        raise ValueError(tr("relative_to is 0 in every row, so there is no ratio."))
    codes = _clusters(n, groups, times)
    _require_two(codes)
    rng = np.random.default_rng(seed)
    if codes.max() >= MOST_TO_RESAMPLE:  # random pools of independent rows are independent too
        codes = rng.permutation(codes.max() + 1)[codes] % MOST_TO_RESAMPLE
    totals, sizes = np.bincount(codes, values), np.bincount(codes, units)
    estimate = float(values.sum() / units.sum())
    with np.errstate(all="ignore"):  # a resample of equal losses has a standard error of 0
        low, high = np.nanmin(totals / sizes), np.nanmax(totals / sizes)
        if len(totals) >= FEWEST_TO_RESAMPLE:
            worst_twice = np.append(np.arange(len(totals)), np.argmax(totals - estimate * sizes))
            low = max(low, _bootstrap_t(totals, sizes, 0.975, rng))
            high = min(high, _bootstrap_t(totals[worst_twice], sizes[worst_twice], 0.025, rng))
    return Interval(estimate, float(min(low, estimate)), float(max(high, estimate)))


def interval_name(
    losses: ArrayLike, *, groups: ArrayLike | None = None, times: ArrayLike | None = None
) -> str:
    """Say what to call the `loss_interval` of these losses: a 95% interval, or a rough one."""
    codes = _clusters(same_length(losses=losses, groups=groups, times=times), groups, times)
    if few_rows_hold_most(losses):
        return tr("rough interval (a few rows hold most of the loss)")
    clusters = len(codes) / _typical_size(np.bincount(codes))  # unequal groups count as fewer
    if clusters < FEWEST_FOR_95:
        return tr("rough interval (too few independent rows or groups)")
    if np.ptp(_losses("losses", losses)) == 0:  # every resample is the same, so it has no width
        return tr("rough interval (every row has the same loss)")
    return tr("95% interval")


def few_rows_hold_most(losses: ArrayLike) -> bool:
    """Tell whether the worst five rows (one in twenty, below 100) hold over half of the loss."""
    few = np.clip(same_length(losses=losses) // 20, 1, 5)
    values = np.partition(_losses("losses", losses), -few)
    return bool(values[-few:].sum() > values.sum() / 2)


def _clusters(n: int, groups: Any, times: Any) -> NDArray[np.intp]:
    """Number the clusters that count as independent: groups, runs of √n rows in time, or rows."""
    if groups is not None and times is not None:
        raise ValueError(tr("Give groups or times, not both."))
    if groups is not None:
        return pd.factorize(complete_column("groups", groups))[0]
    if times is not None:
        return np.argsort(np.argsort(time_ranks(times), kind="stable")) // math.isqrt(n)
    return np.arange(n)


def _mean_and_error(totals: NDArray[Any], sizes: NDArray[Any]) -> tuple[Any, Any]:
    """Return Σ totals / Σ sizes over the clusters along the last axis, and its standard error."""
    size = sizes.sum(axis=-1)
    mean = totals.sum(axis=-1) / size
    misses = totals - mean[..., None] * sizes
    return mean, np.sqrt(np.einsum("...i,...i", misses, misses)) / size


def _bootstrap_t(
    totals: NDArray[Any], sizes: NDArray[Any], quantile: float, rng: np.random.Generator
) -> Any:
    """Return mean − t × standard error, where t is a quantile of the resamples' own t values."""
    mean, error = _mean_and_error(totals, sizes)
    drawn = rng.choice(len(totals), (RESAMPLES, len(totals)))
    means, errors = _mean_and_error(totals[drawn], sizes[drawn])
    t_values = np.nan_to_num((means - mean) / errors)
    return mean - np.quantile(t_values, quantile) * error


def _padded_interval(
    scores: NDArray[Any], codes: NDArray[Any], in_time: bool, imaginary: list[int], level: float
) -> Interval:
    """Return a t interval for the mean score, after adding a cluster for each imaginary score."""
    totals, sizes = np.bincount(codes, scores), np.bincount(codes)
    typical = _typical_size(sizes)
    weight = _variance_factor(scores, codes) if in_time else typical
    centre, error = _mean_and_error(
        np.append(totals, weight * np.array(imaginary)), np.append(sizes, [weight] * len(imaginary))
    )
    clusters = len(codes) / typical  # their number, if all have one size
    margin = special.stdtrit(max(clusters - 1, 1), (1 + level) / 2) * error  # a quantile of t
    estimate = float(scores.mean())
    low, high = min(centre - margin, estimate), max(centre + margin, estimate)
    return Interval(estimate, float(max(low, min(imaginary))), float(min(high, max(imaginary))))


def _variance_factor(scores: NDArray[Any], codes: NDArray[np.intp]) -> float:
    """Measure how many neighbours in time act as one row. A whole run is no single event."""
    centred = scores - scores.mean()
    return float(max(1, np.sum(np.bincount(codes, centred) ** 2) / (centred @ centred or 1)))


def _typical_size(sizes: NDArray[np.intp]) -> float:
    """Return the mean size of a random row's cluster. Large ones are what a sample can miss."""
    return float(sizes @ sizes / sizes.sum())


def _require_two(codes: NDArray[np.intp]) -> None:
    if codes.max() < 1:
        raise ValueError(tr("An interval needs at least two rows, and two groups if it has any."))


def _losses(name: str, values: ArrayLike) -> NDArray[np.float64]:
    losses = finite_values(name, values)
    if (losses < 0).any():
        raise ValueError(
            tr("{name} has negative values. Give squared or absolute errors.", name=name)
        )
    return losses


def _labels(name: str, values: ArrayLike) -> tuple[NDArray[Any], list[Any]]:
    """Return a column of class labels, and the classes in it."""
    column = complete_column(name, values)
    classes = pd.unique(column).tolist()
    if any(isinstance(value, float) and value % 1 for value in classes):
        raise ValueError(
            tr(
                "{name} must hold class labels, but holds fractions: {some}. Apply a threshold to "
                "scores, or use loss_interval for quantities.",
                name=name,
                some=some(classes),
            )
        )
    return column, classes


def _predictions(name: str, predicted: ArrayLike, classes: list[Any]) -> NDArray[Any]:
    """Return a column of predictions, after checking that it uses the `classes` of y."""
    column, used = _labels(name, predicted)
    # A small sample can lack a class, so a label that is not in y is not enough to refuse.
    unknown, unused = set(used) - set(classes), set(classes) - set(used)
    other_type = isinstance(used[0], str) != isinstance(classes[0], str)
    renamed = unknown and unused and (len(classes) == 2 or len(unused) == len(classes) > 1)
    if other_type or renamed:
        raise ValueError(
            tr(
                "{name} uses the labels {some}, but y uses {others}.",
                name=name,
                some=some(used),
                others=some(classes),
            )
        )
    return column

"""Figures for precision-recall and ROC curves, and for thresholds that aim at a target."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from numpy.typing import ArrayLike

from helpers.language import tr
from helpers.plots.style import MODEL, MUTED, NEGATIVE, POSITIVE, TRUTH, new_axes


def plot_roc_and_precision(
    false_positive_rate: ArrayLike,
    recall: ArrayLike,
    precision: ArrayLike,
    *,
    prevalence: float,
    marked: int,
    figure: Figure,
) -> None:
    """Draw the ROC and the precision-recall curve, and mark one threshold's position on both."""
    left, right = figure.subplots(1, 2)
    left.set(xlabel=tr("false-positive rate"), ylabel=tr("recall"))
    right.set(xlabel=tr("recall"), ylabel=tr("precision"))
    for ax, x, y, guessing in [
        (left, false_positive_rate, recall, [0, 1]),
        (right, recall, precision, [prevalence, prevalence]),
    ]:
        ax.plot(x, y, color=MODEL, label=tr("the score"))
        ax.plot([0, 1], guessing, ":", color=MUTED, label=tr("guessing"))
        ax.plot(*np.c_[x, y][marked], "o", color=TRUTH, ms=7, label=tr("one threshold"))
        ax.set(xlim=(-0.02, 1.02), ylim=(-0.02, 1.02), xticks=[0, 0.5, 1], yticks=[0, 0.5, 1])
    left.legend(loc="lower right")


def plot_ranking(y: ArrayLike, scores: ArrayLike, *, ax: Axes | None = None) -> Axes:
    """Draw a few rows on a line of scores, as the positives and negatives that they are."""
    ax = new_axes(ax)
    y, scores = np.asarray(y), np.asarray(scores)
    ax.plot(scores[y == 1], 0 * scores[y == 1], "o", color=POSITIVE, ms=11, label=tr("positive"))
    ax.plot(scores[y == 0], 0 * scores[y == 0], "s", color=NEGATIVE, ms=11, label=tr("negative"))
    ax.set(xlabel=tr("score $s(x)$"), xticks=scores, yticks=[], ylim=(-0.5, 1.2))
    ax.spines["left"].set_visible(False)
    ax.grid(visible=False)
    ax.legend(loc="upper center", ncols=2, markerscale=0.8)
    return ax


def plot_true_rates(
    rates: dict[str, ArrayLike], target: float, *, name: str, figure: Figure
) -> None:
    """Draw, for each way of choosing, a histogram of the true rates that its thresholds had."""
    step = 0.005  # the target is a bin's edge, so no bar holds both hits and misses
    steps_below = np.ceil((target - min(map(np.min, rates.values()))) / step)
    edges = target + step * np.arange(-steps_below, round((1 - target) / step) + 1)
    axes = figure.subplots(len(rates), sharex=True, sharey=True, squeeze=False)[:, 0]
    for ax, (case, rate) in zip(axes, rates.items(), strict=True):
        colours = np.where(edges[:-1] < target, MUTED, MODEL)
        counts = np.histogram(rate, edges)[0]
        ax.bar(edges[:-1], counts, 0.9 * step, align="edge", color=colours)
        ax.axvline(target, color=TRUTH, linewidth=1.2, label=tr("target"))
        ax.set(title=case, ylabel=tr("repeats"))
    axes[0].legend(loc="upper left")
    axes[-1].set_xlabel(tr("true {name} at the chosen threshold", name=tr(name)))

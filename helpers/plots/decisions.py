"""Figures for the four outcomes of a yes-or-no decision, and for the threshold behind it."""

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.colors import to_rgba_array
from matplotlib.patches import Rectangle
from numpy.typing import ArrayLike

from helpers.language import later, tr
from helpers.plots.style import MODEL, MUTED, NEGATIVE, POSITIVE, TRUTH, new_axes


def plot_confusion(tp: int, fp: int, fn: int, tn: int, *, ax: Axes | None = None) -> Axes:
    """Draw the four counts in scikit-learn's layout, with the two kinds of mistake darker."""
    ax = new_axes(ax)
    shades = to_rgba_array([NEGATIVE, NEGATIVE, POSITIVE, POSITIVE], [0.15, 0.6, 0.6, 0.15])
    ax.imshow(shades.reshape(2, 2, 4), interpolation="nearest")
    cells = {"TN": (0, 0, tn), "FP": (1, 0, fp), "FN": (0, 1, fn), "TP": (1, 1, tp)}
    for name, (column, row, count) in cells.items():
        ax.text(column, row, f"{name}\n{count}", ha="center", va="center", fontsize=13)
    ax.set(xticks=[0, 1], yticks=[0, 1], xlabel=tr("predicted class"), ylabel=tr("true class"))
    ax.tick_params(length=0)
    ax.spines[:].set_visible(False)
    ax.grid(visible=False)
    return ax


def plot_car_recall(fault: ArrayLike, called_in: ArrayLike, *, ax: Axes | None = None) -> Axes:
    """Draw cars by their `fault` ("engine", "brakes" or "none"), those called in inside a box."""
    ax = new_axes(ax)
    fault, called_in = np.asarray(fault), np.asarray(called_in, dtype=bool)
    rows = 5
    box_width = np.ceil(called_in.sum() / rows)
    place = np.where(called_in, np.cumsum(called_in), np.cumsum(~called_in)) - 1
    x, y = place // rows + np.where(called_in, 0, box_width + 1), place % rows
    kinds = [
        ("engine", later("faulty engine"), POSITIVE, "o"),
        ("brakes", later("faulty brakes"), POSITIVE, "X"),
        ("none", later("no fault"), NEGATIVE, "s"),
    ]
    for kind, label, colour, marker in kinds:
        ax.scatter(x[fault == kind], y[fault == kind], 130, colour, marker=marker, label=tr(label))
    ax.add_patch(Rectangle((-0.6, -0.6), box_width + 0.2, rows + 0.2, fill=False, ec=MODEL, lw=2))
    ax.text(-0.6, -0.85, tr("called in"), color=MODEL, weight="bold")
    ax.text(box_width + 0.7, -0.85, tr("still on the road"))
    ax.set(xlim=(-0.8, x.max() + 0.6), ylim=(rows + 1, -1.7), aspect="equal")
    ax.legend(loc="lower center", ncols=3, markerscale=0.8)
    ax.set_axis_off()
    return ax


def plot_scores(
    y: ArrayLike, scores: ArrayLike, threshold: float, *, ax: Axes | None = None
) -> Axes:
    """Draw scores from 0 to 1 in one strip for each class, and shade the flagged region."""
    ax = new_axes(ax)
    y, scores = np.asarray(y), np.asarray(scores)
    height = y + np.random.default_rng(0).uniform(-0.3, 0.3, len(y))  # so that points do not hide
    for label, colour, size in [(0, NEGATIVE, 3.5), (1, POSITIVE, 5.5)]:
        ax.plot(scores[y == label], height[y == label], "o", color=colour, ms=size, mew=0)
    ax.axvspan(threshold, 1.02, color=MODEL, alpha=0.08, linewidth=0)
    ax.axvline(threshold, color=MODEL)
    ax.set(xlim=(-0.02, 1.02), ylim=(1.5, -0.5), yticks=[0, 1], ylabel=tr("true class"))
    ax.set_xlabel(tr("score s(x); the shaded rows are flagged"))
    ax.grid(visible=False)
    return ax


def plot_gains(gains: dict[str, ArrayLike], *, ax: Axes | None = None) -> Axes:
    """Draw each case's gains in F1 as a strip of points, with their mean."""
    ax = new_axes(ax)
    table = pd.DataFrame(gains)
    rows = np.arange(len(gains))
    heights = rows + np.random.default_rng(0).uniform(-0.22, 0.22, table.shape)
    ax.scatter(table, heights, 14, MUTED, lw=0, label=tr("one split"))
    ax.plot(table.mean(), rows, "D", color=MODEL, ms=9, label=tr("mean"))
    ax.axvline(0, color=TRUTH, linewidth=1)
    ax.set_yticks(rows, list(gains))
    ax.set(xlabel=tr("F1 at the tuned threshold minus F1 at 0.5"), ylim=(len(rows) - 0.4, -0.5))
    ax.grid(visible=False, axis="y")
    ax.legend(loc="upper left")
    return ax

"""Figures that show which rows went where, and what that does to a score."""

from collections.abc import Mapping, Sequence

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from numpy.typing import ArrayLike

from helpers.language import later, tr
from helpers.plots.style import MODEL, MUTED, TEST, TRAIN, TRUTH, VALIDATION, new_axes

PARTS = (
    (later("training"), TRAIN, "o"),
    (later("validation"), VALIDATION, "s"),
    (later("test"), TEST, "D"),
)


def plot_parts(values: ArrayLike, parts: Sequence[np.ndarray], *, ax: Axes | None = None) -> Axes:
    """Draw whole-number `values` by row, coloured by which of three `parts` lists the row."""
    ax = new_axes(ax)
    for rows, (label, colour, marker) in zip(parts, PARTS, strict=True):
        heights = np.asarray(values)[rows] + (rows % 5 - 2) * 0.2  # so that neighbours all show
        ax.scatter(rows, heights, s=9, color=colour, marker=marker, linewidths=0, label=tr(label))
    ax.set_xlabel(tr("row of the table"))
    ax.legend(loc="upper left")
    return ax


def plot_repeats(results: Mapping[str, ArrayLike], *, truth: float, ax: Axes | None = None) -> Axes:
    """Draw a strip for each method, with a dot for each repeat and a bar at their mean."""
    ax = new_axes(ax)
    strips = [np.asarray(repeats) for repeats in results.values()]
    for row, repeats in enumerate(strips):
        heights = row + np.linspace(-0.18, 0.18, len(repeats))  # so that equal values all show
        ax.scatter(repeats, heights, s=16, color=VALIDATION, alpha=0.7, linewidths=0)
    rows = np.arange(len(strips))
    ax.vlines([strip.mean() for strip in strips], rows - 0.3, rows + 0.3, MODEL, label=tr("mean"))
    ax.axvline(truth, linestyle="--", color=TRUTH, linewidth=1.2, label=tr("truth"))
    ax.set_yticks(rows, list(results))
    ax.set_ylim(len(strips) - 0.5, -0.5)
    ax.grid(visible=False, axis="y")
    ax.legend(loc="upper left", bbox_to_anchor=(1, 1))
    return ax


def plot_counts(counts: Mapping[str, ArrayLike], *, ax: Axes | None = None) -> Axes:
    """For two methods, draw the share of repeats that gave each whole number."""
    ax = new_axes(ax)
    looks = [(-0.2, MUTED), (0.2, MODEL)]
    for (label, repeats), (shift, colour) in zip(counts.items(), looks, strict=True):
        values, times = np.unique(np.asarray(repeats), return_counts=True)
        ax.bar(values + shift, 100 * times / times.sum(), width=0.4, color=colour, label=tr(label))
    ax.set_ylabel(tr("share of splits (%)"))
    ax.grid(visible=False, axis="x")
    ax.legend()
    return ax


def plot_held_out_days(
    days: pd.DataFrame,
    split: Sequence[np.ndarray],
    predicted: ArrayLike,
    *,
    year: int,
    ax: Axes | None = None,
) -> Axes:
    """Draw one year of a `(training rows, validation rows)` split, and each prediction's miss."""
    ax = new_axes(ax)
    day, high = days["date"].dt.day_of_year.to_numpy(), days["temp_max"].to_numpy()
    in_year = (days["date"].dt.year == year).to_numpy()
    train, held_out = (rows[in_year[rows]] for rows in split)
    predicted = np.asarray(predicted)[in_year[split[1]]]
    ax.plot(day[train], high[train], "o", markersize=2.5, color=TRAIN, label=tr("training"))
    ax.vlines(day[held_out], high[held_out], predicted, MODEL, linewidth=0.8, alpha=0.5)
    ax.plot(
        day[held_out], high[held_out], "s", markersize=3, color=VALIDATION, label=tr("validation")
    )
    ax.plot(day[held_out], predicted, "_", color=MODEL, label=tr("prediction, and its miss"))
    ax.set(xlabel=tr("day of {year}", year=year), ylabel=tr("daily high (°C)"))
    return ax

"""Figures for the spam classifier: weights of words, kinds of error, and mail over time."""

import numpy as np
import pandas as pd
from matplotlib.axes import Axes

from helpers.language import tr
from helpers.plots.fonts import drawable, font_families
from helpers.plots.style import MODEL, MUTED, NEGATIVE, OTHERS, POSITIVE, new_axes


def plot_word_weights(weights: pd.Series, *, ax: Axes | None = None) -> Axes:
    """Draw a bar for each word's weight, from the top down, coloured by the class it speaks for."""
    ax = new_axes(ax)
    rows = np.arange(len(weights))
    ax.barh(rows, weights, color=[POSITIVE if weight > 0 else NEGATIVE for weight in weights])
    words = [_drawable(word) for word in weights.index]
    ax.set_yticks(rows, words, parse_math=False, family=font_families())
    ax.axvline(0, color=MUTED, linewidth=1)
    ax.set(xlabel=tr("weight (log-odds of spam)"), ylim=(len(weights) - 0.4, -0.6))
    ax.grid(axis="y", visible=False)
    return ax


def _drawable(word: str) -> str:
    """Shorten a word, and spell it in code points if the course's fonts lack its script."""
    word = "".join(c if c in drawable() else f"U+{ord(c):X} " for c in word).strip()
    return word if len(word) <= 16 else word[:15] + "…"


def plot_error_kinds(mistakes: pd.DataFrame, *, ax: Axes | None = None) -> Axes:
    """Draw the number of mistakes of each `kind`, with the two values of `is_spam` stacked."""
    ax = new_axes(ax)
    counts = pd.crosstab(mistakes["kind"], mistakes["is_spam"])
    counts = counts.reindex(columns=[0, 1], fill_value=0)
    counts = counts.loc[counts.sum(axis=1).sort_values(kind="stable").index]
    counts = counts.rename(index=tr)
    blocked, missed = counts[0], counts[1]
    ax.barh(counts.index, blocked, color=NEGATIVE, label=tr("good mail blocked"))
    bars = ax.barh(counts.index, missed, left=blocked, color=POSITIVE, label=tr("spam let through"))
    ax.bar_label(bars, [str(total) for total in counts.sum(axis=1)], padding=3)
    return _finish_counts(ax)


def _finish_counts(ax: Axes) -> Axes:
    ax.legend(loc="lower right")
    ax.set_xlabel(tr("mistakes (mails)"))
    ax.grid(axis="y", visible=False)
    return ax


def plot_before_and_after(counts: pd.DataFrame, *, ax: Axes | None = None) -> Axes:
    """Draw two columns of counts as pairs of bars: the old model in grey, the new one in colour."""
    ax = new_axes(ax)
    rows = np.arange(len(counts))
    for name, shift, colour in zip(counts.columns, (-0.2, 0.2), (MUTED, MODEL), strict=True):
        ax.bar_label(
            ax.barh(rows + shift, counts[name], 0.4, color=colour, label=tr(name)), padding=3
        )
    ax.set_yticks(rows, counts.index.map(tr))
    ax.invert_yaxis()
    return _finish_counts(ax)


def plot_sources_by_week(
    mail: pd.DataFrame, *, since: str, cuts: dict[str, pd.Timestamp], ax: Axes | None = None
) -> Axes:
    """Draw each week's mail, stacked by `source`, with a labelled line at each of `cuts`."""
    ax = new_axes(ax)
    start, week = pd.Timestamp(since, tz="UTC"), pd.Timedelta(weeks=1)
    shown = mail[mail["received"] >= start]
    counts = pd.crosstab((shown["received"] - start) // week, shown["source"])
    below = counts.cumsum(axis=1) - counts
    for source, colour in zip(counts.columns, (MUTED, OTHERS[1], OTHERS[2]), strict=False):
        ax.bar(
            counts.index + 0.5, counts[source], 0.9, below[source], color=colour, label=tr(source)
        )
    top = 1.3 * counts.sum(axis=1).max()
    for number, (label, moment) in enumerate(cuts.items()):
        position = (moment - start) / week
        ax.axvline(position, color="black", linewidth=1, linestyle=":")
        side = "left" if number else "right"
        ax.text(position, 0.98 * top, f" {label} ", ha=side, va="top", fontsize=9)
    months = pd.date_range(start, shown["received"].max(), freq="MS")
    ax.set_xticks((months - start) / week, months.strftime("%Y-%m"))
    ax.set(xlabel=tr("date received"), ylabel=tr("mails a week"), ylim=(0, top))
    ax.legend(loc="upper left")
    return ax

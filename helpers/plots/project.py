"""The picture of a model on validation rows, for each kind of task in the final project."""

import numpy as np
from matplotlib.axes import Axes
from numpy.typing import ArrayLike
from sklearn.metrics import ConfusionMatrixDisplay, precision_recall_curve

from helpers.language import tr
from helpers.plots.style import MUTED, VALIDATION, draw_ring, new_axes
from helpers.thresholds import ThresholdChoice


def plot_choice(
    y: ArrayLike, scores: ArrayLike, choice: ThresholdChoice, *, ax: Axes | None = None
) -> Axes:
    """Draw the precision-recall curve, and ring the chosen threshold's place on it."""
    ax = new_axes(ax)
    precision, recall, _ = precision_recall_curve(y, scores, drop_intermediate=True)
    ax.step(recall, precision, where="post", color=VALIDATION, label=tr("each possible threshold"))
    ax.axhline(np.mean(np.asarray(y)), color=MUTED, linewidth=1.2, label=tr("guessing"))
    draw_ring(ax, choice.recall, choice.precision, tr("the one chosen"))
    ax.set(xlabel=tr("recall"), ylabel=tr("precision"), ylim=(-0.03, 1.06))
    ax.set_title(tr("What the threshold trades, on the validation rows"))
    ax.legend(loc="best", labelspacing=0.8)
    return ax


def plot_classes(
    y: ArrayLike, predicted: ArrayLike, *, names: list[str] | None = None, ax: Axes | None = None
) -> Axes:
    """Draw the confusion matrix of the classes 0, 1, 2, ..., under their `names` if given."""
    ax = new_axes(ax)
    ConfusionMatrixDisplay.from_predictions(
        y, predicted, display_labels=names, ax=ax, cmap="Oranges", colorbar=False
    )
    for name in ax.get_xticklabels():
        name.set(rotation=30, ha="right")
    ax.set(
        xlabel=tr("predicted class"), ylabel=tr("true class"), title=tr("Validation rows by class")
    )
    ax.grid(visible=False)
    return ax


def plot_quantities(y: ArrayLike, predicted: ArrayLike, *, ax: Axes | None = None) -> Axes:
    """Draw each row's target against its prediction."""
    ax = new_axes(ax)
    ax.scatter(predicted, y, s=14, color=VALIDATION, alpha=0.6, linewidths=0)
    middle = float(np.median(np.asarray(predicted)))
    ax.axline(
        (middle, middle), slope=1, color=MUTED, linewidth=1.2, label=tr("a perfect prediction")
    )
    ax.set(
        xlabel=tr("prediction $h(x)$"),
        ylabel=tr("target $y$"),
        title=tr("Each validation row's miss"),
    )
    for axis in (ax.xaxis, ax.yaxis):
        axis.set_major_formatter("{x:,.10g}")  # by default, a "1e7" would sit under the title
    ax.locator_params(axis="x", nbins=5)
    ax.legend(loc="upper left")
    return ax

"""Read a student's plot as data, so that an exercise's rules can judge what it shows."""

import pickle
from collections.abc import Callable
from functools import cache
from typing import Any
from unittest import mock

import numpy as np
from numpy.typing import ArrayLike

from helpers.homework.forms import show_answer
from helpers.language import later, tr

Drawing = dict[str, Any]


def drawn_by(draw: Callable[..., Any]) -> Drawing:
    """Call ``draw(ax)`` on new axes, and return their series, labels, legend, scales and limits."""
    import matplotlib.pyplot as plt  # slow to import, and most exercises draw nothing

    before = set(plt.get_fignums())
    try:
        ax = pickle.loads(_blank_figure()).axes[0]
        # A kernel's `show` closes the figure. Under any name, it calls that of the backend.
        with mock.patch.object(plt._get_backend_mod(), "show"):
            draw(ax)
    finally:
        for number in set(plt.get_fignums()) - before:
            plt.close(number)
    legend = ax.get_legend()
    texts = [text.get_text() for text in legend.get_texts()] if legend else []
    # `ax.legend(["a", "b"])` labels no line, so a reader goes by the look of each, and so do we.
    names = dict(zip(map(_look, legend.legend_handles), texts, strict=True)) if legend else {}
    series: list[tuple[Any, Any]] = [(line.get_xydata(), line) for line in ax.lines]
    for each in ax.collections:
        parts = each.get_segments() if hasattr(each, "get_segments") else [each.get_offsets()]
        series += [(xy, each) for xy in parts]
    labels = [str(each.get_label()) for _, each in series]
    return {
        "series": [
            {
                "xy": np.asarray(xy),
                "label": label if label in texts else names.get(_look(each), label),
            }
            for (xy, each), label in zip(series, labels, strict=True)
        ],
        "legend": texts,
        **{"xlabel": ax.get_xlabel(), "xscale": ax.get_xscale(), "xlim": ax.get_xlim()},
        **{"ylabel": ax.get_ylabel(), "yscale": ax.get_yscale(), "ylim": ax.get_ylim()},
    }


@cache
def _blank_figure() -> bytes:
    """Return a pickle, which loads as pyplot's current figure in a third of a new one's time."""
    import matplotlib.pyplot as plt

    figure = plt.subplots()[0]
    pickled = pickle.dumps(figure)
    plt.close(figure)
    return pickled


def _look(artist: Any) -> str:
    traits = ("get_color", "get_facecolor", "get_linestyle", "get_marker")
    return repr([getattr(artist, trait)() for trait in traits if hasattr(artist, trait)])


def labels_of(drawing: Drawing, x: ArrayLike, y: ArrayLike) -> list[str]:
    """Return the label of each series made of just the points (x, y), in this order or reversed."""
    wanted = np.column_stack([x, y])
    return [
        series["label"]
        for series in drawing["series"]
        if np.shape(series["xy"]) == wanted.shape
        and any(np.allclose(series["xy"], points) for points in (wanted, wanted[::-1]))
    ]


def panels_of(value: Any) -> list[Drawing]:
    """Return the drawings that `value` consists of: none, if it is other data."""
    panels = value if isinstance(value, list | tuple) else [value]
    return [each for each in panels if isinstance(each, dict) and "series" in each]


def points_of(value: Any) -> list[list[Any]]:
    """Return the points of each series in each drawing."""
    return [sorted(series["xy"] for series in panel["series"]) for panel in panels_of(value)]


def describe(drawing: Drawing) -> list[str]:
    """Return what `drawing` shows, with a line of text for each series and each axis."""
    lines = []
    for series in drawing["series"]:
        points = show_answer([tuple(point) for point in series["xy"]])[1:].removesuffix("]")
        label = tr("no label") if series["label"][:1] in ("_", "") else repr(series["label"])
        lines.append(f"{label}: {points}")
    for axis in "xy":
        low, high = (f"{limit:.3g}" for limit in drawing[f"{axis}lim"])
        label = repr(drawing[f"{axis}label"]) if drawing[f"{axis}label"] else tr("no label")
        scale = {"log": tr("logarithmic"), "linear": tr("linear")}.get(drawing[f"{axis}scale"], "?")
        text = later("{axis} axis: {label}, {scale}, from {low} to {high}")
        lines.append(tr(text, axis=axis, label=label, scale=scale, low=low, high=high))
    names = ", ".join(map(repr, drawing["legend"]))
    return [*lines, tr("legend: {names}", names=names) if names else tr("no legend")]

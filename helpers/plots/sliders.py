"""Figures with sliders that are quick to redraw, and that nbval can check.

`ipywidgets.interact` clears and refills its output on its own schedule, which fails strict nbval
and can send a pyplot figure to the wrong cell. `explore` draws on a bare `Figure`, which pyplot
never sees, and swaps the picture in an image widget.
"""

import contextlib
import inspect
from collections.abc import Callable, Iterable
from functools import lru_cache
from numbers import Integral, Real
from typing import Any

import ipywidgets as widgets
import numpy as np
from IPython.core.getipython import get_ipython
from IPython.display import display
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from matplotlib.ticker import AutoLocator

from helpers.language import tr
from helpers.plots.digest import describe_figure
from helpers.plots.png import png_of

WIDGET_VIEW = "application/vnd.jupyter.widget-view+json"
PICTURES_KEPT = 128

Places = tuple[int | str, ...]


def explore(draw: Callable[..., object], /, **controls: Iterable[Any] | str) -> None:
    """Show a figure that is redrawn whenever one of its controls moves.

    Parameters
    ----------
    draw : callable
        Called as ``draw(figure, **settings)`` with an empty matplotlib figure.
    **controls : sequence or str
        One control for each setting. A sequence gives a slider over its values. It starts at the
        value nearest to the default in the signature of `draw`, or else at the first one.
        A string gives a text box that starts with that text.

    Examples
    --------
    >>> def draw(figure, power=2):
    ...     figure.subplots().plot(np.linspace(0, 1) ** power)
    >>> explore(draw, power=range(1, 6))  # doctest: +SKIP
    """
    display(Explorer(draw, controls))


class Explorer:
    """The controls and the picture behind one call of `explore`."""

    def __init__(self, draw: Callable[..., object], controls: dict[str, Any]) -> None:
        self.draw = draw
        parameters = inspect.signature(draw).parameters
        self.controls = {
            name: _control(name, values, getattr(parameters.get(name), "default", None))
            for name, values in controls.items()
        }
        self.canvas = FigureCanvasAgg()
        self.first = self.figure()
        self.digest = describe_figure(self.first)
        self.picture = widgets.Image(value=self._png(self.first, compress_level=6))
        self.picture.layout.max_width, self.picture.layout.margin = "100%", "0"
        self.problem = widgets.Label(layout={"display": "none"})
        self.box = widgets.VBox([*self.controls.values(), self.problem, self.picture])
        self.box.layout.align_items = "flex-start"
        self._picture_at = lru_cache(PICTURES_KEPT)(self._new_picture)
        for control in self.controls.values():
            control.observe(
                self._redraw, "value" if isinstance(control, widgets.Textarea) else "index"
            )

    def figure(self, places: Places | None = None) -> Figure:
        """Draw a new figure with the controls at `places`, or where they stand."""
        settings = {
            name: place if isinstance(place, str) else control.options[place][1]
            for (name, control), place in zip(
                self.controls.items(), places or self._places(), strict=True
            )
        }
        figure = Figure()
        self.draw(figure, **settings)
        for axis in (axis for ax in figure.axes for axis in (ax.xaxis, ax.yaxis)):
            if isinstance(locator := axis.get_major_locator(), AutoLocator):
                locator.set_params(nbins=5)  # ticks are the dearest part of a simple figure
        return figure

    def _places(self, moved: object = None, steps: int = 0) -> Places:
        """Return each text box's text and each slider's index, with `moved` taken `steps` on."""
        return tuple(
            control.value
            if isinstance(control, widgets.Textarea)
            else control.index + steps * (control is moved)
            for control in self.controls.values()
        )

    def _redraw(self, change: Any) -> None:
        # Running any cell may change what `draw` depends on, so it makes the kept pictures stale.
        cells_run = getattr(get_ipython(), "execution_count", 0)
        try:
            self.picture.value = self._picture_at(cells_run, self._places())
        except Exception as error:
            # A widget callback has no cell to print in, and a stale picture would mislead.
            self.problem.value = f"{tr('Could not draw this.')} {type(error).__name__}: {error}"
            self.problem.layout.display, self.picture.layout.display = None, "none"
            return
        self.problem.layout.display, self.picture.layout.display = "none", None

        # One step is usually followed by another, so draw that while the reader looks at this.
        step = change.new - change.old if change.name == "index" else 0
        if abs(step) == 1 and 0 <= change.new + step < len(change.owner.options):
            with contextlib.suppress(Exception):  # it is reported if the slider gets there
                self._picture_at(cells_run, self._places(change.owner, step))

    def _new_picture(self, _cells_run: int, places: Places) -> bytes:
        figure = self.figure(places)
        self.reuse_layout(figure)
        return self._png(figure, compress_level=1)

    def reuse_layout(self, figure: Figure) -> None:
        """Lay a figure out like the first, unless words are typed, which may need any room."""
        if not any(isinstance(control, widgets.Textarea) for control in self.controls.values()):
            copy_layout(self.first, figure)

    def _png(self, figure: Figure, compress_level: int) -> bytes:
        # Every figure borrows one canvas, which remembers the labels and formulas it has set.
        self.canvas.figure = figure
        figure.set_canvas(self.canvas)
        self.canvas.draw()
        return png_of(figure, compress_level=compress_level)

    def _repr_mimebundle_(self, **_options: object) -> dict[str, object]:
        # One bundle: a live notebook shows the widget, a stored one the PNG, and nbval the digest.
        return {
            WIDGET_VIEW: {"version_major": 2, "version_minor": 0, "model_id": self.box.model_id},
            "image/png": bytes(self.picture.value),
            "text/plain": self.digest,
        }


def copy_layout(first: Figure, figure: Figure) -> None:
    """Put the axes where they first were. Layout is half the work, and makes them jump."""
    if (len(figure.axes), len(figure.texts)) == (len(first.axes), len(first.texts)):
        figure.set_layout_engine("none")
        for ax, model in zip(figure.axes, first.axes, strict=True):
            ax.set_position(model.get_position(original=True))
        for text, placed in zip(figure.texts, first.texts, strict=True):
            text.set_position(placed.get_position())


def _control(name: str, values: Iterable[Any] | str, default: object) -> widgets.ValueWidget:
    look = {"description": tr(name.replace("_", " ")), "style": {"description_width": "8em"}}
    if isinstance(values, str):
        return widgets.Textarea(values, rows=4, layout={"width": "min(46em, 95%)"}, **look)
    options = [value.item() if isinstance(value, np.generic) else value for value in values]
    if not options:
        raise ValueError(f"The slider {name!r} has no values.")
    if isinstance(default, Real):
        start = int(np.abs(np.array(options) - float(default)).argmin())
    else:
        start = options.index(default) if default in options else 0
    labelled = [(_label(value), value) for value in options]
    return widgets.SelectionSlider(options=labelled, index=start, layout={"width": "34em"}, **look)


def _label(value: object) -> str:
    if isinstance(value, Real) and not isinstance(value, Integral):
        return f"{float(f'{float(value):.3g}'):g}"
    return str(value)

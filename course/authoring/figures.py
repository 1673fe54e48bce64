"""Watch a notebook's figures and sliders from inside its kernel, to find faults or save them.

`WATCH` runs before the first cell, `REPORT` after the last, and `SAVE` after one that draws.
"""

import copy
import itertools
import pathlib
from collections.abc import Iterator
from typing import Any
from unittest.mock import patch

from IPython.core.getipython import get_ipython
from matplotlib.backend_bases import RendererBase
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from matplotlib.path import Path
from matplotlib.text import Text
from matplotlib.transforms import Affine2D

from helpers.plots.digest import describe_figure
from helpers.plots.fonts import drawable
from helpers.plots.sliders import Explorer

_HERE = "__import__('course.authoring.figures').authoring.figures"  # it binds no name
WATCH, REPORT, SAVE = f"{_HERE}.watch()", f"{_HERE}.report()", _HERE + ".save({!r})"
SLACK = 1.5  # pixels: the box of a text is a little larger than its ink
TYPED = ["", r"$\oops$ <b>免费 café</b> " + "win money now " * 200]

_shown: list[Figure | Explorer] = []


def watch() -> None:
    """Keep every figure and slider that the notebook displays."""

    def keep(shown: Figure | Explorer) -> object:
        _shown.append(shown)
        return shown._repr_mimebundle_() if isinstance(shown, Explorer) else None

    shell: Any = get_ipython()
    for kind in (Figure, Explorer):
        shell.display_formatter.mimebundle_formatter.for_type(kind, keep)


def save(path: str) -> None:
    """Save the last figure, or the last slider's function with each control's label and values."""
    import cloudpickle  # it comes with the extra `slides`

    shown: Any = _shown.pop()
    if isinstance(shown, Explorer):
        controls = {
            name: (each.description, getattr(each, "options", ()), each.value)
            for name, each in shown.controls.items()
        }
        shown = shown.draw, controls
    pathlib.Path(path).write_bytes(cloudpickle.dumps(shown))


def report() -> None:
    """Print one line for each fault, and nothing if there is none."""
    for number, figure in enumerate([each for each in _shown if isinstance(each, Figure)], start=1):
        figure.set_layout_engine("none")  # as it was shown: each further layout shifts it
        titles = [figure.get_suptitle(), *(ax.get_title("left") for ax in figure.axes)]
        for fault in text_faults(figure):
            print(f"Figure {number} ({next(filter(None, titles), 'no title')!r}): {fault}")
    for explorer in [each for each in _shown if isinstance(each, Explorer)]:
        for fault in slider_faults(explorer):
            print(f"{explorer.draw.__name__} {fault}")


def slider_faults(explorer: Explorer) -> Iterator[str]:
    """Move the controls to every combination of their ends, as a student who scrolls back may."""
    if describe_figure(first := explorer.figure()) != explorer.digest:
        yield "draws something else now: a later cell changed a variable that it uses"
    yield from (f"at its start: {fault}" for fault in text_faults(first))
    ends = [
        [control.options[0][1], control.options[-1][1]] if hasattr(control, "options") else TYPED
        for control in explorer.controls.values()
    ]
    digests = set()
    for corner in itertools.product(*ends):
        settings = dict(zip(explorer.controls, corner, strict=True))
        for name, value in settings.items():
            explorer.controls[name].value = value
        where = "at " + ", ".join(f"{name}={value!r:.20}" for name, value in settings.items())
        if explorer.problem.layout.display != "none":
            yield f"{where}: {explorer.problem.value}"
            continue
        digests.add(describe_figure(figure := explorer.figure()))
        explorer.reuse_layout(figure)
        yield from (f"{where}: {fault}" for fault in text_faults(figure))
    if len(digests) == 1:
        yield "draws the same at every end"


def text_faults(figure: Figure) -> list[str]:
    """Name the texts that leave the canvas or lack a glyph, and the pairs that overlap."""
    texts = _drawn_texts(figure)
    faults = [
        f"{words!r} leaves the canvas"
        for words, outline in texts
        if figure.bbox.count_contains(outline.vertices) < len(outline)
    ]
    faults += [
        f"{words!r} has no glyph for {missing}"
        for words, _ in texts
        if (missing := "".join(sorted(set(words) - drawable())))
    ]
    return faults + [
        f"{first!r} overlaps {second!r}"
        for (first, one), (second, other) in itertools.combinations(texts, 2)
        if one.intersects_path(other, filled=True)
    ]


def _drawn_texts(figure: Figure) -> list[tuple[str, Path]]:
    # Only drawing tells: a figure holds ticks that it never shows, and places 3-D labels late.
    outlines = {}
    draw = Text.draw

    def record(text: Text, renderer: RendererBase) -> None:
        draw(text, renderer)
        if text.get_visible() and text.get_text().strip():
            outlines[text] = text.get_text(), _outline(text, renderer)

    with patch.object(Text, "draw", record):
        FigureCanvasAgg(figure).draw()
    return list(outlines.values())


def _outline(text: Text, renderer: RendererBase) -> Path:
    """Return the text's own rectangle: the upright boxes of slanted labels always overlap."""
    box = level = Text.get_window_extent(text, renderer)  # an annotation's own includes its arrow
    if angle := text.get_rotation():
        unturned = copy.copy(text)
        unturned.set(rotation=0, transform_rotates_text=False)
        level = Text.get_window_extent(unturned, renderer)
    size = (max(length - 2 * SLACK, 1) for length in level.size)
    centred = Affine2D().translate(-0.5, -0.5).scale(*size).rotate_deg(angle)
    return Path.unit_rectangle().transformed(centred.translate(*box.get_points().mean(axis=0)))

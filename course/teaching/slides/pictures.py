"""Draw a figure for a lecture theatre.

The one rule: lay it out afresh in the room that the slide has, at the scale that makes ordinary
text 20 pixels high, and raise any smaller text to that.
"""

import base64
import json
from collections.abc import Callable
from dataclasses import asdict, dataclass

from filelock import FileLock
from matplotlib import rcParams
from matplotlib.figure import Figure
from matplotlib.text import Text

from course.authoring.figures import text_faults
from course.errors import CourseError
from course.files import fingerprint, write_whole
from course.teaching.slides.lesson import Lesson
from helpers.language import speaking
from helpers.plots.png import png_of
from helpers.plots.style import use_course_style

TEXT_PIXELS = 20  # on a slide of 1280 by 720
TEXT_POINTS = 9  # the lessons' legends, which were placed for this size
PIXELS_PER_INCH = 72 * TEXT_PIXELS / TEXT_POINTS
SHARPNESS = 1.5  # for a projector of 1920 by 1080

Size = tuple[int, int]


@dataclass(frozen=True)
class Picture:
    """A PNG as a data address. Its sizes, with that of its smallest text, are in slide pixels."""

    address: str
    width: int
    height: int
    smallest_text: float
    faults: list[str]


def figure_picture(lesson: Lesson, place: int, size: Size, panel: int | None = None) -> Picture:
    """Return a cell's figure, or one panel, without its headline: that is the slide's to give."""

    def draw() -> Picture:
        figure = lesson.drawing(place)
        if figure.get_suptitle():
            figure.suptitle("").set(visible=False, in_layout=False)
        elif len(titled := [ax for ax in figure.axes if ax.get_title("left")]) == 1:
            titled[0].set_title("")
        if panel is not None:
            _keep_panel(figure, panel)
        # A flat figure is not stretched to a height that it has no use for.
        height = min(size[1], round(1.2 * figure.get_figheight() * PIXELS_PER_INCH))
        return picture_of(figure, (size[0], height))

    return kept(lesson, (place, size, panel), draw)


def kept(lesson: Lesson, key: object, draw: Callable[[], Picture]) -> Picture:
    """Return the picture that was drawn for `key`, drawing it if there is none."""
    path = lesson.folder / f"{fingerprint(repr(key).encode())}.json"
    with FileLock(lesson.folder / "pictures.lock"), speaking(lesson.language):
        if not path.exists():
            use_course_style()
            write_whole(path, json.dumps(asdict(draw())).encode())
    return Picture(**json.loads(path.read_bytes()))


def picture_of(figure: Figure, size: Size) -> Picture:
    """Apply the rule to a figure, and draw it."""
    figure.set_dpi(SHARPNESS * PIXELS_PER_INCH)
    figure.set_size_inches(size[0] / PIXELS_PER_INCH, size[1] / PIXELS_PER_INCH)
    for ax in figure.axes:
        ax.tick_params(which="both", labelsize=TEXT_POINTS)  # for ticks that are not yet made
    for text in figure.findobj(Text):
        text.set_fontsize(TEXT_POINTS * max(1, _points(text) / rcParams["font.size"]))
    faults = text_faults(figure)  # this draws it
    points = [_points(text) for text in figure.findobj(Text) if text.get_text()]
    return Picture(
        "data:image/png;base64," + base64.b64encode(png_of(figure, in_palette=True)).decode(),
        *size,
        smallest_text=min(points, default=TEXT_POINTS) * PIXELS_PER_INCH / 72,
        faults=faults,
    )


def _points(text: Text) -> float:
    return text.get_fontproperties().get_size_in_points()


def _keep_panel(figure: Figure, number: int) -> None:
    """Give one panel the whole figure, and the labels and legend that it shared with the others."""
    if not 1 <= number <= len(figure.axes):
        raise CourseError(f"That figure has panels 1 to {len(figure.axes)}, and no {number}.")
    panel = figure.axes[number - 1]
    for other in [ax for ax in figure.axes if ax is not panel]:
        if panel.get_shared_x_axes().joined(panel, other):
            panel.set_xlabel(panel.get_xlabel() or other.get_xlabel())
            panel.tick_params(labelbottom=True)
        if panel.get_shared_y_axes().joined(panel, other):
            panel.set_ylabel(panel.get_ylabel() or other.get_ylabel())
            panel.tick_params(labelleft=True)
        if other.get_legend() and not panel.get_legend() and panel.get_legend_handles_labels()[0]:
            panel.legend()
        other.remove()
    panel.set_subplotspec(figure.add_gridspec()[0])

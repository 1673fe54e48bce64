"""One look for every figure, and colours that keep their meaning through the course.

The colours are Okabe and Ito's and Paul Tol's, chosen to stay distinct for colour-blind readers.
"""

import matplotlib as mpl
import matplotlib.pyplot as plt
from IPython.core.getipython import get_ipython
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.rcsetup import cycler

from helpers.plots.digest import describe_figure
from helpers.plots.fonts import font_families

TRAIN = "#0072B2"  # blue
VALIDATION = "#E69F00"  # orange
TEST = "#009E73"  # green
TRUTH = "#222222"  # near black; draw it dashed
MODEL = "#AA3377"  # purple: a fitted model, or the choice that was made
POSITIVE = "#D55E00"  # vermilion: y = 1
NEGATIVE = "#56B4E9"  # sky blue: y = 0
MUTED = "#8C8C8C"  # grey: guides, targets and whatever is not the point

# For things with no fixed colour, such as methods or columns. None of these is a split's colour.
OTHERS = (MODEL, "#332288", "#999933", "#CC6677", "#663300", MUTED)

ONE_PANEL = (7.0, 4.0)
TWO_PANELS = (8.6, 3.8)


def use_course_style() -> None:
    """Set the course's look, and in a notebook store a text digest with every figure."""
    shell = get_ipython()
    if shell is not None and shell.display_formatter is not None:
        # Activating the inline backend erases Figure formatters, so it has to come first.
        shell.enable_matplotlib("inline")
        shell.display_formatter.formatters["text/plain"].for_type(
            Figure, lambda figure, printer, _cycle: printer.text(describe_figure(figure))
        )
    mpl.rcParams.update(
        {
            "figure.figsize": ONE_PANEL,
            "figure.dpi": 110,
            "figure.facecolor": "white",  # opaque, so that a dark theme leaves labels readable
            "figure.constrained_layout.use": True,
            "figure.titlesize": 11.5,
            "figure.titleweight": "bold",
            "font.family": font_families(),
            "font.size": 10,
            "axes.titlesize": 10.5,
            "axes.titleweight": "bold",
            "axes.titlelocation": "left",
            "axes.spines.top": False,
            "axes.spines.right": False,
            "axes.edgecolor": "#555555",
            "axes.grid": True,
            "axes.axisbelow": True,
            "axes.prop_cycle": cycler(color=OTHERS),
            "grid.color": "#ECECEC",
            "lines.linewidth": 2,
            "lines.markersize": 5,
            "legend.fontsize": 9,
            "legend.edgecolor": "none",
            "legend.framealpha": 0.85,
            "image.cmap": "cividis",
        }
    )


def new_axes(ax: Axes | None = None) -> Axes:
    """Return `ax`, or the axes of a new figure if there is none."""
    return ax if ax is not None else plt.subplots()[1]


def draw_ring(ax: Axes, x: float, y: float, label: str) -> None:
    """Ring the point that was chosen."""
    ax.plot(x, y, "o", color=MODEL, ms=14, mfc="none", mew=2, label=label)

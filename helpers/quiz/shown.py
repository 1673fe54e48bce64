"""A draw as HTML, for the notebook, the site, a slide, a paper and a learning platform."""

import base64
import html
import re
import textwrap
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache, lru_cache

import numpy as np
from markdown_it import MarkdownIt
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure

from helpers.formulas import markdown, mathml
from helpers.language import tr
from helpers.plots.png import png_of
from helpers.quiz.bank import Question
from helpers.quiz.draws import Draw, Number, is_near

FIGURE_SIZE = (5.6, 2.9)  # inches
DOTS_PER_INCH = 144
_NEEDLESS_SPACE = re.compile("(?<=[。？！]) ")  # where a question joins two translated sentences


@dataclass(frozen=True)
class Reply:
    """An answer that a student may give, and what she is then told. `value` is a number's."""

    text: str
    is_right: bool
    feedback: str
    value: float | None = None


@dataclass(frozen=True)
class Shown:
    """A draw with its texts as HTML. `tolerance` is None unless it asks for a number."""

    story: str
    picture: bytes
    exhibit: str
    ask: str
    replies: list[Reply]
    tolerance: float | None
    worked: str
    reread: str

    @property
    def right(self) -> Reply:
        return next(reply for reply in self.replies if reply.is_right)

    def reply_to(self, given: float) -> Reply:
        """Return the reply that a typed number counts as."""
        near = (r for r in self.replies if is_near(given, r.value or 0, self.tolerance or 0))
        return next(near, Reply(f"{given:g}", False, ""))

    def explain(self, reply: Reply) -> str:
        """Return all that a student reads after giving `reply`."""
        if reply.is_right:
            return f"<p><b>✓ {tr('Right.')}</b></p>{self.worked}"
        verdict = tr("Not right: {answer}", answer=reply.text)
        right = tr("The answer: {answer}", answer=self.right.text)
        return (
            f"<p><b>✗ {verdict}</b><br>{reply.feedback}</p>"
            f"<p><b>{right}</b></p>{self.worked}<p>{self.reread}</p>"
        )

    def stem(self, picture_at: str = "") -> str:
        """Return all but the choices. The picture is inside, unless it has an address."""
        picture = ""
        if self.picture:
            address = (
                picture_at or "data:image/png;base64," + base64.b64encode(self.picture).decode()
            )
            picture = (
                f'<p><img src="{address}" alt="{tr("The figure that the question is about")}" '
                f'width="{FIGURE_SIZE[0] * 96:.0f}" style="max-width: 100%; height: auto"></p>'
            )
        return self.story + picture + self.exhibit + self.ask


def show(question: Question, draw: Draw, formula: Callable[[str, bool], str] = mathml) -> Shown:
    """Return one of a question's draws as HTML. `formula` turns LaTeX into HTML."""

    def block(text: str) -> str:
        return _rendered(text, _markdown(formula).render)

    def line(text: str) -> str:
        return _rendered(text, _markdown(formula).renderInline)

    ask, number = draw.ask, draw.number
    replies = [
        Reply(
            line(choice.text),
            bool(choice.is_right),
            "" if choice.is_right else line(choice.why_not),
        )
        for choice in draw.choices
    ]
    if number:
        replies = [
            Reply(_written(value, number), place == 0, line(why), float(value))
            for place, (value, why) in enumerate([(number.value, ""), *number.slips])
        ]
        if number.tolerance:
            within = np.format_float_positional(number.tolerance, 10, trim="-")
            ask = tr("{ask} Answer to within {tolerance}.", ask=ask, tolerance=within)
    reread = ""
    if question.lesson:
        reread = tr(
            "Reread “{section}” in lesson {lesson}.", section=draw.section, lesson=question.lesson
        )
    return Shown(
        story=block(draw.story),
        picture=_png(figure_of(draw)) if draw.figure else b"",
        exhibit=_exhibit(draw),
        ask=block(ask),
        replies=replies,
        tolerance=number.tolerance if number else None,
        worked=block(draw.worked),
        reread=line(reread),
    )


def figure_of(draw: Draw) -> Figure:
    """Return the draw's figure, in matplotlib's present style."""
    figure = Figure(figsize=FIGURE_SIZE, dpi=DOTS_PER_INCH, layout="constrained")
    if draw.figure:
        draw.figure(figure)
        if figure.get_children() == [figure.patch]:
            raise ValueError("The figure is empty. Draw on the one that is given, not with pyplot.")
    return figure


def _png(figure: Figure) -> bytes:
    FigureCanvasAgg(figure).draw()
    return png_of(figure, in_palette=True)


def _exhibit(draw: Draw) -> str:
    table = code = ""
    if draw.table is not None:
        has_row_names = list(draw.table.index) != list(range(len(draw.table)))
        table = draw.table.to_html(index=has_row_names, index_names=False, justify="right")
    if draw.code:
        code = f"<pre><code>{html.escape(textwrap.dedent(draw.code).strip())}</code></pre>"
    return table + code


def _written(value: float, number: Number) -> str:
    """Write a value with one more digit than its tolerance has."""
    digits = 1 - int(np.floor(np.log10(number.tolerance))) if number.tolerance else 6
    return np.format_float_positional(round(value, max(digits, 0)) + 0.0, trim="-")


@lru_cache  # most of a question's texts are the same in every draw
def _rendered(text: str, render: Callable[[str], str]) -> str:
    return render(_NEEDLESS_SPACE.sub("", text))


@cache
def _markdown(formula: Callable[[str, bool], str]) -> MarkdownIt:
    return markdown(formula).disable(["image", "code"])  # an indented string is no code

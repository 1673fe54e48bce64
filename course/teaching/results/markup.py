"""Turn Markdown into HTML in which a student's text stays text, and nothing is loaded or run."""

import html
from collections.abc import Sequence
from typing import Any
from urllib.parse import unquote

from markdown_it.token import Token
from markupsafe import Markup

from course.answers import Answer
from helpers.formulas import markdown
from helpers.language import later, tr

LONGEST_ANSWER = 20_000
MOST_PICTURE_BYTES = 20 * 2**20
CUT = later("Cut here: the rest is in the notebook.")


def render(answer: Answer) -> Markup:
    """Return HTML with the answer's formulas as MathML and its pictures inline."""
    if not answer.text:
        return Markup(answer.html)  # as an older release escaped it
    limits = {"pictures": answer.pictures, "left": MOST_PICTURE_BYTES}
    shown = Markup(_MARKDOWN.render(answer.text[:LONGEST_ANSWER], limits))
    if len(answer.text) > LONGEST_ANSWER:
        shown += Markup("<p><mark>{}</mark></p>").format(tr(CUT))
    return shown


def render_line(text: str) -> Markup:
    """Return HTML for a line of Markdown, with no paragraph around it."""
    return Markup(_MARKDOWN.renderInline(text, {"pictures": {}, "left": 0}))


def _picture(_self: Any, tokens: Sequence[Token], index: int, _options: Any, env: Any) -> str:
    address = str(tokens[index].attrGet("src"))
    picture = env["pictures"].get(address, "")
    env["left"] -= len(picture)
    if picture and env["left"] >= 0:
        return f'<img src="{html.escape(picture)}" alt="{html.escape(tokens[index].content)}">'
    missing = tr("A picture is not in the notebook ({address}).", address=unquote(address)[:100])
    note = tr("A picture is too large to show here.") if picture else missing
    return f"<mark>{html.escape(note)}</mark>"


_MARKDOWN = markdown().disable(["link", "autolink", "reference"])
_MARKDOWN.add_render_rule("image", _picture)

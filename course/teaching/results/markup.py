"""Turn Markdown into HTML in which a student's text stays text, and nothing is loaded or run."""

import html
import re
from collections.abc import Sequence
from typing import Any
from xml.etree.ElementTree import Element

from latex2mathml.converter import convert_to_element
from markdown_it import MarkdownIt
from markdown_it.token import Token
from markupsafe import Markup
from mdit_py_plugins.amsmath import amsmath_plugin
from mdit_py_plugins.dollarmath import dollarmath_plugin

from course.teaching.results.record import Answer

LONGEST_ANSWER = 20_000
LONGEST_FORMULA = 2_000
MOST_PICTURE_BYTES = 20 * 2**20
_CUT = "<p><mark>Cut here: the rest is in the notebook.</mark></p>"
_MACRO = ("\\def", "command", "environment")  # expanding these can take any amount of time
_ALIGNED = re.compile(r"\{(aligned|gathered|gather|eqnarray)\*?\}")  # the converter lacks these
_MATH_ATTRIBUTES = {"display", "displaystyle", "mathvariant", "stretchy", "accent", "linethickness"}


def render(answer: Answer) -> Markup:
    """Return HTML with the answer's formulas as MathML and its pictures inline."""
    if not answer.text:
        return Markup(answer.html)  # as an older release escaped it
    limits = {"pictures": answer.pictures, "left": MOST_PICTURE_BYTES}
    is_cut = len(answer.text) > LONGEST_ANSWER
    return Markup(_MARKDOWN.render(answer.text[:LONGEST_ANSWER], limits) + _CUT * is_cut)


def _picture(_self: Any, tokens: Sequence[Token], index: int, _options: Any, env: Any) -> str:
    address = str(tokens[index].attrGet("src"))
    picture = env["pictures"].get(address, "")
    env["left"] -= len(picture)
    if picture and env["left"] >= 0:
        return f'<img src="{html.escape(picture)}" alt="{html.escape(tokens[index].content)}">'
    reason = "too large to show here" if picture else f"not in the notebook ({address[:100]})"
    return f"<mark>A picture is {html.escape(reason)}.</mark>"


def _formula(_self: Any, tokens: Sequence[Token], index: int, _options: Any, _env: Any) -> str:
    latex, is_inline = tokens[index].content, tokens[index].type == "math_inline"
    if len(latex) <= LONGEST_FORMULA and not any(word in latex for word in _MACRO):
        latex = _ALIGNED.sub("{align*}", latex)
        try:
            return _mathml(convert_to_element(latex, display="inline" if is_inline else "block"))
        except Exception:  # the converter has no common class for its errors
            pass
    return f"<code>{html.escape(latex)}</code>"


def _mathml(element: Element) -> str:
    """Write the tree out here, since the converter's own writer does not escape text."""
    kept = ((name, value) for name, value in element.items() if name in _MATH_ATTRIBUTES)
    attributes = "".join(f' {name}="{html.escape(value)}"' for name, value in kept)
    inside = html.escape(html.unescape(element.text or "")) + "".join(map(_mathml, element))
    return f"<{element.tag}{attributes}>{inside}</{element.tag}>"


_MARKDOWN = MarkdownIt("js-default").disable(["link", "autolink", "reference"])
_MARKDOWN.use(dollarmath_plugin, allow_labels=False, allow_digits=False, double_inline=True)
_MARKDOWN.use(amsmath_plugin).add_render_rule("image", _picture)
for _kind in ("math_inline", "math_inline_double", "math_block", "amsmath"):
    _MARKDOWN.add_render_rule(_kind, _formula)

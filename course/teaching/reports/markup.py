"""Turn Markdown into HTML in which a student's text stays text, and nothing is loaded or run."""

import html
import re
from collections.abc import Sequence
from typing import Any
from xml.etree.ElementTree import Element

from latex2mathml.converter import convert_to_element
from markdown_it import MarkdownIt
from markdown_it.token import Token
from mdit_py_plugins.amsmath import amsmath_plugin
from mdit_py_plugins.dollarmath import dollarmath_plugin

from course.teaching.grading.written import Answer

LONGEST_ANSWER = 20_000
LONGEST_FORMULA = 2_000
MOST_PICTURE_BYTES = 20 * 2**20
_MACRO = ("\\def", "command", "environment")  # expanding these can take any amount of time
_ALIGNED = re.compile(r"\{(aligned|gathered|gather|eqnarray)\*?\}")  # the converter lacks these
_MATH_ATTRIBUTES = {"display", "displaystyle", "mathvariant", "stretchy", "accent", "linethickness"}
_PAGE = """<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width">
<meta http-equiv="Content-Security-Policy"
  content="default-src 'none'; style-src 'unsafe-inline'; img-src data:">
<meta name="color-scheme" content="light dark">
<title>{title}</title>
<style>
body {{ font: 1rem/1.5 system-ui, sans-serif; max-width: 48rem; margin: 2rem auto; padding: 1rem }}
section {{ border-top: 1px solid #8886; overflow: auto; overflow-wrap: anywhere }}
section :is(h1, h2, h3) {{ font-size: 1rem }}
section > h2 {{ background: #8882; padding: 0.3rem 0.6rem }}
aside {{ border-left: 4px solid #0072b2; padding: 0 1rem; margin: 1rem 0 }}
small {{ font-weight: normal; opacity: 0.7 }}
img {{ max-width: 100%; max-height: 28rem; background: white }}
pre {{ white-space: pre-wrap }}
table {{ border-collapse: collapse }}
td, th {{ text-align: left; vertical-align: top; padding: 0.2rem 1rem 0.2rem 0 }}
</style>
<h1>{title}</h1>
{body}"""


def page(title: str, body: str) -> str:
    """Return a whole page around the HTML `body`."""
    return _PAGE.format(title=html.escape(title), body=body)


def render(answer: Answer) -> str:
    """Return HTML with the answer's formulas as MathML and its pictures inline."""
    text = answer.text[:LONGEST_ANSWER]
    cut = (
        "" if text == answer.text else "<p><mark>Cut here: the rest is in the notebook.</mark></p>"
    )
    return _MARKDOWN.render(text, {"pictures": answer.pictures, "left": MOST_PICTURE_BYTES}) + cut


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

"""Turn LaTeX, alone or in Markdown, into MathML, which a browser shows with nothing to load."""

import html
import re
from collections.abc import Callable
from itertools import pairwise
from xml.etree.ElementTree import Element

from latex2mathml.converter import convert_to_element
from markdown_it import MarkdownIt
from markdown_it.rules_inline import StateInline
from mdit_py_plugins.amsmath import amsmath_plugin
from mdit_py_plugins.dollarmath import dollarmath_plugin

LONGEST_FORMULA = 2_000
_MACRO = ("\\def", "command", "environment")  # expanding these can take any amount of time
_ALIGNED = re.compile(r"\{(aligned|gathered|gather|eqnarray)\*?\}")  # the converter lacks these
_ATTRIBUTES = {
    "display",
    "displaystyle",
    "mathvariant",
    "stretchy",
    "accent",
    "linethickness",
    "width",
    "minsize",
    "maxsize",
    "form",
    "lspace",
    "rspace",
}
_BEFORE_A_SIGN = set("=≠≈<>≤≥←→,([")
_PRICE = re.compile(r"\$\d[^\\$]*(\s\$|\$\d)")  # up to the next dollar sign, as in "$5 or $10"


def mathml(latex: str, is_inline: bool = True) -> str:
    """Return the formula as MathML, or as code if it cannot be read. Its text stays text."""
    if len(latex) <= LONGEST_FORMULA and not any(word in latex for word in _MACRO):
        latex = _ALIGNED.sub("{align*}", latex)
        try:
            formula = convert_to_element(latex, display="inline" if is_inline else "block")
            _space_as_tex_does(formula)
            return _written(formula)
        except Exception:  # the converter has no common class for its errors
            pass
    return f"<code>{html.escape(latex)}</code>"


def markdown(formula: Callable[[str, bool], str] = mathml) -> MarkdownIt:
    """Return a converter that finds formulas as JupyterLab does, and passes on no raw HTML."""
    converter = MarkdownIt("js-default").use(amsmath_plugin)
    converter.use(dollarmath_plugin, allow_labels=False, double_inline=True)
    converter.inline.ruler.before("math_inline", "price", _pass_over_price)
    for kind in ("math_inline", "math_inline_double", "math_block", "amsmath"):
        converter.add_render_rule(
            kind, lambda _, tokens, at, *__: formula(tokens[at].content, tokens[at].markup == "$")
        )
    return converter


def _pass_over_price(state: StateInline, is_silent: bool) -> bool:
    """Keep a price's dollar sign as text. A formula would drop its spaces, and all after a %."""
    if not _PRICE.match(state.src, state.pos):
        return False
    state.pending += "" if is_silent else "$"
    state.pos += 1
    return True


def _space_as_tex_does(formula: Element) -> None:
    """Mend what the converter leaves to the browser: bars, signs and the names of functions."""
    for each in formula.iter():
        each.text = html.unescape(each.text or "")
        if (each.tag, each.text) == ("mi", r"\arg"):
            each.text = "arg"
        if each.tag == "mo" and each.text in ("|", "‖"):
            grows = "true" if each.get("minsize") else "false"  # as in \big|
            each.attrib = {"stretchy": grows, "lspace": "0", "rspace": "0"} | each.attrib
    for row in list(formula.iter("mrow")):
        for place, (left, right) in reversed(list(enumerate(pairwise(row), 1))):
            if left.tag == "mo" and left.text in _BEFORE_A_SIGN and right.text == "−":
                right.set("form", "prefix")
            is_spaced = {left.tag, right.tag} & {"mo", "mspace"}
            if (_is_function(left) or _is_function(right)) and not is_spaced:
                row.insert(place, Element("mspace", width="0.167em"))


def _is_function(element: Element) -> bool:
    name = element[0] if element.tag in ("msub", "msup") else element
    return name.tag == "mi" and len(name.text or "") > 1


def _written(element: Element) -> str:
    """Write the tree out here, since the converter's own writer does not escape text."""
    kept = ((name, value) for name, value in element.items() if name in _ATTRIBUTES)
    attributes = "".join(f' {name}="{html.escape(value)}"' for name, value in kept)
    inside = html.escape(element.text or "") + "".join(map(_written, element))
    return f"<{element.tag}{attributes}>{inside}</{element.tag}>"

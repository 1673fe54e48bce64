"""Translate Markdown paragraph by paragraph, and a notebook cell by cell."""

import copy
import re
import textwrap
from typing import Any

from course.authoring.translation.code import Translate, translate_code
from course.markers import SET_LANGUAGE

FORMULA = re.compile(r"\$\$.+?\$\$|(?<!\\)\$[^$]+?\$", re.DOTALL)
#: Words inside a formula. A subscript, as in J_\text{cv}, is notation.
FORMULA_WORDS = re.compile(r"(?<![_^])\\text\{[^{}]*\}")
TAG = re.compile(r"<!--.*?-->|</?[a-z][^<>\n]*>", re.DOTALL)
_FENCE = re.compile(r"^( *)```(\S*)\n(.*?)\n *```$", re.DOTALL | re.MULTILINE)
_SHELL_COMMENT = re.compile(r"(?<!\S)# (.+)")
#: The commands that give English unless they are told a language.
TAKE_LANG = ("start", "quiz", "slides")
_COMMAND = re.compile(
    rf"(?:`|^ *|uv run [^`\n]*?)(course (?:{'|'.join(TAKE_LANG)}))\b"
    r"(?![^`\n]*--lang|.*\n.*\1 --lang)"  # unless it, or its twin on the next line, names one
    r"[^`\n]*?(?=`| +#|$)",
    re.MULTILINE,
)


def translate_notebook(notebook: Any, translate: Translate, language: str) -> Any:
    """Return a translated copy of a notebook, with no outputs."""
    notebook = copy.deepcopy(notebook)
    opening = SET_LANGUAGE.format(language)
    for cell in notebook["cells"]:
        source = "".join(cell["source"])
        if cell["cell_type"] == "code":
            cell.update(source=opening + translate_code(source, translate), outputs=[])
            opening = ""
        else:
            cell["source"] = translate_page(source, translate, language)
    return notebook


def translate_page(source: str, translate: Translate, language: str) -> str:
    """Return translated Markdown, whose commands ask for `language`."""
    return _COMMAND.sub(rf"\g<0> --lang {language}", translate_markdown(source, translate))


def translate_markdown(source: str, translate: Translate) -> str:
    """Return `source` with its paragraphs translated, and the texts in its blocks of code."""
    pieces, done = [], 0
    for fence in _FENCE.finditer(source):
        pieces += [_paragraphs(source[done : fence.start()], translate)]
        body = _block(fence[2], textwrap.dedent(fence[3]), translate)
        pieces += [textwrap.indent(f"```{fence[2]}\n{body}\n```", fence[1])]
        done = fence.end()
    return "".join(pieces) + _paragraphs(source[done:], translate)


def _paragraphs(source: str, translate: Translate) -> str:
    def one(paragraph: re.Match[str]) -> str:
        words = FORMULA.sub(lambda f: " ".join(FORMULA_WORDS.findall(f[0])), paragraph[0])
        has_words = re.search("[A-Za-z]{2}", TAG.sub("", words))
        return translate("", paragraph[0], "") if has_words else paragraph[0]

    return re.sub(r"\S.*(?:\n *\S.*)*", one, source)


def _block(language: str, body: str, translate: Translate) -> str:
    if language in ("", "text"):
        return translate("output", body, "")
    if language == "python" and not body.startswith(">>>"):
        try:
            return translate_code(body, translate)
        except SyntaxError:
            pass
    return _SHELL_COMMENT.sub(lambda found: "# " + translate("comment", found[1], ""), body)

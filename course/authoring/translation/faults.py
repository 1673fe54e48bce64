"""What a translation must share with its English. None of these checks runs a notebook."""

import ast
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from typing import Any

from markdown_it import MarkdownIt

from course.authoring.prose_numbers import text_of
from course.authoring.translation.code import FIELD, fields
from course.authoring.translation.prose import FORMULA, FORMULA_WORDS, TAG
from course.authoring.translation.sources import Key, Source
from course.markers import SET_LANGUAGE, fixed_wordings
from helpers.language import LANGUAGES, WIDE, Language
from helpers.plots.fonts import drawable

HAN = "\u4e00-\u9fff"
CODE_SPAN = re.compile(r"`[^`]+`")
LINK = re.compile(r"(?<=\]\()[^)\s]+(?:\)[^)\s]*)??(?=\))|(?<=<)https?://[^>]+")
NUMBER = re.compile(r"\d+(?:,\d{3})*(?:\.\d+)?%?")
HALF_WIDTH = re.compile(rf"[{HAN}]\**(?:[,;:?!)]|\.(?![\w.])|\()|[,;?!(] ?[{HAN}]")
_OPENING = re.escape(SET_LANGUAGE).replace(r"\{\}", r"\w+")
_MARKDOWN = MarkdownIt("commonmark").enable("table")


def entry_faults(source: Source, key: Key, text: str) -> list[str]:
    """Return what is wrong with `text` as the translation of one entry of a .po file."""
    (kind, english), language = key, LANGUAGES[source.language]
    if text == english:
        return []
    is_prose = not kind and not source.name.startswith(("messages/", "exercises/"))
    faults = list(
        _prose_faults(english, text, language) if is_prose else _string_faults(english, text)
    )
    if kind in ("label", "value") or source.name == "messages/plots":
        faults += [f"the font has no {c}" for c in sorted(set(text) - drawable())]
    if kind != "output" and (found := HALF_WIDTH.search(_words(FIELD.sub("x", text)))):
        faults.append(f"use full-width punctuation in {found[0]!r}")
    return faults


def clashes(texts: dict[Key, str]) -> Iterator[str]:
    """Two values may be keys of one table, so their translations must differ too."""
    values = Counter(text for (kind, _), text in texts.items() if kind == "value")
    yield from (f"two values are both {text!r}" for text, count in values.items() if count > 1)


def code_faults(english: Any, translation: Any) -> Iterator[str]:
    """Name each cell whose code differs in more than its strings and comments."""
    for number, (ours, theirs) in _side_by_side(english, translation):
        if ours["cell_type"] == "code":
            try:
                if _computation("".join(theirs["source"])) != _computation("".join(ours["source"])):
                    yield f"cell {number} computes something else"
            except SyntaxError as error:
                yield f"cell {number} is no longer Python: {error.msg} in {error.text!r}"


def output_faults(english: Any, translation: Any) -> Iterator[str]:
    """Name each cell whose stored outputs hold other numbers. A figure counts by its digest."""
    for number, pair in _side_by_side(english, translation):
        shown = (text_of(cell.get("outputs", [])) for cell in pair)
        ours, theirs = (Counter(re.findall(r"\d+(?:\.\d+)?", text)) for text in shown)
        if ours != theirs:
            lost, gained = (" ".join(list(n)[:8]) for n in (ours - theirs, theirs - ours))
            yield f"cell {number} shows other numbers than in English: [{gained}] for [{lost}]"


def _side_by_side(english: Any, translation: Any) -> Iterator[tuple[int, tuple[Any, Any]]]:
    return enumerate(zip(english["cells"], translation["cells"], strict=True), start=1)


def _computation(code: str) -> str:
    class Blank(ast.NodeTransformer):
        def visit_Constant(self, node: ast.Constant) -> ast.Constant:
            return ast.Constant("") if isinstance(node.value, str) else node

        def visit_JoinedStr(self, node: ast.JoinedStr) -> ast.Constant:
            shown = (part.value for part in node.values if isinstance(part, ast.FormattedValue))
            return ast.Constant(" ".join(sorted(ast.dump(self.visit(each)) for each in shown)))

    return ast.dump(Blank().visit(ast.parse(re.sub(_OPENING, "", code))))


def _string_faults(english: str, text: str) -> Iterator[str]:
    def parts(string: str) -> dict[str, list[str]]:
        words = FORMULA.sub(" ", string)
        return {
            "formulas": [FIELD.sub("{}", formula) for formula in _formulas(string)],
            "fields": [field for field in fields(words) if re.match(r"\{\S", field)],
            "numbers": NUMBER.findall(FIELD.sub(" ", words)),
            "code": CODE_SPAN.findall(string),
        }

    for (name, ours), theirs in zip(parts(english).items(), parts(text).values(), strict=True):
        yield from _differences(name, ours, theirs)


def _prose_faults(english: str, text: str, language: Language) -> Iterator[str]:
    ours, theirs = (set(CODE_SPAN.findall(each.replace("\n", " "))) for each in (english, text))
    quoted = {span for span in theirs - ours if not span.isascii()}
    if len(ours - theirs) != len(quoted) or theirs - ours - quoted:  # code may quote a label
        yield from _differences("code", ours, theirs)
    bare = [CODE_SPAN.sub(" ", each) for each in (english, text)]
    yield from _differences("formulas", *map(_formulas, bare))
    yield from _differences("links", *map(_links, (english, text)))
    yield from _differences("numbers", *(NUMBER.findall(_words(each)) for each in bare))
    if _layout(english) != _layout(text):
        yield "its headings, list items, table cells or HTML tags differ"
    html = [_MARKDOWN.render(FORMULA.sub("$x$", each)) for each in bare]
    if html[1].count("*") > html[0].count("*") or html[1].count("_") > html[0].count("_"):
        yield "bold or italics will not render: put punctuation outside the stars, or add a space"
    if html[1].count("<strong>") != html[0].count("<strong>"):
        yield "it has another number of bold phrases"
    if re.search(r"\d\$x\$|\$x\$\d", html[1]) and not re.search(r"\d\$x\$|\$x\$\d", html[0]):
        yield "a formula will not render next to a digit: add a space"
    if re.search(rf"[{WIDE}]\n *[{WIDE}]", text):
        yield "a line break inside a paragraph will show as a space"
    for pattern, wording in fixed_wordings(language).items():
        if (found := re.search(pattern, english, re.MULTILINE)) and (
            found.expand(wording) not in text
        ):
            yield f"the course's tools look for {found.expand(wording)!r}"


def _differences(name: str, ours: Iterable[str], theirs: Iterable[str]) -> Iterator[str]:
    if lost := set(ours) - set(theirs):
        yield f"{name} missing: {'  '.join(sorted(lost))}"
    if added := set(theirs) - set(ours):
        yield f"{name} added: {'  '.join(sorted(added))}"


def _formulas(text: str) -> list[str]:
    found = (FORMULA_WORDS.sub(r"\\text{}", formula) for formula in FORMULA.findall(text))
    return [" ".join(formula.split()) for formula in found]


def _links(text: str) -> list[str]:
    """Return the addresses. The name of a heading in the course's own pages is translated."""
    return [link if "://" in link else re.sub("#.*", "#", link) for link in LINK.findall(text)]


def _words(text: str) -> str:
    text = re.sub(r"\]\([^)]*\)", "]", FORMULA.sub("x", CODE_SPAN.sub("x", text)))
    return TAG.sub("", text)


def _layout(text: str) -> list[object]:
    blocks = [token.tag for token in _MARKDOWN.parse(FORMULA.sub("x", text)) if token.nesting > 0]
    return [blocks, sorted(TAG.findall(re.sub(r'alt="[^"]*"', "", CODE_SPAN.sub("", text))))]

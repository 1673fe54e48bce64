"""Translate the comments and strings of Python code, and leave all else as it is."""

import ast
import io
import re
import tokenize
from collections.abc import Callable, Iterator

from course.notebooks import DELIMITER

#: ``translate(kind, english, line_of_code)``. The kind is the .po file's context.
Translate = Callable[[str, str, str], str]

# A "label" is only shown. A "value" may also be a key, so all its uses are translated alike.
SHOWING_CALLS = {"print", "set_title", "suptitle", "text", "annotate", "set_xlabel", "set_ylabel"}
SHOWING_KEYWORDS = {"label", "title", "xlabel", "ylabel", "zlabel"}
SETTINGS = set(
    "algorithm align arrowstyle aspect cmap color drawstyle dtype edgecolor facecolor fontweight "  # noqa: SIM905
    "ha handle_unknown kind layout linestyle loc scoring solver strategy va where xscale "
    "xycoords textcoords yscale".split()
)
FIELD = re.compile(r"\{\{|\}\}|\{(?:[^{}]|\{[^{}]*\})*\}")
PADDING = re.compile(r":(?:.?[<>^])?([-+ ]?z?)\d*(?=[,_]?(?:\.\d+)?[a-zA-Z%]?\}$)")
_COLOUR = re.compile(r"#[0-9A-Fa-f]{6}")
_FOR_TOOLS = re.compile(r"# *(noqa|fmt:|type:)")


def translate_code(source: str, translate: Translate) -> str:
    """Return `source` with its texts translated, or raise `SyntaxError`."""
    lines = source.split("\n")

    def offset(row: int, column: int) -> int:
        return sum(len(line) + 1 for line in lines[: row - 1]) + column

    def place(row: int, byte: int) -> int:
        return offset(row, len(lines[row - 1].encode()[:byte].decode()))

    found: list[tuple[int, int, str, ast.expr | str, int]] = []
    for kind, node in _strings(ast.parse(source)):
        end = place(node.end_lineno or 0, node.end_col_offset or 0)
        found.append((place(node.lineno, node.col_offset), end, kind, node, node.lineno))
    for first, last, words in _comments(source):
        found.append((offset(*first), offset(*last), "comment", words, first[0]))

    pieces, done = [], 0
    for start, end, kind, thing, row in sorted(found, key=lambda each: each[0]):
        line = lines[row - 1]
        indent = line[: len(line) - len(line.lstrip())]
        if isinstance(thing, str):
            text = translate(kind, thing, "")
            new = None if text == thing else "# " + text.replace("\n", f"\n{indent}# ")
        else:
            new = _literal(kind, thing, translate, line.strip())
        if new is not None:
            pieces += [source[done:start], new]
            done = end
    return "".join(pieces) + source[done:]


def fields(template: str) -> list[str]:
    """Return the ``{fields}`` of a template, without their padding, which a translation may set."""
    found = (field for field in FIELD.findall(template) if field not in ("{{", "}}"))
    return [PADDING.sub(r":\1", field).replace(":}", "}") for field in found]


def has_words(text: str) -> bool:
    """Tell whether `text` holds anything to translate, outside its formulas."""
    return re.search("[A-Za-z]{2}", re.sub(r"\$[^$]*\$", "", text)) is not None


def _strings(node: ast.AST, kind: str = "value") -> Iterator[tuple[str, ast.expr]]:
    match node:
        case ast.Expr(ast.Constant(str())):
            yield "docstring", node.value
        case ast.Constant(str()) | ast.JoinedStr():
            yield kind, node
        case ast.keyword(name, ast.Constant()) if name in SETTINGS:
            pass
        case ast.keyword(name, value) if name in SHOWING_KEYWORDS:
            yield from _strings(value, "label")
        case ast.Call(ast.Name(name) | ast.Attribute(_, name)) if name in SHOWING_CALLS:
            for child in ast.iter_child_nodes(node):
                yield from _strings(child, "label" if child in node.args else "value")
        case _:
            for child in ast.iter_child_nodes(node):
                yield from _strings(child)


def _literal(kind: str, node: ast.expr, translate: Translate, line: str) -> str | None:
    """Return the code of a translated string, or None if it stays as it is."""
    if isinstance(node, ast.Constant):
        english = str(node.value)
        if not has_words(english) or _COLOUR.fullmatch(english):
            return None
        if (text := translate(kind, english, "" if kind == "docstring" else line)) == english:
            return None
        return f'"""{text}"""' if kind == "docstring" else f'"{_escaped(text)}"'
    assert isinstance(node, ast.JoinedStr)
    english = text = _template(node)
    if has_words(FIELD.sub(" ", english)):
        text = translate(kind, english, line)

    def inner(string: re.Match[str]) -> str:
        """The code in a field has strings of its own, as in {table['recall']}."""
        is_text = has_words(FIELD.sub(" ", string[1]))
        return f"'{translate('value', string[1], line)}'" if is_text else string[0]

    text = FIELD.sub(lambda field: re.sub("'(.*?)'", inner, field[0]), text)
    return None if text == english else f'f"{_escaped(text)}"'


def _template(node: ast.JoinedStr) -> str:
    text = ""
    for part in node.values:
        if isinstance(part, ast.FormattedValue):
            conversion = f"!{chr(part.conversion)}" if part.conversion > 0 else ""
            spec = part.format_spec
            layout = f":{_template(spec)}" if isinstance(spec, ast.JoinedStr) else ""
            text += f"{{{ast.unparse(part.value)}{conversion}{layout}}}"
        elif isinstance(part, ast.Constant):
            text += str(part.value).replace("{", "{{").replace("}", "}}")
    return text


def _escaped(text: str) -> str:
    return text.replace("\\", "\\\\").replace('"', '\\"').replace("\n", "\\n")


def _comments(source: str) -> list[tuple[tuple[int, int], tuple[int, int], str]]:
    """Return the start, end and words of each comment. One may run over several whole lines."""
    comments: list[tuple[tuple[int, int], tuple[int, int], str]] = []
    goes_on_at = None
    for token in tokenize.generate_tokens(io.StringIO(source).readline):
        if token.type != tokenize.COMMENT:
            continue
        if DELIMITER.search(token.string) or _FOR_TOOLS.match(token.string):
            continue
        start, words = token.start, token.string.lstrip("# ")
        whole_line = token.line.lstrip().startswith("#")
        if whole_line and start == goes_on_at:
            start, _, opening = comments.pop()
            words = f"{opening} {words}"
        comments.append((start, token.end, words))
        goes_on_at = (token.start[0] + 1, token.start[1]) if whole_line else None
    return [comment for comment in comments if has_words(comment[2])]

"""The small changes that undo a typical slip in a piece of code."""

import ast
import io
import re
import tokenize
from collections.abc import Iterator

#: Any word of a group may have been written for any other.
ALIKE = (
    "< <= > >= == !=; + - * / // @; & |; and or; = +=; True False; 0 1 2 -1; break continue; "
    "min max minimum maximum argmin argmax nanargmin nanargmax; any all; std var; floor ceil; "
    "sum mean median len size count_nonzero; int round float; abs square sqrt sign; "
    "sort argsort unique; sorted list set; append extend; match search; zeros ones eye; "
    "log log10 log1p; fit fit_transform transform; predict predict_proba"
)
#: What may be missing from a call, and round an expression.
OPTIONS = "axis=0; axis=1; dtype=float"
STEPS = (
    "{}.copy(); sorted({}); set({}); np.array({}); {}.astype(float); abs({}); {} ** 2; "
    "np.sqrt({}); np.mean({}); np.sum({}); {} * 2; {} / 2; -{}; ~{}; {}.T; {}[::-1]; {}[0]; "
    "{}[:, 1]; np.sign({}); np.maximum({}, 0)"
)
SETTING = re.compile(r"[\d.]+|'[^']*'|np\.nan|[A-Z]\w+\(.*\)")  # a constant or an estimator
COUNT = re.compile(r"[ijknm]|len\(.*\)|.*(max|min)\(.*\)")
IDLE = re.compile(r" ([*/]+ 1|[+-] 0)(?![\w.])")  # a step that does nothing, such as `* 1`


def small_changes(source: str, settings: list[str]) -> Iterator[str]:
    """Yield `source` with one change at a time, the likelier kinds first. Some are not Python.

    `source` has one statement on each line. Any of its own settings may become one of `settings`.
    """
    lines, nodes = source.splitlines(), list(ast.walk(ast.parse(source)))
    words = list(tokenize.generate_tokens(io.StringIO(source).readline))
    assigned = [node for node in nodes if _is_assigned(node)]
    called = [node.func for node in nodes if isinstance(node, ast.Call)]
    values = [n for n in nodes if isinstance(n, ast.expr) and n not in assigned + called]
    variables = variables_in(source)

    def with_value(node: ast.expr, new: str) -> str:
        row = node.lineno - 1
        line = lines[row].encode()  # `ast` counts bytes
        line = line[: node.col_offset] + f"({new})".encode() + line[node.end_col_offset :]
        return "\n".join([*lines[:row], line.decode(errors="ignore"), *lines[row + 1 :]])

    def with_word(new: str, *places: tokenize.TokenInfo) -> str:
        changed = lines.copy()
        for _, _, (row, start), (_, end), _ in reversed(places):
            changed[row - 1] = changed[row - 1][:start] + new + changed[row - 1][end:]
        return IDLE.sub("", "\n".join(changed))

    for node in values:
        yield from (with_value(node, new) for new in _rearranged(node))
        if SETTING.fullmatch(ast.unparse(node)):
            yield from (with_value(node, new) for new in settings)
    for group in map(str.split, ALIKE.split("; ")):
        for word in (word for word in words if word.string in group):
            same = [each for each in words if each.string == word.string]
            yield from (with_word(new, *places) for new in group for places in ([word], same))
    for node in (node for node in values if isinstance(node, ast.Call)):
        for new in OPTIONS.split("; "):
            yield with_value(node, f"{ast.unparse(node)[:-1]}, {new})".replace("(, ", "("))
    yield from _with_other_lines(lines)
    for node in (node for node in values if isinstance(node, ast.Name) and node.id != "np"):
        yield from (with_value(node, name) for name in variables)
    for word in (word for word in words if word.string in variables):  # as in X[train], y[train]
        same = [w for w in words if (w.string, w.start[0]) == (word.string, word.start[0])]
        yield from (with_word(name, *same) for name in variables)
    for node in values:  # a count may be out by one; any other value would be right by chance
        if COUNT.fullmatch(text := ast.unparse(node)):
            yield from (with_value(node, f"{text} {step}") for step in ("+ 1", "- 1"))
    for step in STEPS.split("; "):
        yield from (with_value(node, step.format(f"({ast.unparse(node)})")) for node in values)


def variables_in(source: str) -> list[str]:
    """Return the names of the arguments in `source`, and of what it assigns."""
    nodes = list(ast.walk(ast.parse(source)))
    names = [node.arg for node in nodes if isinstance(node, ast.arg)]
    return names + [node.id for node in nodes if isinstance(node, ast.Name) and _is_assigned(node)]


def _is_assigned(node: ast.AST) -> bool:
    return isinstance(getattr(node, "ctx", None), ast.Store)


def _with_other_lines(lines: list[str]) -> Iterator[str]:
    """Yield the code with a line indented, dropped or moved, or with its result put to use."""
    for row, (line, following) in enumerate(zip(lines, [*lines[1:], ""], strict=True)):
        text = line.lstrip()
        indent, owner = line.removesuffix(text), text.partition(".")[0]
        for pair in (
            [line.removeprefix("    "), following],
            [f"    {line}", following],
            [f"{indent}return {text}", following],
            [f"{indent}{owner} = {text}", following],
            [following],
            [following, line],
            [following, f"    {line}"],  # into the loop below
            [following.removeprefix("    "), line],  # out of the loop
        ):
            yield "\n".join([*lines[:row], *pair, *lines[row + 2 :]])


def _rearranged(node: ast.expr) -> Iterator[str]:
    """Yield `node` without a step or a part, with two parts swapped, or with other brackets."""
    inner = [each for each in ast.iter_child_nodes(node) if isinstance(each, ast.expr)]
    match node:
        case ast.BinOp(left, operator, right):
            yield from map(ast.unparse, _regrouped(left, operator, right))
        case ast.Call(function, arguments, keywords):
            inner[0] = getattr(function, "value", node)  # of x.sum(), keep x
            for parts in _reordered([*arguments, *keywords]):
                yield f"{ast.unparse(function)}({parts})"
        case ast.Tuple(items):
            yield from _reordered([*items])
        case ast.List(items):
            yield from (f"[{parts}]" for parts in _reordered([*items]))
    yield from map(ast.unparse, inner)


def _regrouped(left: ast.expr, operator: ast.operator, right: ast.expr) -> Iterator[ast.expr]:
    yield ast.BinOp(right, operator, left)
    if isinstance(left, ast.BinOp):
        yield ast.BinOp(left.left, left.op, ast.BinOp(left.right, operator, right))
    if isinstance(right, ast.BinOp):
        yield ast.BinOp(ast.BinOp(left, operator, right.left), right.op, right.right)
    if isinstance(left, ast.Call) and len(left.args) == 1:
        yield ast.Call(left.func, [ast.BinOp(left.args[0], operator, right)], left.keywords)
    if isinstance(operator, ast.BitXor | ast.Mult) and ast.unparse(right) == "2":
        yield ast.BinOp(left, ast.Pow(), right)


def _reordered(nodes: list[ast.AST]) -> Iterator[str]:
    parts = [ast.unparse(node) for node in nodes]
    for i in range(len(parts)):
        yield ", ".join(parts[:i] + parts[i + 1 :])
        for j in range(i):
            yield ", ".join([*parts[:j], parts[i], *parts[j + 1 : i], parts[j], *parts[i + 1 :]])

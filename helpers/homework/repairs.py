"""Find the fault in a wrong answer, by trying small changes to its code until one is right."""

import ast
import copy
import difflib
import inspect
import io
import re
import time
import tokenize
import warnings
from collections.abc import Callable, Iterator
from typing import Any

from helpers.homework.calling import call_on, definition_of, uses
from helpers.homework.drawings import panels_of
from helpers.homework.recorded import RecordedKey
from helpers.homework.verdicts import AnswerKey

SECONDS = 3.0  # for the whole search
SECONDS_IN_LOOPS = 0.3  # for one call, since a change may make a loop endless

#: Any word of a group may have been written for any other, and so may any local variable.
ALIKE = (
    "< <= > >= == !=; + - * / // @; & |; and or; = +=; True False; 0 1 2 -1; break continue; "
    "min max minimum maximum argmin argmax nanargmin nanargmax; any all; std var; floor ceil; "
    "sum mean median len size count_nonzero; int round float; abs square sqrt sign; "
    "sort argsort unique; sorted list set; append extend; match search; zeros ones eye; "
    "log log10 log1p; fit fit_transform transform; predict predict_proba"
)
#: What may be missing round an expression.
STEPS = (
    "{}.copy(); sorted({}); set({}); np.array({}); {}.astype(float); abs({}); {} ** 2; "
    "np.sqrt({}); np.mean({}); np.sum({}); {} * 2; {} / 2; -{}; ~{}; {}.T; {}[::-1]; {}[0]; "
    "{}[:, 1]; np.sign({}); np.maximum({}, 0)"
)
SETTING = re.compile(r"[\d.]+|'[^']*'|np\.(nan|inf)|[A-Z]\w+\(.*\)")
COUNT = re.compile(r"[ijknm]|len\(.*\)|.*(max|min)\(.*\)")
IDLE = re.compile(r" ([*/]+ 1|[+-] 0)(?![\w.])")  # a step that does nothing, such as `* 1`


def repair(function: Callable[..., Any], key: AnswerKey) -> list[str]:
    """Return the lines to take out and to put in, if one small change makes `function` right."""
    # An instructor's own exercise may be an exam. A plot's rules could be met by a senseless one.
    if isinstance(key, RecordedKey) or panels_of(key.expected[0]):
        return []
    if not (source := _code_of(function)):
        return []
    # A change must not be able to harm the notebook's own data.
    home = inspect.unwrap(function).__globals__
    around = home | copy.deepcopy({name: home[name] for name in uses(function).variables})
    order = sorted(range(len(key.cases)), key=key.bulk)

    def is_right(code: str) -> bool:
        for index in order:
            try:
                changed = _defined(code, around)[function.__name__]
            except Exception:  # not every change is even Python
                return False
            if not key.is_right(index, *call_on(changed, [key.cases[index]], key.probe)):
                order.sort(key=lambda each: each != index)  # so that the next change fails sooner
                return False
        return True

    end = time.monotonic() + SECONDS
    with warnings.catch_warnings(action="ignore"):
        changes = _changes(source, _settings_of(key))
        for code in () if is_right(source) else dict.fromkeys(IDLE.sub("", c) for c in changes):
            if time.monotonic() > end:
                break
            if is_right(code):
                old, new = (ast.unparse(ast.parse(each)).splitlines() for each in (source, code))
                lines = list(difflib.unified_diff(old, new, n=1))[2:]
                return [f"  {line}" for line in lines if line[0] != "@" and line.strip()]
    return []


def _code_of(function: Callable[..., Any]) -> str:
    """Return `function` and its helpers, with one statement on each line, or "" if unknown."""
    home = getattr(inspect.unwrap(function), "__globals__", {})
    trees = [*(definition_of(home[n]) for n in uses(function).functions), definition_of(function)]
    return "\n".join(map(ast.unparse, filter(None, trees))) if all(trees) else ""


def _settings_of(key: AnswerKey) -> list[str]:
    """Return what a task has to state: its constants and estimators, and its simple arguments."""
    nodes = ast.walk(ast.parse(_code_of(key.exercise.reference)))
    texts = (ast.unparse(node) for node in nodes if isinstance(node, ast.expr))
    arguments = zip(key.exercise.parameters, key.cases[0], strict=False)
    simple = [name for name, value in arguments if isinstance(value, int | float | str)]
    return [*simple, *filter(SETTING.fullmatch, texts)]


def _defined(code: str, around: dict[str, Any]) -> dict[str, Any]:
    """Run the definitions in `code`, with a time limit on each of their loops."""
    end = time.monotonic() + SECONDS_IN_LOOPS

    def in_time() -> bool:
        if time.monotonic() > end:
            raise TimeoutError
        return True

    tree, test = ast.parse(code), ast.parse("_in_time()", mode="eval").body
    for node in ast.walk(tree):
        if isinstance(node, ast.For | ast.While):
            node.body.insert(0, ast.Expr(test))
        elif isinstance(node, ast.comprehension):
            node.ifs.insert(0, test)
    names = around | {"_in_time": in_time}
    exec(compile(ast.fix_missing_locations(tree), "<repair>", "exec"), names)
    return names


def _changes(source: str, settings: list[str]) -> Iterator[str]:
    """Yield `source` with one small change at a time, the likelier kinds first."""
    lines, nodes = source.splitlines(), list(ast.walk(ast.parse(source)))
    words = list(tokenize.generate_tokens(io.StringIO(source).readline))
    own = [node.arg for node in nodes if isinstance(node, ast.arg)]
    own += [n.id for n in nodes if isinstance(n, ast.Name) and isinstance(n.ctx, ast.Store)]
    values = [n for n in nodes if isinstance(n, ast.expr) and not _is_target(n, nodes)]

    def with_lines(row: int, count: int, *new: str) -> str:
        return "\n".join([*lines[:row], *new, *lines[row + count :]])

    def with_value(node: ast.expr, new: str) -> str:
        line = lines[node.lineno - 1].encode()  # `ast` counts bytes
        line = line[: node.col_offset] + f"({new})".encode() + line[node.end_col_offset :]
        return with_lines(node.lineno - 1, 1, line.decode())

    def with_word(new: str, *places: tokenize.TokenInfo) -> str:
        changed = lines.copy()
        for _, _, (row, start), (_, end), _ in reversed(places):
            changed[row - 1] = changed[row - 1][:start] + new + changed[row - 1][end:]
        return "\n".join(changed)

    for node in values:
        yield from (with_value(node, new) for new in _rearranged(node))
        if SETTING.fullmatch(ast.unparse(node)):
            yield from (with_value(node, new) for new in settings)
    for group in map(str.split, ALIKE.split("; ")):
        for word in (word for word in words if word.string in group):
            same = [each for each in words if each.string == word.string]
            yield from (with_word(new, *places) for new in group for places in ([word], same))
    for node in (node for node in values if isinstance(node, ast.Call)):
        for new in ("axis=0", "axis=1", "dtype=float"):
            yield with_value(node, f"{ast.unparse(node)[:-1]}, {new})".replace("(, ", "("))
    for row, line in enumerate(lines):
        indent, text = line[: len(line) - len(line.lstrip())], line.lstrip()
        target = text.partition(".")[0]
        for new in (
            line[4:],
            f"    {line}",
            f"{indent}return {text}",
            f"{indent}{target} = {text}",
        ):
            yield with_lines(row, 1, new)
        yield with_lines(row, 1)
        yield with_lines(row, 2, *reversed(lines[row : row + 2]))
    for node in values:
        if isinstance(node, ast.Name) and node.id != "np":
            yield from (with_value(node, name) for name in own)
    for word in (word for word in words if word.string in own):  # as in X[train], y[train]
        same = [w for w in words if (w.string, w.start[0]) == (word.string, word.start[0])]
        yield from (with_word(name, *same) for name in own)
    for node in values:  # a count may be out by one; any other value would be right by chance
        if COUNT.fullmatch(text := ast.unparse(node)):
            yield from (with_value(node, f"{text} {step}") for step in ("+ 1", "- 1"))
    for step in STEPS.split("; "):
        yield from (with_value(node, step.format(f"({ast.unparse(node)})")) for node in values)


def _is_target(node: ast.expr, nodes: list[ast.AST]) -> bool:
    """Tell whether `node` is assigned to or called, and so is no value to change."""
    is_called = any(isinstance(each, ast.Call) and each.func is node for each in nodes)
    return is_called or isinstance(getattr(node, "ctx", None), ast.Store)


def _rearranged(node: ast.expr) -> Iterator[str]:
    """Yield `node` without a step or a part, with two parts swapped, or with other brackets."""
    inner = [each for each in ast.iter_child_nodes(node) if isinstance(each, ast.expr)]
    match node:
        case ast.BinOp(left, operator, right):
            yield ast.unparse(ast.BinOp(right, operator, left))
            if isinstance(left, ast.BinOp):
                yield ast.unparse(
                    ast.BinOp(left.left, left.op, ast.BinOp(left.right, operator, right))
                )
            if isinstance(right, ast.BinOp):
                yield ast.unparse(
                    ast.BinOp(ast.BinOp(left, operator, right.left), right.op, right.right)
                )
            if isinstance(left, ast.Call) and len(left.args) == 1:
                moved = ast.BinOp(left.args[0], operator, right)
                yield ast.unparse(ast.Call(left.func, [moved], left.keywords))
            if isinstance(operator, ast.BitXor | ast.Mult) and getattr(right, "value", 0) == 2:
                yield ast.unparse(ast.BinOp(left, ast.Pow(), right))
        case ast.Call(function, arguments, keywords):
            inner[0] = getattr(function, "value", node)
            texts = [ast.unparse(each) for each in (*arguments, *keywords)]
            for parts in _reordered(texts):
                yield f"{ast.unparse(function)}({', '.join(parts)})"
        case ast.Tuple(parts) | ast.List(parts):
            for texts in _reordered([ast.unparse(each) for each in parts]):
                yield ("[{}]" if isinstance(node, ast.List) else "{}").format(", ".join(texts))
    yield from map(ast.unparse, inner)


def _reordered(parts: list[str]) -> Iterator[list[str]]:
    for i in range(len(parts)):
        yield parts[:i] + parts[i + 1 :]
        for j in range(i):
            yield [*parts[:j], parts[i], *parts[j + 1 : i], parts[j], *parts[i + 1 :]]

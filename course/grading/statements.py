"""Split a notebook's code into top-level statements, with the names each reads and changes.

This runs inside the sandbox: even parsing a stranger's code can exhaust time or memory.
"""

import __future__

import ast
import copy
import dis
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from types import CodeType

_PARSE_ERRORS = (SyntaxError, ValueError, RecursionError, MemoryError)
# Magics that only watch ordinary code, which therefore still counts.
_WATCHING_MAGIC = re.compile(r"^%%(?:time|capture|prun)\b.*|(^[ \t]*|= *)%time +", re.MULTILINE)
_MAGIC = re.compile(r"^[ \t]*[%!?]|= *[%!]|\?$|\A\s+\S", re.MULTILINE)
_NEW_STATEMENT = re.compile(r"^(?=def |class |import |from |@|\w+ *=)", re.MULTILINE)


@dataclass
class Statement:
    """One top-level statement of a cell."""

    cell: str
    node: ast.stmt
    code: CodeType
    binds: set[str] = field(default_factory=set)
    reads: set[str] = field(default_factory=set)
    reads_when_called: set[str] = field(default_factory=set)
    changes: set[str] = field(default_factory=set)
    changes_when_called: set[str] = field(default_factory=set)
    changes_arguments: bool = False

    @property
    def is_import(self) -> bool:
        """Whether it is an `import` or a `from ... import`."""
        return isinstance(self.node, ast.Import | ast.ImportFrom)

    @property
    def is_definition(self) -> bool:
        """Whether it makes a function, a class or an import rather than computing something."""
        node = self.node.value if isinstance(self.node, ast.Assign) else self.node
        return self.is_import or isinstance(node, ast.FunctionDef | ast.ClassDef | ast.Lambda)


@dataclass(frozen=True)
class Unreadable:
    """A piece of a cell that is not Python."""

    source: str
    message: str


def read_cell(source: str, cell: str) -> Iterator[Statement | Unreadable]:
    """Yield the statements of a cell. `cell` is what error messages call it."""
    source = _WATCHING_MAGIC.sub(lambda match: match[1] or "", source)
    whole = _compile(source, cell)
    if isinstance(whole, Unreadable) and _MAGIC.search(source):
        source = _without_magics(source)
        whole = _compile(source, cell)
    if not isinstance(whole, Unreadable):
        yield from whole
        return
    # A syntax error should not cost the functions and imports that share its cell.
    yield whole
    lines_before = 0
    for piece in _NEW_STATEMENT.split(source):
        statements = _compile("\n" * lines_before + piece, cell)
        yield from [statements] if isinstance(statements, Unreadable) else statements
        lines_before += piece.count("\n")


def _without_magics(source: str) -> str:
    # Importing IPython takes longer than grading most notebooks, so wait until it is needed.
    from IPython.core.inputtransformer2 import TransformerManager

    try:
        return TransformerManager().transform_cell(source)
    except (*_PARSE_ERRORS, RuntimeError):
        return source


def _compile(source: str, cell: str) -> list[Statement] | Unreadable:
    try:
        nodes = ast.parse(source, cell).body
        return [_describe(part, cell) for node in nodes for part in _one_import_each(node)]
    except SyntaxError as error:
        line = f", line {error.lineno}" if error.lineno else ""
        return Unreadable(source, f"{cell}{line}: {error.msg}")
    except _PARSE_ERRORS as error:
        return Unreadable(source, f"{cell}: {type(error).__name__}")


def _one_import_each(node: ast.stmt) -> Iterator[ast.stmt]:
    """Split `import a, b`, so that an answer that needs one does not depend on the other."""
    if not isinstance(node, ast.Import | ast.ImportFrom):
        yield node
        return
    for alias in node.names:
        single = copy.copy(node)
        single.names = [alias]
        yield single


def _describe(node: ast.stmt, cell: str) -> Statement:
    # Annotations are never evaluated, which is all that a `from __future__` import can ask for.
    flags = __future__.annotations.compiler_flag
    code = compile(ast.Module([node], []), cell, "exec", flags=flags, dont_inherit=True)
    statement = Statement(cell, node, code)
    statement.binds = _names(code, "STORE_NAME", "STORE_GLOBAL")
    statement.reads = _read_before_bound(code)
    for inner in _inner_code(code):
        statement.reads_when_called |= _names(inner, "LOAD_NAME", "LOAD_GLOBAL")
        statement.changes_when_called |= _names(inner, "STORE_GLOBAL")
    changed = set(_changed_in_place(node))
    statement.changes = changed & statement.reads
    statement.changes_when_called |= changed & statement.reads_when_called
    if isinstance(node, ast.FunctionDef):
        statement.changes_arguments = any(each.arg in changed for each in node.args.args)
    if not statement.is_definition or isinstance(node, ast.ClassDef):
        statement.reads |= statement.reads_when_called  # comprehensions and class bodies run now
    return statement


def _names(code: CodeType, *operations: str) -> set[str]:
    """Read names from bytecode, where the compiler has already told globals from locals."""
    return {step.argval for step in dis.get_instructions(code) if step.opname in operations}


def _read_before_bound(code: CodeType) -> set[str]:
    """Leave out the `i` of `for i in ...: print(i)`, which owes nothing to an earlier `i`."""
    first_step: dict[str, str] = {}
    for step in dis.get_instructions(code):
        if step.opname in ("LOAD_NAME", "LOAD_GLOBAL", "STORE_NAME", "STORE_GLOBAL"):
            first_step.setdefault(step.argval, step.opname)
    return {name for name, operation in first_step.items() if operation.startswith("LOAD")}


def _inner_code(code: CodeType) -> Iterator[CodeType]:
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield constant
            yield from _inner_code(constant)


def _changed_in_place(statement: ast.stmt) -> Iterator[str]:
    """Yield `table` for `table[key] = ...`, `table.size = ...` and `table.append(...)`."""
    for node in ast.walk(statement):
        target: ast.expr
        if isinstance(node, ast.Subscript | ast.Attribute) and not isinstance(node.ctx, ast.Load):
            target = node
        elif (
            isinstance(node, ast.Expr)
            and isinstance(node.value, ast.Call)
            and isinstance(node.value.func, ast.Attribute)
        ):
            target = node.value.func
        else:
            continue
        while isinstance(target, ast.Subscript | ast.Attribute):
            target = target.value
        if isinstance(target, ast.Name):
            yield target.id

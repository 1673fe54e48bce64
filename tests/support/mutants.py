"""Make one small change at a time to a reference, and to the functions that it calls."""

import ast
import copy
import inspect
import itertools
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from types import CodeType, FunctionType

from helpers.homework.calling import call_on

OPERATORS = {
    ast.Lt: [ast.LtE, ast.Gt],
    ast.LtE: [ast.Lt, ast.GtE],
    ast.Gt: [ast.GtE, ast.Lt],
    ast.GtE: [ast.Gt, ast.LtE],
    ast.Eq: [ast.NotEq],
    ast.NotEq: [ast.Eq],
    ast.In: [ast.NotIn],
    ast.NotIn: [ast.In],
    ast.Add: [ast.Sub],
    ast.Sub: [ast.Add],
    ast.Mult: [ast.Div],
    ast.Div: [ast.Mult, ast.FloorDiv],
    ast.FloorDiv: [ast.Div],
    ast.Mod: [ast.FloorDiv],
    ast.Pow: [ast.Mult],
    ast.BitAnd: [ast.BitOr],
    ast.BitOr: [ast.BitAnd],
    ast.And: [ast.Or],
    ast.Or: [ast.And],
}
PAIRS = "min max, argmin argmax, minimum maximum, mean sum, ceil floor, any all, std var"
TWINS = {a: b for pair in PAIRS.split(", ") for a, b in itertools.permutations(pair.split())}
MOST_TURNS = 100_000  # of a `while` loop, which a mutant may have made endless


def survivors(key):
    """Return the number of mutants, and the descriptions of those that `key` accepts."""
    count, alive = 0, set()
    for function in _functions_behind(key.exercise.reference):
        for description, definition in _mutants(ast.parse(inspect.getsource(function)).body[0]):
            count += 1
            if _survives(key, function, definition):
                alive.add(f"{function.__name__}: {description}")
    return count, alive


def _survives(key, function, definition):
    mutant = _compile(definition, function)
    for index, case in enumerate(key.cases):
        with _in_place_of(function, mutant):  # rules may call the same function, unchanged
            (outcome,) = call_on(key.exercise.reference, [case], key.probe)
        if not key.is_right(index, outcome):
            return False
    return True


def _functions_behind(reference):
    folder, found = Path(reference.__code__.co_filename).parent, [reference]
    for function in found:
        values = [function.__globals__.get(name) for name in _names(function.__code__)]
        values += [*(function.__defaults__ or ()), *(function.__kwdefaults__ or {}).values()]
        for value in values:
            value = value.func if isinstance(value, partial) else value
            is_def = isinstance(value, FunctionType) and value.__qualname__.isidentifier()
            if is_def and Path(value.__code__.co_filename).parent == folder and value not in found:
                found.append(value)
    return found


def _names(code):
    inner = (name for each in code.co_consts if isinstance(each, CodeType) for name in _names(each))
    return [*code.co_names, *inner]


def _mutants(definition):
    definition.returns = None
    for argument in ast.walk(definition.args):
        if isinstance(argument, ast.arg):
            argument.annotation = None
    for parent in list(ast.walk(definition)):
        for field, value in ast.iter_fields(parent):
            for position, node in enumerate(value if isinstance(value, list) else [value]):
                for changed in _changes(node, parent):
                    before = _show(parent, node)
                    _put(parent, field, position, changed)
                    yield f"{before} -> {_show(parent, changed)}", copy.deepcopy(definition)
                    _put(parent, field, position, node)


def _changes(node, parent):
    match node:
        case ast.Constant(bool(value)):
            yield ast.Constant(not value)
        case ast.Constant(int(value)):
            yield from (ast.Constant(value + step) for step in (1, -1))
        case ast.Constant(float(value)):
            yield ast.Constant(2 * value or 1.0)
        case ast.UnaryOp(_, operand):
            yield operand
        case ast.Name(name, ast.Load()) if name in TWINS:
            yield ast.Name(TWINS[name], ast.Load())
        case ast.Attribute(owner, name, ast.Load()) if name in TWINS:
            yield ast.Attribute(owner, TWINS[name], ast.Load())
        case ast.Name() if _is_index(node, parent):
            yield ast.BinOp(node, ast.Sub(), ast.Constant(1))
        case _:
            yield from (kind() for kind in OPERATORS.get(type(node), ()))


def _is_index(node, parent):
    return isinstance(parent, ast.Slice) or getattr(parent, "slice", None) is node


def _put(parent, field, position, node):
    if isinstance(getattr(parent, field), list):
        getattr(parent, field)[position] = node
    else:
        setattr(parent, field, node)


def _show(parent, node):
    is_block = hasattr(parent, "body") and isinstance(parent, ast.stmt)
    return ast.unparse(node if is_block else parent)


def _compile(definition, function):
    for loop in ast.walk(definition):
        if isinstance(loop, ast.While):
            loop.body.insert(0, ast.parse("next(_turns)").body[0])
    definition.body.insert(0, ast.parse(f"_turns = iter(range({MOST_TURNS}))").body[0])
    module = ast.fix_missing_locations(ast.Module([definition], type_ignores=[]))
    defined = {}
    exec(compile(module, "<mutant>", "exec"), function.__globals__, defined)
    return defined[function.__name__]


@contextmanager
def _in_place_of(function, mutant):
    parts = ("__code__", "__defaults__", "__kwdefaults__")
    original = {part: getattr(function, part) for part in parts}
    try:
        for part in parts:
            setattr(function, part, getattr(mutant, part))
        yield
    finally:
        for part, value in original.items():
            setattr(function, part, value)

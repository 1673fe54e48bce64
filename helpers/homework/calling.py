"""Call a student's function, and record as plain data what it did and what it uses."""

import __future__

import ast
import copy
import dis
import inspect
import io
import linecache
import textwrap
import traceback
import warnings
from collections.abc import Callable, Iterator, KeysView, Mapping, Sequence, Set, ValuesView
from contextlib import redirect_stderr, redirect_stdout
from dataclasses import dataclass, field
from functools import partial
from numbers import Real
from types import CodeType, FunctionType, ModuleType
from typing import Any

import numpy as np

LONGEST_PRINTED = 400
_NUMPYS_OWN = {each for each in vars(np).values() if isinstance(each, np.ufunc)}


@dataclass(frozen=True)
class Outcome:
    """What one call did. Every field can be written as JSON."""

    value: Any = None
    error: str = ""  # such as "KeyError: 3"
    line: str = ""  # the student's own line that led to the error
    unusable: str = ""  # the name of a returned type that is not data, such as "Ridge"
    changed: int | None = None  # the position of the first argument that it changed
    attempted: bool = True  # False if it raised NotImplementedError, as a template's functions do
    printed: str = ""  # with its warnings
    is_tuple: bool = False  # JSON makes a list of it


@dataclass(frozen=True)
class Uses:
    """What a function needs from the notebook around it, and the arguments that it `ignores`."""

    functions: list[str] = field(default_factory=list)
    imports: list[str] = field(default_factory=list)
    ignores: list[str] = field(default_factory=list)
    variables: list[str] = field(default_factory=list)  # that hold data or a model


class Unusable(Exception):
    """A probe cannot use what the function returned. The text says why, in a sentence."""


class _NotData(Exception):
    pass


class _Opening(io.StringIO):
    """Keeps only the start of what is printed, so that a flood costs no memory."""

    def write(self, text: str) -> int:
        super().write(text[: max(0, LONGEST_PRINTED - self.tell())])
        return len(text)


def plain(value: Any) -> Any:
    """Return `value` as None, numbers, strings, lists and dicts, whichever library made it."""
    if isinstance(value, np.ndarray | np.generic):
        if value.dtype.kind in "biuf":  # `tolist` alone would leave a long double as it is
            return (value.astype(float) if value.dtype.kind == "f" else value).tolist()
        value = value.tolist()
    if value is None or isinstance(value, bool | int | str):
        return value
    if isinstance(value, Real):
        return float(value)
    if isinstance(value, Mapping):
        return {str(key): plain(item) for key, item in value.items()}
    if isinstance(value, list | tuple | range | Set | KeysView | ValuesView):
        return [plain(item) for item in value]
    if hasattr(value, "toarray"):  # a sparse matrix
        return plain(value.toarray())
    if hasattr(value, "to_numpy"):  # pandas
        labels = getattr(value, "index", ()) if value.ndim == 1 else ()
        named = len(labels) > 0 and all(isinstance(label, str) for label in labels)
        return plain(value.to_dict() if named else value.to_numpy())
    raise _NotData(type(value).__name__)


def source_of(function: Callable[..., Any] | None) -> str:
    """Return a function's source. Of a probe, that is all that reaches the grader's sandbox."""
    return textwrap.dedent(inspect.getsource(function)) if function else ""


def from_source(source: str) -> Callable[..., Any]:
    """Return the function that `source` defines. Of its surroundings it has only ``np``."""
    defined: dict[str, Any] = {}
    exec(
        compile(source, "<probe>", "exec", __future__.annotations.compiler_flag),
        {"np": np},
        defined,
    )
    return defined.popitem()[1]


def call_on(
    function: Callable[..., Any], cases: Sequence[tuple[Any, ...]], probe: str = ""
) -> Iterator[Outcome]:
    """Call `function` on a copy of each case, through the source `probe` if there is one."""
    caller = partial(from_source(probe), function) if probe else function
    for arguments in cases:
        printed = _Opening()
        # nbgrader gives no marks to a cell that writes to stderr, so a warning must stop here.
        with (
            redirect_stdout(printed),
            redirect_stderr(printed),
            warnings.catch_warnings(action="default"),
        ):
            warnings.showwarning = lambda text, kind, *_: print(f"{kind.__name__}: {text}")
            fields = _call(caller, arguments, function)
        yield Outcome(**fields, printed=printed.getvalue())


def _call(
    caller: Callable[..., Any], arguments: tuple[Any, ...], function: Callable[..., Any]
) -> dict[str, Any]:
    given = copy.deepcopy(arguments)
    try:
        value = plain(returned := caller(*given))
    except NotImplementedError as error:
        line = own_line(error, function) if _is_begun(function) else ""
        return {"attempted": False, "line": line}
    except _NotData as kind:
        return {"unusable": str(kind)}
    except (Exception, SystemExit) as error:
        text = f"{type(error).__name__}: {error}".removesuffix(": ")
        return {"error": text[:300], "line": own_line(error, function)}
    changed = (i for i, pair in enumerate(zip(arguments, given, strict=True)) if _differ(*pair))
    return {"value": value, "changed": next(changed, None), "is_tuple": type(returned) is tuple}


def _is_begun(function: Callable[..., Any]) -> bool:
    """Tell whether `function` holds more than a template's docstring and one statement."""
    try:
        tree = ast.parse(source_of(function)).body[0]
    except (OSError, TypeError, SyntaxError):
        return False
    return isinstance(tree, ast.FunctionDef) and len(tree.body) > 1 + bool(ast.get_docstring(tree))


def own_line(error: BaseException, function: Callable[..., Any]) -> str:
    """Return the last line that ran before `error` in the notebook that defines `function`."""
    home = getattr(inspect.unwrap(function), "__globals__", None)
    lines = [
        linecache.getline(frame.f_code.co_filename, number or frame.f_code.co_firstlineno)
        for frame, number in traceback.walk_tb(error.__traceback__)
        if frame.f_globals is home
    ]
    return lines[-1].strip()[:300] if lines else ""


def _differ(before: Any, after: Any) -> bool:
    try:
        before, after = plain(before), plain(after)
        return before != after and repr(before) != repr(after)  # NaN does not equal itself
    except (_NotData, RecursionError):
        return True


def uses(function: Callable[..., Any]) -> Uses:
    """Read what `function` needs, also by way of the student's other functions."""
    function = inspect.unwrap(function)
    if not isinstance(function, FunctionType):
        return Uses()
    home, imports, functions = function.__globals__, set(), {function.__name__: function}
    waiting, variables = [function], set()
    while waiting:
        module = ""
        for step in _instructions(waiting.pop().__code__):
            value = home.get(step.argval) if step.opname == "LOAD_GLOBAL" else None
            if step.opname == "IMPORT_NAME":
                imports.add(module := step.argval)
            elif step.opname == "IMPORT_FROM":
                imports = imports - {module} | {f"{module}.{step.argval}"}
            elif isinstance(value, FunctionType) and value.__globals__ is home:
                if step.argval not in functions:
                    waiting.append(functions.setdefault(step.argval, value))
            elif isinstance(value, ModuleType):
                imports.add(value.__name__)
            elif callable(value):
                is_scipys = isinstance(value, np.ufunc) and value not in _NUMPYS_OWN
                origin = "scipy.special" if is_scipys else str(getattr(value, "__module__", ""))
                imports.add(f"{origin.partition('._')[0]}.{step.argval}")
            elif isinstance(value, Real | list | dict | set) or {"shape", "fit"} & {*dir(value)}:
                variables.add(step.argval)
    code = function.__code__
    read = {name for step in _instructions(code) for name in step.argrepr.split(", ")}
    ignores = [name for name in code.co_varnames[: code.co_argcount] if name not in read]
    return Uses(list(functions)[1:], sorted(imports), ignores, sorted(variables))


def _instructions(code: CodeType) -> Iterator[dis.Instruction]:
    yield from dis.get_instructions(code)
    for inner in code.co_consts:
        if isinstance(inner, CodeType):
            yield from _instructions(inner)

"""Choose, from all the code in a notebook, the statements that one answer depends on.

Nothing else runs, so an experiment that is slow, endless or broken costs no points.
"""

import ast
import builtins
import re
from bisect import bisect_left
from collections import defaultdict

from course.grading.statements import Statement, read_cell


class Program:
    """A student's code cells, followed by the template's to make good what was deleted."""

    def __init__(self, cells: list[str], template: list[str], exercises: list[str]) -> None:
        self.statements: list[Statement] = []
        self.syntax_errors: dict[str, str] = {}  # by the name of the function they spoil
        for number, source in enumerate(cells, start=1):
            self._add(source, f"code cell {number}")
        self._own = len(self.statements)
        self._star_imports = [i for i, each in enumerate(self.statements) if _is_star_import(each)]
        for number, source in enumerate(template, start=1):
            self._add(source, f"the template's code cell {number}")

        self._binders: dict[str, list[int]] = defaultdict(list)
        self._writers: dict[str, list[int]] = defaultdict(list)
        # `plt.show()` looks like `table.clear()`, but no answer depends on it.
        imported = {name for each in self.statements if each.is_import for name in each.binds}
        for index, statement in enumerate(self.statements):
            for name in statement.binds | (self._changed_by(statement) - imported):
                self._writers[name].append(index)
            for name in statement.binds:
                self._binders[name].append(index)
        self.answers = {
            name: found for name in exercises if (found := self._answer(name)) is not None
        }

    def needed_for(self, exercise: str) -> list[Statement]:
        """Return, in the notebook's order, the answer and everything it depends on."""
        answer = self.answers[exercise]
        called_at = self._first_use(exercise)
        needed = set(self._star_imports)
        waiting = [answer]
        while waiting:
            index = waiting.pop()
            if index in needed:
                continue
            needed.add(index)
            statement = self.statements[index]
            for name in statement.reads:
                waiting += self._sources(name, before=index)
            for name in statement.reads_when_called:
                is_answer = name in self.answers
                waiting += [self.answers[name]] if is_answer else self._sources(name, called_at)
        return [self.statements[index] for index in sorted(needed)]

    def is_blank(self, exercise: str) -> bool:
        """Tell whether the answer is missing or still the template's stub."""
        return exercise not in self.answers or _is_stub(self.statements[self.answers[exercise]])

    def _add(self, source: str, cell: str) -> None:
        for piece in read_cell(source, cell):
            if isinstance(piece, Statement):
                self.statements.append(piece)
            else:
                for name in re.findall(r"^[ \t]*def +(\w+)", piece.source, re.MULTILINE):
                    self.syntax_errors[name] = piece.message

    def _answer(self, name: str) -> int | None:
        """Pick the last real definition: not a stub pasted after it, nor `recall = recall(...)`."""

        def rank(index: int) -> tuple[bool, bool, bool, int]:
            statement = self.statements[index]
            is_written = statement.is_definition and not statement.is_import
            return name not in statement.reads, not _is_stub(statement), is_written, index

        own = [index for index in self._binders[name] if index < self._own]
        return max(own, key=rank, default=None)

    def _first_use(self, exercise: str) -> int:
        """Find where the student first tried the answer: globals are taken as they stood there."""
        answer = self.answers[exercise]
        later = range(answer + 1, self._own)
        uses = (index for index in later if exercise in self.statements[index].reads)
        return next(uses, self._end_of_cell(answer))

    def _end_of_cell(self, index: int) -> int:
        cell = self.statements[index].cell
        while index < len(self.statements) and self.statements[index].cell == cell:
            index += 1
        return index

    def _sources(self, name: str, before: int) -> list[int]:
        """Return the statements that give `name` the value it has just before an index."""
        writers = self._writers[name]
        position = bisect_left(writers, before)
        sources = []
        for index in reversed(writers[:position]):
            sources.append(index)
            if _always_binds(self.statements[index], name):
                break
        if sources or position == len(writers) or hasattr(builtins, name):
            return sources
        # Students run cells out of order, so a helper may stand below the code that uses it.
        below = writers[position]
        if self._star_imports and not self.statements[below].is_definition:
            return []  # `mean = ...` in an experiment is not the `mean` of `from numpy import *`
        return self._sources(name, self._end_of_cell(below))

    def _changed_by(self, statement: Statement) -> set[str]:
        """Guess which objects a statement changes, itself or by a call such as `set_up()`."""
        match statement.node:
            case ast.Expr(ast.Call(ast.Name(called), arguments)) if self._binders[called]:
                function = self.statements[self._binders[called][-1]]
                passed = {each.id for each in arguments if isinstance(each, ast.Name)}
                through_arguments = passed if function.changes_arguments else set()
                return statement.changes | function.changes_when_called | through_arguments
        return statement.changes


def _always_binds(statement: Statement, name: str) -> bool:
    node = statement.node
    # `import scipy.stats` adds to what `import scipy.linalg` bound.
    if isinstance(node, ast.Import) and "." in node.names[0].name and not node.names[0].asname:
        return False
    is_simple = statement.is_definition or isinstance(node, ast.Assign | ast.AnnAssign)
    return is_simple and name in statement.binds


def _is_star_import(statement: Statement) -> bool:
    return isinstance(statement.node, ast.ImportFrom) and statement.node.names[0].name == "*"


def _is_stub(statement: Statement) -> bool:
    return isinstance(statement.node, ast.FunctionDef) and all(
        isinstance(node, ast.Pass)
        or (isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant))
        or (isinstance(node, ast.Raise) and "NotImplementedError" in ast.unparse(node))
        for node in statement.node.body
    )

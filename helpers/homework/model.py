"""An exercise: its reference, its inputs and its known mistakes."""

import inspect
import runpy
import sys
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np

CASE_SIZES = (1,) * 12 + (2, 3, 4) * 6
EDGE_SIZES = (1, 1, 2, 3)

Arguments = tuple[Any, ...]
Generate = Callable[[np.random.Generator, int], Arguments]


@dataclass(frozen=True)
class Mistake:
    """A wrong `function` that students really write, and a `hint` that gives no solution away."""

    hint: str
    function: Callable[..., Any]


@dataclass(frozen=True)
class Exercise:
    """A function for the student to write.

    Parameters
    ----------
    reference : callable
        A right answer, under the name that the student's function must have. What it returns sets
        the form of an answer: a number, a string, an array, a list of strings, a set (any order
        will do), or a tuple or a dict with string keys of these.
    generate : callable
        ``generate(rng, size)`` returns the arguments of an ordinary input, as a tuple of plain
        data. ``size`` runs from 1, small enough to work by hand, to 4.
    points : int, optional
        Only for an exercise with no master, as in ``course grade --exercises``.
    mistakes : sequence of Mistake
        The known mistakes.
    essence : callable, optional
        For many right answers. ``essence(answer, *arguments)`` is compared in the answer's place.
    tolerance : float
        Numbers agree when they differ by at most ``tolerance * (1 + abs(expected))``.
    example : tuple, optional
        The arguments of the example in the task's text.
    edges : mapping
        From a phrase that completes "it fails only when ..." to a tuple of arguments, or to a
        function like `generate`. Edges are the same under every seed.
    rules : mapping
        For many right answers. From a sentence that states a rule to
        ``holds(answer, *arguments)``. Without an `essence`, the rules alone decide.
    probe : callable, optional
        For a function that takes or returns more than data, such as an estimator or axes.
        ``probe(function, *arguments)`` uses it and returns data, and its docstring tells the
        student how. It runs from its source alone, with ``np``, so it imports what it needs.
    lesson : str
        The number of the lesson to revisit, such as ``"08"``.
    """

    reference: Callable[..., Any]
    generate: Generate
    points: int | None = None
    mistakes: Sequence[Mistake] = ()
    essence: Callable[..., Any] | None = None
    tolerance: float = 1e-6
    example: Arguments | None = None
    edges: Mapping[str, Arguments | Generate] = field(default_factory=dict)
    rules: Mapping[str, Callable[..., Any]] = field(default_factory=dict)
    probe: Callable[..., Any] | None = None
    lesson: str = ""

    @property
    def name(self) -> str:
        """The name of the function to write."""
        return self.reference.__name__

    @property
    def parameters(self) -> list[str]:
        """The names of an input's arguments."""
        names = list(inspect.signature(self.probe or self.reference).parameters)
        return names[1:] if self.probe else names

    def ordinary_cases(self, seed: int) -> list[Arguments]:
        """Return the generated inputs, the same for the same seed."""
        rng = np.random.default_rng(seed)
        return [self.generate(rng, size) for size in CASE_SIZES]

    def edge_cases(self) -> list[tuple[str, Arguments]]:
        """Return each edge's inputs, with its name."""
        cases = []
        for name, edge in self.edges.items():
            rng = np.random.default_rng(0)
            inputs = [edge(rng, size) for size in EDGE_SIZES] if callable(edge) else [edge]
            cases += [(name, arguments) for arguments in inputs]
        return cases

    def cases(self, seed: int) -> list[Arguments]:
        """Return every input: the example, then the ordinary ones, then the edges."""
        example = [] if self.example is None else [self.example]
        edges = [arguments for _, arguments in self.edge_cases()]
        return example + self.ordinary_cases(seed) + edges


def read_exercises(path: Path) -> list[Exercise]:
    """Run an exercise file, which may import its neighbours, and return its ``EXERCISES``."""
    sys.path.append(str(path.parent))
    try:
        exercises = runpy.run_path(str(path)).get("EXERCISES")
    finally:
        sys.path.remove(str(path.parent))
    if not isinstance(exercises, list | tuple) or any(type(e) is not Exercise for e in exercises):
        raise ValueError(f"{path} must set EXERCISES to a list of Exercise objects.")
    names = [exercise.name for exercise in exercises]
    for name in names:
        if not name.isidentifier():
            raise ValueError(f"{path}: define each reference with `def`, so that it has a name.")
        if names.count(name) > 1:
            raise ValueError(f"{path} has two exercises called {name}.")
    return list(exercises)

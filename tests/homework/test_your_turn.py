"""A lesson's "Your turn": a stub with its `check`, then a folded answer that passes it."""

import ast
import itertools
import re

import pytest

from support.homework import EXERCISE_FILES, verdict
from support.notebooks import LESSONS, cells, definitions, read

WITH_TURNS = [path for path in LESSONS if path.name[:2] not in ("00", "14")]
FOLDED_CODE = re.compile(r"<details><summary>.*?```python\n(.*?)```.*?</details>", re.DOTALL)


def turns(path):
    """Yield each exercise's name, its cell and the cell after it."""
    everything = read(path).cells
    for cell, following in itertools.pairwise(everything):
        if cell.cell_type == "code" and (found := re.search(r"^check\((\w+)\)", cell.source, re.M)):
            yield found[1], cell, following


@pytest.mark.parametrize("path", WITH_TURNS, ids=lambda path: path.stem)
def test_each_folded_answer_passes_and_nothing_depends_on_it(path):
    names = [name for name, *_ in turns(path)]
    assert 1 <= len(names) <= 3
    assert names == [each.name for each in EXERCISE_FILES[f"lesson{path.name[:2]}"]]
    for name, cell, following in turns(path):
        assert [output.text for output in cell.outputs] == [f"{name}: not attempted.\n"]
        namespace = dict(vars(definitions(path.name[:2])))
        exec(FOLDED_CODE.search(following.source)[1], namespace)
        result = verdict(name, namespace[name])
        assert result.passed, result.message

        others = "\n".join(each.source for each in cells(read(path), "code") if each is not cell)
        assert name not in {getattr(node, "id", "") for node in ast.walk(ast.parse(others))}

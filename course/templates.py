"""Make a student's template from a master, which is in nbgrader's cell format."""

import copy
import re

from nbformat import NotebookNode

from helpers.homework.model import ANSWER_STUB, FORMAT_VERSION, METADATA_KEY

# nbgrader's own stubs, so that a class gets the same notebook from either tool.
STUBS = {"code": ["# YOUR CODE HERE", "raise NotImplementedError()"], "markdown": [ANSWER_STUB]}
DELIMITER = re.compile(r"(BEGIN|END) (SOLUTION|HIDDEN TESTS)")


def make_template(master: NotebookNode, name: str) -> NotebookNode:
    """Return assignment `name` with no solutions, hidden tests, model answers or outputs.

    Raises
    ------
    ValueError
        If the regions to remove are not marked rightly. Guessing could hand out a solution.
    """
    template = copy.deepcopy(master)
    for number, cell in enumerate(template.cells, start=1):
        try:
            cell.source = _student_source(cell)
        except ValueError as fault:
            raise ValueError(f"Cell {number} of the master {fault}.") from None
        if cell.cell_type == "code":
            cell.outputs, cell.execution_count = [], None
    template.metadata[METADATA_KEY] = {"assignment": name, "format": FORMAT_VERSION}
    return template


def _student_source(cell: NotebookNode) -> str:
    lines: list[str] = []
    region, stubbed = None, False
    for line in cell.source.split("\n"):
        found = DELIMITER.search(line)
        if found is None:
            if region is None:
                lines.append(line)
        elif found[1] == "BEGIN" and region is None:
            region = found[2]
            if region == "SOLUTION":
                indent = line[: len(line) - len(line.lstrip())]
                lines += [indent + stub for stub in STUBS[cell.cell_type]]
                stubbed = True
        elif found[1] == "END" and region == found[2]:
            region = None
        else:
            raise ValueError(f"has {found[0]} out of place")
    if region is not None:
        raise ValueError(f"has no END {region}")
    if cell.metadata.get("nbgrader", {}).get("solution") and not stubbed:
        raise ValueError("is a solution cell with no BEGIN SOLUTION")
    return "\n".join(lines).rstrip()

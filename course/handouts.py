"""Make a student's template from a master, which is in nbgrader's cell format."""

import copy
from urllib.parse import unquote

from nbformat import NotebookNode
from nbformat.v4 import new_code_cell

from course.markers import SET_LANGUAGE
from course.notebooks import ANSWER_STUB, FORMAT_VERSION, METADATA_KEY, student_source
from helpers.language import ORIGINAL, current_language, tr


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
            source = student_source(cell.source, cell.cell_type)
            is_solution = cell.metadata.get("nbgrader", {}).get("solution")
            if is_solution and "BEGIN SOLUTION" not in cell.source:
                raise ValueError("is a solution cell with no BEGIN SOLUTION")
            cell.source = source.replace(ANSWER_STUB, tr(ANSWER_STUB))
        except ValueError as fault:
            raise ValueError(f"Cell {number} of the master {fault}.") from None
        for picture in list(cell.get("attachments", {})):
            if f"attachment:{picture}" not in unquote(cell.source):  # it was in the model answer
                del cell.attachments[picture]
        if cell.cell_type == "code":
            cell.outputs, cell.execution_count = [], None
    _set_language(template)
    template.metadata.pop("widgets", None)  # their saved state holds the master's pictures
    template.metadata[METADATA_KEY] = {"assignment": name, "format": FORMAT_VERSION}
    return template


def _set_language(template: NotebookNode) -> None:
    """Have `check` speak the template's language, unless the master has seen to that."""
    code = [cell for cell in template.cells if cell.cell_type == "code"]
    is_set = any("use_language(" in cell.source for cell in code)
    if code and not is_set and current_language() != ORIGINAL:
        cell = new_code_cell(SET_LANGUAGE.format(current_language()).strip(), id="language")
        template.cells.insert(0, cell)

"""Make project.ipynb from its outline and from lesson 14's code, which is thus written once."""

import json
import re
from collections import defaultdict
from pathlib import Path

import nbformat
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

from course.assignments import PROJECT, PROJECT_LESSON
from course.authoring.translation.po_files import translated
from course.authoring.translation.sources import NOTEBOOKS, OUTLINE, notebook_source, outline_source
from course.errors import CourseError
from course.markers import STEP
from course.notebooks import FORMAT_VERSION, METADATA_KEY
from helpers.language import ORIGINAL
from helpers.paths import HOME

#: The tag of a cell in one of the lesson's steps that the project leaves out.
LEFT_OUT = "not-in-project"
# What ends a Markdown cell of the outline: a mark, a step of the lesson, or code of its own.
_BREAK = re.compile(r"^(?:<!-- CELL -->|<!-- STEP (\d+) -->|```python\n(.*?)\n```)$", re.M | re.S)


def make_project(language: str) -> nbformat.NotebookNode:
    """Return the project with no outputs, so that none of the bank's is handed in by mistake."""
    if language == ORIGINAL:
        outline = (HOME / OUTLINE).read_text("utf-8")
    else:
        outline = translated(outline_source(language))
    steps, cells = _code_by_step(NOTEBOOKS / PROJECT_LESSON, language), []
    pieces = [*_BREAK.split(outline), "", ""]
    for text, step, code in zip(pieces[::3], pieces[1::3], pieces[2::3], strict=True):
        cells += [new_markdown_cell(text.strip())] if text.strip() else []
        cells += steps.pop(step, []) + ([new_code_cell(code)] if code else [])
    if steps:
        raise CourseError(f"{OUTLINE} has no <!-- STEP {min(steps)} --> for the lesson's code.")
    stamp = {"assignment": PROJECT, "format": FORMAT_VERSION}
    return new_notebook(cells=cells, metadata={METADATA_KEY: stamp})


def _code_by_step(path: Path, language: str) -> dict[str, list[nbformat.NotebookNode]]:
    """Step 0 is what comes before the first heading. A heading with no number ends a step."""
    if language == ORIGINAL:
        lesson = json.loads(path.read_bytes())
    else:
        lesson = translated(notebook_source(path, language))
    steps, step = defaultdict(list), "0"
    for cell in lesson["cells"]:
        source, tags = "".join(cell["source"]), cell["metadata"].get("tags", [])
        if cell["cell_type"] != "code":
            for heading in re.findall("^## .*", source, re.MULTILINE):
                step = found[1] if (found := STEP.match(heading)) else ""
        elif step and LEFT_OUT not in tags:
            steps[step].append(new_code_cell(source, metadata={"tags": tags} if tags else {}))
    return steps

"""Hold the numbers in a notebook's prose and model answers to its outputs."""

import re
from collections.abc import Iterator
from typing import Any

from course.markers import ANSWER_LABEL, QUESTION
from helpers.language import WIDE

_CODE_AND_LINKS = r"```.*?```|`[^`\n]*`|\]\([^)]*\)|<[^<>\n]+>|doi:\S+"
_NOT_PROSE = re.compile(rf"{_CODE_AND_LINKS}|\$\$.*?\$\$|\$[^$]+?\$", re.DOTALL)
_NUMBER = re.compile(rf"(?<![^\W{WIDE}])(?<!\.)\d+(?:,\d{{3}})*(?:\.\d+)?%?")
_YEAR = re.compile(r"(19|20)\d\d")


def quoted_numbers(markdown: str) -> set[str]:
    """Return the decimals, percentages and counts from 100 up that a piece of prose states."""
    found = _NUMBER.findall(_NOT_PROSE.sub(" ", markdown))
    return {n for n in found if not _YEAR.fullmatch(n) and (len(n) > 2 or n.endswith("%"))}


def stale_numbers(notebook: Any, before: Any = None) -> Iterator[tuple[int, str]]:
    """Yield the cell and the text of each quoted number that no output shows.

    With the notebook as it was `before` its run, small counts and formulas are covered too: a
    number of two digits or more is stale if the outputs showed it then and no longer do.
    """
    shown = _shown(notebook)
    lost = _shown(before) - shown if before else set()
    for place, cell in enumerate(notebook["cells"], start=1):
        if cell["cell_type"] == "markdown":
            text = QUESTION.sub("", ANSWER_LABEL.sub("", "".join(cell["source"])))
            every = _NUMBER.findall(re.sub(_CODE_AND_LINKS, " ", text, flags=re.DOTALL))
            numbers = quoted_numbers(text) | {n for n in every if len(n) > 1 and n in lost}
            for number in sorted(numbers - set(cell["metadata"].get("constants", []))):
                if number.replace(",", "") not in shown:
                    yield place, number


def _shown(notebook: Any) -> set[str]:
    texts = (
        "".join(output.get("text") or output.get("data", {}).get("text/plain", ""))
        for cell in notebook["cells"]
        for output in cell.get("outputs", [])
        if "image/png" not in output.get("data", {})  # a digest holds too many numbers by chance
    )
    return {number.replace(",", "") for number in _NUMBER.findall("\n".join(texts))}

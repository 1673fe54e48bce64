"""Hold the numbers in prose, in model answers and on slides to a notebook's outputs.

The rule: an output must print the number, and the clause that quotes it must not fit another
number of that output better. A number is labelled by the words that open its line, the words
beside it, and the heading of its column.
"""

import re
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from course.markers import ANSWER_LABEL, QUESTION
from helpers.language import WIDE

_CODE_AND_LINKS = r"```.*?```|`[^`\n]*`|\]\([^)]*\)|<[^<>\n]+>|doi:\S+"
_NOT_PROSE = re.compile(rf"{_CODE_AND_LINKS}|\$\$.*?\$\$|\$[^$]+?\$", re.DOTALL)
_NUMBER = re.compile(rf"(?<![^\W{WIDE}])(?<!\.)\d+(?:,\d{{3}})*(?:\.\d+)?%?")
_YEAR = re.compile(r"(19|20)\d\d")
_CLAUSE_END = re.compile(r"[,.;?](?=\s|$)|[，。；？\n]| (?:and|but|against|than|while) (?!\d)")
_PIECE = re.compile(r"\S.*?(?:[,;:](?=\s)|(?=  )|$)")  # of a printed line
# A small whole number is a word: it names a row, as in "degree 4".
_WORD = re.compile(r"[a-z][a-z\d]{2,}|[a-z]\d|(?<![\w.,])\d\d?(?![\w%]|[.,]\d)")
_LINKING_WORDS = {"the", "and", "for", "with", "from", "per", "are", "has", "that", "its"}


@dataclass(frozen=True)
class _Printed:
    number: str
    label: set[str]


def quoted_numbers(markdown: str) -> set[str]:
    """Return the decimals, percentages and counts from 100 up that a piece of prose states."""
    found = _NUMBER.findall(_NOT_PROSE.sub(" ", markdown))
    return {n for n in found if not _YEAR.fullmatch(n) and (len(n) > 2 or n.endswith("%"))}


def stale_numbers(notebook: Any, before: Any = None) -> Iterator[tuple[int, str]]:
    """Yield the cell and a description of each number in the prose that breaks the rule.

    It is taken to come from the last output above it that prints it, or else the first below.
    With the notebook as it was `before` its run, small counts and formulas are covered too: a
    number of two digits or more is stale if the outputs showed it then and no longer do.
    """
    outputs = [printed_by(cell) for cell in notebook["cells"]]
    lost = _shown(before) - _shown(notebook) if before else set()
    for place, cell in enumerate(notebook["cells"]):
        if cell["cell_type"] == "markdown":
            text = QUESTION.sub("", ANSWER_LABEL.sub("", "".join(cell["source"])))
            given = set(cell["metadata"].get("constants", []))
            nearest_first = [*reversed(outputs[:place]), *outputs[place:]]
            faults = set(number_faults(text, nearest_first, given))
            every = _NUMBER.findall(re.sub(_CODE_AND_LINKS, " ", text, flags=re.DOTALL))
            faults |= {_unshown(n) for n in set(every) - given if len(n) > 1 and n in lost}
            yield from ((place + 1, fault) for fault in sorted(faults))


def number_faults(markdown: str, outputs: Sequence[str], given: Collection[str]) -> Iterator[str]:
    """Describe each number that breaks the rule, in the first of `outputs` that prints it."""
    printed = [list(_labelled(output)) for output in outputs]
    for clause in _clauses(markdown):
        words, quoted = _words(clause), quoted_numbers(clause)
        for number in sorted(quoted - set(given)):
            plain = number.replace(",", "")
            source = next((each for each in printed if plain in (p.number for p in each)), None)
            if source is None:
                yield _unshown(number)
                continue
            others = [p for p in source if p.number != plain and _form(p.number) == _form(plain)]
            better = [
                [other for other in others if other.label & words > own.label & words]
                for own in source
                if own.number == plain
            ]
            # Where a clause has two numbers, nothing tells which words belong to which.
            if len(quoted) == 1 and all(better):
                rival = max(better[0], key=lambda other: len(other.label & words))
                yield f"{number} in {clause.strip()!r}, where the output has {rival.number}"


def printed_by(cell: Any) -> str:
    """Return a cell's outputs as text. A figure's digest holds too many numbers by chance."""
    outputs = cell.get("outputs", [])
    return text_of(output for output in outputs if "image/png" not in output.get("data", {}))


def text_of(outputs: Iterable[Any]) -> str:
    texts = (each.get("text") or each.get("data", {}).get("text/plain", "") for each in outputs)
    return "\n".join(map("".join, texts))


def _form(number: str) -> str:
    """Return "0.000" for "12.057". Only numbers of one form are mistaken for each other."""
    return re.sub(r"\d", "0", re.sub(r"^\d+(?=[.%])", "0", number))


def _unshown(number: str) -> str:
    return f"{number}, which no output shows"


def _shown(notebook: Any) -> set[str]:
    return {each.number for cell in notebook["cells"] for each in _labelled(printed_by(cell))}


def _clauses(markdown: str) -> Iterator[str]:
    """Split prose at its punctuation. A table cell is a clause, with its row and column names."""
    text = _NOT_PROSE.sub(lambda found: re.sub(r"\W|(?<![a-z\d])\d+", " ", found[0]), markdown)
    headings: list[str] = []
    for line in text.splitlines():
        if line.lstrip().startswith("|"):
            cells = line.strip().strip("|").split("|")
            headings = headings or cells
            yield from cells[:1]
            for heading, cell in zip([*headings, *cells][1:], cells[1:], strict=False):
                yield " ".join([*sorted(_words(f"{cells[0]} {heading}")), cell])
        else:
            headings = []
            yield from _CLAUSE_END.split(line)


def _labelled(output: str) -> Iterator[_Printed]:
    headings: list[re.Match[str]] = []
    for line in output.splitlines():
        if line.startswith("  ") and not re.search(r"\d\.\d", line):
            headings = list(re.finditer(r"\S+", line))
        pieces = list(_PIECE.finditer(line))
        for before, piece in zip([None, *pieces], pieces, strict=False):
            start = before.end() if before else 0
            above = [each[0] for each in headings if before and start < each.end() <= piece.end()]
            label = _words(" ".join([pieces[0][0], piece[0], *above]))
            yield from (_Printed(n.replace(",", ""), label) for n in _NUMBER.findall(piece[0]))


def _words(text: str) -> set[str]:
    return set(_WORD.findall(text.lower())) - _LINKING_WORDS

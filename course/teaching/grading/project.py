"""Read a project: what its student wrote for each question, and the outputs that go with it.

Nothing is run, since only the student has the table. The steps' headings say what belongs to which
question. Lesson 14 has the same ones, so a project that was made from the lesson reads alike.
"""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace

from course.answers import Answer, is_given, joined, split_label, without_stub
from course.assignments import PROJECT_LESSON, Assignment, confirm_assignment, read_editions
from course.markers import LESSON_TITLE, STEP, question_in
from course.notebooks import Cell, NeedsReview, Notebook, Output
from course.teaching.results.markup import CUT
from course.teaching.results.record import Result
from helpers.language import current_language, later, speaking, tr

#: Places that are no question's: above the first step, and under a heading that is no step.
_OPENING, _OUTSIDE = "opening", "outside"
_FEWEST_HEADINGS = 3  # of the project's own, in a notebook that is taken for one
_LONGEST_OUTPUT = 6_000
_RULE = "\n\n---\n\n"
_ONLY_INSTALLS = re.compile(r"(#.*\n)?%pip .*(\n%pip .*)*\n?")


class ProjectReader:
    """Reads the projects that answer an assignment, in any language."""

    def __init__(self, assignment: Assignment) -> None:
        self.assignment, self.questions = assignment, list(assignment.questions)
        templates = [assignment.master, *read_editions("project.ipynb")]
        lessons = read_editions(PROJECT_LESSON)
        self.template_lines = {line for each in templates for line in _lines(each)}
        asking = [cell for each in templates for cell in each.questions().values()]
        self.asking_lines = set(_lines(Notebook(asking))) - {""}
        self.lesson_lines = {line for each in lessons for line in _lines(each)}
        self.given_code = {"", *(code.strip() for e in templates + lessons for code in e.code)}
        # An instructor's copy may lack some of the course's questions.
        known = {_OPENING, *self.questions}
        self.places = {
            line: place if place in known else _OUTSIDE
            for each in (*lessons, *reversed(templates))
            for line, place in _places(each)
        }

    def judge(self, blank: Result, notebook: Notebook, _stop: object) -> Result:
        lines = _lines(notebook)
        if sum(self.places.get(line) in self.questions for line in lines) < _FEWEST_HEADINGS:
            confirm_assignment(notebook, self.assignment)  # which may know what it is
            raise NeedsReview(later("wrong assignment: it lacks the project's headings"))
        is_lesson = any(LESSON_TITLE.match(line) for line in lines)
        with speaking(blank.language):
            written, evidence = self._sorted(notebook, is_lesson)
        if is_lesson and not written and not any(map(self._is_own, notebook.code)):
            raise NeedsReview(later("wrong assignment: it looks like a lesson"))
        doubts = list(_doubts(notebook, is_lesson))
        if set(self.questions) - {self.places.get(line) for line in lines if STEP.match(line)}:
            doubts.append("a step's heading is gone, so its outputs are with an earlier answer")
        # The proposal and the settings bear on every answer.
        first = evidence.pop(self.questions[0], [])
        setting = joined(written[_OPENING] + evidence[_OPENING] + first)
        return replace(
            blank,
            answers={id: joined(written[id]) for id in self.questions},
            evidence={id: joined([joined(evidence[id]), setting], _RULE) for id in self.questions},
            stray=joined(written[_OUTSIDE] + evidence[_OUTSIDE]),
            doubts=doubts,
        )

    def _is_own(self, code: str) -> bool:
        return code.strip() not in self.given_code and not _ONLY_INSTALLS.fullmatch(code)

    def _sorted(self, notebook: Notebook, is_lesson: bool) -> tuple[dict[str, list[Answer]], ...]:
        """Return the student's own Markdown in each place, and the code and outputs there."""
        given = self.template_lines | (self.lesson_lines if is_lesson else set())
        written, evidence, place = defaultdict(list), defaultdict(list), _OPENING
        for cell in notebook.cells:
            if cell.kind == "code":
                is_own = self._is_own(cell.source)
                # Settings that were left as they came are settings too.
                is_shown = is_own or (place == self.questions[0] and not cell.outputs)
                if (is_own or place != _OUTSIDE) and not _ONLY_INSTALLS.fullmatch(cell.source):
                    evidence[place].append(_shown(cell, with_code=is_shown))
                continue
            own: dict[str, list[str]] = defaultdict(list)
            is_kept, is_question = False, question_in(cell.source)
            for line in cell.source.splitlines():  # by line, as students type into any cell
                place = self.places.get(line.strip(), place)
                # After the student's own words, the label of an earlier answer only refers to it.
                label, words = split_label(line)
                if label and not (own and label in written):
                    place, line = label if label in self.questions else place, words
                if line.strip() not in given:
                    is_kept = not (is_question and is_given(line, self.asking_lines, True))
                elif re.search(r"\w", line):  # a blank or a table's rule goes with the line above
                    is_kept = False
                if is_kept:
                    own[place].append(line)
            for where, lines in own.items():
                if text := without_stub(lines, current_language()):
                    written[where].append(Answer(text, cell.pictures))
        return written, evidence


def _lines(notebook: Notebook) -> list[str]:
    return [line.strip() for line in notebook.lines]


def _places(notebook: Notebook) -> Iterator[tuple[str, str]]:
    """Yield each heading with its place. A step belongs to the next question, if there is one."""
    question, is_opening = _OUTSIDE, False
    for line in reversed(_lines(notebook)):
        if asked := question_in(line):
            yield line, (question := asked)
        elif step := STEP.match(line):
            yield line, question
            is_opening = step[1] == "1"
        elif line.startswith("## "):
            yield line, _OPENING if is_opening else _OUTSIDE


def _doubts(notebook: Notebook, is_lesson: bool) -> Iterator[str]:
    outputs = [output for cell in notebook.cells for output in cell.outputs]
    if is_lesson:
        yield "it was made from lesson 14, whose own words may stand among the answers"
    if not outputs:
        yield "it was saved without its outputs"
    if error := next((output.text for output in outputs if output.kind == "error"), ""):
        yield f"a cell stopped with {error[:200]}"


def _shown(cell: Cell, with_code: bool) -> Answer:
    code = [_fenced(cell.source, "python")] if with_code and cell.source.strip() else []
    return Answer("\n\n".join([*code, *map(_as_markdown, cell.outputs)]), cell.pictures)


def _as_markdown(output: Output) -> str:
    if output.kind == "picture":
        return f"![output]({output.text})"
    if output.kind == "other":
        return _fenced(tr("[Not shown here, but in the notebook: {kinds}]", kinds=output.text))
    return _fenced(output.text)


def _fenced(text: str, language: str = "") -> str:
    """Return a block of plain text, whose fence is longer than any inside it."""
    if len(text) > _LONGEST_OUTPUT:
        text = f"{text[:_LONGEST_OUTPUT]}\n[{tr(CUT)}]"
    fence = "~~~" + max(re.findall("~+", text), key=len, default="")
    return f"{fence}{language}\n{text.rstrip()}\n{fence}"

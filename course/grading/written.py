"""Find the written answers in a notebook, with or without its metadata."""

from collections.abc import Sequence

from course.grading.notebook import Notebook
from helpers.homework.model import ANSWER_STUB, Question

_AFTER_THE_QUESTIONS = "## Hand in"


def wording(question: Question, template: Notebook) -> str:
    """Return the question as the template asks it."""
    return next(cell.source for cell in template.cells if cell.source.startswith(question.heading))


def written_answers(
    notebook: Notebook, questions: Sequence[Question], template: Notebook
) -> dict[str, str]:
    """Return, by question id, whatever the student added between that question and the next."""
    given_cells = {cell.source for cell in template.cells if cell.kind == "code"}
    given_lines = {
        question.id: set(wording(question, template).splitlines()) - {""} for question in questions
    }
    by_grade_id = {f"answer_{question.id.replace('.', '_')}": question for question in questions}
    pieces: dict[str, list[str]] = {question.id: [] for question in questions}
    current = None
    for cell in notebook.cells:
        if cell.source in given_cells:
            continue
        current = by_grade_id.get(str(cell.grade_id), current)
        lines: dict[str, list[str]] = {question.id: [] for question in questions}
        # By line, because students merge cells and type into the one that asks the question.
        for line in cell.source.splitlines():
            starting = (each for each in questions if line.startswith((each.heading, each.marker)))
            current = None if line.startswith(_AFTER_THE_QUESTIONS) else next(starting, current)
            if current and line not in given_lines[current.id]:
                own = line.removeprefix(current.marker).replace(ANSWER_STUB, "")
                lines[current.id].append(own)
        for key, own_lines in lines.items():
            if text := "\n".join(own_lines).strip():
                pieces[key].append(text)
    # A duplicated cell counts once.
    return {key: "\n\n".join(dict.fromkeys(texts)) for key, texts in pieces.items()}

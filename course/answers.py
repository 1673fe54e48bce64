"""Find the written answers in a notebook, with or without its metadata."""

from collections import defaultdict
from collections.abc import Collection
from dataclasses import dataclass, field
from difflib import SequenceMatcher

from course.markers import ANSWER_LABEL, HAND_IN, question_in
from course.notebooks import ANSWER_STUB, Cell, Notebook
from helpers.language import speaking, tr

_ALIKE = 0.7  # the share of a line that a rewording keeps


@dataclass(frozen=True)
class Answer:
    """Markdown, and as data URLs the pictures that it shows. A migrated one has `html` instead."""

    text: str = ""
    pictures: dict[str, str] = field(default_factory=dict)
    html: str = ""

    def __bool__(self) -> bool:
        return bool(self.text or self.html)


def written_answers(
    notebook: Notebook, questions: Collection[str], template: Notebook
) -> dict[str, Answer]:
    """Return, by question id, what the student added between a question and the next heading."""
    given_code, language = set(template.code), notebook.language
    headings = {line for line in template.lines if line.startswith("#")}
    asked = {id: _asking_lines(template, id) for id in questions}
    by_grade_id = {f"answer_{id.replace('.', '_')}": id for id in questions}
    pieces: dict[str, dict[str, Answer]] = defaultdict(dict)  # by text: a duplicate counts once
    current = ""
    for cell in (cell for cell in notebook.cells if cell.source not in given_code):
        current, own = by_grade_id.get(str(cell.grade_id), current), defaultdict(list)
        # By line, because students merge cells and type into the one that asks the question.
        for line in cell.source.splitlines():
            label, words = split_label(line)
            if (starting := label or question_in(line)) in questions:
                current = starting
            elif line in headings:
                current = ""
            if current and not is_given(line, asked[current], question_in(cell.source) == current):
                own[current].append(words if label == current else line)
        for id, lines in own.items():
            if text := without_stub(lines, language):
                text = _as_markdown(text, cell)
                pieces[id][text] = Answer(text, cell.pictures)
    return {id: joined(pieces[id].values()) for id in questions}


def stray_text(notebook: Notebook) -> Answer:
    """Return the Markdown that the student added below "Hand in", which belongs to no question."""
    prose = [cell for cell in notebook.cells if cell.kind != "code"]
    end = next((i for i, cell in enumerate(prose) if HAND_IN.match(cell.source)), len(prose))
    return joined([Answer(cell.source, cell.pictures) for cell in prose[end + 1 :]])


def split_label(text: str) -> tuple[str, str]:
    """Return the id in the answer's label that begins `text`, if one does, and all after it."""
    return (found["id"], text[found.end() :]) if (found := ANSWER_LABEL.match(text)) else ("", text)


def without_stub(lines: list[str], language: str) -> str:
    """Join a student's lines, but for the template's words that stood in for them."""
    with speaking(language):
        return "\n".join(lines).replace(ANSWER_STUB, "").replace(tr(ANSWER_STUB), "").strip()


def joined(pieces: Collection[Answer], between: str = "\n\n") -> Answer:
    """Return one text, with the pictures that it shows."""
    text = between.join(piece.text for piece in pieces if piece).strip()
    pictures = {name: url for piece in pieces for name, url in piece.pictures.items()}
    return Answer(text, {name: url for name, url in pictures.items() if name in text})


def is_given(line: str, asked: set[str], in_question: bool) -> bool:
    """Tell whether `line` is the question's own, as this or an earlier release worded it."""
    if not in_question or any(line.startswith(each) for each in asked):
        return line in asked  # what follows the question's words is the student's
    # difflib's default takes the common letters of a long line for junk.
    pairs = (SequenceMatcher(None, line[:2000], each, autojunk=False) for each in asked)
    return any(pair.quick_ratio() >= _ALIKE and pair.ratio() >= _ALIKE for pair in pairs)


def _asking_lines(template: Notebook, question: str) -> set[str]:
    cells = [cell for cell in template.cells if question_in(cell.source) == question]
    return set(Notebook(cells).lines) - {""}


def _as_markdown(text: str, cell: Cell) -> str:
    if cell.kind != "code":
        return text
    drawn = "".join(f"\n\n![output]({name})" for name in cell.pictures)
    return f"~~~~~~\n{text}\n\n{cell.printed[:2000]}".rstrip() + f"\n~~~~~~{drawn}"

"""Fill a results folder, as each submission is finished."""

import os
from collections import Counter
from pathlib import Path

from course.assignments import Assignment
from course.notebooks import Notebook
from course.teaching.grading.results import Result
from course.teaching.reports import answers
from course.teaching.reports.feedback import feedback, file_names
from course.teaching.reports.grades import GradesFile
from course.teaching.reports.overview import overview
from course.teaching.reports.sheet import write_sheet
from course.teaching.reports.text import printable


class Reports:
    """The files in the output folder. Each result is on disk once `add` returns."""

    def __init__(
        self, folder: Path, assignment: Assignment, master: Notebook, results: list[Result]
    ) -> None:
        self.folder, self.assignment, self.results = folder, assignment, results
        self.grades = GradesFile(folder, assignment)
        self.tops = {each: answers.page_top(each, master) for each in assignment.questions}
        self.names = [f"feedback/{name}" for name in file_names([r.student for r in results])]
        self.finished: set[int] = set()
        (folder / "feedback").mkdir(parents=True)  # fails if another run got here first
        (folder / "answers").mkdir()
        self._write_shared_files(range(0))

    def add(self, index: int) -> None:
        """Record the finished result at `index`."""
        result = self.results[index]
        write_text(on_disk(self.folder, self.names[index]), feedback(result, self.assignment), "x")
        self.finished.add(index)
        for question in self.tops:
            path = answers.page_path(self.folder, question)
            write_text(path, answers.section(result, question), "a")
        self.grades.add(result, self.names[index])

    def finish(self) -> None:
        """Put the shared files in order, with a row for every file, finished or not."""
        notebooks = Counter(result.student for result in self.results if result.is_graded)
        for result in self.results:
            if result.is_graded and (count := notebooks[result.student]) > 1:
                result.doubts.append(f"this student handed in {count} notebooks")
        self._write_shared_files(range(len(self.results)))
        write_text(self.folder / "class.html", overview(self.assignment, self.results), "x")
        write_sheet(self.folder, {printable(r.file): r.unanswered for r in self.results})

    def _write_shared_files(self, indices: range) -> None:
        self.grades.replace(
            (self.results[i], self.names[i] if i in self.finished else "") for i in indices
        )
        draft = self.folder / "unfinished.tmp"  # an interruption must not leave half a file
        for question, top in self.tops.items():
            sections = (answers.section(self.results[index], question) for index in indices)
            write_text(draft, top + "".join(sections), "w")
            draft.replace(answers.page_path(self.folder, question))


def on_disk(folder: Path, name: str) -> Path:
    """Spell a path in UTF-8, since the locale's encoding may lack the letters of a name."""
    return folder / os.fsdecode(name.encode("utf-8"))


def write_text(path: Path, text: str, mode: str) -> None:
    """Write `text` without the characters that a file cannot hold."""
    with path.open(mode, encoding="utf-8") as file:
        file.write(printable(text))

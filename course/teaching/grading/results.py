"""What grading found out about one file."""

from dataclasses import dataclass, field

from course.teaching.grading.marking import Mark
from course.teaching.grading.students import Student
from course.teaching.grading.written import Answer


@dataclass
class Result:
    """One row of the grades. Unless it `is_graded` it has no total, and `cause` says why.

    `cause` and `doubts` are English, for the instructor. The student's feedback is in `language`.
    """

    file: str
    student: Student
    cause: str = ""
    marks: dict[str, Mark] = field(default_factory=dict)
    doubts: list[str] = field(default_factory=list)
    answers: dict[str, Answer] = field(default_factory=dict)
    stray: Answer = field(default_factory=lambda: Answer(""))
    language: str = "en"

    @property
    def is_graded(self) -> bool:
        """Whether the file was a notebook of this assignment, and was run."""
        return not self.cause

    @property
    def total(self) -> float:
        """The points earned by the functions."""
        return sum(mark.points for mark in self.marks.values())

    @property
    def status(self) -> str:
        """`graded`, `graded, but ...` or `review: ...`."""
        if not self.is_graded:
            return f"review: {self.cause}"
        return f"graded, but {', and '.join(self.doubts)}" if self.doubts else "graded"

    @property
    def unanswered(self) -> list[str]:
        """The questions to which no answer was found."""
        return [question for question, answer in self.answers.items() if not answer.text]

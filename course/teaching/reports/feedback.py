"""feedback/STUDENT.txt: what a student is told about one file."""

import re
from collections import Counter

from course.assignments import Assignment
from course.teaching.grading.results import Result
from course.teaching.grading.students import Student
from helpers.language import WIDE, speaking, tr

_WINDOWS_DEVICE = re.compile(r"con|prn|aux|nul|(com|lpt)\d", re.IGNORECASE)


def feedback(result: Result, assignment: Assignment) -> str:
    """Return the points and what `check` would say, in the language of the notebook."""
    with speaking(result.language):
        return _feedback(result, assignment)


def language_of(text: str) -> str:
    """Return the language that `feedback` wrote `text` in."""
    return "zh" if re.match(f"[{WIDE}]", text) else "en"  # the title begins with a word


def _feedback(result: Result, assignment: Assignment) -> str:
    title = tr(
        "Feedback on {assignment} for {student}",
        assignment=assignment.name,
        student=result.student.name,
    )
    parts = [f"{title}\n{result.file}"]
    if not result.is_graded:
        parts.append(
            tr(
                "This file was not graded, and your instructor will see why:\n{cause}.",
                cause=tr(result.cause),
            )
        )
    else:
        possible = sum(exercise.points or 0 for exercise in assignment.exercises)
        parts.append(
            tr("Functions: {total:g} of {possible} points.", total=result.total, possible=possible)
        )
        for exercise in assignment.exercises:
            mark = result.marks[exercise.name]
            parts.append(f"[{mark.points:g}/{exercise.points}] {mark.message}")
            if mark.doubt:
                parts[-1] += "\n" + tr(
                    "Your instructor decides this one: {doubt}.", doubt=tr(mark.doubt)
                )
        parts += [tr("Question {key}: no answer found.", key=key) for key in result.unanswered]
    return "\n\n".join(parts) + "\n"


def file_names(students: list[Student]) -> list[str]:
    """Name a file after each student, in a way that is legal and unique on every system."""
    names = []
    seen: Counter[str] = Counter()
    for student in students:
        name = re.sub(r"\W+", "_", student.name)[:40].strip("_") or "student"
        if student.id not in ("", student.name) or _WINDOWS_DEVICE.fullmatch(name):
            name += "_" + re.sub(r"\W+", "_", student.id)[:20]
        seen[name.casefold()] += 1
        count = seen[name.casefold()]
        names.append(f"{name}.txt" if count == 1 else f"{name}-{count}.txt")
    return names

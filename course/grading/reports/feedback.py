"""feedback/STUDENT.txt: what a student is told about one file."""

import re
from collections import Counter

from course.grading.results import Result
from course.grading.students import Student
from helpers.homework.model import Assignment

_WINDOWS_DEVICE = re.compile(r"con|prn|aux|nul|(com|lpt)\d", re.IGNORECASE)


def feedback(result: Result, assignment: Assignment) -> str:
    """Return the points and what `check` would say."""
    parts = [f"Feedback on {assignment.name} for {result.student.name}\n{result.file}"]
    if not result.is_graded:
        parts.append(
            f"This file was not graded, and your instructor will see why:\n{result.cause}."
        )
    else:
        possible = sum(exercise.points or 0 for exercise in assignment.exercises)
        parts.append(f"Functions: {result.total:g} of {possible} points.")
        for exercise in assignment.exercises:
            mark = result.marks[exercise.name]
            unsure = f"\nYour instructor decides this one: {mark.doubt}." if mark.doubt else ""
            parts.append(f"[{mark.points:g}/{exercise.points}] {mark.message}{unsure}")
        parts += [f"Question {key}: no answer found." for key in result.unanswered]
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

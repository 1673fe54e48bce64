"""What goes to a platform, and the check that every way of returning makes on ids."""

from collections import Counter
from dataclasses import dataclass, field

from course.teaching.returning.totals import Grade, Tally


@dataclass
class Parcel:
    """The files by name, how many grades they hold, what is left out, and what to do next."""

    files: dict[str, bytes] = field(default_factory=dict)
    returned: int = 0
    problems: list[str] = field(default_factory=list)
    advice: list[str] = field(default_factory=list)

    def known_to(self, platform: str, tally: Tally) -> list[Grade]:
        """Return the grades whose id is their own on that platform, and name the others."""
        ours = ("", platform)
        count = Counter(student.id for student, _ in tally.everybody if student.platform in ours)
        known = []
        for grade in tally.grades:
            student = grade.student
            if not student.id:
                self.problems.append(f"{student}: id is blank. Type the one that {platform} has")
            elif student.platform not in ours:
                self.problems.append(
                    f"{student}: this is a {student.platform} id. Enter {grade.total} by hand"
                )
            elif count[student.id] > 1:
                self.problems.append(
                    f"{student}: another row has the same id. If both are theirs, "
                    "add the later file again with --student"
                )
            else:
                known.append(grade)
        return known

"""Tell from its path whose file a submission is."""

import re
from collections import Counter
from dataclasses import dataclass

from course.grading.submissions import Parts

_MOODLE = re.compile(r"(?P<name>.+?)_(?P<id>\d+)_assignsubmission_")
_CANVAS = re.compile(
    r"(?!(?:hw|homework|assignment)_)(?P<name>\D*?)(?:_late)?_(?P<id>\d+)_\d{3,}_", re.IGNORECASE
)
_EXTENSION = re.compile(r"(\.ipynb)?(\.(ipynb|zip|json|txt|py|pdf|html|docx))?$", re.IGNORECASE)
# Words that name the work, or a version of it, and not its author.
_FILLER = (
    r"(hw|homework|assignment)[ _-]?\d*|my-course|notebooks?|submissions?|solutions?|untitled\d*"
    r"|copy of|copy\d*|checkpoint|draft|final|old|v\d|\(\d+\)"
)


@dataclass(frozen=True)
class Student:
    """A name, and the number that Canvas or Moodle gives to tell namesakes apart."""

    name: str
    id: str = ""


def identify_students(paths: list[Parts], assignment: str) -> list[Student]:
    """Return the author of each path. `assignment` is the template's name, without `.ipynb`."""
    filler = re.compile(
        rf"(?<![^\W_])({re.escape(assignment)}|{_FILLER})(?![^\W_])|(?<=\w)\(\d+\)", re.IGNORECASE
    )
    shared = _shared_folders(paths)
    notebooks_in = Counter(path[:-1] for path in paths if ".ipynb" in path[-1].lower())

    def identify(path: Parts) -> Student:
        for part in path:
            if match := _MOODLE.match(part) or _CANVAS.match(part):
                return Student(match["name"] or match["id"], match["id"])
        stems = [_EXTENSION.sub("", part) for part in path]
        *folders, file = (filler.sub("", stem).strip(" _-") for stem in stems)
        names = [name for name in folders[shared:] if name]
        # A folder with one notebook is a student's. One with several may be a whole section.
        if file and not (names and notebooks_in[path[:-1]] <= 1):
            names.append(file)
        names = names or [name for name in folders if name][-1:] or stems[shared:]
        return Student("/".join(names))

    return [identify(path) for path in paths]


def _shared_folders(paths: list[Parts]) -> int:
    """Count the folders that wrap the whole class, such as the one a Mac adds when zipping."""
    count = 0
    for folders in zip(*(path[:-1] for path in paths), strict=False):
        if len(set(folders)) > 1:
            break
        count += 1
    return count

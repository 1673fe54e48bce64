"""Tell from its path whose file a submission is."""

import os
import re
from collections import Counter
from dataclasses import dataclass, field

from course.teaching.grading.submissions import Parts

_MOODLE = re.compile(r"(?P<name>.+?)_(?P<id>\d+)_assignsubmission_")
_BLACKBOARD = re.compile(r"(.+_.+)_attempt_\d{4}(-\d\d){5}")
_CANVAS_ENDING = r"_(?:(?P<attachment>\d{3,})_|(?:text|link)\.html$)"
_CANVAS_ANONYMOUS = re.compile(rf"(?:LATE_)?(?P<name>anon)_(?P<id>[^\W_]{{5}}){_CANVAS_ENDING}")
_CANVAS = re.compile(
    rf"(?!(?:hw|homework|assignment|lab)\d*_)(?P<name>.*?)(?:_late)?_(?P<id>\d+){_CANVAS_ENDING}",
    re.IGNORECASE,
)
_EXTENSION = re.compile(r"(\.ipynb)?(\.(ipynb|zip|json|txt|py|pdf|html|docx))?$", re.IGNORECASE)
# Words that name the work, or a version of it, and not its author.
_FILLER = (
    r"(hw|homework|assignment|labs?)[ _-]?\d*|my-course|notebooks?|submissions?|solutions?"
    r"|untitled\d*|copy of|copy\d*|checkpoint|draft|final|old|v\d|\(\d+\)"
)


@dataclass(frozen=True)
class Student:
    """A name, the id that a platform gives to tell namesakes apart, and Canvas's id of a file."""

    name: str
    id: str = ""
    platform: str = field(default="", compare=False)
    attachment: str = field(default="", compare=False)


def identify_students(paths: list[Parts], assignment: str) -> list[Student]:
    """Return the author of each path. `assignment` is the template's name, without `.ipynb`."""
    filler = re.compile(
        rf"(?<![^\W_])({re.escape(assignment)}|{_FILLER})(?![^\W_])|(?<=\w)\(\d+\)", re.IGNORECASE
    )
    shared = _shared_folders(paths)
    notebooks_in = Counter(path[:-1] for path in paths if ".ipynb" in path[-1].lower())

    def guess(path: Parts) -> Student:
        stems = [_EXTENSION.sub("", part) for part in path]
        *folders, file = (filler.sub("", stem).strip(" _-") for stem in stems)
        names = [name for name in folders[shared:] if name]
        # A folder with one notebook is a student's. One with several may be a whole section.
        if file and not (names and notebooks_in[path[:-1]] <= 1):
            names.append(file)
        names = names or [name for name in folders if name][-1:] or stems[shared:]
        return Student("/".join(names))

    named = named_by_platform(paths)
    return [student or guess(path) for student, path in zip(named, paths, strict=True)]


def named_by_platform(paths: list[Parts]) -> list[Student | None]:
    """Return the author of each path that Moodle, Blackboard or Canvas has named."""
    shared = _shared_folders(paths)
    is_alone = sum(".ipynb" in path[-1].lower() for path in paths) <= 1
    # Blackboard's title and user name may both hold underscores, but the class shares the title.
    attempts = [found[1] for path in paths for part in path if (found := _BLACKBOARD.match(part))]
    title_length = os.path.commonprefix(attempts).rfind("_") + 1  # noqa: RUF071

    def name(path: Parts) -> Student | None:
        for part in path:
            if found := _MOODLE.match(part):
                return Student(found["name"], found["id"], "Moodle")
            if found := _BLACKBOARD.match(part):
                return Student(found[1][title_length:], found[1][title_length:], "Blackboard")
        # Canvas names files. A folder that only looks like one, around the class, names nobody.
        zips = [part for part in path[0 if is_alone else shared :] if part.lower().endswith(".zip")]
        for part in (*zips, path[-1], *path[shared:]):
            if found := _CANVAS_ANONYMOUS.match(part) or _CANVAS.match(part):
                number, attachment = found["id"], found["attachment"] or ""
                return Student(found["name"] or number, number, "Canvas", attachment)
        return None

    return [name(path) for path in paths]


def _shared_folders(paths: list[Parts]) -> int:
    """Count the folders that wrap the whole class, such as the one a Mac adds when zipping."""
    count = 0
    for folders in zip(*(path[:-1] for path in paths), strict=False):
        if len(set(folders)) > 1:
            break
        count += 1
    return count

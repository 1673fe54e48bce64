"""Tell from its path whose file a submission is."""

import itertools
import os
import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from pathlib import PurePath

from course.teaching.names.canvas import canvas_names
from course.teaching.names.paths import Download, Parts, stem
from course.teaching.names.roster import Roster

CANVAS, MOODLE, BLACKBOARD, ROSTER = "Canvas", "Moodle", "Blackboard", "class list"
_MOODLE = re.compile(r"(?P<name>.+?)(?:_(?P<id>\d+))?_assignsubmission_")
_BLACKBOARD = re.compile(r"(?P<who>.+_.+)_attempt_(?P<time>\d{4}(-\d\d){5})")


@dataclass(frozen=True)
class Student:
    """A name, and the id by which a `platform` tells namesakes apart. A group counts as one."""

    name: str
    id: str = ""
    platform: str = field(default="", compare=False)

    @property
    def key(self) -> tuple[str, str]:
        """What is the same for the same person. A name can change between two downloads."""
        return (self.platform, self.id) if self.id else ("name", self.name)

    def __str__(self) -> str:
        return f"{self.name} ({self.id})" if self.id not in ("", self.name) else self.name


@dataclass(frozen=True)
class Upload:
    """What a platform says of a file. A later upload has a higher `id`."""

    id: int = 0  # Canvas's id of the attachment, or the digits of Blackboard's time
    suffix: str = ""  # of the file as it was uploaded
    is_late: bool = False
    is_vouched: bool = False  # the instructor said whose it is


Sender = tuple[Student, Upload]


def identify_students(
    downloads: Sequence[Download],
    known: Collection[Student] = (),
    roster: Roster | None = None,
    usual: Collection[str] = (),
) -> list[Sender]:
    """Return who sent each file of the last download. The others show the class's layout.

    What classmates call their file is `usual`, and so nobody's name.
    """
    download, names = downloads[-1], {student.name for student in known if not student.id}
    canvas = canvas_names(downloads, lambda text: bool(roster and roster.numbered(text)))
    title_length = _title_length(downloads)
    sections = {name.rpartition("/")[0] for name in names}

    def identify(path: Parts) -> Sender:
        for part in path:
            if found := _MOODLE.match(part):
                return Student(found["name"], found["id"] or "", MOODLE), Upload()
            if found := _BLACKBOARD.match(part):
                user = found["who"][title_length:]
                return Student(user, user, BLACKBOARD), Upload(int(found["time"].replace("-", "")))
        if name := canvas.get(path):
            suffix = PurePath(name.own).suffix.lower()
            upload = Upload(int(name.attachment or 0), suffix, name.is_late)
            return Student(name.name or name.id, name.id, CANVAS), upload
        if roster and (member := roster.find(["/".join(path)])):
            return Student(member.name, member.number, ROSTER), Upload()
        beside = download.notebook_beside(path)
        return Student(_guess(beside, download, names, sections, usual)), Upload()

    return [identify(path) for path in download.paths]


def _title_length(downloads: Sequence[Download]) -> int:
    """Blackboard's title and user name may both hold underscores, but a class shares the title."""
    parts = (part for each in downloads for path in each.paths for part in path)
    senders = {found["who"] for found in map(_BLACKBOARD.match, parts) if found}
    shared = os.path.commonprefix(list(senders))  # noqa: RUF071
    # Of a lone name too much is kept, rather than a part that may be another student's.
    return (shared.rfind("_") if len(senders) > 1 else shared.find("_")) + 1


def _guess(
    path: Parts, download: Download, known: set[str], sections: set[str], usual: Collection[str]
) -> str:
    """A name is a stretch of the path's own words: a `known` one, or else what tells it apart."""
    words, top = list(map(download.own_words, path)), download.wrappers

    def stretch(start: int, end: int | None = None) -> str:
        return "/".join(filter(None, words[start:end]))

    for end, start in itertools.product(range(1, len(path) + 1), range(top + 1)):
        if (name := stretch(start, end)) in known and name not in sections:
            return name  # whatever is in a student's folder is theirs
    # A folder with one notebook is a student's. One with several may be a whole section.
    folder, nearest = stretch(top, -1), stretch(0, -1).rpartition("/")[2]
    if folder and download.notebooks_in[path[:-1]] <= 1 and folder not in sections:
        return folder
    if nearest and len(download.notebooks) == 1 and top == len(path) - 1:
        # With no classmate to compare, either the folder or the file may have the name.
        file = download.own_words(download.notebooks[0][-1])
        return nearest if file in {"", *usual} else f"{nearest}/{file}"
    return stretch(top) or nearest or "/".join(map(stem, path[top:]))

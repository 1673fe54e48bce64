"""Read Canvas's file names: ``name[_LATE]_user_attachment_the student's own name of the file``.

Students' own names for files often look the same, as in ``CS_229_2026_exam.ipynb``. So no name is
taken for Canvas's on its own: the class's names are, if most of them hold together.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from course.teaching.names.paths import Download, Parts, is_notebook

_ENDING = r"_(?:(?P<attachment>[1-9]\d*)_(?P<own>.*)|(?:text|link)\.html)"
_USER = rf"(?P<late>_LATE|_late)?_(?P<id>[1-9]\d*){_ENDING}"
_NAME = r"(?:(?!_\d+_).)*?"  # Canvas takes a number out of the middle of a name
_READINGS = [
    re.compile(rf"(?P<late>LATE_)?(?P<name>anon)_(?P<id>[^\W_]{{5}}){_ENDING}"),
    re.compile(rf"(?!(?:LATE_)?anon_)(?P<name>{_NAME}){_USER}"),
    re.compile(rf"(?!(?:LATE_)?anon_)(?P<name>{_NAME}_\d+){_USER}"),  # a group, such as team_7
]


@dataclass(frozen=True)
class CanvasName:
    """One way to read a name. With no `id` there were two, and nothing settled which."""

    name: str
    id: str = ""
    attachment: str = ""
    own: str = ""
    is_late: bool = False


_Uploads = dict[tuple[int, Parts], CanvasName]  # one user's, by download and place


def canvas_names(
    downloads: Sequence[Download], is_student_number: Callable[[str], bool]
) -> dict[Parts, CanvasName]:
    """Return what Canvas's name says of each path of the last download that has one."""
    places = [{path: _place(path, each) for path in each.paths} for each in downloads]
    parts = {place[-1] for each in places for place in each.values() if place}
    names = _settle({part: _readings(part) for part in parts})
    files: dict[str, _Uploads] = defaultdict(dict)
    others, first_seen = 0, dict[Parts, tuple[int, Parts]]()
    for number, each in enumerate(places):
        for path, place in each.items():
            if place and not is_student_number((name := names[place[-1]]).attachment):
                inside = place[downloads[number].wrappers :] or place  # the same in each download
                seen = first_seen.setdefault(inside, (number, place))
                files[name.id or name.name][seen] = name
            else:
                others += is_notebook(path)
    senders = Counter(
        attachment for own in files.values() for attachment in {n.attachment for n in own.values()}
    )
    for_canvas = sum(
        len(own) for own in files.values() if _hold_together(own, downloads, senders, len(files))
    )
    is_canvas = 2 * for_canvas > sum(map(len, files.values())) + others
    return {path: names[at[-1]] for path, at in places[-1].items() if at and is_canvas}


def _place(path: Parts, download: Download) -> Parts:
    """Return `path` up to the file, zip or folder that looks like Canvas's, if one does."""
    for depth, part in enumerate(path):
        is_wrapper = depth < download.wrappers and not part.lower().endswith(".zip")
        if not is_wrapper and _readings(part):
            return path[: depth + 1]
    return ()


def _readings(part: str) -> list[CanvasName]:
    found = filter(None, (reading.fullmatch(part) for reading in _READINGS))
    return [
        CanvasName(f["name"], f["id"], f["attachment"] or "", f["own"] or "", bool(f["late"]))
        for f in found
    ]


def _settle(readings: dict[str, list[CanvasName]]) -> dict[str, CanvasName]:
    """Choose between user 7 of ``team`` and user 105 of ``team_7`` in ``team_7_105_5005_hw``."""
    lengths = {len(each[0].attachment) for each in readings.values() if len(each) == 1} - {0}
    users = defaultdict(set)
    for reading in (reading for each in readings.values() for reading in each):
        users[reading.name].add(reading.id)

    def choose(part: str, ways: list[CanvasName]) -> CanvasName:
        # One week's attachments have ids of one length, and namesakes are rare.
        ways = [way for way in ways if len(way.attachment) in {0, *lengths}] or ways
        ways = [way for way in ways if len(users[way.name]) == 1] or ways
        is_settled = len(ways) == 1 or len(ways[0].id) > 2  # too long for a group's number
        return ways[0] if is_settled else CanvasName(part, is_late=ways[0].is_late)

    return {part: choose(part, ways) for part, ways in readings.items()}


def _hold_together(
    files: _Uploads, downloads: Sequence[Download], senders: Counter[str], users: int
) -> bool:
    """Tell whether the files under one user's id look like one person's uploads."""
    notebooks = [(n, name) for (n, at), name in files.items() if downloads[n].notebooks_below[at]]
    # Canvas adds -1 to a second file of one name.
    words = defaultdict(set)
    for n, name in notebooks:
        # In a class, a later download may bring any name. A lone user may be several people.
        words[n if users > 1 else 0].add(downloads[n].own_words(name.own).rstrip("-0123456789"))
    return any(name.is_late for name in files.values()) or (
        len({name.name for name in files.values()}) == 1
        and all(senders[name.attachment] == 1 for name in files.values() if name.attachment)
        and all(len(each - {""}) <= 1 for each in words.values())
        and len({(n, name.own) for n, name in notebooks}) == len(notebooks)
        and not any(_is_a_students_folder(at[:-1], downloads[n]) for n, at in files)
    )


def _is_a_students_folder(folder: Parts, download: Download) -> bool:
    is_named = any(download.own_words(part) and not _readings(part) for part in folder)
    return is_named and download.notebooks_below[folder] == 1

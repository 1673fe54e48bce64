"""Find the files that a class handed in, in a folder or a zip."""

import itertools
import os
import re
import unicodedata
import zipfile
import zlib
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from course.errors import CourseError
from course.files import write_whole
from course.teaching.names.paths import Parts

MB = 2**20
MAX_FILE_BYTES = 100 * MB
MAX_CLASS_BYTES, MAX_CLASS_ENTRIES = 4096 * MB, 50_000
MAX_INNER_BYTES, MAX_INNER_ENTRIES = 500 * MB, 5_000
MAX_ZIP_DEPTH = 3

_LITTER = re.compile(
    r"__MACOSX|__pycache__|\._.*|\.(DS_Store|ipynb_checkpoints|virtual_documents|git|venv)"
    r"|Thumbs\.db|desktop\.ini"
)
_ESCAPING = re.compile(r"^/|^[A-Za-z]:/|(^|/)\.\.(/|$)")
_ZIP_ERRORS = (zipfile.BadZipFile, zlib.error, EOFError, OSError, RuntimeError, ValueError)
_ENCRYPTED_FLAG, _UTF8_FLAG = 0x1, 0x800


@dataclass(frozen=True)
class Submission:
    """One file of the class: where to read it, or why it cannot be read.

    `parts` is its path within what was handed over, in which a zip counts as a folder.
    """

    parts: Parts
    path: Path | None = None
    problem: str = ""

    @property
    def file(self) -> str:
        """The path as the reports show it."""
        return "/".join(self.parts)


class _RefusedZip(Exception):
    """The message completes the sentence 'The zip ...'."""


def find_submissions(source: Path, scratch: Path, without: Path | None = None) -> list[Submission]:
    """List every file in `source` but known litter and the folder `without`, sorted by path.

    Members of zips are unpacked into `scratch` under numbers, so a name chosen by a student never
    becomes a path.
    """
    (unpacked := scratch / "unpacked").mkdir(mode=0o700, exist_ok=True)
    finder = _Finder(unpacked, without and without.resolve())
    if not source.exists():
        raise CourseError(f"SUBMISSIONS: {source} does not exist.")
    if source.is_dir():
        found = list(finder.in_folder(source, ()))
    elif source.suffix.lower() == ".zip":
        try:
            found = finder.in_zip(source, (), depth=0)
        except _RefusedZip as refusal:
            raise CourseError(f"SUBMISSIONS: {source} {refusal}. Nothing was graded.") from None
    else:
        found = finder.in_file(source, (_readable(os.fsencode(source.name)),), depth=0)
    if not found:
        raise CourseError(f"SUBMISSIONS: {source} holds no files.")
    return sorted(found, key=lambda submission: (submission.file.casefold(), submission.file))


class _Finder:
    def __init__(self, scratch: Path, without: Path | None) -> None:
        self.without = without
        self.scratch_files = (scratch / str(number) for number in itertools.count())
        self.bytes_left = MAX_CLASS_BYTES

    def in_folder(self, folder: Path, parts: Parts) -> Iterator[Submission]:
        entries = [path for path in sorted(folder.iterdir()) if not _LITTER.fullmatch(path.name)]
        if parts and not entries:
            yield Submission(parts, problem="the folder holds no notebook")
        for path in entries:
            here = (*parts, _readable(os.fsencode(path.name)))
            try:
                # An unpacked archive can hold a link to the solutions or to a classmate's work.
                if path.is_symlink() or not (path.is_dir() or path.is_file()):
                    yield Submission(here, problem="it is a link or a special file; not opened")
                elif path.is_file():
                    yield from self.in_file(path, here, depth=0)
                elif path.resolve() != self.without:
                    yield from self.in_folder(path, here)
            except OSError as error:
                yield Submission(here, problem=f"it cannot be read ({error.strerror})")

    def in_file(self, path: Path, parts: Parts, depth: int) -> list[Submission]:
        if not _is_zip(parts):
            too_large = _size_problem(path.stat().st_size)
            return [Submission(parts, problem=too_large) if too_large else Submission(parts, path)]
        try:
            found = self.in_zip(path, parts, depth + 1)
        except _RefusedZip as refusal:
            return [Submission(parts, problem=f"the zip {refusal}")]
        return found or [Submission(parts, problem="the zip holds no notebook")]

    def in_zip(self, path: Path, parts: Parts, depth: int) -> list[Submission]:
        if depth > MAX_ZIP_DEPTH:
            raise _RefusedZip(f"lies inside {MAX_ZIP_DEPTH} other zips")
        try:
            archive = zipfile.ZipFile(path)
        except _ZIP_ERRORS as error:
            raise _RefusedZip(f"is damaged, or not a zip ({error})") from None
        found: list[Submission] = []
        folders: set[Parts] = set()
        with archive:
            self._admit(archive.infolist(), depth)
            for member in archive.infolist():
                name = _name_of(member)
                inside = tuple(part for part in name.split("/") if part not in ("", "."))
                kept = tuple(itertools.takewhile(lambda part: not _LITTER.fullmatch(part), inside))
                if kept and (kept != inside or name.endswith("/")):
                    folders.add(parts + kept)
                elif kept:
                    found += self._unpack(archive, member, parts + kept, depth)
        paths = [*folders, *(submission.parts for submission in found)]
        filled = {path[:end] for path in paths for end in range(len(path))}
        empty = folders - filled
        return found + [Submission(path, problem="the folder holds no notebook") for path in empty]

    def _admit(self, members: list[zipfile.ZipInfo], depth: int) -> None:
        max_bytes = min(MAX_INNER_BYTES, self.bytes_left) if depth else MAX_CLASS_BYTES
        max_entries = MAX_INNER_ENTRIES if depth else MAX_CLASS_ENTRIES
        size = sum(member.file_size for member in members)  # zipfile reads no further than this
        if len(members) > max_entries:
            raise _RefusedZip(f"has {len(members):,} entries, past the limit of {max_entries:,}")
        if size > max_bytes:
            raise _RefusedZip(
                f"unpacks to {size / MB:,.0f} MB, past the limit of {max_bytes / MB:,.0f} MB"
            )
        for name in map(_name_of, members):
            if _ESCAPING.search(name):
                raise _RefusedZip(f"holds a path that leads outside it ({name!r})")
        self.bytes_left -= size

    def _unpack(
        self, archive: zipfile.ZipFile, member: zipfile.ZipInfo, parts: Parts, depth: int
    ) -> list[Submission]:
        problem = "" if _is_zip(parts) else _size_problem(member.file_size)
        if member.flag_bits & _ENCRYPTED_FLAG:
            problem = "it is protected by a password"
        elif member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            # zipfile does not bound the memory that the other methods take.
            problem = "it is compressed by an unusual method; unzip it yourself"
        if problem:
            return [Submission(parts, problem=problem)]
        path = next(self.scratch_files)
        try:
            content = archive.read(member)
        except _ZIP_ERRORS as error:
            return [Submission(parts, problem=f"it cannot be unpacked ({error})")]
        write_whole(path, content)  # a full disk is no fault of this student's, and stops the run
        return self.in_file(path, parts, depth)


def _is_zip(parts: Parts) -> bool:
    return parts[-1].lower().endswith(".zip")


def _size_problem(size: int) -> str:
    if size <= MAX_FILE_BYTES:
        return ""
    return f"it has {size / MB:,.0f} MB, past the limit of {MAX_FILE_BYTES // MB} MB"


def _name_of(member: zipfile.ZipInfo) -> str:
    # A Mac writes UTF-8 without the flag that says so, and zipfile then assumes code page 437.
    stored = member.orig_filename.encode("utf-8" if member.flag_bits & _UTF8_FLAG else "cp437")
    return _readable(stored.replace(b"\\", b"/"))


def _readable(name: bytes) -> str:
    """Decode a name, composing the accents that a Mac stores apart from their letters."""
    return unicodedata.normalize("NFC", name.decode("utf-8", "backslashreplace"))

"""Write a file so that an interruption or a full disk leaves no half of it, and loses no other."""

import contextlib
import hashlib
import io
import itertools
import os
import zipfile
from collections.abc import Collection
from pathlib import Path

from course.errors import CourseError
from helpers.language import tr


def write_whole(path: Path, content: bytes) -> None:
    """Write all of a file or none of it."""
    draft = path.with_name(f".{path.name}.part")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        draft.write_bytes(content)
        draft.replace(path)
    except OSError as error:
        raise CourseError(
            tr("Could not write {path}: {strerror}.", path=path, strerror=error.strerror)
        ) from error
    finally:
        with contextlib.suppress(OSError):
            draft.unlink()


def is_in_use(folder: Path) -> bool:
    """Tell whether writing into `folder` could touch somebody's files."""
    return folder.exists() and (not folder.is_dir() or any(folder.glob("[!.]*")))


def place_aside(folder: Path, name: str) -> Path:
    """Return a free path under ``earlier/`` for what `folder` now holds as `name`."""
    path = on_disk(folder / "earlier", name)
    path.parent.mkdir(parents=True, exist_ok=True)
    numbered = (path.with_stem(f"{path.stem}-{number}") for number in itertools.count(1))
    return next(each for each in numbered if not each.exists())


def on_disk(folder: Path, name: str) -> Path:
    """Spell a path in UTF-8, since the locale's encoding may lack the letters of a name."""
    return folder / os.fsdecode(name.encode("utf-8"))


def zip_bytes(files: dict[str, bytes], executable: Collection[str] = ()) -> bytes:
    """Return a zip whose members have no date."""
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        for name, content in files.items():
            member = zipfile.ZipInfo(name)
            if name in executable:
                member.create_system, member.external_attr = 3, 0o100755 << 16  # Unix's mode
            archive.writestr(member, content, zipfile.ZIP_DEFLATED)
    return packed.getvalue()


def fingerprint(content: bytes) -> str:
    """Return a short text that differs whenever the content does."""
    return hashlib.sha256(content).hexdigest()[:16]

"""Copy the course's files to a student's folder, without ever changing one that is there.

An edited copy and an outdated copy both differ from the original. To tell them apart, a small
record in the student's folder lists the editions of each file that were handed out.
"""

import contextlib
import hashlib
import itertools
import json
from pathlib import Path

RECORD = ".course-editions"


def update_copies(
    originals: dict[str, Path], folder: Path
) -> tuple[list[str], list[tuple[str, str]]]:
    """Add missing files, and put a newer edition beside the student's own.

    Returns the names added, and for each correction the student's file and the new one.
    """
    folder.mkdir(parents=True, exist_ok=True)
    record = folder / RECORD
    handed_out = set(record.read_bytes().splitlines()) if record.exists() else set()
    added, corrected = [], []
    for name, original in originals.items():
        edition = _edition(original)
        entry = f"{edition} {name}".encode()
        copy = folder / name
        if not copy.exists():
            _create(copy, original)
            added.append(name)
        elif entry not in handed_out and _edition(copy) != edition:
            newer = _free_name_beside(copy)
            _create(newer, original)
            corrected.append((name, newer.relative_to(folder).as_posix()))
        if entry not in handed_out:
            with record.open("ab") as file:
                file.write(entry + b"\n")
    return added, corrected


def _edition(path: Path) -> str:
    """Fingerprint what the authors wrote. Outputs are left out: re-running changes no lesson."""
    content = path.read_bytes()
    # Not a notebook, or a damaged one: then its bytes are all there is to go by.
    with contextlib.suppress(ValueError, KeyError, TypeError):
        sources = ["".join(cell["source"]) for cell in json.loads(content)["cells"]]
        content = json.dumps(sources).encode()
    return hashlib.sha256(content).hexdigest()[:16]


def _free_name_beside(path: Path) -> Path:
    endings = itertools.chain([""], (f"-{number}" for number in itertools.count(2)))
    names = (path.with_stem(f"{path.stem}.updated{ending}") for ending in endings)
    return next(name for name in names if not name.exists())


def _create(copy: Path, original: Path) -> None:
    copy.parent.mkdir(exist_ok=True)
    content = original.read_bytes()
    with copy.open("xb") as file:  # "x" refuses to overwrite, whatever happened since the check
        file.write(content)

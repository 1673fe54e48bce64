"""Copy the course's files to a student's folder, and correct them without losing any work.

An edited copy and an outdated copy both differ from the original. To tell them apart, a small
file in the student's folder lists the fingerprints of the files that were handed out.
"""

import contextlib
import itertools
import json
from collections.abc import Iterator
from pathlib import Path

from course.files import fingerprint, write_whole
from helpers.language import tr

HANDED_OUT = ".course-editions"
PREVIOUS = "previous"


def update_copies(
    originals: dict[str, bytes], folder: Path, language: str | None = None
) -> Iterator[str | None]:
    """Add missing files, correct unedited ones, and put a new revision beside an edited one.

    Yields None for each file added, and what to tell the student of each correction.
    `language` is the one that the folder is changing to, if it is. Where the messages say English,
    each translation names its own language.
    """
    known = handed_out_in(folder)
    for name, original in originals.items():
        copy, revision = folder / name, _revision(original)
        ending = f" {name}"
        handed_out = {line.removesuffix(ending) for line in known}
        yours = copy.read_bytes() if copy.exists() else b""
        if yours != original and original.startswith(yours):  # missing, or cut short
            write_whole(copy, original)
            yield None
        elif _revision(yours) == revision:
            pass
        elif _revision(yours) in handed_out:
            news = (
                tr("{name} is now in English.", name=name)
                if language
                else tr("{name} has been corrected.", name=name)
            )
            if fingerprint(yours) not in handed_out:  # it was run, so it may hold new outputs
                news += tr(
                    " The copy that you had is {name}.", name=_write_beside(copy, PREVIOUS, yours)
                )
            write_whole(copy, original)
            yield news
        elif language:
            other = _write_beside(copy, language, original)
            yield tr(
                "Your {name} is untouched. The English one is {other}.", name=name, other=other
            )
        elif revision not in handed_out:
            newer = _write_beside(copy, "updated", original)
            yield tr(
                "There is a newer {name}. Yours is untouched; the new one is {newer}.",
                name=name,
                newer=newer,
            )
        if new := {revision, fingerprint(original)} - handed_out:
            known += sorted(each + ending for each in new)
            write_whole(folder / HANDED_OUT, "".join(f"{line}\n" for line in known).encode())


def handed_out_in(folder: Path) -> list[str]:
    """Return the folder's listing: a fingerprint and a file's name on each line."""
    listing = folder / HANDED_OUT
    return listing.read_text("utf-8", "replace").splitlines() if listing.exists() else []


def _revision(content: bytes) -> str:
    """Fingerprint what the authors wrote. Outputs are left out: re-running changes no lesson."""
    # Not a notebook, or a damaged one: then its bytes are all there is to go by.
    with contextlib.suppress(ValueError, KeyError, TypeError):
        sources = ["".join(cell["source"]) for cell in json.loads(content)["cells"]]
        while sources and not sources[-1]:  # Shift-Enter on the last cell adds an empty one
            sources.pop()
        content = json.dumps(sources).encode()
    return fingerprint(content)


def _write_beside(path: Path, word: str, content: bytes) -> str:
    endings = itertools.chain([""], (f"-{number}" for number in itertools.count(2)))
    names = (path.with_stem(f"{path.stem}.{word}{ending}") for ending in endings)
    free = next(name for name in names if not name.exists() or name.read_bytes() == content)
    write_whole(free, content)
    return free.name

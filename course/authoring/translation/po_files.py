"""Read, update and write a source's gettext file."""

import difflib
import io
from dataclasses import dataclass, replace
from typing import Any

from babel.messages import Catalog
from babel.messages.pofile import PoFileError, read_po, write_po

from course.authoring.translation.sources import Key, Source
from course.errors import CourseError
from course.files import write_whole

# Babel's own header holds the time, so it would change on every run.
HEADER = """msgid ""
msgstr ""
"Language: {language}\\n"
"Content-Type: text/plain; charset=utf-8\\n"

"""


@dataclass(frozen=True)
class Entry:
    """A translation. It is `fuzzy` if it was made for English that has changed since."""

    text: str = ""
    note: str = ""
    fuzzy: bool = False

    @property
    def is_done(self) -> bool:
        return bool(self.text) and not self.fuzzy


def read_entries(source: Source) -> dict[Key, Entry]:
    content = source.po_file.read_bytes() if source.po_file.exists() else b""
    try:
        messages = read_po(io.BytesIO(content), abort_invalid=True)
    except (PoFileError, ValueError) as error:
        raise CourseError(f"{source.po_file} is not a valid .po file: {error}") from error
    return {
        (m.context or "", str(m.id)): Entry(str(m.string or ""), fuzzy=m.fuzzy)
        for m in messages
        if m.id
    }


def updated_entries(source: Source) -> dict[Key, Entry]:
    """Return an entry for each of today's texts. A changed one keeps its old translation."""
    stored, texts = read_entries(source), source.texts()
    gone = {key[1]: entry.text for key, entry in stored.items() if key not in texts and entry.text}
    entries = {}
    for key, note in texts.items():
        entry = stored.get(key, Entry())
        if not entry.text and (close := difflib.get_close_matches(key[1], gone, n=1, cutoff=0.5)):
            entry = Entry(gone[close[0]], fuzzy=True)
        entries[key] = replace(entry, note=note)
    return entries


def write_entries(source: Source, entries: dict[Key, Entry]) -> None:
    """Store `entries` in their order, with no line numbers, so that an edit changes little."""
    messages, file = Catalog(), io.BytesIO()
    for (kind, english), entry in entries.items():
        notes = [entry.note] if entry.note else []
        message = messages.add(english, entry.text, auto_comments=notes, context=kind or None)
        message.flags = {"fuzzy"} if entry.fuzzy else set()
    write_po(file, messages, width=0, omit_header=True)
    header = HEADER.format(language=source.language).encode()
    write_whole(source.po_file, header + file.getvalue().rstrip() + b"\n")


def translated(source: Source) -> Any:
    """Return the translated notebook or page. What has no translation yet stays English."""
    done = {key: entry.text for key, entry in read_entries(source).items() if entry.is_done}
    return source.visit(lambda kind, english, _: done.get((kind, english), english))

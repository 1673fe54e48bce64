"""Find the messages in a file, and the files in a folder."""

import codecs
import os
import re
from collections.abc import Iterator
from fnmatch import fnmatch
from functools import partial
from itertools import chain, dropwhile, pairwise
from pathlib import Path

from helpers.mail.message import Mail, parse_message

MAX_MESSAGE_BYTES = 150_000_000
# Longer lines are read in pieces, so that a file with no line ends cannot fill the memory.
PIECE = 1 << 16

HEADER = re.compile(rb"[A-Za-z][\w.-]*:")
MAIL_HEADER = re.compile(
    rb"(?im)^(?:from|to|subject|received|return-path|delivered-to|message-id|mime-version):"
)
ENVELOPE = re.compile(rb"From .{0,300} [A-Z][a-z]{2},? +(?:\w+ +){2,3}\d\d?:\d\d")
MARKS = {"utf-8-sig": (codecs.BOM_UTF8,), "utf-16": (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)}
NOT_MAIL = {
    b"\xd0\xcf\x11\xe0": "an Outlook .msg or other Office file. Save the mail as .eml",
    b"!BDN": "an Outlook .pst or .ost file. Export the mail as .eml or mbox",
    b"PK\x03\x04": "a zip archive. Unpack it first",
    b"\x1f\x8b": "a gzip archive. Unpack it first",
}
# What operating systems and mail programs leave beside the messages.
LITTER = (
    *(".*", "thumbs.db", "desktop.ini", "*.msf", "*.plist", "table_of_contents", "dovecot*"),
    *("courier*", "maildirfolder", "maildirsize", "subscriptions", "msgfilterrules.dat"),
)
LITTER_FOLDERS = {"__MACOSX", ".git", ".ipynb_checkpoints"}
MAIL_SUFFIXES = {".eml", ".emlx", ".mbox", ".msg"}


class NotMailError(ValueError):
    """The file does not hold mail. The message says why."""


def files_in(folder: Path) -> Iterator[Path]:
    """Yield the files in and below `folder`, in order of name."""

    def refuse(error: OSError) -> None:
        raise error

    for parent, folders, names in os.walk(folder, onerror=refuse):
        # Other hidden folders stay: Maildir keeps sent mail in ".Sent".
        folders[:] = sorted(set(folders) - LITTER_FOLDERS)
        # A link to a folder could lead in a circle. It is not followed, but must be reported.
        links = [name for name in folders if Path(parent, name).is_symlink()]
        yield from (Path(parent, name) for name in sorted(names + links))


def is_litter(path: Path) -> bool:
    """Tell whether a file that is not mail is one that programs leave behind."""
    return any(fnmatch(path.name.lower(), pattern) for pattern in LITTER)


def is_named_as_mail(path: Path) -> bool:
    """Tell whether the file's suffix, or its place in a Maildir, says that it should be mail."""
    return path.suffix.lower() in MAIL_SUFFIXES or path.parent.name in ("cur", "new")


def read_file(path: Path) -> Iterator[Mail]:
    """Yield each message of a single-message file or an mbox, holding one in memory at a time."""
    if not path.is_file():
        raise NotMailError("it is not an ordinary file (links to folders are not followed)")
    with path.open("rb") as file:
        start = file.read(4)
    for signature, kind in NOT_MAIL.items():
        if start.startswith(signature):
            raise NotMailError(f"it is {kind}")

    # A byte order mark means that an editor saved the file again. Latin-1 keeps bytes as they are.
    saved_as = next((name for name, marks in MARKS.items() if start.startswith(marks)), None)
    with path.open(encoding=saved_as or "latin-1", errors="replace") as file:
        pieces = iter(partial(file.readline, PIECE), "")
        encoded = (piece.encode("utf-8" if saved_as else "latin-1") for piece in pieces)
        for raw in _split(dropwhile(bytes.isspace, encoded), path.suffix.lower()):
            yield _read_message(raw, is_unicode=saved_as is not None)


def _read_message(raw: bytes, is_unicode: bool) -> Mail:
    if len(raw) > MAX_MESSAGE_BYTES:
        return Mail(problems=[f"it is over the limit of {MAX_MESSAGE_BYTES:,} bytes a message"])
    try:
        mail = parse_message(raw, is_unicode=is_unicode)
    except Exception as error:  # Whatever one message does, the rest of the mailbox is read.
        return Mail(problems=[f"it could not be parsed ({type(error).__name__})"])
    if not _has_mail_headers(raw):
        mail.problems = ["it has no mail headers"]
    return mail


def _has_mail_headers(raw: bytes) -> bool:
    return bool(HEADER.match(raw) and MAIL_HEADER.search(raw.partition(b"\n\n")[0]))


def _split(lines: Iterator[bytes], suffix: str) -> Iterator[bytes]:
    first = next(lines, b"")
    if not first:
        raise NotMailError("it is empty")
    if suffix == ".emlx" and first.strip().isdigit():
        # Apple Mail puts the message's length before it and a property list after it.
        yield _take(lines)[: int(first)]
        return

    second = next(lines, b"")
    if _starts_message(first, second):
        lines = chain([second], lines)
        yield from [_take(lines)] if suffix == ".eml" else _split_mbox(lines)
        return
    raw = _take(chain([first, second], lines)) if HEADER.match(first) else b""
    if not _has_mail_headers(raw):
        raise NotMailError("it does not begin with headers such as From: and Subject:")
    yield raw


def _take(lines: Iterator[bytes]) -> bytes:
    """Join `lines`, but stop as soon as they are over the limit."""
    message = bytearray()
    for line in lines:
        message += line
        if len(message) > MAX_MESSAGE_BYTES:
            break
    return bytes(message)


def _starts_message(line: bytes, following: bytes) -> bool:
    """Tell an mbox's "From " line from a sentence that begins with that word.

    The standard library's `mailbox` cannot, and cuts a message in two there.
    """
    if not line.startswith(b"From "):
        return False
    is_header = MAIL_HEADER.match(following) or re.match(rb"(?:Date|X-[\w-]+):", following)
    return bool(ENVELOPE.match(line) or (len(line.split()) <= 2 and is_header))


def _split_mbox(lines: Iterator[bytes]) -> Iterator[bytes]:
    message = bytearray()
    for line, following in pairwise(chain(lines, [b""])):
        # Joining two files that were saved on Windows leaves a byte order mark in the middle.
        if _starts_message(line.removeprefix(codecs.BOM_UTF8), following):
            yield bytes(message)
            message.clear()
        elif len(message) <= MAX_MESSAGE_BYTES:
            is_escaped = line.startswith(b">") and line.lstrip(b">").startswith(b"From ")
            message += line[1:] if is_escaped else line
    yield bytes(message)

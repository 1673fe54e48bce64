"""From the bytes of one message to its subject and text."""

import binascii
import email
import re
from dataclasses import dataclass, field
from datetime import UTC, datetime
from email.message import Message
from email.parser import BytesHeaderParser
from email.utils import parsedate_to_datetime
from itertools import groupby

import webencodings

from helpers.mail.markup import html_to_text

MAX_DEPTH = 50
ENCODED_WORD = re.compile(rb"=\?([^?\s*]*)(?:\*[^?\s]*)?\?([bq])\?([^?]*)\?=", re.IGNORECASE)
META_CHARSET = re.compile(rb"<meta[^<>]*charset=[\"']?([\w-]+)", re.IGNORECASE)
# Mailing lists add a plain footer under base64 text: a rule, or words after the text has ended.
FOOTER = re.compile(rb"(?m)^[-_]{2}|(?<=[\n=]\n)[ \t]*\S+[ \t]+\S")
CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")
DEFECTS = {
    "CloseBoundaryNotFoundDefect": "its closing boundary is missing, so it may be cut short",
    "MultipartInvariantViolationDefect": "its parts could not be told apart",
    "MissingHeaderBodySeparatorDefect": "a broken header line was read as text",
}


@dataclass
class Mail:
    """What could be read of one message, and what went wrong on the way."""

    subject: str = ""
    text: str = ""
    received: datetime | None = None
    problems: list[str] = field(default_factory=list)


def parse_message(raw: bytes, *, is_unicode: bool = False) -> Mail:
    """Read one message. `is_unicode` says that an editor saved it again, so `raw` is UTF-8."""
    # The default compat32 policy: `policy.default` is far slower and raises on real spam.
    try:
        message = email.message_from_bytes(raw)
        text, problems = _part_text(message, is_unicode, depth=0)
    except RecursionError:
        message = BytesHeaderParser().parsebytes(raw)
        text, problems = "", [f"its parts are nested more than {MAX_DEPTH} deep"]
    subject = _subject(message, is_unicode)
    if "\ufffd" in subject + text:
        problems.append("some bytes do not fit the charset and became \ufffd")
    text = CONTROL.sub(" ", re.sub(r"\r\n?", "\n", text)).strip()
    return Mail(subject, text, _received(message), list(dict.fromkeys(problems)))


def _decode(data: bytes, label: str | None) -> str:
    """Read a label as browsers do: gb2312 means GBK, and latin-1 means windows-1252."""
    encoding = webencodings.lookup(label or "") or webencodings.UTF8
    # Browsers decode GBK as its superset, GB18030; webencodings leaves that step out.
    return webencodings.decode(data, "gb18030" if encoding.name == "gbk" else encoding)[0]


def _from_base64(data: bytes) -> bytes:
    """Decode every padded run in `data`, each as far as it goes."""
    runs = re.sub(rb"[^A-Za-z0-9+/=]", b"", data).split(b"=")
    return b"".join(
        binascii.a2b_base64(run[: len(run) - (len(run) % 4 == 1)] + b"==") for run in runs
    )


def _subject(message: Message, is_unicode: bool) -> str:
    value = next((value for name, value in message.raw_items() if name.lower() == "subject"), "")
    raw = re.sub(rb"\r?\n", b"", value.encode("ascii", "surrogateescape"))
    # Bare bytes in a header have no label of their own, so they borrow the body's.
    parts = list(message.walk())
    body = next((i for i, part in enumerate(parts) if not part.is_multipart()), 0)
    labels = (part.get_content_charset() for part in parts[: body + 1])
    bare_label = None if is_unicode else next((x for x in labels if x and x != "us-ascii"), None)

    pieces: list[tuple[str | None, bytes]] = []
    end = 0
    for word in ENCODED_WORD.finditer(raw):
        if (between := raw[end : word.start()]).strip():
            pieces.append((bare_label, between))
        label, method, data = word.groups()
        data = _from_base64(data) if method in b"bB" else binascii.a2b_qp(data, header=True)
        pieces.append((label.decode("latin-1").lower(), data))
        end = word.end()
    pieces.append((bare_label, raw[end:]))
    # Neighbours are joined before decoding, because mailers split a character between two words.
    subject = "".join(
        _decode(b"".join(data for _, data in run), label)
        for label, run in groupby(pieces, key=lambda piece: piece[0])
    )
    return " ".join(CONTROL.sub(" ", subject).split())


def _part_text(part: Message, is_unicode: bool, depth: int) -> tuple[str, list[str]]:
    """Return the text that a mail program would show for `part`, and the problems met."""
    if depth > MAX_DEPTH:
        raise RecursionError
    # Only the first word counts: a missing semicolon must not hide the whole text.
    kind = part.get_content_type().split()[0]
    if kind in ("multipart/encrypted", "application/pkcs7-mime", "application/x-pkcs7-mime"):
        return "", ["its text is encrypted or sealed in a signature"]
    if depth > 0 and part.get_content_disposition() == "attachment":
        return "", []

    problems = [
        DEFECTS[name] for defect in part.defects if (name := type(defect).__name__) in DEFECTS
    ]
    if part.is_multipart():
        children = [child for child in part.get_payload() if isinstance(child, Message)]
        if kind == "multipart/alternative":
            children.sort(key=lambda child: child.get_content_type() != "text/plain")
        read = [_part_text(child, is_unicode, depth + 1) for child in children]
        if kind == "multipart/alternative" and read:
            # Plain text wins, unless it is a stub such as "Your program cannot show HTML".
            longest = max(len(text.strip()) for text, _ in read)
            read = [next((text, met) for text, met in read if 2 * len(text.strip()) >= longest)]
        text = "\n\n".join(text.strip() for text, _ in read if text.strip())
        return text, problems + [problem for _, met in read for problem in met]
    if not kind.startswith(("text/", "multipart/")):
        return "", problems
    if depth > 0 and kind in ("text/calendar", "text/vcard", "text/x-vcard", "text/rfc822-headers"):
        return "", problems
    text, met = _leaf_text(part, kind == "text/html", is_unicode)
    return text, problems + met


def _leaf_text(part: Message, is_html: bool, is_unicode: bool) -> tuple[str, list[str]]:
    transfer = str(part.get("Content-Transfer-Encoding", "")).strip().lower()
    # Without this header, get_payload hands over the bytes as they stand. Its own decoding
    # returns broken base64 undecoded, and is put off by a space after the header's value.
    del part["Content-Transfer-Encoding"]
    data = part.get_payload(decode=True)
    assert isinstance(data, bytes)
    label = "utf-8" if is_unicode and not data.isascii() else part.get_content_charset()

    problems, footer = [], b""
    if transfer.startswith("base64"):
        plain = FOOTER.search(data)
        data, footer = (data[: plain.start()], data[plain.start() :]) if plain else (data, b"")
        packed = b"".join(data.split())
        if len(packed) % 4 or re.search(rb"[^A-Za-z0-9+/=]", packed):
            problems.append("its base64 is damaged")
        data = _from_base64(packed)
    elif transfer.startswith("quoted-printable"):
        data = binascii.a2b_qp(re.sub(rb"=[ \t]+(?=\r?\n)", b"=", data))

    if is_html and not label and (meta := META_CHARSET.search(data)):
        label = meta[1].decode("ascii")
    text = _decode(data, label)
    if is_html:
        text = html_to_text(text)
    elif str(part.get_param("delsp")).lower() == "yes":
        text = re.sub(r" \r?\n", "", text)
    return (f"{text}\n{_decode(footer, label)}" if footer else text), problems


def _received(message: Message) -> datetime | None:
    """Prefer the last server's clock to the sender's, which spam forges."""
    stamps = [str(header).rpartition(";")[2] for header in message.get_all("Received", [])]
    for stamp in [*stamps, str(message.get("Date", ""))]:
        try:
            moment = parsedate_to_datetime(stamp)
            return moment.replace(tzinfo=moment.tzinfo or UTC).astimezone(UTC)
        except (ValueError, OverflowError):
            continue
    return None

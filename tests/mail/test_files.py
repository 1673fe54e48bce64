"""Files, mailboxes and folders, as people really save them."""

import codecs
import gzip
import tracemalloc

import pytest

from helpers.datasets import sample_mail_folder
from helpers.mail import MailWarning, files, read_mail
from support.file_names import on_disk
from support.mail import ENVELOPE, mbox, message, multipart, part, read_clean, saved, whole

ONE, TWO, THREE = (message(b"Body " + name, subject=name) for name in (b"one", b"two", b"three"))
SAVED_AS = {
    "crlf": lambda text: text.replace("\n", "\r\n").encode(),
    "cr": lambda text: text.replace("\n", "\r").encode(),
    "utf-8 with a mark": lambda text: text.replace("\n", "\r\n").encode("utf-8-sig"),
    "utf-16": lambda text: text.replace("\n", "\r\n").encode("utf-16"),
    "utf-16 big-endian": lambda text: codecs.BOM_UTF16_BE + text.encode("utf-16-be"),
    "blank lines first": lambda text: ("\n \n" + text).encode(),
    "no last line end": lambda text: text.rstrip().encode(),
}


@pytest.mark.parametrize("save", SAVED_AS.values(), ids=SAVED_AS)
@pytest.mark.parametrize("count", [1, 2])
def test_the_way_a_file_was_saved_changes_nothing(tmp_path, save, count):
    raw = message("Ça va ?\n你好".encode(), subject="Été".encode())
    text = (raw if count == 1 else mbox(raw, raw)).decode()
    table = read_clean(saved(tmp_path, save(text), on_disk("邮件 1.txt")))
    assert table[["subject", "text"]].to_numpy().tolist() == [["Été", "Ça va ?\n你好"]] * count


def test_a_byte_order_mark_outranks_the_label_of_plain_bytes_only(tmp_path):
    kind = b"text/plain; charset=iso-8859-1"
    encoded = part(b"th=E9", kind, b"Content-Transfer-Encoding: quoted-printable\n")
    raw = whole(multipart(b"mixed", part("café".encode(), kind), encoded))
    assert read_clean(saved(tmp_path, codecs.BOM_UTF8 + raw))["text"].item() == "café\n\nthé"


@pytest.mark.parametrize(
    "envelope",
    [
        ENVELOPE,
        b"From - Tue Mar 03 09:15:00 2026\n",
        b"From 1790000000000000000@xxx Tue Mar 03 09:15:00 +0000 2026\n",
        b"From MAILER-DAEMON Tue, 3 Mar 2026 09:15:00\n",
        b"From \n",
        codecs.BOM_UTF8 + ENVELOPE,
    ],
)
def test_mbox_separators_with_and_without_a_blank_line(tmp_path, envelope):
    raw = envelope + ONE + envelope + TWO + b"\n" + envelope + THREE
    table = read_clean(saved(tmp_path, raw, "Inbox"))
    assert table["text"].tolist() == ["Body one", "Body two", "Body three"]


def test_from_in_a_body_does_not_start_a_message(tmp_path):
    body = b"Hi.\n\nFrom Monday at 10:30 we are shut.\n\nFrom Ann\n>From here\n>>From there"
    table = read_clean(saved(tmp_path, mbox(message(body), TWO), "box.mbox"))
    assert table["text"].tolist() == [body.decode().replace(">From", "From"), "Body two"]


def test_an_eml_file_is_one_message_whatever_it_quotes(tmp_path):
    table = read_clean(saved(tmp_path, ENVELOPE + message(mbox(TWO))))
    assert table["subject"].tolist() == ["Note"]


def test_a_very_long_line_is_kept_whole(tmp_path):
    body = b"word " * 50_000 + b"end"
    assert read_clean(saved(tmp_path, mbox(message(body)), "box"))["text"].item() == body.decode()


def test_apple_mail_files(tmp_path):
    raw = b"%d   \n" % len(ONE) + ONE + b"<?xml version='1.0'?><plist/>"
    assert read_clean(saved(tmp_path, raw, "7.emlx"))["text"].item() == "Body one"


@pytest.mark.parametrize(
    "broken", [b"", b"\0\xff\xfe junk\n", whole(b"Content-Type: multipart/x\n")]
)
def test_a_broken_message_keeps_its_row_and_costs_no_other(tmp_path, broken):
    with pytest.warns(MailWarning, match=r"1 of 3 messages[\s\S]*row 1 \(box\)"):
        table = read_mail(saved(tmp_path, mbox(ONE, broken, THREE), "box"))
    assert table["text"][[0, 2]].tolist() == ["Body one", "Body three"]
    assert (table["problem"] != "").tolist() == [False, True, False]


def test_a_failure_of_the_parser_costs_one_message(tmp_path, monkeypatch):
    parse = files.parse_message

    def fail_on_two(raw, **options):
        return 1 / 0 if b"two" in raw else parse(raw, **options)

    monkeypatch.setattr(files, "parse_message", fail_on_two)
    with pytest.warns(MailWarning, match="could not be parsed"):
        table = read_mail(saved(tmp_path, mbox(ONE, TWO, THREE), "box"))
    assert table["subject"].tolist() == ["one", "", "three"]


@pytest.mark.parametrize("in_mbox", [False, True])
def test_a_message_over_the_limit_is_refused_without_being_held(tmp_path, monkeypatch, in_mbox):
    monkeypatch.setattr(files, "MAX_MESSAGE_BYTES", 10_000)
    large = message(b"x" * 8_000_000)
    path = saved(tmp_path, mbox(large, TWO) if in_mbox else large, "box")
    tracemalloc.start()
    with pytest.warns(MailWarning, match="limit of 10,000 bytes"):
        table = read_mail(path)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert table["text"].tolist() == (["", "Body two"] if in_mbox else [""])
    assert peak < 4_000_000


@pytest.mark.parametrize(
    ("raw", "cause"),
    [
        (b"", "empty"),
        (b"\n\n", "empty"),
        (b"Dear diary,\nSubject: none\n", "headers"),
        (b"From here to there is a mile.\nAnd back.\n", "headers"),
        (b"subject,text\nHi,there\n", "headers"),
        (b"name: course\nversion: 1\n", "headers"),
        (b"%PDF-1.4\n", "headers"),
        (b"\x89PNG\r\n\x1a\n\0", "headers"),
        (b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1", r"Outlook \.msg.*Save the mail as \.eml"),
        (b"!BDN\0", r"Outlook \.pst"),
        (b"PK\x03\x04", "zip archive"),
        (gzip.compress(ONE, mtime=0), "gzip archive"),
    ],
)
def test_a_file_that_is_not_mail_says_so(tmp_path, raw, cause):
    with pytest.raises(ValueError, match=f"path .*mail.eml' is not mail.*{cause}"):
        read_mail(saved(tmp_path, raw))


def test_bad_paths(tmp_path):
    with pytest.raises(FileNotFoundError, match=r"path .*absent"):
        read_mail(tmp_path / "absent")
    for path in (None, ONE, ""):
        with pytest.raises(TypeError, match="path must name a file or folder"):
            read_mail(path)
    with pytest.raises(ValueError, match="no mail in it"):
        read_mail(tmp_path)
    saved(tmp_path, b"\xd0\xcf\x11\xe0", "a.msg")
    with pytest.raises(ValueError, match=r"no mail in it.\na.msg: it is an Outlook"):
        read_mail(tmp_path)


def test_nested_folders_and_maildirs_are_read_in_order_without_litter(tmp_path):
    mails = {"a.EML": ONE, "box/cur/17.host": TWO, "box/.Sent/new/18.host": THREE}
    mails |= {"old.mbox/mbox": mbox(ONE, TWO), "Subscriptions": mbox(THREE)}
    litter = [".DS_Store", "._a.EML", "Thumbs.db", "desktop.ini", "__MACOSX/a.eml", "Inbox.msf"]
    litter += ["box/dovecot.index", "old.mbox/table_of_contents", ".ipynb_checkpoints/a.eml"]
    for name, raw in (mails | dict.fromkeys(litter, b"\0")).items():
        saved(tmp_path, raw, name)
    table = read_clean(str(tmp_path))
    assert list(zip(table["file"], table["subject"], strict=True)) == [
        ("Subscriptions", "three"),
        ("a.EML", "one"),
        ("box/.Sent/new/18.host", "three"),
        ("box/cur/17.host", "two"),
        ("old.mbox/mbox", "one"),
        ("old.mbox/mbox", "two"),
    ]


def test_nothing_in_a_folder_is_dropped_unreported(tmp_path):
    contents = {"a.eml": ONE, "b.eml": b"", "c.msg": b"\xd0\xcf\x11\xe0", "notes.txt": b"Milk"}
    for name, raw in contents.items():
        saved(tmp_path, raw, name)
    with pytest.warns(MailWarning) as caught:
        table = read_mail(tmp_path)
    assert table["file"].tolist() == ["a.eml", "b.eml", "c.msg"]
    assert (table["problem"] != "").tolist() == [False, True, True]
    report = "\n".join(str(warning.message) for warning in caught)
    assert all(name in report for name in ("b.eml", "c.msg", "notes.txt"))
    assert {warning.filename for warning in caught} == {__file__}


def test_the_sample_mail_is_read_in_full():
    table = read_clean(sample_mail_folder())
    assert len(table) == 6
    assert {"You have won €5000!", "周五讨论课改期"} < set(table["subject"])

"""One message: charsets, headers, HTML, parts, and damage."""

from base64 import b64encode, encodebytes

import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from helpers.mail import MailWarning, read_mail
from helpers.mail.markup import html_to_text
from helpers.mail.message import MAX_DEPTH, parse_message
from support.mail import message, multipart, part, read_clean, saved, whole


def read_one(folder, raw):
    (row,) = read_clean(saved(folder, raw)).itertuples()
    return row


@pytest.mark.parametrize(
    ("label", "codec", "text"),
    [
        (b'"gb2312"', "gbk", "會議改期"),
        (b"GBK", "gb18030", "𠮷野家 €5"),
        (b"big5", "big5", "會議改期"),
        (b"iso-8859-1", "cp1252", "“Grüße” – €5"),
        (b"us-ascii", "cp1252", "it’s here"),
        (b"ks_c_5601-1987", "cp949", "안녕하세요"),
        (b"shift_jis", "cp932", "①会議"),
        (b"iso-2022-jp", "iso2022_jp", "会議の件"),
        (b"koi8-r", "koi8_r", "Привет"),
        (b"utf-16", "utf-16", "thé"),
        (b"utf-8", "utf-8-sig", "thé"),
        (b"no-such-charset", "utf-8", "thé"),
        (b"zlib", "utf-8", "thé"),
        (b'""', "utf-8", "thé"),
    ],
)
def test_charset_labels_are_read_as_browsers_read_them(tmp_path, label, codec, text):
    body = encodebytes(text.encode(codec))
    raw = message(body, kind=b"text/plain; charset=" + label, transfer=b"base64")
    assert read_one(tmp_path, raw).text == text


def test_unlabelled_mail_is_utf8(tmp_path):
    row = read_one(tmp_path, message("Déjà vu".encode(), subject="Été à Zürich".encode()))
    assert (row.subject, row.text) == ("Été à Zürich", "Déjà vu")


def test_html_may_name_its_own_charset(tmp_path):
    body = '<meta charset="gbk"><p>你好</p>'.encode("gbk")
    assert read_one(tmp_path, message(body, kind=b"text/html")).text == "你好"


SPLIT = [b64encode(piece) for piece in ("会议".encode()[:4], "会议".encode()[4:])]


@pytest.mark.parametrize(
    ("header", "subject"),
    [
        (None, ""),
        (b"", ""),
        (b"NA", "NA"),
        (b"one\n two\n\tthree", "one two three"),
        (b"=?iso-8859-1?q?Sch=F6ne_Ferien?=", "Schöne Ferien"),
        (b"=?GB2312?B?%s?=" % b64encode("會議".encode("gbk")), "會議"),
        (b"Re: =?utf-8?Q?th=C3=A9?= at four", "Re: thé at four"),
        (b"=?utf-8?Q?hol?=\n =?iso-8859-1?Q?idays?=", "holidays"),
        (b"=?utf-8?B?%s?=\n =?UTF-8?B?%s?=" % tuple(SPLIT), "会议"),
        (b"=?utf-8?B?dGjDqQ?=", "thé"),
        (b"=?utf-8*fr?Q?th=C3=A9?=", "thé"),
        (b"=?unheard-of?Q?th=C3=A9?=", "thé"),
        ("café =?utf-8?Q?th=C3=A9?=".encode(), "café thé"),
        (b"=?utf-8?Q?two=0Alines?=", "two lines"),
        (b"is 2+2=?4", "is 2+2=?4"),
    ],
)
def test_subjects(tmp_path, header, subject):
    assert read_one(tmp_path, message(subject=header)).subject == subject


@pytest.mark.parametrize(("label", "codec"), [(b"gb2312", "gbk"), (b"us-ascii", "utf-8")])
def test_bare_bytes_in_a_subject_borrow_the_label_of_the_body(tmp_path, label, codec):
    raw = message(subject="会议".encode(codec), kind=b"text/plain; charset=" + label)
    assert read_one(tmp_path, raw).subject == "会议"


@pytest.mark.parametrize(
    ("body", "kind", "transfer", "text"),
    [
        (b"Stra=DFen=\nbahn", b"text/plain; charset=latin1", b"Quoted-Printable ", "Straßenbahn"),
        (b"tram= \nway", None, b"quoted-printable", "tramway"),
        (b"aGVsbG8=", None, b"BASE64 ", "hello"),
        (b"aGk=\naGk=", None, b"base64", "hihi"),
        (b"aGk=\n\n-- \nThe list", None, b"base64", "hi\n-- \nThe list"),
        (b"aGk=\nSent by the list", None, b"base64", "hi\nSent by the list"),
        (b"aGVs bG8=", None, b"base64", "hello"),
        (b"hello", None, b"unheard-of", "hello"),
        (b"<p>hello</p>", b"TEXT/HTML charset=utf-8", None, "hello"),
        (b"long \nword", b"text/plain; format=flowed; delsp=yes", None, "longword"),
        (b"a\0b\x1b[0m", None, None, "a b [0m"),
        (b"1 <b> 2", b"text/plain", None, "1 <b> 2"),
        (b"%PDF", b"application/pdf", None, ""),
    ],
)
def test_bodies(tmp_path, body, kind, transfer, text):
    assert read_one(tmp_path, message(body, kind=kind, transfer=transfer)).text == text


@pytest.mark.parametrize(
    ("html", "text"),
    [
        ("<p>Salt &amp; pepper</p><p>on&nbsp;sale</p>", "Salt & pepper on sale"),
        ("<title>t</title><style>p{}</style><script>if(a<b)go()</script>shown", "shown"),
        ("ch<b></b>e<!-- x -->ap", "cheap"),
        ("<table><tr><td>a<td>b</table>c<br/>d", "a b c d"),
        ("<![if !vml]>a<![endif]><![odd]>b", "ab"),
        ('<img src="x.png" alt="y"><a href="z">here</a>', "here"),
        ("<iframe src=x><p>fallback</p></iframe>shown", "shown"),
        ("<head><meta charset=utf-8><body>no closing tags", "no closing tags"),
        ("R&D", "R&D"),
        ("1 < 2", "1 < 2"),
        ("cut <a href=", "cut"),
    ],
)
def test_html_gives_the_text_that_a_reader_sees(html, text):
    assert html_to_text(html) == text


PLAIN, HTML = part(b"We meet at ten."), part(b"<p>We meet at <i>10</i>.</p>", b"text/html")
ATTACHED = part(b"private", extra=b"Content-Disposition: attachment; filename=a.txt\n")
PICTURE = part(b"R0lGODlh", b"image/gif", b"Content-Transfer-Encoding: base64\n")


@pytest.mark.parametrize(
    ("content", "text"),
    [
        (multipart(b"alternative", PLAIN, HTML), "We meet at ten."),
        (multipart(b"alternative", HTML, PLAIN), "We meet at ten."),
        (multipart(b"alternative", part(b" "), HTML), "We meet at 10."),
        (multipart(b"alternative", part(b"See."), HTML), "We meet at 10."),
        (multipart(b"related", HTML, PICTURE), "We meet at 10."),
        (multipart(b"mixed", ATTACHED, PLAIN), "We meet at ten."),
        (multipart(b"mixed", PLAIN, PICTURE, part(b"Bye.")), "We meet at ten.\n\nBye."),
        (multipart(b"mixed", PLAIN, part(b"BEGIN:VCARD", b"text/vcard")), "We meet at ten."),
        (multipart(b"mixed", part(message(b"Sent on."), b"message/rfc822")), "Sent on."),
        (multipart(b"mixed", PICTURE), ""),
        (
            multipart(b"mixed", multipart(b"alternative", PLAIN, HTML, boundary=b"C"), ATTACHED),
            "We meet at ten.",
        ),
    ],
)
def test_parts(tmp_path, content, text):
    assert read_one(tmp_path, whole(content)).text == text


def nested(depth):
    content = PLAIN
    for level in range(depth):
        content = multipart(b"mixed", content, boundary=b"level%d." % level)
    return whole(content)


def test_nesting_up_to_the_limit_is_read(tmp_path):
    assert read_one(tmp_path, nested(MAX_DEPTH)).text == "We meet at ten."


@pytest.mark.parametrize(
    ("raw", "text", "problem"),
    [
        (message(b"aGVsbG8gd29ybGQhI", transfer=b"base64"), "hello world!", "base64"),
        (message(b"aGVs*bG8=", transfer=b"base64"), "hello", "base64"),
        (message(b"caf\xe9", kind=b"text/plain; charset=utf-8"), "caf\ufffd", "charset"),
        (whole(multipart(b"mixed", PLAIN)[:-7]), "We meet at ten.", "cut short"),
        (message(b"text", kind=b"multipart/mixed; boundary=absent"), "text", "told apart"),
        (message(b"text", kind=b"multipart/mixed"), "text", "told apart"),
        (whole(b"no blank line\n"), "no blank line", "header"),
        (whole(multipart(b"encrypted", part(b"x", b"application/pgp-encrypted"))), "", "encrypted"),
        (nested(MAX_DEPTH + 1), "", "nested more than 50"),
        pytest.param(nested(1200), "", "nested more than 50", marks=pytest.mark.slow),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_damage_is_reported_and_the_rest_is_kept(tmp_path, raw, text, problem):
    with pytest.warns(MailWarning, match=problem):
        (row,) = read_mail(saved(tmp_path, raw)).itertuples()
    assert (row.subject, row.text) == ("Note", text)
    assert problem in row.problem


@pytest.mark.parametrize(
    ("extra", "moment"),
    [
        (b"", "2026-03-03 08:15Z"),
        (b"Received: by mx;\n Wed, 4 Mar 2026 01:00:00 -0500\n", "2026-03-04 06:00Z"),
        (b"Received: by mx; some day\n", "2026-03-03 08:15Z"),
    ],
)
def test_received_is_the_last_servers_time_or_else_the_date(tmp_path, extra, moment):
    assert read_one(tmp_path, message(extra=extra)).received == pd.Timestamp(moment)


def test_a_mail_with_no_usable_date_has_none(tmp_path):
    assert read_one(tmp_path, whole(b"Date: 31 Feb 2026 10:00\n\nHello")).received is pd.NaT


@pytest.mark.slow
@settings(max_examples=200, derandomize=True, deadline=None)
@given(st.integers(0, 330), st.integers(0, 12), st.binary(max_size=12))
def test_damage_anywhere_still_gives_valid_text(start, length, noise):
    encoded = part(b"aGVsbG8=", b"text/html; charset=gbk", b"Content-Transfer-Encoding: base64\n")
    raw = whole(multipart(b"mixed", multipart(b"alternative", PLAIN, encoded, boundary=b"C"), HTML))
    mail = parse_message(raw[:start] + noise + raw[start + length :])
    text = mail.subject + mail.text
    assert text.encode("utf-8").decode("utf-8") == text
    assert "\0" not in text

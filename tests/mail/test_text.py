"""Words, masks and previews."""

import re
import unicodedata

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from helpers.text import ADDRESS_MASK, PHONE_MASK, mask, preview, words


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("", ""),
        ("FREE!!! 50% off_now", "free 50 off now"),
        ("Déjà vu, Straße", "déjà vu strasse"),
        (unicodedata.normalize("NFD", "Tiếng Việt"), "tiếng việt"),
        ("Привет, МИР", "привет мир"),
        ("हिन्दी भाषा।", "हिन्दी भाषा"),
        ("தமிழ் மொழி", "தமிழ் மொழி"),
        ("مَرْحَبًا بك", "مَرْحَبًا بك"),
        ("안녕하세요 세계", "안녕하세요 세계"),
        ("会议改期，好", "会议 议改 改期 好"),
        ("新iPhone手机", "新 iphone 手机"),
        ("お茶・です", "お茶 です"),
        ("สวัสดี", "สวั วัส สดี"),
        ("ｆｒｅｅ 𝐅𝐑𝐄𝐄 fr\u200be\xade", "free free free"),
        ("win ❤️ now", "win now"),
    ],
)
def test_words(text, expected):
    assert words(text) == expected.split()


@pytest.mark.slow
@settings(max_examples=100, derandomize=True, deadline=None)
@given(st.text(st.characters(max_codepoint=127)))
def test_one_accent_does_not_change_how_the_rest_is_split(text):
    assert words(text + " é") == [*words(text), "é"]


@pytest.mark.parametrize(
    "address",
    [
        *("ann@example.org", "a.n+n@mail.example.co.uk", "root@localhost", "o'neil@example.org"),
        *("josé@exämple.org", "用户@例子.example", "ann＠example.org", '"a b"@example.org'),
        *("ann%40example.org", "ann [at] example.org", "ann at example dot org", "a@[192.0.2.1]"),
        *("ann&#64;example.org", "ANN (AT) example (DOT) org"),
    ],
)
def test_addresses_are_masked(address):
    assert mask(f"Write: <{address}>, soon.") == f"Write: <{ADDRESS_MASK}>, soon."


@pytest.mark.parametrize(
    "number",
    [
        *("202-555-0142", "(202) 555-0142", "1.202.555.0142", "555-0142", "1-800-EXAMPLE"),
        *("+44 (0)20 7946 0123", "020 7946 0123", "+12025550142", "01 99 00 12 34", "13800000000"),
    ],
)
def test_phone_numbers_are_masked(number):
    assert mask(f"Try {number}.") == f"Try {PHONE_MASK}."


def test_masks_in_context():
    assert mask("Fax: 2025550142") == f"Fax: {PHONE_MASK}"
    assert mask("电话55501420或ann@example.org联系") == f"电话{PHONE_MASK}或{ADDRESS_MASK}联系"


@pytest.mark.parametrize(
    "text",
    [
        *("2002-09-24 09:15:00", "03/09/2002", "$1,250,000.00", "192.168.100.200", "1999-2002"),
        *("version 2.4.18-3", "3 @ 5 each", "meet at noon", "order 482913", "09:15:00 +0100"),
    ],
)
def test_other_numbers_are_left_alone(text):
    assert mask(text) == text


@pytest.mark.parametrize(
    ("text", "shown"),
    [
        ("Go to HTTPS://example.org/a?b=1 or www.example.org", "Go to [link] or [link]"),
        ("ht\u200btp://example.org data:text/html,x", "[link] [link]"),
        ("see example.com", "see example[.]com"),
        ("Mail ann@example.org", f"Mail {ADDRESS_MASK}"),
        ("a\n\tb\x1b[31m\u202ec", "a b [31mc"),
        (r"$5 or $6 \(x\)", "＄5 or ＄6 ＼(x＼)"),
    ],
)
def test_preview(text, shown):
    assert preview(text) == shown


def test_preview_masks_before_it_shortens():
    assert preview("Ask annabel@example.org", 12) == "Ask [emaila…"


PIECES = [
    "http",
    "://",
    "www",
    ".",
    "data:",
    "$",
    "\\",
    "a",
    "com",
    " ",
    "\n",
    "\u200b",
    "\x1b",
    "1",
]


@pytest.mark.slow
@settings(max_examples=300, derandomize=True, deadline=None)
@given(st.lists(st.sampled_from(PIECES)).map("".join), st.integers(1, 60))
def test_a_preview_is_short_and_inert(text, width):
    shown = preview(text, width)
    assert len(shown) <= width
    assert shown.isprintable()
    assert not re.search(r"[$\\]|(?:[a-z][a-z0-9+.-]{2,}://|data:|www\.)\S", shown)


@pytest.mark.parametrize("function", [words, mask, preview])
def test_anything_but_a_string_is_refused(function):
    with pytest.raises(TypeError, match="text must be one string"):
        function(float("nan"))


def test_a_width_below_one_is_refused():
    with pytest.raises(ValueError, match="width"):
        preview("text", 0)

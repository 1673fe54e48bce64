"""The shipped text messages, and the script that masks them."""

import re
import runpy

import pandas as pd
import pytest

from helpers.datasets import load_sms
from support.notebooks import ROOT

SCRIPT = runpy.run_path(str(ROOT / "data" / "build_tables.py"))


def test_the_whole_collection_is_there():
    sms = load_sms()
    assert list(sms) == ["text", "is_spam"]
    assert sms["is_spam"].value_counts().to_dict() == {0: 4827, 1: 747}
    assert sms["text"].str.len().min() > 0
    assert sms.groupby("text")["is_spam"].nunique().max() == 1
    assert not sms["is_spam"][sms["text"].str.contains("&lt;#&gt;")].any()


@pytest.mark.parametrize(
    "pattern",
    [
        r"\d{5}|\d{3}[ -]\d{3}[ -]\d\d",
        r"\w@ ?(?:\[link\]|[a-z][\w-]*\.(?!valid))",  # "ticket@kiosk.Valid" is a sentence
        r"http|\bwww|\w\. ?(?:net|org|biz|edu|tv|co\.uk)\b|\w\.(?:com|net)(?-i:(?![a-z]))",
    ],
    ids=["phone number", "address", "link"],
)
def test_nothing_to_call_write_to_or_open_is_left(pattern):
    assert [text for text in load_sms()["text"] if re.search(pattern, text, re.IGNORECASE)] == []


@pytest.mark.parametrize(
    ("text", "masked"),
    [
        ("Call02079460123now or 020 7946 0123", "Call[phonenumber]now or [phonenumber]"),
        ("Txt WIN to 55501, 2 msgs@150p", "Txt WIN to [number], 2 msgs@150p"),
        ("ann@ example.org, www.example.org/a", "[emailaddress], [link]"),
        ("See http://wap. example.com?n=1 or example.net/a", "See [link] or [link]"),
        ("It\x92s £1.50 on 02/09/03.Come ", "It’s £1.50 on 02/09/03.Come"),
    ],
)
def test_masks(text, masked):
    assert SCRIPT["clean"](text) == masked


def test_messages_that_the_package_ran_together_are_separated():
    rows = pd.DataFrame({"spam": [0, 1], "text": ['Hi\nspam\tWin\nham\t"NA', "ham and spam"]})
    messages = SCRIPT["separate_messages"](rows).to_numpy().tolist()
    assert messages == [["Hi", 0], ["Win", 1], ['"NA', 0], ["ham and spam", 1]]
    assert not load_sms()["text"].str.contains("[\n\t]").any()

"""The shipped table, and the script that builds it."""

import re
import runpy

import pandas as pd
import pytest

from helpers.datasets import load_spam, load_spam_error_kinds
from helpers.paths import course_folder
from helpers.text import mask
from support.mail import message
from support.notebooks import ROOT

SCRIPT = runpy.run_path(str(ROOT / "data" / "build_spam_table.py"))


@pytest.fixture(scope="module")
def mail():
    return load_spam()


def test_the_whole_corpus_is_there_in_order_of_arrival(mail):
    assert mail["is_spam"].value_counts().to_dict() == {0: 4150, 1: 1896}
    assert mail.index.is_unique
    assert mail["received"].is_monotonic_increasing
    assert mail.notna().all(axis=None)
    assert set(mail["source"]) == {"direct", "mailing list", "news feed"}


def test_each_class_is_split_60_20_20(mail):
    shares = pd.crosstab(mail["split"], mail["is_spam"], normalize="columns")
    for split, share in {"train": 0.6, "validation": 0.2, "test": 0.2}.items():
        assert shares.loc[split].tolist() == pytest.approx([share, share], abs=0.005)


def test_no_cluster_and_no_copy_crosses_the_split(mail):
    assert mail.groupby("cluster")["split"].nunique().max() == 1
    assert mail.groupby(["subject", "text"])["cluster"].nunique().max() == 1
    assert SCRIPT["assign_splits"](mail).tolist() == mail["split"].tolist()


@pytest.mark.slow
@pytest.mark.parametrize(
    "pattern",
    [
        r"\w(?:@|%40)[A-Za-z0-9-]+\.[A-Za-z]{2}",
        r"\(\d{3}\) ?\d{3}-\d{4}|(?<![\w/.=-])\d{3}-\d{3}-\d{4}(?![\w-])",
        r"(?i)<(?:script|iframe|html|body|img|a href)\b[^<>]*>",
        r"(?m)(?:^[A-Za-z0-9+/]{60,}\n){3}",
    ],
    ids=["address", "phone number", "markup", "attachment"],
)
def test_nothing_private_or_active_is_left(mail, pattern):
    documents = mail["subject"] + "\n" + mail["text"]
    assert [name for name, text in documents.items() if re.search(pattern, text)] == []


def test_the_table_is_masked_as_new_mail_will_be(mail):
    sample = mail["text"].iloc[::10]
    assert sample.index[sample.map(mask) != sample].tolist() == []


def test_error_kinds_name_no_test_mail(mail):
    assert set(mail.loc[load_spam_error_kinds().index, "split"]) == {"train", "validation"}


def test_all_data_is_small_and_credited():
    folder = course_folder("data")
    assert sum(path.stat().st_size for path in folder.rglob("*") if path.is_file()) < 8_000_000
    readme = (folder / "README.md").read_text(encoding="utf-8")
    names = {path.name for path in folder.glob("[!.]*")} - {"README.md"}
    assert [name for name in names if f"`{name}" not in readme] == []


def test_the_script_refuses_another_tarball(tmp_path):
    (tmp_path / "other.tgz").write_bytes(b"other")
    with pytest.raises(SystemExit, match="sha256"):
        SCRIPT["read_corpus"](tmp_path / "other.tgz")


def test_the_script_masks_and_clusters_and_repeats_itself(tmp_path):
    offer = b"Buy one two three four five six seven eight nine ten watches. " * 3
    corpus = {
        "spam-1-00001": message(offer + b"Ann"),
        "spam-1-00002": message(offer + b"Bob"),
        "easy-ham-1-00001": message(
            b"<b>Ask</b>\nann@example.org\n" + (b"QUJD" * 19 + b"\n") * 3, extra=b"List-Id: <a>\n"
        ),
    }
    table = SCRIPT["build_table"](corpus)
    assert table["is_spam"].tolist() == [0, 1, 1]
    assert table["cluster"].tolist() == [0, 1, 1]
    assert table["source"].tolist() == ["mailing list", "direct", "direct"]
    assert table["text"].iloc[0] == "Ask\n[emailaddress]"

    SCRIPT["write_table"](table, tmp_path / "first")
    SCRIPT["write_table"](
        SCRIPT["build_table"](dict(reversed(corpus.items()))), tmp_path / "second"
    )
    assert (tmp_path / "first").read_bytes() == (tmp_path / "second").read_bytes()

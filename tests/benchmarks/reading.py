"""How long do the readers of tables, mail and text take, beside their nearest peers?

Run `uv run python tests/benchmarks/reading.py tables`, with a number of rows after it if not
200,000, or `mail` or `text`. Each time is the least of three, in CPU seconds.
"""

import csv
import email.policy
import mailbox
import re
import sys
import textwrap
import time
import timeit
from collections.abc import Callable, Iterator
from email.message import EmailMessage
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
import pandas as pd
from own_data import make_table
from sklearn.feature_extraction.text import CountVectorizer

from helpers.datasets import load_bank_calls, load_concrete, load_spam
from helpers.mail import read_mail
from helpers.tables import prepare_table
from helpers.text import mask, preview, words


def compare(name: str, ours: Callable[[], object], peer: Callable[[], object]) -> None:
    mine, theirs = (
        min(timeit.repeat(work, "gc.enable()", time.process_time, repeat=3, number=1))
        for work in (ours, peer)
    )
    print(f"{name:45} {mine:7.3f} s, the peer {theirs:7.3f} s, ratio {mine / theirs:5.1f}")


def shapes(n: int) -> Iterator[tuple[str, pd.DataFrame, dict]]:
    """Yield a name, a table with the target y, and how to write it."""
    rng = np.random.default_rng(0)
    y = rng.integers(0, 2, n)
    mixed = make_table(n, "classification")
    yield "numbers, categories, free text", mixed, {}
    yield "the same with quotes", mixed, {"quoting": csv.QUOTE_NONNUMERIC}
    yield "10 decimals", pd.DataFrame(rng.normal(size=(n, 10))).add_prefix("x").assign(y=y), {}
    counts = pd.DataFrame(rng.integers(0, 100, (n, 10))).add_prefix("x")
    yield "10 counts", counts.assign(y=y), {}
    yield "10 categories", ("kind " + (counts % 12).astype(str)).assign(y=y), {}
    for name, real in {"bank calls": load_bank_calls(), "concrete": load_concrete()}.items():
        yield name, real.sample(n, replace=True, random_state=0).assign(id=range(n), y=y), {}


def time_tables(path: Path, n: int) -> None:
    print("The peer is pandas.read_csv.")
    for name, frame, options in shapes(n):
        frame.to_csv(path, index=False, **options)
        prepare = partial(prepare_table, path, target="y", task="classification")
        compare(f"prepare_table: {name}", prepare, partial(pd.read_csv, path))
        compare("  Reader.read", partial(prepare().reader.read, path), partial(pd.read_csv, path))


def time_mail(path: Path) -> None:
    def peer() -> list[tuple[str, str]]:
        parse: Any = partial(email.message_from_binary_file, policy=email.policy.default)
        mails: Any = mailbox.mbox(path, parse)
        return [(mail["subject"], mail.get_body().get_content()) for mail in mails]

    print("The peer is the standard library's mailbox, with its default policy.")
    for count, attached in ((5, 0), (2000, 0), (10, 2_000_000)):
        with path.open("wb") as file:
            for text in load_spam()["text"].head(count):
                mail = EmailMessage()
                mail["Subject"] = "Note"
                mail.set_content(text.replace("\ufffd", "?"))
                if attached:
                    mail.add_attachment(bytes(attached), "application", "pdf")
                file.write(mail.as_bytes(unixfrom=True) + b"\n")
        name = f"read_mail: {count:,} mails, {attached:,} bytes attached"
        compare(name, partial(read_mail, path), peer)


def time_text() -> None:
    print("The peers are scikit-learn's analyzer, one plain pattern, and textwrap.shorten.")
    plain = re.compile(r"[\w.+-]+@[\w.-]+|\+?\d[\d ().-]{6,}\d")
    peers = {
        words: CountVectorizer().build_analyzer(),
        mask: partial(plain.sub, "[private]"),
        preview: partial(textwrap.shorten, width=200),
    }
    mails = load_spam()["text"].iloc[::20]
    for name, texts in {"300 mails": mails, "one long text": pd.Series([mails.sum()])}.items():
        for ours, peer in peers.items():
            compare(f"{ours.__name__}: {name}", partial(texts.map, ours), partial(texts.map, peer))


if __name__ == "__main__":
    with TemporaryDirectory() as folder:
        if sys.argv[1] == "tables":
            time_tables(Path(folder, "table.csv"), int(sys.argv[2]) if sys.argv[2:] else 200_000)
        elif sys.argv[1] == "mail":
            time_mail(Path(folder, "inbox.mbox"))
        else:
            time_text()

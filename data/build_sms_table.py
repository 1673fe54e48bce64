"""Build `data/sms.csv` from the SMS Spam Collection, whose lines are a label, a tab and a text."""

import argparse
import re
from pathlib import Path

import pandas as pd

from helpers.text import ADDRESS_MASK, PHONE_MASK

LABELS = {"ham": 0, "spam": 1}
# A host ends with its word, or where a capital follows a small letter, as in "example.netSTOP".
DOMAIN = r"(?:com|net|org|biz|info|edu|tv|co\.uk|ac)(?:\b|(?-i:(?<=[a-z])(?=[A-Z])))"
# `helpers.text.mask` suits mail. Text messages glue numbers to words, break links with spaces and
# write prices as "msg@150p", so they have patterns of their own, applied in this order.
MASKS = {
    r"[\w.+-]+@ ?[a-z][\w-]*(?:\.[\w-]+)*\." + DOMAIN + r"|info@\w+": ADDRESS_MASK,
    r"http:?//(?:\w+\. |\S*/index\. )*\S+|www\.\S+|wap\. \w+\. ?" + DOMAIN: "[link]",
    r"(?:[\w-]+\.)+" + DOMAIN + r"(?:[./?][\w~=]+)*": "[link]",
    r"\+?\d(?:[ -]?\d){9,}|\d{7,}": PHONE_MASK,
    r"\d{5,}": "[number]",  # mostly short numbers that charge for a text
}


def clean(text: str) -> str:
    """Mask addresses, links and long numbers, and mend the quotes and dashes of Windows."""
    text = re.sub("[\x91-\x97]", lambda old: old[0].encode("latin-1").decode("cp1252"), text)
    for pattern, placeholder in MASKS.items():
        text = re.sub(pattern, placeholder, text, flags=re.IGNORECASE)
    return text.strip()


def build_table(source: Path) -> pd.DataFrame:
    """Return the table that `load_sms` reads, in the source's order and with its repeats."""
    rows = []
    for number, line in enumerate(source.read_text("utf-8").rstrip("\n").split("\n"), start=1):
        label, tab, text = line.partition("\t")
        if label not in LABELS or not tab:
            raise SystemExit(
                f"Line {number} of {source} does not begin with ham or spam and a tab."
            )
        rows.append((clean(text), LABELS[label]))
    return pd.DataFrame(rows, columns=["text", "is_spam"])


def main() -> None:
    parser = argparse.ArgumentParser(description="Build the course's table of text messages.")
    parser.add_argument("source", type=Path, help="the collection's tab-separated file")
    parser.add_argument("output", type=Path, help="where to write the table")
    arguments = parser.parse_args()
    if not arguments.source.is_file():
        parser.error(f"{arguments.source} is not a file")
    build_table(arguments.source).to_csv(arguments.output, index=False, lineterminator="\n")


if __name__ == "__main__":
    main()

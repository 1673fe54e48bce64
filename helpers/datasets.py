"""The tables that the lessons use. `data/README.md` gives each one's origin and terms."""

from pathlib import Path
from typing import Any

import pandas as pd

from helpers.paths import course_folder


def _read_table(name: str, **options: Any) -> pd.DataFrame:
    # No table has missing values, and a mail's subject may well be empty, or "NA".
    return pd.read_csv(course_folder("data") / name, keep_default_na=False, **options)


def load_auto_mpg() -> pd.DataFrame:
    """Return 392 cars of 1970 to 1982 with their fuel economy, `mpg`, in miles per gallon."""
    return _read_table("auto_mpg.csv")


def load_motorcycle() -> pd.DataFrame:
    """Return 133 readings of head acceleration (`accel`, g) by time after impact (`times`, ms)."""
    return _read_table("mcycle.csv")


def load_birth_weight() -> pd.DataFrame:
    """Return 189 births: facts about the mother, and the baby's weight, `bwt`, in grams."""
    return _read_table("birthwt.csv").drop(columns="low")  # it is bwt < 2500: the answer


def load_prostate() -> pd.DataFrame:
    """Return 97 patients with the log of PSA, `lpsa`. `train` marks a well-known 67/30 split."""
    return _read_table("prostate.csv")


def load_thyroid() -> pd.DataFrame:
    """Return 7,200 patients' lab values and `diagnosis`: 1 hypothyroid, 2 milder, 3 normal."""
    return _read_table("thyroid.csv")


def load_splice() -> pd.DataFrame:
    """Return 3,190 DNA `sequence`s of 60 bases and the kind of `junction` at their middle."""
    return _read_table("splice.csv")


def load_seattle_weather() -> pd.DataFrame:
    """Return Seattle's daily weather from 2012 to 2015, in date order (°C, mm, m/s)."""
    return _read_table("seattle_weather.csv").assign(date=lambda days: pd.to_datetime(days["date"]))


def load_concrete() -> pd.DataFrame:
    """Return 1,030 samples of concrete: ingredients (kg/m³), `age` (days) and `strength` (MPa)."""
    return _read_table("concrete.csv")


def load_bank_calls() -> pd.DataFrame:
    """Return 9,043 sales calls of a bank, by `date`. `y` is "yes" if a deposit was opened."""
    return _read_table("bank_calls.csv", parse_dates=["date"])


def load_bike_days() -> pd.DataFrame:
    """Return 731 days of bicycle hire in Washington, in date order. `cnt` counts the hires."""
    return _read_table("bike_days.csv")


def load_sms() -> pd.DataFrame:
    """Return 5,574 text messages, with numbers to call and links masked, and `is_spam`."""
    return _read_table("sms.csv")


def load_sms_scores() -> pd.DataFrame:
    """Return language models' log-odds of "yes, spam" for 1,000 rows of `load_sms`, by prompt."""
    return _read_table("sms_scores.csv", index_col="message")


def load_sms_prompts() -> pd.Series:
    """Return the twelve prompts behind `load_sms_scores`, by number."""
    return _read_table("sms_prompts.csv", index_col="prompt")["template"]


def load_spam() -> pd.DataFrame:
    """Return the 6,046 mails of the SpamAssassin public corpus, in order of arrival.

    It has `subject` and `text` (masked), `is_spam`, `received` (UTC), `cluster` (a number shared by
    near-copies), `split` ("train", "validation" or "test") and `source`. Its index is `id`.
    """
    mail = _read_table("spam.csv.gz", index_col="id")
    return mail.assign(received=pd.to_datetime(mail["received"], utc=True).dt.as_unit("s"))


def load_spam_error_kinds() -> pd.Series:
    """Return the model-labelled kind of each mail that lesson 07's baseline gets wrong, by `id`."""
    return _read_table("spam_error_kinds.csv").set_index("id")["kind"]


def sample_mail_folder() -> Path:
    """Return the folder of raw mails that were written for the course, to try `read_mail` on."""
    return course_folder("data") / "sample_mail"

"""Gather messages into a table, and report those that could not be read in full."""

import os
import warnings
from pathlib import Path

import pandas as pd

from helpers.language import tr
from helpers.mail.files import NotMailError, files_in, is_litter, is_named_as_mail, read_file
from helpers.mail.message import Mail


class MailWarning(UserWarning):
    """A message was not read in full, or a file in a folder was not mail."""


def read_mail(path: str | os.PathLike[str]) -> pd.DataFrame:
    """Read an ``.eml`` file, an mbox or a folder of them into a table with a row a message.

    The columns are ``subject``, ``text``, ``received`` (UTC), ``file`` and ``problem``. A message
    that cannot be read in full keeps its row: ``problem`` says why, and a `MailWarning` is given.
    A `path` that holds no mail raises `ValueError`. Attachments and markup are left out, and
    nothing is fetched, run or written. Addresses are not masked: see :func:`helpers.text.mask`.
    """
    if not isinstance(path, str | os.PathLike) or path == "":
        raise TypeError(tr("path must name a file or folder, got {path!r:.60}.", path=path))
    path = Path(path).expanduser()
    if not path.exists():
        raise FileNotFoundError(tr("path '{path}' does not exist.", path=path))
    try:
        found = _read_folder(path) if path.is_dir() else [(path.name, m) for m in read_file(path)]
    except NotMailError as error:
        message = tr("path '{path}' is not mail: {error}.", path=path, error=error)
        raise ValueError(message) from None

    table = pd.DataFrame(
        [(m.subject, m.text, m.received, file, "; ".join(m.problems)) for file, m in found],
        columns=["subject", "text", "received", "file", "problem"],
    )
    table["received"] = pd.to_datetime(table["received"], utc=True).dt.as_unit("s")
    broken = [
        tr("row {index} ({file}): {problem}", index=row.Index, file=row.file, problem=row.problem)
        for row in table[table["problem"] != ""].itertuples()
    ]
    if broken:
        message = tr(
            "{count} of {count2} messages could not be read in full; the column 'problem' "
            "says why.\n{first_few}"
        ).format(count=len(broken), count2=len(table), first_few=_first_few(broken))
        warnings.warn(message, MailWarning, stacklevel=2)
    return table


def _read_folder(folder: Path) -> list[tuple[str, Mail]]:
    found: list[tuple[str, Mail]] = []
    refused, passed_over = [], []
    for file in files_in(folder):
        name = file.relative_to(folder).as_posix()
        try:
            found.extend((name, mail) for mail in read_file(file))
        except (NotMailError, OSError) as error:
            if is_litter(file):
                continue
            refused.append(f"{name}: {error}")
            if is_named_as_mail(file):
                found.append((name, Mail(problems=[str(error)])))
            else:
                passed_over.append(refused[-1])

    if len(found) == len(refused) - len(passed_over):
        message = tr("path '{folder}' is a folder with no mail in it.\n{first_few}")
        raise ValueError(message.format(folder=folder, first_few=_first_few(refused)).strip())
    if passed_over:
        message = tr("These files are not mail and have no row:\n{listing}")
        warnings.warn(message.format(listing="\n".join(passed_over)), MailWarning, stacklevel=3)
    return found


def _first_few(lines: list[str], count: int = 5) -> str:
    more = [tr("and {count} more", count=len(lines) - count)] if len(lines) > count else []
    return "\n".join(lines[:count] + more)

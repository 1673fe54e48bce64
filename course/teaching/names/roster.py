"""A class list, and finding its students by the numbers in submissions' paths."""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

from course.errors import CourseError
from course.markers import any_word_for
from course.teaching.names.paths import filler, stem

NOT_LISTED = (
    "not found on the class list: its path needs one student's number, with their name or none"
)
_NAME_HEADING = re.compile(rf"(?!.*user).*{any_word_for('name')}", re.IGNORECASE)
_WHOLE_NAME = re.compile(rf"(full|student)?\W?{any_word_for('name')}", re.IGNORECASE)
_PIECE = re.compile(r"\d+|[a-z]+|.")
_WORDS_FOR_WORK = filler()  # the 1 in hw1 is nobody's number
_MOST_PIECES = 9  # in a number or a name, such as the three in a_li


@dataclass(frozen=True)
class Member:
    """A row of a class list."""

    name: str
    number: str

    def __str__(self) -> str:
        return f"{self.name} ({self.number})"


@dataclass(frozen=True)
class Roster:
    """A class list as it was given, and which of its columns hold the numbers and the names."""

    header: list[str]
    rows: list[list[str]]
    number_column: int
    name_columns: list[int]
    suffix: str
    nobodys: Sequence[str] = ()  # what every path may have: a year, say, or the template's name
    paths_have_names: bool = False  # then a path with other words may have a mistyped number

    @cached_property
    def members(self) -> list[Member]:
        """One for each row."""
        names = (" ".join(row[each] for each in self.name_columns).strip() for row in self.rows)
        numbers = (row[self.number_column] for row in self.rows)
        return [Member(name or number, number) for name, number in zip(names, numbers, strict=True)]

    def numbered(self, number: str) -> Member | None:
        return self._by_number.get(_plain(number))

    def without(self, found: Iterable[Member | None]) -> list[Member]:
        """Return the students who are not among the `found`."""
        present = set(found)
        return [member for member in self.members if member not in present]

    def find(self, files: Sequence[str], number: str = "") -> Member | None:
        """Return whose `files` these are, by the `number` or else by the one in their paths.

        Nobody's, if they hold two numbers, or more of another student's name than of this one's.
        """
        mentioned = _mentions("/".join(files)) - set(self.nobodys)
        found = {_plain(number)} & self._by_number.keys() or mentioned & self._by_number.keys()
        found = {each for each in found if not any(each in other for other in found - {each})}
        if len(found) != 1:
            return None
        letters: Counter[Member] = Counter()
        for word in mentioned & self.name_words.keys():
            letters.update(dict.fromkeys(self.name_words[word], len(word)))
        member = self._by_number[found.pop()]
        if self.paths_have_names and not number and not letters[member]:
            return None if any(map(str.isalpha, mentioned)) else member
        return member if letters[member] == max(letters.values(), default=0) else None

    @cached_property
    def _by_number(self) -> dict[str, Member]:
        return {_plain(member.number): member for member in self.members}

    @cached_property
    def name_words(self) -> dict[str, list[Member]]:
        """Who has each word in their name. Its words run together, either way round, count too."""
        members: dict[str, list[Member]] = defaultdict(list)
        for member in self.members:
            words = re.findall(r"[^\W\d_]+", _plain(member.name))
            for word in {*words, "".join(words), "".join(reversed(words))}:
                members[word] += [member] if len(word) > 1 else []
        return members


def read_roster(path: Path, files: Iterable[str], template: str = "") -> Roster:
    """Read a class list. Its numbers are in the column that the most of `files` mention."""
    from course.teaching.tables import read_csv, read_workbook  # openpyxl is slow to load

    suffix = ".xlsx" if path.suffix.lower() == ".xlsx" else ".csv"
    rows = list(read_workbook(path).values()) if suffix == ".xlsx" else read_csv(path)
    header, rows = _header_and_rows(rows)
    names = [column for column, heading in enumerate(header) if _NAME_HEADING.match(heading)]
    names = [c for c in names if _WHOLE_NAME.fullmatch(header[c])] or names  # not an adviser's
    names = [c for c in names if len({row[c] for row in rows}) > 1] or names  # not the course's
    in_each = list(map(_mentions, files))
    mentioned = set().union(*in_each)
    counting = [str(number) for number in range(1, len(rows) + 1)]

    def evidence(column: int) -> tuple[int, bool]:
        values = [row[column] for row in rows if row[column]]
        found = set(map(_plain, values)) & mentioned
        if column in names:
            return 0, False
        if values == counting[: len(values)]:  # it may only count the rows, so it comes last
            return len(found) > 1, False
        # A column of sections or of marks is mentioned too, but its values repeat.
        is_one_each = 2 * len(set(values)) > len(values)
        return len(found) * is_one_each, any(map(str.isdigit, "".join(found)))

    column = max(range(len(header)), key=evidence, default=None)
    if column is None or not evidence(column)[0]:
        raise CourseError(
            f"--roster: no column of {path} has a student number that is in a submission's path."
        )
    rows = [row for row in rows if row[column]]
    if 2 * sum(row[column].isdecimal() for row in rows) > len(rows):  # drop a total's row, say
        rows = [row for row in rows if re.search(r"\d", row[column])]
    for number, count in Counter(_plain(row[column]) for row in rows).items():
        if count > 1:
            raise CourseError(f"--roster: {path} has the number {number} in {count} rows.")
    texts = [c for c, cell in enumerate(rows[0]) if c != column and re.fullmatch(r"\D+", cell)]
    everywhere = mentioned.intersection(*in_each)
    is_one_student = not {_plain(row[column]) for row in rows} & (mentioned - everywhere)
    titles = set(filter(str.isalpha, _mentions(template)))
    ignored = sorted(titles if is_one_student else titles | everywhere)
    roster = Roster(header, rows, column, names or texts[:1], suffix, ignored)
    named = sum(not each.isdisjoint(roster.name_words) for each in in_each)
    return replace(roster, paths_have_names=2 * named > len(in_each))


def _header_and_rows(rows: list[list[str]]) -> tuple[list[str], list[list[str]]]:
    """Pass over any title. With no heading for names, a first row with a number is a student."""
    width = max(map(len, rows), default=0)
    rows = [[cell.strip() for cell in row] + [""] * (width - len(row)) for row in rows]
    headed = [row for row in rows[:10] if any(map(_NAME_HEADING.match, row))]
    first_wide = next((row for row in rows if _filled(row) > 1), None)
    top = rows.index(header) if (header := max(headed, key=_filled, default=first_wide)) else 0
    if not rows or any(re.fullmatch(r"[a-zA-Z]?\d{3,}", cell) for cell in rows[top]):
        return [""] * width, rows[top:]
    return rows[top], rows[top + 1 :]


def _filled(row: list[str]) -> int:
    return sum(map(bool, row))


def _plain(text: str) -> str:
    """Drop what typing and spreadsheets change: width, capitals and leading zeros."""
    text = unicodedata.normalize("NFKC", text).casefold()
    return text.lstrip("0") if text.isdecimal() else text


def _mentions(text: str) -> set[str]:
    """Return every short stretch of `text` that does not cut a number or a Latin word in two."""
    pieces = _PIECE.findall(_WORDS_FOR_WORK.sub("/", _plain("/".join(map(stem, text.split("/"))))))
    starts, lengths = range(len(pieces)), range(1, _MOST_PIECES + 1)
    return {_plain("".join(pieces[start : start + n])) for start in starts for n in lengths} - {""}

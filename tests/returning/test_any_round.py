"""Whatever happens in a round, a returned grade is that of the student's own latest work.

Each answer says whose it is and what it deserves, and the marker reads it off the question's page.
"""

import contextlib
import os
import random
import re
import shutil
from pathlib import Path
from unittest.mock import patch

import pytest

from support.file_names import on_disk
from support.grading import DOUBLE, write_files, write_zip
from support.rounds import SQUARES, give_back, grade, sheet_rows, table, totals, type_in, work

NAMES = ["ada", "bo", "cy", "李雷"]
QUESTIONS = ["9.1", "9.2"]
LAYOUTS = [
    "{name}_{id}_{upload}_hw9.ipynb",
    "{name}_{id}_assignsubmission_file/hw9.ipynb",
    "{name}/CS_229_2026_exam.ipynb",
    "HW 9_{name}_attempt_2026-10-01-09-{minute:02}-00_hw9.ipynb",
]


class Killed(BaseException):
    pass


@contextlib.contextmanager
def killed_after(files, out):
    """No file in `out` is finished after that many, as when a process dies or the disk is full."""
    left = iter(range(files))

    def replace(draft, target, usual=Path.replace):
        if target.is_relative_to(out) and next(left, None) is None:
            raise Killed
        return usual(draft, target)

    with patch.object(Path, "replace", replace), contextlib.suppress(Killed):
        yield


class Round:
    def __init__(self, folder, seed):
        self.folder, self.out, self.rng = folder, folder / "out", random.Random(seed)
        self.layout, self.uploads = LAYOUTS[seed % len(LAYOUTS)], 0
        self.files, self.answers, self.functions = {}, {}, {}  # of each student's latest work
        self.downloads, self.cut_short, self.marked = [], None, set()
        self.sheet_that_was_open = None

    def hand_in(self, name):
        self.uploads += 1
        answers = self.answers.setdefault(name, [None, None])
        for place in range(2):
            if answers[place] is None or self.rng.random() < 0.5:
                answers[place] = f"{name} {place} {self.uploads} deserves {self.rng.randint(0, 3)}"
        self.functions[name], code = self.rng.choice([(3, DOUBLE), (2, SQUARES)])
        path = self.layout.format(
            name=name, id=11 + NAMES.index(name), upload=500 + self.uploads, minute=self.uploads
        )
        self.files[name] = path, work(*answers, f"{code}  # {self.uploads}")

    def add_work(self):
        self.finish()
        new = self.rng.sample(NAMES, self.rng.randint(1 if self.downloads else 2, 3))
        for name in new:
            self.hand_in(name)
        included = self.rng.choice([new, self.files])
        write = self.rng.choice([write_files, write_zip])
        path = self.folder / f"{len(self.downloads)}{'.zip' if write is write_zip else ''}"
        self.downloads.append(write(path, dict(self.files[name] for name in included)))
        self.cut_short = path
        with killed_after(self.rng.choice([1, 2, 3, 5, 999, 999]), self.out):
            self.finish()

    def finish(self):
        if self.cut_short:
            options = ["--add"] if (self.out / "results.json").exists() else []
            assert grade(self.cut_short, self.out, *options) == 0
        self.cut_short = None

    def grade_an_earlier_download(self):
        self.finish()
        moved = self.folder / f"moved{self.rng.random()}.zip"
        source = self.rng.choice(self.downloads)
        if source.is_dir():
            source = shutil.make_archive(moved.with_suffix(""), "zip", self.folder, source.name)
        assert grade(source, self.out, "--add") == 0

    def meddle(self):
        reports = sorted(self.out.glob("*/*.html")) + sorted(self.out.glob("feedback/*"))
        for path in [*reports, *self.out.glob("grades.csv")]:
            fate = self.rng.choice(["kept", "kept", "deleted", "moved", "cut"])
            if fate == "deleted":
                path.unlink()
            elif fate == "moved":
                path.replace(self.folder / "elsewhere")
            elif fate == "cut" and path.suffix != ".html":  # the marker must be able to read
                os.truncate(path, 20)

    def mark(self):
        self.finish()
        self.give_back()  # which writes the pages that are missing
        for question in QUESTIONS:
            page = (self.out / "answers" / f"question_{question}.html").read_text("utf-8")
            blank = {row["student"] for row in sheet_rows(self.out) if row[question] is None}
            for name, text, points in re.findall(r'"name">(\w+).*?<p>(\1 .*?(\d))</p>', page, re.S):
                if name in blank:
                    assert text not in self.marked, "a typed mark was lost"
                    self.marked.add(text)
                    type_in(
                        self.out,
                        {name: {question: int(points), "comment": f"To {name}."}},
                        by="student",
                    )
        self.sheet_that_was_open = (self.out / "marks.xlsx").read_bytes()

    def save_the_old_sheet(self):
        if self.sheet_that_was_open:
            (self.out / "marks.xlsx").write_bytes(self.sheet_that_was_open)

    def give_back(self):
        shutil.rmtree(self.out / "folder", ignore_errors=True)
        status = give_back(self.out, "--to", "folder")
        returned = totals(self.out) if (self.out / "folder").exists() else {}
        for name, total in returned.items():
            assert total == self.functions[name] + sum(int(a[-1]) for a in self.answers[name])
        for row in table(self.out / "folder" / "grades.csv")[1:] if returned else []:
            feedback = (self.out / "folder" / on_disk(row[-1])).read_text("utf-8")
            assert [name for name in NAMES if re.search(rf"\b{name}\b", feedback)] == [row[0]]
            assert f"To {row[0]}." in feedback
        if returned and self.layout == LAYOUTS[0]:
            assert give_back(self.out, "--to", "canvas", "--title", "9") == status
            rows = table(self.out / "canvas" / "grades.csv")[2:]
            assert {NAMES[int(row[1]) - 11]: float(row[3]) for row in rows} == returned
        assert (status == 0) == (returned.keys() == self.files.keys())
        return returned


@pytest.mark.parametrize(
    "seed", [0, *(pytest.param(seed, marks=pytest.mark.slow) for seed in range(1, 24))]
)
def test_no_mark_is_lost_or_misdelivered(tmp_path, seed):
    week = Round(tmp_path, seed)
    week.add_work()
    events = [week.add_work, week.mark, week.give_back, week.meddle] * 3
    events += [week.grade_an_earlier_download, week.save_the_old_sheet] * 2
    for event in week.rng.sample(events, len(events)):
        event()
    week.mark()
    assert week.give_back().keys() == week.files.keys()

"""The quiz that ends each lesson: fresh draws, marked at once."""

import string
import unicodedata
from collections.abc import Callable
from fractions import Fraction
from functools import cached_property, partial
from typing import Any

import ipywidgets as widgets
import numpy as np
from IPython.display import display

from helpers.language import tr
from helpers.plots.sliders import WIDGET_VIEW
from helpers.plots.style import use_course_style
from helpers.quiz.bank import Question, lesson_questions, question_files
from helpers.quiz.shown import Reply, Shown, show

MIXED_ROUND = 10
STYLE = """<style>
.quiz { max-width: 46em; line-height: 1.5 }
.quiz :is(p, pre, table) { margin: 0.6em 0; line-height: 1.4 }
.quiz pre { overflow-x: auto }
.quiz table { border: none; border-collapse: collapse }
.quiz :is(th, td) { border: none; border-bottom: 1px solid #8886; padding: 0.2em 0.8em; text-align: right }
</style>"""  # noqa: E501


def quiz(lesson: str | int) -> None:
    """Offer rounds of questions on a lesson, such as "08", or on all the lessons up to it."""
    use_course_style()  # she may have run this cell alone
    Quiz(lesson).display()


class Quiz:
    """The buttons and the score behind one call of `quiz`."""

    def __init__(self, lesson: str | int) -> None:
        self.rng = np.random.default_rng()
        self.own = lesson_questions(lesson)
        self.earlier = [number for number in question_files() if number < self.own[0].lesson]
        self.starts = [_button(tr("This lesson"), partial(self.start, is_mixed=False))]
        if self.earlier:
            self.starts.append(_button(tr("Everything so far"), partial(self.start, is_mixed=True)))
        self.next = _button(tr("Next question"), self.ask)
        self.stem, self.feedback = _html(), _html()
        self.answers, self.steps = widgets.VBox(), widgets.HBox(self.starts)
        self.box = widgets.VBox([self.stem, self.answers, self.feedback, self.steps])
        self.score_line: Any = None
        self.is_open = False

    @cached_property
    def so_far(self) -> list[Question]:
        """The questions of a mixed round. Their files are run only if one is started."""
        return [q for number in self.earlier for q in lesson_questions(number)] + self.own

    def display(self) -> None:
        """Show the quiz, and under it the score, which is saved with the notebook."""
        view = {"version_major": 2, "version_minor": 0, "model_id": self.box.model_id}
        shown = {WIDGET_VIEW: view, "text/plain": tr("Run this cell to take the quiz.")}
        display(shown, raw=True, metadata={"quiz": {}})
        self.score_line = display({"text/plain": tr("No answers yet.")}, raw=True, display_id=True)

    def start(self, is_mixed: bool) -> None:
        """Begin a round, in which no question comes twice."""
        pool = self.so_far if is_mixed else self.own
        order = self.rng.permutation(len(pool))[: MIXED_ROUND if is_mixed else None]
        self.round: list[Question] = [pool[place] for place in order]
        self.is_mixed, self.asked, self.right = is_mixed, 0, 0
        self.shown = self._deal()
        self.ask()

    def ask(self) -> None:
        """Show the question that was dealt."""
        heading = tr("Question {number} of {count}", number=self.asked + 1, count=len(self.round))
        self.stem.value = f"{STYLE}<b>{heading}</b>{self.shown.stem()}"
        self.feedback.value, self.steps.children, self.is_open = "", [], True
        if self.shown.tolerance is None:
            self.inputs = [
                _button(letter, partial(self.mark, reply), width="3em")
                for letter, reply in zip(string.ascii_uppercase, self.shown.replies, strict=False)
            ]
            self.answers.children = [
                widgets.HBox([button, _html(reply.text)], layout={"align_items": "center"})
                for button, reply in zip(self.inputs, self.shown.replies, strict=True)
            ]
        else:
            typed = widgets.Text(placeholder=tr("a number"), layout={"width": "10em"})
            typed.on_msg(lambda *_: self.read(typed.value))  # its only message is the Enter key
            self.inputs = [typed, _button(tr("Check"), lambda: self.read(typed.value))]
            self.answers.children = [widgets.HBox(self.inputs)]

    def read(self, typed: str) -> None:
        """Mark a number, written as 0.25, 1/4 or 25%."""
        text = unicodedata.normalize("NFKC", typed).replace("−", "-").replace("。", ".").strip()
        try:
            given = float(Fraction(text.removesuffix("%"))) / (100 if text.endswith("%") else 1)
        except (ValueError, ArithmeticError):
            self.feedback.value = tr("Type a number, such as 0.25 or 1/4.")
        else:
            self.mark(self.shown.reply_to(given))

    def mark(self, reply: Reply) -> None:
        """Explain the answer that was given, and count it."""
        if not self.is_open:  # a double click
            return
        self.is_open = False
        self.asked, self.right = self.asked + 1, self.right + reply.is_right
        for control in self.inputs:
            control.disabled = True
        self.feedback.value = self.shown.explain(reply)
        is_over = self.asked == len(self.round)
        self.steps.children = self.starts if is_over else [self.next]
        if self.score_line:
            line = tr("{right} of {asked} right.", right=self.right, asked=self.asked)
            score = {"right": self.right, "asked": self.asked, "mixed": self.is_mixed}
            self.score_line.update({"text/plain": line}, raw=True, metadata={"quiz": score})
        if not is_over:
            self.shown = self._deal()  # while she reads

    def _deal(self) -> Shown:
        question = self.round[self.asked]
        return show(question, question.draw(int(self.rng.integers(2**63))))


def _button(text: str, action: Callable[[], None], width: str = "auto") -> widgets.Button:
    button = widgets.Button(description=text, layout={"width": width, "flex": "none"})
    button.on_click(lambda _: action())
    return button


def _html(value: str = "") -> widgets.HTML:
    return widgets.HTML(value).add_class("quiz")

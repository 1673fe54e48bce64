"""What the tests of the bank share: its draws, and students who answer without thinking."""

import re
from functools import cache
from itertools import pairwise

import numpy as np
from matplotlib.text import Text

from course.authoring.figures import text_faults
from helpers.language import speaking
from helpers.quiz.bank import Question, lesson_questions
from helpers.quiz.draws import is_near
from helpers.quiz.shown import figure_of

NUMBER = re.compile(r"\d+(?:\.\d+)?")
_draw = cache(Question.draw)


@cache
def draws_of(lesson, language, count):
    with speaking(language):
        return {q.name: [_draw(q, seed) for seed in range(count)] for q in lesson_questions(lesson)}


@cache
def look_of(text):
    """Two choices look alike if they differ only in case, spacing, stops or trailing zeros."""
    text = NUMBER.sub(lambda found: repr(float(found[0])).replace(".", "·"), text)
    return re.sub(r"[\s.,;:*`。，；：]", "", text).lower()


def figure_faults(draws):
    """Drawing is slow, so skip a figure whose texts and axes are those of an earlier one."""
    seen = set()
    for seed, draw in enumerate(draws):
        if draw.figure:
            figure = figure_of(draw)
            limits = [(ax.get_xlim(), ax.get_ylim()) for ax in figure.axes]
            texts = [(t.get_text(), t.get_position()) for t in figure.findobj(Text) if t.get_text()]
            # Such a legend goes wherever the data leave room.
            may_move = any(ax.get_legend() for ax in figure.axes)
            if (layout := repr((limits, texts))) not in seen or may_move:
                seen.add(layout)
                yield from (f"seed {seed}: {fault}" for fault in text_faults(figure))


def edges(draws):
    """Return how far above chance each way of guessing scores on one question's draws."""
    if draws[0].number:
        repeats = [
            is_near(old.number.value, new.number.value, new.number.tolerance)
            for old, new in pairwise(draws)
        ]
        return {"repeat": np.mean(repeats)}
    ways = {
        "longest": lambda texts, _: [len(text) for text in texts],
        "shortest": lambda texts, _: [-len(text) for text in texts],
        "repeat": lambda texts, last: [
            (text == last) + (NUMBER.sub("", text) == NUMBER.sub("", last)) for text in texts
        ],
    }
    for place in range(4):
        ways[f"place {place + 1}"] = lambda texts, _, at=place: [i == at for i in range(len(texts))]
    return {
        way: np.mean([_edge(liking, *pair) for pair in pairwise(draws)])
        for way, liking in ways.items()
    }


def _edge(liking, old, new):
    """She takes any of the choices that she likes best."""
    last = next(choice.text for choice in old.choices if choice.is_right)
    likes = liking([choice.text for choice in new.choices], last)
    best = [choice for choice, like in zip(new.choices, likes, strict=True) if like == max(likes)]
    return any(choice.is_right for choice in best) / len(best) - 1 / len(likes)

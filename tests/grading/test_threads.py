"""The grader's threads share each answer key, and call its known mistakes when they need them."""

import sys
import time
from concurrent.futures import ThreadPoolExecutor

import matplotlib.pyplot as plt

from course.teaching.grading.rerun import Keys
from helpers.homework.drawings import labels_of
from helpers.homework.model import Exercise, Mistake


def drawing(function, x):
    from helpers.homework.drawings import drawn_by

    return drawn_by(lambda ax: function(ax, x))


def draw(ax, x):
    ax.plot(x, x)


def test_two_threads_that_judge_at_once_each_get_their_own_hint():
    called = []

    def to_the(power):
        def mistake(ax, x):
            called.append(power)
            time.sleep(0.002)  # the other thread's turn, in which it could take pyplot's axes
            plt.plot(x, x**power)

        return mistake

    mistakes = [Mistake("Squared.", to_the(2)), Mistake("Cubed.", to_the(3))]
    exercise = Exercise(
        draw,
        lambda rng, size: (rng.normal(size=size + 1),),
        mistakes=mistakes,
        probe=drawing,
        rules={"It shows x.": lambda drawn, x: labels_of(drawn, x, x)},
    )
    key, streams = Keys(exercise, seed=2).shown, (sys.stdout, sys.stderr)
    assert called == [], "a class that makes no mistake waits for none"
    assert "expected" in vars(key), "the reference has run before any thread needs it"
    answers = [key.outcomes(each.function) for each in mistakes]
    with ThreadPoolExecutor(2) as threads:
        verdicts = list(threads.map(key.judge, answers))
    assert [each.cause for each in verdicts] == ["Squared.", "Cubed."]
    assert (sys.stdout, sys.stderr) == streams

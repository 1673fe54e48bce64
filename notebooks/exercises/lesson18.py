"""Lesson 18's "Your turn": the size of a paired test, and the rate that a judge reports."""

import numpy as np
from numpy import ndarray
from numpy.random import Generator

from helpers.homework.model import Arguments, Exercise, Mistake


def detectable_difference(wrong_a: ndarray, wrong_b: ndarray, n: int) -> float:
    return float(np.sqrt(8 * np.mean(wrong_a != wrong_b) / n))


def _trial_and_size(rng: Generator, size: int) -> Arguments:
    # Each kind of item is there: both right, both wrong, and each model wrong alone.
    kinds = rng.permutation(np.append([0, 0, 1, 2, 2, 3], rng.integers(4, size=3 * size)))
    return kinds // 2, kinds % 2, 100 * int(rng.integers(2, 20 * size))


_WRONG_A, _WRONG_B = np.array([1, 1, 0, 0, 0, 1, 1, 0]), np.array([1, 0, 0, 0, 0, 1, 1, 1])

DETECTABLE_DIFFERENCE = Exercise(
    detectable_difference,
    _trial_and_size,
    example=(_WRONG_A, _WRONG_B, 200),
    lesson="18",
    edges={
        "the models disagree on every item": (_WRONG_A, 1 - _WRONG_A, 800),
        "one model is never wrong": (_WRONG_A, 0 * _WRONG_A, 400),
    },
    mistakes=[
        Mistake(
            "You return d². Take its square root.",
            lambda wrong_a, wrong_b, n: detectable_difference(wrong_a, wrong_b, n) ** 2,
        ),
        Mistake(
            "You use the number of disagreements. q is their share of the items.",
            lambda wrong_a, wrong_b, n: np.sqrt(8 * np.sum(wrong_a != wrong_b) / n),
        ),
        Mistake(
            "You also count the items that both get wrong. On those, the models agree.",
            lambda wrong_a, wrong_b, n: np.sqrt(8 * np.mean(wrong_a | wrong_b) / n),
        ),
        Mistake(
            "You use the difference between the error rates as q. Count the disagreements in "
            "both directions.",
            lambda wrong_a, wrong_b, n: np.sqrt(8 * abs(np.mean(wrong_a - wrong_b)) / n),
        ),
        Mistake(
            "You divide by the length of the arrays. Divide by `n`, the size of the new test.",
            lambda wrong_a, wrong_b, n: detectable_difference(wrong_a, wrong_b, len(wrong_a)),
        ),
        Mistake(
            "You return one standard error. The factor 8 is missing under the root.",
            lambda wrong_a, wrong_b, n: detectable_difference(wrong_a, wrong_b, 8 * n),
        ),
    ],
)


def rate_from_judge(rate: float, recall: float, false_positive_rate: float) -> float:
    return rate * recall + (1 - rate) * false_positive_rate


def _rate_and_judge(rng: Generator, size: int) -> Arguments:
    rate, recall, false_positive_rate = rng.integers([2, 60, 1], [45, 99, 30]) / 100
    return float(rate), float(recall), float(false_positive_rate)


RATE_FROM_JUDGE = Exercise(
    rate_from_judge,
    _rate_and_judge,
    example=(0.1, 0.8, 0.05),
    lesson="18",
    edges={
        "there is no spam": (0.0, 0.8, 0.05),
        "the judge is never wrong": (0.3, 1.0, 0.0),
    },
    mistakes=[
        Mistake(
            "You count only the spam that the judge finds. It also flags some good messages.",
            lambda rate, recall, false_positive_rate: rate * recall,
        ),
        Mistake(
            "You apply the false-positive rate to all messages. It applies to the good ones only.",
            lambda rate, recall, false_positive_rate: rate * recall + false_positive_rate,
        ),
        Mistake(
            "You count all the spam as flagged. The judge finds only a share `recall` of it.",
            lambda rate, recall, false_positive_rate: rate + (1 - rate) * false_positive_rate,
        ),
        Mistake(
            "You return the judge's bias. Return the share that it flags.",
            lambda rate, recall, false_positive_rate: (
                rate_from_judge(rate, recall, false_positive_rate) - rate
            ),
        ),
    ],
)

EXERCISES = [DETECTABLE_DIFFERENCE, RATE_FROM_JUDGE]

"""Lesson 07's "Your turn" exercise."""

import numpy as np
from numpy import ndarray
from numpy.random import Generator

from helpers.homework.model import Arguments, Exercise, Mistake


def mended_and_spoilt(y: ndarray, before: ndarray, after: ndarray) -> tuple[int, int]:
    changed = before != after
    return np.sum(changed & (after == y)), np.sum(changed & (before == y))


def _two_models(rng: Generator, size: int) -> Arguments:
    while True:
        y, before, after = rng.integers(0, 2, (3, 2 + 3 * size + rng.integers(3)))
        if all(mended_and_spoilt(y, before, after)):
            return y, before, after


MENDED_AND_SPOILT = Exercise(
    mended_and_spoilt,
    _two_models,
    lesson="07",
    example=(np.array([1, 1, 0, 0]), np.array([0, 0, 0, 1]), np.array([1, 1, 1, 1])),
    edges={
        "the two models agree": (np.array([1, 0, 1]), np.array([0, 0, 1]), np.array([0, 0, 1])),
        "nothing is spoilt": (np.array([1, 0, 1]), np.array([0, 1, 1]), np.array([1, 0, 1])),
    },
    mistakes=[
        Mistake(
            "Your two counts have changed places. The mended mails come first.",
            lambda y, before, after: mended_and_spoilt(y, after, before),
        ),
        Mistake(
            "Those are all the mistakes of each model. Leave out the mails that both get wrong.",
            lambda y, before, after: (np.sum(before != y), np.sum(after != y)),
        ),
        Mistake(
            "You count the predictions that went up and down. Compare them with y.",
            lambda y, before, after: (np.sum(after > before), np.sum(after < before)),
        ),
        Mistake(
            "You count the new model's right and wrong mails, also those that did not change.",
            lambda y, before, after: (np.sum(after == y), np.sum(after != y)),
        ),
        Mistake(
            "Those are shares of the mail. Return counts.",
            lambda y, before, after: np.divide(mended_and_spoilt(y, before, after), len(y)),
        ),
    ],
)

EXERCISES = [MENDED_AND_SPOILT]

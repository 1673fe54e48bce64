"""Lesson 08: two relatives of recall and F1."""

import numpy as np
from numpy import array, ndarray
from numpy.random import Generator

from helpers.homework.model import Arguments, Exercise, Mistake


def specificity(y: ndarray, predicted: ndarray) -> float:
    return np.mean(predicted[y == 0] == 0)


def _four_outcomes(rng: Generator, size: int) -> Arguments:
    outcomes = rng.permutation(np.repeat(range(4), rng.integers(1, 3 * size + 1, 4)))
    return outcomes // 2, outcomes % 2


SPECIFICITY = Exercise(
    specificity,
    _four_outcomes,
    example=(array([1, 0, 0, 0]), array([1, 1, 0, 0])),
    lesson="08",
    edges={
        "nothing is flagged": (array([1, 0, 0]), array([0, 0, 0])),
        "everything is flagged": (array([1, 0, 0]), array([1, 1, 1])),
    },
    mistakes=[
        Mistake(
            "That is the share of negatives that are flagged. Count those that are not.",
            lambda y, predicted: 1 - specificity(y, predicted),
        ),
        Mistake(
            "You divide by the rows that are not flagged, TN + FN. The negative rows are TN + FP.",
            lambda y, predicted: specificity(predicted, y),
        ),
        Mistake(
            "That is recall, which is about the positive rows. Use the negative ones.",
            lambda y, predicted: specificity(1 - y, 1 - predicted),
        ),
        Mistake(
            "You divide by the number of all rows. Divide by the number of negative rows.",
            lambda y, predicted: np.mean((y == 0) & (predicted == 0)),
        ),
    ],
)


def f_beta(tp: int, fp: int, fn: int, beta: float) -> float:
    return (1 + beta**2) * tp / ((1 + beta**2) * tp + fp + beta**2 * fn)


def _counts_and_beta(rng: Generator, size: int) -> Arguments:
    counts = rng.choice(np.arange(1, 6 * size), 3, replace=False).tolist()
    return *counts, float(rng.choice([0.5, 2, 3]))


def _from_rates(tp: int, fp: int, fn: int, beta: float) -> float:
    return (1 + beta**2) / ((tp + fp) / tp + beta**2 * (tp + fn) / tp)


F_BETA = Exercise(
    f_beta,
    _counts_and_beta,
    example=(1, 0, 1, 2),
    lesson="08",
    edges={
        "nothing is flagged": (0, 0, 3, 2),
        "only negatives are flagged": (0, 2, 3, 2),
        "there is no mistake": (3, 0, 0, 2),
    },
    mistakes=[
        Mistake(
            "The weight beta² is on the false alarms. It belongs to recall, so to the misses.",
            lambda tp, fp, fn, beta: f_beta(tp, fn, fp, beta),
        ),
        Mistake(
            "You use beta where beta² belongs.",
            lambda tp, fp, fn, beta: f_beta(tp, fp, fn, beta**0.5),
        ),
        Mistake("That is F1, whatever beta is.", lambda tp, fp, fn, beta: f_beta(tp, fp, fn, 1)),
        Mistake(
            "You divide by zero when TP is 0. Rearrange the formula into one fraction of counts.",
            _from_rates,
        ),
    ],
)

EXERCISES = [SPECIFICITY, F_BETA]

"""Lesson 09: the threshold for a recall target."""

from collections.abc import Callable
from functools import partial

import numpy as np
from numpy import array, ndarray
from numpy.random import Generator

from _scores import close_scores, scored_rows, tied_scores, wide_scores
from helpers.homework.model import Arguments, Exercise, Mistake


def threshold_at_recall(y: ndarray, scores: ndarray, target: float) -> float:
    return max(t for t in scores if np.mean(scores[y == 1] >= t) >= target)


def _with_target(rows: Callable[..., Arguments], rng: Generator, size: int) -> Arguments:
    return *rows(rng, size), float(rng.choice([0.35, 0.45, 0.55, 0.65, 0.85]))


Y, SCORES = array([0, 0, 1, 0, 1, 1, 0, 1]), np.arange(1, 9) / 10

THRESHOLD_AT_RECALL = Exercise(
    threshold_at_recall,
    partial(_with_target, scored_rows),
    example=(Y, SCORES, 0.75),
    lesson="09",
    edges={
        "the target is 1": (1 - Y, SCORES, 1.0),
        "one positive is enough": (Y, SCORES, 0.1),
        "scores are tied": partial(_with_target, tied_scores),
        "scores lie outside 0 to 1": partial(_with_target, wide_scores),
        "scores are very close together": partial(_with_target, close_scores),
    },
    mistakes=[
        Mistake(
            "That is the lowest threshold, which flags everything. Take the highest that will do.",
            lambda y, s, target: s.min(),
        ),
        Mistake(
            "You ask for a recall above the target. A recall equal to it is enough.",
            lambda y, s, target: threshold_at_recall(y, s, target + 1e-9),
        ),
        Mistake(
            "You do not flag a score equal to the threshold. Use >= and not >.",
            lambda y, s, target: max(t for t in s if np.mean(s[y == 1] > t) >= target),
        ),
        Mistake(
            "You count the share of all rows that are flagged. Recall counts only the positives.",
            lambda y, s, target: threshold_at_recall(np.ones_like(y), s, target),
        ),
        Mistake(
            "That is a quantile, which may lie between two scores. Return one of the scores.",
            lambda y, s, target: np.quantile(s[y == 1], 1 - target),
        ),
    ],
)

EXERCISES = [THRESHOLD_AT_RECALL]

"""The exercises of exam.ipynb: one of the course's, and one that students have never seen."""

import numpy as np

from helpers.homework.catalogue import course_exercise
from helpers.homework.model import Arguments, Exercise, Mistake


def clearance_rate(y: np.ndarray, scores: np.ndarray, threshold: float) -> float:
    cleared = scores < threshold
    return np.mean(y[cleared] == 0) if cleared.any() else 1.0


def generate(rng: np.random.Generator, size: int) -> Arguments:
    scores = rng.permutation(6 * size) * 2
    return rng.permutation(len(scores)) % 2, scores, int(2 * rng.integers(len(scores) - 1) + 1)


EXERCISES = [
    course_exercise("triage"),
    Exercise(
        clearance_rate,
        generate,
        example=(np.array([0, 1, 0, 1]), np.array([1, 2, 3, 8]), 5),
        edges={
            "a score is at the threshold": (np.array([0, 1]), np.array([1, 5]), 5),
            "nobody is cleared": (np.array([0, 1]), np.array([6, 7]), 5),
        },
        mistakes=[
            Mistake(
                "You divided by all the negatives, which gives the specificity.",
                lambda y, scores, threshold: np.mean(scores[y == 0] < threshold),
            ),
        ],
        lesson="08",
    ),
]

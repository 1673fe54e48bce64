"""Lesson 19's "Your turn": the F1 of a classifier at another prevalence."""

from numpy.random import Generator

from helpers.homework.model import Arguments, Exercise, Mistake


def f1_in_use(recall: float, false_positive_rate: float, prevalence: float) -> float:
    false_positives = (1 - prevalence) * false_positive_rate
    return 2 * prevalence * recall / (prevalence * (1 + recall) + false_positives)


def _rates(rng: Generator, size: int) -> Arguments:
    recall, rate, prevalence = rng.integers([50, 2, 2], [96, 30, 40]) / 100
    return float(recall), float(rate), float(prevalence)


F1_IN_USE = Exercise(
    f1_in_use,
    _rates,
    example=(0.8, 0.2, 0.1),
    lesson="19",
    edges={"nothing is flagged": (0.0, 0.0, 0.1), "every row is flagged": (1.0, 1.0, 0.25)},
    mistakes=[
        Mistake(
            "This is the F1 when half of the rows are positive. Use `prevalence`.",
            lambda recall, rate, prevalence: f1_in_use(recall, rate, 0.5),
        ),
        Mistake(
            "Only negatives can be false positives. Multiply their rate by 1 − prevalence.",
            lambda recall, rate, prevalence: f1_in_use(recall, rate / (1 - prevalence), prevalence),
        ),
        Mistake(
            "Your result is half of F1. The numerator is 2 TP.",
            lambda recall, rate, prevalence: f1_in_use(recall, rate, prevalence) / 2,
        ),
    ],
)

EXERCISES = [F1_IN_USE]

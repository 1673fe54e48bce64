"""Lesson 10: expected costs, and a probability at another prevalence."""

import numpy as np
from numpy import array, ndarray
from numpy.random import Generator

from _scores import COSTS_SWAPPED
from helpers.homework.model import Arguments, Exercise, Mistake


def least_expected_cost(q: ndarray, cost_fp: float, cost_fn: float) -> float:
    return np.minimum((1 - q) * cost_fp, q * cost_fn).mean()


def _probabilities_and_costs(rng: Generator, size: int) -> Arguments:
    costs = rng.choice(np.arange(1, 10), 2, replace=False).tolist()
    return rng.integers(1, 10, 2 * size) / 10, *costs


LEAST_EXPECTED_COST = Exercise(
    least_expected_cost,
    _probabilities_and_costs,
    example=(array([0.1, 0.8]), 5, 2),
    lesson="10",
    edges={
        "a probability is 0 or 1": (array([0.0, 0.5, 1.0]), 1, 9),
        "both actions cost the same": (array([0.25]), 1, 3),
    },
    mistakes=[
        Mistake(COSTS_SWAPPED, lambda q, fp, fn: least_expected_cost(q, fn, fp)),
        Mistake(
            "You flag from 0.5 up. The cheaper action depends on the two costs.",
            lambda q, fp, fn: np.where(q >= 0.5, (1 - q) * fp, q * fn).mean(),
        ),
        Mistake(
            "You give all rows the same action. Choose for each row, as np.minimum can.",
            lambda q, fp, fn: min(np.mean(1 - q) * fp, np.mean(q) * fn),
        ),
        Mistake(
            "You add the costs of both actions. A row pays only for the one that it gets.",
            lambda q, fp, fn: np.mean((1 - q) * fp + q * fn),
        ),
    ],
)


def _odds(p: float) -> float:
    return p / (1 - p)


def _probability(odds: float) -> float:
    return odds / (1 + odds)


def at_new_prevalence(q: float, old: float, new: float) -> float:
    return _probability(_odds(q) * _odds(new) / _odds(old))


def _three_shares(rng: Generator, size: int) -> Arguments:
    steps = 10 * size
    return tuple(round((1 + int(k)) / steps, 2) for k in rng.choice(steps - 1, 3, replace=False))


AT_NEW_PREVALENCE = Exercise(
    at_new_prevalence,
    _three_shares,
    example=(0.5, 0.2, 0.5),
    lesson="10",
    edges={
        "the prevalence does not change": (0.3, 0.1, 0.1),
        "positives become very rare": (0.9, 0.5, 0.001),
    },
    mistakes=[
        Mistake(
            "Those are the new odds. Turn them back into a probability.",
            lambda q, old, new: _odds(at_new_prevalence(q, old, new)),
        ),
        Mistake(
            "`old` and `new` have changed places.",
            lambda q, old, new: at_new_prevalence(q, new, old),
        ),
        Mistake(
            "You scale the probability itself, which can then pass 1. Scale its odds.",
            lambda q, old, new: q * new / old,
        ),
        Mistake(
            "You allow for the change in the positives only. The share of negatives changes too.",
            lambda q, old, new: _probability(_odds(q) * new / old),
        ),
    ],
)

EXERCISES = [LEAST_EXPECTED_COST, AT_NEW_PREVALENCE]

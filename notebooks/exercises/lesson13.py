"""Lesson 13's "Your turn": when a group enters, and which groups are broken up."""

from collections.abc import Callable

import numpy as np
from numpy import ndarray
from numpy.linalg import norm
from numpy.random import Generator

from _groups import ROOT_FORGOTTEN, SIZE_FOR_ROOT, labels, members
from helpers.homework.model import Arguments, Exercise, Mistake


def entry_penalty(z: ndarray) -> float:
    return 2 * norm(z) / np.sqrt(len(z))


ENTRY_PENALTY = Exercise(
    entry_penalty,
    lambda rng, size: (rng.choice([-4.0, -3, -1, 1, 2, 3], 1 + size),),
    example=(np.array([3.0, 0, -4, 0]),),
    lesson="13",
    edges={"the group has one column": (np.array([-3.0]),), "z is all zeros": (np.zeros(2),)},
    mistakes=[
        Mistake(ROOT_FORGOTTEN, lambda z: 2 * norm(z)),
        Mistake(SIZE_FOR_ROOT, lambda z: 2 * norm(z) / len(z)),
        Mistake(
            "Your λ is half as large as it should be. The cut is λ√p_l / 2.",
            lambda z: entry_penalty(z) / 2,
        ),
        Mistake(
            "You multiply by √p_l. Set the cut equal to the length of z, and solve for λ.",
            lambda z: entry_penalty(z) * len(z),
        ),
    ],
)


def groups_kept_in_part(beta: ndarray, groups: ndarray) -> set[str]:
    parts = {label: beta[cols] for label, cols in members(groups.tolist()).items()}
    return {label for label, part in parts.items() if part.any() and not part.all()}


def _sparse_coefficients(rng: Generator, size: int) -> Arguments:
    while True:
        groups = np.array(labels(rng, size + 1))
        beta = rng.choice([0.0, 0, -2, 1, 3], len(groups))
        if groups_kept_in_part(beta, groups):
            return beta, groups


def _groups_where(holds: Callable[[ndarray], object]) -> Callable[..., set[str]]:
    return lambda beta, groups: {label for label in groups if holds(beta[groups == label])}


GROUPS_KEPT_IN_PART = Exercise(
    groups_kept_in_part,
    _sparse_coefficients,
    example=(np.array([0.0, -2, 0, 0, 1]), np.array(list("aabbc"))),
    lesson="13",
    edges={
        "no group is kept in part": (np.array([0.0, 0, 1, 2]), np.array(list("aabb"))),
        "a group's coefficients add up to 0": (np.array([1.0, -1, 0]), np.array(list("aaa"))),
    },
    mistakes=[
        Mistake("You also list groups that are kept whole.", _groups_where(np.any)),
        Mistake("You also list groups that are all zeros.", _groups_where(lambda b: not b.all())),
        Mistake(
            "You count only positive coefficients as kept. A negative one is kept too.",
            _groups_where(lambda b: (b > 0).any() and (b == 0).any()),
        ),
    ],
)

EXERCISES = [ENTRY_PENALTY, GROUPS_KEPT_IN_PART]

"""Lesson 17's "Your turn": the Bonferroni correction, and a range's coverage in each group."""

import numpy as np
from numpy import ndarray
from numpy.random import Generator

from helpers.homework.model import Arguments, Exercise, Mistake


def suspect_groups(p_values: ndarray, level: float) -> ndarray:
    return np.flatnonzero(p_values <= level / len(p_values))


def _p_values_and_level(rng: Generator, size: int) -> Arguments:
    count, level = 3 + size, float(rng.choice([0.01, 0.05, 0.1]))
    near_the_limit = level / count * np.array([0.93, 1.07])
    others = level * 10 ** rng.uniform(-2, 1, size=count - 2)
    return rng.permutation(np.append(near_the_limit, others)).round(6), level


SUSPECT_GROUPS = Exercise(
    suspect_groups,
    _p_values_and_level,
    example=(np.array([0.03, 0.001, 0.4, 0.01]), 0.05),
    lesson="17",
    edges={
        "a p-value equals the corrected limit": (np.array([0.5, 0.0625, 0.75, 0.125]), 0.25),
        "no group raises an alarm": (np.array([0.04, 0.3, 0.6]), 0.05),
        "there is only one group": (np.array([0.04]), 0.05),
    },
    mistakes=[
        Mistake(
            "You compare with the level itself. Divide it by the number of groups first.",
            lambda p_values, level: np.flatnonzero(p_values <= level),
        ),
        Mistake(
            "You multiply the level by the number of groups. The limit must get stricter: divide.",
            lambda p_values, level: np.flatnonzero(p_values <= level * len(p_values)),
        ),
        Mistake(
            "You leave out a p-value that equals the corrected limit. Use <=.",
            lambda p_values, level: np.flatnonzero(p_values < level / len(p_values)),
        ),
        Mistake(
            "You return the groups above the limit. A small p-value raises the alarm.",
            lambda p_values, level: np.flatnonzero(p_values > level / len(p_values)),
        ),
        Mistake(
            "You return True or False for every group. Return the positions of the True ones.",
            lambda p_values, level: p_values <= level / len(p_values),
        ),
        Mistake(
            "Your answer is for a level of 0.05, whatever `level` is.",
            lambda p_values, level: suspect_groups(p_values, 0.05),
        ),
    ],
)


def _share_in_each(hits: ndarray, group: ndarray) -> ndarray:
    return np.bincount(group, hits) / np.bincount(group)


def coverage_by_group(y: ndarray, predicted: ndarray, width: float, group: ndarray) -> ndarray:
    return _share_in_each(np.abs(y - predicted) <= width, group)


def _rows_in_groups(rng: Generator, size: int) -> Arguments:
    count = int(rng.integers(2, 4))
    group = rng.permutation(np.append(np.arange(count), rng.integers(count, size=3 + 2 * size)))
    y = rng.integers(10, 50, size=len(group))
    return y, y + rng.integers(-7, 8, size=len(group)), int(rng.integers(2, 5)) + 0.5, group


_Y, _PREDICTED = np.array([10, 20, 30, 40]), np.array([11, 25, 29, 38])
_GROUP = np.array([0, 0, 1, 1])

COVERAGE_BY_GROUP = Exercise(
    coverage_by_group,
    _rows_in_groups,
    example=(_Y, _PREDICTED, 3, _GROUP),
    lesson="17",
    edges={
        "a y is on the boundary of its range": (_Y, _PREDICTED, 2, _GROUP),
        "a group has no row inside": (_Y, _PREDICTED, 3, np.array([0, 1, 0, 0])),
        "there is only one group": (_Y, _PREDICTED, 3, np.array([0, 0, 0, 0])),
    },
    mistakes=[
        Mistake(
            "You count a y far below the prediction as inside. Take the absolute error.",
            lambda y, predicted, width, group: _share_in_each(y - predicted <= width, group),
        ),
        Mistake(
            "You count a y far above the prediction as inside. Take the absolute error.",
            lambda y, predicted, width, group: _share_in_each(predicted - y <= width, group),
        ),
        Mistake(
            "You leave out a y on the boundary of its range. Use <=.",
            lambda y, predicted, width, group: _share_in_each(abs(y - predicted) < width, group),
        ),
        Mistake(
            "You halve `width`. The range reaches the whole `width` to each side.",
            lambda y, predicted, width, group: coverage_by_group(y, predicted, width / 2, group),
        ),
        Mistake(
            "You return the share outside the range. Coverage is the share inside.",
            lambda y, predicted, width, group: 1 - coverage_by_group(y, predicted, width, group),
        ),
        Mistake(
            "You divide by the number of all rows. Divide by the number in that group.",
            lambda y, predicted, width, group: (
                np.bincount(group, abs(y - predicted) <= width) / len(y)
            ),
        ),
    ],
)

EXERCISES = [SUSPECT_GROUPS, COVERAGE_BY_GROUP]

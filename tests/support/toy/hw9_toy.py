"""The exercises of hw9_toy.json, a master that is named so that nbval leaves it alone."""

import numpy as np

from helpers.homework.model import Exercise, Mistake


def double(x):
    return 2 * x


def add_up(x):
    return x.sum()


def numbers(rng, size):
    return (rng.normal(size=size + 1),)


EXERCISES = [
    Exercise(double, numbers, mistakes=[Mistake("You squared it.", lambda x: x**2)], lesson="02"),
    Exercise(add_up, numbers, edges={"there are no numbers": (np.array([]),)}),
]

"""The three names that a notebook uses to try its exercises. No exercise is defined here."""

from helpers.homework.notebook import check, experiment, require

__all__ = ["check", "experiment", "require"]

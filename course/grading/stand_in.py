"""What student code finds in place of `helpers.homework`, which holds the references."""

from contextlib import nullcontext as experiment

__all__ = ["check", "experiment", "require"]


def check(function: object) -> None:
    """Do nothing: answers are judged outside the sandbox."""


require = check

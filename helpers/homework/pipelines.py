"""Refuse a student's pipeline, with the reason, where fitting it would raise an obscure error."""

from typing import Any

from helpers.homework.calling import Unusable
from helpers.language import later

_NO_MODEL = later("It did not return a model. Return the pipeline itself.")
_A_CLASS = later("A step is a class, not an object. Write StandardScaler(), with the brackets.")
_TWICE = later("One object is two of the steps, so its second fit erases its first. Make two.")
_FITTED = later("The pipeline is already fitted. Make new steps each time, and do not call `fit`.")


def usable(model: Any, must_be_unfitted: bool = False) -> Any:
    """Return `model`, or raise `Unusable`."""
    steps = _steps(model)
    if not hasattr(model, "fit"):
        raise Unusable(_NO_MODEL)
    if any(isinstance(step, type) for step in steps):
        raise Unusable(_A_CLASS)
    if len(set(map(id, steps))) < len(steps):
        raise Unusable(_TWICE)
    if must_be_unfitted and hasattr(model, "n_features_in_"):
        raise Unusable(_FITTED)
    return model


def _steps(model: Any) -> list[Any]:
    if not hasattr(model, "steps"):
        return [model] if hasattr(model, "fit") else []
    return [inner for _, step in model.steps for inner in _steps(step)]

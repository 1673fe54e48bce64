"""Judge by recorded answers, for an instructor's exercise whose reference students do not get."""

from typing import Any

import numpy as np

from helpers.homework.calling import Outcome, from_source
from helpers.homework.model import Exercise
from helpers.homework.verdicts import AnswerKey

RECORDING_FORMAT = 1


class RecordedKey(AnswerKey):
    """An answer key as `course assign` wrote it down."""

    def __init__(self, name: str, fields: dict[str, Any]) -> None:
        self.name, self.parameters = name, fields["parameters"]
        self.cases, self.expected = (eval(fields[key], {"np": np}) for key in ("cases", "expected"))
        self.edges, self.probe = fields["edges"], fields["probe"]
        self.mistakes = [
            (hint, [Outcome(**o) for o in known].__getitem__) for hint, known in fields["mistakes"]
        ]
        self.exercise = Exercise(
            _withheld,
            _withheld,
            tolerance=fields["tolerance"],
            example=self.cases[0] if fields["has_example"] else None,
            rules={rule: from_source(source) for rule, source in fields["rules"].items()},
            **{key: from_source(fields[key]) for key in ("essence", "probe") if fields[key]},  # type: ignore[arg-type]
        )


def _withheld(*arguments: object) -> Any:
    raise NotImplementedError

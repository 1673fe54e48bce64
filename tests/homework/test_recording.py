"""A new recording of format 1 must open in every release that reads that format."""

import json

from course.teaching.checks_file import record
from helpers.homework.model import Exercise, Mistake

FIELDS_IN_0_2_0 = {"value", "error", "line", "unusable", "changed", "attempted", "printed"}


def test_a_mistakes_outcomes_have_no_field_that_0_2_0_lacks():
    def both_signs(x):
        return x, -x

    swapped = Mistake("Swapped.", lambda x: (-x, x))
    recording = json.loads(record([Exercise(both_signs, lambda rng, n: (n,), mistakes=[swapped])]))
    ((_, outcomes),) = recording["exercises"]["both_signs"]["mistakes"]
    assert recording["format"] == 1
    assert outcomes[0]["value"] == [-1, 1]
    assert set().union(*outcomes) <= FIELDS_IN_0_2_0

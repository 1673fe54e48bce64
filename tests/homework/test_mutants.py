"""`check`'s inputs reject every small change to a reference, unless it changes no answer.

equivalent_mutants/hw1.toml lists those of hw1.py, by exercise, each with why it is still right.
"""

import tomllib
from dataclasses import replace
from pathlib import Path

import pytest

from helpers.homework.verdicts import AnswerKey
from support.homework import EXERCISE_FILES, EXERCISES, answer_key
from support.mutants import survivors


def equivalent(file, name):
    path = Path(__file__).with_name("equivalent_mutants") / f"{file}.toml"
    return tomllib.loads(path.read_text(encoding="utf-8")).get(name, {}) if path.exists() else {}


@pytest.mark.parametrize(
    ("file", "name"), [(file, each.name) for file, some in EXERCISE_FILES.items() for each in some]
)
def test_only_equivalent_mutants_survive(file, name):
    count, alive = survivors(answer_key(name))
    assert count > len(alive)
    assert alive == set(equivalent(file, name))


def test_inputs_that_miss_an_edge_leave_a_mutant_alive():
    exercise = EXERCISES["clip_and_scale"]
    one_input = exercise.ordinary_cases(0)[0][0]
    weak = replace(exercise, generate=lambda *_: (one_input, one_input * 0), example=None, edges={})
    assert [each for each in survivors(AnswerKey(weak))[1] if "max" in each]

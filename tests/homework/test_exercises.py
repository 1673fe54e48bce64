"""Every exercise gives its marks to right answers only, and knows its mistakes."""

import doctest
import inspect
import json
from dataclasses import asdict

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from helpers.homework.calling import Outcome, call_on, plain
from helpers.homework.forms import agree, conform
from helpers.homework.notebook import REQUIRE_SEED
from helpers.homework.verdicts import CHECK_SEED
from support.homework import (
    EXERCISE_FILES,
    EXERCISES,
    GRADED,
    answer_key,
    answers,
    every_assignment,
    every_exercise,
    every_graded_exercise,
    master,
    template,
    verdict,
)
from support.notebooks import cells

PLAIN = {name: exercise for name, exercise in EXERCISES.items() if exercise.probe is None}
every_plain_exercise = pytest.mark.parametrize("exercise", PLAIN.values(), ids=PLAIN)


@every_assignment
def test_an_assignment_has_the_promised_parts(assignment):
    points = [exercise.points for exercise in assignment.exercises]
    assert sum(points) + sum(assignment.questions.values()) == 20
    assert assignment.questions
    if assignment.name.startswith("hw"):
        assert (len(points), len(assignment.questions)) == (5, 2)
        assert points == sorted(points)


@every_exercise
def test_an_exercise_has_its_edges_mistakes_and_lesson(exercise):
    assert exercise.edges
    assert exercise.lesson.isdecimal()
    assert len({mistake.hint for mistake in exercise.mistakes}) >= 2
    assert exercise.rules or exercise.essence is None, "a rule says what a wrong answer broke"


def is_increasing(value):
    is_flat = isinstance(value, list | np.ndarray) and all(map(np.isscalar, value))
    return list(value) == sorted(value) if is_flat else None


@every_exercise
def test_an_edge_that_breaks_the_ordinary_order_says_so(exercise):
    """Otherwise an answer that sorts is told that the edge's other trait is to blame."""
    for place, values in enumerate(zip(*exercise.ordinary_cases(CHECK_SEED), strict=False)):
        if all(map(is_increasing, values)):
            for name, case in exercise.edge_cases():
                assert is_increasing(case[place]) is not False or "order" in name


def test_no_two_exercises_share_a_name():
    assert len(EXERCISES) == sum(map(len, EXERCISE_FILES.values()))


@every_exercise
def test_inputs_are_plain_data_and_follow_the_seed(exercise):
    first, again, other = (json.dumps(plain(exercise.cases(seed))) for seed in (5, 5, 6))
    assert first == again != other


@every_graded_exercise
def test_the_masters_solution_takes_the_references_arguments(exercise):
    solution = answers(master)[exercise.name]
    assert list(inspect.signature(solution).parameters) == list(
        inspect.signature(exercise.reference).parameters
    )


@every_assignment
def test_each_hidden_test_finds_the_templates_function_not_attempted(assignment):
    code = cells(master(assignment), "code")
    tests = {cell.metadata.get("nbgrader", {}).get("grade_id"): cell.source for cell in code}
    for exercise in assignment.exercises:
        hidden = tests[f"test_{exercise.name}"].partition("BEGIN HIDDEN TESTS")[2]
        with pytest.raises(AssertionError, match=f"^{exercise.name}: not attempted"):
            exec(hidden, {exercise.name: answers(template)[exercise.name]})


@every_plain_exercise
def test_a_table_of_the_answers_that_check_shows_earns_nothing(exercise):
    key = answer_key(exercise.name)
    table = {repr(plain(case)): value for case, value in zip(key.cases, key.expected, strict=True)}

    def look_up(*arguments):
        return table.get(repr(plain(arguments)), key.expected[0])

    assert verdict(exercise.name, look_up, CHECK_SEED).passed
    assert not verdict(exercise.name, look_up, REQUIRE_SEED).passed


@pytest.mark.slow
@every_exercise
def test_each_known_mistake_fails_and_draws_its_own_hint(exercise):
    key = answer_key(exercise.name)
    for hint, known in key.mistakes:
        outcomes = [known(index) for index in range(len(key.cases))]
        assert key.judge(outcomes).cause.startswith(hint)


def as_numpy(value):
    if isinstance(value, dict):
        return {np.str_(key): as_numpy(part) for key, part in value.items()}
    if isinstance(value, set):
        return np.array(sorted(value, reverse=True))
    if isinstance(value, tuple) and any(np.ndim(part) for part in value):
        return [as_numpy(part) for part in value]
    array = np.array(value)
    return (array if array.dtype.kind == "U" else array.astype(float))[()]


def as_pandas(value):
    if isinstance(value, dict):
        return pd.Series(value).sort_index(ascending=False)
    if isinstance(value, set):
        return pd.Index(sorted(value))
    if isinstance(value, tuple) and any(np.ndim(part) for part in value):
        return tuple(map(as_pandas, value))
    if np.ndim(value) == 0:
        return np.array(value)
    table = pd.DataFrame if np.ndim(value) == 2 else pd.Series
    return table(value, index=range(len(value), 0, -1))


def kind_of(value):
    if isinstance(value, tuple | dict):
        parts = value.values() if isinstance(value, dict) else value
        return type(value), frozenset(map(kind_of, parts))
    return np.ndim(value), np.asarray(value).dtype.kind


@pytest.mark.parametrize("form", [plain, as_numpy, as_pandas])
def test_any_form_of_each_kind_of_answer_passes_also_through_json(form):
    keys = {kind_of(answer_key(name).expected[0]): answer_key(name) for name in PLAIN}
    for key in keys.values():
        outcomes = call_on(form, [*zip(key.expected)])
        received = [json.loads(json.dumps(asdict(outcome))) for outcome in outcomes]
        result = key.judge([Outcome(fields["value"]) for fields in received])
        assert result.passed, result.message


def recording(function, calls):
    def record(*arguments, **named):
        calls.append(plain(inspect.signature(function).bind(*arguments, **named).args))
        return function(*arguments, **named)

    return record


@every_assignment
def test_worked_examples_are_true(assignment):
    prose = "\n\n".join(cell.source for cell in cells(template(assignment), "markdown"))
    names = [exercise.name for exercise in assignment.exercises if exercise.name in PLAIN]
    namespace, calls = {"np": np}, {name: [] for name in names}
    namespace |= {name: recording(GRADED[name].reference, calls[name]) for name in names}
    for example in doctest.DocTestParser().get_examples(prose.replace("```\n", "\n")):
        if not example.want:
            exec(example.source, namespace)
            continue
        name = example.source.partition("(")[0]
        result = eval(example.source, namespace)
        stated = conform(plain(eval(example.want)), result)
        if name == "orthonormal_groups":  # the signs of a basis are free
            stated, result = stated @ stated.T, result @ result.T
        assert agree(stated, result, tolerance=1e-4), example.source
    for name in names:
        assert plain(GRADED[name].example) in calls[name], f"`check` must try {name}'s example"


LEAVES = st.none() | st.booleans() | st.integers() | st.floats() | st.text("ab", max_size=2)
ANYTHING = st.recursive(
    LEAVES | st.just(10**400),
    lambda inner: st.lists(inner, max_size=5) | st.dictionaries(st.text("ab", max_size=1), inner),
    max_leaves=8,
)


@settings(derandomize=True, max_examples=10, deadline=None, database=None)
@given(ANYTHING)
def test_any_returned_data_gets_a_verdict(value):
    for name in EXERCISES:
        key = answer_key(name)
        assert key.judge([Outcome(value)] * len(key.cases)).message.startswith(f"{name}: ")


def test_two_edges_that_only_fail_together_are_tried_together():
    def cheapest_threshold(*given):
        best = EXERCISES["cheapest_threshold"].reference(*given)
        return best if best < np.inf else 1.0

    def shorten_groups(z, groups, lam):
        lengths = np.array([np.linalg.norm(z[groups == each]) for each in groups])
        cuts = lam * np.sqrt([np.sum(groups == each) for each in groups]) / 2
        return z * np.maximum(0, 1 - cuts / lengths)

    for answer in (cheapest_threshold, shorten_groups):
        assert verdict(answer.__name__, answer).fails_only_edges

"""What `check` can say of a wrong answer that no known mistake matches."""

import numpy as np
import pytest

from helpers.homework import check
from helpers.homework.calling import uses
from helpers.homework.drawings import drawn_by, labels_of
from helpers.homework.model import Exercise, Mistake
from helpers.homework.verdicts import WIDTH, AnswerKey


def shares(x):
    return x / np.abs(x).sum()


def summary(x):
    return x.mean(), x.max()


def large(x):
    return set(np.flatnonzero(x > 0).tolist())


def numbers(rng, size):
    return (rng.normal(size=2 + 3 * size).round(2),)


def judge(reference, answer, **options):
    key = AnswerKey(Exercise(reference, numbers, **options))
    return key.judge(key.outcomes(answer), uses(answer))


@pytest.mark.parametrize(
    ("reference", "answer", "sentence"),
    [
        (shares, lambda x: shares(x).round(4), "rounded to 4 decimals. Do not round."),
        (shares, lambda x: -shares(x), "opposite sign"),
        (shares, lambda x: shares(x) / 2, "always 0.5 times"),
        (shares, lambda x: shares(x) + 1, "plus 1."),
        (shares, lambda x: shares(x) * len(x), "times len(x)"),
        (shares, lambda x: x, "times one number"),
        (shares, lambda x: shares(x) + x.max(), "plus one number"),
        (shares, lambda x: 100 * shares(x), "as a percentage would be"),
        (np.exp, lambda x: np.exp(-x), "1 divided by the right answer"),
        (shares, lambda x: np.sort(shares(x)), "another order"),
        (shares, lambda x: shares(x) * np.inf, "NaN or infinity"),
        (shares, lambda x: [0.5, *shares(x)[1:]], "Only your first entry"),
        (shares, lambda x: None if x[0] > 0 else shares(x), "It returned None where an array"),
        (summary, lambda x: summary(x)[::-1], "Parts 1 and 2 of your answer have changed places"),
        (summary, lambda x: (x.sum(), x.max()), "Part 2 of your answer is always right. Look at"),
        (summary, lambda x: (0, 0), "never uses its argument `x`"),
        (large, lambda x: large(x + 1), "all the right items, but sometimes more"),
    ],
)
def test_the_way_in_which_an_answer_differs_is_named(reference, answer, sentence):
    verdict = judge(reference, answer)
    assert sentence in verdict.cause
    assert max(map(len, verdict.message.splitlines())) <= WIDTH


def test_no_pattern_is_claimed_where_there_is_none():
    assert judge(shares, lambda x: np.sin(50 * x)).cause == "It returned a wrong answer."


def test_the_example_comes_first_and_a_lone_edge_is_named():
    options = {"example": (np.array([1.5, 2.5, 3.5, 4.5, 5.5, 6.5, 7.5]),)}
    options["edges"] = {"there is one number": (np.array([2.0]),)}
    assert "the task's example:\n    x = np.array([1.5," in judge(shares, abs, **options).message
    verdict = judge(shares, lambda x: shares(x) * (len(x) > 1), **options)
    assert verdict.fails_only_edges
    assert "it fails only when there is one number." in verdict.cause
    assert "right on 31 of 32 inputs" in verdict.message
    options["example"] = (np.array([3.0]),)
    assert judge(shares, lambda x: shares(x) * (len(x) > 1), **options).fails_only_edges


def test_an_edge_is_named_only_if_it_alone_parts_wrong_from_right():
    edges = {"there is one number": (np.array([2.0]),), "they are equal": (np.array([1.0, 1]),)}
    for answer in (lambda x: x, lambda x: shares(x) * (len(x) > 2)):
        message = judge(shares, answer, edges=edges).message
        assert "not yet" in message
        assert not [edge for edge in edges if edge in " ".join(message.split())]
    sometimes = {"it is short": lambda rng, size: (np.ones(size),)}
    assert "short" not in judge(shares, lambda x: shares(x) * (len(x) > 1), edges=sometimes).message


def test_a_known_mistake_is_recognised_though_it_is_written_to_part_at_an_edge():
    options = {"edges": {"all are 0": (np.zeros(2),)}, "mistakes": [Mistake("Use sizes.", np.sum)]}
    verdict = judge(lambda x: abs(x).sum(), lambda x: x.sum() if x.any() else 1, **options)
    assert verdict.cause == "Use sizes."


def test_a_known_mistake_of_another_shape_is_recognised_within_the_tolerance():
    options = {"tolerance": 1e-3, "mistakes": [Mistake("One part.", lambda x: (x, x[1:]))]}
    assert judge(shares, lambda x: (x + 1e-4, x[1:]), **options).cause == "One part."
    assert judge(shares, lambda x: (x + 1, x[1:]), **options).cause != "One part."


def test_a_broken_rule_is_quoted():
    rules = {"The sizes add up to 1.": lambda answer, x: np.isclose(np.abs(answer).sum(), 1)}
    assert judge(shares, lambda x: -shares(x), rules=rules).passed
    assert judge(shares, abs, rules=rules).cause == "It breaks this rule: The sizes add up to 1."


def test_an_error_comes_with_the_students_line_prints_and_warnings():
    def answer(x):
        print("about to divide")
        ratio = x / 0
        return np.reshape(ratio, 99)

    message = judge(shares, answer).message
    assert "this line:\n    return np.reshape(ratio, 99)\n" in message
    assert "    about to divide\n    RuntimeWarning: divide by zero" in message


def test_a_wrong_exercise_that_it_calls_is_named_first(capsys):
    notebook = {}
    exec("def clipped_errors(*given): ...\ndef nested_errors(*given): clipped_errors()", notebook)
    check(notebook["nested_errors"])
    assert capsys.readouterr().out.startswith("nested_errors: not yet. It calls `clipped_errors`")


def drawing(function, x):
    """It is given new axes."""
    from helpers.homework.drawings import drawn_by

    return drawn_by(lambda ax: function(ax, x))


def test_a_plot_is_judged_by_what_it_shows():
    import matplotlib.pyplot as plt

    def draw(ax, x):
        ax.plot(x, x**2)

    exercise = Exercise(
        draw,
        numbers,
        probe=drawing,
        rules={"It shows x².": lambda drawn, x: labels_of(drawn, x, x**2)},
    )
    key, figures = AnswerKey(exercise), plt.get_fignums()
    assert key.judge(key.outcomes(lambda ax, x: (plt.scatter(x, x * x), plt.show()))).passed
    assert "It shows x²." in key.judge(key.outcomes(lambda ax, x: ax.plot(x**2, x))).cause
    assert "no line or point" in key.judge(key.outcomes(lambda ax, x: plt.subplots())).cause
    assert drawn_by(lambda ax: ax.set_xlabel("size"))["xlabel"] == "size"
    named = drawn_by(lambda ax: (ax.plot([1, 2]), ax.hlines(3, 0, 1), ax.legend(["a", "b"])))
    assert labels_of(named, [0, 1], [1, 2]) == ["a"]
    assert labels_of(named, [0, 1], [3, 3])
    assert plt.get_fignums() == figures


def test_an_unwritten_function_does_not_run_the_reference():
    def unwritten(x):
        raise NotImplementedError

    assert not judge(lambda x: 1 / 0, unwritten).attempted

"""A plot whose labels have changed places fails, in English and in Chinese."""

from functools import cache
from unittest.mock import patch

import pytest

from helpers.homework.verdicts import AnswerKey
from support.homework import EXERCISES


@cache
def short_key(name):
    """The labels are the same on every input, so two ordinary inputs show as much as thirty."""
    with patch("helpers.homework.model.CASE_SIZES", (1, 4)):
        return AnswerKey(EXERCISES[name])


def verdict(name, function):
    key = short_key(name)
    return key.judge(key.outcomes(function))


def errors_labelled(train, cv):
    def draw_errors(ax, x, J_train, J_cv, target, xlabel):
        ax.plot(x, J_train, label=train)
        ax.plot(x, J_cv, label=cv)
        ax.plot(x[J_cv.argmin()], J_cv.min(), "k*")
        ax.axhline(target)
        ax.set(xlabel=xlabel, ylabel="J")
        ax.legend()

    return verdict("draw_errors", draw_errors)


def panels_labelled(left=("x", "y"), right=("x", "y")):
    def draw_both_curves(axes, precision, recall, fpr):
        axes[0].plot(fpr, recall)
        axes[1].plot(recall, precision)
        for ax, (xlabel, ylabel) in zip(axes, (left, right), strict=True):
            ax.set(xlabel=xlabel, ylabel=ylabel)

    return verdict("draw_both_curves", draw_both_curves)


@pytest.mark.parametrize(("train", "cv"), [("Training", "Validation"), ("训练误差", "验证误差")])
def test_training_and_validation_must_not_be_swapped(train, cv):
    assert errors_labelled(train, cv).passed
    swapped = errors_labelled(cv, train)
    assert not swapped.passed
    assert "names its own error" in " ".join(swapped.message.split())


@pytest.mark.parametrize(
    ("side", "labels"),
    [
        ("right", ("Recall", "Precision")),
        ("right", ("召回率", "精确率")),
        ("right", ("查全率", "查准率")),
        ("left", ("False-positive rate", "True-positive rate")),
        ("right", ("recall", "precision (true positives / flagged)")),
        ("left", ("假正例率", "真正例率")),
    ],
)
def test_the_labels_of_a_panel_must_not_be_swapped(side, labels):
    assert panels_labelled(**{side: labels}).passed
    swapped = panels_labelled(**{side: labels[::-1]})
    assert not swapped.passed
    assert "its own axis" in " ".join(swapped.message.split())


def test_a_missing_label_is_reported_by_a_rule_which_the_edition_translates():
    message = " ".join(panels_labelled(right=("recall", "")).message.split())
    assert "All four axes have a label." in message
    assert "y axis: no label" in message.partition("Yours shows:")[2]


def counts_labelled(*labels):
    def draw_mistakes(ax, Cs, *counts):
        for each, label in zip(counts, labels, strict=True):
            ax.plot(Cs, each, label=label)
        ax.set(xscale="log", xlabel="C", ylabel="count", ylim=(0, None))
        ax.legend()

    return verdict("draw_mistakes", draw_mistakes)


@pytest.mark.parametrize(
    "labels",
    [
        ("blocked", "missed"),
        ("Good messages blocked", "Spam not blocked"),
        ("good marked as spam", "spams let through"),
        ("false positives", "false negatives"),
        ("被拦截的正常短信", "未被拦截的垃圾短信"),
    ],
)
def test_the_two_kinds_of_mistake_must_not_be_swapped(labels):
    assert counts_labelled(*labels).passed
    assert "names its own count" in counts_labelled(*labels[::-1]).cause


def test_labels_in_words_that_check_does_not_know_pass():
    assert counts_labelled("bloqués", "manqués").passed


def test_what_was_drawn_stands_beside_what_was_asked():
    message = verdict("draw_choice", lambda ax, x, y, label: ax.plot(y, x, label=label)).message
    asked, drawn = message.split("Yours shows:")
    assert "'validation': (1, 100), (2, 60), (3, 90)" in asked
    assert "'validation': (100, 1), (60, 2), (90, 3)" in drawn
    assert ("logarithmic" in asked, "logarithmic" in drawn) == (True, False)


def test_a_plots_known_mistake_is_named_beside_a_second_fault():
    def draw_both_curves(axes, precision, recall, fpr):
        axes[0].plot(fpr, recall)
        axes[1].plot(precision, recall)

    assert "has recall on the x axis" in verdict("draw_both_curves", draw_both_curves).cause

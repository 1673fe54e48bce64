"""A plot whose labels have changed places fails, in English and in Chinese."""

import pytest

from support.homework import verdict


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
    assert "which curve is training" in " ".join(swapped.message.split())


@pytest.mark.parametrize(
    ("side", "labels"),
    [
        ("right", ("Recall", "Precision")),
        ("right", ("召回率", "精确率")),
        ("right", ("查全率", "查准率")),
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
    assert "right labels" not in message

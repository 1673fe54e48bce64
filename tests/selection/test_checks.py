import numpy as np
import pandas as pd
import pytest
from scipy import sparse

from helpers._checks import binary_labels, complete_column, finite_values, same_length, share


def test_same_length_counts_rows_of_every_container():
    assert same_length(a=sparse.eye(3), b=[1, 2, 3], c=pd.DataFrame({"x": range(3)}), d=None) == 3


@pytest.mark.parametrize(
    ("labels", "pos_label"),
    [
        ([0, 1, 0], None),
        ([-1.0, 1.0, -1.0], None),
        ([False, True, False], None),
        ([1, 0, 1], 0),
        (pd.Series(["ham", "spam", "ham"], dtype="category"), "spam"),
        (pd.Series([0, 1, 0], dtype="Int64"), None),
    ],
)
def test_binary_labels_marks_the_positive_class(labels, pos_label):
    assert binary_labels("y", labels, pos_label).tolist() == [False, True, False]


def test_share_allows_one_only_when_asked():
    assert share("p", np.int64(1), allow_one=True) == 1


@pytest.mark.parametrize("value", [0, 1, 20, -0.1, np.nan, "0.2", True, None])
def test_share_refuses(value):
    with pytest.raises(ValueError, match="size must be a share above 0 and below 1"):
        share("size", value)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: same_length(X=[1, 2], y=[1]), "X has 2, y has 1"),
        (lambda: same_length(X=[], y=[]), "X is empty"),
        (lambda: same_length(X=[1], groups="patient"), "groups must be an array"),
        (lambda: finite_values("s", [1, np.nan]), "s has missing .* first in row 1"),
        (lambda: finite_values("s", [np.inf]), "s has infinite"),
        (lambda: finite_values("s", ["high"]), "s must hold only numbers"),
        (lambda: finite_values("s", [[1, 2]]), r"s must be 1-dimensional.*\(1, 2\)"),
        (lambda: complete_column("y", ["spam", np.nan]), "y has missing"),
        (lambda: complete_column("y", np.ones((3, 1))), r"y must be 1-dimensional.*\(3, 1\)"),
        (lambda: binary_labels("y", [1, 1]), "y must hold two classes, but holds 1"),
        (lambda: binary_labels("y", [0, 1, 2]), "y must hold two classes, but holds 3"),
        (lambda: binary_labels("y", ["ham", "spam"]), "say which is positive with pos_label"),
        (lambda: binary_labels("y", [1, 2]), "say which is positive with pos_label"),
        (lambda: binary_labels("y", ["ham", "spam"], "Spam"), "labels 'ham', 'spam': say which"),
    ],
)
def test_errors_name_the_argument_and_the_cause(call, message):
    with pytest.raises(ValueError, match=message):
        call()

"""Lab 3's findings on other folds, its model answer, and other sound ways to do its steps."""

import matplotlib.pyplot as plt
import numpy as np
import pytest
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import Pipeline

from helpers.logistic import penalty_setting
from support.homework import ASSIGNMENTS, is_solution, master, verdict
from support.notebooks import cells


@pytest.fixture(scope="module")
def lab():
    """Run the master's data and definitions, without its style, checks and experiments."""
    namespace = {}
    for cell in cells(master(ASSIGNMENTS["lab3"]), "code"):
        if is_solution(cell) or "nbgrader" not in cell.metadata:
            source = cell.source.partition("with experiment(")[0]
            exec(source.replace("use_course_style()", ""), namespace)
    return namespace


def test_the_model_answer_quotes_the_test_score_that_the_master_leaves_closed(lab):
    model = lab["make_filter"](lab["with_signs"], 1)
    blocked, missed = lab["mistakes_on_test"](model, lab["texts"], lab["y"], lab["is_train"])
    good, spam = np.bincount(lab["y"][~lab["is_train"]])
    answer = f"blocked {blocked} of {good} good messages and let through {missed} of {spam} spams"
    assert any(answer in cell.source for cell in master(ASSIGNMENTS["lab3"]).cells)


@pytest.mark.parametrize("seed", range(3))
def test_most_mistakes_are_missed_spam_and_the_signs_catch_some(lab, seed):
    lab["folds"] = np.random.default_rng(seed).permutation(len(lab["y_train"])) % 5
    before, after = (
        lab["count_mistakes"](lab["try_filter"](lab[name], C=1))
        for name in ("split_words", "with_signs")
    )
    assert before[1] > 5 * before[0]
    assert sum(after) < sum(before)


def make_filter(tokenise, C):  # the default solver
    words = CountVectorizer(analyzer=tokenise, binary=True, min_df=2)
    return Pipeline([("words", words), ("model", LogisticRegression(**penalty_setting(C)))])


def scores_out_of_fold(model, texts, y, folds):  # one model, fitted again and again
    scores = np.zeros(len(y))
    for k in range(folds.max() + 1):
        model.fit(texts[folds != k], y[folds != k])
        scores[folds == k] = model.predict_proba(texts[folds == k])[:, 1]
    return scores


def draw_mistakes(ax, Cs, blocked, missed):  # through pyplot
    plt.semilogx(Cs, np.c_[missed, blocked])
    plt.ylim(0, 100)
    plt.xlabel("C")
    plt.ylabel("count")
    plt.legend(["missed", "blocked"])


def mistakes_on_test(model, texts, y, is_train):  # by scores
    scores = model.fit(texts[is_train], y[is_train]).predict_proba(texts[~is_train])[:, 1]
    return [sum(scores[y[~is_train] == 0] >= 0.5), sum(scores[y[~is_train] == 1] < 0.5)]


@pytest.mark.parametrize(
    "function", [make_filter, scores_out_of_fold, draw_mistakes, mistakes_on_test]
)
def test_another_method_passes(function):
    result = verdict(function.__name__, function)
    assert result.passed, result.message

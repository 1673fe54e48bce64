"""Lab 3's findings on other folds, its model answer, and other sound ways to do its steps."""

import re
from itertools import combinations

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
            if "baseline[" not in source:  # that needs an experiment's result
                exec(source.replace("use_course_style()", ""), namespace)
    return namespace


def test_no_two_messages_share_half_of_their_words(lab):
    """So neither the test split nor a fold can separate near-copies. Counted here with sets."""
    words = CountVectorizer().build_analyzer()
    spams = [set(words(text)) for text in lab["texts"][lab["y"] == 1]]
    assert len(spams) == 405
    assert max(len(a & b) / len(a | b) for a, b in combinations(spams, 2)) < 0.5
    kept = lab["sms"].index
    assert np.array_equal(lab["near"][np.ix_(kept, kept)], np.eye(len(kept)))


def test_the_test_messages_stay_out_of_the_experiment_with_copies(lab):
    test_rows = lab["sms"].index[~lab["is_train"]]
    assert not lab["near"][np.ix_(lab["with_copies"].index, test_rows)].any()


@pytest.mark.parametrize("seed", range(3))
def test_near_copies_hide_a_third_of_the_miss_rate(lab, seed):
    rng = np.random.default_rng(seed)
    folds = rng.permutation(len(lab["y_train"])) % 5
    new = lab["miss_rate"](lab["sms"][lab["is_train"]], folds)
    together = lab["miss_rate"](lab["with_copies"], folds[lab["original"]])
    spread = lab["miss_rate"](lab["with_copies"], rng.permutation(lab["spread"]))
    assert 0.16 < new < 0.21
    assert spread < 0.7 * new
    assert new - together > 2 * abs(together - spread)  # counting copies matters more than the leak


def test_the_model_answer_quotes_the_test_score_that_the_master_leaves_closed(lab):
    model = lab["make_filter"](lab["with_signs"], 1)
    blocked, missed = lab["mistakes_on_test"](model, lab["texts"], lab["y"], lab["is_train"])
    good, spam = np.bincount(lab["y"][~lab["is_train"]])
    answer = f"blocked {blocked} of {good} good messages and let through {missed} of {spam} spams"
    assert any(answer in cell.source for cell in master(ASSIGNMENTS["lab3"]).cells)


@pytest.mark.parametrize("seed", range(3))
def test_most_mistakes_are_missed_spam_and_the_signs_catch_some(lab, seed):
    lab["folds"] = np.random.default_rng(seed).permutation(len(lab["y_train"])) % 5
    baseline, signed = (lab["try_filter"](lab[name], C=1) for name in ("split_words", "with_signs"))
    before, after = lab["count_mistakes"](baseline), lab["count_mistakes"](signed)
    assert before[1] > 5 * before[0]
    assert sum(after) < sum(before)
    missed = baseline[lab["y_train"] == 1] < 0.5
    spams = lab["texts_train"][lab["y_train"] == 1]
    has_mask = np.array([bool(re.search(r"\[(phonenumber|number|link|email)", t)) for t in spams])
    assert missed[has_mask].mean() < 0.1
    assert 0.45 < missed[~has_mask].mean() < 0.65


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

"""Lab 4's claims on other folds, its model report, and answers written with scikit-learn."""

import numpy as np
import pandas as pd
import pytest
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import (
    confusion_matrix,
    f1_score,
    precision_recall_curve,
    roc_auc_score,
    roc_curve,
)
from sklearn.model_selection import PredefinedSplit, cross_val_predict
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from helpers.thresholds import choose_threshold
from support.homework import verdict
from support.notebooks import NOTEBOOKS, cells, read

MASTER = read(NOTEBOOKS / "solutions" / "lab4_choosing_a_threshold.ipynb")


@pytest.fixture(scope="module")
def lab():
    """Return the master's data and functions, without running its checks or experiments."""
    namespace = {}
    for cell in cells(MASTER, "code"):
        if cell.source.startswith(("import ", "calls =", "train,", "def ", "MY_THRESHOLD")):
            exec(cell.source.replace("use_course_style()", ""), namespace)
    return namespace


@pytest.mark.parametrize("seed", range(3))
def test_the_usual_threshold_is_accurate_and_costly_and_duration_leaks(lab, seed):
    X, y, folds = lab["X"], lab["y"], np.random.default_rng(seed).permutation(lab["folds"])
    scores = lab["customer_scores"](X, y, folds)
    assert np.mean((scores >= 0.5) == y) < 1 - y.mean() + 0.02
    assert choose_threshold(y, scores).f1 > f1_score(y, scores >= 0.5) + 0.1
    usual, formula, searched = (
        lab["euros_per_customer"](y, scores >= t, 45)
        for t in (0.5, 0.1, lab["cheapest_threshold"](y, scores, 5, 45))
    )
    assert searched <= formula < 1.06 * searched < 0.8 * usual
    leaky = lab["customer_scores"](np.c_[X, lab["train"]["duration"]], y, folds)
    assert roc_auc_score(y, leaky) > roc_auc_score(y, scores) + 0.1


@pytest.mark.parametrize("seed", range(5))
def test_the_model_has_mostly_learned_when(lab, seed):
    y, folds = lab["y"], np.random.default_rng(seed).permutation(lab["folds"])
    scores = lab["customer_scores"](lab["X"], y, folds)
    scored = lab["train"].assign(score=scores)
    assert roc_auc_score(y, scores) == pytest.approx(0.77, abs=0.01)
    assert roc_auc_score(y, scored["months"]) == pytest.approx(0.76, abs=0.01)
    assert lab["auc_within_months"](scored, "score") == pytest.approx(0.54, abs=0.02)
    by_year = [lab["auc_within_months"](table, "score") for _, table in scored.groupby("year")]
    assert by_year[0] < 0.53 and 0.57 < min(by_year[1:]) <= max(by_year) < 0.68

    everybody, by_date, by_model = (
        lab["euros_per_customer"](y, called, 45)
        for called in (scores >= 0, scored["year"].to_numpy() > 2008, scores >= 0.124)
    )
    assert everybody - by_date > 0.8 * (everybody - by_model)


def test_the_within_month_auc_ignores_differences_between_months(lab):
    calls = pd.DataFrame(
        {"months": [0, 0, 0, 0, 1, 1, 2], "y": [0, 0, 0, 1, 0, 1, 1], "s": [1, 2, 3, 4, 6, 5, 7]}
    )
    assert lab["auc_within_months"](calls, "s") == pytest.approx((4 * 1 + 2 * 0) / 6)
    assert lab["auc_within_months"](calls, "months") == 0.5


def test_next_year_the_model_answers_threshold_calls_everybody(lab):
    model = make_pipeline(StandardScaler(), LogisticRegression()).fit(lab["X"], lab["y"])
    january_2011 = lab["train"].assign(months=32)[lab["COLUMNS"]].to_numpy()
    assert model.predict_proba(january_2011)[:, 1].min() > 0.124


def test_customers_who_were_called_again_do_not_raise_the_score(lab):
    """The table names no customer. Rows that agree in these columns are mostly one person."""
    train, y = lab["train"], lab["y"]
    person = train.groupby(["job", "marital", "education", "balance"]).ngroup().to_numpy()
    apart, together = (
        roc_auc_score(y, lab["customer_scores"](lab["X"], y, folds))
        for folds in (lab["folds"], person % 5)
    )
    assert apart == pytest.approx(together, abs=0.01)


@pytest.mark.parametrize(
    ("threshold", "quoted"),
    [(0.124, "2261 601 177 264 0.67 0.61 0.73 2.67 4.42 2.72"), (0.1, "792 194 0.73 2.72")],
)
def test_the_model_report_quotes_what_the_closed_test_rows_give(lab, capsys, threshold, quoted):
    lab["final_report"](threshold)
    printed = capsys.readouterr().out.replace(")", "").split()
    (answer,) = (cell.source for cell in MASTER.cells if cell.source.startswith("**Answer 4.3"))
    assert [n for n in quoted.split() if n not in printed or f"${n}$" not in answer] == []


def out_of_fold(model, X, y, folds):
    return cross_val_predict(model, X, y, cv=PredefinedSplit(folds), method="predict_proba")[:, 1]


def default_solver(X, y, folds):
    return out_of_fold(make_pipeline(StandardScaler(), LogisticRegression()), X, y, folds)


def library_curves(y, scores):
    precision, recall, thresholds = precision_recall_curve(y, scores)
    fpr = roc_curve(y, scores, drop_intermediate=False)[0]
    return thresholds, precision[:-1], recall[:-1], fpr[:0:-1]


def dots_and_steps(axes, precision, recall, fpr):
    axes[0].scatter(fpr, recall)
    axes[0].plot([0, 1], [0, 1])
    axes[1].step(recall[::-1], precision[::-1])
    axes[0].set(xlabel="FPR", ylabel="TPR")
    axes[1].set(xlabel="召回率", ylabel="精确率")


@pytest.mark.parametrize(
    ("name", "answer"),
    [
        ("outcome_matrix", lambda y, predicted: confusion_matrix(y, predicted, labels=[0, 1])),
        ("customer_scores", default_solver),
        ("curve_points", library_curves),
        ("draw_both_curves", dots_and_steps),
        (
            "cheapest_threshold",
            lambda y, s, fp, fn: choose_threshold(y, s, cost_fp=fp, cost_fn=fn).threshold,
        ),
    ],
)
def test_another_sound_method_passes(name, answer):
    result = verdict(name, answer)
    assert result.passed, result.message


def test_a_scaler_fitted_on_all_the_rows_is_called_leakage():
    def leaky(X, y, folds):
        return out_of_fold(LogisticRegression(), StandardScaler().fit_transform(X), y, folds)

    assert verdict("customer_scores", leaky).cause.startswith("This is leakage: the scaler")


def test_a_forgotten_scaler_is_named():
    result = verdict("customer_scores", lambda *given: out_of_fold(LogisticRegression(), *given))
    assert result.cause.startswith("The columns are not scaled.")

"""Labs 5 and 6 find the same on other weeks, and their last cells work once a decision is made."""

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import r2_score

from support.masters import run_master
from support.notebooks import NOTEBOOKS, cells, read

STEPS_OF_ONE = "range(400, 50, -1)"
# No claim reads the `results` of lab 6's first, coarse search, so one λ will do for it.
ONE_COARSE_STEP = {"def candidates": "LAMS = LAMS[-1:]\ndef candidates"}


def on_other_weeks(name, shift, decision, more=None):
    changes = {"// 7 % 5": f"// 7 * {shift} % 5", "DECISION = None": f"DECISION = {decision}"}
    return run_master(name, changes | (more or {}))


@pytest.mark.parametrize("shift", [2, 3])
def test_only_lasso_shortens_the_formula_and_neither_penalty_gains_much(shift, capsys):
    lab = on_other_weeks("lab5_ridge_and_lasso", shift, ("lasso", 100))
    ridge, lasso = (lab["paths"][method].iloc[10] for method in ("ridge", "lasso"))
    assert ridge.all()
    assert (lasso == 0).sum() >= 3
    assert abs(ridge["temp"] - ridge["atemp"]) < abs(lasso["temp"] - lasso["atemp"])
    assert all(errors.min() > 0.85 * errors[-1] for errors in lab["errors"].values())
    constant, by_month = (np.mean((b - lab["y_cv"]) ** 2) for b in lab["baselines"].values())
    assert constant - by_month > by_month - lab["errors"]["lasso"].min()
    assert "J_test" in capsys.readouterr().out


@pytest.mark.parametrize(("shift", "gap_left"), [(2, 0), (3, 0.5)])
def test_group_lasso_takes_the_month_late_and_refitting_narrows_its_lead(shift, gap_left, capsys):
    lab = on_other_weeks("lab6_groups", shift, ["temp", "yr"], ONE_COARSE_STEP)
    assert set(lab["entry"].index[:2]) == {"yr", "temp"}
    assert "mnth" not in lab["entry"].index[:5]
    best = lab["short"].groupby("method")[["J_cv", "refitted"]].min()
    lassos_excess = best.loc["Lasso"] - best.loc["Group Lasso"]
    assert lassos_excess["J_cv"] > 0.2
    assert lassos_excess["refitted"] / lassos_excess["J_cv"] == pytest.approx(gap_left, abs=0.1)
    assert "J_test" in capsys.readouterr().out


def test_a_finer_search_finds_no_set_of_facts_that_lab_6_skips():
    lab = run_master("lab6_groups", ONE_COARSE_STEP)
    ours = lab["short"]
    # The lab's search again, halfway between its values of λ.
    master = read(NOTEBOOKS / "solutions" / "lab6_groups.ipynb")
    (search,) = (cell.source for cell in cells(master, "code") if STEPS_OF_ONE in cell.source)
    exec(search.replace(STEPS_OF_ONE, "np.arange(399.5, 50, -1)"), lab)
    known, halfway = (set(each["method"] + each["facts"]) for each in (ours, lab["short"]))
    assert halfway <= known
    best = ours.groupby("method")["refitted"].min().to_dict()
    assert best == pytest.approx({"Lasso": 0.770, "Group Lasso": 0.750}, abs=0.001)


def test_on_the_test_weeks_no_formula_is_much_better_than_the_months_mean():
    lab = on_other_weeks("lab5_ridge_and_lasso", 1, ("lasso", 100))
    rows = [lab[name] for name in ("X_train", "y_train", "X_test", "y_test")]
    best = min(min(lab["held_out_errors"](models, *rows)) for models in lab["models"].values())
    assert 0.8 < best / np.mean((lab["by_month"] - lab["y_test"]) ** 2) < 1

    days = pd.DataFrame({"true": lab["y_test"], "predicted": lab["final"].predict(lab["X_test"])})
    between_months = days.groupby(lab["month"][lab["turn"] == 4]).transform("mean")
    assert r2_score(*between_months.to_numpy().T) > 0.75
    assert r2_score(*(days - between_months).to_numpy().T) < 0.25

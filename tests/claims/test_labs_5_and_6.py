"""Labs 5 and 6 find the same on other weeks, and their last cells work once a decision is made."""

import contextlib
from unittest import mock

import matplotlib.pyplot as plt
import pytest

from support.notebooks import NOTEBOOKS, cells, read


def run_master(name, shift, decision):
    namespace = {}
    with plt.rc_context(), mock.patch.object(plt, "show"):
        for cell in cells(read(NOTEBOOKS / "solutions" / f"{name}.ipynb"), "code"):
            source = cell.source.replace("// 7 % 5", f"// 7 * {shift} % 5")
            if not source.startswith("check("):
                exec(source.replace("DECISION = None", f"DECISION = {decision}"), namespace)
            namespace["experiment"] = lambda *_: contextlib.nullcontext()
    plt.close("all")
    return namespace


@pytest.mark.slow
@pytest.mark.parametrize("shift", [2, 3])
def test_only_lasso_shortens_the_formula_and_neither_penalty_gains_much(shift, capsys):
    lab = run_master("lab5_ridge_and_lasso", shift, ("lasso", 100))
    ridge, lasso = (lab["paths"][method].iloc[10] for method in ("ridge", "lasso"))
    assert ridge.all()
    assert (lasso == 0).sum() >= 3
    assert abs(ridge["temp"] - ridge["atemp"]) < abs(lasso["temp"] - lasso["atemp"])
    assert all(errors.min() > 0.85 * errors[-1] for errors in lab["errors"].values())
    assert "J_test" in capsys.readouterr().out


@pytest.mark.slow
@pytest.mark.parametrize("shift", [2, 3])
def test_group_lasso_takes_the_month_late_and_leads_within_five_facts(shift, capsys):
    lab = run_master("lab6_groups", shift, ["temp", "yr"])
    assert set(lab["entry"].index[:2]) == {"yr", "temp"}
    assert "mnth" not in lab["entry"].index[:5]
    assert lab["results"].query("count <= 5").set_index("method")["J_cv"].idxmin() == "Group Lasso"
    assert "J_test" in capsys.readouterr().out

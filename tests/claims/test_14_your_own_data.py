"""Run the template's own cells on other tables, with only the settings cell replaced."""

import tempfile
import warnings

import matplotlib as mpl
import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import pytest
from threadpoolctl import threadpool_limits

from helpers.datasets import load_auto_mpg, load_seattle_weather
from support.notebooks import NOTEBOOKS, cells, read

CELLS = cells(read(NOTEBOOKS / "14_your_own_data.ipynb"), "code")
(SETTINGS,) = (cell for cell in CELLS if "settings" in cell.metadata.get("tags", []))
BLANK = {"POSITIVE": None, "DROP": [], "READING": {}}


@pytest.fixture
def run(monkeypatch, tmp_path):
    plt.switch_backend("agg")
    monkeypatch.setattr(plt, "show", lambda: plt.close("all"))
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    monkeypatch.chdir(tmp_path)

    def run(**settings):
        if "SOURCE" in settings:
            settings = BLANK | {"NEW_ROWS": settings["SOURCE"]} | settings
        names = {}
        with mpl.rc_context(), threadpool_limits(1), warnings.catch_warnings(action="error"):
            for cell in CELLS:
                exec(cell.source, names)
                if cell is SETTINGS:
                    assert set(settings) <= set(names)
                    names.update(settings)
        return names

    return run


def customers(n, seed):
    """Those on the basic plan and those with no age leave, but one label in ten is flipped."""
    rng = np.random.default_rng(seed)
    plan = rng.choice(["basic", "Über", "家庭", None], n)
    age = np.where(rng.random(n) < 0.2, np.nan, rng.uniform(18, 80, n).round(1))
    left = ((plan == "basic") | np.isnan(age)) ^ (rng.random(n) < 0.1)
    notes = [f"call {i}; said hello" for i in range(n)]
    return pd.DataFrame(
        {"plan": plan, "age": age, "note": notes, "left": np.where(left, "yes", "no")}
    )


def test_text_categories_with_missing_values_from_a_european_file(run, tmp_path):
    table = customers(800, seed=0).sort_values("left", ignore_index=True)  # the index now leaks
    table.to_csv(tmp_path / "kunden.csv", sep=";", decimal=",", encoding="utf-8-sig")
    (tmp_path / "neu.csv").write_text("age;plan\n30,5;BASIC\n;Über\n41;家庭\n", encoding="utf-8")
    (tmp_path / "predictions.csv").write_text("mine", encoding="utf-8")
    files = {"SOURCE": "kunden.csv", "NEW_ROWS": "neu.csv", "KEEP_FILES": True}
    result = run(TARGET="left", POSITIVE="yes", **files)
    (written,) = tmp_path.glob("model_*/predictions.csv")
    assert pd.read_csv(written)["prediction"].tolist() == ["yes", "yes", "no"]
    assert (tmp_path / "predictions.csv").read_text(encoding="utf-8") == "mine"
    assert result["saved_threshold"] == result["choice"].threshold
    assert list(result["train"].X) == ["plan", "age"]
    assert result["report"]["error rate"].low < 0.1 < result["report"]["error rate"].high < 0.2
    assert result["report"]["minus that of the average"].high < 0


def test_a_rare_class_with_a_recall_goal(run):
    rng = np.random.default_rng(0)
    fraud = np.arange(2000) < 40
    table = pd.DataFrame(rng.normal(size=(2000, 3)) + np.outer(fraud, [4, 0, 0])).assign(
        fraud=fraud
    )
    result = run(SOURCE=table, TARGET="fraud", POSITIVE=None, GOAL={"recall": 0.75})
    assert [result[part].y.sum() for part in ("train", "validation", "test")] == [24, 8, 8]
    assert result["choice"].recall >= 0.75
    assert result["leading"].index[0] == "0"
    assert result["report"]["precision"].estimate > 0.5
    assert result["report"]["recall"].high - result["report"]["recall"].low > 0.3


def test_regression_on_the_cars_is_the_same_in_any_units(run, capsys):
    cars = load_auto_mpg()
    settings = {"TARGET": "mpg", "TASK": "regression", "KINDS": {"origin": "category"}}
    small = run(SOURCE=cars.assign(mpg=cars["mpg"] * 1e-6), **settings)
    capsys.readouterr()
    large = run(SOURCE=cars.assign(mpg=cars["mpg"] * 1e6), **settings)
    assert "e+" not in capsys.readouterr().out
    assert large["readable"](1257.3) == "1,260"

    share = "divided by that of the average"
    assert small["report"][share] == pytest.approx(large["report"][share], rel=1e-3)
    assert (small["chosen"], small["best_penalty"]) == (large["chosen"], large["best_penalty"])
    assert small["leading"].equals(large["leading"])
    for result in (small, large):
        model, validation, test = result["model"], result["validation"], result["test"]
        largest = np.argsort(-np.abs(model.predict(validation.X) - validation.y))[:5]
        assert result["worst"].index.tolist() == validation.X.index[largest].tolist()
        assert "name" not in test.X
        assert result["report"][share].high < 0.35
        mse = np.mean((model.predict(test.X) - test.y) ** 2)
        assert result["report"]["mean squared error"].estimate / mse == pytest.approx(1)
    assert small["worst"].index.equals(large["worst"].index)


def test_a_random_walk_is_judged_against_the_same_as_last_time(run):
    rng = np.random.default_rng(0)
    level = rng.normal(size=400).cumsum()
    days = pd.DataFrame({"day": range(400), "level": level, "hint": level + rng.normal(0, 2, 400)})
    shuffled = days.sample(frac=1, random_state=0)
    result = run(SOURCE=shuffled, TARGET="level", TASK="regression", TIME="day")
    yesterday = level[result["test"].times.astype(int) - 1]
    assert result["baselines"]["the same as last time"] == pytest.approx(yesterday)
    assert result["J_baseline"] == pytest.approx(1, abs=0.3)  # the variance of one step
    assert result["report"]["divided by that of the average"].high < 1
    assert result["report"]["divided by that of the same as last time"].low > 1


def test_noise_in_time_order_keeps_the_average_and_a_heavy_tail_is_not_called_95(run, capsys):
    rng = np.random.default_rng(0)
    days = pd.DataFrame({"day": range(200), "cost": rng.normal(size=200), "x": rng.random(200)})
    days.loc[195, "cost"] = 30
    days["rare"] = days["x"].where(days["day"] % 80 == 79)  # empty in the first folds
    result = run(SOURCE=days, TARGET="cost", TASK="regression", TIME="day")
    printed = capsys.readouterr().out
    assert result["J_baseline"] < result["J_last"]
    assert "A few rows hold most of the error" in printed
    assert "95% interval" not in printed


@pytest.mark.slow
def test_the_banks_leak_comes_first_if_it_is_kept(run):
    source = NOTEBOOKS.parent / "data" / "bank_calls.csv"
    assert run(DROP=[], NEW_ROWS=source)["leading"].index[0] == "duration"


def test_three_classes_in_time_order(run):
    days = load_seattle_weather().sample(500, random_state=0)
    days["feel"] = pd.cut(days["temp_max"], [-20, 12, 20, 50], labels=["cold", "mild", "warm"])
    result = run(SOURCE=days, TARGET="feel", POSITIVE=None, TIME="date", DROP=["temp_max"])
    train, validation, test = (result[part].times for part in ("train", "validation", "test"))
    assert train.max() < validation.min() <= validation.max() < test.min()
    assert all(train[fit].max() < train[scored].min() for fit, scored in result["folds"])
    assert list(result["report"]) == [
        "error rate",
        "minus that of the average",
        "minus that of the same as last time",
    ]
    assert result["report"]["minus that of the average"].high < 0


def test_no_skill_is_claimed_from_recognising_a_group(run):
    rng = np.random.default_rng(0)
    patients = pd.DataFrame(rng.normal(size=(60, 3)), columns=["height", "weight", "outcome"])
    visits = patients.loc[patients.index.repeat(6)].reset_index(names="patient")
    visits["outcome"] += rng.normal(0, 0.1, len(visits))
    settings = {"TARGET": "outcome", "TASK": "regression", "POSITIVE": None}
    result = run(SOURCE=visits, GROUP="patient", **settings)
    assert result["errors"].mean(axis=1).min() > 0.9 * result["J_baseline"]
    assert result["report"]["divided by that of the average"].high > 0.95

"""Run the template's own cells on other tables, with only the settings cell replaced."""

import tempfile
import warnings

import matplotlib as mpl
import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import f1_score, roc_auc_score
from threadpoolctl import threadpool_limits

from helpers.datasets import load_auto_mpg, load_bank_calls, load_seattle_weather
from support.notebooks import NOTEBOOKS, cells, read

CELLS = cells(read(NOTEBOOKS / "14_your_own_data.ipynb"), "code")
(SETTINGS,) = (cell for cell in CELLS if "settings" in cell.metadata.get("tags", []))
CURVE_START, CURVE_END = (
    next(k for k, cell in enumerate(CELLS) if words in cell.source)
    for words in ("def one_round", "permutation_importance")
)
WITHOUT_CURVE = CELLS[:CURVE_START] + CELLS[CURVE_END:]
BLANK = {"POSITIVE": None, "DROP": [], "PERIOD": None, "GOAL": {}}


@pytest.fixture
def run(monkeypatch, tmp_path):
    plt.switch_backend("agg")
    monkeypatch.setattr(plt, "show", lambda: plt.close("all"))
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    monkeypatch.chdir(tmp_path)

    def run(steps=CELLS, until=None, **settings):
        """Return the variables at the end, or after the cell that makes the variable `until`."""
        if "SOURCE" in settings:
            settings = BLANK | {"NEW_ROWS": settings["SOURCE"]} | settings
        names = {}
        with mpl.rc_context(), threadpool_limits(1), warnings.catch_warnings(action="error"):
            for cell in steps:
                exec(cell.source, names)
                if cell is SETTINGS:
                    assert set(settings) <= set(names)
                    names.update(settings)
                if until in names:
                    break
        return names

    return run


def verdicts(result):
    return {name: result["verdict"](low, high) for name, (_, low, high) in result["gains"].items()}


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
    assert result["trees"](1)[0] is not result["trees"](4)[0]
    assert result["linear"](1)[0] is not result["linear"](10)[0]
    assert result["saved_threshold"] == result["choice"].threshold
    assert list(result["train"].X) == ["plan", "age"]
    f1 = f1_score(result["test"].y, result["final"])
    assert result["test_error"] == pytest.approx(1 - f1)
    assert result["low"] < 1 - f1 < result["high"] < 0.25
    assert verdicts(result) == {"the average": "clearly better"}
    assert pd.read_csv(written)["age"].fillna("").tolist() == ["30,5", "", "41"]
    assert pd.read_csv(written)["plan"][0] == "BASIC"


def test_a_rare_class_with_a_recall_goal(run, capsys):
    rng = np.random.default_rng(0)
    fraud = np.arange(2000) < 40
    table = pd.DataFrame(rng.normal(size=(2000, 3)) + np.outer(fraud, [4, 0, 0]))
    result = run(SOURCE=table.assign(fraud=fraud), TARGET="fraud", GOAL={"recall": 0.75})
    assert [result[part].y.sum() for part in ("train", "validation", "test")] == [24, 8, 8]
    assert result["choice"].recall >= 0.75
    assert result["leading"].index[0] == "0"
    assert result["test_error"] == pytest.approx(1 - result["test"].y[result["final"] == 1].mean())
    assert "95% interval" not in capsys.readouterr().out


@pytest.mark.parametrize(
    ("goal", "constant_error"),
    [
        ({}, lambda share: 1 - 2 * share / (1 + share)),
        ({"cost_fp": 1, "cost_fn": 8}, lambda share: 1 - share),
        ({"cost_fp": 1, "cost_fn": 1.5}, lambda share: 1.5 * share),
        ({"precision": 0.5}, lambda share: 1),
    ],
    ids=["F1", "flag all", "flag none", "precision"],
)
def test_the_verdict_uses_the_goals_measure_and_the_best_constant_rule(run, goal, constant_error):
    rng = np.random.default_rng(0)
    x = rng.normal(size=3000)
    table = pd.DataFrame({"x": x, "y": 1 * (x + rng.normal(size=3000) > 1.1)})
    result = run(SOURCE=table, TARGET="y", GOAL=goal, until="gains")
    gain = constant_error(result["test"].y.mean()) - result["test_error"]
    assert result["gains"]["the average"][0] == pytest.approx(gain)
    assert result["kind"] == "95% interval"
    assert verdicts(result) == {"the average": "clearly better"}


def test_regression_on_the_cars_is_the_same_in_any_units(run, capsys):
    cars = load_auto_mpg()
    settings = {"TARGET": "mpg", "TASK": "regression", "KINDS": {"origin": "category"}}
    small = run(SOURCE=cars.assign(mpg=cars["mpg"] * 1e-6), ACCEPTABLE_ERROR=6e-6, **settings)
    capsys.readouterr()
    large = run(SOURCE=cars.assign(mpg=cars["mpg"] * 1e6), ACCEPTABLE_ERROR=6e6, **settings)
    printed = capsys.readouterr().out
    assert "e+" not in printed
    assert "the target is met" in printed
    assert large["readable"](1257.3) == "1,260"

    assert small["test_error"] * 1e12 == pytest.approx(large["test_error"], rel=1e-3)
    assert (small["chosen"], small["best_penalty"]) == (large["chosen"], large["best_penalty"])
    assert small["leading"].equals(large["leading"])
    for result in (small, large):
        model, validation, test = result["model"], result["validation"], result["test"]
        largest = np.argsort(-np.abs(model.predict(validation.X) - validation.y))[:5]
        assert result["worst"].index.tolist() == validation.X.index[largest].tolist()
        assert "name" not in test.X
        assert result["against_acceptable"] == verdicts(result)["the average"] == "clearly better"
        rmse = np.sqrt(np.mean((model.predict(test.X) - test.y) ** 2))
        assert result["test_error"] / rmse == pytest.approx(1)


def walks(n_days, n_shops):
    rng = np.random.default_rng(0)
    level = (rng.normal(size=(n_days, n_shops)).cumsum(axis=0) + 9 * np.arange(n_shops)).ravel()
    day, shop = np.divmod(np.arange(len(level)), n_shops)
    hint = level + rng.normal(0, 2, len(level))
    return pd.DataFrame({"day": day, "shop_id": shop, "level": level, "hint": hint})


WALK = {"TARGET": "level", "TASK": "regression", "TIME": "day"}


def test_a_random_walk_is_judged_against_the_same_as_last_time(run):
    days = walks(400, 1)
    result = run(SOURCE=days.sample(frac=1, random_state=0), **WALK)
    yesterday = days["level"][result["test"].times.astype(int) - 1]
    assert result["baseline_decisions"](result["last_time"]) == pytest.approx(yesterday)
    assert result["J_baselines"]["the same as last time"] == pytest.approx(1, abs=0.3)
    assert list(verdicts(result).values()) == ["clearly better", "clearly worse"]


def test_hours_that_share_a_date_are_judged_against_the_hour_before(run):
    hours = walks(480, 1).eval("day = day // 24")
    result = run(SOURCE=hours, **WALK)
    assert result["best_baseline"] == "the same as the row before"
    assert verdicts(result)[result["best_baseline"]] == "clearly worse"


def test_each_shop_is_judged_against_its_own_last_day(run):
    result = run(SOURCE=walks(100, 6).sample(frac=1, random_state=0), **WALK)
    assert result["J_baselines"]["the last of the same series"] == pytest.approx(1, abs=0.3)
    assert verdicts(result)["the same as last time"] == "clearly better"
    assert verdicts(result)["the last of the same series"] == "clearly worse"


def test_noise_has_no_leading_column_and_a_heavy_tail_is_not_called_95(run, capsys):
    rng = np.random.default_rng(0)
    days = pd.DataFrame({"day": range(200), "cost": rng.normal(size=200), "x": rng.random(200)})
    days.loc[195, "cost"] = 30
    days["rare"] = days["x"].where(days["day"] % 80 == 79)  # empty in the first folds
    result = run(SOURCE=days, TARGET="cost", TASK="regression", TIME="day")
    printed = capsys.readouterr().out
    assert result["best_baseline"] == "the average"
    assert "No column is shown to matter" in printed
    assert set(result["worst"]) == {"x", "rare", "true y", "predicted y"}
    assert "95% interval" not in printed


def test_a_model_that_knows_only_the_period_is_found_out(run):
    rng = np.random.default_rng(0)
    month = rng.integers(6, size=1500)
    calls = pd.DataFrame({"month": month, "rate": month + rng.normal(0, 0.3, 1500)})
    calls["y"] = 1 * (rng.random(1500) < 0.05 + month / 8)
    result = run(SOURCE=calls, TARGET="y", PERIOD="month")
    pooled, within = result["aucs"].values()
    assert within[1] < 0.5 < within[2] < pooled[1]
    assert verdicts(result)["the period's average"] != "clearly better"

    y, scores, periods = result["test"].y, result["scores"].round(1), result["test"].periods
    each = [periods == period for period in range(6)]
    pairs = [y[rows].sum() * (1 - y[rows]).sum() for rows in each]
    right = np.average([roc_auc_score(y[rows], scores[rows]) for rows in each], weights=pairs)
    assert result["auc_within"](y, scores, periods) == pytest.approx(right)
    assert pooled[0] == pytest.approx(roc_auc_score(y, result["scores"]))


def test_three_classes_in_time_order_keep_their_names(run):
    days = load_seattle_weather().sample(500, random_state=0)
    days["feel"] = pd.cut(days["temp_max"], [-20, 12, 20, 50], labels=["cold", "mild", "warm"])
    result = run(SOURCE=days, TARGET="feel", TIME="date", DROP=["temp_max"])
    train, validation, test = (result[part].times for part in ("train", "validation", "test"))
    assert train.max() < validation.min() <= validation.max() < test.min()
    assert all(train[fit].max() < train[scored].min() for fit, scored in result["folds"])
    assert verdicts(result)["the average"] == "clearly better"
    assert set(result["worst"][["true y", "predicted y"]].stack()) <= {"cold", "mild", "warm"}
    drawn = result["plot_classes"]([0, 1, 2], [0, 1, 1], names=result["classes"])
    assert [text.get_text() for text in drawn.get_xticklabels()] == ["cold", "mild", "warm"]
    plt.close("all")


@pytest.mark.parametrize("goal", [{}, {"recall": 0.8}, {"cost_fp": 1, "cost_fn": 3}])
def test_more_rows_are_not_ruled_out_before_a_checkerboard_shows(run, goal):
    X = np.random.default_rng(0).uniform(0, 6, (600, 2))
    board = pd.DataFrame(X).assign(y=X.astype(int).sum(axis=1) % 2)
    result = run(SOURCE=board, TARGET="y", GOAL=goal, ACCEPTABLE_ERROR=0.1, until="diagnose")
    reading = result["diagnose"]()
    assert (reading.more_data_helps, reading.reaches_target) == (None, None)


def test_a_fine_precision_gets_no_verdict_if_the_recall_goal_is_missed(run, capsys):
    rng = np.random.default_rng(0)
    x, day = rng.normal(size=1000), np.arange(1000)
    y = 1 * (x + rng.normal(0, 0.5, 1000) > 0.5)
    drifting = pd.DataFrame({"day": day, "x": x - 1.3 * (day >= 800), "y": y})
    result = run(SOURCE=drifting, TARGET="y", TIME="day", GOAL={"recall": 0.9})
    assert result["high"] < result["ACCEPTABLE_ERROR"]
    assert result["against_acceptable"].startswith("no verdict")
    assert "clearly better" not in capsys.readouterr().out


def test_a_trend_is_not_called_memorising_and_the_source_can_be_the_new_rows(run, tmp_path):
    days = pd.DataFrame({"day": range(300), "°C": np.random.default_rng(0).random(300)})
    days.assign(level=days["day"]).to_csv(tmp_path / "days.csv", index=False, encoding="cp1252")
    result = run(SOURCE="days.csv", READING={"encoding": "cp1252"}, **WALK)
    assert "overfitting or drift" in result["diagnose"]()
    assert len(result["results"]) == 300


def test_the_paired_bootstrap_misses_about_one_time_in_fourteen(run):
    rng = np.random.default_rng(0)
    result = run(WITHOUT_CURVE, SOURCE=walks(400, 1), TARGET="level", TASK="regression")
    test, truth, misses, seen = result["test"], np.sqrt(2) - 1, [], []
    # The lesson draws the same rows at every call, so we can score all its draws at once.
    result["bootstrap"](lambda rows: seen.append(rows) or 0)
    draws = np.array(seen[:-1])  # the last call is on the test rows as they are
    for sample in range(400):
        x, noise = rng.normal(size=(2, len(test.y)))
        test.y[:] = x + noise
        rival, ours = (np.sqrt(np.mean(miss[draws] ** 2, axis=1)) for miss in (test.y, noise))
        low, high = np.quantile(rival - ours, [0.025, 0.975])
        if sample % 40 == 0:
            assert result["gain_over"](np.zeros(len(x)), x)[1:] == pytest.approx((low, high))
        misses.append(not low < truth < high)
    assert 0.04 < np.mean(misses) < 0.1


def test_no_skill_is_claimed_from_recognising_a_group(run):
    rng = np.random.default_rng(0)
    patients = pd.DataFrame(rng.normal(size=(60, 3)), columns=["height", "weight", "outcome"])
    visits = patients.loc[patients.index.repeat(6)].reset_index(names="patient")
    visits["outcome"] += rng.normal(0, 0.1, len(visits))
    result = run(SOURCE=visits, GROUP="patient", TARGET="outcome", TASK="regression")
    assert result["errors"].mean(axis=1).min() > 0.9 * result["J_average"]
    assert verdicts(result)["the average"] != "clearly better"


def test_the_banks_leak_comes_first_if_it_is_kept(run):
    assert run(WITHOUT_CURVE, until="leading", DROP=[])["leading"].index[0] == "duration"


@pytest.mark.parametrize("seed", range(6))
def test_the_banks_model_knows_when_better_than_whom(run, seed):
    bank = {"POSITIVE": "yes", "DROP": ["duration"], "PERIOD": "date", "GOAL": {"recall": 0.5}}
    calls = load_bank_calls().sample(frac=1, random_state=seed)
    result = run(WITHOUT_CURVE, until="aucs", SOURCE=calls, **bank)
    pooled, within = (estimate for estimate, _, _ in result["aucs"].values())
    assert 0.5 < within < pooled - 0.08
    assert verdicts(result)["the average"] == "clearly better"
    assert verdicts(result)["the period's average"] != "clearly better"


def test_the_banks_later_calls_are_harder_to_rank(run):
    result = run(TIME="date")
    assert result["test"].y.mean() > 5 * result["train"].y.mean()
    assert result["aucs"]["pooled"][2] < 0.72  # the random split's interval starts there
    assert result["aucs"]["within a period"][0] < 0.58

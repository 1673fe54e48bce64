"""Lesson 19's cases: each flaw does what is said of it, and nothing else gives it away."""

from collections import Counter
from dataclasses import replace
from functools import cache

import numpy as np
import pandas as pd
import pytest

from helpers.audit import FLAWS, draw_case
from support.notebooks import definitions

# isort: split
from _audit_code import write_code
from _audit_words import write_brief
from _audit_world import SOUND, draw_risks, draw_world


@cache
def audits(flaw):
    numbers = range(100, 130 if flaw in ("threshold", "time", SOUND) else 108)
    return pd.DataFrame([draw_case(number, flaw).results() for number in numbers])


def overstatement(flaw):
    return audits(flaw).eval("claim - truth")


@pytest.mark.slow
@pytest.mark.parametrize("flaw", ["leak", "resampling", "groups", "time", "prevalence", "pooled"])
def test_a_test_that_is_unlike_the_use_overstates_much(flaw):
    assert overstatement(flaw).mean() > 0.1


@pytest.mark.slow
@pytest.mark.parametrize("flaw", ["selection", "best of many", "threshold"])
def test_a_choice_on_the_test_rows_overstates(flaw):
    assert overstatement(flaw).mean() > 2 * overstatement(flaw).sem()


@pytest.mark.slow
def test_few_positives_give_a_less_exact_estimate():
    found = audits("few positives")
    assert found.eval("abs(claim - truth)").mean() > found.eval("abs(repair - repair_truth)").mean()


@pytest.mark.slow
def test_an_unfair_baseline_reports_a_gain_that_is_not_there():
    found = audits("baseline")
    assert found.eval("claim - claimed_today").mean() > 0.15
    assert found.eval("truth - today").mean() < 0.01
    assert found.eval("repair - repair_today").mean() < 0.02


@pytest.mark.slow
@pytest.mark.parametrize("flaw", FLAWS)
def test_repairs_and_sound_cases_come_close_to_the_truth(flaw):
    errors = audits(flaw).eval("repair - repair_truth")
    assert abs(errors.mean()) < (0.025 if flaw == SOUND else 0.06)
    assert errors.abs().mean() < 0.09


@pytest.mark.slow
def test_the_size_of_a_claim_says_little_about_its_kind():
    claims = pd.concat({flaw: audits(flaw)["claim"] for flaw in FLAWS})
    assert claims.groupby(level=0).transform("mean").var() < claims.var() / 4


def test_a_brief_is_the_same_whichever_risk_is_the_flaw_and_the_code_is_not():
    for seed in range(50):
        world = draw_world(np.random.default_rng(seed), SOUND)
        worlds = [replace(world, flaw=flaw) for flaw in [*world.risks, SOUND]]
        assert len({tuple(write_brief(each, np.random.default_rng(0))) for each in worlds}) == 1
        assert len({write_code(each, each.flaw) for each in worlds}) == 4


def test_every_kind_occurs():
    rng = np.random.default_rng(0)
    counts = Counter(risk for _ in range(500) for risk in draw_risks(rng))
    assert {*counts, SOUND} == set(FLAWS)
    assert min(counts.values()) > 50


def test_a_number_gives_one_case_and_no_answer_before_a_guess(capsys):
    case = draw_case(9)
    assert case.claim == draw_case(9).claim
    case.show()
    case.reveal(None, None)
    assert "fresh rows" not in capsys.readouterr().out
    with pytest.raises(ValueError, match="must be one of"):
        case.reveal("typo", 0.5)
    with pytest.raises(ValueError, match="from 0 to 1"):
        case.reveal("sound", 65)
    with pytest.raises(ValueError, match="whole number"):
        draw_case(-1)


def test_four_times_the_positives_halve_the_winners_gain():
    small, large = (definitions("19").best_scores(n, 16).mean() - 0.7 for n in (40, 160))
    assert large / small == pytest.approx(0.5, abs=0.05)

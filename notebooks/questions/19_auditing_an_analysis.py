"""Lesson 19: auditing an analysis."""

from functools import cache

import numpy as np
import pandas as pd
from matplotlib.figure import Figure
from numpy.random import Generator
from numpy.typing import ArrayLike

from helpers.plots.style import MODEL, TEST, TRUTH
from helpers.quiz import Choice, Draw, Number, need

TRIED = 2 ** np.arange(7)


def measured_f1(
    rng: Generator, positives: int, negatives: int, recall: ArrayLike, false_rate: ArrayLike
) -> np.ndarray:
    """Return the F1 that one test set gives to each of these classifiers."""
    TP = rng.binomial(positives, np.asarray(recall, dtype=float))
    FP = rng.binomial(negatives, np.asarray(false_rate, dtype=float))
    return np.asarray(2 * TP / (TP + FP + positives))


def which_repair_fits(rng: Generator) -> Draw:
    """The same line is right for one brief and wrong for another."""
    flaw = rng.integers(4)
    late, early = rng.permutation(["notes", "calls"])
    used = late if flaw == 0 else early
    at_one_site = flaw == 1 or rng.random() < 0.4
    has_rule = flaw == 2 or rng.random() < 0.4
    where = "It will be used at site 2 only." if at_one_site else "It will be used at every site."
    today = (
        "Today, parts with `x1` above 1 are flagged."
        if has_rule
        else "Today, every part is flagged."
    )
    tested = "test[test.site == 2]" if at_one_site and flaw != 1 else "test"
    compared = "rows.x1 > 1" if has_rule and flaw != 2 else "flag_all(rows)"
    finding = [
        f"The model uses `{late}`, which is not known in time. Leave it out.",
        "The score pools three sites, but the use is at one. Test on the rows of site 2.",
        "The code compares with flagging every part, which nobody does. Score the rule on `x1`.",
        f"`{late}` is left out, and the sites and the baseline match the brief. It is sound.",
    ][flaw]
    return Draw(
        story=f"A model flags faulty parts before they are checked. {where} "
        f"The table covers three sites, which differ. {today} "
        f"`{early}` is counted before the check, and `{late}` after it. "
        "The parts are independent, and nothing changes with time.",
        code=f'columns = ["x1", "x2", "{used}"]\n'
        "train, test = random_split(table)\n"
        "model = fit(train[columns], train.y)\n"
        f"rows = {tested}\n"
        "score = f1(rows.y, model.predict(rows[columns]))\n"
        f"baseline = f1(rows.y, {compared})",
        ask="Which repair does this analysis need?",
        answer=[
            Choice(
                "Leave out one of the columns",
                flaw == 0,
                f"`{late}` is counted too late, but the code does not use it. A risk that is "
                "handled is not a flaw.",
            ),
            Choice(
                "Change which sites are tested",
                flaw == 1,
                "The test rows must come from the sites of the use, whether one or all. Here they "
                "already do.",
            ),
            Choice(
                "Compare with another baseline",
                flaw == 2,
                "The right baseline is what people do today, however simple it is. The last line "
                "scores exactly that.",
            ),
            Choice(
                "None: the analysis is sound",
                flaw == 3,
                "A separate test set is not enough. The columns, the test rows and the baseline "
                "must each match the brief, and one does not.",
            ),
        ],
        keep_order=True,
        worked=f"Compare each line with the brief. {finding}",
        section="The checklist",
    )


def which_change_lowered_the_score(rng: Generator) -> Draw:
    """Two suspects that are always changed together cannot be told apart."""
    case, cause = rng.integers(4), rng.integers(3)
    cause = cause if case == 3 else case
    while True:
        changed = np.vstack([np.zeros(3, dtype=bool), rng.random((2, 3)) < 0.5])
        fell = changed[:, cause]
        fits = (fell == changed.T).all(axis=1)
        is_new = len(np.unique(changed, axis=0)) == 3
        if is_new and fell.any() and (fits.sum() > 1) == (case == 3):
            break
    recall = rng.uniform(0.7, 0.85) - 0.25 * fell
    scores = measured_f1(rng, 2000, 4000, recall, (1 - recall) / 2)
    need(np.abs(scores - recall).max() < 0.012)
    names = np.array(["split by id", "drop a column", "test at one site"])
    marks = np.where(changed, "yes", "no")
    repair, before, after = names[cause], scores[0], scores[fell].mean()
    finding = (
        "More than one repair fits this pattern. Run again, and change one thing at a time."
        if case == 3
        else f'Only "{repair}" fits this pattern.'
    )
    return Draw(
        story="An auditor suspects three flaws, and the analysis has exactly one of them. Run 1 "
        "is the analysis as written. In runs 2 and 3 she tries some repairs. Only the right repair "
        "changes F1 by more than 0.03.",
        table=pd.DataFrame(
            {
                "run": ["1", "2", "3"],
                **dict(zip(names, marks.T, strict=True)),
                "F1": [f"{score:.2f}" for score in scores],
            }
        ),
        ask="Which repair do these runs show to be the right one?",
        answer=[
            Choice(
                "Splitting by id",
                case == 0,
                "F1 would have to be low in exactly the runs that split by id, and no other "
                "repair could fit the same runs.",
            ),
            Choice(
                "Dropping the column",
                case == 1,
                "F1 would have to be low in exactly the runs that drop the column, and no other "
                "repair could fit the same runs.",
            ),
            Choice(
                "Testing at one site",
                case == 2,
                "F1 would have to be low in exactly the runs that test at one site, and no other "
                "repair could fit the same runs.",
            ),
            Choice(
                "These runs cannot tell",
                case == 3,
                "That is so when two repairs both fit every run. Here the runs together rule out "
                "all but one.",
            ),
        ],
        keep_order=True,
        worked=f"F1 falls from {before:.2f} to about {after:.2f}. The right "
        f"repair is made in every run with a low F1, and in no other run. {finding}",
        section="Repair the evaluation",
    )


def correct_the_reported_f1(rng: Generator) -> Draw:
    """Weight the negatives until the test has the mix of the use."""
    TP, FP = 5 * int(rng.integers(12, 19)), 5 * int(rng.integers(2, 9))
    in_test, weight = int(rng.choice([2, 3])), int(rng.integers(3, 9))
    FN, in_use = 100 - TP, in_test * weight

    def f1(false_positives: int) -> float:
        return 2 * TP / (2 * TP + false_positives + FN)

    negatives, negatives_in_use, FP_in_use = 100 * in_test, 100 * in_use, weight * FP
    claim, answer = f1(FP), f1(FP_in_use)
    return Draw(
        story=f"A report claims an F1 of {claim:.2f}, from this test set. In use there will be "
        f"{in_use} negatives for each positive. Each class will look the same as in the test, and "
        "the threshold stays the same.",
        table=pd.DataFrame(
            {
                "test rows": ["100 positives", f"{negatives} negatives"],
                "flagged": [TP, FP],
                "not flagged": [FN, negatives - FP],
            }
        ),
        ask="What F1 do you expect in use, from 0 to 1?",
        answer=Number(
            answer,
            0.02,
            [
                (
                    claim,
                    "This is the claim. Recall carries over to a new prevalence, but F1 does not.",
                ),
                (
                    f1(in_use * FP),
                    f"This multiplies the false positives by {in_use}. But the test already has "
                    f"{in_test} negatives for each positive.",
                ),
                (TP / (TP + FP_in_use), "This is the precision in use. F1 also counts misses."),
            ],
        ),
        worked=f"For 100 positives, the use has {negatives_in_use:,} negatives, which is {weight} "
        f"times as many as the test. So FP becomes {FP_in_use}, and TP and FN stay the same. "
        f"F1 = 2 × {TP} / (2 × {TP} + {FP_in_use} + {FN}) = {answer:.2f}.",
        section="Weights for another prevalence",
    )


@cache
def rare_overstatements(positives: int) -> np.ndarray:
    """Return what one winner in twenty gains by luck, among models whose true F1 is 0.6."""
    recall = np.full((10_000, TRIED[-1]), 0.6)
    scores = measured_f1(np.random.default_rng(0), positives, 2 * positives, recall, recall / 3)
    return np.array([np.quantile(scores[:, :m].max(axis=1), 0.95) - 0.6 for m in TRIED])


def does_the_flaw_explain_the_gap(rng: Generator) -> Draw:
    """Finding a flaw does not end an audit, if that flaw is too small."""
    case, positives, place = rng.integers(3), int(rng.choice([15, 60])), int(rng.integers(4, 7))
    alone, chosen = rare_overstatements(positives)[[0, place]]
    edges = [alone / 3, alone, chosen, chosen + 0.1]
    gap = round(rng.uniform(edges[case] + 0.025, edges[case + 1] - 0.025), 2)
    claim, models = 0.6 + gap, TRIED[place]

    def figure(figure: Figure) -> None:
        ax = figure.subplots()
        for size, line, colour in ((15, "o-", MODEL), (60, "s--", TEST)):
            ax.plot(rare_overstatements(size), line, color=colour, label=f"{size} positives")
        ax.set_xticks(range(len(TRIED)), [str(each) for each in TRIED])
        ax.set(xlabel="models tried", ylabel="reported − true F1", ylim=(0, 0.35))
        ax.set_yticks(np.arange(8) * 0.05)
        figure.legend(loc="outside upper center", ncols=2)

    finding = [
        "The gap is below both, so even one model's luck can explain it.",
        "The gap is between them, so it takes the choice of a winner to explain it.",
        "The gap is above both, so look for another flaw.",
    ][case]
    return Draw(
        story=f"An analyst reports the best test F1 of {models} models: {claim:.2f}. The test set "
        f"has {positives} positives. On many fresh rows, the winner scores 0.60. We simulate "
        "such reports with no other flaw. For each test size, one in twenty lies above the line.",
        figure=figure,
        ask="What is enough to explain the gap?",
        answer=[
            Choice(
                "Luck alone, even if only one model had been tried",
                case == 0,
                "The gap would have to be below the left end of the line for this test set. One "
                "model is rarely as lucky as this.",
            ),
            Choice(
                "Luck, but only together with the choice of a winner",
                case == 1,
                f"The gap would have to be above the line at 1 model, and below it at {models}. "
                "That a flaw is present does not tell you its size.",
            ),
            Choice(
                "Only another flaw, because the gap is too large for luck",
                case == 2,
                f"The gap would have to be above the line at {models} models. A small test set "
                "can give a large gap with no other flaw.",
            ),
        ],
        keep_order=True,
        worked=f"The gap is {gap:.2f}. The line for {positives} positives is at {alone:.2f} for "
        f"one model, and at {chosen:.2f} for {models}. {finding}",
        section="How much does a flaw add?",
    )


def claims_against_fresh_rows(rng: Generator) -> Draw:
    """A small test scatters the claims. A test at the wrong prevalence shifts them."""
    is_small, is_shifted = (bool(each) for each in rng.integers(2, size=2))
    positives = 8 if is_small else 400
    recall, false_rate = rng.uniform(0.6, 0.7, 40), rng.uniform(0.02, 0.16, 40)
    truth = 2 * recall / (1 + recall + 12 * false_rate)
    claims = measured_f1(rng, positives, positives * (2 if is_shifted else 12), recall, false_rate)
    errors = claims - truth
    need(errors.mean() > 0.15 if is_shifted else abs(errors.mean()) < 0.035)
    scatter = np.std(claims - np.polyval(np.polyfit(truth, claims, 1), truth))
    need(scatter > 0.09 if is_small else scatter < 0.035)

    def figure(figure: Figure) -> None:
        ax = figure.subplots()
        ax.plot(truth, claims, "o", color=MODEL, markersize=4)
        ax.plot([0, 1], [0, 1], "--", color=TRUTH, linewidth=1)
        ax.set(xlabel="F1 on fresh rows", ylabel="claimed F1", xlim=(0.2, 0.8), ylim=(0, 1.03))

    centre = (
        "Most points lie above the line, so the claims are too high on average."
        if is_shifted
        else "The points lie on both sides of the line, so the claims are right on average."
    )
    spread = (
        "Models with the same true F1 get very different claims, so the tests are small."
        if is_small
        else "Models with the same true F1 get nearly the same claim, so the tests are large."
    )
    found = (is_small, is_shifted)
    return Draw(
        story="A company tests all its models in the same way. An auditor scores 40 of them on "
        "many fresh rows from the real use. Each point is a model. On the dashed line, the claim "
        "equals the truth. A claim should usually be within 0.05 of it.",
        figure=figure,
        ask="What is wrong with the company's test sets?",
        answer=[
            Choice(
                "Only that they have too few positives",
                found == (True, False),
                "That alone gives a wide cloud with the line through its middle. It does not make "
                "the claims too high on average.",
            ),
            Choice(
                "Only that their prevalence is too high",
                found == (False, True),
                "That alone gives a narrow band above the line. A large test at the wrong "
                "prevalence is precise, but wrong.",
            ),
            Choice(
                "Too few positives, and too high a prevalence",
                found == (True, True),
                "Together they give a cloud that is both wide and above the line. Judge the "
                "scatter and the shift separately.",
            ),
            Choice(
                "Nothing: they are large, and like the use",
                found == (False, False),
                "Then every point would be close to the line. Claims must be right on average, "
                "and each must also be precise.",
            ),
        ],
        keep_order=True,
        worked=f"{centre} {spread}",
        section="Many cases",
    )


QUESTIONS = [
    which_repair_fits,
    which_change_lowered_the_score,
    correct_the_reported_f1,
    does_the_flaw_explain_the_gap,
    claims_against_fresh_rows,
]

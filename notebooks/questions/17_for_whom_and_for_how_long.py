"""Lesson 17: for whom, and for how long."""

import numpy as np
import pandas as pd
from matplotlib.figure import Figure
from numpy.random import Generator

from helpers.plots.style import MUTED, OTHERS, TEST
from helpers.quiz import Choice, Draw, need


def which_group_is_below_target(rng: Generator) -> Draw:
    """The lowest estimate need not be the one with evidence: read the whole interval."""
    case = int(rng.integers(4))  # the group that is clearly below, or 3 for none
    target = float(rng.choice([0.6, 0.7]))
    counts, rates = rng.integers(15, 40, size=3), target + rng.uniform(-0.14, 0.02, size=3)
    large = case if case < 3 else rng.integers(3)
    counts[large] = rng.integers(250, 500)
    rates[large] = target + (-0.1 if case < 3 else 0)
    found = (counts * rates).round()
    recall, centre = found / counts, (found + 2) / (counts + 4)
    margin = 2 * np.sqrt(centre * (1 - centre) / (counts + 4))
    low, high = centre - margin, centre + margin
    need(np.all(np.where(np.arange(3) == case, target - high, high - target) > 0.025))

    def figure(figure: Figure) -> None:
        ax = figure.subplots()
        ax.errorbar(recall, [1, 2, 3], xerr=[recall - low, high - recall], fmt="o", color=TEST)
        ax.axvline(target, color=MUTED, linestyle="--", label="target")
        ax.set(xlim=(0.1, 1), ylim=(3.5, 0.5), yticks=[1, 2, 3], xticks=[0.2, 0.4, 0.6, 0.8, 1])
        ax.set(xlabel="recall", ylabel="region")
        figure.legend(loc="outside upper center")

    regions = [
        Choice(
            f"Region {number}",
            case == number - 1,
            f"The interval of region {number} reaches above the target, so chance could explain "
            "a low estimate there.",
        )
        for number in (1, 2, 3)
    ]
    why = "One interval lies wholly below the target. Many rows make a small difference clear."
    below = case + 1
    verdict = (
        f"Only the interval of region {below} lies wholly below the target."
        if case < 3
        else "Every interval includes the target, so no region is shown to be below it."
    )
    return Draw(
        story=f"A screening model should have a recall of at least {target} in each of three "
        "regions, which were named in advance. The figure shows each region's recall on the test "
        "set, with its 95% interval.",
        figure=figure,
        ask="Where is there clear evidence that the recall is below the target?",
        answer=[*regions, Choice("In no region", case == 3, why)],
        keep_order=True,
        worked=f"{verdict} A wide interval does not show that a region is fine.",
        section="One score, many groups",
    )


def how_many_alarms_remain(rng: Generator) -> Draw:
    """The correction divides by all the groups examined, not by those that are reported."""
    examined, count = int(rng.choice([25, 50, 100])), int(rng.integers(5))
    limit = 0.05 / examined
    small = limit * rng.uniform(0.2, 0.8, size=count)
    p_values = np.sort([*small, *rng.uniform(1.5 * limit, 0.012, size=4 - count)])
    shown = [f"{p:.4f}" for p in p_values]

    def choice(claim: int, text: str) -> Choice:
        if claim > count:
            last = shown[claim - 1]
            why = f"This counts {last}. Divide 0.05 by all {examined} shops, not by those listed."
        else:
            first = shown[min(claim, 3)]
            why = f"This leaves out {first}, which is small even for a search of {examined} shops."
        return Choice(text, claim == count, why)

    return Draw(
        story=f"An audit tests {examined} shops for an error rate above the target. Its report "
        "lists only the four smallest p-values. You want a chance of at most 0.05 that the audit "
        "raises any false alarm.",
        table=pd.DataFrame({"shop": rng.choice(examined, 4, replace=False) + 1, "p-value": shown}),
        ask="How many of these four raise an alarm after the Bonferroni correction?",
        answer=[choice(*each) for each in enumerate(["None", "One", "Two", "Three", "Four"])],
        keep_order=True,
        worked=f"The limit for each shop is 0.05 / {examined} = {limit:g}. "
        f"The number of p-values at or below it is {count}.",
        section="Searching many groups",
    )


def what_the_pooled_auc_hides(rng: Generator) -> Draw:
    """A score can order the branches, the customers of one branch, both or neither."""
    between, within = (bool(each) for each in rng.integers(2, size=2))
    buyers = rng.permutation([3, 8, 13])
    y = np.arange(16) < buyers[:, None]
    # Of many shuffles, each branch takes the one that least separates its buyers from the others.
    shuffles = rng.permuted(np.tile(np.linspace(-0.1, 0.1, 16), (20, 1)), axis=1)
    scores = shuffles[np.abs(shuffles @ y.T).argmin(axis=0)] + within * 0.16 * y
    scores += 0.5 + between * (buyers[:, None] - 8) * 0.05 - scores.mean(axis=1, keepdims=True)

    def figure(figure: Figure) -> None:
        ax, branch = figure.subplots(), np.indices(y.shape)[0] + 1
        ax.plot(scores[y], branch[y] - 0.13, "^", color=OTHERS[0], label="buyer")
        ax.plot(scores[~y], branch[~y] + 0.13, "o", color=MUTED, mfc="none", label="non-buyer")
        ax.set(xlim=(0, 1), ylim=(3.5, 0.5), xticks=[0, 0.5, 1], yticks=[1, 2, 3])
        ax.set(xlabel="score", ylabel="branch")
        figure.legend(loc="outside upper center", ncols=2)

    options = {
        (True, False): (
            "Only which branch has more buyers",
            "Then the branches would have different mean scores, and inside each branch the "
            "buyers and non-buyers would be mixed.",
        ),
        (False, True): (
            "Only whom to call inside a branch",
            "Then buyers would score higher inside each branch, and all branches would have "
            "about the same mean score.",
        ),
        (True, True): (
            "Both the better branch and whom to call there",
            "That needs two things: higher mean scores in branches with more buyers, and buyers "
            "above non-buyers inside a branch. One does not imply the other.",
        ),
        (False, False): (
            "Neither the better branch nor whom to call",
            "Then the branches would have about the same mean score, and buyers would be mixed "
            "with non-buyers inside each.",
        ),
    }
    on_branches = (
        "Branches with more buyers have higher mean scores, which raises the pooled AUC."
        if between
        else "All branches have the same mean score, although their shares of buyers differ."
    )
    on_customers = (
        "Inside a branch, buyers mostly score above non-buyers, so the AUC within branches is high."
        if within
        else "Inside a branch, the two kinds are mixed, so the AUC there is near one half."
    )
    return Draw(
        story="A model scores the customers of a bank's three branches. Each mark is a customer "
        "of the test set. Head office compares the branches by their mean scores. Each branch "
        "uses the scores to choose among its own customers.",
        figure=figure,
        ask="What do the scores tell them?",
        answer=[
            Choice(text, claim == (between, within), why) for claim, (text, why) in options.items()
        ],
        keep_order=True,
        worked=f"{on_branches} {on_customers}",
        section="What a pooled AUC compares",
    )


def name_the_shift(rng: Generator) -> Draw:
    """Find what stayed the same: each class's features, each feature's chance, or the features."""
    case = int(rng.integers(3))
    ill, unusual = rng.choice([300, 400, 600]), rng.choice([100, 200])
    old = np.array([[ill, unusual], [unusual, rng.choice([400, 600, 800])]])  # cough by illness
    factor = np.array([rng.choice([2, 3]), 1])
    moved = ill // 100 * rng.choice([30, 50]) * np.array([[-1, 1], [0, 0]])
    new = [old * factor[:, None], old * factor, old + moved][case]
    verdict = [
        "Among people with a cough, the share who are ill is as before, and so it is among the "
        "others. Only the share with a cough changed: covariate shift.",
        "Among the ill, the share with a cough is as before, and so it is among the healthy. "
        "Only the prevalence changed: label shift.",
        "As many people cough as before, but fewer of them are ill: concept shift. The feature "
        "alone would not show it.",
    ][case]
    return Draw(
        story="A clinic predicts an illness, y, from one feature, x: whether the person has a "
        "cough. The table counts its visitors in two years.",
        table=pd.DataFrame(
            {
                "visitors": ["cough, ill", "cough, healthy", "no cough, ill", "no cough, healthy"],
                "last year": old.ravel(),
                "this year": new.ravel(),
            }
        ),
        ask="Which kind of shift describes the change best?",
        answer=[
            Choice(
                "Covariate shift",
                case == 0,
                "Covariate shift keeps the chance of illness for each x. Here that chance changed "
                "among people with a cough.",
            ),
            Choice(
                "Label shift",
                case == 1,
                "A new prevalence is not enough. Label shift also keeps each class as it was, but "
                "here the share of the ill who cough changed.",
            ),
            Choice(
                "Concept shift",
                case == 2,
                "Pure concept shift leaves the features as they were. Here the share of visitors "
                "with a cough changed, and a simpler description fits exactly.",
            ),
        ],
        keep_order=True,
        worked=verdict,
        section="Three kinds of shift",
    )


def will_the_range_cover(rng: Generator) -> Draw:
    """Two separate faults: calibrating on fitted rows, and one width for a noisy group."""
    reuses, pooled = (bool(each) for each in rng.integers(2, size=2))
    fit, other = rng.permutation(["first", "second"])
    calibrate = fit if reuses else other
    kept = "rows" if pooled else "only_rural(rows)"
    on_rows = (
        f"The model is fitted to `{fit}` and calibrated there too, where its errors are too small."
        if reuses
        else f"The model is fitted to `{fit}` and calibrated on `{other}`, which it never saw."
    )
    on_group = (
        "The width comes from all kinds of rows, so it is too small for the noisy rural ones."
        if pooled
        else "The width comes from rural rows only, which is right for rural deliveries."
    )
    options = {
        (True, False): (
            "Only that the model has seen the calibration rows",
            "That needs the same half in `fit` and in `rows`, and a width from rural rows only.",
        ),
        (False, True): (
            "Only that town rows help to set the width",
            "That needs separate halves for fitting and calibrating, and `used` to hold town rows.",
        ),
        (True, True): (
            "Both the rows already seen and the town rows",
            "That needs both faults. Check which half `rows` is, and then what `used` keeps of it.",
        ),
        (False, False): (
            "Nothing: about 90% will be inside, on average",
            "Calling `half_width` is not enough. Its rows must be new to the model, and like the "
            "rows that get the range.",
        ),
    }
    return Draw(
        story="A flexible model, which overfits, predicts delivery times. Rural times are much "
        "noisier than town times. There is no shift. This code should give a 90% conformal range "
        "for new rural deliveries.",
        code="first, second = random_halves(all_rows)\n"
        f"model.fit(X[{fit}], y[{fit}])\n"
        f"rows = {calibrate}\n"
        f"used = {kept}\n"
        "errors = abs(y[used] - model.predict(X[used]))\n"
        "w = half_width(errors, percent=90)",
        ask="What, if anything, makes the range too narrow for rural deliveries?",
        answer=[
            Choice(text, claim == (reuses, pooled), why) for claim, (text, why) in options.items()
        ],
        keep_order=True,
        worked=f"{on_rows} {on_group}",
        section="Where the range fails",
    )


QUESTIONS = [
    which_group_is_below_target,
    how_many_alarms_remain,
    what_the_pooled_auc_hides,
    name_the_shift,
    will_the_range_cover,
]

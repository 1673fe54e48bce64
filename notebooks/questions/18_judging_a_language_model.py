"""Lesson 18: judging a language model."""

import numpy as np
import pandas as pd
from matplotlib.figure import Figure
from numpy.random import Generator

from helpers.comparison import paired_interval, share_interval
from helpers.plots.style import MODEL, NEGATIVE, POSITIVE, TRUTH
from helpers.quiz import Choice, Draw, Number, need


def what_to_do_with_this_prompt(rng: Generator) -> Draw:
    """Many wrong answers can come from the threshold or from the scores."""
    case, side = rng.integers(4), rng.choice([-1, 1])
    centre = [0, -3.2, 3.2, side * 3.2][case] + rng.uniform(-0.2, 0.2)
    is_yes = np.arange(60) < 30
    scores = centre + (0 if case == 3 else 3) * (is_yes - 0.5) + rng.normal(0, 0.7, 60)
    own = np.sum((scores >= 0) != is_yes)
    mistakes = np.sum((scores >= scores[:, None]) != is_yes, axis=1)
    least, heights = mistakes.min(), is_yes + rng.uniform(-0.25, 0.25, 60)
    need(least >= 22 if case == 3 else least <= 2)
    need(own <= least + 1 if case == 0 else own >= 25)
    need(np.abs(scores).max() < 6.8)

    def figure(figure: Figure) -> None:
        ax = figure.subplots()
        ax.plot(scores[is_yes], heights[is_yes], "^", color=POSITIVE)
        ax.plot(scores[~is_yes], heights[~is_yes], "o", color=NEGATIVE)
        ax.axvline(0, color=TRUTH, linewidth=1)
        ax.set(xlim=(-7, 7), ylim=(-0.5, 1.5), xticks=[-6, -3, 0, 3, 6])
        ax.set(xlabel="the model's score", ylabel="true answer")
        ax.set_yticks([0, 1], ["no", "yes"])

    question = rng.choice(
        ["Is this review a complaint?", "Is this mail urgent?", "Is this comment an insult?"]
    )
    finding = [
        "The classes are apart, and 0 lies between them. Keep the model's own answer.",
        "The classes are apart, but the place between them is below 0. Lower the threshold.",
        "The classes are apart, but the place between them is above 0. Raise the threshold.",
        "The two classes have the same scores, so no threshold separates them. Try another prompt.",
    ][case]
    return Draw(
        story=f'A language model is asked "{question}" about 60 validation texts. Its score is '
        "the log-odds of yes against no, so its own answer is yes when the score is at least 0. "
        "Both kinds of mistake cost the same.",
        figure=figure,
        ask="What should you do next?",
        answer=[
            Choice(
                "Keep the prompt, and keep the threshold at 0",
                case == 0,
                "The model's own answer is only one threshold. Here it gives nearly every text the "
                "same answer, so about half are wrong.",
            ),
            Choice(
                "Keep the prompt, and use a threshold well below 0",
                case == 1,
                "A lower threshold gives more yeses. That helps only if the classes are apart, and "
                "the true yeses have scores below 0.",
            ),
            Choice(
                "Keep the prompt, and use a threshold well above 0",
                case == 2,
                "A higher threshold gives fewer yeses. That helps only if the classes are apart, "
                "and the true noes have scores above 0.",
            ),
            Choice(
                "Change the prompt, because no threshold works well",
                case == 3,
                "Judge a prompt by how well its scores separate the classes, wherever they lie. "
                "Here one vertical line separates nearly all the texts.",
            ),
        ],
        keep_order=True,
        worked=f"The model's own answer gets {own} of the 60 wrong, and the best threshold gets "
        f"{least} wrong. {finding}",
        section="The model's own yes or no",
    )


def is_the_prompts_error_fair(rng: Generator) -> Draw:
    """Nothing is trained, yet both the prompt and the threshold are chosen."""
    leaks = tuple(bool(each) for each in rng.integers(2, size=2))
    *others, reported = rng.permutation(["first", "second", "third"])
    for_prompt, for_threshold = (
        rng.choice([reported, "texts"] if leak else others) for leak in leaks
    )
    on_prompt = (
        f"The prompt is chosen on `{for_prompt}`, which holds the texts of the report."
        if leaks[0]
        else f"The prompt is chosen on `{for_prompt}`, which has no text of the report."
    )
    on_threshold = (
        f"The threshold is chosen on `{for_threshold}`, which holds the texts of the report."
        if leaks[1]
        else f"The threshold is chosen on `{for_threshold}`, which has no text of the report."
    )
    return Draw(
        story="A team has 150 labelled `texts` and 40 `prompts` for a language model. "
        "They do not train the model. This code chooses a prompt and a threshold, and reports an "
        "error rate.",
        code="first, second, third = three_random_parts(texts)\n"
        f"aucs = [auc(each, {for_prompt}) for each in prompts]\n"
        "prompt = prompts[argmax(aucs)]\n"
        f"t = best_threshold(prompt, {for_threshold})\n"
        f"report(error_rate(prompt, t, {reported}))",
        ask="Will the reported error be too low, on average?",
        answer=[
            Choice(
                "Yes, only because of how the prompt is chosen",
                leaks == (True, False),
                "That needs `auc` to see the texts of the report, and `best_threshold` not to. "
                "Trying many prompts on other texts does not make the report too good.",
            ),
            Choice(
                "Yes, only because of how the threshold is chosen",
                leaks == (False, True),
                "That needs `best_threshold` to see the texts of the report, and `auc` not to. "
                "Choosing a prompt is a choice too, even if it is made by another measure.",
            ),
            Choice(
                "Yes, because of both the prompt and the threshold",
                leaks == (True, True),
                "A choice makes the report too good only if it sees the texts of the report. At "
                "least one of these choices does not.",
            ),
            Choice(
                "No, neither the prompt nor the threshold does harm",
                leaks == (False, False),
                "A model that is not trained can still be chosen. At least one choice here sees "
                "the labels of the texts in the report.",
            ),
        ],
        keep_order=True,
        worked=f"The report uses `{reported}`. {on_prompt} {on_threshold}",
        section="The winning prompt looks too good",
    )


def who_is_behind_the_leader(rng: Generator) -> Draw:
    """The paired interval decides, and neither the rank nor the overlap of separate intervals."""
    is_behind = tuple(bool(each) for each in rng.integers(2, size=2))
    n, errors = 400, rng.integers(90, 130)
    wrong = np.tile(np.arange(n) < errors, (3, 1))
    for rival, clear in zip(wrong[1:], is_behind, strict=True):
        mended = rng.integers(1, 5) if clear else rng.integers(60, 85)
        rival[:mended] = False
        rival[errors : errors + mended + rng.integers(11, 18)] = True
    own = 100 * np.array([share_interval(each) for each in wrong])
    paired = 100 * np.array([paired_interval(np.zeros(n), each, wrong[0]) for each in wrong[1:]])
    need(np.abs(paired[:, 1]).min() > 0.8)

    def figure(figure: Figure) -> None:
        left, right = figure.subplots(1, 2, sharey=True)
        for ax, intervals, models in ((left, own, [1, 2, 3]), (right, paired, [2, 3])):
            ax.hlines(models, intervals[:, 1], intervals[:, 2], color=MODEL)
            ax.plot(intervals[:, 0], models, "o", color=MODEL)
        right.axvline(0, color=TRUTH, linewidth=1)
        left.set(xlabel="error (%)", ylabel="model", xlim=(15, 45), xticks=[20, 30, 40])
        left.set(ylim=(3.5, 0.5), yticks=[1, 2, 3])
        right.set(xlabel="minus model 1\n(points)", xlim=(-6, 12), xticks=[-5, 0, 5, 10])

    def finding(number: int) -> str:
        if paired[number - 2, 1] > 0:
            return f"Model {number}'s paired interval is above 0, so it is shown to be worse."
        return f"Model {number}'s paired interval contains 0, so it may be as good as model 1."

    shown = tuple(paired[:, 1] > 0)
    return Draw(
        story="Three language models answer the same 400 questions. The left panel shows each "
        "error rate. The right panel shows how much higher it is than model 1's, from a paired "
        "comparison. All bars are 95% intervals.",
        figure=figure,
        ask="Which models does this test show to be worse than model 1?",
        answer=[
            Choice(
                "Only model 2",
                shown == (True, False),
                "On the right, model 2's bar would have to lie above 0, and model 3's to contain "
                "0. The size of the gap alone does not decide.",
            ),
            Choice(
                "Only model 3",
                shown == (False, True),
                "On the right, model 3's bar would have to lie above 0, and model 2's to contain "
                "0. A model's place in the list does not decide.",
            ),
            Choice(
                "Both model 2 and model 3",
                shown == (True, True),
                "Both have more errors on these questions, but that may be luck. At least one "
                "paired interval contains 0.",
            ),
            Choice(
                "Neither model 2 nor model 3",
                shown == (False, False),
                "The bars on the left overlap, but they ignore that the questions are the same. "
                "At least one paired interval lies above 0.",
            ),
        ],
        keep_order=True,
        worked=f"Read the right panel. {finding(2)} {finding(3)}",
        section="How sure is a leaderboard?",
    )


def how_large_a_test(rng: Generator) -> Draw:
    """Only the items on which two models disagree set the size of a test."""
    disagree, points = int(rng.integers(4, 16)) * 2, int(rng.choice([1, 2]))
    only_old = disagree // 2 + int(rng.choice([-2, -1, 1, 2]))
    both_wrong = int(rng.integers(5, 25))
    q, d = disagree / 100, points / 100
    items = round(8 * q / d**2)
    need(abs(both_wrong + only_old - disagree) > 0.2 * disagree)
    return Draw(
        story="In a small trial, an old and a new prompt were used on the same 100 items. You now "
        f"plan a test that should usually detect a real difference of d = {d} in error rate. "
        "It needs about 8q / d² items, where q is the variance of one item's paired difference.",
        table=pd.DataFrame(
            {
                "items": ["old prompt right", "old prompt wrong"],
                "new prompt right": [100 - disagree - both_wrong, only_old],
                "new prompt wrong": [disagree - only_old, both_wrong],
            }
        ),
        ask="About how many items does the test need?",
        answer=Number(
            items,
            150,
            [
                (
                    8 * (both_wrong + only_old) / 100 / d**2,
                    "This takes q to be the old prompt's error rate. An item that both get wrong "
                    "has a difference of 0.",
                ),
                (
                    8 * (both_wrong + disagree) / 100 / d**2,
                    "This counts every item with a mistake. Count only those where exactly one "
                    "prompt is wrong.",
                ),
                (8 * q / d, "This divides by d. The formula divides by d²."),
            ],
        ),
        worked=f"The prompts disagree on {disagree} of the 100 items. There the paired difference "
        f"is +1 or −1, and elsewhere it is 0, so q is about {q:.2f}. "
        f"Then 8 × {q:.2f} / {d}² = {items}.",
        section="How many test items do we need?",
    )


def correct_the_judge(rng: Generator) -> Draw:
    """A few true labels measure the judge's bias."""
    rate = rng.uniform(0.25, 0.75)
    recall, false_rate = (0.97, 0.3) if rng.random() < 0.5 else (0.7, 0.03)
    chances = np.array([[recall, 1 - recall], [false_rate, 1 - false_rate]]) * [[rate], [1 - rate]]
    (both, only_person), (only_judge, neither) = rng.multinomial(100, chances.ravel()).reshape(2, 2)
    judged = round(rng.binomial(10_000, chances[:, 0].sum()) / 10_000, 2)
    bias, by_person = (only_judge - only_person) / 100, (both + only_person) / 100
    corrected = judged - bias
    need(abs(bias) >= 0.04 and abs(corrected - by_person) >= 0.025)
    correction = (
        f"The model accepts too many, by {bias:.2f}: lower {judged:.2f} to {corrected:.2f}."
        if bias > 0
        else f"The model accepts too few, by {-bias:.2f}: raise {judged:.2f} to {corrected:.2f}."
    )
    return Draw(
        story="A language model judges 10,000 answers of a chat assistant, and accepts a share of "
        f"{judged:.2f}. Another 100 answers, drawn at random, are judged by both the model and a "
        "person. Assume that the person is always right.",
        table=pd.DataFrame(
            {
                "answers": ["person accepts", "person rejects"],
                "model accepts": [both, only_judge],
                "model rejects": [only_person, neither],
            }
        ),
        ask="Correct the model's rate for its bias. What share do you get, from 0 to 1?",
        answer=Number(
            corrected,
            0.01,
            [
                (judged, "This is the model's own rate. More answers do not remove its bias."),
                (
                    judged + bias,
                    "This adds the bias. Lower the rate if the model accepts too many, and raise "
                    "it if the model accepts too few.",
                ),
                (by_person, "This is the person's rate on the 100 answers. It ignores the 10,000."),
            ],
        ),
        worked=f"Of the 100 answers, the model accepts {both + only_judge} and the person "
        f"{both + only_person}. {correction}",
        section="A model as the judge",
    )


QUESTIONS = [
    what_to_do_with_this_prompt,
    is_the_prompts_error_fair,
    who_is_behind_the_leader,
    how_large_a_test,
    correct_the_judge,
]

# `course translate` makes this from ../18_judging_a_language_model.py and its .po file.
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
        ax.set(xlabel="模型的得分", ylabel="真实答案")
        ax.set_yticks([0, 1], ["否", "是"])

    question = rng.choice(
        ["这条评价是投诉吗？", "这封邮件紧急吗？", "这条评论是辱骂吗？"]
    )
    finding = [
        "两类是分开的，而且 0 位于两者之间。保留模型自己的回答。",
        "两类是分开的，但分界处低于 0。应当降低阈值。",
        "两类是分开的，但分界处高于 0。应当提高阈值。",
        "两类的得分分布相同，任何阈值都分不开它们。应当换一个提示词。",
    ][case]
    return Draw(
        story=f"对 60 条验证文本，我们问语言模型：“{question}”它的得分是“是”相对于“否”的对数几率，所以得分不低于 0 时，它自己的回答为“是”。两类错误的代价相同。",
        figure=figure,
        ask="下一步该怎么做？",
        answer=[
            Choice(
                "保留提示词，阈值仍取 0",
                case == 0,
                "模型自己的回答只对应一个阈值。这里它对几乎所有文本都给出同样的回答，所以大约错了一半。",
            ),
            Choice(
                "保留提示词，改用远低于 0 的阈值",
                case == 1,
                "降低阈值会得到更多的“是”。只有两类是分开的，而且真实答案为“是”的文本得分低于 0 时，这才有用。",
            ),
            Choice(
                "保留提示词，改用远高于 0 的阈值",
                case == 2,
                "提高阈值会得到更少的“是”。只有两类是分开的，而且真实答案为“否”的文本得分高于 0 时，这才有用。",
            ),
            Choice(
                "更换提示词，因为没有合适的阈值",
                case == 3,
                "评价提示词要看得分能否把两类分开，而不是看得分落在哪里。这里一条竖线就能把几乎所有文本分开。",
            ),
        ],
        keep_order=True,
        worked=f"在 60 条文本中，模型自己的回答错了 {own} 条，最佳阈值错了 {least} 条。{finding}",
        section="模型自己回答的“是”或“否”",
    )


def is_the_prompts_error_fair(rng: Generator) -> Draw:
    """Nothing is trained, yet both the prompt and the threshold are chosen."""
    leaks = tuple(bool(each) for each in rng.integers(2, size=2))
    *others, reported = rng.permutation(["first", "second", "third"])
    for_prompt, for_threshold = (
        rng.choice([reported, "texts"] if leak else others) for leak in leaks
    )
    on_prompt = (
        f"提示词是在 `{for_prompt}` 上选的，其中含有报告所用的文本。"
        if leaks[0]
        else f"提示词是在 `{for_prompt}` 上选的，其中没有报告所用的文本。"
    )
    on_threshold = (
        f"阈值是在 `{for_threshold}` 上选的，其中含有报告所用的文本。"
        if leaks[1]
        else f"阈值是在 `{for_threshold}` 上选的，其中没有报告所用的文本。"
    )
    return Draw(
        story="一个团队有 150 条带标签的文本 `texts`，还为语言模型准备了 40 个提示词 `prompts`。他们不训练模型。这段代码选择提示词和阈值，并报告错误率。",
        code="first, second, third = three_random_parts(texts)\n"
        f"aucs = [auc(each, {for_prompt}) for each in prompts]\n"
        "prompt = prompts[argmax(aucs)]\n"
        f"t = best_threshold(prompt, {for_threshold})\n"
        f"report(error_rate(prompt, t, {reported}))",
        ask="平均而言，报告的错误率会偏低吗？",
        answer=[
            Choice(
                "会，只因为提示词的选法",
                leaks == (True, False),
                "这要求 `auc` 用到了报告所用的文本，而 `best_threshold` 没有用到。在别的文本上试许多提示词，不会使报告显得过好。",
            ),
            Choice(
                "会，只因为阈值的选法",
                leaks == (False, True),
                "这要求 `best_threshold` 用到了报告所用的文本，而 `auc` 没有用到。选提示词也是一种选择，即使依据的是另一个指标。",
            ),
            Choice(
                "会，提示词和阈值的选法都有问题",
                leaks == (True, True),
                "一个选择只有用到了报告所用的文本，才会使报告显得过好。这两个选择中至少有一个没有用到。",
            ),
            Choice(
                "不会，提示词和阈值的选法都没有问题",
                leaks == (False, False),
                "模型即使不经训练，也仍然要经过选择。这里至少有一个选择用到了报告所用文本的标签。",
            ),
        ],
        keep_order=True,
        worked=f"报告用的是 `{reported}`。{on_prompt}{on_threshold}",
        section="胜出的提示词显得过好",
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
        left.set(xlabel="错误率（%）", ylabel="模型", xlim=(15, 45), xticks=[20, 30, 40])
        left.set(ylim=(3.5, 0.5), yticks=[1, 2, 3])
        right.set(xlabel="减去模型 1\n（百分点）", xlim=(-6, 12), xticks=[-5, 0, 5, 10])

    def finding(number: int) -> str:
        if paired[number - 2, 1] > 0:
            return f"模型 {number} 的配对区间在 0 以上，说明它确实更差。"
        return f"模型 {number} 的配对区间包含 0，所以它可能和模型 1 一样好。"

    shown = tuple(paired[:, 1] > 0)
    return Draw(
        story="三个语言模型回答同样的 400 道题。左图是各自的错误率。右图是配对比较的结果，即错误率比模型 1 高多少。所有横线都是 95% 区间。",
        figure=figure,
        ask="这次测试表明哪些模型比模型 1 差？",
        answer=[
            Choice(
                "只有模型 2",
                shown == (True, False),
                "这要求右图中模型 2 的区间在 0 以上，而模型 3 的区间包含 0。单看差距的大小不能下结论。",
            ),
            Choice(
                "只有模型 3",
                shown == (False, True),
                "这要求右图中模型 3 的区间在 0 以上，而模型 2 的区间包含 0。模型在榜单上的名次不能说明问题。",
            ),
            Choice(
                "模型 2 和模型 3 都是",
                shown == (True, True),
                "两者在这些题上都错得更多，但这可能出于偶然。至少有一个配对区间包含 0。",
            ),
            Choice(
                "模型 2 和模型 3 都不是",
                shown == (False, False),
                "左图的区间有重叠，但它们没有考虑题目是相同的。至少有一个配对区间在 0 以上。",
            ),
        ],
        keep_order=True,
        worked=f"要看右图。{finding(2)}{finding(3)}",
        section="排行榜有多可靠？",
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
        story=f"在一次预实验中，新旧两个提示词用在了同样的 100 个样本上。现在你要设计一次测试，使它通常能发现错误率上 d = {d} 的真实差异。这大约需要 8q / d² 个样本，其中 q 是单个样本的配对差的方差。",
        table=pd.DataFrame(
            {
                "样本数": ["旧提示词答对", "旧提示词答错"],
                "新提示词答对": [100 - disagree - both_wrong, only_old],
                "新提示词答错": [disagree - only_old, both_wrong],
            }
        ),
        ask="这次测试大约需要多少个样本？",
        answer=Number(
            items,
            150,
            [
                (
                    8 * (both_wrong + only_old) / 100 / d**2,
                    "这是把旧提示词的错误率当成了 q。两者都答错的样本，配对差为 0。",
                ),
                (
                    8 * (both_wrong + disagree) / 100 / d**2,
                    "这是把所有出过错的样本都算上了。只应计入恰有一个提示词答错的样本。",
                ),
                (8 * q / d, "这是除以了 d。公式中除以的是 d²。"),
            ],
        ),
        worked=f"在 100 个样本中，两个提示词有 {disagree} 个不一致。这些样本的配对差为 +1 或 −1，其余为 0，所以 q 约为 {q:.2f}。于是 8 × {q:.2f} / {d}² = {items}。",
        section="需要多少测试样本？",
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
        f"模型的认可比例偏高 {bias:.2f}：应把 {judged:.2f} 下调到 {corrected:.2f}。"
        if bias > 0
        else f"模型的认可比例偏低 {-bias:.2f}：应把 {judged:.2f} 上调到 {corrected:.2f}。"
    )
    return Draw(
        story=f"一个语言模型评判了聊天助手的 10,000 条回答，认可的比例为 {judged:.2f}。另外随机抽取 100 条回答，由模型和人分别评判。假设人的判断总是对的。",
        table=pd.DataFrame(
            {
                "回答条数": ["人认可", "人不认可"],
                "模型认可": [both, only_judge],
                "模型不认可": [only_person, neither],
            }
        ),
        ask="请校正模型所给比例的偏差。校正后的比例是多少（0 到 1 之间）？",
        answer=Number(
            corrected,
            0.01,
            [
                (judged, "这是模型自己给出的比例。回答再多，也消除不了它的偏差。"),
                (
                    judged + bias,
                    "这是加上了偏差。模型认可得太多，就应下调比例；认可得太少，就应上调。",
                ),
                (by_person, "这是人在那 100 条回答上的认可比例，没有用到那 10,000 条。"),
            ],
        ),
        worked=f"在这 100 条回答中，模型认可 {both + only_judge} 条，人认可 {both + only_person} 条。{correction}",
        section="让模型当裁判",
    )


QUESTIONS = [
    what_to_do_with_this_prompt,
    is_the_prompts_error_fair,
    who_is_behind_the_leader,
    how_large_a_test,
    correct_the_judge,
]

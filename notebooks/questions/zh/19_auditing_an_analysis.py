# `course translate` makes this from ../19_auditing_an_analysis.py and its .po file.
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
    where = "它只在站点 2 使用。" if at_one_site else "它在所有站点使用。"
    today = (
        "目前，`x1` 大于 1 的零件被判为正例。"
        if has_rule
        else "目前，所有零件都被判为正例。"
    )
    tested = "test[test.site == 2]" if at_one_site and flaw != 1 else "test"
    compared = "rows.x1 > 1" if has_rule and flaw != 2 else "flag_all(rows)"
    finding = [
        f"模型用了 `{late}`，而预测时还不知道它的值。应去掉这一列。",
        "得分合并了三个站点，而模型只用于其中一个。应在站点 2 的样本上测试。",
        "代码以“全部判为正例”为基线，但目前并不是这样做的。应计算 `x1` 规则的得分。",
        f"代码没有用 `{late}`，站点和基线也都与任务说明一致。这份分析没有缺陷。",
    ][flaw]
    return Draw(
        story=f"某模型要在检验之前找出不合格的零件。{where}数据表包含三个站点，各站点的情况不同。{today}`{early}` 在检验前统计，`{late}` 在检验后统计。各零件相互独立，情况不随时间变化。",
        code=f'columns = ["x1", "x2", "{used}"]\n'
        "train, test = random_split(table)\n"
        "model = fit(train[columns], train.y)\n"
        f"rows = {tested}\n"
        "score = f1(rows.y, model.predict(rows[columns]))\n"
        f"baseline = f1(rows.y, {compared})",
        ask="这份分析需要怎样修正？",
        answer=[
            Choice(
                "去掉其中一列",
                flaw == 0,
                f"`{late}` 统计得太晚，但代码没有用它。已经处理的风险不是缺陷。",
            ),
            Choice(
                "改变测试所用的站点",
                flaw == 1,
                "实际使用在哪些站点，测试样本就应来自哪些站点。这里已经做到了。",
            ),
            Choice(
                "换一个基线来比较",
                flaw == 2,
                "正确的基线就是现行方法，无论它多么简单。最后一行算的正是它的得分。",
            ),
            Choice(
                "无需修正：分析没有缺陷",
                flaw == 3,
                "只有单独的测试集还不够。所用的列、测试样本和基线都必须与任务说明一致，而这里有一项不一致。",
            ),
        ],
        keep_order=True,
        worked=f"把每行代码与任务说明对照。{finding}",
        section="检查清单",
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
    names = np.array(["按 id 划分", "去掉一列", "只测一个站点"])
    marks = np.where(changed, "是", "否")
    repair, before, after = names[cause], scores[0], scores[fell].mean()
    finding = (
        "不止一项修正符合这个规律。应重新运行，每次只改一处。"
        if case == 3
        else f"只有“{repair}”符合这个规律。"
    )
    return Draw(
        story="审查者怀疑有三种缺陷，而这份分析恰好有其中一种。第 1 次运行的是原分析。第 2、3 次运行时，她尝试了一些修正。只有正确的修正才会使 F1 的变化超过 0.03。",
        table=pd.DataFrame(
            {
                "运行": ["1", "2", "3"],
                **dict(zip(names, marks.T, strict=True)),
                "F1": [f"{score:.2f}" for score in scores],
            }
        ),
        ask="这几次运行表明哪项修正是正确的？",
        answer=[
            Choice(
                "按 id 划分数据",
                case == 0,
                "那样的话，F1 应当恰好在按 id 划分的那几次运行中偏低，而且其他修正都不符合这个规律。",
            ),
            Choice(
                "去掉那一列",
                case == 1,
                "那样的话，F1 应当恰好在去掉那一列的那几次运行中偏低，而且其他修正都不符合这个规律。",
            ),
            Choice(
                "只在一个站点测试",
                case == 2,
                "那样的话，F1 应当恰好在只测一个站点的那几次运行中偏低，而且其他修正都不符合这个规律。",
            ),
            Choice(
                "凭这几次运行无法判断",
                case == 3,
                "有两项修正都与每次运行相符时，才无法判断。这里把几次运行合起来看，只剩下一项。",
            ),
        ],
        keep_order=True,
        worked=f"F1 从 {before:.2f} 降到约 {after:.2f}。F1 偏低的每次运行都应做了正确的修正，其余的运行则都没有做。{finding}",
        section="修正评估",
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
        story=f"某报告根据下面的测试集，声称 F1 为 {claim:.2f}。实际使用时，每个正例对应 {in_use} 个反例。每个类别内部的分布与测试时相同，阈值也不变。",
        table=pd.DataFrame(
            {
                "测试样本": ["100 个正例", f"{negatives} 个反例"],
                "判为正例": [TP, FP],
                "判为反例": [FN, negatives - FP],
            }
        ),
        ask="你预计实际使用时的 F1 是多少（0 到 1）？",
        answer=Number(
            answer,
            0.02,
            [
                (
                    claim,
                    "这是报告声称的值。正例比例改变后，召回率不变，F1 却会变。",
                ),
                (
                    f1(in_use * FP),
                    f"这是把假正例数乘以了 {in_use}。但测试集中每个正例已经对应 {in_test} 个反例。",
                ),
                (TP / (TP + FP_in_use), "这是实际使用时的精确率。F1 还要计入漏掉的正例。"),
            ],
        ),
        worked=f"实际使用时，100 个正例对应 {negatives_in_use:,} 个反例，是测试集的 {weight} 倍。所以 FP 变为 {FP_in_use}，TP 和 FN 不变。F1 = 2 × {TP} / (2 × {TP} + {FP_in_use} + {FN}) = {answer:.2f}。",
        section="用权重换算到另一个正例比例",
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
            ax.plot(rare_overstatements(size), line, color=colour, label=f"{size} 个正例")
        ax.set_xticks(range(len(TRIED)), [str(each) for each in TRIED])
        ax.set(xlabel="尝试的模型数", ylabel="报告的 F1 − 真实的 F1", ylim=(0, 0.35))
        ax.set_yticks(np.arange(8) * 0.05)
        figure.legend(loc="outside upper center", ncols=2)

    finding = [
        "差距比两者都小，所以即使只有一个模型，运气也足以解释。",
        "差距在两者之间，所以要加上“从中挑出最好的”才能解释。",
        "差距比两者都大，所以应继续寻找别的缺陷。",
    ][case]
    return Draw(
        story=f"分析者报告了 {models} 个模型中最高的测试 F1：{claim:.2f}。测试集有 {positives} 个正例。胜出的模型在大量新样本上的 F1 为 0.60。我们模拟了没有其他缺陷的这类报告：对每种测试集大小，只有二十分之一的报告高于图中的线。",
        figure=figure,
        ask="什么足以解释这个差距？",
        answer=[
            Choice(
                "仅凭运气就够了，即使只试过一个模型",
                case == 0,
                "那样的话，差距应低于这个测试集对应曲线的左端。单个模型很少有这么好的运气。",
            ),
            Choice(
                "运气，但还要加上从多个模型中挑选",
                case == 1,
                f"那样的话，差距应高于曲线在 1 个模型处的值，又低于 {models} 个模型处的值。知道有某个缺陷，并不等于知道它的影响有多大。",
            ),
            Choice(
                "只能是别的缺陷，运气造不成这么大的差距",
                case == 2,
                f"那样的话，差距应高于曲线在 {models} 个模型处的值。测试集较小时，没有别的缺陷也可能出现很大的差距。",
            ),
        ],
        keep_order=True,
        worked=f"差距为 {gap:.2f}。{positives} 个正例的曲线在一个模型处为 {alone:.2f}，在 {models} 个模型处为 {chosen:.2f}。{finding}",
        section="缺陷会把得分抬高多少？",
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
        ax.set(xlabel="新样本上的 F1", ylabel="声称的 F1", xlim=(0.2, 0.8), ylim=(0, 1.03))

    centre = (
        "大多数点在虚线上方，所以声称的值平均而言偏高。"
        if is_shifted
        else "点分布在虚线两侧，所以声称的值平均而言是对的。"
    )
    spread = (
        "真实 F1 相同的模型，声称的值却相差很大，所以测试集很小。"
        if is_small
        else "真实 F1 相同的模型，声称的值也几乎相同，所以测试集很大。"
    )
    found = (is_small, is_shifted)
    return Draw(
        story="某公司用同一种方式测试所有模型。审查者从实际使用中取来大量新样本，评估了其中 40 个模型。每个点是一个模型。在虚线上，声称的值等于真实值。两者之差通常应在 0.05 以内。",
        figure=figure,
        ask="这家公司的测试集有什么问题？",
        answer=[
            Choice(
                "只是正例太少",
                found == (True, False),
                "只有这个问题时，点会很分散，虚线从中间穿过。它不会使声称的值平均偏高。",
            ),
            Choice(
                "只是正例比例太高",
                found == (False, True),
                "只有这个问题时，点会在虚线上方排成一条窄带。测试集很大而正例比例不对，结果就稳定却有偏。",
            ),
            Choice(
                "正例太少，而且正例比例太高",
                found == (True, True),
                "两个问题都有时，点既分散，又偏在虚线上方。分散程度和整体偏移要分开判断。",
            ),
            Choice(
                "没有问题：足够大，也与实际使用一致",
                found == (False, False),
                "那样的话，每个点都应靠近虚线。声称的值不仅平均要对，每一个也都要足够准。",
            ),
        ],
        keep_order=True,
        worked=f"{centre} {spread}",
        section="许多案例",
    )


QUESTIONS = [
    which_repair_fits,
    which_change_lowered_the_score,
    correct_the_reported_f1,
    does_the_flaw_explain_the_gap,
    claims_against_fresh_rows,
]

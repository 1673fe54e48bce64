# `course translate` makes this from ../17_for_whom_and_for_how_long.py and its .po file.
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
        ax.axvline(target, color=MUTED, linestyle="--", label="目标")
        ax.set(xlim=(0.1, 1), ylim=(3.5, 0.5), yticks=[1, 2, 3], xticks=[0.2, 0.4, 0.6, 0.8, 1])
        ax.set(xlabel="召回率", ylabel="地区")
        figure.legend(loc="outside upper center")

    regions = [
        Choice(
            f"地区 {number}",
            case == number - 1,
            f"地区 {number} 的区间上端高于目标，所以即使估计值偏低，也可能只是偶然。",
        )
        for number in (1, 2, 3)
    ]
    why = "有一个区间完全低于目标。样本多时，很小的差异也能看清。"
    below = case + 1
    verdict = (
        f"只有地区 {below} 的区间完全低于目标。"
        if case < 3
        else "每个区间都包含目标值，所以不能证明哪个地区低于目标。"
    )
    return Draw(
        story=f"某筛查模型在事先指定的三个地区，召回率都应至少达到 {target}。图中是各地区在测试集上的召回率及其 95% 区间。",
        figure=figure,
        ask="哪个地区有明确的证据表明召回率低于目标？",
        answer=[*regions, Choice("哪个地区都没有", case == 3, why)],
        keep_order=True,
        worked=f"{verdict}区间很宽，并不能说明该地区没有问题。",
        section="一个评分，许多个组",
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
            why = f"这把 {last} 也算进去了。0.05 应除以全部 {examined} 家门店，而不只是列出的几家。"
        else:
            first = shown[min(claim, 3)]
            why = f"这漏掉了 {first}。即使搜索了 {examined} 家门店，这个值也足够小。"
        return Choice(text, claim == count, why)

    return Draw(
        story=f"一次审查检验了 {examined} 家门店的错误率是否高于目标。报告只列出了最小的四个 p 值。你希望整次审查出现任何误报的概率不超过 0.05。",
        table=pd.DataFrame({"门店": rng.choice(examined, 4, replace=False) + 1, "p 值": shown}),
        ask="经 Bonferroni 校正后，这四家中有几家报警？",
        answer=[choice(*each) for each in enumerate(["一家也没有", "一家", "两家", "三家", "四家"])],
        keep_order=True,
        worked=f"每家门店的界限是 0.05 / {examined} = {limit:g}。不超过它的 p 值有 {count} 个。",
        section="在许多组中搜索",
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
        ax.plot(scores[y], branch[y] - 0.13, "^", color=OTHERS[0], label="买家")
        ax.plot(scores[~y], branch[~y] + 0.13, "o", color=MUTED, mfc="none", label="非买家")
        ax.set(xlim=(0, 1), ylim=(3.5, 0.5), xticks=[0, 0.5, 1], yticks=[1, 2, 3])
        ax.set(xlabel="得分", ylabel="分行")
        figure.legend(loc="outside upper center", ncols=2)

    options = {
        (True, False): (
            "只能看出哪家分行买家更多",
            "那样的话，各分行的平均得分应当不同，而每家分行内部买家与非买家混在一起。",
        ),
        (False, True): (
            "只能看出分行内部该给谁打电话",
            "那样的话，每家分行内部买家的得分应当更高，而各分行的平均得分大致相同。",
        ),
        (True, True): (
            "哪家分行更好、该给谁打电话，都能看出",
            "这需要两个条件：买家多的分行平均得分更高；分行内部买家的得分高于非买家。满足一个，不代表满足另一个。",
        ),
        (False, False): (
            "哪家分行更好、该给谁打电话，都看不出",
            "那样的话，各分行的平均得分应当大致相同，而且每家分行内部买家与非买家混在一起。",
        ),
    }
    on_branches = (
        "买家多的分行平均得分更高，这会提高合并 AUC。"
        if between
        else "各分行的买家比例不同，平均得分却相同。"
    )
    on_customers = (
        "在分行内部，买家的得分大多高于非买家，所以分行内的 AUC 很高。"
        if within
        else "在分行内部，两类客户混在一起，所以分行内的 AUC 接近二分之一。"
    )
    return Draw(
        story="某模型给一家银行三个分行的客户打分。图中每个点是测试集中的一位客户。总行按平均得分比较各分行，各分行则用得分在自己的客户中做选择。",
        figure=figure,
        ask="他们能从得分中看出什么？",
        answer=[
            Choice(text, claim == (between, within), why) for claim, (text, why) in options.items()
        ],
        keep_order=True,
        worked=f"{on_branches} {on_customers}",
        section="合并 AUC 比较的是什么",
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
        "咳嗽的人中，患病的比例没有变，不咳嗽的人中也是如此。变的只是咳嗽者所占的比例，所以是协变量偏移。",
        "患病的人中，咳嗽的比例没有变，健康的人中也是如此。变的只是患病率，所以是标签偏移。",
        "咳嗽的人数与原来相同，但其中患病的人少了，所以是概念偏移。只看特征是发现不了的。",
    ][case]
    return Draw(
        story="某诊所根据一个特征 x（是否咳嗽）来预测是否患病 y。表中是两年的就诊人数。",
        table=pd.DataFrame(
            {
                "就诊者": ["咳嗽，患病", "咳嗽，健康", "不咳嗽，患病", "不咳嗽，健康"],
                "去年": old.ravel(),
                "今年": new.ravel(),
            }
        ),
        ask="哪种偏移最能描述这一变化？",
        answer=[
            Choice(
                "协变量偏移",
                case == 0,
                "协变量偏移不改变每个 x 下的患病概率。而这里，咳嗽者的患病概率变了。",
            ),
            Choice(
                "标签偏移",
                case == 1,
                "仅仅患病率变了还不够。标签偏移还要求每一类保持原样，而这里患病者中咳嗽的比例变了。",
            ),
            Choice(
                "概念偏移",
                case == 2,
                "单纯的概念偏移不改变特征的分布。这里咳嗽者所占的比例变了，而且有一种更简单的描述完全吻合。",
            ),
        ],
        keep_order=True,
        worked=verdict,
        section="三种偏移",
    )


def will_the_range_cover(rng: Generator) -> Draw:
    """Two separate faults: calibrating on fitted rows, and one width for a noisy group."""
    reuses, pooled = (bool(each) for each in rng.integers(2, size=2))
    fit, other = rng.permutation(["first", "second"])
    calibrate = fit if reuses else other
    kept = "rows" if pooled else "only_rural(rows)"
    on_rows = (
        f"模型在 `{fit}` 上拟合，又在同一批样本上校准，而它在这些样本上的误差偏小。"
        if reuses
        else f"模型在 `{fit}` 上拟合，在它从未见过的 `{other}` 上校准。"
    )
    on_group = (
        "宽度是由各类样本共同算出的，所以对噪声大的乡村样本来说太小。"
        if pooled
        else "宽度只由乡村样本算出，这对乡村配送是正确的。"
    )
    options = {
        (True, False): (
            "只因为模型见过校准样本",
            "那需要 `fit` 和 `rows` 用的是同一半样本，并且宽度只由乡村样本算出。",
        ),
        (False, True): (
            "只因为城镇样本也参与了确定宽度",
            "那需要拟合与校准各用一半样本，并且 `used` 中含有城镇样本。",
        ),
        (True, True): (
            "既因为模型见过样本，也因为混入了城镇样本",
            "那需要两个错误同时存在。先看 `rows` 是哪一半，再看 `used` 保留了其中哪些样本。",
        ),
        (False, False): (
            "没有问题：平均约有 90% 落在区间内",
            "仅仅调用 `half_width` 还不够。所用的样本必须是模型没见过的，而且与使用区间的样本同分布。",
        ),
    }
    return Draw(
        story="一个灵活且过拟合的模型用于预测配送时间。乡村配送时间的噪声比城镇大得多。不存在偏移。这段代码应当为新的乡村配送给出 90% 的共形区间。",
        code="first, second = random_halves(all_rows)\n"
        f"model.fit(X[{fit}], y[{fit}])\n"
        f"rows = {calibrate}\n"
        f"used = {kept}\n"
        "errors = abs(y[used] - model.predict(X[used]))\n"
        "w = half_width(errors, percent=90)",
        ask="对乡村配送来说，区间是否太窄？如果是，原因是什么？",
        answer=[
            Choice(text, claim == (reuses, pooled), why) for claim, (text, why) in options.items()
        ],
        keep_order=True,
        worked=f"{on_rows} {on_group}",
        section="区间何时失效",
    )


QUESTIONS = [
    which_group_is_below_target,
    how_many_alarms_remain,
    what_the_pooled_auc_hides,
    name_the_shift,
    will_the_range_cover,
]

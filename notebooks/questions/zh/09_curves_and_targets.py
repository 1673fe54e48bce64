# `course translate` makes this from ../09_curves_and_targets.py and its .po file.
"""Lesson 09: curves and targets."""

from functools import cache
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from numpy.random import Generator
from scipy.special import bdtrc, ndtr

from helpers.plots.style import MODEL, MUTED, NEGATIVE, POSITIVE, TRUTH
from helpers.quiz import Choice, Draw, Number, need

HALVES = [0, 0.5, 1]


def roc_points(labels: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Return the false-positive rates and the recalls as the rows are flagged one by one."""
    false_alarms, found = (np.append(0, np.cumsum(labels == kind)) for kind in (0, 1))
    return false_alarms / false_alarms[-1], found / found[-1]


def which_roc_curve(rng: Generator) -> Draw:
    """Build a ROC curve from a ranking, one row at a time."""
    labels = rng.permutation([1, 1, 1, 0, 0, 0])  # from the highest score down
    mistake = labels[::-1] if rng.random() < 0.5 else 1 - labels  # wrong end, or swapped axes
    # The third curve is a near miss of either of the two, so that likeness gives nothing away.
    swapped = (labels if rng.random() < 0.5 else mistake).copy()
    place = rng.choice(np.flatnonzero(np.diff(swapped)))
    swapped[[place, place + 1]] = swapped[[place + 1, place]]
    rankings = [labels, mistake, swapped]
    need(len({tuple(ranking) for ranking in rankings}) == 3 and 0 < labels[:3].sum() < 3)
    panels = [rankings[index] for index in rng.permutation(3)]
    scores = np.sort(rng.choice(np.arange(1, 10), size=6, replace=False))[::-1] / 10
    rows = rng.permutation(6)
    names = [f"曲线 {number}" for number in (1, 2, 3)]

    def figure(figure: Figure) -> None:
        axes = figure.subplots(1, 3, sharey=True)
        for ax, ranking, name in zip(axes, panels, names, strict=True):
            ax.plot(*roc_points(ranking), "o-", color=MODEL)
            ax.set(title=name, xlim=(-0.1, 1.1), ylim=(-0.1, 1.1), xticks=[0, 1], yticks=[0, 1])
            ax.set_aspect("equal")
        axes[0].set_ylabel("召回率")
        axes[1].set_xlabel("假正例率")

    def path(ranking: np.ndarray) -> str:
        return " ".join("↑" if label else "→" for label in ranking)

    steps, classes = path(labels), " ".join(map(str, labels))
    paths = [path(ranking) for ranking in panels]
    right = names[paths.index(steps)]
    shown = "; ".join(f"{scores[row]:.1f} (y = {labels[row]})" for row in rows)
    return Draw(
        story=f"六个样本的得分和真实类别如下：{shown}。",
        figure=figure,
        ask="哪一条是它们的 ROC 曲线？",
        answer=[
            Choice(name, own == steps, f"这条曲线的走法是 {own}，而从最高得分开始，这些样本给出的是 {steps}。")
            for name, own in zip(names, paths, strict=True)
        ],
        keep_order=True,
        worked=f"从最高处逐步降低阈值，遇到的类别依次为 {classes}。从 (0, 0) 出发，遇到正例向上一步，遇到反例向右一步：{steps}。答案：{right}。",
        section="两条曲线",
    )


def auc_from_a_ranking(rng: Generator) -> Draw:
    """AUC is the share of positive-negative pairs that are in the right order."""
    positives, negatives = [(4, 5), (3, 7), (3, 6), (4, 6)][rng.integers(4)]
    labels = rng.permutation([1] * positives + [0] * negatives)  # from the lowest score up
    scores = np.linspace(0.05, 0.95, len(labels))
    beaten = np.cumsum(labels == 0)[labels == 1]
    pairs, auc = positives * negatives, beaten.mean() / negatives
    need(0.55 <= auc < 1)
    ranks = np.flatnonzero(labels[::-1]) + 1
    average_precision = float(np.mean(np.arange(1, positives + 1) / ranks))

    def figure(figure: Figure) -> None:
        ax = figure.subplots()
        ax.plot(scores[labels == 1], np.ones(positives), "^", color=POSITIVE, ms=9)
        ax.plot(scores[labels == 0], np.zeros(negatives), "o", color=NEGATIVE, ms=9)
        ax.set(xlim=(0, 1), ylim=(-1, 2), xlabel="得分", ylabel="真实类别")
        ax.set_yticks([0, 1], ["反例", "正例"])

    slips = [
        (1 - auc, "这数的是顺序排错的样本对。正例的得分应当更高。"),
        (average_precision, "这是平均精度，即另一条曲线下的面积。"),
    ]
    counts, total = " + ".join(map(str, beaten)), beaten.sum()
    return Draw(
        story="图中每个点是一个验证样本。",
        figure=figure,
        ask="这些得分的 AUC（ROC 曲线下的面积）是多少？",
        answer=Number(auc, 0.02, slips),
        worked=f"对每个正例，数出得分比它低的反例：{counts} = {total}。正反例共有 {positives} × {negatives} = {pairs} 对，所以 AUC 为 {total} / {pairs} = {auc:.2f}。",
        section="两条曲线",
    )


def precision_at_a_new_prevalence(rng: Generator) -> Draw:
    """Carry recall and the false-positive rate to a new population, and not precision."""
    found, false_alarms = int(rng.choice([60, 70, 80, 90])), int(rng.choice([2, 4, 5, 10, 20]))
    ill = int(rng.choice([50, 100, 200]))
    tp, fp = ill * found / 100, (1000 - ill) * false_alarms / 100
    need(tp.is_integer() and fp.is_integer())
    precision = tp / (tp + fp)
    slips = [
        (found / (found + false_alarms), "这是该研究中的精确率，那里有一半人患病。"),
        (found / 100, "这是召回率，即患病者被判为阳性的概率。"),
    ]
    return Draw(
        story=f"在一项研究中，某检测把 100 名患病者中的 {found} 人、100 名健康者中的 {false_alarms} 人判为阳性。现将它用于某镇，该镇每 1,000 人中有 {ill} 人患病。两类人各自的特点都与研究中相同。",
        ask="预计该镇的精确率是多少（用 0 到 1 的小数表示）？",
        answer=Number(precision, 0.02, slips),
        worked=f"每 1,000 人中，{ill} 名患病者有 {found}% 被判为阳性，即 {tp:.0f} 人；{1000 - ill} 名健康者有 {false_alarms}% 被判为阳性，即 {fp:.0f} 人。精确率为 {tp:.0f} / {tp + fp:.0f} = {precision:.2f}。",
        section="当正例变得稀少",
    )


def what_moved_the_curves(rng: Generator) -> Draw:
    """The ROC curve ignores prevalence, and both curves ignore the threshold."""
    gap, prevalence, t = rng.uniform(1.6, 2.2), rng.uniform(0.15, 0.25), rng.uniform(0.8, 1.2)
    case = int(rng.integers(4))
    before = gap, prevalence, t
    after = [
        (gap, prevalence / rng.uniform(3, 5), t),
        (gap, prevalence * rng.uniform(2.2, 2.8), t),
        (gap + rng.choice([-0.8, 0.9]), prevalence, t),
        (gap, prevalence, t + rng.choice([-0.8, 0.9])),
    ][case]

    def add(axes: list[Axes], world: tuple[float, float, float], **style: Any) -> None:
        gap, prevalence, t = world
        cuts = t + np.linspace(-5, 5, 101)  # the operating point is the middle one
        recall, rate = ndtr(gap - cuts), ndtr(-cuts)
        precision = prevalence * recall / (prevalence * recall + (1 - prevalence) * rate)
        for ax, points in zip(axes, [(rate, recall), (recall, precision)], strict=True):
            ax.plot(*points, markevery=[50], **style)

    def figure(figure: Figure) -> None:
        axes = figure.subplots(1, 2)
        add(axes, before, label="变化前", color="0.72", linewidth=5, marker="s", ms=12)
        add(axes, after, label="变化后", color=MODEL, linestyle="--", marker="o", ms=7)
        axes[0].set(xlabel="假正例率", ylabel="召回率")
        axes[1].set(xlabel="召回率", ylabel="精确率")
        for ax in axes:
            ax.set(xlim=(-0.05, 1.05), ylim=(0, 1.05), xticks=HALVES, yticks=HALVES)
        figure.legend(handles=axes[0].lines, loc="outside upper center", ncols=2)

    texts = [
        "正例比例降低了。",
        "正例比例升高了。",
        "得分区分两类的能力变了。",
        "阈值移动了。",
    ]
    would = [
        "那样的话，P–R 曲线会下降，ROC 曲线不变。",
        "那样的话，P–R 曲线会上升，ROC 曲线不变。",
        "那样的话，ROC 曲线会移动。",
        "那样的话，工作点会沿曲线移动，两条曲线都不变。",
    ]
    seen = [
        "图中 ROC 曲线不变，P–R 曲线下降了。",
        "图中 ROC 曲线不变，P–R 曲线上升了。",
        "图中 ROC 曲线本身移动了。",
        "图中两条曲线都不变，只有工作点移动了。",
    ][case]
    return Draw(
        story="某个欺诈检测器前后测量了两次，其间只发生了一项变化。图中较大的点是它的工作点。",
        figure=figure,
        ask="发生了什么变化？",
        answer=[
            Choice(text, row == case, f"{would[row]} {seen}") for row, text in enumerate(texts)
        ],
        worked=f"ROC 曲线只取决于得分区分两类的能力，精确率还取决于正例比例，而阈值只是在曲线上选一个点。{seen}{texts[case]}",
        section="当正例变得稀少",
    )


def sampling_before_scoring(rng: Generator) -> Draw:
    """Thinning one group of rows biases only a measure that mixes it with the others."""
    y, flagged = np.array([0, 0, 1, 1]), np.array([0, 1, 0, 1])  # TN, FP, FN, TP
    keeps = [  # which rows are all kept, while one in ten of the others is
        ("y == 1", y == 1, "代码丢掉了大部分反例，正例全部保留。"),
        ("y == 0", y == 0, "代码丢掉了大部分正例，反例全部保留。"),
        ("flagged == 1", flagged == 1, "代码丢掉了大部分判为反例的样本，判为正例的全部保留。"),
        ("flagged == 0", flagged == 0, "代码丢掉了大部分判为正例的样本，判为反例的全部保留。"),
    ]
    condition, is_kept, dropped = keeps[rng.integers(4)]
    measures = [  # the other count in its denominator, and why
        ("precision(y[keep], flagged[keep])", 1, "精确率取决于 TP 与 FP 之比。"),
        ("recall(y[keep], flagged[keep])", 2, "召回率取决于 TP 与 FN 之比。"),
    ]
    measure, other, compares = measures[rng.integers(2)]
    direction = int(is_kept[3]) - int(is_kept[other])
    need(direction or rng.random() < 0.5)  # no bias would be twice as common
    text_and_reason = {
        1: ("偏高", "这类错误减少到十分之一，而 TP 不变。"),
        0: ("大致准确", "这两个计数之比保持不变。"),
        -1: ("偏低", "TP 减少到十分之一，而这类错误的数目不变。"),
    }
    right, effect = text_and_reason[direction]
    why_nots = {
        1: (
            "如果代码保留了全部 TP，却丢掉了该指标所计入的大部分错误，结果才会偏高。先弄清该指标计入的是哪类错误。"
        ),
        0: (
            "`lucky` 是随机的，但 `keep` 不是随机抽样。该指标的两个计数中，一个被缩减了，另一个却全部保留。"
        ),
        -1: (
            "样本变少，本身不会使比值下降。必须是代码丢掉了大部分 TP，却保留了该指标所计入的错误才行。"
        ),
    }
    return Draw(
        story="验证集太大，同事只保留了其中一部分样本。`y` 是真实类别，`flagged` 是预测结果。`lucky` 随机选中十分之一的样本，`|` 表示“或”。",
        code="lucky = random_numbers(len(y)) < 0.1\n"
        f"keep = ({condition}) | lucky\n"
        f"print({measure})",
        ask="用打印出的数来估计该指标在全部样本上的值，结果如何？",
        answer=[
            Choice(text, sign == direction, why_nots[sign])
            for sign, (text, _) in text_and_reason.items()
        ],
        keep_order=True,
        worked=f"{dropped}{compares}{effect}答案：{right}。",
        section="当正例变得稀少",
    )


def crossing_curves(rng: Generator) -> Draw:
    """When ROC curves cross, the target picks the model. The AUC does not."""
    # Each model's curve bends at its own false-positive rate: low, middle or high.
    ranges = np.array([[0.05, 0.1], [0.2, 0.25], [0.4, 0.5]])
    bends, heights = rng.choice(ranges, axis=1), rng.uniform([0.52, 0.76, 0.94], [0.68, 0.86, 0.99])
    curves = [
        ([0, x / 2, x, (1 + x) / 2, 1], [0, 0.62 * y, y, 0.65 + 0.35 * y, 1])
        for x, y in rng.permutation(np.column_stack([bends, heights]))
    ]
    limit = rng.choice(ranges.ravel())
    recalls = np.array([np.interp(limit, *curve) for curve in curves])
    second, best = np.argsort(recalls)[-2:]
    need(recalls[best] - recalls[second] >= 0.07)
    aucs = [np.interp(np.linspace(0, 1, 1001), *curve).mean() for curve in curves]
    names = [f"模型 {number}" for number in (1, 2, 3)]

    def figure(figure: Figure) -> None:
        ax = figure.subplots()
        for curve, dashes, name in zip(curves, ["-", "--", ":"], names, strict=True):
            ax.plot(*curve, dashes, label=name)
        ax.set(xlim=(0, 1), ylim=(0, 1.02), xticks=np.arange(11) / 10, yticks=HALVES)
        ax.set(xlabel="假正例率", ylabel="召回率")
        figure.legend(loc="outside upper center", ncols=3)

    healthy = 1000 * int(rng.choice([2, 4, 10]))
    finds = [
        f"假正例率为 {limit:g} 时，模型 {row + 1} 的召回率为 {recall:.2f}。"
        for row, recall in enumerate(recalls)
    ]
    return Draw(
        story=f"模型 1、2、3 的 AUC 分别为 {aucs[0]:.2f}、{aucs[1]:.2f} 和 {aucs[2]:.2f}。某诊所要筛查的人中，除患病者外还有 {healthy:,} 名健康者。诊所最多能处理 {limit * healthy:,.0f} 次误报，并希望召回率尽可能高。",
        figure=figure,
        ask="诊所应当使用哪个模型？",
        answer=[
            Choice(name, row == best, f"{finds[row]}另有一个模型达到了 {recalls[best]:.2f}。")
            for row, name in enumerate(names)
        ],
        keep_order=True,
        worked=f"诊所允许的假正例率为 {limit:g}，所以应选该处最高的曲线。AUC 把诊所用不到的假正例率也平均了进去。{finds[best]}",
        section="按目标选择阈值",
    )


def operating_point(rng: Generator) -> Draw:
    """Tell which target a story sets, and look at every threshold that meets it."""
    best, is_recall = int(rng.integers(4)), rng.random() < 0.5
    while True:  # until the wanted threshold wins, so that each is right equally often
        found = np.sort(rng.choice(np.arange(52, 100, 4), size=4, replace=False))[::-1]  # of 100
        false_alarms = np.sort(rng.choice(np.arange(4, 45), size=4, replace=False))[::-1]
        recall, precision = found / 100, found / (found + false_alarms)
        target = int(rng.choice([60, 70, 75, 80, 90]))
        spare = (recall if is_recall else precision) - target / 100
        meets = spare > 0
        is_clear = meets.any() and abs(spare).min() >= 0.01
        if is_clear and np.flatnonzero(meets)[-1 if is_recall else 0] == best:
            break
    if is_recall:
        story = (
            f"某模型用于查找违规视频。要求违规视频中至少有 {target}% 被判为违规；在此前提下，被误判的正常视频越少越好。"
        )
        rule = "这是召回率目标，所以应取达标的阈值中最高的那个。"
        fails = "它的召回率低于目标。"
        wasteful = "它达到了目标，但有更高的阈值也能达标，而且误报更少。"
    else:
        story = (
            f"某模型用于查找违规视频。要求判为违规的视频中至少有 {target}% 确实违规；在此前提下，找出的违规视频越多越好。"
        )
        rule = "这是精确率目标，所以应取达标的阈值中召回率最高的那个。"
        fails = "它的精确率低于目标。"
        wasteful = "它达到了目标，但有更低的阈值也能达标，而且召回率更高。"
    thresholds = ["0.2", "0.4", "0.6", "0.8"]
    table = pd.DataFrame({"精确率": precision, "召回率": recall}).map("{:.2f}".format)
    table.insert(0, "阈值", thresholds)
    return Draw(
        story=story,
        table=table,
        ask="在验证集上，表中哪个阈值最符合要求？",
        answer=[
            Choice(f"t = {t}", row == best, wasteful if meets[row] else fails)
            for row, t in enumerate(thresholds)
        ],
        keep_order=True,
        worked=f"{rule}即 t = {thresholds[best]}，其精确率为 {precision[best]:.2f}，召回率为 {recall[best]:.2f}。",
        section="按目标选择阈值",
    )


@cache
def positives_to_find(positives: int, target: float) -> int:
    """Return how many positives must be found to promise `target` with 95% confidence."""
    found = np.arange(1, positives + 1)
    return int(found[bdtrc(found - 1, positives, target) <= 0.05].min())


def how_often_the_target_holds(rng: Generator) -> Draw:
    """A margin moves the true recall past the target. More positives only narrow its spread."""
    target = float(rng.choice([0.7, 0.8]))
    plans = [(40, False), (400, False), (40, True), (400, True)]
    texts = [
        "40 个正例，不留余量",
        "400 个正例，不留余量",
        "40 个正例，95% 置信水平",
        "400 个正例，95% 置信水平",
    ]
    looks = [
        "那样的话，分布较宽，且约有一半低于目标。",
        "那样的话，分布较窄，且约有一半低于目标。",
        "那样的话，分布较宽，且几乎全部高于目标。",
        "那样的话，分布较窄，且几乎全部高于目标。",
    ]
    case = int(rng.integers(4))
    # The other panel differs in size, so that wide and narrow can be compared.
    other = 2 * int(rng.integers(2)) + 1 - case % 2
    recalls = []
    for positives, has_margin in (plans[case], plans[other]):
        found = positives_to_find(positives, target) if has_margin else round(target * positives)
        # For any scores, the true recall at the k-th highest of m is Beta(k, m + 1 - k).
        recalls.append(rng.beta(found, positives + 1 - found, size=500))
    asked = int(rng.integers(1, 3))
    panels = recalls if asked == 1 else recalls[::-1]

    def figure(figure: Figure) -> None:
        axes = figure.subplots(1, 2, sharey=True)
        for number, (ax, values) in enumerate(zip(axes, panels, strict=True), start=1):
            ax.hist(values, np.linspace(0.4, 1, 49), color=MUTED)
            line = ax.axvline(target, color=TRUTH, linestyle="--", label="目标")
            ax.set(title=f"诊所 {number}", xlabel="真实召回率", xlim=(0.45, 1), ylim=(0, 180))
            ax.set(xticks=[0.5, 0.7, 0.9], yticks=[0, 75, 150])
        axes[0].set_ylabel("重复次数")
        figure.legend(handles=[line], loc="outside upper center")

    holds = np.mean(recalls[0] >= target)
    return Draw(
        story=f"两家诊所都以 {target:.0%} 的召回率为目标选择阈值，可能留余量，也可能不留。一家的验证集有 40 个正例，另一家有 400 个。每家都在 500 个新的验证集上重复了自己的做法。",
        figure=figure,
        ask=f"诊所 {asked} 用的是哪种做法？",
        answer=[Choice(text, row == case, looks[row]) for row, text in enumerate(texts)],
        keep_order=True,
        worked=f"诊所 {asked} 有 {holds:.0%} 的重复达到了目标。不留余量时，无论正例有多少，这个比例都只有一半左右。直方图较窄的那家正例更多。答案：{texts[case]}。",
        section="留出余量，目标才靠得住",
    )


def whose_margin_is_smallest(rng: Generator) -> Draw:
    """For recall, only the positive validation rows count."""
    rows = rng.choice([500, 1000, 2000, 5000, 10_000, 20_000], size=4, replace=False)
    percent = rng.choice([1, 2, 4, 5, 10, 20], size=4, replace=False)
    positives = rows * percent // 100
    need(positives.min() >= 40 and positives.max() <= 1000)
    aims = np.array([positives_to_find(int(count), 0.9) / count for count in positives])
    best, second = np.argsort(aims)[:2]
    need(positives[best] >= 1.5 * positives[second])
    # Neither column alone should point to the winner much more often than a guess does.
    need(best not in (rows.argmax(), percent.argmax()) or rng.random() < 0.15)
    names = [f"验证集 {number}" for number in range(1, 5)]
    needs = [
        f"{name} 有 {count:,} 个正例，必须找出其中的 {aim:.1%}。"
        for name, count, aim in zip(names, positives, aims, strict=True)
    ]
    return Draw(
        story="你想以 95% 的置信水平保证召回率达到 90%，可以从四个验证集中选用一个。它们的正例都与将来的正例同分布。",
        table=pd.DataFrame(
            {"样本数": [f"{n:,}" for n in rows], "正例比例": [f"{p}%" for p in percent]}, names
        ),
        ask="用哪个验证集，在 90% 之上所需的余量最小？",
        answer=[
            Choice(name, row == best, f"{needs[row]}另有一个验证集的正例更多。")
            for row, name in enumerate(names)
        ],
        keep_order=True,
        worked=f"召回率只在正例上测量，所以正例最多的验证集所需的余量最小。{needs[best]}",
        section="留出余量，目标才靠得住",
    )


def does_the_promise_stand(rng: Generator) -> Draw:
    """Check the three conditions of a precision promise."""
    flaw = int(rng.integers(4))
    site, elsewhere = ("city", "coast") if rng.random() < 0.5 else ("coast", "city")
    source = elsewhere if flaw == 3 else site
    tune_on = "train" if flaw == 1 else "held_out"
    confidence = "None" if flaw == 2 else "0.95"
    reason = [
        "这些样本没有用于拟合，来自同一家分行，而且留了余量。",
        "阈值是在训练集上选的，而训练集上的得分显得过好。",
        "代码没有指定置信水平，所以只有约一半的机会达到目标。",
        "阈值在一家分行选出，却用于另一家。留多少余量都无法防范这一点。",
    ][flaw]
    return Draw(
        story="某银行有 `city` 和 `coast` 两家分行，客户群和欺诈比例都不同。运行这段代码后，银行声称：“我们有 95% 的把握：长期来看，这些警报中至少有 80% 确为欺诈。”",
        code=f"train, held_out = random_split({source}.past_rows)\n"
        "model.fit(train)\n"
        f"t = threshold_for(model, {tune_on},\n"
        f"                  precision=0.8, confidence={confidence})\n"
        f"alarms = model.score({site}.new_rows) >= t",
        ask="两家分行的情况都不随时间变化。这个说法有没有问题？",
        answer=[
            Choice("没有：所需的条件都已满足。", flaw == 0, reason),
            Choice(
                "选阈值的样本曾用于拟合模型。",
                flaw == 1,
                "阈值是在 `held_out` 上选的，拟合时没有用到这些样本。",
            ),
            Choice(
                "选阈值时没有留出安全余量。",
                flaw == 2,
                "代码指定了 0.95 的置信水平，这就留出了余量。",
            ),
            Choice(
                "新样本来自另一个总体。",
                flaw == 3,
                "过去的样本和新样本来自同一家分行。",
            ),
        ],
        worked=f"要这样说，必须留出余量，而且验证样本不能用于拟合，还要与将来的样本来自同一总体。{reason}",
        section="精确率目标",
    )


QUESTIONS = [
    which_roc_curve,
    auc_from_a_ranking,
    precision_at_a_new_prevalence,
    what_moved_the_curves,
    sampling_before_scoring,
    crossing_curves,
    operating_point,
    how_often_the_target_holds,
    whose_margin_is_smallest,
    does_the_promise_stand,
]

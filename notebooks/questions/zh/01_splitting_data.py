# `course translate` makes this from ../01_splitting_data.py and its .po file.
"""Lesson 01: splitting data."""

import numpy as np
import pandas as pd
from matplotlib.figure import Figure
from numpy.random import Generator

from helpers.plots.style import MODEL, NEGATIVE, POSITIVE, TEST, TRAIN, VALIDATION
from helpers.quiz import Choice, Draw, Number, need


def error_of_the_model_shown(rng: Generator) -> Draw:
    """Recognise a memoriser, and tell what the noise costs on old and on new rows."""
    case, sigma = rng.integers(4), int(rng.integers(2, 6))
    memorises, is_flat = case in (0, 2), case == 3
    on_training = case == 0 or (not memorises and rng.random() < 0.5)
    x = np.linspace(0.2, 9.8, 25) + rng.uniform(-0.1, 0.1, 25)
    grid = np.linspace(0, 10, 1000)
    slope = sigma * rng.choice([-0.8, 0.8])
    y = 30 + slope * (x - 5) + rng.normal(0, sigma, 25)

    def predict(at: np.ndarray) -> np.ndarray:
        if memorises:
            return y[np.abs(at[:, None] - x).argmin(axis=1)]
        return np.polyval(np.polyfit(x, y, 0 if is_flat else 1), at)

    need(np.abs(y - 30).max() < 29)  # every row is inside the axes
    noise = sigma**2
    on_new = np.mean((predict(grid) - 30 - slope * (grid - 5)) ** 2) + noise
    error = np.mean((predict(x) - y) ** 2) if on_training else on_new
    offered = noise * np.array([0, 1, 2, 6])
    need(abs(error - offered[case]) <= noise * (1.5 if is_flat else 0.35))

    def figure(figure: Figure) -> None:
        ax = figure.subplots()
        ax.plot(grid, predict(grid), color=MODEL, linewidth=1.5, label="模型")
        ax.plot(x, y, "o", color=TRAIN, label="训练样本")
        ax.set(xlim=(0, 10), ylim=(0, 60), xlabel="x", ylabel="y")
        figure.legend(loc="outside upper center", ncols=2)

    reason = [
        "模型穿过了每个训练样本，所以在这些样本上没有误差。",
        "模型贴近真实直线，所以每个样本上的误差大致就是该样本的噪声。",
        "这是死记模型。新样本的噪声和其近邻的噪声都会计入误差。",
        "模型忽略了直线的倾斜，所以多数误差远大于噪声。",
    ][case]
    meanings = [
        "只有模型穿过其中每个样本，误差才会是 0。",
        "这是 σ²，即贴近真实函数的模型的误差。",
        "这是 2σ²，即死记模型在新样本上的误差。",
        "只有模型没抓住趋势，误差才会这么大。",
    ]
    return Draw(
        story=f"真实函数是一条直线，数据带有标准差 σ = {sigma} 的噪声。",
        figure=figure,
        ask="这个模型在其训练样本上的均方误差是多少？"
        if on_training
        else "这个模型在同一来源的大量新样本上的均方误差是多少？",
        answer=[
            Choice(f"约 {value}", place == case, f"{meanings[place]} {reason}")
            for place, value in enumerate(offered)
        ],
        keep_order=True,
        worked=f"{reason}由 σ² = {noise} 可知，误差约为 {offered[case]}。",
        section="训练误差过于乐观",
    )


def which_set_is_still_honest(rng: Generator) -> Draw:
    """Any use that changed the model spends a set, whatever the set is called."""
    fitting = [
        "求出了使它的误差最小的参数。",
        "在它的样本上运行了随机梯度下降。",
    ]
    choosing = [
        "用它评估了五组特征，保留了最好的一组。",
        "用它评估了两种数据清洗方法，保留了较好的一种。",
        "看到它的评分不好，就删掉一列再试。",
        "查看了它误差最大的样本，并为此增加了一列。",
    ]
    harmless = [
        "用它评估了最终模型，之后未作改动。",
        "数了它的样本数，并备份了它的文件。",
        "用它评估了最终模型两遍，以核对计算。",
    ]
    one_is_left = rng.random() < 0.75
    first, second = rng.choice(choosing, 2, replace=False)
    fitted = "它的样本参与了拟合，所以误差过于乐观。"
    chose = "它参与了模型选择，而选择也是一种拟合。"
    uses = [
        (rng.choice(fitting), fitted),
        (first, chose),
        (rng.choice(harmless), "") if one_is_left else (second, chose),
    ]
    uses = [uses[place] for place in rng.permutation(3)]
    names = [f"集合 {number}" for number in (1, 2, 3)]
    answer = [Choice(name, not why, why) for name, (_, why) in zip(names, uses, strict=True)]
    worked = "一个集合用于拟合模型，另外两个参与了选择。因此需要新的样本。"
    for name, (_, why) in zip(names, uses, strict=True):
        if not why:
            worked = f"{name} 对模型没有任何影响。另外两个集合参与了拟合或选择。"
    return Draw(
        story="某团队把样本打乱后分成三个集合。在建立一个模型的过程中，他们对各集合所做的全部操作如下。",
        table=pd.DataFrame({"团队的操作": [use for use, _ in uses]}, index=names),
        ask="哪个集合能如实估计最终模型的泛化误差？",
        answer=[
            *answer,
            Choice("都不能", not one_is_left, "有一个集合对模型没有任何影响。"),
        ],
        keep_order=True,
        worked=worked,
        section="三个集合，各司其职",
    )


def cutting_a_sorted_file(rng: Generator) -> Draw:
    """A classifier cannot predict a class that its training rows lack."""
    sizes = 10 * rng.integers(2, 10, size=4)
    ends, total = sizes.cumsum(), sizes.sum()
    held_out = int(rng.choice([50, 80, 100, 120]))
    cut = total - held_out
    need(cut >= held_out and cut not in ends)
    species = np.repeat(np.arange(4), sizes)
    unseen = np.sum(~np.isin(species[cut:], species[:cut]))
    need(unseen > 0)
    return Draw(
        story=f"一个文件记录了 {total} 只鸟，按种类排序。前 {cut} 行用来训练分类器，后 {held_out} 行留出。各种类很容易区分：某个种类只要有几个训练样本，就总能分对。",
        table=pd.DataFrame(
            {"起始行": ends - sizes + 1, "结束行": ends},
            index=["雀", "海鸥", "猫头鹰", "天鹅"],
        ),
        ask="留出样本上的错误率是多少（用 0 到 1 之间的小数表示）？",
        answer=Number(
            unseen / held_out,
            0.01,
            [
                (0, "一个种类再容易区分，分类器也必须在训练时见过它。"),
                (1, "有一个种类在切分点两侧都有样本，这种鸟都能分对。"),
                (unseen / total, "应除以留出的样本数，而不是整个文件的样本数。"),
            ],
        ),
        worked=f"训练集到第 {cut} 行为止。留出的 {held_out} 只鸟中，有 {unseen} 只所属的种类在该行之后才出现。只有它们会被分错：{unseen}/{held_out}。",
        section="为什么要打乱",
    )


def order_and_the_fit(rng: Generator) -> Draw:
    """Least squares ignores the order of the rows. SGD remembers the latest ones best."""
    case = rng.choice(3, p=[0.5, 0.25, 0.25])
    levels = 10 * rng.choice(np.arange(1, 10), 3, replace=False)
    while levels.sum() % 30 or levels.mean() in levels:  # a round mean, unlike any one level
        levels = 10 * rng.choice(np.arange(1, 10), 3, replace=False)
    (first, middle, last), mean = levels, levels.sum() // 3
    y = np.repeat(levels, 1000) + rng.normal(0, 1.5, 3000)
    fitted = y.mean()
    if case < 2:
        fitted = 0
        for value in y if case == 0 else rng.permutation(y):
            fitted += 0.01 * (value - fitted)
    need(abs(fitted - (last if case == 0 else mean)) < 1.5)

    def figure(figure: Figure) -> None:
        ax = figure.subplots()
        ax.plot(np.arange(1, 3001), y, ".", color=TRAIN, ms=1.5)
        ax.set(xlim=(0, 3000), ylim=(0, 100), xticks=range(0, 3001, 1000), yticks=range(0, 101, 10))
        ax.set(xlabel="文件中的行号", ylabel="y")

    method = [
        "现用 SGD，按文件顺序把所有样本过一遍。",
        "现用 SGD，按随机顺序把所有样本过一遍。",
        "现用最小二乘法，样本按文件顺序排列。",
    ][case]
    reason = [
        f"最后 1,000 次更新都把预测值拉向 {last}，抹掉了之前学到的结果。",
        f"顺序随机时，最后一批样本中三种水平都有，它们的均值是 {mean}。",
        f"无论顺序如何，最小二乘法得到的都是全部样本的均值，即 {mean}。",
    ][case]
    return Draw(
        story=f"某模型对所有样本都预测同一个数。它可以用最小二乘法拟合，也可以用随机梯度下降（SGD）拟合。SGD 从 0 开始，每取一个样本，就让这个数向该样本的 y 靠近两者差距的 1%。{method}",
        figure=figure,
        ask="拟合后的模型预测值大约是多少？",
        answer=Number(
            fitted,
            4,
            [
                (mean if case == 0 else last, reason),
                (first, f"靠前的样本并不比靠后的样本影响更大。{reason}"),
            ],
        ),
        worked=f"三段的水平分别是 {first}、{middle} 和 {last}。{reason}这次拟合的结果是 {fitted:.1f}。",
        section="为什么要打乱",
    )


def shuffling_by_hand(rng: Generator) -> Draw:
    """A seed makes a split repeatable. Only one order for both arrays keeps the labels."""
    repeats, paired = (bool(coin) for coin in rng.integers(2, size=2))
    seed = str(rng.integers(1, 100)) if repeats else "time_on_the_clock()"
    ways = [
        ("order", "两个数组都按保存下来的同一个顺序排列。"),
        (
            "default_rng(seed).permutation(100)",
            "用同一个种子新建的生成器，会再次给出同样的顺序。",
        ),
        ("rng.permutation(100)", "生成器的状态已经改变，所以 `y` 的顺序不同。"),
        ("default_rng(seed + 1).permutation(100)", "换了种子，`y` 的顺序就不同了。"),
    ]
    y_order, on_labels = ways[rng.integers(2) + (0 if paired else 2)]
    on_repeating = (
        "种子是固定的数，所以每次运行产生的随机数都相同。"
        if repeats
        else "种子取自时钟，所以每次运行产生的随机数都不同。"
    )
    why_nots = {
        (True, True): (
            "这需要种子固定，并且 `X` 和 `y` 的顺序相同。满足其中一条，并不能保证另一条。"
        ),
        (True, False): (
            "这需要种子固定，而 `y` 用了另一个顺序：或者换了种子，或者再次调用了同一个生成器。"
        ),
        (False, True): (
            "这需要种子每次运行都变，并且两个数组的顺序相同。仅仅打乱样本，并不会使两次运行的结果不同。"
        ),
        (False, False): (
            "这需要同时存在两个问题：种子每次运行都变，而且 `y` 的顺序与 `X` 的不同。"
        ),
    }

    def choice(text: str, same: bool, kept: bool) -> Choice:
        why = why_nots[same, kept]
        return Choice(text, (same, kept) == (repeats, paired), why)

    return Draw(
        story="这个程序划分 100 个样本。`permutation(100)` 返回随机排列的行号。你今天完整运行一次，明天再运行一次。",
        code=f"seed = {seed}\n"
        "rng = default_rng(seed)\n"
        "order = rng.permutation(100)\n"
        "X = X[order]\n"
        f"y = y[{y_order}]\n"
        "X_train, y_train = X[:80], y[:80]",
        ask="结果会怎样？",
        answer=[
            choice("两次的划分相同，样本与标签仍然对应。", True, True),
            choice("两次的划分相同，样本与标签不再对应。", True, False),
            choice("两次的划分不同，样本与标签仍然对应。", False, True),
            choice("两次的划分不同，样本与标签不再对应。", False, False),
        ],
        worked=f"{on_repeating} {on_labels}",
        section="随机，但可以复现",
    )


def how_the_rare_class_was_split(rng: Generator) -> Draw:
    """Shuffling gives a class its share on average, and stratifying gives it every time."""
    case, share = rng.integers(4), int(rng.integers(4, 8))
    ill = 5 * share
    shuffled = rng.hypergeometric(ill, 500 - ill, 100, size=12)
    need(np.ptp(shuffled) >= 4 and shuffled.max() < 14)
    need(shuffled[0] > 0 and abs(shuffled[0] - share) >= 2)
    counts = [shuffled, np.full(12, shuffled[0]), np.full(12, share), np.zeros(12)][case]

    def figure(figure: Figure) -> None:
        ax = figure.subplots()
        ax.plot(np.arange(1, 13), counts, "D", color=TEST)
        ax.set(xlim=(0.5, 12.5), ylim=(-0.7, 14), xticks=range(1, 13), yticks=range(0, 15, 2))
        ax.set(xlabel="第几次运行", ylabel="测试集中的患病人数")

    seen = [
        "图中的人数每次运行都在变化。",
        f"图中的人数总是 {shuffled[0]}，既不是按比例应有的人数，也不是 0。",
        f"图中的人数总是 {share}，恰好是按比例应有的人数。",
        "图中的人数总是 0。",
    ][case]
    methods = {
        "程序随机打乱，每次使用新的种子。": "若每次使用新的种子，人数会有变化。",
        "程序随机打乱，每次使用相同的种子。": "同一个种子总是给出同一个人数，它通常接近按比例应有的人数，但并不相等。",
        "程序分层抽样，每次使用新的种子。": f"若分层抽样，人数总会是 {share}。",
        "程序按文件顺序取最后 100 行。": "文件末尾都是健康的人。",
    }
    return Draw(
        story=f"文件中有 500 名就诊者，{ill} 名患病者排在最前面。一个程序从中取 100 人作为测试集。该程序运行了 12 次。",
        figure=figure,
        ask="对程序的哪种描述最能解释这张图？",
        answer=[
            Choice(text, place == case, f"{why} {seen}")
            for place, (text, why) in enumerate(methods.items())
        ],
        worked=f"测试集占全部样本的五分之一，按比例应有 {share} 名患病者。{seen}{list(methods)[case]}",
        section="少数类与分层抽样",
    )


def imitating_a_forecast(rng: Generator) -> Draw:
    """Features, split and score must each be as they will be on the evening of a forecast."""
    flaw, lag, days = rng.integers(4), rng.integers(2, 8), 100 * rng.integers(6, 10)
    feature = rng.choice(["d + 1", "d"]) if flaw == 0 else "d - 1"
    early, late = f"days[:{days}]", f"days[{days}:]"
    split = f"{late}, {early}" if flaw == 1 else f"{early}, {late}"
    fit_on = "days" if flaw == 2 else "train"
    return Draw(
        story="一家商店每晚都要预测第二天的销量。`days` 按从早到晚的顺序列出 1,000 天的序号。`features(d)` 是模型预测 `sales[d]` 时得到的输入。这段代码应当估计这种预测的误差。",
        code=f"features = lambda d: [sales[{feature}], sales[d - {lag}]]\n"
        f"train, held_out = {split}\n"
        f"model = fit(features({fit_on}), sales[{fit_on}])\n"
        "print(error(model, features(held_out), sales[held_out]))",
        ask="要使预测不用到当时还不知道的信息，必须修改哪一行（如果需要修改）？",
        answer=[
            Choice("第 1 行", flaw == 0, "两个特征都来自第 `d` 天之前。"),
            Choice("第 2 行", flaw == 1, "训练用的日期都早于留出的日期。"),
            Choice("第 3 行", flaw == 2, "它只用第 2 行中名为 `train` 的日期来拟合。"),
            Choice("哪一行都没有", flaw == 3, "预测用到了当时还不知道的销量。"),
        ],
        keep_order=True,
        worked=[
            f"第 1 行用到了 `sales[{feature}]`，而在第 `d` 天的前一晚还不知道这个值。",
            "第 2 行用最晚的日期训练，留出最早的日期，这是在预测过去。",
            "第 3 行用全部日期来拟合，其中包括随后要预测的日期。",
            "哪一行都没有。特征是滞后特征，模型也只用较早的日期拟合。",
        ][flaw],
        section="必须保持顺序的时候",
    )


def model_or_baseline(rng: Generator) -> Draw:
    """Take the split that imitates the task, and then compare with the baseline."""
    forecasts, forest_wins = (bool(coin) for coin in rng.integers(2, size=2))
    errors = np.sort(rng.uniform(1.5, 6, size=(2, 2)).round(1), axis=0)  # gaps are easier to fill
    need(np.abs(errors[:, 0] - errors[:, 1]).min() >= 0.5 and np.diff(errors, axis=0).min() >= 0.3)
    if (errors[int(forecasts), 0] < errors[int(forecasts), 1]) != forest_wins:
        errors = errors[:, ::-1]
    forest, baseline = errors[int(forecasts)]
    tasks = [
        "水表在零星几天出了故障，你要估计这几天的用水量。",
        "去年的记录随机丢失了个别日期，你要把它补全。",
        "你要估计记录结束之后各天的用水量。",
        "你要告诉规划部门下个月每天的用水量。",
    ]
    on_split = (
        "要预测的日期晚于所有已知日期，这与前向链式验证一致。"
        if forecasts
        else "要预测的日期夹在已知日期之间，这与打乱后划分一致。"
    )
    on_errors = f"在这种划分下，森林的误差是 {forest:.1f}，基线的误差是 {baseline:.1f}。"

    def choice(text: str, by_time: bool, by_forest: bool) -> Choice:
        why = on_split if by_time != forecasts else f"划分方式选对了。{on_errors}"
        return Choice(text, (by_time, by_forest) == (forecasts, forest_wins), why)

    return Draw(
        story="某镇有三年的每日用水量记录。表中是随机森林和基线的平均绝对误差，基线直接沿用最近一个已知值。",
        table=pd.DataFrame(
            errors, index=["打乱日期", "前向链式验证"], columns=["森林", "基线"]
        ).map(lambda error: f"{error:.1f}"),
        ask=f"{tasks[2 * forecasts + rng.integers(2)]}应该用哪一个？依据是什么？",
        answer=[
            choice("用森林，依据是打乱日期时的误差。", False, True),
            choice("用基线，依据是打乱日期时的误差。", False, False),
            choice("用森林，依据是前向链式验证的误差。", True, True),
            choice("用基线，依据是前向链式验证的误差。", True, False),
        ],
        worked=f"{on_split}{on_errors}应选用误差较小的那个。",
        section="必须保持顺序的时候",
    )


def what_this_split_measures(rng: Generator) -> Draw:
    """Held-out rows should differ from the training rows as future rows will."""
    new, later = (bool(coin) for coin in rng.integers(2, size=2))
    week, customer = np.meshgrid(np.arange(1, 13), np.arange(1, 9))
    is_new = np.isin(customer, rng.choice(np.arange(1, 9), 3, replace=False))
    is_late = week > rng.integers(7, 10)
    if new or later:
        held_out = (is_new | (not new)) & (is_late | (not later))
        train = ~(is_new & new) & ~(is_late & later)
    else:
        held_out = rng.random(week.shape) < 0.25
        train = ~held_out
    exists = rng.random(week.shape) < 0.85

    def figure(figure: Figure) -> None:
        ax = figure.subplots()
        a, b = train & exists, held_out & exists
        ax.plot(week[a], customer[a], "o", color=TRAIN, fillstyle="none", label="训练样本")
        ax.plot(week[b], customer[b], "^", color=VALIDATION, ms=8, label="留出样本")
        ax.set(xlim=(0.5, 12.5), ylim=(0.4, 8.6), xticks=range(1, 13), yticks=range(1, 9))
        ax.set(xlabel="周", ylabel="顾客")
        figure.legend(loc="outside upper center", ncols=2)

    who = (
        "留出的顾客都没有训练样本，所以他们是新顾客。"
        if new
        else "留出的顾客也有训练样本，所以他们是已知顾客。"
    )
    when = (
        "每个留出样本都晚于所有训练样本。"
        if later
        else "留出样本与训练样本来自同样的几周。"
    )
    why_nots = {
        (False, False): (
            "这是按单个样本随机划分所估计的误差。那样的话，留出的点会散布在训练点之间，不按顾客分开，也不按周分开。"
        ),
        (False, True): (
            "这需要只按时间划分：同一批顾客在分界之前是训练点，在分界之后是留出的点。"
        ),
        (True, False): (
            "这需要只按顾客划分：留出某些顾客的全部订单，而且时间范围与训练样本相同。"
        ),
        (True, True): (
            "这需要同时按顾客和时间划分：留出的点与训练点既没有共同的顾客，也没有共同的周。"
        ),
    }

    def choice(text: str, for_new: bool, for_later: bool) -> Choice:
        return Choice(text, (for_new, for_later) == (new, later), why_nots[for_new, for_later])

    return Draw(
        story="每个点是一位顾客的一笔订单。模型在训练样本上拟合，在留出样本上评估，不使用其他样本。",
        figure=figure,
        ask="这种划分估计的是模型在哪类订单上的误差？",
        answer=[
            choice("已知顾客在同样几周的订单", False, False),
            choice("已知顾客在以后几周的订单", False, True),
            choice("新顾客在同样几周的订单", True, False),
            choice("新顾客在以后几周的订单", True, True),
        ],
        worked=f"{who} {when}",
        section="不该拆开的样本",
    )


def recognising_the_patient(rng: Generator) -> Draw:
    """Predict from the data whether a split by row will flatter a memoriser."""
    case = rng.integers(3)
    patient = np.repeat(np.arange(8), 4)
    place = rng.permutation(8)
    is_ill = (place >= 4 if case == 0 else place % 2 == 0)[patient] ^ (rng.random() < 0.5)
    x = 1.1 * place[patient] + 0.8 + np.tile([-0.24, -0.08, 0.08, 0.24], 8)
    x += rng.uniform(-0.02, 0.02, 32) + (case == 0) * 0.7 * (place[patient] >= 4)
    if case == 2:
        x = rng.permutation(np.linspace(0.4, 9.6, 32)) + rng.uniform(-0.05, 0.05, 32)

    def error_rate(unit: np.ndarray) -> float:
        distance = np.where(unit[:, None] == unit, np.inf, np.abs(x[:, None] - x))
        return float(np.mean(is_ill[distance.argmin(axis=1)] != is_ill))

    by_row, by_patient = error_rate(np.arange(32)), error_rate(patient)
    need(all(error <= 0.1 or error >= 0.45 for error in (by_row, by_patient)))
    highs = (by_row > 0.1) + (by_patient > 0.1)

    def figure(figure: Figure) -> None:
        ax = figure.subplots()
        ax.plot(x[is_ill], patient[is_ill] + 1, "^", color=POSITIVE, label="患病")
        ax.plot(x[~is_ill], patient[~is_ill] + 1, "o", color=NEGATIVE, label="健康")
        ax.set(xlim=(0, 10), ylim=(0.4, 8.6), yticks=range(1, 9))
        ax.set(xlabel="血液指标", ylabel="就诊者")
        figure.legend(loc="outside upper center", ncols=2)

    reason = [
        "患病者和健康者分处两侧，所以用其他就诊者也能预测得很好。",
        "与某次就诊最接近的指标来自同一个人，但最接近的另一个人标签相反。",
        "同一个人的各次就诊很分散，患病与健康的指标处处混在一起。",
    ][highs]
    texts = ["两种划分下都低", "按行划分时低，按人划分时高", "两种划分下都高"]
    why_nots = [
        "要使按人划分的错误率低，指标最接近的另一个人必须有相同的标签。只认得出同一个人的各次就诊是不够的。",
        "同一个人多次就诊，不一定使按行划分的结果虚高。只有每个人的指标彼此接近，而相邻的人标签不一致时，才会如此。",
        "死记模型在留出样本上不一定失败。只留出一行时，这个人的其他就诊记录仍在训练集中，而且在这里它们的指标很接近。",
    ]
    return Draw(
        story="每个点是一次就诊。死记模型只看血液指标，并以指标最接近的训练样本的标签作为预测。我们每次留出一行，或者每次留出一个人的全部记录。",
        figure=figure,
        ask="它在留出样本上的错误率是低（接近 0）还是高（不比随机猜测好）？",
        answer=[Choice(text, count == highs, why_nots[count]) for count, text in enumerate(texts)],
        keep_order=True,
        worked=f"{reason}按行划分的错误率是 {by_row:.2f}，按人划分是 {by_patient:.2f}。",
        section="不该拆开的样本",
    )


QUESTIONS = [
    error_of_the_model_shown,
    which_set_is_still_honest,
    cutting_a_sorted_file,
    order_and_the_fit,
    shuffling_by_hand,
    how_the_rare_class_was_split,
    imitating_a_forecast,
    model_or_baseline,
    what_this_split_measures,
    recognising_the_patient,
]

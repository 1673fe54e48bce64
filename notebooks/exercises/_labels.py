"""Tell whether two labels of a plot have changed places. Any wording in any language will do."""

WORDS = {
    "training": ("train", "训练"),
    "validation": ("valid", "cv", "验证"),
    "blocked": ("block", "false pos", "false alarm", "拦", "误报", "假正", "假阳"),
    "missed": (
        *("miss", "through", "false neg", "not block", "unblock"),
        *("漏", "放过", "放行", "未拦", "未被拦", "假负", "假反"),
    ),
    "precision": ("precision", "精确", "精准", "查准"),
    "recall": ("recall", "true pos", "tpr", "sensitiv", "召回", "查全", "真正例", "真阳"),
    "fpr": ("fpr", "false pos", "false alarm", "假正", "假阳"),
}


def are_swapped(**labels: str) -> bool:
    """Tell whether two labels, each under the name of what it stands on, fit better swapped."""

    def fits(label: str, meaning: str) -> bool:
        return any(word in label.lower().replace("-", " ") for word in WORDS[meaning])

    texts = list(labels.values())
    return sum(map(fits, texts[::-1], labels)) > sum(map(fits, texts, labels))

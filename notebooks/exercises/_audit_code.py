"""The one analysis of lesson 19's cases, with a right and a wrong way to meet each risk."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from _audit_world import COUNTS, MONTHS, RULE_CUT, World

IMPORTS = {
    "ensemble": ["RandomForestClassifier"],
    "feature_selection": ["SelectKBest"],
    "linear_model": ["LogisticRegression"],
    "metrics": ["f1_score", "precision_recall_curve"],
    "model_selection": ["train_test_split"],
    "tree": ["DecisionTreeClassifier"],
}


def write_code(world: World, flaw: str) -> str:
    """Return an analysis of ``table`` that handles each of the world's risks but `flaw`."""
    handled = world.risks - {flaw}
    counts = [f'"{name}"' for name in COUNTS if flaw == "leak" or name != world.late_column]
    lines = ["rows = table.copy()"]
    lines += [f'columns = [*rows.filter(regex="^x"), {", ".join(counts)}]']
    lines += _prepare("rows", {flaw})
    lines += _split(world, flaw)
    if "pooled" in handled:
        lines += [f'test = test[test.site == "{world.site}"]']
    if handled & {"best of many", "threshold"}:
        lines += ["train, valid = train[train.id % 3 > 0], train[train.id % 3 == 0]"]
        if "pooled" in handled:
            lines += [f'valid = valid[valid.site == "{world.site}"]']
    lines += _prepare("train", set(handled))
    lines += ["X, y = train[columns], train.y"]
    lines += _fit(world, judge="test" if flaw == "best of many" else "valid")
    if "threshold" in world.risks:
        lines += _tune_threshold(judge="test" if flaw == "threshold" else "valid")
    else:
        lines += ["threshold = 0.5"]
    lines += ["flagged = model.predict_proba(test[columns])[:, 1] >= threshold"]
    return _with_imports("\n".join(lines + _score(world, handled)))


def _with_imports(code: str) -> str:
    lines = []
    for module, names in IMPORTS.items():
        if used := [name for name in names if name in code]:
            lines += [f"from sklearn.{module} import {', '.join(used)}"]
    return "\n".join([*lines, "", code])


def _prepare(part: str, steps: set[str]) -> list[str]:
    lines = []
    if "selection" in steps:
        lines += [
            f"selector = SelectKBest(k=40).fit({part}[columns], {part}.y)",
            "columns = list(selector.get_feature_names_out())",
        ]
    if "resampling" in steps:
        lines += [f"{part} = pd.concat([{part}, {part}[{part}.y == 1]])"]
    return lines


def _split(world: World, flaw: str) -> list[str]:
    handled, share = world.risks - {flaw}, 0.1 if flaw == "few positives" else world.test_share
    if "groups" in handled:
        is_test = f"rows.id % 10 < {round(10 * share)}"
    elif "time" in handled:
        is_test = f"rows.month > {round(MONTHS * (1 - share))}"
    else:
        options = f"test_size={share}, stratify=rows.y, random_state=0"
        return [f"train, test = train_test_split(rows, {options})"]
    return [f"is_test = {is_test}", "train, test = rows[~is_test], rows[is_test]"]


def _fit(world: World, judge: str) -> list[str]:
    if "best of many" in world.risks:
        return [
            "models = [DecisionTreeClassifier(max_features=3, random_state=s) for s in range(15)]",
            "models = [model.fit(X, y) for model in models]",
            f"f1s = [f1_score({judge}.y, model.predict({judge}[columns])) for model in models]",
            "model = models[np.argmax(f1s)]",
        ]
    # Two flaws need a model that can remember rows. The same ids get it too, to look like `groups`.
    if world.risks & {"groups", "resampling"} or world.has_same_ids:
        return ["model = RandomForestClassifier(n_estimators=15, random_state=0).fit(X, y)"]
    return ["model = LogisticRegression().fit(X, y)"]


def _tune_threshold(judge: str) -> list[str]:
    return [
        f"scores = model.predict_proba({judge}[columns])[:, 1]",
        f"P, R, cuts = precision_recall_curve({judge}.y, scores)",
        "threshold = cuts[np.argmax(2 * P * R / (P + R + 1e-9))]",
    ]


def _score(world: World, handled: frozenset[str]) -> list[str]:
    today = f"test.x1 > {RULE_CUT}" if "baseline" in handled else "np.ones(len(test))"
    lines, weighted = [], ""
    if "prevalence" in handled:
        lines = [
            f"in_use, in_test = {world.prevalence_in_use}, test.y.mean()",
            "weights = np.where(test.y == 1, in_use / in_test, (1 - in_use) / (1 - in_test))",
        ]
        weighted = ", sample_weight=weights"
    return [
        *lines,
        f"score = f1_score(test.y, flagged{weighted})",
        f"baseline = f1_score(test.y, {today}{weighted})",
    ]


@dataclass(frozen=True)
class Analysis:
    """Code that was run, and the variables that it left."""

    code: str
    variables: dict[str, Any]

    @property
    def score(self) -> float:
        """The F1 that the code reports for its model."""
        return float(self.variables["score"])

    @property
    def baseline(self) -> float:
        """The F1 that the code reports for today's practice."""
        return float(self.variables["baseline"])

    def luck(self) -> float:
        """Return two bootstrap standard errors of `score`. The rows of an id are drawn together."""
        test, flagged = self.variables["test"], self.variables["flagged"]
        weights = self.variables.get("weights", 1)
        # F1 is 2 TP over the sum of the positives and the flagged rows.
        parts = pd.DataFrame({"top": 2 * test.y * flagged, "bottom": test.y + flagged})
        by_id = parts.mul(weights, axis=0).groupby(test.id.to_numpy()).sum().to_numpy()
        top, bottom = np.random.default_rng(0).choice(by_id, (500, len(by_id))).sum(axis=1).T
        return 2 * float(np.std(top / bottom))

    def score_on(self, rows: pd.DataFrame) -> float:
        """Return the F1 on `rows` of the very model and threshold that the code made."""
        model, columns, threshold = (self.variables[n] for n in ("model", "columns", "threshold"))
        return f1_of(rows.y, model.predict_proba(rows[columns])[:, 1] >= threshold)


def f1_of(y: pd.Series, flagged: pd.Series | np.ndarray) -> float:
    """Return F1. On the many fresh rows, `f1_score` would spend long checking its input."""
    return float(2 * (y * flagged).sum() / (y.sum() + flagged.sum()))


def run(code: str, table: pd.DataFrame) -> Analysis:
    """Run an analysis of `table`, with the names that the lesson has defined."""
    variables: dict[str, Any] = {"table": table, "np": np, "pd": pd}
    exec(code, variables)
    return Analysis(code, variables)

"""The one analysis of lesson 19's cases, with a right and a wrong way to meet each risk."""

from dataclasses import dataclass
from typing import Any

import pandas as pd
from sklearn.metrics import f1_score

from _audit_world import COUNTS, MONTHS, RULE_CUT, World

IMPORTS = """\
import numpy as np
import pandas as pd
from sklearn.ensemble import RandomForestClassifier
from sklearn.feature_selection import SelectKBest
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import f1_score, precision_recall_curve
from sklearn.model_selection import GridSearchCV, train_test_split
from sklearn.tree import DecisionTreeClassifier
"""


def write_code(world: World, flaw: str) -> str:
    """Return an analysis of ``table`` that handles each of the world's risks but `flaw`."""
    handled = world.risks - {flaw}
    counts = [f'"{name}"' for name in COUNTS if flaw == "leak" or name != world.late_column]
    lines = [f'columns = [*table.filter(regex="^x"), {", ".join(counts)}]', "rows = table.copy()"]
    lines += _prepare("rows", {flaw})
    lines += _split(world, flaw)
    if "pooled" in handled:
        lines += [f'test = test[test.site == "{world.site}"]']
    if handled & {"best of many", "threshold"}:
        lines += ["train, valid = train[train.id % 3 > 0], train[train.id % 3 == 0]"]
    lines += _prepare("train", set(handled))
    lines += ["X, y = train[columns], train.y"]
    lines += _fit(world, judge="test" if flaw == "best of many" else "valid")
    if "threshold" in world.risks:
        lines += _tune_threshold(judge="test" if flaw == "threshold" else "valid")
    else:
        lines += ["threshold = 0.5"]
    lines += ["flagged = model.predict_proba(test[columns])[:, 1] >= threshold"]
    return "\n".join(lines + _score(world, handled))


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
            "trees = [DecisionTreeClassifier(max_features=3, random_state=s) for s in range(15)]",
            f"f1s = [f1_score({judge}.y, t.fit(X, y).predict({judge}[columns])) for t in trees]",
            "model = trees[np.argmax(f1s)]",
        ]
    if world.risks & {"groups", "resampling"}:  # these flaws need a model that can remember rows
        return ["model = RandomForestClassifier(n_estimators=15, random_state=0).fit(X, y)"]
    if world.risks & {"threshold", "time"}:
        return ["model = LogisticRegression().fit(X, y)"]
    return [
        'grid = {"class_weight": [None, "balanced"]}',
        'model = GridSearchCV(LogisticRegression(), grid, scoring="f1", cv=3).fit(X, y)',
    ]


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
        positive = f"{world.prevalence_in_use:.2f} / {world.prevalence:.2f}"
        negative = f"{1 - world.prevalence_in_use:.2f} / {1 - world.prevalence:.2f}"
        lines = [f"weights = np.where(test.y == 1, {positive}, {negative})"]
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

    def score_on(self, rows: pd.DataFrame) -> float:
        """Return the F1 on `rows` of the very model and threshold that the code made."""
        model, columns, threshold = (self.variables[n] for n in ("model", "columns", "threshold"))
        return float(f1_score(rows.y, model.predict_proba(rows[columns])[:, 1] >= threshold))


def run(code: str, table: pd.DataFrame) -> Analysis:
    """Run an analysis on its own copy of `table`."""
    variables: dict[str, Any] = {"table": table.copy()}
    exec(IMPORTS + code, variables)
    return Analysis(code, variables)

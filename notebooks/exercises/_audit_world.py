"""The simulated world of lesson 19's cases. Reading the `_audit` files spoils the lesson.

A world has three risks. The analysis handles all three rightly, or all but one. So a brief and
its table say which three mistakes are possible, and not which was made. No case is drawn again
because of its score, since that would make honest estimates too high on average.
"""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.random import Generator

SOUND = "sound"
#: A world has one risk that shapes its table, and two others.
OF_THE_TABLE = ("selection", "groups", "time", "pooled", "few positives")
OTHERS = ("leak", "resampling", "best of many", "threshold", "prevalence", "baseline")
RISKS = OF_THE_TABLE + OTHERS
#: In these pairs, handling one risk would hide the other, or a mistake would have two names.
CLASHES = [
    {"best of many", "threshold"},
    {"prevalence", "threshold"},
    {"resampling", "groups"},
    {"resampling", "time"},
    {"resampling", "prevalence"},
    {"few positives", "prevalence"},
    {"few positives", "baseline"},
]
#: What each risk adds to the signal, if it is handled and if it is the flaw. A flaw raises the
#: claim, so it gets a harder problem, or a high claim would give it away. The numbers were set by
#: trial, until claims of every kind were of about one size. They change no code and no brief.
EXTRA_SIGNAL = {
    "selection": (0.2, -0.4),
    "groups": (0.0, -0.7),
    "time": (0.5, -0.4),
    "pooled": (0.0, -0.8),
    "few positives": (-0.1, -0.2),
    "leak": (0.0, -0.7),
    "resampling": (0.1, -1.0),
    "best of many": (0.5, 0.1),
    "threshold": (-0.1, -0.3),
    "prevalence": (0.8, -0.3),
    "baseline": (0.0, 0.0),
}
MONTHS = 20
COUNTS = ("notes", "contacts")
RULE_CUT = 1.3  # today's rule, where there is one, flags a row whose x1 is above this


@dataclass(frozen=True)
class World:
    """All that decides a case's table, its brief and its code."""

    risks: frozenset[str]
    flaw: str
    signal: float  # how many standard deviations lie between the two classes
    prevalence: float  # in the table
    prevalence_in_use: float
    test_share: float
    rows: int
    site: str  # where the model is used, if at one site only
    late_column: str  # the count that is made after y is known, if one is
    has_same_ids: bool  # whether the use is on more rows of the table's own ids
    seed_of_ids: int


def draw_flaw(rng: Generator) -> str:
    """Return `SOUND` one time in four, and otherwise each flaw equally often."""
    return SOUND if rng.random() < 0.25 else str(rng.choice(RISKS))


def draw_world(rng: Generator, flaw: str) -> World:
    """Return a world in which `flaw` is one of the risks, unless it is `SOUND`."""
    # A sound case takes the risks of a random flaw, so that no set of risks is more often sound.
    needed = rng.choice(RISKS) if flaw == SOUND else flaw
    risks = draw_risks(rng)
    while needed not in risks:
        risks = draw_risks(rng)
    prevalence = in_use = int(rng.integers(20, 36)) / 100
    if "prevalence" in risks:
        prevalence, in_use = int(rng.integers(35, 46)) / 100, int(rng.integers(6, 11)) / 100
    # A test of a tenth is fair in a large table, so that share alone does not show a flaw.
    test_share = float(rng.choice([0.1, 0.3, 0.5]))
    if risks & {"selection", "few positives"}:  # these two flaws need a small table
        test_share = 0.5
    elif risks & {"time", "pooled"}:
        test_share = 0.3
    test_positives = rng.integers(60, 80) * (2 if "groups" in risks else 1)
    test_positives *= 3 if "pooled" in risks else 1
    return World(
        risks,
        flaw,
        signal=rng.uniform(1.6, 2.4) + sum(EXTRA_SIGNAL[r][r == flaw] for r in sorted(risks)),
        prevalence=prevalence,
        prevalence_in_use=in_use,
        test_share=test_share,
        rows=int(round(test_positives / prevalence / test_share, -1)),
        site=str(rng.choice(list("ABC"))),
        late_column=str(rng.choice(COUNTS)) if "leak" in risks else "",
        has_same_ids=not risks & {"groups", "time"} and rng.random() < 0.2,
        seed_of_ids=int(rng.integers(2**32)),
    )


def draw_risks(rng: Generator) -> frozenset[str]:
    """Return three risks that can stand together."""
    of_the_table = str(rng.choice(OF_THE_TABLE))
    while True:
        risks = frozenset([of_the_table, *rng.choice(OTHERS, 2, replace=False).tolist()])
        if not any(clash <= risks for clash in CLASHES):
            return risks


def draw_table(world: World, rng: Generator) -> pd.DataFrame:
    """Return the table that the analyst was given."""
    repeats = 2 if "groups" in world.risks else 1
    table = _rows(world, rng, world.rows // repeats, world.prevalence, in_use=False)
    table = pd.concat([table] * repeats, ignore_index=True)
    if repeats > 1:  # the same id, measured again
        measured = table.filter(regex="^x").columns
        table[measured] += rng.normal(0, 0.1, size=(len(table), len(measured)))
    return table.sort_values("id", kind="stable", ignore_index=True).round(2)


def draw_fresh_rows(world: World, rng: Generator) -> pd.DataFrame:
    """Return rows as the model will meet them in use. A thousand of them are positive."""
    share = world.prevalence_in_use
    return _rows(world, rng, round(1000 / share), share, in_use=True)


def _rows(world: World, rng: Generator, n: int, prevalence: float, in_use: bool) -> pd.DataFrame:
    y = rng.permutation(np.arange(n) < round(n * prevalence)).astype(int)
    month, site = rng.integers(1, MONTHS + 1, size=n), rng.choice(list("ABC"), size=n)
    if in_use and "time" in world.risks:
        month += MONTHS
    if in_use and "pooled" in world.risks:
        site[:] = world.site

    X = rng.normal(size=(n, 500 if "selection" in world.risks else 8))
    ids = np.arange(n)
    if world.has_same_ids:  # half of the variance belongs to the id, in the table and in use
        traits = np.random.default_rng(world.seed_of_ids).normal(size=(world.rows // 2, X.shape[1]))
        ids %= len(traits)
        X = (X + traits[ids]) / np.sqrt(2)
    direction = [1, 0, 0] if world.flaw == "baseline" else np.array([1, 2, 2]) / 3
    X[:, :3] += world.signal * np.outer(y, direction)
    # x4 can help in the table, but never in the rows of use.
    if "time" in world.risks:
        X[:, 3] += 3.0 * y * (month <= MONTHS / 2)
    if "pooled" in world.risks:
        X[:, 3] += 2.8 * y * (site != world.site)

    columns = {"id": 1001 + ids, "month": month, "site": site, "y": y}
    for name in COUNTS:
        rise = 0.3
        if name == world.late_column:
            rise = 0 if in_use else 2.2  # in use, nobody has acted on y yet
        columns[name] = rng.poisson(1 + rise * y)
    measured = pd.DataFrame(X, columns=[f"x{j + 1}" for j in range(X.shape[1])])
    return pd.concat([pd.DataFrame(columns), measured], axis=1)

"""What lesson 19's cases say. Only `EXPLANATIONS` and `HANDLED` depend on a case's flaw."""

from numpy.random import Generator

from _audit_world import COUNTS, MONTHS, RULE_CUT, SOUND, World
from helpers.language import later, tr

JOBS = [
    later(
        "A bank wants to flag payments with a stolen card (y = 1). A row is a payment, `id` is "
        "the shop, and `site` is the city."
    ),
    later(
        "A hospital wants to flag infected blood samples (y = 1). A row is a sample, `id` is the "
        "patient, and `site` is the clinic."
    ),
    later(
        "A company wants to flag parts with a hidden crack (y = 1). A row is a part, `id` is the "
        "machine that made it, and `site` is the factory."
    ),
    later(
        "A tax office wants to flag forms with a serious error (y = 1). A row is a form, `id` is "
        "the company, and `site` is the region."
    ),
]
EARLY_COUNTS = [
    later("The number `{name}` is written down before anybody knows y."),
    later("The number `{name}` is written down when the row arrives. It never changes."),
    later("A worker writes down the number `{name}`. After that, a check finds y."),
]
LATE_COUNTS = [
    later("The number `{name}` is written down when y is already known."),
    later("The number `{name}` is written down when the row arrives. It changes once y is known."),
    later("A worker writes down the number `{name}`. Before that, a check finds y."),
]
CLAIMS = [
    later(
        "We evaluated the model carefully on held-out rows. It reaches an F1 of {score:.2f}, "
        "against {baseline:.2f} for today's method. We expect the same in use."
    ),
    later(
        "The result is clear: on the test set, F1 is {baseline:.2f} with today's method and "
        "{score:.2f} with the model. You can rely on these numbers in use."
    ),
    later(
        "No estimate is exact, but the test set suggests an F1 of about {score:.2f} in use. "
        "Today's method scores {baseline:.2f}."
    ),
    later(
        "As every textbook advises, we kept a separate test set. The model will give an F1 of "
        "{score:.2f} in use, where today's method gives {baseline:.2f}."
    ),
]

#: Each answer, with the lesson to read again and what went wrong.
EXPLANATIONS = {
    "leak": (
        "14",
        later(
            "The model uses `{late_column}`, which gets its value after y is known. In use, that "
            "column cannot yet say anything about y. The repair leaves it out."
        ),
    ),
    "selection": (
        "03",
        later(
            "The columns were selected on all rows, so the test labels helped to choose them. "
            "The repair selects on the training rows."
        ),
    ),
    "resampling": (
        "03",
        later(
            "The positive rows were copied before the split. So the test set has too many "
            "positives, and many of them are also training rows. The repair splits first."
        ),
    ),
    "groups": (
        "01",
        later(
            "Each id has two rows, and the random split often puts one on each side. The model "
            "remembers ids, but in use every id is new. The repair splits by id."
        ),
    ),
    "time": (
        "01",
        later(
            "The model is for later months, but the split mixes all months. Here x4 helped only "
            "in the early months. The repair tests on the last months."
        ),
    ),
    "best of many": (
        "02",
        later(
            "The test set chose the best of many trees, and then judged the winner. The repair "
            "chooses on validation rows."
        ),
    ),
    "threshold": (
        "08",
        later(
            "The test set chose the threshold, and then judged it. This adds little on average, "
            "so luck can hide it in one case. The repair chooses on validation rows."
        ),
    ),
    "prevalence": (
        "09",
        later(
            "Positives are much rarer in use than in the table, so precision and F1 will be "
            "lower. The repair weights the test rows to match the prevalence in use."
        ),
    ),
    "pooled": (
        "17",
        later(
            "The score pools all sites, but the model is for site {site}. Here x4 helps only at "
            "the other sites. The repair tests on the rows of site {site}."
        ),
    ),
    "few positives": (
        "03",
        later(
            "The test set holds only {test_positives} positives, so its F1 may be far too high "
            "or far too low. If it is close, that is luck. The repair tests on half of the rows."
        ),
    ),
    "baseline": (
        "14",
        later(
            "The model's F1 is a fair estimate, but the code compares it with flagging every "
            "row. That is not today's method. The repair scores the rule that is used today."
        ),
    ),
    SOUND: ("", later("The evaluation matches the use. Its estimate differs only by luck.")),
}
#: Why a risk is no flaw, when the analysis handles it.
HANDLED = {
    "leak": later("The column that gets its value after y is known is not in `columns`."),
    "selection": later("`SelectKBest` sees only training rows."),
    "resampling": later("`pd.concat` copies only training rows, after the split."),
    "groups": later("The test set is split off by id, so its ids are new, as in use."),
    "time": later("The test rows are later than the training rows, as in use."),
    "best of many": later("Validation rows choose the tree. `id % 3` takes them from `train`."),
    "threshold": later("Validation rows choose the threshold. `id % 3` takes them from `train`."),
    "prevalence": later("The weights give the test set the prevalence of the use."),
    "pooled": later("The test rows come from the site where the model is used."),
    "few positives": later("The table is small, but half of it gives enough test positives."),
    "baseline": later("The baseline is the rule that is used today."),
}
SAME_IDS = later("The use is on the same ids, so an id may be in both training and test rows.")


def write_brief(world: World, rng: Generator) -> list[str]:
    """Return three paragraphs: the job, the use, and the columns."""
    whom = tr("The model is for ids that are not in the table.")
    if world.has_same_ids:
        whom = tr("The model is for other rows of the ids that are in the table.")
    when = tr("Its rows will be from the table's own months, 1 to {last}.", last=MONTHS)
    if "time" in world.risks:
        when = tr("Its rows will arrive after month {last}.", last=MONTHS)
    where = tr("It will be used at sites A, B and C together.")
    if "pooled" in world.risks:
        where = tr("It will be used at site {site}.", site=world.site)
    today = tr("Today, every row is flagged and checked.")
    if "baseline" in world.risks:
        today = tr("Today, a row is flagged and checked if x1 is above {cut}.", cut=RULE_CUT)
    how_many = tr(
        "About {share:.0%} of those rows will be positive.", share=world.prevalence_in_use
    )
    counts = [
        tr((LATE_COUNTS if name == world.late_column else EARLY_COUNTS)[wording], name=name)
        for name, wording in zip(COUNTS, rng.permutation(len(EARLY_COUNTS)), strict=False)
    ]
    measured = tr("The x columns are measured when the row arrives.")
    job = tr(JOBS[rng.integers(len(JOBS))])
    return [job, " ".join([whom, when, where, how_many, today]), " ".join([measured, *counts])]

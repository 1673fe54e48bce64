"""What lesson 19's cases say. Only `EXPLANATIONS` depends on a case's flaw."""

from numpy.random import Generator

from _audit_world import COUNTS, MONTHS, RULE_CUT, SOUND, World
from helpers.language import later, tr

JOBS = [
    later(
        "An insurer wants to flag false claims (y = 1). A row is a claim, `id` is the customer, "
        "and `site` is the office. The model is for customers who are not in the table."
    ),
    later(
        "A hospital wants to flag infected blood samples (y = 1). A row is a sample, `id` is the "
        "patient, and `site` is the clinic. The model is for patients who are not in the table."
    ),
    later(
        "A manufacturer wants to flag parts with a hidden crack (y = 1). A row is a part, `id` is "
        "its batch, and `site` is the factory. The model is for batches that are not in the table."
    ),
    later(
        "A tax office wants to flag forms with a serious error (y = 1). A row is a form, `id` is "
        "the company, and `site` is the region. The model is for companies that are not in the "
        "table."
    ),
]
EARLY_COUNTS = [
    later("`{name}` is counted before anybody knows y."),
    later("`{name}` is counted when the row arrives, and is not changed after y is known."),
    later("`{name}` is counted by the person who receives the row, before the check that finds y."),
]
LATE_COUNTS = [
    later("`{name}` is counted when the work on the row is finished and y is known."),
    later("`{name}` is counted when the row arrives, and is updated after y is known."),
    later("`{name}` is counted by the person who files the result of the check that finds y."),
]
CLAIMS = [
    later(
        "We evaluated the model carefully on held-out rows. It reaches an F1 of {score:.2f}, "
        "against {baseline:.2f} for today's practice. We expect the same in use."
    ),
    later(
        "The result is clear: on the test set, F1 rises from {baseline:.2f} with today's practice "
        "to {score:.2f} with the model. It is ready for use."
    ),
    later(
        "No estimate is exact, but the test set suggests an F1 of about {score:.2f} in use. "
        "Today's practice scores {baseline:.2f}, so we recommend the model."
    ),
    later(
        "Following standard practice, we kept a separate test set. The model will give an F1 of "
        "{score:.2f} in use, which improves on today's {baseline:.2f}."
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
            "The positive rows were repeated before the split. So the test set has too many "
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
            "or far too low. The repair tests on half of the rows."
        ),
    ),
    "baseline": (
        "14",
        later(
            "The model's F1 is honest, but the code compares it with flagging every row. Today's "
            "rule is about as good as the model, or better. The repair scores that rule."
        ),
    ),
    SOUND: ("", later("The evaluation matches the use. Its estimate differs only by luck.")),
}


def write_brief(world: World, rng: Generator) -> list[str]:
    """Return three paragraphs: the job, the use, and the columns."""
    when = tr(
        "It will score unchecked rows from the same months as the table, 1 to {last}.", last=MONTHS
    )
    if "time" in world.risks:
        when = tr("It will score the rows that arrive after month {last}.", last=MONTHS)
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
    return [job, " ".join([when, where, how_many, today]), " ".join([measured, *counts])]

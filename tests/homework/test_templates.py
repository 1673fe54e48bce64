"""Templates match their masters and give nothing away, and both match the exercise model."""

import copy
import json
import re

import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

from course.handouts import make_template
from course.markers import question_in
from course.notebooks import ANSWER_STUB, FORMAT_VERSION, METADATA_KEY
from support.homework import every_assignment, is_solution, master, template
from support.notebooks import cells, outputs

REGION = re.compile(r"BEGIN (?:SOLUTION|HIDDEN TESTS)(.*?)END (?:SOLUTION|HIDDEN TESTS)", re.DOTALL)


def contents(book):
    return book.metadata, [(cell.cell_type, cell.source, cell.metadata) for cell in book.cells]


@every_assignment
def test_the_stored_template_is_its_masters(assignment):
    solved, blank = master(assignment), template(assignment)
    before = copy.deepcopy(solved)
    assert contents(blank) == contents(make_template(solved, assignment.name))
    assert solved == before
    stamp = {"assignment": assignment.name, "format": FORMAT_VERSION}
    assert blank.metadata[METADATA_KEY] == stamp


@every_assignment
def test_a_template_holds_no_solution_hidden_test_or_model_answer(assignment):
    blank = json.dumps(template(assignment), ensure_ascii=False)
    regions = REGION.findall("\n".join(c.source for c in master(assignment).cells))
    assert len(regions) == 2 * len(assignment.exercises) + len(assignment.questions)
    for region in regions:
        longest = max(map(str.strip, region.splitlines()), key=len)
        assert json.dumps(longest, ensure_ascii=False)[1:-1] not in blank
    assert not re.search(r"SOLUTION|HIDDEN|Rubric|require\(", blank)
    for cell in filter(is_solution, cells(template(assignment), "code")):
        stub = '"""\n    # YOUR CODE HERE\n    raise NotImplementedError()'
        assert re.fullmatch(rf'def [^"]+:\n    """[^"]+{re.escape(stub)}', cell.source)


@every_assignment
def test_an_untouched_template_says_not_attempted(assignment):
    blank = template(assignment)
    checks = [cell for cell in cells(blank, "code") if cell.source.startswith("check(")]
    assert [output.text for cell in checks for output in cell.outputs] == [
        f"{exercise.name}: not attempted.\n" for exercise in assignment.exercises
    ]
    experiments = [cell for cell in cells(blank, "code") if "with experiment(" in cell.source]
    assert experiments
    for cell in experiments:
        if "with experiment():" in cell.source:
            assert [each.text[:26] for each in cell.outputs] == ["Experiment: not attempted."]
        else:  # a lab goes on, with the course's versions standing in
            assert cell.outputs[0].text.startswith("Until yours is right")
            assert "not attempted" not in json.dumps(cell.outputs)


@every_assignment
def test_a_masters_experiment_runs_and_uses_every_function(assignment):
    solved = master(assignment)
    assert not re.search("not attempted|not yet|Until yours", json.dumps(outputs(solved)))
    given = "\n".join(c.source for c in cells(solved, "code") if "nbgrader" not in c.metadata)
    assert [each.name for each in assignment.exercises if f"{each.name}(" not in given] == []


@every_assignment
def test_points_and_markers_match_the_model(assignment):
    solved, blank = master(assignment), template(assignment)
    graded = [
        c.metadata.nbgrader for c in solved.cells if c.metadata.get("nbgrader", {}).get("grade")
    ]
    assert {cell.grade_id: cell.points for cell in graded} == {
        **{f"test_{each.name}": each.points for each in assignment.exercises},
        **{f"answer_{id.replace('.', '_')}": n for id, n in assignment.questions.items()},
    }
    sources = [cell.source for cell in blank.cells]
    stated = re.findall(r"^##.* \((\d) points?\)$", "\n".join(sources), re.MULTILINE)
    assert list(map(int, stated)) == [cell.points for cell in graded]
    for id, points in assignment.questions.items():
        place = sources.index(f"**Answer {id}**\n\n{ANSWER_STUB}")
        assert question_in(sources[place - 1]) == id
        rubric = solved.cells[place].source.partition("**Rubric.** One point each:")[2]
        assert rubric.count("\n- ") == points
    assert sources[-1].startswith("## Hand in")


@pytest.mark.parametrize(
    ("source", "cause"),
    [
        ("x = 1", "solution cell with no BEGIN SOLUTION"),
        ("### BEGIN SOLUTION\nx = 1", "no END SOLUTION"),
        ("x = 1\n### END SOLUTION", "END SOLUTION out of place"),
        ("### BEGIN SOLUTION\n### END HIDDEN TESTS", "END HIDDEN TESTS out of place"),
        ("### BEGIN SOLUTION\n### BEGIN SOLUTION", "BEGIN SOLUTION out of place"),
    ],
)
def test_a_badly_marked_master_is_refused(source, cause):
    cell = new_code_cell(source, metadata={"nbgrader": {"solution": True}})
    with pytest.raises(ValueError, match=f"Cell 2 .*{cause}"):
        make_template(new_notebook(cells=[new_markdown_cell("# Homework 1"), cell]), "hw1")

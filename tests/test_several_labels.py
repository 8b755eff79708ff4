"""A term with two labels, among which its context chooses."""

import pytest
from helpers import PLAIN, found_in

from patternlearn import Decision, Project

TEXTS = ["Chantix gave me depression.", "I take Zoloft for depression.", "Depression is common."]
SEEDS = [("Drug", "Chantix"), ("Drug", "Zoloft"), ("SideEffect", "depression")]
CHOSEN = ["SideEffect", "Condition", "SideEffect"]


def labels_of(project):
    return [label for text, label in found_in(project) if text.lower() == "depression"]


def given(project):
    return [term.label for term in project.terms() if term.key == "depression"]


@pytest.fixture(params=["seed", "decision"])
def project(request, tmp_path):
    project = Project.create(tmp_path / "p", TEXTS, [*SEEDS, ("Condition", "gout")], settings=PLAIN)
    if request.param == "seed":
        (note,) = project.add_seeds([("Condition", "depression")])
        assert "has the labels SideEffect and Condition" in note
    else:
        project.decide([Decision(project.term("Condition", "depression"), "accept")])
    typed = [("SideEffect", "gave me [X]"), ("Condition", "take <Drug> for [X]")]
    project.decide([Decision(project.pattern(*each), "accept") for each in typed])
    return project


def test_a_persons_patterns_choose_and_the_first_label_is_left_where_none_does(project):
    assert labels_of(project) == CHOSEN
    spans = [spans[-1] for _, spans in project.extract()]
    assert [span.rule for span in spans] == ["pattern: gave me [X]", "pattern: take <Drug> for [X]", "term: depression"]
    assert min(span.confidence for span in spans) == spans[2].confidence == 0.5
    assert project.pattern("Condition", "for [X]").evidence["positive"] == [("depression", 1)]


def test_no_pattern_gives_it_a_third_label(project):
    project.decide([Decision(project.pattern("Drug", "[X] is common"), "accept")])
    assert labels_of(project) == CHOSEN


def test_both_labels_go_into_the_rules_file_and_come_back(project, tmp_path):
    project.export(tmp_path / "rules.txt", "rules")
    other = Project.create(tmp_path / "other", TEXTS)
    other.import_rules(tmp_path / "rules.txt")
    assert (given(other), labels_of(other)) == (["SideEffect", "Condition"], CHOSEN)


@pytest.mark.parametrize(("gone", "left"), [("SideEffect", "Condition"), ("Condition", "SideEffect")])
@pytest.mark.parametrize("how", ["reject", "delete", "merge"])
def test_one_label_can_go_and_come_back(project, gone, left, how):
    if how == "reject":
        project.decide([Decision(project.term(gone, "depression"), "reject")])
    elif how == "delete":
        project.delete_label(gone)
    else:
        project.rename_label(gone, left)
    assert (given(project), labels_of(project)) == ([left], [left] * 3)
    project.undo()
    assert labels_of(project) == CHOSEN


def test_a_correction_moves_a_term_and_a_wrong_boundary_takes_both_labels(project):
    project.decide([Decision(project.term("Condition", "depression"), "accept", "Drug")])
    assert given(project) == ["SideEffect", "Drug"]
    project.decide([Decision(project.term("Drug", "depression"), "wrong-boundary")])
    assert given(project) == labels_of(project) == []


def test_an_imported_file_overrules_a_terms_labels(project, tmp_path):
    Project.create(tmp_path / "other", TEXTS, [("Condition", "depression")]).export(tmp_path / "rules.txt", "rules")
    project.import_rules(tmp_path / "rules.txt")
    assert given(project) == ["Condition"]

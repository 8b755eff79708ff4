import shutil

import pytest
from helpers import CHAIN, CHAIN_SEEDS, CHAIN_SETTINGS, lexicon
from hypothesis import given, settings
from hypothesis import strategies as st

from patternlearn import Decision, InputError, Project


@pytest.fixture
def project(chain):
    return chain


def spans(project, document):
    return [(project.text(document)[s.start : s.end], s.label) for s in project.spans([document])[0]]


def test_the_chain_goes_back_to_a_seed(project):
    chain = [link.known.item.text for link in project.provenance(project.term("Drug", "omega"))]
    assert chain == ["omega", "[X:noun] works well", "gamma", "she took [X:noun]", "alpha"]


def test_retracting_withdraws_guesses_and_keeps_what_a_person_accepted(project):
    took = project.pattern("Drug", "she took [X:noun]")
    withdrawn, kept = project.dependants(took)
    assert ({known.item.text for known in withdrawn}, kept) == ({"gamma", "delta", "[X:noun] works well", "omega"}, [])
    project.decide([Decision(project.term("Drug", "delta"), "accept")])
    project.retract(took)
    assert [text for text, label in lexicon(project).items() if label == "Drug"] == ["alpha", "beta", "delta", "omega"]
    assert project.verdicts([took, project.term("Drug", "gamma")]) == {took.id: "reject"}


def test_returning_to_a_round_can_be_undone_and_a_fork_leaves_the_project_alone(project, tmp_path):
    whole, start = lexicon(project), next(step for step in project.steps if step.round == 2)
    fork = project.fork(tmp_path / "fork", start)
    project.rewind(start)
    assert lexicon(fork) == lexicon(project) == {text: label for text, label in whole.items() if text != "omega"}
    assert [item.text for item in project.queue()] == ["[X:noun] works well"]
    project.undo()
    assert (lexicon(project), "omega" in lexicon(fork), fork.id != project.id) == (whole, False, True)


def test_renaming_merging_and_deleting_labels_keeps_the_decisions(project):
    project.decide(
        [
            Decision(project.term("Drug", "omega"), "reject"),
            Decision(project.pattern("Ill", "<Drug> makes [X]"), "accept"),
        ]
    )
    project.rename_label("Drug", "Remedy")
    assert {str(rule.pattern) for rule in project.patterns() if rule.label == "Ill"} == {
        "he felt [X:noun]",
        "<Remedy> makes [X]",
    }
    assert list(project.verdicts([project.term("Remedy", "omega")]).values()) == ["reject"]
    (shown,) = (item for item in project.candidates(project.steps[1]) if item.text == "gamma")
    project.decide([Decision(shown.id, "reject")])
    assert (shown.label, "gamma" in lexicon(project)) == ("Remedy", False)
    project.rename_label("Ill", "remedy")
    assert (project.labels, set(lexicon(project).values())) == (["Remedy"], {"Remedy"})
    project.undo()
    project.delete_label("Remedy")
    assert (set(lexicon(project)), [str(rule.pattern) for rule in project.patterns()]) == (
        {"itchy", "dizzy", "queasy"},
        ["he felt [X:noun]"],
    )


def test_added_documents_are_learned_from_with_all_decisions_kept(project):
    before = lexicon(project)
    Project(project.folder).add_documents(["she took sigma"])
    project.learn()
    assert (lexicon(project), project.documents[-1].id) == (before | {"sigma": "Drug"}, "11")


def test_one_place_can_be_labelled_or_rejected(project):
    project.annotate(2, 9, 14, None)
    project.annotate(2, 0, 3, "Ill")
    assert (spans(project, 2), spans(project, 4)) == ([("she", "Ill")], [("gamma", "Drug")])
    with pytest.raises(InputError, match="edges of words"):
        project.annotate(2, 0, 2, "Ill")


def test_no_learner_reads_a_held_out_document(tmp_path):
    project = Project.create(tmp_path / "p", CHAIN, CHAIN_SEEDS, settings=CHAIN_SETTINGS, pipeline="blank:en")
    project.annotate(6, 0, 5, "Drug")
    project.mark_complete(6, "held-out")
    project.learn()
    assert ("gamma" in lexicon(project), "omega" in lexicon(project), project.snapshot().training_spans) == (
        True,
        False,
        {},
    )
    assert project.evaluate()[0][2:] == (0, 0, 0, 1, 0)
    project.mark_complete(6, "learn")
    project.learn()
    assert ("omega" in lexicon(project), project.snapshot().training_spans) == (True, {6: ((0, 5, "Drug"),)})


def test_a_typed_pattern_is_scored_against_todays_lexicon(project):
    project.decide([Decision(project.term("Drug", "delta"), "reject")])
    counts = project.pattern("Drug", '"took" [X]').evidence["counts"]
    assert (counts["p"], counts["n"], counts["u"]) == (3, 1, 0)
    assert project.pattern("Drug", "nothing [X]").score == 0


@pytest.mark.parametrize(
    ("pattern", "expected"),
    [
        ("she took [X]", (["zinc"], "")),
        ("he took [X]", ([], "took [X] matches “zinc”, but he does not stand before that.")),
        ("took [X] daily", ([], "took [X] matches “zinc”, but daily does not stand after that.")),
        ("took [X:num]", ([], "Nothing in the sentence fits the target [X:num].")),
    ],
)
def test_a_failed_match_names_the_element(project, pattern, expected):
    assert project.try_pattern(pattern, "She took zinc") == expected


def test_progress_and_warnings(project):
    assert [(f.round, f.terms, f.spans) for f in project.round_figures() if f.label == "Drug"][:3] == [
        (0, 2, 2),
        (1, 4, 6),
        (2, 5, 7),
    ]
    project.decide(Decision(project.term("Drug", f"w{n}"), "accept" if n < 4 else "reject") for n in range(10))
    assert project.warnings()[0].startswith("Drug may be drifting: you accepted 4 of its last 10 terms")


@pytest.fixture(scope="module")
def curated(indexed_forum, tmp_path_factory):
    project = Project(shutil.copytree(indexed_forum, tmp_path_factory.mktemp("undo") / "forum"))
    project.decide(Decision(item.id, "accept") for item in project.queue())
    return project


answers = st.tuples(
    st.integers(0, 30), st.sampled_from(["accept", "reject", "wrong-boundary", "relabel", "retext", "advance"])
)


@settings(max_examples=12)
@given(st.lists(answers, max_size=6))
def test_undoing_any_decisions_restores_the_lexicon_and_the_queue(curated, script):
    def snapshot(project):
        return project.terms(), project.patterns(), project.queue()

    earlier = []
    for number, answer in script:
        before, revision = snapshot(curated), curated.revision
        shown = curated.candidates(curated.steps[-1])
        item = shown[number % len(shown)]
        if answer == "advance":
            curated.advance()
        elif answer == "relabel":
            curated.decide([Decision(item.id, "accept", label=curated.labels[number % 2])])
        else:
            text = {"term": "neti pot", "pattern": "on [X]"}[item.kind] if answer == "retext" else None
            curated.decide([Decision(item.id, "accept" if text else answer, text=text)])
        # The same decision twice in a row is one.
        earlier += [before] if curated.revision != revision else []
    for before in reversed(earlier):
        curated.undo()
        assert snapshot(curated) == before

"""The two steps of a round, on text small enough to follow."""

import math
from dataclasses import replace

import numpy as np
import pytest
from helpers import PLAIN, rejecting, rules_of, snapshot_of

from patternlearn.learners.paper.terms import fact_finder
from patternlearn.learners.patterns.step import propose_patterns
from patternlearn.learners.rounds import propose_terms
from patternlearn.ui.hosting.samples import create_sample

TOOK = [f"She took {word}" for word in ("aspirin", "codeine", "nausea", "asprin", "zinc")]


def propose(texts, rules, settings=PLAIN):
    items = propose_patterns(snapshot_of(texts, rules, settings)).items
    return {item.text: item for item in items if item.label == "Drug"}


def test_a_patterns_evidence_and_score():
    settings = PLAIN.changed(pattern_features=["EDP", "EDN"], fuzzy=False)
    rules = rules_of(Drug=["aspirin", "codeine"], Condition=["nausea"])
    (item,) = propose([*TOOK, *["Then she took the codeine"] * 500], rules, settings).values()
    assert item.text == "she took [X:noun]"
    assert item.evidence["positive"] == [("codeine", 2), ("aspirin", 1)]
    assert item.evidence["negative"] == [("nausea", 1)]
    assert [(term.text, term.features) for term in item.evidence["unlabelled"]] == [
        ("asprin", [1, 1]),
        ("zinc", [0, 1]),
    ]
    assert item.score == pytest.approx(2 / (1 + 0 + 0.5) * math.log(2))


def test_the_facts_behind_the_features():
    texts = ["aspirin asprin nausae tea zinc zinc", "codein nauseas"]
    rules = rules_of(Drug=["aspirin", "green tea", "tea tree", "zincs"], Condition=["nausea"], _=["tea time"])
    finder = fact_finder(replace(snapshot_of(texts, rules), background={"zinc": 2, "other": 7}))
    terms = np.array([finder.slots.numbers[key] for key in ("asprin", "nausae", "tea", "zinc")])
    facts = finder.facts(rules, "Drug", np.array([0]), terms, np.zeros(4))
    # One edit is under a fifth of 7 and of 6 letters, but not of the 5 in `zincs`.
    assert facts.near_positive.tolist() == [True, False, False, False]
    assert facts.near_negative.tolist() == [False, True, False, False]
    assert (facts.in_positive_terms.tolist(), facts.in_negative_terms.tolist()) == ([0, 0, 2, 0], [0, 0, 1, 0])
    assert facts.corpus_share.tolist() == [1 / 8, 1 / 8, 1 / 8, 2 / 8]
    assert facts.background_share == pytest.approx([0.1, 0.1, 0.1, 0.3])


def test_a_common_word_is_unlabelled_with_score_zero():
    texts = ["She took aspirin", "She took codeine", "She took time"]
    (item,) = propose(texts, rules_of(Drug=["aspirin", "codeine"]), PLAIN.changed(common_words=1000)).values()
    assert [term[:4] for term in item.evidence["unlabelled"]] == [("time", 1, 0, True)]
    assert item.score == pytest.approx(2 * math.log(2))


@pytest.mark.parametrize(
    ("template", "expected"),
    [
        ("it is {}", []),
        ("I am on {}", ["i am on [X:noun]"]),
        ('{} works "a" treat', ["[X:noun] works treat"]),
        ("holy basil and {}", ["<Drug> and [X:noun]"]),
        ("one small dose of {}", ["dose of [X:noun]"]),
    ],
)
def test_which_patterns_are_made(template, expected):
    texts = [template.format(word) for word in ("aspirin", "codeine", "zinc")]
    assert list(propose(texts, rules_of(Drug=["aspirin", "codeine", "holy basil"]))) == expected


def test_both_sides_together_when_neither_is_enough():
    texts = [f"she took {word} last night" for word in ("aspirin", "codeine", "zinc")]
    texts += ["she took nausea", "nausea last night"]
    found = propose(texts, rules_of(Drug=["aspirin", "codeine"], Condition=["nausea"]))
    assert next(iter(found)) == "she took [X:noun] last night"


def test_the_threshold_decays_until_something_passes():
    settings = PLAIN.changed(measure="SqrtRatioAll", fuzzy=False)
    proposal = propose_patterns(snapshot_of(TOOK, rules_of(Drug=["aspirin", "codeine"]), settings))
    assert [item.score for item in proposal.items] == [0.4]
    assert proposal.thresholds == {"Drug": pytest.approx(0.8**5)}


def test_a_rejected_term_is_a_negative_for_its_label_alone():
    rules = rules_of([("Drug", "took [X]"), ("Food", "took [X]")], Drug=["aspirin", "codeine"], Food=[])
    rules = rejecting(rules, "Drug", "zinc")
    terms = propose_terms(snapshot_of(TOOK, rules)).items
    assert [item.label for item in terms if item.text == "zinc"] == ["Food"]
    rules = replace(rules, patterns={})
    assert propose(TOOK, rules)["she took [X:noun]"].evidence["negative"] == [("zinc", 1)]


def test_the_papers_measure_separates_what_rlogf_ties(tmp_path):
    scores = {}
    for measure in ("GuptaManning", "RlogF-PUN"):
        project = create_sample("animals", tmp_path / measure)
        project.configure(measure=measure)
        found = {item.text: item.score for item in project.queue()}
        scores[measure] = found["my pet [X:noun]"], found["we own [X:noun]"]
    assert scores["RlogF-PUN"] == pytest.approx([2 / 3 * math.log(2)] * 2)
    assert scores["GuptaManning"][0] > 1.3 * scores["GuptaManning"][1]

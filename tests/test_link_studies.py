"""Scores, counts and alignments of links."""

import csv
import io
import json
import re
from dataclasses import replace

import pytest
from helpers import PLAIN, UNTAGGED
from typer.testing import CliRunner

from patternlearn import Decision, Document, InputError, LinkSeed, Project
from patternlearn.api.alignment import (
    Excerpt,
    alignable_links,
    alignable_with,
    excerpt_of_links,
    explain_links,
)
from patternlearn.api.learning import AlignmentSettings
from patternlearn.api.relations import GoldLink, link_table
from patternlearn.api.studies import cross_table, link_examples
from patternlearn.cli import app
from patternlearn.corpus.documents import GoldSpan

SEEDS = [("Drug", "aspirin"), ("Drug", "codeine"), ("Ill", "nausea"), ("Ill", "rash")]
LABELS = {term: label for label, term in SEEDS} | {"zinc": "Drug"}


def annotated(text, relation=None, **columns):
    """With a link from its drug to its illness, if a relation is named."""
    spans = tuple(GoldSpan(*word.span(), LABELS[word[0]]) for word in re.finditer("|".join(LABELS), text))
    ends = tuple(span[:2] for span in sorted(spans, key=lambda span: span.label))
    return Document(text, text, spans, columns, links=(GoldLink(relation, ends),) if relation else ())


GOLD = [
    annotated("aspirin gave me nausea", "causes"),
    annotated("zinc gave me nausea", "causes"),
    annotated("codeine left a rash", "causes"),
    annotated("codeine gave me no rash"),
    annotated("aspirin eased the rash", "Treats"),
    replace(annotated("codeine gave me nausea"), links=None),
]


@pytest.fixture
def make(tmp_path):
    def made(documents):
        project = Project.create(tmp_path / "p", documents, SEEDS, settings=PLAIN, pipeline=UNTAGGED)
        project.relate([LinkSeed("Causes", pattern="[X <Drug>] gave me no? [Y <Ill>]")])
        return project

    return made


def link_rows(scores):
    return [tuple(score) for score in scores if score.level.startswith("link")]


def test_links_are_scored_end_to_end_and_with_the_spans_given(make):
    project = make(["some aspirin"])
    expected = [
        ("link", "(all)", 50, 25, 33.3, 4, 2),
        ("link", "Causes", 50, 33.3, 40, 3, 2),
        ("link", "Treats", 0, 0, 0, 1, 0),
        ("link-given-spans", "(all)", 66.7, 50, 57.1, 4, 3),
        ("link-given-spans", "Causes", 66.7, 66.7, 66.7, 3, 3),
        ("link-given-spans", "Treats", 0, 0, 0, 1, 0),
    ]
    assert link_rows(project.evaluate(GOLD)) == expected
    assert project.assess(GOLD).links == (expected, 5, 0)
    without_links = project.evaluate([replace(document, links=None) for document in GOLD])
    assert [*without_links, *expected] == project.evaluate(GOLD)

    project.rename_relation("Causes", "Brings")
    project.rename_label("Ill", "Symptom")
    assert [row[2:] for row in link_rows(project.evaluate(GOLD))] == [row[2:] for row in expected]

    backwards = replace(GOLD[0], links=(GoldLink("causes", GOLD[0].links[0].ends[::-1]),))
    assert link_rows(project.evaluate([backwards]))[0][2:] == (0, 0, 0, 1, 1)


def test_the_command_adds_rows_for_links(make, tmp_path):
    project = make(["aspirin gave me nausea"])
    spans = [span._asdict() for span in GOLD[0].spans]
    record = {"text": GOLD[0].text, "spans": spans, "links": [link._asdict() for link in GOLD[0].links]}
    (gold := tmp_path / "gold.jsonl").write_text(json.dumps(record))
    printed = CliRunner().invoke(app, ["evaluate", str(project.folder), str(gold)]).stdout
    rows = list(csv.reader(io.StringIO(printed)))
    assert ["link", "Causes", "100.0", "100.0", "100.0", "1", "1", "", "1"] in rows
    assert [row[0] for row in rows[1:]] == ["exact"] * 3 + ["token"] * 3 + ["link"] * 2 + ["link-given-spans"] * 2


def test_a_link_added_in_a_held_out_document_makes_it_learned_from(tmp_path):
    project = Project.create(tmp_path / "p", GOLD, SEEDS, settings=PLAIN, pipeline=UNTAGGED)
    project.mark_complete(0, "held-out")
    assert project.assess().links.learned_from == 0
    project.relate([LinkSeed("Causes", position=0, ends=GOLD[0].links[0].ends)])
    links = project.assess().links
    assert (links.learned_from, links.scores[0].found) == (1, 0)
    project.undo()
    assert project.assess().links.learned_from == 0


def test_counts_are_of_documents_and_keep_negated_ends_apart(make):
    texts = {
        "aspirin gave me no nausea. Then aspirin gave me nausea. Again aspirin gave me nausea.": "a",
        "Aspirin gave me nausea": "b",
        "aspirin gave me no nausea": "b",
        "codeine eased the nausea": "b",
    }
    project = make([Document(text, text, None, {"site": site}) for text, site in texts.items()])
    project.relate([LinkSeed("Eased", pattern="eased [X <Ill>]")])
    links = project.findings().links

    def counts(pairs):
        return cross_table(pairs).to_numpy().tolist()

    assert counts(links.between_terms("Causes")) == [["aspirin", "nausea", 2, 1]]
    assert counts(links.with_column("Causes", "site", end=1)) == [["nausea", "a", 1, 0], ["nausea", "b", 1, 1]]
    assert counts(links.between_terms("Eased")) == [["nausea", "Eased", 1, 0]]
    assert counts(links.with_column("Eased", "site")) == [["nausea", "b", 1, 0]]
    assert counts(links.between_terms("past")) == counts(links.with_column("past", "site")) == []
    first = link_examples(links.between_terms("Causes"))[0]
    assert project.text(first.document)[first.sentence_start : first.sentence_end] == "Then aspirin gave me nausea."
    assert links.records.to_numpy().tolist() == link_table(project.extract_links()).rows
    assert project.documents_with(project.relations[-1]) == [3]


def typed_pattern(*sentences):
    return explain_links(Excerpt.typed(sentences, UNTAGGED, ends=2), AlignmentSettings()).pattern


def test_two_typed_links_share_a_pattern_unless_an_end_is_left_out():
    pattern = typed_pattern("[zinc] gave me [a rash] today", "[iron tablets] gave me 2 [boils] today")
    assert str(pattern) == 'strict: ^ [X] "gave" "me" *? [Y] "today" $'
    assert typed_pattern("[zinc] , [rash]", f"[iron] {'and so on ' * 6}[boils]") is None


@pytest.mark.parametrize(
    ("second", "message"),
    [("[iron] gave boils", "both ends"), ("[iron] gave [bo]ils", "whole words"), ("I took [it]. Then [pain]", "same")],
)
def test_typed_links_that_cannot_align_say_why(second, message):
    with pytest.raises(InputError, match=message):
        typed_pattern("[zinc] gave [rash]", second)


def test_annotated_links_align_with_their_labels_and_direction(make):
    backwards = [annotated("nausea from aspirin", "causes"), annotated("rash from zinc", "causes")]
    project = make([*backwards, *GOLD])
    snapshot = project.snapshot()
    ((name, offered),) = alignable_links(snapshot).items()
    (second,) = alignable_with(offered[0], offered)
    explanation = explain_links(excerpt_of_links(snapshot, offered[0], second), AlignmentSettings())
    assert (name, str(explanation.pattern)) == ("Causes", 'strict: ^ [Y <Ill>] "from" [X <Drug>] $')
    assert [explanation.describe(move) for move in explanation.path][1::2] == ["[X]", "[Y]"]

    project.mark_complete(0, "held-out")
    project.decide([Decision(project.link("Causes", 2, GOLD[0].links[0].ends), "reject")])
    assert [link.document for link in alignable_links(project.snapshot())["Causes"]] == [3, 4]

"""Gold stays apart from what is found, thresholds mean what they say, and every count is the same count."""

import csv
from collections import Counter

import pytest
from helpers import found_in

from patternlearn import Decision, Document, InputError
from patternlearn.api.alignment import Excerpt, explain
from patternlearn.api.learning import AlignmentSettings
from patternlearn.corpus.documents import GoldSpan
from patternlearn.studies.comparison import Comparison, Run
from patternlearn.studies.runs import Gain
from patternlearn.ui.align.charts import matrix_chart
from patternlearn.ui.hosting.samples import create_sample


@pytest.mark.parametrize("use", ["learn", "held-out"])
def test_marking_an_annotated_document_complete_keeps_its_gold(forum, use):
    expected = forum.evaluate(forum.documents[:20])
    for position in range(20):
        forum.mark_complete(position, use)
    for position in range(20):
        forum.mark_complete(position, "held-out")
    assert forum.evaluate() == expected
    assert expected[0].f1 < 90


def test_confirmed_spans_stay_gold_and_can_be_corrected(chain):
    chain.mark_complete(2, "held-out")
    chain.decide([Decision(chain.term("Drug", "gamma"), "reject")])
    chain.annotate(2, 0, 3, "Ill")
    assert [span[:3] for span in chain.spans([2])[0]] == [(0, 3, "Ill"), (9, 14, "Drug")]
    assert chain.evaluate()[0].gold == 2


def test_holding_out_reports_no_gold_as_found(forum):
    before = found_in(forum)
    forum.hold_out()
    assert found_in(forum) == before


def test_holding_out_before_any_decision_is_clean_until_a_fix_is_taken(forum):
    forum.advance()
    forum.hold_out()
    held_out = forum.snapshot().marks.held_out
    cards = forum.queue()
    assert held_out.isdisjoint(example[0] for card in cards for example in card.evidence["examples"])
    forum.decide([Decision(cards[0].id, "accept")])
    clean = forum.assess()
    assert clean.learned_from == 0
    forum.decide(forum.fixes(clean.mistakes[0])[0].decisions)
    assert forum.assess().learned_from == 1
    forum.undo()
    assert forum.assess().learned_from == 0


def test_a_card_from_before_the_hold_out_spoils_it(forum):
    card = forum.queue()[0]
    forum.hold_out()
    forum.decide([Decision(card.id, "accept")])
    assert forum.assess().learned_from == forum.assess().documents


@pytest.mark.parametrize("threshold", [0.6, 0.9])
def test_no_guess_is_below_min_confidence(learned, threshold):
    learned.configure(min_confidence=threshold)
    seeds = {f"term: {term.text}" for term in learned.terms() if term.source == "seed"}
    below = {span.rule for _, spans in learned.extract() for span in spans if span.confidence < threshold}
    assert below <= seeds


def test_term_threshold_holds_from_the_first_term(forum):
    forum.configure(term_threshold=0.5)
    forum.learn(2)
    guessed = [item for step in forum.steps for item in forum.candidates(step)]
    forum.decide(Decision(item.id, "reject") for item in forum.queue())
    scores = [item.score for item in [*guessed, *forum.queue(), *forum.suggestions().items] if item.kind == "term"]
    assert any(item.kind == "term" for item in guessed)
    assert min(scores) >= 0.5


def read_export(project, to):
    project.export(path := project.folder.parent / f"{to}.csv", to)
    return list(csv.DictReader(path.read_text("utf-8-sig").splitlines()))


def test_the_exports_count_as_the_app_does(learned):
    rows, known = read_export(learned, "csv"), {term.text.lower() for term in learned.terms()}
    assert [row["text"] for row in rows if row["text"].lower() in known and not row["term"]] == []
    exported = Counter((row["label"], (row["term"] or row["text"]).lower()) for row in rows)
    assert exported == {(row.label, row.term): row.spans for row in learned.findings().counts().itertuples()}
    by_lexicon = Counter()
    for row in read_export(learned, "lexicon-csv"):
        by_lexicon[row["spelling_of"] or row["term"]] += int(row["spans"])
    assert +by_lexicon == Counter(row["term"] for row in rows if row["term"])


def test_the_document_filters_see_every_span(chain):
    chain.add_documents(["she took sigma", "nothing here", "nor here"])
    chain.annotate(11, 0, 7, "Drug")
    chain.annotate(0, 9, 14, None)
    assert chain.documents_with(["Drug"]) == [1, 2, 3, 4, 5, 6, 10, 11]


def test_a_threshold_can_be_moved_back_and_leaves_decisions_alone(tmp_path):
    project = create_sample("news", tmp_path / "news")
    project.configure(estimate=False)
    items = project.candidates(project.induce())
    weakest, strongest = min(items, key=lambda item: item.score), max(items, key=lambda item: item.score)
    project.decide([Decision(weakest.id, "accept"), Decision(strongest.id, "reject")])
    project.apply_threshold(1.0)
    assert len(project.patterns()) == sum(item.score == 1 for item in items) < len(items) - 1
    project.apply_threshold(0.6)
    assert {known.item.id for known in project.patterns()} == {item.id for item in items} - {strongest.id}


def test_the_matrix_shows_its_best_score_in_full():
    excerpt = Excerpt.typed(["so she saw [Anna] today", "so she then saw [Luis] today"], "blank:en")
    explanation = explain(excerpt, AlignmentSettings(gap_score=-0.5))
    windows = [range(len(tokens)) for tokens in explanation.tokens]
    cells = matrix_chart(explanation, windows, 1000, 0).layer[-1].data
    assert cells.loc[cells["score"].idxmax(), "text"] == "105.5"


def test_gold_with_none_of_the_projects_labels_gets_no_score(chain):
    with pytest.raises(InputError, match=r"The gold's labels \(Chemical\) are none of the project's \(Drug, Ill\)"):
        chain.assess([Document("a", "she took alpha", (GoldSpan(9, 14, "Chemical"),))])


def test_measures_that_tie_have_no_winner():
    def verdict(**learned):
        runs = [Run(name, 1, [Gain("term", "A", key, key, 1, 1) for key in keys]) for name, keys in learned.items()]
        return Comparison("c", ["A"], runs, "", {("A", "right"): True, ("A", "wrong"): False}).verdict()

    assert "Precision of all terms is the same for every system." in verdict(one=["right"], two=["right"])
    assert "Precision of all terms ties at the top for one, two." in verdict(
        one=["right"], two=["right"], bad=["wrong"]
    )

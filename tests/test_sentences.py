import json

import pytest
from helpers import found_in

from patternlearn import Decision, InputError, Project, Settings
from patternlearn.api.files import File
from patternlearn.learners.patterns.from_sentences import aligned_answers
from patternlearn.patterns.decisions import read_decisions

TEXTS = [
    "She took zorbin for a bad itch.",
    "Vexol gel cured the 8oz rash.",
    "The itch to travel is back.",
    "He put Vexol gel on it.",
    "Later the itch was gone.",
]
SEEDS = [("Drug", "zorbin"), ("Ill", "itch")]


@pytest.fixture
def small(tmp_path):
    settings = Settings.preset("default").changed(encoder="none")
    return Project.create(tmp_path / "p", TEXTS, SEEDS, settings=settings, pipeline="blank:en")


@pytest.fixture
def cards(small):
    return {item.place[0]: item for item in small.queue(kinds="sentence")}


def answer(project, card, **labels):
    """`answer(project, card, Drug="zorbin")`."""
    spans = [
        (start := card.place[1] + card.text.index(text), start + len(text), label) for label, text in labels.items()
    ]
    project.decide([Decision(card.id, "accept", spans=spans)])


def spans_of(project, position):
    return [(TEXTS[position][span.start : span.end], span.label) for span in project.spans([position])[0]]


def sources(project):
    return {term.text: term.source for term in project.terms()}


def test_a_card_shows_what_extraction_finds_and_can_be_confirmed_as_it_is(small, cards):
    assert {n: [span[:3] for span in card.spans] for n, card in cards.items()} == {
        n: [span[:3] for span in spans] for n, (_, spans) in enumerate(small.extract())
    }
    small.decide([Decision(cards[0].id, "accept")])
    assert small.verdicts(cards.values()) == {cards[0].id: "accept"}
    assert cards[0] not in small.queue(kinds="sentence")


def test_a_correction_holds_in_its_sentence_and_reaches_the_lexicon(small, cards):
    answer(small, cards[1], Drug="Vexol gel")
    answer(small, cards[0], Ill="bad itch")
    assert spans_of(small, 0) == [("bad itch", "Ill")]
    assert spans_of(small, 3) == [("Vexol gel", "Drug")]
    assert sources(small)["Vexol gel"] == "sentence"
    assert small.verdicts([cards[0]]) == {cards[0].id: "corrected"}
    assert small.answers()[-1].text == "She took zorbin for a [bad itch: Ill]."


def test_a_second_answer_or_an_undo_leaves_nothing_of_the_first(small, cards):
    before = found_in(small), small.terms()
    answer(small, cards[1], Drug="Vexol gel")
    answer(small, cards[1], Ill="rash")
    assert ("rash" in sources(small), "Vexol gel" in sources(small), spans_of(small, 3)) == (True, False, [])
    assert small.undo().summary == "correcting the sentence “Vexol gel cured the 8oz rash.”"
    assert spans_of(small, 3) == [("Vexol gel", "Drug")]
    small.undo()
    assert (found_in(Project(small.folder)), small.terms()) == before


def test_a_sentence_that_is_set_aside_teaches_nothing_and_does_not_return(small, cards):
    before = found_in(small)
    answer(small, cards[0])
    small.decide([Decision(cards[0].id, "reject")])
    small.advance(kinds="sentence")
    assert found_in(small) == before
    assert 0 not in [item.place[0] for item in small.queue(kinds="sentence")]


def test_a_verdict_on_the_term_overrules_a_sighting_everywhere_else(small, cards):
    answer(small, cards[1], Drug="Vexol gel")
    small.decide([Decision(small.term("Drug", "Vexol gel"), "reject")])
    assert (spans_of(small, 1), spans_of(small, 3)) == ([("Vexol gel", "Drug")], [])


def test_an_answer_follows_a_renaming_and_says_nothing_of_a_later_label(small, cards):
    answer(small, cards[1], Drug="Vexol gel")
    small.rename_label("Drug", "Remedy")
    small.add_seeds([("Skin", "rash")])
    assert spans_of(small, 1) == [("Vexol gel", "Remedy"), ("rash", "Skin")]
    assert small.item(cards[0].id).spans[0].label == "Remedy"
    assert not small.snapshot().answered_sentences


def test_a_held_out_sentence_teaches_nothing(small, cards):
    answer(small, cards[1], Drug="Vexol gel")
    small.mark_complete(1, "held-out")
    assert (spans_of(small, 3), small.snapshot().answered_sentences) == ([], {})


def test_different_answers_make_a_term_ambiguous_and_the_rules_file_keeps_that(small, cards, tmp_path):
    answer(small, cards[0], Drug="zorbin", Ill="bad itch")
    assert not small.snapshot().rules.sometimes_terms
    answer(small, cards[2])
    answer(small, cards[4], Drug="itch")
    small.export(tmp_path / "rules.txt", "rules")
    other = Project.create(tmp_path / "q", TEXTS, settings=small.settings, pipeline="blank:en")
    other.import_rules(tmp_path / "rules.txt")
    for rules in (small.snapshot().rules, other.snapshot().rules):
        assert (rules.sometimes_terms, rules.further_labels) == ({"itch"}, {"itch": ["Drug"]})
        assert rules.terms["bad itch"].source == "sentence"


@pytest.mark.parametrize(
    ("changes", "words"),
    [
        ({"spans": [(0, 99, "Drug")]}, "runs from 0 to 29"),
        ({"spans": [(5, 6, "Drug")]}, "holds no words"),
        ({"spans": [(0, 5, "Dose")]}, "no label 'Dose'"),
        ({"verdict": "wrong-boundary"}, "A sentence takes"),
        ({"label": "Drug"}, "A sentence takes"),
    ],
)
def test_a_bad_answer_is_refused_with_the_rest_of_its_file(small, cards, changes, words):
    revision = small.revision
    with pytest.raises(InputError, match=words):
        small.decide([Decision(cards[0].id, "accept"), Decision(cards[1].id, "accept")._replace(**changes)])
    assert small.revision == revision


@pytest.mark.parametrize("spans", ["Drug", [[0, 5, "Drug"]], [{"start": "0", "end": 5, "label": "Drug"}]])
def test_spans_of_another_shape_are_named_by_their_line(spans):
    line = json.dumps({"id": "s-1", "verdict": "accept", "spans": spans})
    with pytest.raises(InputError, match=r"d\.jsonl, line 1: write spans as"):
        read_decisions(File("d.jsonl", line.encode()))


def test_spans_are_trimmed_and_those_that_cut_a_word_or_overlap_are_left_out(small, cards):
    spans = [(0, 10, "Drug"), (0, 5, "Drug"), (20, 21, "Ill"), (23, 28, "Ill")]
    small.decide([Decision(cards[1].id, "accept", spans=spans)])
    assert spans_of(small, 1) == [("Vexol gel", "Drug"), ("rash", "Ill")]


def test_a_sentence_is_answered_without_the_rest_of_its_document(tmp_path):
    project = Project.create(tmp_path / "p", [" ".join(TEXTS)], SEEDS, settings="paper", pipeline="blank:en")
    card = next(item for item in project.queue(kinds="sentence") if item.text == TEXTS[2])
    answer(project, card)
    assert found_in(project) == [("zorbin", "Drug"), ("itch", "Ill"), ("itch", "Ill")]


def test_what_corrected_sentences_share_becomes_a_pattern_card(tmp_path):
    drugs = ["zorbex", "quillin", "mabrol", "texadil", "vornac", "pelaxin"]
    texts = [f"Then my doctor wrote up {drug} again." for drug in drugs] + ["I like aspirin.", "Aspirin is cheap."]
    project = Project.create(tmp_path / "p", texts, [("Drug", "aspirin")], settings=Settings().changed(encoder="none"))
    cards = [card for card in project.queue(kinds="sentence") if "wrote" in card.text][:3]
    project.decide(Decision(card.id, "accept", spans=[(24, card.text.index(" again"), "Drug")]) for card in cards)
    assert 'strict: "wrote" "up" [X @phrase]' in map(str, aligned_answers(project.snapshot())["Drug"])
    (card, *_) = project.queue(kinds="pattern")
    assert {texts[int(match.doc) - 1][match.start : match.end] for match in project.matches(card)} == set(drugs)

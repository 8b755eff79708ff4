import pytest
from helpers import TAGGED, labelled, rejecting, rules_of

from patternlearn import Settings
from patternlearn.corpus.annotation import untagged


@pytest.mark.parametrize(
    ("seed", "text", "span"),
    [
        ("vitamin d", "I take vitamin D.", "vitamin D"),
        ("Crohn's disease", "I have Crohn’s disease.", "Crohn’s disease"),
        ("co-codamol", "Try co‑codamol", "co‑codamol"),
        ("holy basil", "some holy\r\nbasil", "holy\r\nbasil"),
        ("holy basil", "some Holy  Basil", "Holy  Basil"),
        ("holy basil", "some holy\xa0basil", "holy\xa0basil"),
        ("St. John's wort", "and St. John's Wort too", "St. John's Wort"),
        ("advair", "It helped.Advair did not", "Advair"),
        ("C++", "I write C++, not C.", "C++"),
        ("Ca(2+)", "more Ca(2+) inside", "Ca(2+)"),
        ("\\E", "a \\E b", "\\E"),
        ("[X]", "a [X] b", "[X]"),
        ("aspirin", "💊 took aspirin", "aspirin"),
        ("aspirin", "a\r\nb\r\ntook aspirin", "aspirin"),
        ("cocaine", "cocaine-induced seizures", "cocaine"),
        ("codeine", "aspirin/codeine", "codeine"),
        ("US", "tell us about the US", "US"),
        ("Sjögren", "with Sjo\u0308gren now", "Sjo\u0308gren"),
        ("penicillin", "took penicilin today", "penicilin"),
    ],
)
def test_a_seed_is_found(seed, text, span):
    assert labelled(text, rules_of(A=[seed])) == [(span, "A")]


@pytest.mark.parametrize(
    ("seed", "text"), [("statin", "a station"), ("holy basil", "holy\n\nbasil"), ("ache", "headache")]
)
def test_a_seed_is_not_found(seed, text):
    assert labelled(text, rules_of(A=[seed])) == []


def test_a_seed_matches_by_lemma():
    assert labelled("My sore feet hurt.", rules_of(A=["sore foot"]), pipeline=TAGGED) == [("sore feet", "A")]


def test_the_default_preset_labels_no_near_spelling():
    rules = rules_of(A=["prednisone", "hypotension", "quinine"])
    assert labelled("prednisolone, hypertension, quinone", rules, Settings.preset("default")) == []


@pytest.mark.parametrize("order", [1, -1])
def test_the_longest_then_the_leftmost_term_wins(order):
    rules = rules_of(A=["lung", "lung cancer", "cancer pain", "pain"][::order])
    assert labelled("lung cancer pain", rules) == [("lung cancer", "A"), ("pain", "A")]


def test_an_exact_term_beats_a_near_one():
    assert labelled("quinone", rules_of(A=["quinine"], B=["quinone"])) == [("quinone", "B")]


def test_a_term_with_no_label_shields_its_words():
    assert labelled("pain at the pain clinic", rules_of(A=["pain"], _=["pain clinic"])) == [("pain", "A")]


def test_a_rejected_spelling_is_not_labelled_through_a_near_term():
    rules = rules_of(A=["quinine"])
    rules = rejecting(rules, "A", "quinone")
    assert labelled("quinine, quinone", rules) == [("quinine", "A")]


def test_a_pattern_labels_its_target_alone():
    rules = rules_of([("Drug", "she prescribe [X:noun]")], Drug=[])
    assert labelled("She prescribed the albuterol today.", rules, pipeline=TAGGED) == [("albuterol", "Drug")]


def test_a_pattern_leaves_alone_what_is_known_to_be_wrong():
    rules = rules_of([("Drug", "took [X]")], Drug=[], Food=["kimchi"], _=["xray"])
    rules = rejecting(rules, "Drug", "selfies")
    text = "took kimchi, took xray, took selfies, took time, took 12, took zyrtec"
    assert labelled(text, rules) == [("kimchi", "Food"), ("time", "Drug"), ("12", "Drug"), ("zyrtec", "Drug")]


@pytest.mark.parametrize(
    ("text", "sentences"),
    [
        ("It helped.Advair did not", ["It helped.", "Advair did not"]),
        ("Ask Dr. Lee or J. Smith. ok then", ["Ask Dr. Lee or J. Smith.", "ok then"]),
        ('He said "no." Take vitamin D. It helps', ['He said "no."', "Take vitamin D.", "It helps"]),
        ("A title\nA line that is\nwrapped at 2.5 mg", ["A title", "A line that is wrapped at 2.5 mg"]),
    ],
)
def test_sentences(text, sentences):
    corpus = untagged([text], "en")
    assert corpus.spellings(corpus.sentences) == sentences


def test_a_huge_document_and_a_huge_sentence_are_tagged():
    text = "word " * 5000 + "x" * 1_000_000 + " took aspirin"
    assert labelled(text, rules_of(A=["aspirin"]), pipeline=TAGGED) == [("aspirin", "A")]

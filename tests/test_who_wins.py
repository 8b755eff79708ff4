"""The order of docs/patterns.md: a place, a person's term, a person's pattern, and then guesses."""

import pytest
from helpers import PLAIN, TAGGED, labelled, pattern, rejecting, rules_of, term
from hypothesis import given
from hypothesis import strategies as st

from patternlearn.arrays import ints
from patternlearn.corpus.spans import Spans
from patternlearn.patterns.draft import decided


def guessing(rules, *items):
    return decided(rules, items, "accept", "auto")


@pytest.mark.parametrize(
    ("guess", "expected"),
    [
        (term("B", "cancer pain", 0.9), [("lung cancer", "A")]),
        (term("B", "bad lung", 0.9), [("lung cancer", "A")]),
        (term("B", "lung", 0.9), [("lung cancer", "A")]),
        (term("B", "lung cancer pain", 0.9), [("lung cancer pain", "B")]),
        (term("B", "lung cancer pain", 0.2), [("lung cancer", "A")]),
        (pattern("B", "bad [X * *]", 0.9), [("lung cancer", "A")]),
    ],
)
def test_a_guess_may_take_a_persons_term_in_but_never_cuts_relabels_or_drops_it(guess, expected):
    rules = guessing(rules_of(A=["lung cancer"], B=[]), guess)
    assert labelled("bad lung cancer pain", rules, PLAIN.changed(min_confidence=0.3)) == expected


def test_a_persons_term_beats_their_pattern_and_their_pattern_beats_a_guess():
    rules = guessing(
        rules_of([("A", "took [X]")], A=[], B=["kimchi"]), term("B", "zinc", 0.99), term("B", "iron pills", 0.99)
    )
    assert labelled("took kimchi, took zinc, took iron pills", rules) == [("kimchi", "B"), ("zinc", "A"), ("iron", "A")]


def test_guesses_go_by_confidence():
    rules = guessing(rules_of(A=[], B=[]), pattern("A", "took [X * *]", 0.5), pattern("B", "[X * *] daily", 0.7))
    assert labelled("took holy basil tea daily", rules) == [("basil tea", "B")]


def test_a_guess_below_the_threshold_is_no_label_for_a_pattern():
    rules = guessing(rules_of([("A", "<A> and [X]")], A=[]), term("A", "zinc", 0.2))
    assert labelled("zinc and iron", rules) == [("zinc", "A"), ("iron", "A")]
    assert labelled("zinc and iron", rules, PLAIN.changed(min_confidence=0.3)) == []


def test_a_guess_never_overrules_a_decision():
    rules = rejecting(rules_of(A=["zinc"], B=[]), "A", "iron")
    assert guessing(rules, term("B", "zinc"), term("A", "iron")) == rules


@pytest.mark.parametrize(
    ("seed", "text", "expected"),
    [
        ("eggs", "an egg", ["egg"]),
        ("dried berries", "a dried berry", ["dried berry"]),
        ("news", "a new car", []),
        ("AIDS", "first aid", []),
    ],
)
def test_a_term_in_the_plural_finds_its_singular(seed, text, expected):
    assert [found for found, _ in labelled(text, rules_of(A=[seed]), pipeline=TAGGED)] == expected


@pytest.mark.parametrize(("rejected", "guessed"), [("headache", "headaches"), ("headaches", "headache")])
def test_a_rejection_holds_for_the_other_number(rejected, guessed):
    rules = guessing(rejecting(rules_of([("A", "have [X]")], A=[]), "A", rejected), term("A", guessed))
    assert labelled("I have headaches. I have a headache.", rules, pipeline=TAGGED) == []


stretches = st.lists(st.tuples(st.integers(0, 9), st.integers(1, 4)).map(lambda pair: (pair[0], sum(pair))), max_size=5)


def as_spans(pairs):
    return Spans(ints(start for start, _ in pairs), ints(end for _, end in pairs))


@given(stretches, stretches)
def test_the_relations_between_spans_equal_naive_ones(some, others):
    def is_inside(inner, outer):
        return outer[0] <= inner[0] and inner[1] <= outer[1] and inner != outer

    assert as_spans(some).lie_inside(as_spans(others)).tolist() == [
        any(is_inside(one, other) for other in others) for one in some
    ]
    apart = []
    for other in sorted(others):
        apart += [other] if not apart or apart[-1][1] <= other[0] else []
    touched = [[other for other in apart if other[0] < end and start < other[1]] for start, end in some]
    assert as_spans(some).avoid(as_spans(apart)).tolist() == [not group for group in touched]
    spared = [all(is_inside(other, one) for other in group) for one, group in zip(some, touched, strict=True)]
    assert as_spans(some).spare(as_spans(apart)).tolist() == spared

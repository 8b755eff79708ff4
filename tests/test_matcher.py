"""The array matcher and the context index, against a matcher that tries every place one token at a time."""

import numpy as np
import pytest
from helpers import rules_of
from hypothesis import given
from hypothesis import strategies as st

from patternlearn import InputError
from patternlearn.cache import Cache
from patternlearn.corpus.annotation import untagged
from patternlearn.language.words import SKIPPED_WORDS
from patternlearn.learners.counting.contexts import ContextIndex
from patternlearn.patterns.labelling import label_terms
from patternlearn.patterns.language import SENTENCE_END, SENTENCE_START, Constraint, Element, Pattern, element
from patternlearn.patterns.lookups import TermIndex
from patternlearn.patterns.matcher import Matcher
from patternlearn.patterns.parser import PatternError, parse_pattern
from patternlearn.patterns.slots import Slots

WORDS = ["red", "fox", "Hen", "of", "the", '"', "7", "."]
TERMS = ["fox", "hen", "red fox", "fox of", "the hen", "fox . Hen", "red"]
texts = st.lists(st.lists(st.sampled_from(WORDS), max_size=30).map(" ".join), min_size=1, max_size=4)
lexicons = st.dictionaries(st.sampled_from(TERMS), st.sampled_from("AB_")).map(
    lambda chosen: rules_of(**{label: [term for term in chosen if chosen[term] == label] for label in "AB_"})
)
elements = st.sampled_from(
    [
        *(element("lemma", word.lower()) for word in WORDS),
        *(element("label", label) for label in "AB"),
        element("pos", "noun"),
        element("shape", "Xx"),
        element("suffix", "x"),
        Element(),
        Element((Constraint("pos", "noun"),), "+"),
        Element((Constraint("label", "A"), Constraint("word", "fox"))),
    ]
)
optional = st.sampled_from([Element((), "?"), Element((Constraint("label", "A"),), "?")])
patterns = st.builds(
    lambda start, left, target, right, end, strict: Pattern(
        (*[SENTENCE_START] * start, *left), tuple(target), (*right, *[SENTENCE_END] * end), strict
    ),
    st.sampled_from([0, 0, 0, 1]),
    st.lists(elements | optional, max_size=2),
    st.builds(lambda first, rest: [first, *rest], elements, st.lists(elements | optional, max_size=2)),
    st.lists(elements | optional, max_size=2),
    st.sampled_from([0, 0, 0, 1]),
    st.booleans(),
)


def naive_matches(corpus, by_label, pattern):
    forms = [corpus.forms[number] for number in corpus.form]
    labelled = {(name, s, e) for name, spans in by_label.items() for s, e in zip(spans.start, spans.end, strict=True)}

    def holds(part, start, end):
        return all(
            (value, start, end) in labelled
            if kind == "label"
            else end == start + 1
            and (forms[start].word.endswith(value) if kind == "suffix" else getattr(forms[start], kind) == value)
            for kind, value in part.constraints
        ) and (bool(part.constraints) or end == start + 1)

    def fits(part, start, end):
        if part.repeat != "+":
            return holds(part, start, end)
        return (
            all(holds(part, n, n + 1) for n in range(start, end))
            and not corpus.breaks[start + 1 : end].any()
            and (corpus.breaks[start] or not holds(part, start - 1, start))
            and (corpus.breaks[end] or not holds(part, end, end + 1))
        )

    def reaches(parts, place, side, may_skip):
        """The places at which these elements can end, read outwards."""
        if not parts:
            return {place}
        found = reaches(parts[1:], place, side, may_skip) if parts[0].repeat == "?" else set()
        if corpus.breaks[place]:
            return {place} if parts[0].is_edge else found
        if may_skip and forms[place - (side < 0)].word.lower() in SKIPPED_WORDS:
            found |= reaches(parts, place + side, side, may_skip)
        for beyond in range(place + side, len(forms) + 1 if side > 0 else -1, side):
            if not parts[0].is_edge and fits(parts[0], *sorted((place, beyond))):
                found |= reaches(parts[1:], beyond, side, may_skip)
        return found

    return sorted(
        (start, end)
        for start in range(len(forms))
        for middle in range(start + 1, len(forms) + 1)
        if fits(pattern.target[0], start, middle)
        for end in reaches(pattern.target[1:], middle, 1, False)
        if reaches(pattern.left[::-1], start, -1, not pattern.strict)
        and reaches(pattern.right, end, 1, not pattern.strict)
    )


def pairs(spans):
    return list(zip(spans.start.tolist(), spans.end.tolist(), strict=True))


@given(texts, lexicons, st.lists(patterns, min_size=5, max_size=5))
def test_the_matcher_equals_a_naive_one(documents, rules, some):
    corpus = untagged(documents, "en")
    by_label = label_terms(TermIndex(corpus, False), rules).by_label
    matcher = Matcher(corpus).with_labels(by_label)
    for pattern in some:
        assert pairs(matcher.match(pattern)) == sorted(set(naive_matches(corpus, by_label, pattern))), pattern


@given(texts, st.lists(lexicons, min_size=1, max_size=3))
def test_the_updated_index_equals_a_rebuild_and_the_naive_matcher(documents, history):
    corpus = untagged(documents, "en")
    slots = Slots.of_words(corpus)
    kept, fresh = (ContextIndex(slots, range(1, 4), True, Cache()) for _ in range(2))
    terms = TermIndex(corpus, False)
    for rules in history:
        labelling = label_terms(terms, rules)
        updated = kept.with_labels(labelling)
    # A later labelling must not reach an index that was made before it.
    kept.with_labels(label_terms(terms, history[0]))
    rebuilt = fresh.with_labels(label_terms(TermIndex(corpus, False), history[-1]))
    made = updated.candidates(slots.within(labelling.by_label["A"]), 1)
    found = sorted(zip(*updated.extractions(made.key), strict=True))
    assert found == sorted(zip(*rebuilt.extractions(made.key), strict=True))
    for row in range(0, len(made.key), len(made.key) // 6 + 1):
        pattern = updated.pattern(made.slot[row], made.left_words[row], made.right_words[row])
        expected = set(naive_matches(corpus, labelling.by_label, pattern)) & set(pairs(slots.spans))
        assert pairs(slots.spans[np.array([slot for number, slot in found if number == row])]) == sorted(expected)


any_value = st.text(min_size=1, max_size=4)
any_constraint = st.builds(Constraint, st.sampled_from(["word", "lemma", "tag", "shape", "suffix", "label"]), any_value)
any_element = st.builds(Element, st.lists(any_constraint, max_size=2).map(tuple), st.just(""))
any_side = st.lists(any_element, max_size=2).map(tuple)


@given(patterns | st.builds(Pattern, any_side, any_element.map(lambda part: (part,)), any_side))
def test_a_pattern_parses_back(pattern):
    assert parse_pattern(str(pattern)) == pattern


@given(st.text(' []X<>"&^$:@*+\\ab', max_size=14))
def test_any_text_parses_or_gets_our_error(text):
    try:
        pattern = parse_pattern(text)
    except InputError:
        return
    assert parse_pattern(str(pattern)) == pattern


@pytest.mark.parametrize(
    ("text", "position"), [("take <Drug and [X]", 5), ("take X", 6), ("[X] and [X]", 8), ("[X a?]", 5)]
)
def test_an_error_points_at_the_place(text, position):
    with pytest.raises(PatternError) as caught:
        parse_pattern(text)
    assert caught.value.position == position

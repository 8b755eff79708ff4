"""The array matcher and the context index, against a matcher that tries every place one token at a time."""

import re
from functools import cache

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
from patternlearn.patterns.language import (
    ONCE,
    OPTIONAL,
    RUN,
    SENTENCE_END,
    SENTENCE_START,
    Constraint,
    Element,
    Pattern,
    element,
)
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
        Element((Constraint("pos", "noun"),), RUN),
        Element((Constraint("label", "A"), Constraint("word", "fox"))),
    ]
)
optional = st.sampled_from([Element((), OPTIONAL), Element((Constraint("label", "A"),), OPTIONAL)])


def part(text):
    return parse_pattern(f"{text} [X]").left[0]


elements |= st.sampled_from(
    [
        *map(part, ["red|fox", "<A>|7", "(red fox|of <B>)", "(of? <A>|7)", "*{1,3}", "(<A> of){1,2}", "(red|of)+"]),
        *map(part, ["!fox", "!<A>", "!(red fox)", "<A>&!fox", ":noun&!(red|<B>)", "/[A-Z7].*/", "<A>&head:(fox|of)"]),
    ]
)
optional |= st.sampled_from([part("*{0,3}"), part("(of <A>)?"), part("(red|<B>){0,2}")])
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

    def meets(kind, value, start, end):
        if kind == "label":
            return (value, start, end) in labelled
        if kind == "head":
            return forms[end - 1].word == value
        form = forms[start]
        tests = {"suffix": form.word.endswith(value), "regex": kind == "regex" and re.fullmatch(value, form.spelling)}
        return end == start + 1 and (tests[kind] if kind in tests else getattr(form, kind) == value)

    def is_sequence(parts, start, end):
        return any(
            end in reaches(parts[1:], middle, 1, None) if middle > start else is_sequence(parts[1:], start, end)
            for middle in range(start, end + 1)
            if parts and (fits(parts[0], start, middle) if middle > start else not parts[0].repeat.least)
        )

    def holds(part, start, end):
        around = [(s, e) for s in range(max(start - 2, 0), start + 1) for e in range(end, min(end + 2, len(forms)) + 1)]
        return (
            all(meets(*constraint, start, end) for constraint in part.constraints)
            and all(any(is_sequence(option, start, end) for option in group) for group in part.groups)
            and not any(fits(excluded, *span) for excluded in part.exclusions for span in around)
            and (bool(part.constraints or part.groups) or end == start + 1)
        )

    def written_out(part):
        return [(part.once,) * times for times in range(part.repeat.least, part.repeat.most + 1)]

    @cache
    def fits(part, start, end):
        if part.repeat == ONCE:
            return holds(part, start, end)
        if part.repeat != RUN:
            return any(is_sequence(parts, start, end) for parts in written_out(part))
        return (
            all(holds(part, n, n + 1) for n in range(start, end))
            and not corpus.breaks[start + 1 : end].any()
            and (corpus.breaks[start] or not holds(part, start - 1, start))
            and (corpus.breaks[end] or not holds(part, end, end + 1))
        )

    @cache
    def reaches(parts, place, side, may_skip):
        """The places at which these elements can end, read outwards. In a target, `may_skip` is None."""
        if not parts:
            return {place}
        first, rest = parts[0], parts[1:]
        if first.repeat not in (ONCE, RUN):
            return set().union(*(reaches((*some, *rest), place, side, may_skip) for some in written_out(first)))
        if first.is_a_group and first.repeat == ONCE:
            return set().union(
                *(reaches((*option[::side], *rest), place, side, may_skip) for option in first.groups[0])
            )
        if corpus.breaks[place]:
            holds_here = first.is_edge or (first.is_a_negation and may_skip is not None)
            return reaches(rest, place, side, may_skip) if holds_here else set()
        found = set()
        if may_skip and forms[place - (side < 0)].word.lower() in SKIPPED_WORDS:
            found |= reaches(parts, place + side, side, may_skip)
        for beyond in range(place + side, len(forms) + 1 if side > 0 else -1, side):
            if not first.is_edge and fits(first, *sorted((place, beyond))):
                found |= reaches(rest, beyond, side, may_skip)
        return found

    return sorted(
        (start, end)
        for start in range(len(forms))
        if reaches(pattern.left[::-1], start, -1, not pattern.strict)
        for end in range(start + 1, len(forms) + 1)
        if pattern.strict or not pattern.takes_any_word or forms[start].word not in ("the", '"', ".")
        if is_sequence(pattern.target, start, end) and reaches(pattern.right, end, 1, not pattern.strict)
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
any_element = st.lists(any_constraint, max_size=2).map(lambda constraints: Element(tuple(constraints)))
any_side = st.lists(any_element, max_size=2).map(tuple)


@given(st.one_of(patterns, st.builds(Pattern, any_side, st.tuples(any_element), any_side)))
def test_a_pattern_parses_back(pattern):
    assert parse_pattern(str(pattern)) == pattern


@given(
    st.lists(st.sampled_from([*' []<>"&^$:@*+?\\ab|()!/', " ", " [X] ", "{1,2}", "list(", ")", "head:"]), max_size=14)
)
def test_any_text_parses_or_gets_our_error(pieces):
    try:
        pattern = parse_pattern("".join(pieces) + " [X]" * (" [X] " not in pieces))
    except InputError:
        return
    assert parse_pattern(str(pattern)) == pattern


@pytest.mark.parametrize(
    ("text", "position"),
    [
        ("take <Drug and [X]", 5),
        ("take X", 6),
        ("[X] and [X]", 8),
        ("[X a?]", 5),
        ("*{3,1} [X]", 1),
        ("(a|) [X]", 3),
        ("[X /(/]", 3),
        ("[X <A>+]", 6),
        ("[X /(a{200}){200}/]", 3),
    ],
)
def test_an_error_points_at_the_place(text, position):
    with pytest.raises(PatternError) as caught:
        parse_pattern(text)
    assert caught.value.position == position

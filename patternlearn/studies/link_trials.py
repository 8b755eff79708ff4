"""Trying a relation's links and patterns out, before any decision."""

from collections.abc import Sequence
from typing import NamedTuple

from patternlearn.corpus.documents import Ends, trimmed_ends
from patternlearn.corpus.marks import LinkPlace
from patternlearn.errors import InputError
from patternlearn.extraction.found import Span
from patternlearn.extraction.link_answers import link_answers
from patternlearn.extraction.link_text import has_only_given_spans, link_text
from patternlearn.extraction.link_weights import pool_of
from patternlearn.extraction.linking import pattern_links
from patternlearn.extraction.spans import check_position, in_corpus
from patternlearn.learners.relations.cards import link_examples, link_pattern_card
from patternlearn.patterns.items import Evidence, Item, LinkExample, link_content, link_text_of
from patternlearn.patterns.link_language import Signature
from patternlearn.patterns.parser import parse_link_pattern
from patternlearn.patterns.relations import Relation
from patternlearn.snapshot import Snapshot


class LinkMatch(NamedTuple):
    doc: str | int
    ends: Ends


class UnusableLinkError(InputError):
    """A link that may well be true, but that no pattern could find."""


def checked_link(snapshot: Snapshot, position: int, given: Sequence[Sequence[int]]) -> tuple[LinkPlace, Signature]:
    """A link's place, and the labels of the spans there: of those that are found, or else of the file's own."""
    check_position(snapshot, position)
    text = snapshot.text.at(position)
    if not all(len(end) == 2 and 0 <= end[0] < end[1] <= len(text) for end in given):
        raise InputError(f"An end is a start and an end inside its document, which has {len(text):,} characters.")
    ends = trimmed_ends(given, text)
    if len(ends) not in (1, 2):
        raise InputError("A link has one end or two.")
    spans, words = {span[:2]: span for span in _spans_in(snapshot, position)}, link_text_of(text, ends)
    for start, end in (end for end in ends if end not in spans):
        if (start, end) in [span[:2] for span in snapshot.text.all_documents[position].spans or ()]:
            raise UnusableLinkError(f"An end of “{words}” cuts a word, or overlaps a longer span.")
        raise InputError(f"“{text[start:end]}” at {start} to {end} is no span. Label it first, or correct the offsets.")
    if len(set(ends)) < len(ends):
        raise UnusableLinkError(f"Both ends of “{words}” are the same span.")
    if len({spans[end].sentence for end in ends}) > 1:
        raise UnusableLinkError(f"A link stays within a sentence, and “{words}” does not.")
    return LinkPlace(position, ends), tuple(spans[end].label for end in ends)


def _spans_in(snapshot: Snapshot, position: int) -> list[Span]:
    """Those that are found, and the file's own. Of two at one place, the later is the one that links join."""
    found = next(in_corpus(snapshot, [position]))[1]
    if position not in snapshot.text.annotated_positions:
        return found
    own = next(in_corpus(snapshot, [position], given_spans=True))[1]
    return found + own if has_only_given_spans(snapshot) else own + found


def link_item(snapshot: Snapshot, relation: Relation, position: int, ends: Sequence[Sequence[int]]) -> Item:
    place, signature = checked_link(snapshot, position, ends)
    relation.check_ends(len(place.ends))
    text = link_text_of(snapshot.text.at(position), place.ends)
    return Item(
        "link",
        relation.name,
        link_content(place),
        text,
        1.0,
        Evidence(relation=relation.key, signature=list(signature)),
    )


def link_pattern_item(snapshot: Snapshot, relation: Relation, text: str) -> Item:
    pattern = snapshot.vocabulary.parse_link_pattern(text)
    relation.check_ends(len(pattern.targets))
    return link_pattern_card(snapshot, pool_of(snapshot, relation), pattern)


def link_matches(snapshot: Snapshot, item: Item) -> list[LinkMatch]:
    places = [item.link] if item.kind == "link" else _pattern_places(snapshot, item)
    return [LinkMatch(snapshot.text.all_documents[place.document].id, place.ends) for place in places]


def _pattern_places(snapshot: Snapshot, item: Item) -> list[LinkPlace]:
    text, relation = link_text(snapshot, whole=True), snapshot.rules.relation(item.label)
    return text.linkable.places(pattern_links(text.matcher, relation, parse_link_pattern(item.content)))


def link_sentences(snapshot: Snapshot, item: Item, limit: int) -> list[LinkExample]:
    """A spread of a pattern's links. None is from a held-out document."""
    answers = link_answers(snapshot, snapshot.rules.relation(item.label))
    if item.kind == "link":
        links, _ = answers.text.linkable.locate([item.link])
    else:
        links = pattern_links(answers.text.matcher, answers.relation, parse_link_pattern(item.content))
    shown = links[:: len(links) // limit + 1]
    return link_examples(answers.text.linkable, shown, answers.status(shown))

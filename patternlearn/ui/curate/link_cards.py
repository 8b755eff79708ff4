"""What the deck shows of a link, and of a relation's pattern. assets/links.js draws it."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from typing import Any

from patternlearn.api.patterns import Item
from patternlearn.api.relations import LinkExample, Relation
from patternlearn.ui.common.evidence import gains_in_words
from patternlearn.ui.common.links import link_pieces, own_first
from patternlearn.ui.common.markup import label_colours

TextOf = Callable[[int], str]

_ORIGINS = {"from_weights": "the links that the weights find", "aligned_links": "aligning annotated links"}


def deck_relations(relations: Sequence[Relation], labels: Sequence[str]) -> list[dict[str, Any]]:
    """In the order of their number keys. Their colours follow the labels', so that the first of each differ."""
    ordered = own_first(relations)
    colours = label_colours([*labels, *(relation.name for relation in ordered)])
    return [{"name": relation.name, "ends": relation.ends, "colour": colours[relation.name]} for relation in ordered]


def card_sentences(text_of: TextOf, stored: Iterable[LinkExample]) -> list[dict[str, Any]]:
    examples = map(LinkExample._make, stored)
    return [{"pieces": link_pieces(text_of, example), "status": example.status} for example in examples]


def relations_card(text_of: TextOf, item: Item) -> dict[str, Any]:
    evidence = item.evidence
    card = {name: getattr(item, name) for name in ("id", "kind", "label", "text", "score")}
    card["sentences"] = card_sentences(text_of, evidence["links"])
    if item.kind == "link":
        return card | {"signature": evidence["signature"], "patterns": evidence["patterns"]}
    return card | {
        **{name: evidence.get(name) for name in ("counts", "positive", "negative")},
        "unlabelled": Counter(link[0] for link in evidence["unlabelled"]).most_common(),
        "adds": gains_in_words(evidence),
        "origin": next((words for name, words in _ORIGINS.items() if evidence.get(name)), None),
    }

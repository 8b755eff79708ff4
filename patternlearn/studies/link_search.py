"""Where a relation's patterns match. No weights are fitted, so it keeps up with typing."""

from typing import NamedTuple

import numpy as np

from patternlearn.extraction.link_answers import link_answers
from patternlearn.extraction.link_text import link_text
from patternlearn.extraction.linking import pattern_links
from patternlearn.learners.relations.cards import link_examples
from patternlearn.patterns.items import UNLABELLED, LinkExample
from patternlearn.patterns.link_language import LinkPattern
from patternlearn.patterns.relations import Relation
from patternlearn.snapshot import Snapshot


class LinkSearchResult(NamedTuple):
    pattern: LinkPattern
    matches: int
    examples: list[LinkExample]


def search_links(snapshot: Snapshot, text: str, relation: Relation | None, limit: int) -> LinkSearchResult:
    """Without a relation, what a new one with this pattern would find. Held-out documents are left out."""
    searched = link_text(snapshot)
    # A project without seeds has its file's labels only once it has a relation.
    pattern = snapshot.vocabulary._replace(labels=searched.linkable.labels).parse_link_pattern(text)
    meant = relation or Relation("", "", (pattern.signature,))
    meant.check_ends(len(pattern.targets))
    links = pattern_links(searched.matcher, meant, pattern)
    shown = links[:: len(links) // limit + 1]
    status = link_answers(snapshot, relation).status(shown) if relation else np.full(len(shown), UNLABELLED)
    return LinkSearchResult(pattern, len(links), link_examples(searched.linkable, shown, status))


def match_counts(snapshot: Snapshot, relation: Relation) -> dict[LinkPattern, int]:
    """Of its accepted and its rejected patterns."""
    matcher, patterns = link_text(snapshot).matcher, [*relation.patterns, *relation.rejected_patterns]
    return {pattern: len(pattern_links(matcher, relation, pattern)) for pattern in patterns}

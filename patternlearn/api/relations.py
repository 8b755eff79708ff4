"""Relations, their links and their patterns."""

from patternlearn.corpus.documents import Ends, GoldLink
from patternlearn.export.link_table import link_table
from patternlearn.extraction.found import Extracted, Link
from patternlearn.extraction.link_text import has_only_given_spans
from patternlearn.language.roles import BUILT_IN_ROLES, NEGATED, role_examples
from patternlearn.models.link_cues import LINK_MEANINGS
from patternlearn.patterns.items import LINK_KINDS, LinkExample, link_text_of
from patternlearn.patterns.link_language import ANY_LABEL, END_NAMES, LinkPattern
from patternlearn.patterns.parser import parse_link_pattern
from patternlearn.patterns.relations import AcceptedLinkPattern, AnsweredLink, Relation
from patternlearn.studies.link_search import match_counts, search_links
from patternlearn.studies.link_trials import link_pattern_item

__all__ = [
    "ANY_LABEL",
    "BUILT_IN_ROLES",
    "END_NAMES",
    "LINK_KINDS",
    "LINK_MEANINGS",
    "NEGATED",
    "AcceptedLinkPattern",
    "AnsweredLink",
    "Ends",
    "Extracted",
    "GoldLink",
    "Link",
    "LinkExample",
    "LinkPattern",
    "Relation",
    "has_only_given_spans",
    "link_pattern_item",
    "link_table",
    "link_text_of",
    "match_counts",
    "parse_link_pattern",
    "role_examples",
    "search_links",
]

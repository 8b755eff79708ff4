"""Items, rules and spans; the pattern language and its matcher; tokens."""

from patternlearn.corpus.annotation import annotate
from patternlearn.corpus.columns import Corpus, Form
from patternlearn.corpus.layers import BUILT_IN
from patternlearn.corpus.spans import Spans
from patternlearn.extraction.found import Span
from patternlearn.extraction.matching import pattern_rule, term_rule
from patternlearn.extraction.spans import item_spans
from patternlearn.language.tokenizer import term_key, token_offsets
from patternlearn.language.words import SKIPPED_WORDS
from patternlearn.patterns.diagnosis import why_no_match
from patternlearn.patterns.draft import Verdict, decided
from patternlearn.patterns.items import Evidence, Example, Item, Status, UnlabelledTerm
from patternlearn.patterns.language import Element, Pattern, element
from patternlearn.patterns.matcher import Matcher
from patternlearn.patterns.parser import PatternError
from patternlearn.patterns.rules import NO_LABEL, AcceptedPattern, Term
from patternlearn.patterns.seeds import seed_rules, settle_seeds
from patternlearn.studies.seeds import seed_hits, words_of
from patternlearn.studies.trials import pattern_item, term_item, words

__all__ = [
    "BUILT_IN",
    "NO_LABEL",
    "SKIPPED_WORDS",
    "AcceptedPattern",
    "Corpus",
    "Element",
    "Evidence",
    "Example",
    "Form",
    "Item",
    "Matcher",
    "Pattern",
    "PatternError",
    "Span",
    "Spans",
    "Status",
    "Term",
    "UnlabelledTerm",
    "Verdict",
    "annotate",
    "decided",
    "element",
    "item_spans",
    "pattern_item",
    "pattern_rule",
    "seed_hits",
    "seed_rules",
    "settle_seeds",
    "term_item",
    "term_key",
    "term_rule",
    "token_offsets",
    "why_no_match",
    "words",
    "words_of",
]

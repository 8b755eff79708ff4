from patternlearn import Settings
from patternlearn.extraction.spans import extract
from patternlearn.language.tokenizer import term_key
from patternlearn.patterns.draft import Draft, decided
from patternlearn.patterns.items import Item
from patternlearn.patterns.rules import Term
from patternlearn.snapshot import Snapshot

PLAIN = Settings.preset("paper").changed(common_words=0)
TAGGED, UNTAGGED = "en_core_web_sm", "blank:en"


def term(label, text, score=1.0):
    return Item("term", label, term_key(text, "en"), text, score)


def pattern(label, text, precision=0.8):
    return Item("pattern", label, text, text, 1.0, {"precision": precision})


def rules_of(patterns=(), **lexicon):
    """`rules_of(Drug=["aspirin"])`; the label `_` stands for none."""
    draft = Draft()
    draft.add_labels(label.strip("_") for label in lexicon)
    draft.add_seeds(Term(label.strip("_"), term_key(text, "en"), text) for label in lexicon for text in lexicon[label])
    return decided(draft.finished(), [pattern(*pair) for pair in patterns], "accept")


def rejecting(rules, label, text):
    return decided(rules, [term(label, text)], "reject")


def snapshot_of(texts, rules=None, settings=PLAIN, pipeline=UNTAGGED):
    return Snapshot.of(texts, rules or rules_of(), settings, pipeline)


def labelled(text, rules, settings=PLAIN, pipeline=UNTAGGED):
    """The (text, label) of each span that the rules find."""
    ((_, spans),) = extract(snapshot_of([text], rules, settings, pipeline))
    return [(text[span.start : span.end], span.label) for span in spans]


CHAIN = [
    *(f"she took {word}" for word in ("alpha", "beta", "gamma", "delta")),
    *(f"{word} works well" for word in ("gamma", "delta", "omega")),
    *(f"he felt {word}" for word in ("itchy", "dizzy", "queasy")),
]
CHAIN_SEEDS = [("Drug", "alpha"), ("Drug", "beta"), ("Ill", "itchy"), ("Ill", "dizzy")]
CHAIN_SETTINGS = PLAIN.changed(fuzzy=False, term_threshold=0)


def lexicon(project):
    return {term.text: term.label for term in project.terms()}


def found_in(project, text=None, **options):
    """The (text, label) of each span, in this text or in the project's own."""
    results = project.extract(None if text is None else [text], **options)
    return [(document.text[span.start : span.end], span.label) for document, spans in results for span in spans]

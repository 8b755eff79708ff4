from patternlearn import Settings
from patternlearn.bootstrap.learner import Learner
from patternlearn.corpus.annotation import untagged
from patternlearn.corpus.tokenizer import term_key
from patternlearn.estimation.learned import Learned
from patternlearn.extraction.extractor import Extractor
from patternlearn.patterns.labelling import Labeller
from patternlearn.patterns.matcher import Matcher
from patternlearn.patterns.parser import parse_pattern
from patternlearn.patterns.rules import Rule, Rules, Term

PLAIN = Settings.preset("paper").changed(common_words=0)


def rules_of(patterns=(), **lexicon):
    """`rules_of(Drug=["aspirin"])`; the label `_` stands for none."""
    rules = Rules(labels=[label for label in lexicon if label != "_"])
    for label, terms in lexicon.items():
        for text in terms:
            rules.accept_term(Term(label.strip("_"), term_key(text, "en"), text))
    for label, text in patterns:
        pattern = parse_pattern(text)
        rules.patterns[label, pattern] = Rule(label, pattern, 1, 1.0, "person", 0.8)
    return rules


def labelled(text, rules, settings=PLAIN, annotate=lambda texts: untagged(texts, "en")):
    """The (text, label) of each span that the rules find."""
    corpus = annotate([text])
    found = Extractor(rules, Labeller(corpus, fuzzy=settings.fuzzy), Matcher(corpus), settings.common_words).find(
        settings, Learned()
    )
    return [(text[span.start : span.end], span.label) for span in next(found.by_document())]


def learner_of(texts, settings=PLAIN, **options):
    corpus = untagged(texts, "en")
    return Learner(Matcher(corpus), Labeller(corpus, fuzzy=settings.fuzzy), settings, **options)

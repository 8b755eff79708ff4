"""Which spans the text denies, as in `no rash`. After NegEx (Chapman et al. 2001), with a narrower scope.

A denial reaches over other spans and a few kinds of word only, so `it didn't help my rash` denies no rash.
"""

import numpy as np

from patternlearn.arrays import Bools
from patternlearn.corpus.columns import Corpus
from patternlearn.corpus.spans import Spans

_DENIALS = {
    "en": "no not n't never without neither nor zero deny denies denied denying dont didnt doesnt havent hasnt",
    "de": "kein keine keinen keiner ohne weder",
    "es": "sin ni ningún ninguna",
    "fr": "sans aucun aucune",
    "it": "senza nessun nessuna",
    "nl": "geen zonder",
    "pt": "sem nem nenhum nenhuma",
}
_BEFORE_OF = frozenset({"absence", "free", "negative"})
_PASSED_OVER = """
a an any anymore be been more of for further other such / - develop developed cause caused causes experience experienced
experiencing evidence get getting got gotten had has have having history notice noticed on sign signs suffer suffered
from take taken takes taking took use used using ever yet really
"""
_NO_DENIAL = frozenset({"only", "just", "sure", "good", "bad", "better", "worse", "much", "great", "as", "so"})
_REACH = 25


def is_negated(corpus: Corpus, spans: Spans) -> Bools:
    """For spans that do not overlap."""

    def word_in(words: str | frozenset[str]) -> Bools:
        wanted = frozenset(words.split()) if isinstance(words, str) else words
        return corpus.where(lambda form: form.word.lower() in wanted)

    in_span = spans.owners(len(corpus)) >= 0
    is_comma, is_or = word_in(","), word_in("or nor")
    is_adjective = corpus.where(lambda form: form.pos == "adj") & ~word_in(_NO_DENIAL)
    passes = (in_span | is_comma | is_or | is_adjective | word_in(_PASSED_OVER)) & ~corpus.opens_sentence
    passes = np.append(passes, False)
    denies = word_in(_DENIALS.get(corpus.language, "")) | word_in(_BEFORE_OF) & np.roll(word_in("of for"), -1)

    start = np.flatnonzero(denies & ~in_span) + 1
    place, end, is_list = start.copy(), start.copy(), np.zeros(len(start), bool)
    for _ in range(_REACH):
        going = np.flatnonzero(passes[place])
        # `no rash, fever or pain` denies all three, but `no rash, fever is gone` just the first.
        is_list[going] = (is_list[going] | is_comma[place[going]]) & ~is_or[place[going]]
        place[going] += 1
        end[going] = np.where(is_list[going], end[going], place[going])
    depth = np.cumsum(np.bincount(start, minlength=len(passes)) - np.bincount(end, minlength=len(passes)))

    is_free = np.append(word_in("free") & ~corpus.opens_sentence & ~np.roll(word_in("of from"), -1), [False, False])
    after = spans.end + np.append(corpus.is_inner_hyphen, False)[spans.end]
    negated: Bools = (depth[spans.start] > 0) | is_free[after]
    return negated

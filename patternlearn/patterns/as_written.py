"""What a term's spelling asks of its matches, beyond its words: an acronym's capitals, and a sign that clings."""

import re
from collections.abc import Sequence

import numpy as np

from patternlearn.arrays import Bools, Ints
from patternlearn.corpus.columns import NAME_TAGS, Corpus
from patternlearn.corpus.phrases import PhraseMatches
from patternlearn.language.acronyms import keeps_its_case
from patternlearn.language.tokenizer import Gap

_OPENS_WITH_A_SIGN = re.compile(r"[.#+-]\w")
_CLOSES_WITH_A_SIGN = re.compile(r".*\S[#+−-]")


def as_written(corpus: Corpus, matches: PhraseMatches, texts: Sequence[str]) -> PhraseMatches:
    """Without `a map` for `MAP`, `loss. Net` for `.NET` or `HER2-positive` for `HER2-`. `texts` spells each phrase."""

    def rows_where(flags: list[bool]) -> Ints:
        return np.flatnonzero(np.array(flags, bool)[matches.phrase])

    fits = np.ones(len(matches.start), bool)
    rows = rows_where([keeps_its_case(text, corpus.language) for text in texts])
    fits[rows] &= _has_its_capitals(corpus, matches.start[rows])
    rows = rows_where([bool(_OPENS_WITH_A_SIGN.match(text)) for text in texts])
    first = matches.start[rows]
    fits[rows] &= _clings(corpus, first + 1) & ~(_clings(corpus, first) & _is_word(corpus, first - 1))
    rows = rows_where([bool(_CLOSES_WITH_A_SIGN.fullmatch(text)) for text in texts])
    beyond = matches.end[rows]
    fits[rows] &= _clings(corpus, beyond - 1) & ~(_clings(corpus, beyond) & _is_word(corpus, beyond))
    return matches.take(np.flatnonzero(fits))


def _has_its_capitals(corpus: Corpus, tokens: Ints) -> Bools:
    forms = [corpus.forms[number] for number in corpus.form[tokens].tolist()]
    is_in_capitals = np.array([form.spelling[:2].isupper() for form in forms], bool)
    # In a name one capital will do, as in `Aids`, or in `Japan` for `JAPAN`.
    is_name = np.array([form.spelling[0].isupper() for form in forms], bool)
    is_name &= ~corpus.opens_sentence[tokens] | np.array([form.tag in NAME_TAGS for form in forms], bool)
    return np.asarray(is_in_capitals | is_name)


def _clings(corpus: Corpus, tokens: Ints) -> Bools:
    """To the token before. Beyond the end the first token stands in, which never does."""
    return np.asarray(corpus.gap.take(tokens, mode="wrap") == Gap.NONE)


def _is_word(corpus: Corpus, tokens: Ints) -> Bools:
    forms = corpus.form.take(tokens, mode="wrap").tolist()
    return np.array([corpus.forms[number].word[0].isalnum() for number in forms], bool)

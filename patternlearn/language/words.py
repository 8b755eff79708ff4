"""What is known of a language before any corpus is read."""

import math
from functools import cache
from typing import NamedTuple

from patternlearn.language.folding import fold_case

# Function words only. spaCy's list holds `take`, `give` and `put`, which make the paper's best patterns.
_ENGLISH_STOP_WORDS = """
a about above across after again against all almost along already also although always am among an and another any
anybody anyone anything are around as at be because been before behind being below beside besides between beyond both
but by ca can cannot could did do does doing done down during each either else enough even ever every everybody everyone
everything few for from further had has have having he her here hers herself him himself his how however i if im in
inside instead into is it its itself ive just least less many may me might mine more most much must my myself near
neither never no nobody none nor not nothing now of off often on once one only onto or other others otherwise our ours
ourselves out outside over per perhaps quite rather really same several shall she should since so some somebody
someone something sometimes still such than that the their theirs them themselves then there therefore these they this
those though through throughout thus till to too toward towards under unless until up upon us very via was we were what
whatever when whenever where whereas whether which while who whoever whom whose why will with within without wo would
yet you your yours yourself n't 's 'm 'd 'll 're 've dont didnt doesnt cant
"""

SKIPPED_WORDS = frozenset({"a", "an", "the", '"', "'", "`", "«", "»"})
"""Patterns step over these (Gupta & Manning, section 3.1)."""

ABBREVIATIONS = frozenset(
    {"al", "approx", "co", "corp", "dr", "fig", "gen", "gov", "inc", "jr", "lt", "ltd", "mr", "mrs", "mt", "prof"}
    | {"rep", "sen", "sr", "st", "vs"}
)
"""A full stop after one of these does not end the sentence."""

_CONJUNCTIONS = {
    "en": "and or nor",
    "de": "und oder",
    "es": "y e o u",
    "fr": "et ou",
    "it": "e ed o",
    "nl": "en of",
    "pt": "e ou",
}
_WITH_DOTLESS_I = ("tr",)


class Endings(NamedTuple):
    """Of kinds of word that a tagger may mistake."""

    no_noun: tuple[str, ...] = ()
    participle: tuple[str, ...] = ()


def endings(language: str) -> Endings:
    return Endings(no_noun=("ed", "ly"), participle=("ed", "ing")) if language == "en" else Endings()


def conjunctions(language: str) -> list[str]:
    """What joins the members of a list, besides commas."""
    return [*_CONJUNCTIONS.get(language, "").split(), "&"]


@cache
def stop_words(language: str) -> frozenset[str]:
    if language == "en":
        return frozenset(_ENGLISH_STOP_WORDS.split())
    from spacy.util import get_lang_class

    # spaCy lists an elided word with its apostrophe (`l'`, `qu'`), which for us is a token of its own.
    return frozenset(fold_case(word).rstrip("'’") for word in get_lang_class(language).Defaults.stop_words)


@cache
def general_frequencies(language: str) -> dict[str, float]:
    """Each word's share of general text, the most frequent first. Empty for a language that wordfreq lacks."""
    import wordfreq

    if language not in wordfreq.available_languages():
        return {}
    shares: dict[str, float] = wordfreq.get_frequency_dict(language)
    if language not in _WITH_DOTLESS_I:
        return shares
    # wordfreq folds case as we do, but for that letter.
    folded: dict[str, float] = {}
    for word, share in shares.items():
        folded.setdefault(fold_case(word), share)
    return folded


@cache
def common_words(language: str, size: int) -> frozenset[str]:
    return frozenset(list(general_frequencies(language))[:size]) | stop_words(language)


def zipf(word: str, language: str) -> float:
    """log10 of a word's uses in a billion words of general text: 7 for `the`, 3 for `aspirin`, 0 if unknown."""
    return math.log10(general_frequencies(language).get(fold_case(word), 1e-9)) + 9

"""Acronyms that spell an ordinary word, as `MAP` and `AIDS` do."""

from patternlearn import tuning
from patternlearn.language.plurals import singulars
from patternlearn.language.words import zipf

_LETTERS = range(2, 6)
_INITIALS, _SPOKEN_LETTERS = 2, 4
_VOWELS = set("aeiouy")
_ENDINGS = {"en": ("s", "es", "ed", "ing", "ly", "ness")}


def keeps_its_case(term: str, language: str) -> bool:
    """Whether a term is such an acronym. `HIV` and `LIPITOR` are not, so they are found in any case."""
    return len(term) in _LETTERS and term.isalpha() and term.isupper() and _is_ordinary(term.lower(), language)


def _is_ordinary(word: str, language: str) -> bool:
    """General frequencies ignore case, so `hiv` is as common as `map`. But only a word has common inflections."""
    level = zipf(word, language)
    if level >= tuning.SURELY_A_WORD_ZIPF:
        return True
    if level < tuning.POSSIBLY_A_WORD_ZIPF or len(word) <= _INITIALS or not _VOWELS.intersection(word):
        return False
    if level >= tuning.LIKELY_A_WORD_ZIPF and len(word) >= _SPOKEN_LETTERS:
        return True
    stems = (word, word + word[-1], word.removesuffix("e"))
    relatives = [stem + ending for stem in stems for ending in _ENDINGS.get(language, ())] + singulars(word, language)
    return any(zipf(relative, language) >= level - tuning.INFLECTION_ZIPF_GAP for relative in relatives)

"""The keys of terms that earlier releases stored, as today's tokenizer would make them."""

import regex

from patternlearn.language.folding import fold_case, unescaped
from patternlearn.language.tokenizer import term_key

_UNSPACED = regex.compile(r"[\p{Han}\p{Hiragana}\p{Katakana}]")
_FOOTNOTE_MARK = regex.compile(r"\p{L}{3}[⁰¹²³⁴-⁹]")
_ANY_LANGUAGE = "en"
"""A language only decides which acronyms keep their capitals, and a stored key has settled that."""


def current_key(key: str, text: str = "") -> str:
    """A key of today stays as it is. `text` is the term as it was written, if that is known."""
    if key.isascii() and text.isascii() and "&" not in text:
        return key
    if _FOOTNOTE_MARK.search(text) or unescaped(text) != text:
        return term_key(text, _ANY_LANGUAGE) or key
    return " ".join(map(_current_words, key.split()))


def _current_words(word: str) -> str:
    if _UNSPACED.search(word):
        return term_key(word, _ANY_LANGUAGE)
    return word if word.isupper() else fold_case(word)

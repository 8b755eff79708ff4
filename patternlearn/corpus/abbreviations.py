"""Abbreviations that the text defines, as in `acute renal failure (ARF)` (after Schwartz & Hearst 2003)."""

from typing import NamedTuple

import numpy as np

from patternlearn.arrays import ints
from patternlearn.corpus.columns import Corpus
from patternlearn.corpus.spans import Spans

_MAX_SHORT_TOKENS = 3
_MAX_SHORT_CHARACTERS = 10


class Definitions(NamedTuple):
    short: Spans
    long: Spans


def find_definitions(corpus: Corpus) -> Definitions:
    opening = np.flatnonzero(corpus.where(lambda form: form.word == "("))
    closing = np.append(np.flatnonzero(corpus.where(lambda form: form.word in (")", ";", ","))), len(corpus) + 9)
    inside = Spans(opening + 1, closing[np.searchsorted(closing, opening)])
    inside = inside[(inside.end > inside.start) & (inside.end - inside.start <= _MAX_SHORT_TOKENS)]
    found = []
    for start, end, short in zip(inside.start.tolist(), inside.end.tolist(), corpus.spellings(inside), strict=True):
        if 2 <= len(short) <= _MAX_SHORT_CHARACTERS and " " not in short and short != short.lower():
            letters = [c for c in short.lower() if c.isalnum()]
            first = max(corpus.sentences.start[corpus.sentence[start - 1]], start - 4 - 2 * len(letters))
            words = [corpus.forms[form].word.lower() for form in corpus.form[first : start - 1]]
            if (size := _long_form(letters, words)) and len("".join(words[-size:])) > len(letters) + 1:
                found.append((start, end, start - 1 - size, start - 1))
    columns = [ints(row[n] for row in found) for n in range(4)]
    return Definitions(Spans(*columns[:2]), Spans(*columns[2:]))


def _long_form(letters: list[str], words: list[str]) -> int:
    """How many of the last words hold the letters in order, with the first letter beginning a word; 0 if none do."""
    text = " " + " ".join(words)
    place = len(text)
    for letter in reversed(letters[1:]):
        if (place := text.rfind(letter, 0, place)) < 0:
            return 0
    place = text.rfind(" " + letters[0], 0, place)
    return text.count(" ", place) if place >= 0 else 0

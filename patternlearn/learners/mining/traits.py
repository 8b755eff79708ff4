"""What a pattern can say of a token."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

import numpy as np

from patternlearn.arrays import Ints, encode
from patternlearn.corpus.columns import Corpus
from patternlearn.language.tokenizer import reads_as_one_token
from patternlearn.language.words import stop_words
from patternlearn.patterns.language import Kind

SILENT = -1
"""The value of a trait that says nothing of a token."""

_ENDING_LETTERS = (2, 3, 4, 5, 6)


class Trait(NamedTuple):
    kind: Kind
    values: list[str]
    of_form: Ints
    """An index into `values`, or SILENT."""


class Traits:
    def __init__(self, corpus: Corpus) -> None:
        self._corpus = corpus
        self.lemma = self._trait("lemma", "lemma", self._if_one_token)
        self.head = self._trait("head", "word", self._if_one_token)
        self.pos = self._trait("pos", "pos", lambda pos: "" if pos == "punct" else pos)
        # A mark's shape is the mark itself, and most words have the shape `x`.
        self.shape = self._trait("shape", "shape", lambda shape: shape if shape[0].isalpha() and shape != "x" else "")
        self.endings = [self._trait("ending", "word", partial(_ending, letters)) for letters in _ENDING_LETTERS]

    def is_content_lemma(self, value: int) -> bool:
        lemma = self.lemma.values[value]
        return lemma[0].isalpha() and lemma not in stop_words(self._corpus.language)

    def _if_one_token(self, word: str) -> str:
        return word if reads_as_one_token(word, self._corpus.language) else ""

    def _trait(self, kind: Kind, name: str, said: Callable[[str], str]) -> Trait:
        attribute = self._corpus.attribute(name)
        numbers, of_value = encode(["", *map(said, attribute.values)])
        return Trait(kind, list(numbers)[1:], (of_value[1:] + SILENT).astype(np.int32)[attribute.of_form])


def _ending(letters: int, word: str) -> str:
    ending = word[-letters:]
    return ending if len(ending) == letters and ending.isalpha() and ending.islower() else ""

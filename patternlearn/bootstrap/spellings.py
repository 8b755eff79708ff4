"""Other spellings of a term: its inflections, its misspellings, and the abbreviations that the text defines for it."""

from functools import cached_property

import numpy as np
from rapidfuzz.distance import OSA
from rapidfuzz.process import Matcher as StringMatcher

from patternlearn.arrays import Ints, hash_ranges, ints
from patternlearn.bootstrap.views import Views
from patternlearn.corpus.language import zipf

_MIN_MISSPELT_LETTERS = 6
_RARER_IN_GENERAL = 1.5
"""On the Zipf scale: a misspelling is unknown to general language, or thirty times rarer there than the word."""
_ALIKE = ("aeiouy", "csz", "ckq")
_COMMON_WORD = 4.5


class Spellings:
    def __init__(self, views: Views) -> None:
        self.views = views
        self.slots = views.slots
        self._one_edit_from: dict[int, list[int]] = {}

    @cached_property
    def _lemmas(self) -> Ints:
        terms = self.slots.spans[self.slots.first_slot]
        corpus = self.slots.corpus
        # Nouns only: `fastest` is no spelling of `fast`.
        is_noun = corpus.where(lambda form: form.pos == "noun")
        return hash_ranges(
            np.where(is_noun, corpus.column("lemma"), -1 - corpus.column("word")), terms.start, terms.end
        )

    @cached_property
    def _near(self) -> StringMatcher:
        return StringMatcher(self.slots.keys, scorer=OSA.distance)

    @cached_property
    def _abbreviations(self) -> dict[int, list[int]]:
        """By long form. One that the text defines in two ways, or that spells a common word, is left apart."""
        definitions, found = self.views.definitions, dict[int, list[int]]()
        for short in np.flatnonzero(np.diff(definitions.indptr) == 1).tolist():
            key = self.slots.keys[short]
            if len(key) > 2 and zipf(key, self.slots.corpus.language) < _COMMON_WORD:
                found.setdefault(int(definitions.indices[definitions.indptr[short]]), []).append(short)
        return found

    def look_up(self, terms: list[int]) -> None:
        """Many terms at once take little longer than one."""
        if new := [term for term in terms if term not in self._one_edit_from]:
            bounds, near, _ = self._near.within([self.slots.keys[term] for term in new], score_cutoff=1, workers=-1)
            self._one_edit_from.update(zip(new, (part.tolist() for part in np.split(near, bounds[1:-1])), strict=True))

    def of(self, term: int) -> Ints:
        inflections = np.flatnonzero(self._lemmas == self._lemmas[term]).tolist()
        self.look_up([term])
        near = self._one_edit_from[term]
        others = [
            *inflections,
            *(other for other in near if self._is_misspelling(other, term)),
            *self._abbreviations.get(term, []),
        ]
        return ints(other for other in dict.fromkeys(others) if other != term)

    def origins(self, term: int) -> list[int]:
        """The terms that it may be a spelling of."""
        self.look_up([term])
        return [
            *np.flatnonzero(self._lemmas == self._lemmas[term]).tolist(),
            *(other for other in self._one_edit_from[term] if self._is_misspelling(term, other)),
            *(
                long
                for long in self.views.definitions[[term]].indices.tolist()
                if term in self._abbreviations.get(long, [])
            ),
        ]

    def _is_misspelling(self, other: int, term: int) -> bool:
        """`quinone` is no misspelling of `quinine`, because it is a word in its own right."""
        wrong, right = self.slots.keys[other].split(), self.slots.keys[term].split()
        if len(wrong) != len(right) or other == term or 3 * self.slots.frequency[other] > self.slots.frequency[term]:
            return False
        ((odd, usual),) = ((a, b) for a, b in zip(wrong, right, strict=True) if a != b)
        level, usual_level = (zipf(word, self.slots.corpus.language) for word in (odd, usual))
        is_rare = level == 0 or (level <= usual_level - _RARER_IN_GENERAL and level < 2)
        # Another consonant makes another word, as in `hematotoxicity` and `hepatotoxicity`.
        changed = {c for pair in zip(odd, usual, strict=False) if pair[0] != pair[1] for c in pair}
        is_slip = len(odd) != len(usual) or sorted(odd) == sorted(usual) or any(changed <= set(a) for a in _ALIKE)
        return (
            is_slip
            and len(usual) >= _MIN_MISSPELT_LETTERS
            and (odd + usual).isalpha()
            and odd[0] == usual[0]
            and is_rare
        )

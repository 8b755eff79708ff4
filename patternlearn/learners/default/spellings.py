"""Other spellings of a term: its inflections, its misspellings, and the abbreviations that the text defines for it."""

from functools import cached_property

import numpy as np
from rapidfuzz.distance import OSA
from rapidfuzz.process import Matcher as StringMatcher

from patternlearn import tuning
from patternlearn.arrays import Ints, hash_ranges, ints
from patternlearn.language.words import zipf
from patternlearn.models.views import Views
from patternlearn.patterns.rules import Rules

_ALIKE = ("aeiouy", "csz", "ckq")


class Spellings:
    def __init__(self, views: Views) -> None:
        self.views = views
        self.slots = views.slots
        self._one_edit_from: dict[int, list[int]] = {}
        self._of_term: dict[int, Ints] = {}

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
            if len(key) > 2 and zipf(key, self.slots.corpus.language) < tuning.ABBREVIATION_ZIPF:
                found.setdefault(int(definitions.indices[definitions.indptr[short]]), []).append(short)
        return found

    def look_up(self, terms: list[int]) -> None:
        """Many terms at once take little longer than one."""
        if new := [term for term in terms if term not in self._one_edit_from]:
            bounds, near, _ = self._near.within([self.slots.keys[term] for term in new], score_cutoff=1, workers=-1)
            self._one_edit_from.update(zip(new, (part.tolist() for part in np.split(near, bounds[1:-1])), strict=True))

    def of(self, term: int) -> Ints:
        if term not in self._of_term:
            self._of_term[term] = self._find(term)
        return self._of_term[term]

    def _find(self, term: int) -> Ints:
        inflections = np.flatnonzero(self._lemmas == self._lemmas[term]).tolist()
        self.look_up([term])
        near = self._one_edit_from[term]
        others = [
            *inflections,
            *(other for other in near if self._is_misspelling(other, term)),
            *self._abbreviations.get(term, []),
        ]
        return ints(other for other in dict.fromkeys(others) if other != term)

    def origin_with_columns(self, term: int, label: str, rules: Rules) -> str:
        """The key of a seed that it is a spelling of, and whose columns it will share."""
        keys = [self.slots.keys[origin] for origin in self._origins(term)] if rules.columns else []
        return next(
            (key for key in keys if key in rules.columns and key in rules.terms and rules.terms[key].label == label), ""
        )

    def _origins(self, term: int) -> list[int]:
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
        if tuning.USES_A_MISSPELLING * self.slots.frequency[other] > self.slots.frequency[term]:
            return False
        wrong, right = self.slots.keys[other].split(), self.slots.keys[term].split()
        # One edit can touch two words, by moving the space between them: `pad thai`, `padt hai`.
        differing = [(odd, usual) for odd, usual in zip(wrong, right, strict=False) if odd != usual]
        if len(wrong) != len(right) or len(differing) != 1:
            return False
        odd, usual = differing[0]
        level, usual_level = (zipf(word, self.slots.corpus.language) for word in (odd, usual))
        is_far_rarer = level <= usual_level - tuning.MISSPELLING_ZIPF_GAP and level < tuning.MISSPELLING_ZIPF
        return _is_slip(odd, usual) and (level == 0 or is_far_rarer)


def _is_slip(odd: str, usual: str) -> bool:
    """For words one edit apart. Another consonant makes another word, as in `hematotoxicity` and `hepatotoxicity`."""
    if len(usual) < tuning.MISSPELLING_LETTERS or not (odd + usual).isalpha() or odd[0] != usual[0]:
        return False
    if len(odd) != len(usual) or sorted(odd) == sorted(usual):
        return True
    changed = {letter for pair in zip(odd, usual, strict=True) if pair[0] != pair[1] for letter in pair}
    return any(changed <= set(letters) for letters in _ALIKE)

"""The part of a replay that counts how a person labelled the same words in different places."""

from collections import Counter
from collections.abc import Collection, Iterator, Mapping
from typing import NamedTuple

from patternlearn.corpus.marks import Marks, Place
from patternlearn.language.stored_keys import current_key
from patternlearn.models.possible import MAX_TOKENS
from patternlearn.patterns.rules import NO_LABEL, Term
from patternlearn.patterns.sightings import Sightings
from patternlearn.project.log.rulings import SentenceAnswer


class _Sentence(NamedTuple):
    answer: SentenceAnswer
    round: int
    keys: dict[tuple[int, int], str]
    """By its start and end, the key of each stretch that could be a term."""


class Sighting:
    def __init__(self) -> None:
        self._sentences: dict[Place, _Sentence] = {}
        self._single_places: dict[Place, tuple[str, int]] = {}

    def add_sentence(self, answer: SentenceAnswer, round: int) -> None:
        words = answer.words
        stretches = [words[first : first + size] for first in range(len(words)) for size in range(1, MAX_TOKENS + 1)]
        stretches += [[word for word in words if start <= word[0] < end] for start, end, _ in answer.spans or ()]
        keys = {(part[0][0], part[-1][1]): current_key(" ".join(word for *_, word in part)) for part in stretches}
        self._sentences[answer.place] = _Sentence(answer, round, keys)

    def add_place(self, place: Place, key: str, round: int) -> None:
        self._single_places[place] = current_key(key), round

    def sightings(self, marks: Marks, terms: Mapping[str, Term]) -> list[Sightings]:
        """Of what is labelled in a sentence, and of a person's terms. A held-out document teaches nothing."""
        readable = [sentence for place, sentence in self._sentences.items() if place[0] not in marks.held_out]
        seen: dict[str, Sightings] = {}

        def count(key: str, text: str, round: int, label: str) -> None:
            seen.setdefault(key, Sightings(key, " ".join(text.split()), round, Counter())).counts[label] += 1

        for answer, round, keys in readable:
            for start, end, label in marks.sentence_spans[answer.place]:
                if key := keys.get((start, end)):
                    count(key, answer.text[start - answer.start : end - answer.start], round, label)
        for sentence in readable:
            for key in _unlabelled(sentence, marks, terms, seen):
                count(key, key, sentence.round, NO_LABEL)
        for place, (key, round) in self._single_places.items():
            if place in marks.places and place[0] not in marks.held_out and key in terms and not terms[key].is_guess:
                count(key, key, round, marks.places[place] or NO_LABEL)
        return list(seen.values())


def _unlabelled(sentence: _Sentence, marks: Marks, terms: Mapping[str, Term], seen: Collection[str]) -> Iterator[str]:
    """The known terms that stand in a sentence and in none of its spans, although their label was on offer."""
    spans, labels = marks.sentence_spans[sentence.answer.place], marks.sentences[sentence.answer.place].labels
    for (start, end), key in sentence.keys.items() if labels else ():
        is_known = key in seen or (key in terms and terms[key].label in labels)
        if is_known and not any(span.start <= start and end <= span.end for span in spans):
            yield key

"""How many cards a person has answered, and how long cards are taken to last."""

from typing import NamedTuple

import numpy as np

from patternlearn import tuning
from patternlearn.arrays import Floats, Ints, ints
from patternlearn.corpus.marks import Marks
from patternlearn.patterns.rules import Rules
from patternlearn.snapshot import Snapshot

_CHARACTERS_A_TOKEN = 5


class Answered(NamedTuple):
    patterns: int
    terms: int
    sentences: int


def answered(rules: Rules, marks: Marks) -> Answered:
    patterns = sum(not known.is_guess for known in rules.patterns.values()) + len(rules.rejected_patterns)
    terms = {term.key for term in rules.terms.values() if term.source == "person" and not term.group}
    terms |= {key for (_, key), main in rules.rejected_terms.items() if not main} | rules.dropped_terms
    return Answered(patterns, len(terms), len(marks.sentences))


def seconds_to_read(tokens: Ints | Floats) -> Floats:
    return np.asarray(tuning.SECONDS_A_SENTENCE + tuning.SECONDS_A_TOKEN * tokens)


def seconds_spent(snapshot: Snapshot) -> float:
    patterns, terms, _ = answered(snapshot.rules, snapshot.marks)
    sentences = seconds_to_read(ints(end - start for _, start, end in snapshot.marks.sentences) / _CHARACTERS_A_TOKEN)
    return float(tuning.SECONDS_A_PATTERN * patterns + tuning.SECONDS_A_TERM * terms + sentences.sum())

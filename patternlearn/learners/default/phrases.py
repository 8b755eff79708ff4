"""What a verdict on a term says of the phrases around it."""

import numpy as np

from patternlearn import tuning
from patternlearn.arrays import Bools, Floats, Ints, number_keys, ranges, ranks_within
from patternlearn.corpus.spans import Spans, without_overlaps
from patternlearn.models.softmax import row_max
from patternlearn.patterns.labelling import Labelling
from patternlearn.patterns.slots import Slots


def recurrence(spans: Spans, uses: Ints) -> Floats:
    """Words that keep standing together may be one term, whatever their kinds: `loss of libido`."""
    return np.asarray(np.log(uses.clip(max=tuning.MOST_RECURRENCES)) * (spans.end - spans.start > 1))


def phrase_bonus(slots: Slots, uses: Ints, logits: Floats, labelling: Labelling) -> tuple[Floats, Ints]:
    """What each term's log-odds gain, and the terms to ask about next. `logits` has a row for each slot.

    To say that `libido` has a wrong boundary is to say that some phrase around it is right. Until the person has
    accepted one, the most frequent ones have even odds, and come next.
    """
    phrases, dropped = slots.spans[slots.first_slot], labelling.dropped
    dropped = dropped[without_overlaps(dropped, np.argsort(dropped.start - dropped.end, kind="stable"))]
    accepted = labelling.spans[labelling.label < len(labelling.labels)]
    strength = np.where(_take_in(phrases, accepted), tuning.AROUND_AN_ACCEPTED_TERM, 0)
    strength[_take_in(phrases, dropped)] = tuning.AROUND_A_DROPPED_TERM
    bonus = strength * recurrence(phrases, uses)

    _, term = number_keys(slots.corpus.word_hashes(dropped))
    # A phrase with a wrong boundary may as well be too long.
    is_unsettled = (dropped.end - dropped.start == 1) & ~np.isin(term, term[labelling.holders(dropped) >= 0])
    ends_in_a_word = slots.corpus.is_word[phrases.end - 1]
    commonest = _commonest_around(phrases, uses * ends_in_a_word, dropped[is_unsettled], term[is_unsettled])
    log_odds = np.bincount(slots.term, row_max(logits[:, 1:]) - logits[:, 0], len(uses)) / slots.frequency
    bonus[commonest] = np.maximum(bonus, -log_odds)[commonest]
    return bonus, commonest


def _take_in(phrases: Spans, inner: Spans) -> Bools:
    return phrases.spare(inner) & ~phrases.avoid(inner)


def _commonest_around(phrases: Spans, uses: Ints, inner: Spans, term: Ints) -> Ints:
    """For each term of the inner spans, the rows of the few phrases that most often take it in."""
    rows = np.flatnonzero(_take_in(phrases, inner) & (uses >= tuning.FEWEST_USES_OF_A_FOLLOW_UP))
    phrase, held = ranges(*phrases[rows].overlapping(inner))
    rank, _ = ranks_within(term[held], -uses[rows[phrase]])
    return rows[phrase[rank < tuning.PHRASES_FOR_A_DROPPED_WORD]]

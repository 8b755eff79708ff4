"""From the alignment of two links to patterns: the text between their ends, and some of that around them."""

from collections.abc import Iterator, Sequence
from itertools import groupby, product

from patternlearn.language.words import SKIPPED_WORDS
from patternlearn.patterns.language import Element
from patternlearn.patterns.link_language import Elements, LinkPattern, gap
from patternlearn.patterns.parser import MOST_REPEATS

Shared = Sequence[Sequence[Element]]
"""What two links share before, between and after their ends. A mismatch is `*`, and a gap `*?`."""

_MOST_OUTSIDE = 2
_NAMED_KINDS = ("word", "lemma", "label", "edge")


def shared_pattern(shared: Shared, targets: tuple[Elements, ...], *, is_reversed: bool) -> LinkPattern:
    """All that the two share."""
    return LinkPattern(tuple(map(_with_gaps, shared)), targets, is_reversed, strict=True)


def generalisations(shared: Shared, targets: tuple[Elements, ...], *, is_reversed: bool) -> Iterator[LinkPattern]:
    """With less of the outer contexts: as they aligned, and with just the words that they share."""
    for strict, contexts in ((True, shared), (False, [_words_alone(context) for context in shared])):
        before, *between, after = contexts
        for left, right in product(range(_MOST_OUTSIDE + 1), repeat=2):
            outer = before[max(len(before) - left, 0) :], after[:right]
            if not any(_is_open(part) for side in outer for part in side):
                sides = (outer[0], *between, outer[1])
                yield LinkPattern(tuple(map(_with_gaps, sides)), targets, is_reversed, strict)


def _is_open(part: Element) -> bool:
    return part.once == Element()


def _words_alone(context: Sequence[Element]) -> list[Element]:
    """A context that is not strict steps over articles by itself."""
    named = (next((each for each in part.constraints if each.kind in _NAMED_KINDS), None) for part in context)
    kept = (each for each in named if not (each and each.value in SKIPPED_WORDS))
    return [Element((each,)) if each else gap(1) for each in kept]


def _with_gaps(context: Sequence[Element]) -> Elements:
    """A row of mismatches and gaps becomes one element."""
    joined: list[Element] = []
    for is_open, run in groupby(context, _is_open):
        parts = list(run)
        least, most = sum(part.repeat.least for part in parts), len(parts)
        joined += [gap(min(most, MOST_REPEATS), min(least, MOST_REPEATS))] if is_open else parts
    return tuple(joined)

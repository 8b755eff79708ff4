"""A pattern in the words that the text uses most for it, as in `have suffered from ___`."""

from collections import Counter
from collections.abc import Sequence

import numpy as np

from patternlearn.arrays import Ints, run_starts
from patternlearn.corpus.spans import Spans
from patternlearn.patterns.language import LIST, Element, Pattern
from patternlearn.patterns.lists import with_list_as_context
from patternlearn.patterns.matcher import Matcher
from patternlearn.patterns.occurrences import LEFT, RIGHT

BLANK = "___"

_MATCHES_READ, _ALTERNATIVES_NAMED = 60, 3
_FORMS = {
    **dict.fromkeys(("lemma", "only_lemma", "word"), "{}"),
    "head": BLANK + " {}",
    **dict.fromkeys(("suffix", "ending"), BLANK + "{}"),
    "prefix": "{}" + BLANK,
    **dict.fromkeys(("label", "layer"), "[‹{}›]"),
}
_PLAIN_LAYERS = ("phrase", "noun_phrase", "name", "rare")


def commonest_wording(matcher: Matcher, pattern: Pattern, spans: Spans) -> str:
    """Of these matches. Empty if there are none."""
    spans, pattern = spans[:: len(spans) // _MATCHES_READ + 1], with_list_as_context(pattern, matcher.corpus.language)
    sides = {LEFT: (pattern.left[::-1], spans.start), RIGHT: (pattern.right, spans.end)}
    left, right = (
        _read(matcher, context, places, side, not pattern.strict) for side, (context, places) in sides.items()
    )
    blank = " ".join(map(_blank, pattern.target))
    wordings = Counter(
        " ".join(filter(None, [*reversed(before), blank, *after])) for before, after in zip(left, right, strict=True)
    )
    return wordings.most_common(1)[0][0] if wordings else ""


def _read(matcher: Matcher, context: Sequence[Element], places: Ints, side: int, skips: bool) -> list[list[str]]:
    """For each place, the words of each element on the shortest way through a context."""
    read: list[list[str]] = [[] for _ in places]
    origins = np.arange(len(places))
    for number, part in enumerate(context, 1):
        rows, beyond = matcher.step(part, places, side, skips=skips)
        going_on = np.flatnonzero(matcher.leads_on(context[number:], beyond, side, skips=skips))
        going_on = going_on[np.lexsort((side * beyond[going_on], rows[going_on]))]
        nearest = going_on[run_starts(rows[going_on])]
        origins, edges, places = origins[rows[nearest]], places[rows[nearest]], beyond[nearest]
        stretches = Spans(np.minimum(edges, places), np.maximum(edges, places))
        has_words = stretches.end > stretches.start
        for origin, words in zip(origins[has_words], matcher.corpus.spellings(stretches[has_words]), strict=True):
            read[origin].append(_stand_in(part) or words)
    return read


def _stand_in(part: Element) -> str:
    """For an element that stands for many different words. Their commonest would mislead."""
    kinds = dict(reversed(list(part.all_constraints())))
    if part.is_a_negation or not kinds:
        return "…"
    if kinds.keys() & {"lemma", "only_lemma", "word"} and part.repeat != LIST:
        return ""
    name = next((kinds[kind] for kind in ("label", "layer") if kind in kinds), "")
    return name and f"‹{name.replace('_', ' ')}›"


def _blank(part: Element) -> str:
    """An element of the target, with the first few of its alternatives."""
    said: dict[str, list[str]] = {}
    for kind, value in part._replace(exclusions=()).all_constraints():
        if not (kind == "layer" and value in _PLAIN_LAYERS):
            said.setdefault(kind, []).append(value)
    for name, form in _FORMS.items():
        if values := said.get(name):
            return form.format("/".join(values[:_ALTERNATIVES_NAMED]) + "/…" * (len(values) > _ALTERNATIVES_NAMED))
    return BLANK

"""Why a pattern does not match."""

from dataclasses import replace

from patternlearn.corpus.spans import Spans
from patternlearn.patterns.language import Pattern
from patternlearn.patterns.matcher import Matcher

_NAMED = 4


def why_no_match(matcher: Matcher, pattern: Pattern) -> str:
    """Grow the pattern outwards from its target, and name the first element that leaves nothing."""
    grown = replace(pattern, left=(), right=())
    if not len(spans := matcher.match(grown)):
        return f"Nothing in the sentence fits the target {replace(grown, strict=False)}."
    steps = [("before", part) for part in reversed(pattern.left)] + [("after", part) for part in pattern.right]
    for side, part in steps:
        longer = (
            replace(grown, left=(part, *grown.left)) if side == "before" else replace(grown, right=(*grown.right, part))
        )
        if not len(remaining := matcher.match(longer)):
            return f"{grown} matches {_named(matcher, spans)}, but {part} does not stand {side} that."
        grown, spans = longer, remaining
    return ""


def _named(matcher: Matcher, spans: Spans) -> str:
    return ", ".join(f"“{text}”" for text in matcher.corpus.spellings(spans[:_NAMED])) + ", …" * (len(spans) > _NAMED)

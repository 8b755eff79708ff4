"""Patterns that releases up to 0.3 stored, as today's language says the same."""

import re
from contextlib import suppress
from functools import lru_cache

from patternlearn.corpus.layers import NUMBER_RUN
from patternlearn.errors import InputError
from patternlearn.patterns.language import Constraint, Pattern
from patternlearn.patterns.parser import parse_pattern

_NEW_MARK = re.compile(r'("(?:[^"\\]|\\.)+"|<(?:[^>\\]|\\.)+>|\\.)|[|(){!/]', re.DOTALL)


def todays_text(text: str) -> str:
    """The marks of groups, negation, counts and regular expressions were plain text then."""
    escaped = _NEW_MARK.sub(lambda found: found[1] or f"\\{found[0]}", text)
    with suppress(InputError):
        return str(parse_pattern(escaped))
    return escaped


@lru_cache(maxsize=1 << 12)
def as_read_then(pattern: Pattern) -> Pattern:
    """A bare word was a lemma and no more, and `@number` knew no fractions."""

    def then(constraint: Constraint) -> Constraint:
        if constraint == ("layer", "number"):
            return Constraint("layer", NUMBER_RUN)
        return constraint._replace(kind="only_lemma") if constraint.kind == "lemma" else constraint

    return pattern.mapped(then)

"""Text to patterns."""

import re
from functools import lru_cache
from typing import cast

from patternlearn.errors import InputError
from patternlearn.patterns.language import (
    SENTENCE_END,
    SENTENCE_START,
    SPECIAL,
    STRICT,
    Constraint,
    Element,
    Kind,
    Pattern,
)

MAX_PATTERN_CHARACTERS = 2000

_BARE = rf"(?:[^{SPECIAL}]|\\.)+"
_CONSTRAINT = re.compile(
    rf""" "(?P<word>(?:[^"\\]|\\.)+)" | <(?P<label>(?:[^>\\]|\\.)+)> | @(?P<layer>{_BARE}) | :(?P<pos>{_BARE})
    | tag:(?P<tag>{_BARE}) | shape:(?P<shape>{_BARE}) | prefix:(?P<prefix>{_BARE}) | suffix:(?P<suffix>{_BARE})
    | head:(?P<head>{_BARE}) | (?P<lemma>{_BARE})""",
    re.VERBOSE | re.DOTALL,
)


class PatternError(InputError):
    def __init__(self, text: str, position: int, problem: str) -> None:
        super().__init__(f"In the pattern {text!r}, at character {position + 1}: {problem}")
        self.position = position
        self.problem = problem


@lru_cache(maxsize=1 << 14)
def parse_pattern(text: str) -> Pattern:
    if len(text) > MAX_PATTERN_CHARACTERS:
        raise InputError(f"A pattern may have at most {MAX_PATTERN_CHARACTERS} characters. Shorten it.")
    return _Parser(text).pattern()


class _Parser:
    def __init__(self, text: str) -> None:
        self.text = text
        self.position = 0

    def pattern(self) -> Pattern:
        strict = self.take(rf"\s*{STRICT}")
        left = [SENTENCE_START] * self.take(r"\s*\^") + self.elements()
        if not self.take(r"\[X(?=[\s:@\]])"):
            raise self.error("expected the target, such as [X] or [X:noun].")
        target = self.elements() or [Element()]
        if not any(part.takes_room for part in target):
            raise self.error("the target needs an element that is not optional.")
        if not self.take(r"\]"):
            raise self.error("expected ] to close the target.")
        right = self.elements() + [SENTENCE_END] * self.take(r"\$\s*")
        if self.position < len(self.text):
            raise self.error("expected a word or the end. A pattern has one target; ^ comes first and $ last.")
        return Pattern(tuple(left), tuple(target), tuple(right), strict)

    def elements(self) -> list[Element]:
        found = []
        while self.take(r"\s*") and not self.at(r"[\[\]^$]|\Z"):
            constraints = [] if self.take(r"\*") else [self.constraint()]
            while constraints and self.take("&"):
                constraints.append(self.constraint())
            if self.at(r"\+") and any(kind in ("label", "layer") for kind, _ in constraints):
                raise self.error("+ repeats tokens, not labels or layers.")
            found.append(Element(tuple(constraints), "+" if self.take(r"\+") else "?" if self.take(r"\?") else ""))
            if not self.at(r"[\s\[\]]|\Z"):
                raise self.error("expected a space. Write a backslash before a mark that is meant as text.")
        return found

    def constraint(self) -> Constraint:
        found = _CONSTRAINT.match(self.text, self.position)
        if found is None or found.lastgroup is None:
            raise self.error('expected a word, "a quoted word", :tag, <Label> or @layer.')
        kind = cast(Kind, found.lastgroup)
        value = re.sub(r"\\(.)", r"\1", found[kind], flags=re.DOTALL)
        self.position = found.end()
        return Constraint("tag" if kind == "pos" and value.isupper() else kind, value)

    def at(self, expression: str) -> re.Match[str] | None:
        return re.compile(expression).match(self.text, self.position)

    def take(self, expression: str) -> bool:
        if found := self.at(expression):
            self.position = found.end()
        return found is not None

    def error(self, problem: str) -> PatternError:
        return PatternError(self.text, self.position, problem)

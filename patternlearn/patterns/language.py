"""Patterns as data, and how they print. docs/patterns.md is the reference."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Literal, NamedTuple

Kind = Literal["word", "lemma", "pos", "tag", "shape", "prefix", "suffix", "head", "layer", "label", "edge"]

Rename = Callable[[str], str | None]
"""From a label's name to its new one, or to None if it is deleted."""

SPECIAL = r'\s\[\]<>"&^$:@*+?\\'
"""Characters that need a backslash in a bare word, as the inside of a character class."""


class Constraint(NamedTuple):
    kind: Kind
    value: str

    def __str__(self) -> str:
        bare = re.sub(f"[{SPECIAL}]", r"\\\g<0>", self.value)
        match self.kind:
            case "word":
                return '"' + re.sub(r'["\\]', r"\\\g<0>", self.value) + '"'
            case "label":
                return "<" + re.sub(r"[>\\]", r"\\\g<0>", self.value) + ">"
            case "lemma":
                return bare
            case "edge":
                return self.value
            case "layer":
                return f"@{bare}"
            case "pos":
                return f":{bare}"
            case "tag" if self.value.isalpha() and self.value.isupper():
                return f":{bare}"
            case _:
                return f"{self.kind}:{bare}"


class Element(NamedTuple):
    """Constraints that all hold on one span. With none, it is any one token."""

    constraints: tuple[Constraint, ...] = ()
    repeat: Literal["", "+", "?"] = ""
    """`+` stands for a whole run of such tokens, and `?` makes it optional."""

    def __str__(self) -> str:
        return ("&".join(map(str, self.constraints)) or "*") + self.repeat

    @property
    def takes_room(self) -> bool:
        """Whether every match of it holds a token."""
        return not self.is_edge and self.repeat != "?"

    @property
    def is_edge(self) -> bool:
        return any(constraint.kind == "edge" for constraint in self.constraints)


def element(kind: Kind, value: str) -> Element:
    return Element((Constraint(kind, value),))


SENTENCE_START, SENTENCE_END = element("edge", "^"), element("edge", "$")
STRICT = "strict:"


@dataclass(frozen=True)
class Pattern:
    left: tuple[Element, ...]
    target: tuple[Element, ...]
    right: tuple[Element, ...]
    strict: bool = False
    """Whether articles and quotation marks count. Otherwise the context steps over them."""

    def __str__(self) -> str:
        return self.text

    @cached_property
    def text(self) -> str:
        inside = " ".join(map(str, self.target))
        is_one_tag = len(self.target) == 1 and inside.startswith(":")
        target = "[X]" if inside == "*" else f"[X{inside}]" if is_one_tag else f"[X {inside}]"
        return " ".join([STRICT] * self.strict + [*map(str, self.left), target, *map(str, self.right)])

    @property
    def elements(self) -> tuple[Element, ...]:
        return (*self.left, *self.target, *self.right)

    @cached_property
    def layers(self) -> frozenset[str]:
        return frozenset(value for part in self.elements for kind, value in part.constraints if kind == "layer")

    @cached_property
    def labels(self) -> frozenset[str]:
        """The labels that it depends on."""
        return frozenset(value for part in self.elements for kind, value in part.constraints if kind == "label")

    def relabelled(self, rename: Rename) -> "Pattern | None":
        """With new names for its labels, or None if one of them has none."""
        if not all(map(rename, self.labels)):
            return None

        def renamed(part: Element) -> Element:
            constraints = (
                c._replace(value=rename(c.value) or "") if c.kind == "label" else c for c in part.constraints
            )
            return part._replace(constraints=tuple(constraints))

        left, target, right = (tuple(map(renamed, side)) for side in (self.left, self.target, self.right))
        return Pattern(left, target, right, self.strict)

    def shortenings(self) -> Iterator["Pattern"]:
        """Itself, and every pattern that has only an inner part of its context."""
        for first in range(len(self.left) + 1):
            for last in range(len(self.right) + 1):
                yield Pattern(self.left[first:], self.target, self.right[:last], self.strict)

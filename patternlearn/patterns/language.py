"""Patterns as data, and how they print. docs/patterns.md is the reference."""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Literal, NamedTuple

Kind = Literal[
    "word",
    "lemma",
    "only_lemma",
    "pos",
    "tag",
    "shape",
    "prefix",
    "suffix",
    "head",
    "ending",
    "regex",
    "layer",
    "label",
    "edge",
]
"""A `lemma` is a bare word, which also matches as it is written."""

Rename = Callable[[str], str | None]
"""From a label's name to its new one, or to None if it is deleted."""

SPECIAL = r'\s\[\]<>"&^$:@*+?\\|()'
"""Characters that need a backslash in a bare word, as the inside of a character class."""

KEYWORDS: dict[Kind, str] = {
    "only_lemma": "lemma",
    "tag": "tag",
    "shape": "shape",
    "prefix": "prefix",
    "suffix": "suffix",
    "head": "head",
    "ending": "ending",
}
STRICT = "strict:"

_NEEDS_A_BACKSLASH = re.compile(rf"[{SPECIAL}]|^[!/]|\{{(?=[\d,])")


def _escaped(value: str) -> str:
    return _NEEDS_A_BACKSLASH.sub(r"\\\g<0>", value)


class Constraint(NamedTuple):
    kind: Kind
    value: str

    def __str__(self) -> str:
        match self.kind:
            case "word":
                return '"' + re.sub(r'["\\]', r"\\\g<0>", self.value) + '"'
            case "label":
                return "<" + re.sub(r"[>\\]", r"\\\g<0>", self.value) + ">"
            case "lemma":
                return _escaped(self.value)
            case "edge":
                return self.value
            case "regex":
                return f"/{self.value}/"
            case "layer":
                return f"@{_escaped(self.value)}"
            case "pos":
                return f":{_escaped(self.value)}"
            case "tag" if self.value.isalpha() and self.value.isupper():
                return f":{self.value}"
            case _:
                return f"{KEYWORDS[self.kind]}:{_escaped(self.value)}"


class Repeat(NamedTuple):
    least: int = 1
    most: int = 1
    kind: Literal["count", "run", "list"] = "count"


ONCE, OPTIONAL = Repeat(), Repeat(0, 1)
RUN = Repeat(kind="run")
"""A whole run of such tokens."""
LIST = Repeat(most=20, kind="list")
"""Such spans, joined by commas and conjunctions."""

Group = tuple[tuple["Element", ...], ...]
"""Alternatives, each of them a sequence."""


class Element(NamedTuple):
    """Conditions that all hold on one span. With none, it is any one token."""

    constraints: tuple[Constraint, ...] = ()
    repeat: Repeat = ONCE
    groups: tuple[Group, ...] = ()
    exclusions: tuple["Element", ...] = ()
    """The span is none of these, and lies inside none."""

    def __str__(self) -> str:
        return self._text(is_in_group=False)

    def _text(self, *, is_in_group: bool) -> str:
        if self.repeat == LIST:
            member = self.once._text(is_in_group=True)
            return f"list{member}" if self.is_a_group and member.startswith("(") else f"list({member})"
        needs_brackets = is_in_group or self.repeat != ONCE or not self.is_a_group
        parts = [*map(str, self.constraints), *(_group_text(group, needs_brackets) for group in self.groups)]
        parts += [f"!{excluded._negated_text()}" for excluded in self.exclusions]
        marks = {ONCE: "", OPTIONAL: "?", RUN: "+"}
        return ("&".join(parts) or "*") + marks.get(self.repeat, f"{{{self.repeat.least},{self.repeat.most}}}")

    def _negated_text(self) -> str:
        is_one_part = len(self.constraints) + len(self.groups) == 1 and not self.exclusions and self.repeat == ONCE
        text = self._text(is_in_group=True)
        return text if is_one_part else f"({text})"

    @property
    def once(self) -> "Element":
        return self._replace(repeat=ONCE)

    @property
    def is_a_group(self) -> bool:
        """Whether it is one group and no more, however often that repeats."""
        return len(self.groups) == 1 and not self.constraints and not self.exclusions

    @property
    def is_a_negation(self) -> bool:
        return bool(self.exclusions) and not self.constraints and not self.groups

    @property
    def is_edge(self) -> bool:
        return any(constraint.kind == "edge" for constraint in self.constraints)

    @property
    def takes_room(self) -> bool:
        """Whether every match of it holds a token."""
        if self.is_edge or not self.repeat.least:
            return False
        return not self.is_a_group or all(any(part.takes_room for part in option) for option in self.groups[0])

    @property
    def is_one_token(self) -> bool:
        """Whether the token alone decides, and not the layers, the labels or its neighbours."""
        if self.repeat != ONCE or any(kind in ("label", "layer", "edge") for kind, _ in self.constraints):
            return False
        options = [option for group in self.groups for option in group]
        return all(len(option) == 1 for option in options) and all(part.is_one_token for part in self.inner)

    @property
    def inner(self) -> list["Element"]:
        return [*(part for group in self.groups for option in group for part in option), *self.exclusions]

    @property
    def size(self) -> int:
        """How many elements it stands for when its repeats are written out."""
        return self.repeat.most * max(sum(part.size for part in self.inner), 1)

    def all_constraints(self) -> Iterator[Constraint]:
        yield from self.constraints
        for part in self.inner:
            yield from part.all_constraints()

    def mapped(self, change: Callable[[Constraint], Constraint]) -> "Element":
        groups = tuple(
            tuple(tuple(part.mapped(change) for part in option) for option in group) for group in self.groups
        )
        exclusions = tuple(part.mapped(change) for part in self.exclusions)
        return Element(tuple(map(change, self.constraints)), self.repeat, groups, exclusions)


def _group_text(group: Group, needs_brackets: bool) -> str:
    lone = [option[0] for option in group if len(option) == 1 and option[0].repeat == ONCE]
    if len(lone) == len(group) > 1 and not any(part.groups or part.is_edge for part in lone):
        kinds = {
            part.constraints[0].kind if part == Element(part.constraints[:1]) != Element() else None for part in lone
        }
        if len(kinds) == 1 and (kind := kinds.pop()) in KEYWORDS and kind != "tag":
            return f"{KEYWORDS[kind]}:({'|'.join(_escaped(part.constraints[0].value) for part in lone)})"
        if not needs_brackets:
            return "|".join(map(str, lone))
    return "(" + "|".join(" ".join(part._text(is_in_group=True) for part in option) for option in group) + ")"


def element(kind: Kind, value: str) -> Element:
    return Element((Constraint(kind, value),))


def any_of(options: Iterable[Element]) -> Element:
    """Alternatives among alternatives become one group."""
    first, *others = options
    if not others:
        return first
    groups = (part.groups[0] if part.is_a_group and part.repeat == ONCE else ((part,),) for part in (first, *others))
    return Element(groups=(tuple(option for group in groups for option in group),))


def all_of(parts: Iterable[Element]) -> Element:
    """Of elements that do not repeat."""
    parts = list(parts)
    return Element(
        tuple(constraint for part in parts for constraint in part.constraints),
        groups=tuple(group for part in parts for group in part.groups),
        exclusions=tuple(excluded for part in parts for excluded in part.exclusions),
    )


SENTENCE_START, SENTENCE_END = element("edge", "^"), element("edge", "$")


def printed(contexts: Sequence[Sequence[Element]], targets: Mapping[str, Sequence[Element]], *, strict: bool) -> str:
    """The targets, by name, stand between the contexts."""
    has_groups = any(part.groups for side in (*contexts, *targets.values()) for part in side)
    # A mark that stands alone reads as text without its backslash. So does a bracket, if no group is about.
    plain = ["!", "/"] if has_groups else ["!", "/", "(", ")"]

    def texts(side: Sequence[Element]) -> list[str]:
        return [text[1:] if text[0] == "\\" and text[1:] in plain else text for text in map(str, side)]

    words = [STRICT] * strict + texts(contexts[0])
    for (name, target), after in zip(targets.items(), contexts[1:], strict=True):
        inside = " ".join(texts(target))
        is_one_tag = len(target) == 1 and inside.startswith(":")
        words.append(f"[{name}]" if inside == "*" else f"[{name}{inside}]" if is_one_tag else f"[{name} {inside}]")
        words += texts(after)
    return " ".join(words)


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
        return printed([self.left, self.right], {"X": self.target}, strict=self.strict)

    @property
    def elements(self) -> tuple[Element, ...]:
        return (*self.left, *self.target, *self.right)

    @property
    def takes_any_word(self) -> bool:
        """Whether its target is one token of which it says at most what that is not."""
        return len(self.target) == 1 and self.target[0]._replace(exclusions=()) == Element()

    @cached_property
    def builds_on_labels(self) -> bool:
        """Whether its target takes in a span that is labelled already."""
        return bool(Pattern((), self.target, ()).labels)

    @cached_property
    def is_particular(self) -> bool:
        """Whether its target names numbers, units, words or labels, and so asks for common words if it matches any."""
        constraints = (constraint for part in self.target for constraint in part.all_constraints())
        return any(
            kind in ("word", "lemma", "label") or (kind == "layer" and value in ("number", "amount", "unit", "date"))
            for kind, value in constraints
        )

    def values(self, kind: Kind) -> frozenset[str]:
        return values_in(self.elements, kind)

    @cached_property
    def layers(self) -> frozenset[str]:
        return self.values("layer")

    @cached_property
    def labels(self) -> frozenset[str]:
        """The labels that it depends on."""
        return self.values("label")

    def mapped(self, change: Callable[[Constraint], Constraint]) -> "Pattern":
        left, target, right = (
            tuple(part.mapped(change) for part in side) for side in (self.left, self.target, self.right)
        )
        return replace(self, left=left, target=target, right=right)

    def relabelled(self, rename: Rename) -> "Pattern | None":
        """With new names for its labels, or None if one of them has none."""
        if not all(map(rename, self.labels)):
            return None
        return self.mapped(lambda old: old._replace(value=rename(old.value) or "") if old.kind == "label" else old)

    def shortenings(self) -> Iterator["Pattern"]:
        """Itself, and every pattern that has only an inner part of its context."""
        for first in range(len(self.left) + 1):
            for last in range(len(self.right) + 1):
                yield Pattern(self.left[first:], self.target, self.right[:last], self.strict)


def values_in(elements: tuple[Element, ...], kind: Kind) -> frozenset[str]:
    """The values that their constraints of one kind name."""
    constraints = (constraint for part in elements for constraint in part.all_constraints())
    return frozenset(constraint.value for constraint in constraints if constraint.kind == kind)

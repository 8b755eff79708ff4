"""A relation, with all that has been decided about it. One with a single end is a role."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Literal, NamedTuple, Self

from patternlearn.corpus.marks import LinkPlace
from patternlearn.errors import InputError
from patternlearn.language.roles import BUILT_IN_ROLES, role_patterns
from patternlearn.patterns.items import UNKNOWN_PRECISION, Evidence, Item, link_content
from patternlearn.patterns.language import Rename
from patternlearn.patterns.link_language import ANY_LABEL, LinkPattern, Signature, relabelled_signature
from patternlearn.patterns.parser import parse_link_pattern

LinkOrigin = Literal["built-in", "seed", "person", "auto"]
BUILT_IN_PRECISION = 0.9
"""Nothing in a project has measured it."""


class AcceptedLinkPattern(NamedTuple):
    key: str
    label: str
    """Its relation's key and name."""
    pattern: LinkPattern
    round: int = 0
    score: float = 1.0
    source: LinkOrigin = "person"
    precision: float = 1.0

    @property
    def is_guess(self) -> bool:
        return self.source == "auto"

    @property
    def item(self) -> Item:
        evidence = Evidence(relation=self.key, precision=self.precision)
        return Item("link-pattern", self.label, str(self.pattern), str(self.pattern), self.score, evidence)


class AnsweredLink(NamedTuple):
    key: str
    label: str
    """Its relation's key and name."""
    place: LinkPlace
    text: str
    signature: Signature
    is_right: bool
    round: int = 0
    source: LinkOrigin = "person"

    @property
    def is_guess(self) -> bool:
        return False

    @property
    def item(self) -> Item:
        evidence = Evidence(relation=self.key, signature=list(self.signature))
        return Item("link", self.label, link_content(self.place), self.text, 1.0, evidence)


@dataclass(frozen=True)
class Relation:
    """Never changed: each method returns the next one."""

    key: str
    """What events call it. It outlives its names."""
    name: str
    signatures: tuple[Signature, ...]
    """The labels that its links can join."""
    pairs: tuple[tuple[str, ...], ...] = ()
    """The keys of terms that a person gave as examples. That two of them share a sentence is a hint, and no link."""
    answers: Mapping[LinkPlace, AnsweredLink] = field(default_factory=dict)
    own_patterns: Mapping[LinkPattern, AcceptedLinkPattern] = field(default_factory=dict)
    rejected_patterns: frozenset[LinkPattern] = frozenset()
    excludes: frozenset[str] = frozenset()
    """The keys of the relations that never join the same spans."""
    taught: frozenset[int] = frozenset()
    """The positions of the documents whose gold links `induce` has read."""
    gold_name: str = ""
    """What files call it, if that is not its name any more."""
    built_in: str = ""
    """The language whose patterns it has from the start."""

    @property
    def ends(self) -> int:
        return len(self.signatures[0])

    @property
    def labels(self) -> set[str]:
        """All that its ends and its patterns name."""
        named = {label for signature in self.signatures for label in signature}
        return named.union(*(pattern.labels for pattern in self.own_patterns)) - {ANY_LABEL}

    @property
    def is_built_in(self) -> bool:
        return self.key in BUILT_IN_ROLES

    @cached_property
    def patterns(self) -> dict[LinkPattern, AcceptedLinkPattern]:
        given = map(parse_link_pattern, role_patterns(self.built_in)[self.key] if self.built_in else ())
        built_in = {
            pattern: AcceptedLinkPattern(self.key, self.name, pattern, source="built-in", precision=BUILT_IN_PRECISION)
            for pattern in given
            if pattern not in self.rejected_patterns
        }
        return built_in | dict(self.own_patterns)

    @property
    def accepted(self) -> list[AcceptedLinkPattern | AnsweredLink]:
        return [*self.patterns.values(), *(answer for answer in self.answers.values() if answer.is_right)]

    def patterns_in_force(self, threshold: float) -> list[AcceptedLinkPattern]:
        return [known for known in self.patterns.values() if not known.is_guess or known.precision >= threshold]

    def check_ends(self, given: int) -> None:
        if given != self.ends:
            has = "is a role, with the one end [X]" if self.ends == 1 else "has two ends, [X] and [Y]"
            raise InputError(f"{self.name} {has}, and this has {given}. Correct it, or name another relation.")

    def can_meet(self, other: "Relation") -> bool:
        """Whether both can join the same spans, in either order."""
        return self.ends == other.ends and any(
            _agree(own, theirs) or _agree(own, theirs[::-1]) for own in self.signatures for theirs in other.signatures
        )

    def is_called(self, name: str) -> bool:
        """In a file, which may write a space as an underscore."""
        return _plain(name) in map(_plain, filter(None, [self.name, self.gold_name]))

    def signatures_of(self, pattern: LinkPattern) -> tuple[Signature, ...]:
        """A target that names no label stands for those of the relation."""
        agreeing = tuple(known for known in self.signatures if _agree(known, pattern.signature))
        return agreeing if agreeing and ANY_LABEL in pattern.signature else (pattern.signature,)

    def known(self, item: Item) -> AcceptedLinkPattern | AnsweredLink | None:
        """The item, if it is accepted."""
        if item.kind == "link-pattern":
            return self.patterns.get(parse_link_pattern(item.content))
        answer = self.answers.get(item.link)
        return answer if answer and answer.is_right else None

    def verdict(self, item: Item) -> str | None:
        if known := self.known(item):
            return None if known.is_guess and item.evidence.get("reviews_a_guess") else "accept"
        is_rejected = item.link in self.answers if item.kind == "link" else self._has_rejected(item)
        return "reject" if is_rejected else None

    def _has_rejected(self, item: Item) -> bool:
        return parse_link_pattern(item.content) in self.rejected_patterns

    def decided(self, item: Item, outcome: str, source: LinkOrigin, round: int) -> Self:
        """After a verdict, or after `withdraw`, which forgets a guess. A guess never overrules a person."""
        if item.kind == "link":
            signature, is_right = tuple(item.evidence["signature"]), outcome == "accept"
            answer = AnsweredLink(self.key, self.name, item.link, item.text, signature, is_right, round, source)
            answered = replace(self, answers={**self.answers, item.link: answer})
            return answered.with_signatures([signature] if is_right else [])
        pattern = parse_link_pattern(item.content)
        known = self.patterns.get(pattern)
        if (source == "auto" or outcome == "withdraw") and (self._has_rejected(item) or (known and not known.is_guess)):
            return self
        others = {other: accepted for other, accepted in self.own_patterns.items() if other != pattern}
        if outcome != "accept":
            rejected = self.rejected_patterns.union([] if outcome == "withdraw" else [pattern])
            return replace(self, own_patterns=others, rejected_patterns=rejected)
        if self.built_in and str(pattern) in role_patterns(self.built_in)[self.key]:
            return replace(self, rejected_patterns=self.rejected_patterns - {pattern})
        about = known.round if known else round, item.score, source, item.evidence.get("precision", UNKNOWN_PRECISION)
        patterns = {**self.own_patterns, pattern: AcceptedLinkPattern(self.key, self.name, pattern, *about)}
        accepted = replace(self, own_patterns=patterns, rejected_patterns=self.rejected_patterns - {pattern})
        return accepted.with_signatures(self.signatures_of(pattern))

    def with_signatures(self, signatures: Iterable[Signature]) -> Self:
        if (ANY_LABEL,) * self.ends in self.signatures:
            return self
        return replace(self, signatures=tuple(dict.fromkeys([*self.signatures, *signatures])))

    def named(self, name: str) -> Self:
        return replace(
            self,
            name=name,
            gold_name=self.gold_name or self.name,
            answers={place: answer._replace(label=name) for place, answer in self.answers.items()},
            own_patterns={pattern: known._replace(label=name) for pattern, known in self.own_patterns.items()},
        )

    def relabelled(self, rename: Rename) -> Self | None:
        """With new names for the labels. What needs a deleted one goes, and so does a relation without ends."""
        signatures = dict.fromkeys(filter(None, (relabelled_signature(each, rename) for each in self.signatures)))
        answers = {
            place: answer._replace(signature=signature)
            for place, answer in self.answers.items()
            if (signature := relabelled_signature(answer.signature, rename))
        }
        patterns = {
            pattern: known._replace(pattern=pattern)
            for known in self.own_patterns.values()
            if (pattern := known.pattern.relabelled(rename))
        }
        rejected = frozenset(filter(None, (pattern.relabelled(rename) for pattern in self.rejected_patterns)))
        changed = replace(self, signatures=tuple(signatures), answers=answers, own_patterns=patterns)
        return replace(changed, rejected_patterns=rejected.difference(patterns)) if signatures else None


def _plain(name: str) -> str:
    return name.casefold().replace("_", " ")


def _agree(one: Signature, other: Signature) -> bool:
    return all(ANY_LABEL in labels or labels[0] == labels[1] for labels in zip(one, other, strict=True))


def built_in_roles(language: str) -> dict[str, Relation]:
    return {role: Relation(role, role, ((ANY_LABEL,),), built_in=language) for role in BUILT_IN_ROLES}

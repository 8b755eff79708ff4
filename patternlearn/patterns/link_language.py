"""A relation's patterns: the same language, with a target for each end."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property

from patternlearn.patterns.language import Constraint, Element, Rename, Repeat, element, printed, values_in

ANY_LABEL = "*"
"""In a relation's pattern, `<*>` is a span of any label."""
ANY_SPAN = element("label", ANY_LABEL)
END_NAMES = ("X", "Y")

Elements = tuple[Element, ...]
Signature = tuple[str, ...]
"""The label of each of a link's ends."""


@dataclass(frozen=True)
class LinkPattern:
    contexts: tuple[Elements, ...]
    """Before, between and after the targets."""
    targets: tuple[Elements, ...]
    """In the order of the text. Each stands for a whole span that has a label."""
    is_reversed: bool = False
    """Whether the relation's second end comes first."""
    strict: bool = False

    def __str__(self) -> str:
        return self.text

    @cached_property
    def text(self) -> str:
        names = END_NAMES[::-1] if self.is_reversed else END_NAMES
        return printed(self.contexts, dict(zip(names, self.targets, strict=False)), strict=self.strict)

    @property
    def elements(self) -> Elements:
        return tuple(part for side in (*self.contexts, *self.targets) for part in side)

    @cached_property
    def layers(self) -> frozenset[str]:
        return values_in(self.elements, "layer")

    @cached_property
    def labels(self) -> frozenset[str]:
        return values_in(self.elements, "label") - {ANY_LABEL}

    @cached_property
    def signature(self) -> Signature:
        """The label that each end's target names, in the relation's order."""
        named = [
            next((value for part in target for kind, value in part.constraints if kind == "label"), ANY_LABEL)
            for target in self.targets
        ]
        return tuple(named[::-1] if self.is_reversed else named)

    def mapped(self, change: Callable[[Constraint], Constraint]) -> "LinkPattern":
        contexts, targets = (
            tuple(tuple(part.mapped(change) for part in side) for side in sides)
            for sides in (self.contexts, self.targets)
        )
        return replace(self, contexts=contexts, targets=targets)

    def relabelled(self, rename: Rename) -> "LinkPattern | None":
        """With new names for its labels, or None if one of them has none."""
        names = {Constraint("label", label): rename(label) for label in self.labels}
        if not all(names.values()):
            return None
        return self.mapped(lambda old: old._replace(value=names.get(old) or old.value))


def gap(most: int, least: int = 0) -> Element:
    return Element(repeat=Repeat(least, most))


def relabelled_signature(signature: Signature, rename: Rename) -> Signature | None:
    names = tuple(filter(None, (label if label == ANY_LABEL else rename(label) for label in signature)))
    return names if len(names) == len(signature) else None

"""What each term and pattern was learned from."""

from typing import NamedTuple

from patternlearn.corpus.tokenizer import term_key
from patternlearn.patterns.items import Item
from patternlearn.patterns.parser import parse_pattern
from patternlearn.patterns.rules import Rule, Term
from patternlearn.project.workspace import Workspace

Known = Term | Rule

_BESIDE_THE_CHAIN = 2


class Link(NamedTuple):
    """One step back from an item: what supported it, the oldest first. The chain goes on from that one."""

    known: Known
    supports: list[Known]


class Provenance:
    def __init__(self, space: Workspace) -> None:
        state = space.state()
        self.rules = rules = state.rules
        self._language = space.language
        self.known: list[Known] = [*rules.terms.values(), *rules.patterns.values()]
        # Only the evidence that an item was first accepted on counts, so that nothing ends up supporting itself.
        self._accepted: dict[Item, tuple[int, str, int]] = {}
        self._space = space
        for event in space.log.events:
            for made in event.data["decisions"] if event.kind == "decisions" else []:
                item = state.renamed(Item(made["kind"], made["label"], made["content"], "", 0), event.number)
                if item and made["verdict"] == "accept":
                    self._accepted.setdefault(_identity(item), (event.number, made["id"], made["step"] or event.number))

    def _order(self, known: Known) -> int:
        item = self.rules.terms.get(known.group, known).item if isinstance(known, Term) else known.item
        return 0 if known.source == "seed" else self._accepted.get(_identity(item), (0,))[0]

    def supports(self, known: Known) -> list[Known]:
        """The terms and patterns that its evidence named, of those that are still there; the oldest first."""
        rules = self.rules
        if isinstance(known, Term) and known.group in rules.terms:
            return [rules.terms[known.group]]
        if known.source == "seed" or not (accepted := self._accepted.get(_identity(known.item))):
            return []
        with self._space.transaction() as store:
            evidence = store.evidence(*accepted[1:])
        keys = [term_key(text, self._language) for text, _ in evidence.get("positive", [])] + evidence.get("like", [])
        patterns = [(known.label, parse_pattern(text)) for text, _ in evidence.get("patterns", [])]
        found: list[Known] = [rules.patterns[key] for key in patterns if key in rules.patterns]
        found += [rules.terms[key] for key in dict.fromkeys(keys) if key in rules.terms]
        return sorted((support for support in found if self._order(support) < accepted[0]), key=self._order)

    def chain(self, known: Known) -> list[Link]:
        """From an item back to a seed, or to something that a person added."""
        links = [Link(known, self.supports(known)[: 1 + _BESIDE_THE_CHAIN])]
        while links[-1].supports:
            oldest = links[-1].supports[0]
            links.append(Link(oldest, self.supports(oldest)[: 1 + _BESIDE_THE_CHAIN]))
        return links

    def dependants(self, known: Known) -> tuple[list[Known], list[Known]]:
        """What was learned only through an item: guesses, which go with it, and what a person accepted."""
        gone, kept = {known}, []
        later = [other for other in self.known if other != known and self._order(other) >= self._order(known)]
        for other in sorted(
            later, key=lambda other: (self._order(other), isinstance(other, Term) and bool(other.group))
        ):
            if (supports := self.supports(other)) and gone.issuperset(supports):
                if other.source == "auto" or (isinstance(other, Term) and other.group):
                    gone.add(other)
                else:
                    kept.append(other)
        return [other for other in later if other in gone], kept


def _identity(item: Item) -> Item:
    return Item(item.kind, item.label, item.content, "", 0)

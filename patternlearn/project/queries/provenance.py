"""What each term and pattern was learned from."""

from dataclasses import replace
from typing import NamedTuple

from patternlearn.errors import InputError
from patternlearn.language.tokenizer import term_key
from patternlearn.patterns.items import Evidence, Item
from patternlearn.patterns.parser import parse_pattern
from patternlearn.patterns.relations import AnsweredLink
from patternlearn.patterns.rules import AcceptedPattern, Known, Term
from patternlearn.project.log.state import MadeRuling, State
from patternlearn.project.queries.items import find_item
from patternlearn.project.storage.store import Store

_SUPPORTS_SHOWN = 3


class Ancestry(NamedTuple):
    """One step back from an item: what supported it. The chain goes on from the first of those."""

    known: Known
    supports: list[Known]


class Provenance:
    def __init__(self, state: State, store: Store, language: str) -> None:
        self._state, self._rules, self._store, self._language = state, state.rules, store, language
        # Only the evidence that an item was first accepted on counts, so that nothing ends up supporting itself.
        self._first: dict[tuple[str, str, str], MadeRuling] = {}
        for made in state.rulings:
            if accepted := made.ruling.accepted:
                self._first.setdefault(accepted.identity, made)

    def find(self, wanted: str | Item) -> Known:
        _, item = find_item(self._state, self._store, wanted)
        if known := self._rules.known(item):
            return known
        raise InputError(f"{item.text!r} is not among the rules. Accept it first.")

    def supports(self, known: Known) -> list[Known]:
        """The patterns and then the terms that played a part and are still there, each the oldest first."""
        rules = self._rules
        if isinstance(known, Term) and known.group in rules.terms:
            return [rules.terms[known.group]]
        made = self._first.get(known.item.identity)
        if known.source in ("seed", "sentence") or not made or made.ruling.correction:
            return []
        evidence = self._evidence(made)
        found = (
            self._of_a_relation(known, evidence) if known.item.is_of_a_relation else self._of_a_label(known, evidence)
        )
        earlier = (support for support in found if self._order(support) < made.event.number)
        return sorted(earlier, key=lambda support: (isinstance(support, Term | AnsweredLink), self._order(support)))

    def _of_a_relation(self, known: Known, evidence: Evidence) -> list[Known]:
        """The accepted links that a pattern matched, or the patterns that matched a link."""
        items = [replace(known.item, kind="link", content=content) for content in evidence.get("supports", [])]
        items += [replace(known.item, kind="link-pattern", content=text) for text, _ in evidence.get("patterns", [])]
        return list(filter(None, map(self._rules.known, items)))

    def _of_a_label(self, known: Known, evidence: Evidence) -> list[Known]:
        rules = self._rules
        keys = [term_key(text, self._language) for text, _ in evidence.get("positive", [])] + evidence.get("like", [])
        patterns = [(known.label, parse_pattern(text)) for text, _ in evidence.get("patterns", [])]
        found: list[Known] = [rules.patterns[key] for key in patterns if key in rules.patterns]
        return found + [rules.terms[key] for key in dict.fromkeys(keys) if key in rules.terms]

    def chain(self, known: Known) -> list[Ancestry]:
        """From an item back to a seed, or to something that a person added."""
        chain = [Ancestry(known, self.supports(known)[:_SUPPORTS_SHOWN])]
        while chain[-1].supports:
            first = chain[-1].supports[0]
            chain.append(Ancestry(first, self.supports(first)[:_SUPPORTS_SHOWN]))
        return chain

    def dependants(self, known: Known) -> tuple[list[Known], list[Known]]:
        """What was learned only through an item: guesses, which go with it, and what a person accepted."""
        everything: list[Known] = [*self._rules.all_terms, *self._rules.patterns.values()]
        everything += [each for relation in self._rules.relations.values() for each in relation.accepted]
        later = [other for other in everything if other != known and self._order(other) >= self._order(known)]
        gone, kept = {known}, []
        for other in sorted(later, key=lambda other: (self._order(other), _is_spelling(other))):
            supports = self.supports(other)
            # A term that patterns found owes its score to them, whatever known terms it is like.
            needed = [support for support in supports if isinstance(support, AcceptedPattern)] or supports
            if needed and gone.issuperset(needed):
                if other.is_guess or _is_spelling(other):
                    gone.add(other)
                else:
                    kept.append(other)
        return [other for other in later if other in gone], kept

    def _order(self, known: Known) -> int:
        """The event that first accepted it, or its main term."""
        main = self._rules.main_term(known) if isinstance(known, Term) else known
        made = self._first.get(main.item.identity)
        return made.event.number if made and known.source != "seed" else 0

    def _evidence(self, made: MadeRuling) -> Evidence:
        """Under today's labels. The item may have been shown under another name than it was accepted under."""
        number, item = made.ruling.step or made.event.number, made.ruling.item
        event = self._state.by_number.get(number, made.event)
        names_then = {self._state.names.of(name, event): name for name in event.label_ids}
        then = item.relabelled(names_then.get)
        shown = self._store.candidate(made.shown_id, number) or (then and self._store.candidate(then.id, number))
        today = shown and self._state.today(shown, event)
        return today.evidence if today else Evidence()


def _is_spelling(known: Known) -> bool:
    return isinstance(known, Term) and bool(known.group)

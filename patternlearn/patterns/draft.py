"""How each verdict changes the rules. A guess never overrules a person."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Literal

from patternlearn.language.stored_keys import current_key
from patternlearn.patterns.items import UNKNOWN_PRECISION, Item
from patternlearn.patterns.language import Rename
from patternlearn.patterns.parser import parse_pattern
from patternlearn.patterns.relations import LinkOrigin
from patternlearn.patterns.rules import GUESSED, NO_LABEL, AcceptedPattern, Origin, Rules, Term
from patternlearn.patterns.sightings import Sightings

Verdict = Literal["accept", "reject", "wrong-boundary"]
Outcome = Verdict | Literal["withdraw"]
"""To withdraw a guess is to forget it: it may be proposed again."""


class Draft:
    """Rules that are being changed. It belongs to whoever made it, and only `finished` leaves it."""

    def __init__(self, rules: Rules | None = None) -> None:
        rules = rules or Rules()
        self.labels = list(rules.labels)
        self.terms = dict(rules.terms)
        self.rejected_terms = dict(rules.rejected_terms)
        self.dropped_terms = set(rules.dropped_terms)
        self.patterns = dict(rules.patterns)
        self.rejected_patterns = set(rules.rejected_patterns)
        self.word_lists: dict[str, Sequence[str]] = dict(rules.word_lists)
        self.columns: dict[str, Mapping[str, str]] = dict(rules.columns)
        self.further_terms = dict(rules.further_terms)
        self.sometimes_terms = set(rules.sometimes_terms)
        self.relations = dict(rules.relations)
        self.is_of_version_2 = False
        """Whether to decide as releases up to 0.3 did: a term has one label, and patterns have their old reading."""

    def finished(self) -> Rules:
        return Rules(
            tuple(self.labels),
            dict(self.terms),
            dict(self.rejected_terms),
            frozenset(self.dropped_terms),
            dict(self.patterns),
            frozenset(self.rejected_patterns),
            dict(self.word_lists),
            dict(self.columns),
            dict(self.further_terms),
            frozenset(self.sometimes_terms & self.terms.keys()),
            dict(self.relations),
        )

    def add_labels(self, labels: Iterable[str]) -> None:
        self.labels += [label for label in dict.fromkeys(labels) if label and label not in self.labels]

    def put_term(self, term: Term) -> None:
        """A person's label joins any other that a person gave the term. Anything else takes its place."""
        if self._is_further(term):
            self.further_terms[term.label, term.key] = term
        else:
            if not term.label:
                self._drop_further_labels(term.key)
            self.terms[term.key] = term
        self.rejected_terms.pop((term.label, term.key), None)
        self.dropped_terms.discard(term.key)

    def _is_further(self, term: Term) -> bool:
        known = self.terms.get(term.key)
        if not known or self.is_of_version_2 or known.label == term.label:
            return False
        return all(each.label and not each.is_guess and not each.group for each in (known, term))

    def _further_of(self, key: str) -> list[Term]:
        if not self.further_terms:
            return []
        return [term for label in self.labels if (term := self.further_terms.get((label, key)))]

    def _drop_further_labels(self, key: str) -> None:
        for term in self._further_of(key):
            del self.further_terms[term.label, key]

    def add_seeds(self, seeds: Iterable[Term]) -> None:
        """The spellings of a term that moves to another label go with it."""
        moved = {}
        for seed in seeds:
            if seed.key in self.terms and not self._is_further(seed):
                moved[seed.key] = seed.label
            self.put_term(seed)
        for spelling in [term for term in self.terms.values() if term.group in moved] if moved else []:
            self.put_term(spelling._replace(label=moved[spelling.group]))

    def add_sightings(self, sightings: Iterable[Sightings]) -> None:
        """What a person said of single places. It makes a term of theirs ambiguous, and any other term a guess."""
        for seen in sightings:
            known = self.terms.get(seen.key)
            labels = [
                label for label, _ in seen.counts.most_common() if label and not self._is_refused(label, seen.key)
            ]
            if not known or known.is_guess:
                for label in labels[:1]:
                    self.terms[seen.key] = Term(label, seen.key, seen.text, seen.round, seen.score(label), "sentence")
            elif known.label:
                self.sometimes_terms.update([seen.key] if seen.counts[NO_LABEL] else [])
                for label in labels:
                    if self._is_further(further := Term(label, seen.key, known.text, seen.round, source="person")):
                        self.further_terms.setdefault((label, seen.key), further)

    def decide(self, item: Item, outcome: Outcome, source: Origin = "person", round: int = 1) -> None:
        if item.is_of_a_relation:
            # The action that made it may have been undone.
            if relation := self.relations.get(item.evidence["relation"]):
                origin: LinkOrigin = "person" if source == "sentence" else source
                self.relations[relation.key] = relation.decided(item, outcome, origin, round)
        elif outcome == "withdraw":
            self._withdraw(item)
        elif item.kind == "pattern":
            self._decide_pattern(item, outcome, source, round)
        elif outcome == "accept":
            self.sometimes_terms.update([item.key] if item.evidence.get("sometimes") else [])
            self._accept_term(item, source, round)
        else:
            self._refuse_term(item, outcome)

    def relabelled(self, rename: Rename) -> "Draft":
        """With new names for the labels; one with none is dropped. In a merge, an acceptance beats a rejection."""
        new = Draft(Rules(word_lists=self.word_lists, columns=self.columns))
        new.add_labels(rename(label) or "" for label in self.labels)
        new.dropped_terms, new.sometimes_terms = set(self.dropped_terms), set(self.sometimes_terms)
        new.relations = {key: left for key, old in self.relations.items() if (left := old.relabelled(rename))}
        for (label, key), main in self.rejected_terms.items():
            if name := rename(label):
                new.rejected_terms[name, key] = main
        for term in self.terms.values():
            for each in self._under_labels_left(term, rename):
                if not (each.is_guess and new._is_refused(each.label, each.key)):
                    new.put_term(each)
        for label, pattern in self.rejected_patterns:
            if (name := rename(label)) and (changed := pattern.relabelled(rename)):
                new.rejected_patterns.add((name, changed))
        for accepted in self.patterns.values():
            if (name := rename(accepted.label)) and (changed := accepted.pattern.relabelled(rename)):
                new._put_pattern(accepted._replace(label=name, pattern=changed))
        return new

    def _under_labels_left(self, term: Term, rename: Rename) -> list[Term]:
        """A term under each of its labels' new names. A spelling goes with the first of its term's."""
        others = [term._replace(label=other.label) for other in self._further_of(term.group)]
        left: dict[str, Term] = {}
        for each in [term, *(others or self._further_of(term.key))]:
            if (name := rename(each.label)) is not None:
                left.setdefault(name, each._replace(label=name))
        return list(left.values())[: 1 if term.group else None]

    def _is_refused(self, label: str, key: str) -> bool:
        return (label, key) in self.rejected_terms or key in self.dropped_terms

    def _spellings_of(self, key: str) -> list[Term]:
        return [term for term in self.terms.values() if term.group == key] if key in self.terms else []

    def _accept_term(self, item: Item, source: Origin, round: int) -> None:
        """Its other spellings come with it, unless they have been decided for themselves."""
        label, key, known = item.label, item.key, self.terms.get(item.key)
        if source in GUESSED and (self._is_refused(label, key) or (known and not known.is_guess)):
            return
        if self._is_further(further := Term(label, key, item.text, round, item.score, source)):
            self.put_term(self.further_terms.get((label, key), further))
            return
        spellings = {other: text for other, text in item.spellings.items() if other not in self.terms}
        spellings |= {spelling.key: spelling.text for spelling in self._spellings_of(key)}
        if (label, key) in self.rejected_terms:
            self.rejected_terms = {
                place: main for place, main in self.rejected_terms.items() if place[0] != label or main != key
            }
        term = Term(label, key, item.text, (known and known.round) or round, item.score, source)
        stays_a_seed = known and known.source == "seed" and known.label == label
        if not stays_a_seed:
            self.put_term(term)
        if columns := self.columns.get(current_key(item.evidence.get("spells", ""))):
            self.columns.setdefault(key, columns)
        for other, text in spellings.items():
            if not self._is_refused(label, other):
                self.put_term(term._replace(key=other, text=text, group=key))

    def _refuse_term(self, item: Item, verdict: Verdict) -> None:
        label, key, known = item.label, item.key, self.terms.get(item.key)
        self.further_terms.pop((label, key), None)
        if known and known.label == label and verdict == "reject" and (others := self._further_of(key)):
            self._make_first(others[0])
        elif known and (known.label == label or verdict == "wrong-boundary"):
            self._remove_term(key)
        if verdict == "wrong-boundary":
            self.rejected_terms.pop((label, key), None)
            self.dropped_terms.add(key)
            return
        self.dropped_terms.discard(key)
        self.rejected_terms[label, key] = ""
        for other in item.spellings:
            spelling = self.terms.get(other)
            if spelling and spelling.is_guess and spelling.label == label:
                self._remove_term(other)
            if other not in self.terms:
                self.rejected_terms.setdefault((label, other), key)

    def _make_first(self, further: Term) -> None:
        self.terms[further.key] = self.further_terms.pop((further.label, further.key))
        for spelling in self._spellings_of(further.key):
            self.terms[spelling.key] = spelling._replace(label=further.label)

    def _remove_term(self, key: str) -> None:
        self._drop_further_labels(key)
        self.sometimes_terms.discard(key)
        for spelling in self._spellings_of(key):
            del self.terms[spelling.key]
        del self.terms[key]

    def _withdraw(self, item: Item) -> None:
        if item.kind == "pattern":
            key = item.label, parse_pattern(item.content)
            if key in self.patterns and self.patterns[key].is_guess:
                del self.patterns[key]
        elif (term := self.terms.get(item.key)) and term.label == item.label and (term.is_guess or term.group):
            self._remove_term(term.key)

    def _decide_pattern(self, item: Item, verdict: Verdict, source: Origin, round: int) -> None:
        key = item.label, parse_pattern(item.content)
        if verdict == "accept":
            first_round = self.patterns[key].round if key in self.patterns else round
            precision = item.evidence.get("precision", UNKNOWN_PRECISION)
            is_from_weights = source == "auto" and item.evidence.get("from_weights", False)
            flags = is_from_weights, self.is_of_version_2
            self._put_pattern(AcceptedPattern(*key, first_round, item.score, source, precision, *flags))
        else:
            self.patterns.pop(key, None)
            self.rejected_patterns.add(key)

    def _put_pattern(self, accepted: AcceptedPattern) -> None:
        key = accepted.label, accepted.pattern
        is_decided = key in self.rejected_patterns or (key in self.patterns and not self.patterns[key].is_guess)
        if not (accepted.is_guess and is_decided):
            self.rejected_patterns.discard(key)
            self.patterns[key] = accepted


def decided(rules: Rules, items: Iterable[Item], outcome: Outcome, source: Origin = "person", round: int = 1) -> Rules:
    """The rules after one verdict on each of some items."""
    draft = Draft(rules)
    for item in items:
        draft.decide(item, outcome, source, round)
    return draft.finished()

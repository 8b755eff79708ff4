"""A project's present state, derived from its log."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from typing import Any, Literal, NamedTuple

from patternlearn.corpus.documents import GoldSpan
from patternlearn.patterns.items import Item
from patternlearn.patterns.parser import parse_pattern
from patternlearn.patterns.rules import Rule, Rules, Term
from patternlearn.project.settings import Settings
from patternlearn.project.store import Event

StepKind = Literal["pattern", "term", "aligned"]


class Step(NamedTuple):
    """Half of a round: its patterns, or its terms. An induction's aligned patterns are a step too."""

    number: int
    """Its place in the log."""
    round: int
    kind: StepKind
    size: int
    thresholds: dict[str, float]
    notes: dict[str, str]
    settings: dict[str, Any]


class Complete(NamedTuple):
    """A document that a person has marked complete."""

    use: str
    spans: tuple[GoldSpan, ...]
    event: int


@dataclass
class State:
    settings: Settings = field(default_factory=Settings)
    rules: Rules = field(default_factory=Rules)
    steps: list[Step] = field(default_factory=list)
    thresholds: dict[str, float] = field(default_factory=dict)
    background: dict[str, int] = field(default_factory=dict)
    renames: list[tuple[int, str, str | None]] = field(default_factory=list)
    """The event, the label, and its new name or None."""
    occurrences: dict[tuple[int, int, int], str | None] = field(default_factory=dict)
    """For a document, start and end: the label that a person gave just that place, or None."""
    complete: dict[int, Complete] = field(default_factory=dict)
    last_decided_round: int = 0
    learned: str = ""
    """The name of the stored priors and weights."""
    learned_at: int = 0

    @property
    def round(self) -> int:
        return self.steps[-1].round if self.steps else 0

    @property
    def is_induced(self) -> bool:
        return any(step.kind == "aligned" for step in self.steps)

    @property
    def held_out(self) -> frozenset[int]:
        return frozenset(number for number, marked in self.complete.items() if marked.use == "held-out")

    def verdict(self, item: Item) -> str | None:
        """Where an item stands: accept, reject, wrong-boundary, relabel if it has another label, or None."""
        rules = self.rules
        if item.kind == "pattern":
            key = item.label, parse_pattern(item.content)
            return "accept" if key in rules.patterns else "reject" if key in rules.rejected_patterns else None
        if known := rules.terms.get(item.content):
            return "accept" if known.label == item.label else "relabel"
        if item.content in rules.dropped_terms:
            return "wrong-boundary"
        return "reject" if (item.label, item.content) in rules.rejected_terms else None

    def label_now(self, label: str, since: int = 0) -> str | None:
        """Today's name of what was a label at an event, or None if it has been deleted."""
        name: str | None = label
        for number, old, new in self.renames:
            name = new if number > since and name == old else name
        return name

    def gold_now(self, spans: Iterable[GoldSpan], since: int = 0) -> tuple[GoldSpan, ...]:
        return tuple(span._replace(label=label) for span in spans if (label := self.label_now(span.label, since)))

    def renamed(self, item: Item, since: int) -> Item | None:
        if not self.renames or not item.label:
            return item
        if not (label := self.label_now(item.label, since)):
            return None
        if item.kind == "term":
            return replace(item, label=label)
        pattern = parse_pattern(item.content).relabelled(lambda name: self.label_now(name, since))
        return replace(item, label=label, content=str(pattern), text=str(pattern)) if pattern else None

    def apply(self, event: Event) -> None:
        data = event.data
        match event.kind:
            case "settings":
                settings = self.settings.changed(**data)
                # A threshold that decayed under one measure means nothing under another.
                if {"measure", "pattern_threshold"} & data.keys():
                    self.thresholds = {}
                self.settings = settings
            case "background":
                self.background = data["counts"]
            case "seeds":
                self._add_labels(data.get("labels", []))
                self._add_seeds(data["terms"])
                # Of two rows that list one term, the first counts.
                self.rules.columns |= {key: row for row, keys in reversed(data.get("columns", [])) for key in keys}
            case "word_list":
                self.rules.word_lists[data["name"]] = data["keys"]
            case "induction":
                self._begin_induction(data)
                self.learned, self.learned_at = data["learned"], event.number
            case "generalisation":
                self.learned, self.learned_at = data["learned"], event.number
            case "label":
                self._rename(data["label"], data["name"], event.number)
            case "occurrence":
                self._annotate(data)
            case "complete" if data["use"]:
                self.complete[data["document"]] = Complete(
                    data["use"], tuple(map(GoldSpan._make, data["spans"])), event.number
                )
            case "complete":
                self.complete.pop(data["document"], None)
            case "step":
                fields = {name: data[name] for name in Step._fields[1:]}
                self.steps.append(Step(event.number, **fields))
                self.thresholds |= data["thresholds"]
            case "decisions":
                self.last_decided_round = self.round
                for decision in data["decisions"]:
                    # The action that made its label may have been undone since.
                    self._add_labels([decision["label"]])
                    decide = self._decide_term if decision["kind"] == "term" else self._decide_pattern
                    decide(decision, data["source"])

    def _begin_induction(self, data: dict[str, Any]) -> None:
        """It replaces what an earlier induction accepted by itself."""
        rules = self.rules
        self._add_labels(data["labels"])
        rounds = {step.round for step in self.steps if step.kind == "aligned"}
        for key in [key for key, rule in rules.patterns.items() if rule.source == "auto" and rule.round in rounds]:
            del rules.patterns[key]

    def _add_labels(self, labels: Iterable[str]) -> None:
        self.rules.labels += [label for label in dict.fromkeys(labels) if label and label not in self.rules.labels]

    def _rename(self, label: str, name: str | None, event: int) -> None:
        self.renames.append((event, label, name))
        self.rules = self.rules.relabelled(lambda old: name if old == label else old)
        self.occurrences = {
            place: name if given == label else given
            for place, given in self.occurrences.items()
            if name or given != label
        }
        if not name:
            # Weights cannot forget one of their classes.
            self.learned = ""

    def _annotate(self, data: dict[str, Any]) -> None:
        document, start, end = place = data["document"], data["start"], data["end"]
        self._add_labels([data["label"]])
        overlapped = [old for old in self.occurrences if old[0] == document and old[1] < end and start < old[2]]
        for old in overlapped if data["label"] else []:
            del self.occurrences[old]
        self.occurrences[place] = data["label"]

    def _add_seeds(self, seeds: list[tuple[str, str, str]]) -> None:
        self._add_labels(seed[0] for seed in seeds)
        for seed in seeds:
            self.rules.accept_term(Term(*seed))

    def _decide_term(self, decision: dict[str, Any], source: Any) -> None:
        """A term's other spellings share its fate, unless they have been decided for themselves."""
        rules, label, key, verdict = self.rules, decision["label"], decision["content"], decision["verdict"]
        known = rules.terms.get(key)
        spellings = [(other, text) for other, text in decision.get("spellings", []) if other not in rules.terms]
        if verdict == "accept":
            number = known.round if known and known.round else max(self.round, 1)
            term = Term(label, key, decision["text"], number, decision["score"], source)
            if not known or known.source != "seed" or known.label != label:
                rules.accept_term(term)
            if columns := rules.columns.get(decision.get("spells", "")):
                rules.columns.setdefault(key, columns)
            for other, text in [*spellings, *(self._spellings_of(key) if known else [])]:
                if (label, other) not in rules.rejected_terms and other not in rules.dropped_terms:
                    rules.accept_term(term._replace(key=other, text=text, group=key))
            return
        if known and (known.label == label or verdict == "wrong-boundary"):
            for gone, _ in [(key, ""), *self._spellings_of(key)]:
                del rules.terms[gone]
        if verdict == "reject":
            rules.rejected_terms.add((label, key))
        elif verdict == "wrong-boundary":
            rules.rejected_terms.discard((label, key))
            rules.dropped_terms.add(key)

    def _spellings_of(self, key: str) -> list[tuple[str, str]]:
        return [(term.key, term.text) for term in self.rules.terms.values() if term.group == key]

    def _decide_pattern(self, decision: dict[str, Any], source: Any) -> None:
        rules = self.rules
        key = decision["label"], parse_pattern(decision["content"])
        if decision["verdict"] == "accept":
            rules.rejected_patterns.discard(key)
            number = known.round if (known := rules.patterns.get(key)) else max(self.round, 1)
            rules.patterns[key] = Rule(*key, number, decision["score"], source, decision["precision"])
        else:
            rules.patterns.pop(key, None)
            if decision["verdict"] != "withdraw":
                rules.rejected_patterns.add(key)

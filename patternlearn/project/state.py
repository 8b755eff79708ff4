"""A project's present state, derived from its log."""

import uuid
from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple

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


@dataclass
class State:
    settings: Settings = field(default_factory=Settings)
    rules: Rules = field(default_factory=Rules)
    steps: list[Step] = field(default_factory=list)
    thresholds: dict[str, float] = field(default_factory=dict)
    background: dict[str, int] = field(default_factory=dict)
    verdicts: dict[str, str] = field(default_factory=dict)
    """By item id."""
    last_decided_round: int = 0
    learned: str = ""
    """The name of the stored priors and weights."""

    @property
    def round(self) -> int:
        return self.steps[-1].round if self.steps else 0

    @property
    def is_induced(self) -> bool:
        return any(step.kind == "aligned" for step in self.steps)

    def is_decided(self, item: Item) -> bool:
        return item.id in self.verdicts or (item.kind == "term" and item.content in self.rules.terms)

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
                self._add_seeds(data["terms"])
            case "word_list":
                self.rules.word_lists[data["name"]] = data["keys"]
            case "induction":
                self._begin_induction(data)
            case "generalisation":
                self.learned = data["learned"]
            case "step":
                fields = {name: data[name] for name in Step._fields[1:]}
                self.steps.append(Step(event.number, **fields))
                self.thresholds |= data["thresholds"]
            case "decisions":
                self.last_decided_round = self.round
                for decision in data["decisions"]:
                    self.verdicts[decision["id"]] = decision["verdict"]
                    decide = self._decide_term if decision["kind"] == "term" else self._decide_pattern
                    decide(decision, data["source"])

    def _begin_induction(self, data: dict[str, Any]) -> None:
        """It replaces what an earlier induction accepted by itself."""
        rules = self.rules
        rules.labels += [label for label in data["labels"] if label not in rules.labels]
        rounds = {step.round for step in self.steps if step.kind == "aligned"}
        for key in [key for key, rule in rules.patterns.items() if rule.source == "auto" and rule.round in rounds]:
            del self.verdicts[rules.patterns.pop(key).item.id]
        self.learned = data["learned"]

    def _add_seeds(self, seeds: list[tuple[str, str, str]]) -> None:
        rules = self.rules
        rules.labels += [
            label for label in dict.fromkeys(seed[0] for seed in seeds) if label and label not in rules.labels
        ]
        for seed in seeds:
            rules.accept_term(Term(*seed))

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
        else:
            del self.verdicts[decision["id"]]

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
            rules.rejected_patterns.add(key)


class Log:
    """The events that are in force, and the state that they give. An undo is an event that cancels others."""

    def __init__(self) -> None:
        self.last = 0
        self.events: list[Event] = []
        self.state = State()
        self.actions: set[str] = set()
        """Every action ever recorded, so that one which is sent twice counts once."""

    def extend(self, events: list[Event]) -> None:
        applied = len(self.events)
        for event in events:
            if event.kind == "undo":
                self.events = [kept for kept in self.events if kept.action != event.data["action"]]
                self.state, applied = State(), 0
            else:
                self.events.append(event)
            self.last = event.number
            self.actions.add(event.action)
        for event in self.events[applied:]:
            self.state.apply(event)

    @property
    def last_action(self) -> str:
        return next((event.action for event in reversed(self.events) if event.action), "")


def new_action() -> str:
    return uuid.uuid4().hex

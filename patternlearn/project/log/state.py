"""A project at one revision."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, NamedTuple

from patternlearn.corpus.marks import Marks, Place, sentence_verdict
from patternlearn.patterns.items import Item
from patternlearn.patterns.language import Rename
from patternlearn.patterns.rules import Origin, Rules
from patternlearn.project.log.changes import Decided, Generalised, Induced, Refitted, Renamed, StepKind, StepTaken
from patternlearn.project.log.events import Event, LabelNames
from patternlearn.project.log.rulings import Ruling
from patternlearn.settings.presets import Settings


class Step(NamedTuple):
    """Part of a round: its patterns, its terms, its sentences, or its relations' patterns or links.

    An induction's aligned patterns are a step too.
    """

    number: int
    """Its place in the log."""
    round: int
    kind: StepKind
    size: int
    thresholds: dict[str, float]
    notes: dict[str, str]
    settings: dict[str, Any]
    promise: float | None = None
    """How many points of F1 a minute of its cards was expected to gain."""


@dataclass(frozen=True)
class Holdings:
    """Which of the stored documents the project has."""

    size: int
    digest: str
    """Of the first `size` stored texts."""
    gone: frozenset[int] = frozenset()
    """The positions of those that were removed, or whose adding was undone."""
    given_ids: Mapping[int, str | int] = field(default_factory=dict)


class MadeRuling(NamedTuple):
    """A ruling that is in force, under today's labels."""

    ruling: Ruling
    event: Event
    source: Origin
    round: int
    shown_id: str
    """The id that its item had at the time."""


@dataclass(frozen=True, eq=False)
class State:
    revision: int
    events: Sequence[Event]
    """Those in force, oldest first."""
    undone: Sequence[Event]
    """Those that a redo would bring back."""
    settings: Settings
    rules: Rules
    names: LabelNames
    holdings: Holdings
    marks: Marks
    background: Mapping[str, int]
    steps: Sequence[Step]
    thresholds: Mapping[str, float]
    last_decided_round: int
    learned: Event | None
    """The event that stored the priors and weights which are in force."""

    @property
    def round(self) -> int:
        return self.steps[-1].round if self.steps else 0

    @property
    def last_step(self) -> int:
        return self.steps[-1].number if self.steps else 0

    @property
    def last_action(self) -> str:
        return next((event.action for event in reversed(self.events) if event.action), "")

    @property
    def stored_arrays(self) -> str:
        change = self.learned and self.learned.change
        return change.learned if isinstance(change, Generalised | Refitted | Induced) else ""

    @property
    def has_induced_weights(self) -> bool:
        return self.learned is not None and isinstance(self.learned.change, Induced)

    @cached_property
    def by_number(self) -> dict[int, Event]:
        return {event.number: event for event in self.events}

    def renamer(self, event: Event) -> Rename:
        """From the names that an event used to today's."""
        return lambda name: self.names.of(name, event)

    def today(self, item: Item, event: Event) -> Item | None:
        """An item of some event under today's labels, or None if one of them is gone."""
        is_same = all(self.names.of(name, event) == name for name in event.label_ids)
        today = item if is_same else item.relabelled(self.renamer(event))
        return today and self.with_relations_name(today)

    def with_relations_name(self, item: Item) -> Item | None:
        """An item of a relation under that one's name today, or None if it is gone. Any other item as it is."""
        if not item.is_of_a_relation:
            return item
        relation = self.rules.relations.get(item.evidence["relation"])
        return replace(item, label=relation.name) if relation else None

    def _todays_ruling(self, stored: Ruling, event: Event) -> Ruling | None:
        ruling = stored.relabelled(self.renamer(event))
        if not (ruling and ruling.item.is_of_a_relation):
            return ruling
        item, correction = (each and self.with_relations_name(each) for each in (ruling.item, ruling.correction))
        return (
            ruling._replace(item=item, correction=correction)
            if item and (correction or not ruling.correction)
            else None
        )

    @cached_property
    def earlier_namings(self) -> list[dict[str, str]]:
        """For the moment before each renaming: from today's names to those of then."""
        renamings = (event for event in self.events if isinstance(event.change, Renamed))
        return [
            {today: name for name in event.label_ids if (today := self.names.of(name, event))} for event in renamings
        ]

    @cached_property
    def rulings(self) -> list[MadeRuling]:
        return list(self._rulings(only_corrections=False))

    @cached_property
    def corrections(self) -> dict[tuple[str, str, str], MadeRuling]:
        """By the identity of the item that was corrected."""
        return {
            made.ruling.item.identity: made for made in self._rulings(only_corrections=True) if made.ruling.correction
        }

    def _rulings(self, *, only_corrections: bool) -> Iterator[MadeRuling]:
        number = 0
        for event in self.events:
            if isinstance(change := event.change, StepTaken):
                number = change.round
            elif isinstance(change, Decided) and (change.source == "person" or not only_corrections):
                for entry, ruling in zip(change.decisions, change.rulings, strict=True):
                    if (ruling.correction or not only_corrections) and (today := self._todays_ruling(ruling, event)):
                        yield MadeRuling(today, event, change.source, number, entry["id"])

    def verdict(self, item: Item) -> str | None:
        """As `Rules.verdict`, or `corrected` if what a person accepted in its place still stands."""
        if item.kind == "sentence":
            return self._sentence_verdict(item.place)
        made = self.corrections.get(item.identity)
        accepted = made and made.ruling.correction
        if accepted and self.rules.known(accepted) and not self.rules.known(item):
            return "corrected"
        return self.rules.verdict(item)

    def _sentence_verdict(self, place: Place) -> str | None:
        if not (sentence := self.marks.sentences.get(place)):
            return None
        return sentence_verdict(sentence.shown, self.marks.sentence_spans[place] if sentence.labels else None)

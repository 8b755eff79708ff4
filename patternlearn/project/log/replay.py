"""Deriving a state from the events that are in force, one at a time."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import TypeVar

from patternlearn.language.stored_keys import current_key
from patternlearn.patterns.draft import Draft
from patternlearn.patterns.items import LINK_KINDS, Item
from patternlearn.patterns.language import Rename
from patternlearn.patterns.relations import built_in_roles
from patternlearn.patterns.rules import Rules, Term
from patternlearn.project.log import changes
from patternlearn.project.log.events import Event, LabelNames
from patternlearn.project.log.marking import Marking
from patternlearn.project.log.relating import apply_to_relations
from patternlearn.project.log.sighting import Sighting
from patternlearn.project.log.state import Holdings, State, Step
from patternlearn.project.storage.store import Beginning
from patternlearn.settings.presets import Settings

Value = TypeVar("Value")


class Replay:
    def __init__(self, beginning: Beginning, language: str) -> None:
        self._events: list[Event] = []
        self._settings = Settings()
        self._draft = Draft(Rules(relations=built_in_roles(language)))
        self._names = LabelNames()
        self._holdings = Holdings(beginning.documents, beginning.digest)
        self._marking, self._sighting = Marking(), Sighting()
        self._background: Mapping[str, int] = {}
        self._steps: list[Step] = []
        self._thresholds: dict[str, float] = {}
        self._last_decided_round = 0
        self._learned: Event | None = None
        self._aligned_guesses: list[tuple[Item, Event]] = []

    def state(self, revision: int, undone: Sequence[Event]) -> State:
        marks, draft = self._marking.finished(self._names.former()), self._draft
        if sightings := self._sighting.sightings(marks, draft.terms):
            # On a copy, so that nothing is left of an answer that is changed later.
            draft = Draft(draft.finished())
            draft.add_sightings(sightings)
        return State(
            revision,
            tuple(self._events),
            undone,
            self._settings,
            draft.finished(),
            self._names,
            self._holdings,
            marks,
            self._background,
            tuple(self._steps),
            dict(self._thresholds),
            self._last_decided_round,
            self._learned if self._learned and self._has_its_labels(self._learned) else None,
        )

    def apply(self, event: Event) -> None:
        change, names_before = event.change, self._names
        self._events.append(event)
        self._names = self._names.after(event)
        rename = self._renamer(event)
        self._draft.add_labels(rename(name) or "" for name in change.label_names)
        self._draft.is_of_version_2 = isinstance(change, changes.Seeded | changes.Decided) and change.is_of_version_2
        match change:
            case changes.Configured():
                self._configure(change)
            case changes.BackgroundGiven():
                self._background = {current_key(word): count for word, count in change.counts.items()}
            case changes.Seeded():
                self._seed(change, rename)
            case changes.WordListGiven():
                self._draft.word_lists[change.name] = list(dict.fromkeys(map(current_key, change.keys)))
            case changes.Renamed():
                self._rename(*names_before.renaming(change, event))
            case changes.StepTaken():
                self._take_step(change, event)
            case changes.Decided():
                self._decide(change, event)
            case changes.SentencesAnswered():
                self._answer_sentences(change, event)
            case changes.Generalised() | changes.Refitted() | changes.Induced():
                self._keep_learned(event)
            case changes.PlaceMarked():
                self._marking.mark_place(change, change.label and rename(change.label))
                self._sighting.add_place((change.document, change.start, change.end), change.key, self._round)
            case changes.Related() | changes.RelationRenamed() | changes.Excluded() | changes.LinksTaught():
                apply_to_relations(self._draft.relations, change, rename)
                if isinstance(change, changes.Related) and change.links:
                    self._marking.note_learning(self._holdings.size)
            case changes.Completed():
                self._complete(change, event)
            case changes.Added():
                self._add(change)
            case changes.Removed():
                self._holdings = replace(self._holdings, gone=self._holdings.gone.union(change.documents))

    @property
    def _round(self) -> int:
        return self._steps[-1].round if self._steps else 1

    def _renamer(self, event: Event) -> Rename:
        names = self._names
        return lambda name: names.of(name, event)

    def _has_its_labels(self, learned: Event) -> bool:
        """Weights cannot forget one of their classes."""
        return all(map(self._renamer(learned), learned.change.label_names or learned.label_ids))

    def _configure(self, change: changes.Configured) -> None:
        self._settings = self._settings.changed(**change.changes)
        # A threshold that decayed under one measure means nothing under another.
        if {"measure", "pattern_threshold"} & change.changes.keys():
            self._thresholds = {}

    def _seed(self, change: changes.Seeded, rename: Rename) -> None:
        today = {label: rename(label) or "" for label in change.label_names}
        self._draft.add_seeds(Term(today[label], current_key(key, text), text) for label, key, text in change.terms)
        # Of two rows that list one term, the first counts.
        self._draft.columns |= {current_key(key): row for row, keys in reversed(change.columns) for key in keys}

    def _rename(self, old: str | None, new: str | None) -> None:
        def rename(name: str) -> str | None:
            return new if name == old else name

        self._draft = self._draft.relabelled(rename)
        self._marking.relabel(rename)
        self._thresholds = _by_new_names(self._thresholds, rename)
        self._steps = [
            step._replace(thresholds=_by_new_names(step.thresholds, rename), notes=_by_new_names(step.notes, rename))
            for step in self._steps
        ]

    def _take_step(self, change: changes.StepTaken, event: Event) -> None:
        rename = self._renamer(event)
        thresholds = _by_new_names(change.thresholds, rename)
        notes = dict(change.notes) if change.step_kind in LINK_KINDS else _by_new_names(change.notes, rename)
        settings = dict(change.settings)
        about = change.round, change.step_kind, change.size
        self._steps.append(Step(event.number, *about, thresholds, notes, settings, change.promise))
        self._thresholds |= thresholds

    def _decide(self, change: changes.Decided, event: Event) -> None:
        self._last_decided_round = self._steps[-1].round if self._steps else 0
        steps, seen_in = [ruling.step for ruling in change.rulings], [ruling.seen_in for ruling in change.rulings]
        self._marking.note_learning(self._holdings.size, steps, seen_in)
        aligned = {step.number: step.round for step in self._steps if step.kind == "aligned"}
        rename = self._renamer(event)
        is_as_named = all(rename(name) == name for name in event.label_ids)
        for stored in change.rulings:
            if ruling := stored if is_as_named else stored.relabelled(rename):
                is_aligned_guess = change.source == "auto" and stored.step in aligned
                number = aligned[stored.step or 0] if is_aligned_guess else max(self._last_decided_round, 1)
                ruling.apply(self._draft, change.source, number)
                if change.source == "person":
                    self._marking.judge_term(ruling)
                if is_aligned_guess:
                    self._aligned_guesses.append((stored.item, event))

    def _answer_sentences(self, change: changes.SentencesAnswered, event: Event) -> None:
        self._last_decided_round = self._round
        self._marking.note_learning(self._holdings.size, [answer.step for answer in change.answers])
        for answer in change.answers:
            self._marking.answer_sentence(answer, self._draft.labels, self._renamer(event))
            self._sighting.add_sentence(answer, self._round)

    def _keep_learned(self, event: Event) -> None:
        self._learned = event
        self._marking.note_learning(self._holdings.size)
        if isinstance(event.change, changes.Induced):
            # It replaces what an earlier induction accepted by itself.
            for item, accepted_in in self._aligned_guesses:
                if today := item.relabelled(self._renamer(accepted_in)):
                    self._draft.decide(today, "withdraw")
            self._aligned_guesses = []

    def _complete(self, change: changes.Completed, event: Event) -> None:
        self._marking.complete(change, self._draft.labels, self._renamer(event), event.number)
        if change.use == "held-out" and not self._marking.documents_read:
            # No card has been decided. They came from this document too, so they are proposed afresh without it.
            self._steps, self._thresholds = [], {}

    def _add(self, change: changes.Added) -> None:
        if change.first is not None:
            before = self._holdings
            undone = range(before.size, change.first)
            given_ids = {**before.given_ids, **{int(position): given for position, given in change.given_ids.items()}}
            self._holdings = Holdings(change.first + change.count, change.digest, before.gone.union(undone), given_ids)


def _by_new_names(by_label: Mapping[str, Value], rename: Rename) -> dict[str, Value]:
    return {name: value for label, value in by_label.items() if (name := rename(label))}

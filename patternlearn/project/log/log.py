"""Which of a project's events are in force. Undoing, redoing and returning are events that cancel others."""

import uuid
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from patternlearn.project.log.changes import Decided, Redone, Refitted, Returned, StepTaken, Undone, read_change
from patternlearn.project.log.events import Event, LabelId, LabelNames
from patternlearn.project.log.replay import Replay
from patternlearn.project.log.state import State
from patternlearn.project.storage.store import Beginning, Row


class _Undo(NamedTuple):
    number: int
    events: list[Event]


class Log:
    def __init__(self, beginning: Beginning, language: str) -> None:
        self.last = 0
        self.actions: set[str] = set()
        """Every action ever recorded, so that one which is sent twice counts once."""
        self._beginning, self._language = beginning, language
        self._not_undone: list[Event] = []
        self._undos: list[_Undo] = []
        self._names, self._label_ids = LabelNames(), dict[str, LabelId]()
        self._naming_actions: set[str] = set()
        self._replay = Replay(beginning, language)
        self.state: State = self._replay.state(0, ())

    def extend(self, rows: Sequence[Row]) -> None:
        if not rows:
            return
        events = [self._read(row) for row in rows]
        if any(map(_cancels_others, events)):
            self._replay, events = Replay(self._beginning, self._language), in_force(self._not_undone)
        for event in events:
            self._replay.apply(event)
        self.state = self._replay.state(self.last, self._undos[-1].events if self._undos else ())

    def _read(self, row: Row) -> Event:
        change = read_change(row.kind, row.data)
        made = {name: LabelId(row.number, name) for name in change.label_names if name and name not in self._label_ids}
        event = Event(row.number, row.time, row.who, row.action, change, self._label_ids | made)
        renames = isinstance(change, Returned)
        if isinstance(change, Undone | Redone):
            self._undo(change.action, row.number) if isinstance(change, Undone) else self._redo()
            renames = change.action in self._naming_actions
        else:
            self._not_undone.append(event)
            # A step or a refit that merely follows from the last action is no change of course.
            if not isinstance(change, StepTaken | Refitted) or (row.action and row.action not in self.actions):
                self._undos = []
        names = _names_after(in_force(self._not_undone)) if renames else self._names.after(event)
        if names is not self._names:
            self._names, self._label_ids = names, names.ids
            self._naming_actions.add(row.action)
        self.last = row.number
        self.actions.add(row.action)
        return event

    def _undo(self, action: str, number: int) -> None:
        self._undos.append(_Undo(number, [event for event in self._not_undone if event.action == action]))
        self._not_undone = [event for event in self._not_undone if event.action != action]

    def _redo(self) -> None:
        """Any step that was taken meanwhile came from the undone state, and goes."""
        undo = self._undos.pop()
        earlier = [event for event in self._not_undone if event.number < undo.number]
        self._not_undone = sorted(earlier + undo.events, key=lambda event: event.number)


def _cancels_others(event: Event) -> bool:
    change = event.change
    return isinstance(change, Undone | Redone | Returned) or (isinstance(change, Decided) and bool(change.replaces))


def _names_after(events: Sequence[Event]) -> LabelNames:
    names = LabelNames()
    for event in events:
        names = names.after(event)
    return names


def in_force(events: Sequence[Event]) -> list[Event]:
    """Without what a return to a step has dropped, and without corrections that a later answer has replaced."""
    kept: list[Event] = []
    for event in events:
        if isinstance(change := event.change, Returned):
            kept = [old for old in kept if old.number <= change.step or old.kind in change.kept]
        kept.append(event)
    replaced: dict[int, set[str]] = {}
    for event in kept:
        for number, item_id in event.change.replaces if isinstance(event.change, Decided) else ():
            replaced.setdefault(number, set()).add(item_id)
    return [_without(event, replaced[event.number]) if event.number in replaced else event for event in kept]


def _without(event: Event, item_ids: set[str]) -> Event:
    if not isinstance(change := event.change, Decided):
        return event
    left = [entry for entry in change.decisions if entry["id"] not in item_ids or "correction" not in entry]
    return event._replace(change=replace(change, decisions=left))


def new_action() -> str:
    return uuid.uuid4().hex

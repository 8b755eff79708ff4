"""Which of a project's events are in force."""

import uuid

from patternlearn.project.state import State
from patternlearn.project.store import Event

_ABOUT_DOCUMENTS = ("documents", "occurrence", "complete")
"""Returning to an earlier round leaves these alone."""


class Log:
    """The events that are in force, and the state that they give. An undo is an event that cancels others."""

    def __init__(self) -> None:
        self.last = 0
        self.events: list[Event] = []
        self.state = State()
        self.actions: set[str] = set()
        """Every action ever recorded, so that one which is sent twice counts once."""
        self._not_undone: list[Event] = []

    def extend(self, events: list[Event]) -> None:
        for event in events:
            if event.kind == "undo":
                self._not_undone = [kept for kept in self._not_undone if kept.action != event.data["action"]]
            else:
                self._not_undone.append(event)
            self.last = event.number
            self.actions.add(event.action)
        if any(event.kind in ("undo", "rewind") for event in events):
            self.events, self.state, events = [], State(), _after_rewinds(self._not_undone)
        for event in events:
            self.events.append(event)
            self.state.apply(event)

    @property
    def last_action(self) -> str:
        return next((event.action for event in reversed(self.events) if event.action), "")


def _after_rewinds(events: list[Event]) -> list[Event]:
    kept: list[Event] = []
    for event in events:
        if event.kind == "rewind":
            kept = [old for old in kept if old.number <= event.data["step"] or old.kind in _ABOUT_DOCUMENTS]
        kept.append(event)
    return kept


def new_action() -> str:
    return uuid.uuid4().hex

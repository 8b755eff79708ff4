"""Events, and the ids that let a label outlive its names."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from patternlearn.project.log.changes import Change, Renamed


class LabelId(NamedTuple):
    """The event that made a label, and its first name."""

    event: int
    name: str


class Event(NamedTuple):
    number: int
    time: str
    who: str
    action: str
    """Events that came of one act of a person share this, and are undone together. Empty if it cannot be undone."""
    change: Change
    label_ids: Mapping[str, LabelId]
    """Which label each name meant when it was recorded, whatever has been undone since."""

    @property
    def kind(self) -> str:
        return self.change.kind

    @property
    def data(self) -> dict[str, Any]:
        return self.change.data


@dataclass(frozen=True)
class LabelNames:
    """Each label's name after some events. Merged labels share one, and a deleted label has none."""

    names: Mapping[LabelId, str | None] = field(default_factory=dict)

    @property
    def ids(self) -> dict[str, LabelId]:
        """For each name in use. Of merged labels, the one that had the name first."""
        return {name: label for label, name in reversed(list(self.names.items())) if name}

    def of(self, name: str, event: Event) -> str | None:
        """Today's name of the label that an event called so, or None if it is gone."""
        return self.names.get(event.label_ids[name]) if name in event.label_ids else None

    def after(self, event: Event) -> "LabelNames":
        """The same object if the event changes no label."""
        if isinstance(event.change, Renamed):
            old, new = self.renaming(event.change, event)
            moved = {label: new for label, name in self.names.items() if old and name == old}
            return LabelNames({label: name for label, name in self.names.items() if label not in moved} | moved)
        # The action that made a label may have been undone, while a later one that needs it stays.
        made = {event.label_ids[name]: name for name in event.change.label_names if name and not self.of(name, event)}
        return LabelNames({**self.names, **made}) if made else self

    def renaming(self, change: Renamed, event: Event) -> tuple[str | None, str | None]:
        """The old and the new name. A merge follows its target, whatever that is called today."""
        is_merge = change.name != change.label and change.name in event.label_ids
        target = self.of(change.name or "", event) if is_merge else None
        return self.of(change.label, event), target or change.name

    def former(self) -> dict[str, str | None]:
        """For each label's first name, case-folded, today's. Of labels that began alike, the oldest that is left."""
        today: dict[str, str | None] = {}
        for label, name in sorted(self.names.items()):
            today[label.name.casefold()] = today.get(label.name.casefold()) or name
        return today

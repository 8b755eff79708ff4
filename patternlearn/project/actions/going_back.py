"""Undoing, redoing, returning to a step, and forking."""

import shutil
import uuid
from pathlib import Path

from patternlearn.errors import InputError
from patternlearn.project.log import changes
from patternlearn.project.log.events import Event
from patternlearn.project.log.state import State, Step
from patternlearn.project.queries.actions import Action, describe, describe_all
from patternlearn.project.storage.creation import drafted
from patternlearn.project.storage.store import FILE_NAME, transaction
from patternlearn.project.workspace import CACHE_FOLDER, Workspace

_KEPT_BY_A_RETURN = [
    change.kind
    for change in (
        changes.Seeded,
        changes.Renamed,
        changes.WordListGiven,
        changes.BackgroundGiven,
        changes.Added,
        changes.Removed,
        changes.PlaceMarked,
        changes.Completed,
        changes.Related,
        changes.RelationRenamed,
        changes.Excluded,
    )
]
"""What a person gave the project, as against what came of its rounds."""


def undoable(state: State, target: str | None = None) -> Action | None:
    target = target or state.last_action
    return describe([event for event in state.events if target and event.action == target])


def undo(space: Workspace, target: str | None, action: str | None) -> Action | None:
    with space.writing(action) as writer:
        undone = None if writer.is_repeat else undoable(writer.state, target)
        if undone:
            writer.record(changes.Undone(undone.id))
        return undone


def redo(space: Workspace, action: str | None) -> Action | None:
    with space.writing(action) as writer:
        redone = None if writer.is_repeat else describe(writer.state.undone)
        if redone:
            writer.record(changes.Redone(redone.id))
        return redone


def lost_by_return(state: State, step: Step) -> str:
    """What returning to a step would take back, in words. Empty if nothing."""
    dropped: list[Event] = [e for e in state.events if e.number > step.number and e.kind not in _KEPT_BY_A_RETURN]
    return describe_all(dropped)


def rewind(space: Workspace, step: Step, action: str | None = None) -> str:
    with space.writing(action) as writer:
        lost = lost_by_return(writer.state, _checked(writer.state, step))
        writer.record(changes.Returned(step.number, _KEPT_BY_A_RETURN))
        return lost


def _checked(state: State, step: Step) -> Step:
    if step.number not in [known.number for known in state.steps]:
        raise InputError("That step has been undone. Take one from `steps`.")
    return step


def fork(space: Workspace, folder: Path, step: Step | None) -> None:
    with drafted(folder) as draft:
        with space.reading() as (_, store):
            (draft / FILE_NAME).write_bytes(store.sql.serialize())
        with transaction(draft, write=True) as store:
            store.set_fact("id", uuid.uuid4().hex)
        if step:
            # As no action, so that an undo in the fork cannot pull in what the parent did later.
            rewind(Workspace(draft), step, action="")
        if (cache := space.folder / CACHE_FOLDER).is_dir():
            shutil.copytree(cache, draft / CACHE_FOLDER, ignore=shutil.ignore_patterns("job.*", "*.partial"))

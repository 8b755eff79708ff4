"""Renaming, merging and deleting labels."""

from patternlearn.errors import InputError
from patternlearn.patterns.seeds import MAX_LABEL_CHARACTERS
from patternlearn.project.log.changes import Renamed
from patternlearn.project.workspace import Workspace


def rename(space: Workspace, label: str, name: str) -> None:
    name = " ".join(name.split())
    if not 0 < len(name) <= MAX_LABEL_CHARACTERS:
        raise InputError(f"A label's name has 1 to {MAX_LABEL_CHARACTERS} characters.")
    with space.writing() as writer:
        writer.state.rules.check_labels([label])
        others = {other.casefold(): other for other in writer.state.rules.labels if other != label}
        if name != label:
            writer.record(Renamed(label, others.get(name.casefold(), name)))


def delete(space: Workspace, label: str) -> None:
    with space.writing() as writer:
        writer.state.rules.check_labels([label])
        writer.record(Renamed(label, None))

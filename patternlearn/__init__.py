"""Learn extraction patterns and lexicons from a few seed terms, with a person in the loop."""

from importlib import import_module
from typing import TYPE_CHECKING

from patternlearn.errors import InputError

if TYPE_CHECKING:
    from patternlearn.corpus.documents import Document
    from patternlearn.patterns.decisions import Decision
    from patternlearn.patterns.link_seeds import LinkSeed
    from patternlearn.project.facade import Project
    from patternlearn.readers.seeds import read_seeds
    from patternlearn.readers.texts import read_documents
    from patternlearn.settings.presets import Settings

__all__ = ["Decision", "Document", "InputError", "LinkSeed", "Project", "Settings", "read_documents", "read_seeds"]

_HOMES = {
    "Decision": "patterns.decisions",
    "Document": "corpus.documents",
    "LinkSeed": "patterns.link_seeds",
    "Project": "project.facade",
    "Settings": "settings.presets",
    "read_documents": "readers.texts",
    "read_seeds": "readers.seeds",
}


def __getattr__(name: str) -> object:
    # Imported on first use, so that `patternlearn --help` does not wait for NumPy.
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)

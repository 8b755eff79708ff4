"""A project's documents as a source for snapshots."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from patternlearn.corpus.documents import Document
from patternlearn.errors import InputError
from patternlearn.project.storage.store import Store, transaction


@dataclass(frozen=True)
class ProjectFile:
    folder: Path
    id: str

    @contextmanager
    def read(self) -> Iterator[Store]:
        with transaction(self.folder) as store:
            if store.fact("id") != self.id:
                raise InputError(f"Another project has taken the place of {self.folder.name}. Open it again.")
            yield store


@dataclass(frozen=True)
class StoredDocuments:
    """The first `size` rows. Whatever is added meanwhile, by any process, these stay the same."""

    file: ProjectFile
    size: int
    digest: str

    def texts(self) -> Iterator[str]:
        with self.file.read() as store:
            yield from store.texts(self.size)

    def text(self, position: int) -> str:
        if not 0 <= position < self.size:
            raise InputError(f"There is no document at position {position}. Take one from `positions`.")
        with self.file.read() as store:
            return store.text(position)

    def documents(self) -> list[Document]:
        with self.file.read() as store:
            return store.documents(self.size)

    def with_layers(self) -> list[tuple[int, Document]]:
        with self.file.read() as store:
            return store.documents_with_layers(self.size)

    def annotated(self) -> list[int]:
        with self.file.read() as store:
            return store.annotated(self.size)

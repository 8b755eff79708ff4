"""Adding and removing documents, and marking them or places in them."""

import json
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import count
from typing import NamedTuple, get_args

from patternlearn.corpus.documents import Document, as_documents
from patternlearn.corpus.marks import Use
from patternlearn.corpus.text import GivenDocuments
from patternlearn.errors import InputError
from patternlearn.extraction.spans import check_position, in_corpus
from patternlearn.language.tokenizer import term_key
from patternlearn.progress import Progress
from patternlearn.project.actions.indexing import delete_outdated, index_snapshot
from patternlearn.project.log.changes import Added, Completed, PlaceMarked, Removed
from patternlearn.project.log.state import State
from patternlearn.project.storage.store import Store, texts_digest
from patternlearn.project.workspace import Workspace
from patternlearn.snapshot import Snapshot

HELD_OUT_EVERY = 5


class Addition(NamedTuple):
    added: int
    repeated: int
    """How many were left out, because the project has them already."""
    renamed: dict[str | int, str | int]
    """For each new id, the one that its document came with, and that another had taken."""

    @property
    def summary(self) -> str:
        parts = [f"Documents added: {self.added:,}."]
        if self.repeated:
            parts.append(f"Left out, because the project has them already: {self.repeated:,}.")
        if self.renamed:
            new, given = next(iter(self.renamed.items()))
            parts.append(f"Given another id, because theirs was taken: {len(self.renamed):,}, such as {given} → {new}.")
        return " ".join(parts)


def require_text(documents: Sequence[Document]) -> None:
    if not any(document.text.strip() for document in documents):
        raise InputError("There is no text. Give at least one document.")


def add(space: Workspace, documents: Iterable[Document | str], index: Progress | None) -> Addition:
    given = list(as_documents(documents))
    require_text(given)
    if index:
        _index_ahead(space, given, index)
    with space.writing() as writer:
        store, first = writer.store, writer.store.size()
        new, stored = _new_documents(writer.state, store, given)
        renamed = [
            (position, document, before)
            for position, (document, before) in enumerate(zip(stored, new, strict=True), first)
            if document.id != before.id
        ]
        if stored:
            store.upgrade()
            store.add_documents(stored)
            given_ids = {str(position): before.id for position, _, before in renamed}
            writer.record(Added(len(stored), first, store.digest(), given_ids))
    if index:
        delete_outdated(space)
    own_ids = {document.id: before.id for _, document, before in renamed if not before.is_numbered}
    return Addition(len(new), len(given) - len(new), own_ids)


def _index_ahead(space: Workspace, given: list[Document], progress: Progress) -> None:
    """Index the text as it will be, so that nothing is added if that fails. The work is kept under its fingerprint."""
    with space.reading() as (state, store):
        _, new = _new_documents(state, store, given)
        size = store.size()
        source = GivenDocuments([*store.documents(size), *new], texts_digest(new, store.digest()))
    gone = state.holdings.gone.union(range(state.holdings.size, size))
    grown = replace(state, holdings=replace(state.holdings, gone=gone))
    index_snapshot(space.snapshot(grown, source) if new else space.snapshot(state), progress)


def _new_documents(state: State, store: Store, given: list[Document]) -> tuple[list[Document], list[Document]]:
    """Those that the project lacks: as they were given, and with ids that no other has."""
    holdings = state.holdings
    present = {n: document for n, document in enumerate(store.documents(holdings.size)) if n not in holdings.gone}
    known = Counter(_identity(document, holdings.given_ids.get(n, document.id)) for n, document in present.items())
    new = []
    for document in given:
        known[identity := _identity(document, document.id)] -= 1
        if known[identity] < 0:
            new.append(document)
    taken, distinct = {str(document.id) for document in present.values()}, []
    for number, document in enumerate(new, store.size() + 1):
        wanted = str(number) if document.is_numbered else document.id
        if str(wanted) in taken:
            wanted = next(name for copy in count(2) if (name := f"{wanted} ({copy})") not in taken)
        taken.add(str(wanted))
        distinct.append(replace(document, id=wanted))
    return new, distinct


def _identity(document: Document, given_id: str | int) -> tuple[str, str, str]:
    """Two posts may well have the same text, so a repeat also has the same id or row, gold and columns."""
    return str(given_id), document.text, json.dumps([document.spans, document.links, document.columns], default=str)


def remove(space: Workspace, positions: Iterable[int]) -> None:
    positions = sorted(set(positions))
    with space.writing() as writer:
        snapshot = space.snapshot(writer.state)
        for position in positions:
            check_position(snapshot, position)
        if len(positions) == len(snapshot.text.positions):
            raise InputError("A project needs at least one document. Add others first, or delete the project.")
        if positions:
            writer.record(Removed(positions))


def annotate(space: Workspace, position: int, start: int, end: int, label: str | None) -> None:
    snapshot = space.snapshot()
    check_position(snapshot, position)
    if not (0 <= start < end and snapshot.text.corpus().locate([(position, start, end)])[1].all()):
        raise InputError("A span must begin and end at the edges of words in its document.")
    key = term_key(snapshot.text.at(position)[start:end], space.language)
    with space.writing() as writer:
        writer.state.rules.check_labels([label] if label else [])
        writer.record(PlaceMarked(position, start, end, label or None, key))


def mark_complete(space: Workspace, position: int, use: Use | None) -> None:
    """Only a document that came without gold takes its present spans as gold."""
    if use not in (None, *get_args(Use)):
        raise InputError(f"{use!r} is no use for a document. Give learn, held-out or None.")

    def present_spans(state: State, snapshot: Snapshot) -> list[tuple[int, int, str]] | None:
        check_position(snapshot, position)
        if (
            use is None
            or position in snapshot.marks.confirmed
            or snapshot.text.all_documents[position].spans is not None
        ):
            return None
        ((_, spans),) = in_corpus(snapshot, [position])
        return [(span.start, span.end, span.label) for span in spans]

    with space.computed(present_spans) as (spans, writer):
        writer.record(Completed(position, use, spans))


def hold_out(space: Workspace) -> None:
    with space.computed(lambda _, snapshot: fifth_to_hold_out(snapshot)) as (positions, writer):
        writer.record(*(Completed(position, "held-out") for position in positions))


def fifth_to_hold_out(snapshot: Snapshot) -> list[int]:
    if len(annotated := list(snapshot.gold_documents)) < 2:
        raise InputError("It takes at least two annotated documents to hold some out.")
    return annotated[::HELD_OUT_EVERY]

"""The part of the API that changes a project in mid-course: labels, documents, annotations, and going back."""

import shutil
import uuid
from collections.abc import Iterable, Sequence
from os import PathLike
from pathlib import Path
from typing import Literal, Self

from patternlearn.corpus.documents import Document, as_documents
from patternlearn.errors import InputError
from patternlearn.extraction.found import Span
from patternlearn.patterns.items import Item
from patternlearn.project.creation import corpus_version, drafted
from patternlearn.project.decisions import entry
from patternlearn.project.extracting import find_in_corpus
from patternlearn.project.log import new_action
from patternlearn.project.lookup import find_item
from patternlearn.project.provenance import Known, Link, Provenance
from patternlearn.project.seeding import MAX_LABEL_CHARACTERS
from patternlearn.project.state import Step
from patternlearn.project.store import FILE_NAME, transaction
from patternlearn.project.workspace import Workspace


class Repairs:
    def __init__(self, folder: str | PathLike[str]) -> None:
        self.folder = Path(folder)
        self._space = Workspace(self.folder)

    def _record(self, kind: str, data: dict[str, object]) -> None:
        with self._space.transaction(write=True) as store:
            self._space.record(store, kind, data, new_action())

    # Labels

    @property
    def labels(self) -> list[str]:
        return list(self._space.state().rules.labels)

    def _checked(self, label: str) -> str:
        if label not in self.labels:
            raise InputError(f"There is no label {label!r}. The labels are: {', '.join(self.labels)}.")
        return label

    def rename_label(self, label: str, name: str) -> None:
        """Rename a label, or merge it into the one that has this name. Its decisions go with it."""
        name = " ".join(name.split())
        if not 0 < len(name) <= MAX_LABEL_CHARACTERS:
            raise InputError(f"A label's name has 1 to {MAX_LABEL_CHARACTERS} characters.")
        name = next((other for other in self.labels if other != label and other.casefold() == name.casefold()), name)
        self._record("label", {"label": self._checked(label), "name": name})

    def delete_label(self, label: str) -> None:
        """Remove a label with its terms and patterns, and the patterns that name it."""
        self._record("label", {"label": self._checked(label), "name": None})

    # Documents

    def add_documents(self, documents: Iterable[Document | str]) -> None:
        """Only the new text is tagged. This cannot be undone."""
        added = list(as_documents(documents, self._space.size + 1))
        if not any(document.text.strip() for document in added):
            raise InputError("There is no text. Give at least one document.")
        with self._space.transaction(write=True) as store:
            store.add_documents(added)
            store.set_fact("corpus_version", corpus_version((d.text for d in added), store.fact("corpus_version")))
            self._space.record(store, "documents", {"count": len(added)}, "")

    def spans(self, documents: Sequence[int]) -> list[list[Span]]:
        """The spans of the documents at these positions."""
        return [spans for _, spans in find_in_corpus(self._space, documents, rules_only=False)]

    def annotate(self, document: int, start: int, end: int, label: str | None) -> None:
        """Label just this place in the document at this position or, with None, say that it is no span."""
        corpus = self._space.corpus()
        if not (
            0 <= document < len(corpus.texts) and 0 <= start < end and corpus.locate([(document, start, end)])[1].all()
        ):
            raise InputError("A span must begin and end at the edges of words in its document.")
        self._record(
            "occurrence", {"document": document, "start": start, "end": end, "label": label and self._checked(label)}
        )

    def mark_complete(self, document: int, use: Literal["learn", "held-out"] | None) -> None:
        """Make a document's present spans gold: for `induce` to learn from, or held out from every learner."""
        (spans,) = self.spans([document])
        self._record("complete", {"document": document, "use": use, "spans": [span[:3] for span in spans]})

    @property
    def complete(self) -> dict[int, str]:
        """The use of each document that was marked complete, by its position."""
        return {number: marked.use for number, marked in self._space.state().complete.items()}

    # Going back

    def _known(self, wanted: str | Item) -> tuple[Provenance, Known]:
        with self._space.transaction() as store:
            _, item = find_item(self._space.log.state, store, wanted)
            provenance = Provenance(self._space)
        for known in provenance.known:
            if known.label == item.label and (known.item.kind, known.item.content) == (item.kind, item.content):
                return provenance, known
        raise InputError(f"{item.text!r} is not in the lexicon. Accept it first.")

    def provenance(self, item: str | Item) -> list[Link]:
        """The chain from an accepted item back to the seeds."""
        with self._space.transaction():
            provenance, known = self._known(item)
            return provenance.chain(known)

    def dependants(self, item: str | Item) -> tuple[list[Known], list[Known]]:
        """What was learned only through an item: what `retract` would withdraw, and what a person accepted."""
        with self._space.transaction():
            provenance, known = self._known(item)
            return provenance.dependants(known)

    def retract(self, item: str | Item) -> None:
        """Reject an item, and withdraw the guesses that were learned only through it. They may be proposed again."""
        with self._space.transaction(write=True) as store:
            provenance, known = self._known(item)
            made = [entry(known.item, "reject", None)]
            made += [entry(other.item, "withdraw", None) for other in provenance.dependants(known)[0]]
            self._space.record(store, "decisions", {"source": "person", "decisions": made}, new_action())

    def rewind(self, step: Step) -> None:
        """Go back to when a step was first shown. Documents and annotations stay, and `undo` comes forward again."""
        self._record("rewind", {"step": step.number})

    def fork(self, folder: str | PathLike[str], step: Step | None = None) -> Self:
        """A copy of the project, as it is or as it was when a step was first shown."""
        with drafted(Path(folder)) as draft:
            (draft / FILE_NAME).write_bytes(self._space.serialized())
            with transaction(draft, write=True) as store:
                store.set_fact("id", uuid.uuid4().hex)
            if (self.folder / "cache").is_dir():
                shutil.copytree(
                    self.folder / "cache", draft / "cache", ignore=shutil.ignore_patterns("job.*", "*.partial")
                )
        copy = type(self)(folder)
        if step:
            copy.rewind(step)
        return copy

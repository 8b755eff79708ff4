"""Making a project's folder: whole, or not at all."""

import hashlib
import json
import shutil
import uuid
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from patternlearn.corpus.annotation import check_language, language_of
from patternlearn.corpus.documents import Document
from patternlearn.corpus.encoder import NO_ENCODER, locate_encoder
from patternlearn.corpus.models import locate_pipeline
from patternlearn.errors import InputError
from patternlearn.progress import Progress
from patternlearn.project.seeding import require_a_hit, seeds_event
from patternlearn.project.settings import Settings
from patternlearn.project.store import FILE_NAME, create_file, transaction
from patternlearn.project.workspace import Workspace


def corpus_version(texts: Iterable[str], earlier: str = "") -> str:
    digest = hashlib.sha256(earlier.encode())
    for text in texts:
        digest.update(f"{len(text)} {text}".encode())
    return digest.hexdigest()[:16]


def create_folder(
    folder: Path,
    documents: Sequence[Document],
    seeds: Iterable[tuple[str, str]],
    settings: Settings,
    pipeline: str,
    progress: Progress,
    *,
    resume: bool,
) -> None:
    check_language(pipeline)
    texts, seeded = [document.text for document in documents], seeds_event(seeds, language_of(pipeline))
    if resume and _is_interrupted(folder, documents, pipeline, [settings.model_dump(), seeded]):
        return
    _refuse_if_taken(folder)
    if not any(text.strip() for text in texts):
        raise InputError("There is no text. Give at least one document.")
    if seeded["terms"]:
        require_a_hit(texts, seeded["terms"], language_of(pipeline))
    locate_pipeline(pipeline, progress)
    if settings.term_finder == "estimate" and settings.encoder != NO_ENCODER:
        locate_encoder(settings.encoder, progress)
    with drafted(folder) as draft:
        create_file(draft)
        with transaction(draft, write=True) as store:
            store.add_documents(documents)
            store.set_fact("id", uuid.uuid4().hex)
            store.set_fact("pipeline", pipeline)
            store.set_fact("corpus_version", corpus_version(texts))
            store.append("settings", settings.model_dump())
            store.append("seeds", seeded)


def _is_interrupted(folder: Path, documents: Sequence[Document], pipeline: str, events: list[dict[str, Any]]) -> bool:
    if not (folder / FILE_NAME).is_file() or (space := Workspace(folder)).is_indexed:
        return False
    stored = [event.data for event in space.log.events if event.kind != "background"]
    return (space.pipeline, stored) == (pipeline, json.loads(json.dumps(events))) and [
        (d.id, d.text, d.spans) for d in space.documents()
    ] == [(d.id, d.text, d.spans) for d in documents]


def _refuse_if_taken(folder: Path) -> None:
    if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
        raise InputError(f"{folder} already exists. Choose another name, or delete it first.")


@contextmanager
def drafted(folder: Path) -> Iterator[Path]:
    """A scratch folder that becomes `folder` if the block ends well."""
    _refuse_if_taken(folder)
    draft = folder.absolute().parent / f".draft-{uuid.uuid4().hex}"
    try:
        draft.mkdir(parents=True)
        yield draft
        _refuse_if_taken(folder)
        if folder.exists():
            # Kept, not replaced: it may be someone's working directory.
            for file in draft.iterdir():
                shutil.move(file, folder)
        else:
            draft.rename(folder)
    except OSError as error:
        raise InputError(f"Cannot make {folder}: {error.strerror}. Choose another place.") from None
    finally:
        shutil.rmtree(draft, ignore_errors=True)

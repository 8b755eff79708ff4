"""Making a project."""

import json
import uuid
from collections.abc import Iterable, Sequence
from pathlib import Path

from patternlearn.corpus.annotation import check_language, language_of
from patternlearn.corpus.documents import Document, as_documents
from patternlearn.corpus.encoder_files import DEFAULT_ENCODER, NO_ENCODER, default_encoder, locate_encoder
from patternlearn.language.pipelines import locate_pipeline, pipeline_for
from patternlearn.patterns.seeds import KeyedSeed
from patternlearn.progress import Progress
from patternlearn.project.actions.documents import require_text
from patternlearn.project.actions.indexing import is_indexed
from patternlearn.project.actions.seeding import seeded
from patternlearn.project.log.changes import BackgroundGiven, Change, Configured
from patternlearn.project.storage.creation import drafted, refuse_if_taken
from patternlearn.project.storage.store import FILE_NAME, create_file, transaction
from patternlearn.project.workspace import Workspace
from patternlearn.settings.presets import Settings
from patternlearn.studies.seeds import require_a_hit


def create(
    folder: Path,
    given: Iterable[Document | str],
    seeds: Iterable[tuple[str, str]],
    preset: Settings | str,
    pipeline: str | None,
    progress: Progress,
    *,
    resume: bool,
) -> None:
    documents = list(as_documents(given))
    settings = Settings.preset(preset) if isinstance(preset, str) else preset
    pipeline = pipeline_for([document.text for document in documents]) if pipeline is None else pipeline
    check_language(pipeline)
    if settings.encoder == DEFAULT_ENCODER:
        settings = settings.changed(encoder=default_encoder(language_of(pipeline)))
    first_seeds = seeded(seeds, language_of(pipeline))
    changes = [Configured(settings.model_dump()), first_seeds]
    if resume and _is_interrupted(folder, documents, pipeline, changes):
        return
    refuse_if_taken(folder)
    require_text(documents)
    if first_seeds.terms:
        keyed = [KeyedSeed(*seed) for seed in first_seeds.terms]
        require_a_hit([document.text for document in documents], keyed, language_of(pipeline))
    locate_pipeline(pipeline, progress)
    if settings.term_finder == "estimate" and settings.encoder != NO_ENCODER:
        locate_encoder(settings.encoder, progress)
    with drafted(folder) as draft:
        create_file(draft)
        with transaction(draft, write=True) as store:
            store.add_documents(documents)
            store.set_fact("id", uuid.uuid4().hex)
            store.set_fact("pipeline", pipeline)
            for change in changes:
                store.append(change.kind, change.data)


def _is_interrupted(folder: Path, documents: Sequence[Document], pipeline: str, changes: Sequence[Change]) -> bool:
    """Whether the folder holds what the same call made, not yet indexed."""
    if not (folder / FILE_NAME).is_file():
        return False
    space = Workspace(folder)
    snapshot = space.snapshot()
    stored = [event.data for event in space.state().events if not isinstance(event.change, BackgroundGiven)]
    if is_indexed(snapshot) or space.pipeline != pipeline:
        return False
    has_same_documents = [(d.id, d.text, d.spans, d.links) for d in snapshot.text.all_documents] == [
        (d.id, d.text, d.spans, d.links) for d in documents
    ]
    return has_same_documents and json.dumps(stored) == json.dumps([change.data for change in changes])

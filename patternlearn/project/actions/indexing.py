"""Doing a project's slow preparations ahead of its first round."""

from concurrent.futures import ThreadPoolExecutor

from patternlearn.cache import STORED_VERSION, fingerprint
from patternlearn.corpus.annotation import untagged
from patternlearn.corpus.text import Text, first_shards
from patternlearn.models.span_model import word_vectors
from patternlearn.progress import Progress, silent
from patternlearn.project.workspace import FIRST_PART_SHARDS, Workspace
from patternlearn.snapshot import Snapshot

_LARGE_SHARDS = 10
_TAGGED = "tagged"
_INDEXED_SETTINGS = {"targets", "min_context", "max_context", "min_positives", "encoder", "term_finder", "measure"}


def is_large(text: Text) -> bool:
    """Whether indexing takes long enough to be worth starting on a first part."""
    return len(first_shards(text.source, _LARGE_SHARDS)) < text.source.size


def is_tagged(snapshot: Snapshot) -> bool:
    """Whether the text can be labelled at once, even if the learners must index it again."""
    return snapshot.text.is_loaded or snapshot.text.cache.has(_TAGGED)


def is_indexed(snapshot: Snapshot) -> bool:
    return snapshot.learning.cache.has(_indexed(snapshot))


def _indexed(snapshot: Snapshot) -> str:
    """The name of an empty file that says that all which these settings and word lists need is stored."""
    settings = snapshot.settings.model_dump(include=_INDEXED_SETTINGS)
    return (
        f"indexed-{fingerprint(STORED_VERSION, settings, dict(snapshot.rules.word_lists), bool(snapshot.rules.terms))}"
    )


def index(space: Workspace, progress: Progress = silent, scheduler: str | None = None) -> None:
    snapshot = space.snapshot()
    is_new = not is_indexed(snapshot)
    index_snapshot(snapshot, progress, scheduler)
    if is_new and not space.is_first_part:
        delete_outdated(space)


def delete_outdated(space: Workspace) -> None:
    """The stored results for texts that the project no longer has."""
    now = space.snapshot()
    now.text.shared.delete_parts(but=[now.whole.cache, now.learning.cache])


def index_snapshot(snapshot: Snapshot, progress: Progress = silent, scheduler: str | None = None) -> None:
    from patternlearn.learners.rounds import prepare

    text, was_indexed = snapshot.text, is_indexed(snapshot)
    with ThreadPoolExecutor() as pool:
        if not was_indexed and _embeds_while_tagging(snapshot):
            # Words need no tags, so the other cores can embed them while spaCy loads.
            words = untagged(first_shards(text.source, FIRST_PART_SHARDS), text.language)
            pool.submit(word_vectors, words, text.embeddings(snapshot.settings.encoder))
        text.corpus(progress, scheduler)
        if snapshot.rules.terms:
            prepare(snapshot, progress)
    if not was_indexed:
        text.cache.save(_TAGGED, {})
        snapshot.learning.cache.save(_indexed(snapshot), {})


def _embeds_while_tagging(snapshot: Snapshot) -> bool:
    """Whether a corpus that needs embeddings is about to be tagged, and in this process."""
    needs_embeddings = snapshot.rules.terms and snapshot.settings.term_finder == "estimate"
    return bool(needs_embeddings) and not is_tagged(snapshot) and not is_large(snapshot.text)


def warm_up(space: Workspace) -> None:
    """Take a round and drop it, so that the next finds all that is made on first use."""
    from patternlearn.learners.default.sentences import propose_sentences
    from patternlearn.learners.patterns.from_sentences import load_aligner
    from patternlearn.learners.patterns.step import propose_patterns
    from patternlearn.learners.relations.asking import propose_links
    from patternlearn.learners.rounds import propose_terms

    index(space)
    if (snapshot := space.snapshot()).rules.terms:
        propose_patterns(snapshot, alone=True)
        propose_terms(snapshot)
        propose_sentences(snapshot, alone=True)
        load_aligner(snapshot)
    propose_links(snapshot, snapshot.rules.own_relations)

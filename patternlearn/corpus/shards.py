"""Annotating a corpus in shards of documents: in parallel, and never twice."""

import hashlib
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice

from patternlearn.cache import Arrays, Cache
from patternlearn.corpus.annotation import annotate, language_of
from patternlearn.corpus.columns import Corpus
from patternlearn.corpus.models import BLANK_PREFIX, locate_pipeline
from patternlearn.progress import Progress, silent

ANNOTATION_VERSION = 1
"""Raise this when tokens, tags or sentences change, so that stored shards are made again."""

SHARD_CHARACTERS = 150_000
_SHARDS_WORTH_A_POOL = 4


def split_into_shards(texts: Iterable[str]) -> Iterator[list[str]]:
    shard: list[str] = []
    size = 0
    for text in texts:
        shard.append(text)
        size += len(text)
        if size >= SHARD_CHARACTERS:
            yield shard
            shard, size = [], 0
    if shard:
        yield shard


def shard_name(texts: Sequence[str], pipeline: str) -> str:
    digest = hashlib.sha256(f"{ANNOTATION_VERSION} {pipeline} {[len(text) for text in texts]}".encode())
    digest.update("".join(texts).encode())
    return f"shard-{digest.hexdigest()[:20]}"


def annotate_shards(shards: Iterable[list[str]], pipeline: str) -> Iterator[Corpus]:
    """Each shard's corpus, in order. Only a few shards are in memory at a time."""
    shards = iter(shards)
    first = list(islice(shards, _SHARDS_WORTH_A_POOL))
    if len(first) < _SHARDS_WORTH_A_POOL or pipeline.startswith(BLANK_PREFIX):
        yield from (annotate(texts, pipeline) for texts in chain(first, shards))
        return
    from joblib import Parallel, delayed

    locate_pipeline(pipeline)
    jobs = (delayed(_annotate_apart)(texts, pipeline) for texts in chain(first, shards))
    for texts, arrays in Parallel(n_jobs=-1, return_as="generator", batch_size=1, idle_worker_timeout=2)(jobs):
        yield Corpus.from_arrays(language_of(pipeline), texts, arrays)


def _annotate_apart(texts: list[str], pipeline: str) -> tuple[list[str], Arrays]:
    return texts, annotate(texts, pipeline).to_arrays()


def index_corpus(texts: Sequence[str], pipeline: str, cache: Cache, progress: Progress = silent) -> Corpus:
    """The annotated corpus. Shards are stored as they finish, so an interrupted run resumes."""
    shards = list(split_into_shards(texts))
    names = [shard_name(shard, pipeline) for shard in shards]
    done = {
        number: Corpus.from_arrays(language_of(pipeline), shards[number], arrays)
        for number, name in enumerate(names)
        if (arrays := cache.load(name)) is not None
    }
    if missing := [number for number in range(len(shards)) if number not in done]:
        locate_pipeline(pipeline, progress)
        progress("Tagging", len(done), len(shards))
        for number, shard in zip(missing, annotate_shards((shards[n] for n in missing), pipeline), strict=True):
            cache.save(names[number], shard.to_arrays())
            done[number] = shard
            progress("Tagging", len(done), len(shards))
    return Corpus.concatenate([done[number] for number in range(len(shards))])

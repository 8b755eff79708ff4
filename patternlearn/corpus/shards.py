"""Annotating a corpus in shards of documents: in parallel, and never twice."""

import hashlib
from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from itertools import chain, islice

from patternlearn.arrayfile import Arrays, pack_text, unpack_text
from patternlearn.cache import Cache
from patternlearn.corpus.annotation import annotate, language_of
from patternlearn.corpus.columns import Corpus
from patternlearn.language.pipelines import BLANK_PREFIX, locate_pipeline
from patternlearn.progress import Progress, silent
from patternlearn.workers import map_shards

ANNOTATION_VERSION = 2
"""Raise this when tokens, tags or sentences change, so that stored shards are made again."""

SHARD_CHARACTERS = 150_000
_SHARDS_WORTH_A_POOL = 12
_JOINED = "joined"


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


def _annotate_shard(texts: list[str], pipeline: str) -> Arrays:
    return annotate(texts, pipeline).to_arrays()


def index_corpus(
    texts: Sequence[str], pipeline: str, cache: Cache, progress: Progress = silent, scheduler: str | None = None
) -> Corpus:
    """The annotated corpus. Shards are stored as they finish, so an interrupted run resumes."""
    shards, language = list(split_into_shards(texts)), language_of(pipeline)
    names = [shard_name(shard, pipeline) for shard in shards]
    # Joining shards takes longer than loading them joined. The last is left out, since added text changes it.
    parts, joined = [], 0
    if (stored := cache.load(_JOINED)) and (known := unpack_text(stored.pop("shards"))) == names[: len(known)]:
        joined = len(known)
        parts.append(Corpus.from_arrays(language, list(chain(*shards[:joined])), stored))
    done = {number: arrays for number in range(joined, len(shards)) if (arrays := cache.load(names[number]))}
    if missing := [number for number in range(joined, len(shards)) if number not in done]:
        if not scheduler:
            locate_pipeline(pipeline, progress)
        progress("Tagging", len(shards) - len(missing), len(shards))
        tagged = map_shards(
            partial(_annotate_shard, pipeline=pipeline),
            (shards[number] for number in missing),
            worth_a_pool=len(missing) + 1 if pipeline.startswith(BLANK_PREFIX) else _SHARDS_WORTH_A_POOL,
            scheduler=scheduler,
        )
        for number, (_, arrays) in zip(missing, tagged, strict=True):
            cache.save(names[number], arrays)
            done[number] = arrays
            progress("Tagging", joined + len(done), len(shards))
    rest = (Corpus.from_arrays(language, shards[number], done.pop(number)) for number in range(joined, len(shards)))
    if (more := len(shards) - 1 - joined) >= _SHARDS_WORTH_A_POOL:
        parts = [Corpus.concatenate(chain(parts, islice(rest, more)))]
        cache.save(_JOINED, parts[0].to_arrays() | {"shards": pack_text(names[:-1])})
    return Corpus.concatenate(chain(parts, rest))

"""How often seeds occur, and which near spellings the text has."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np
from rapidfuzz.distance import OSA
from rapidfuzz.process import Matcher as StringMatcher

from patternlearn.corpus.annotation import untagged
from patternlearn.corpus.columns import Corpus
from patternlearn.corpus.documents import Document
from patternlearn.corpus.phrases import PhraseFinder, PhraseTrie
from patternlearn.corpus.shards import split_into_shards
from patternlearn.errors import InputError
from patternlearn.language.acronyms import keeps_its_case
from patternlearn.patterns.as_written import as_written
from patternlearn.patterns.rules import NO_LABEL
from patternlearn.patterns.seeds import KeyedSeed
from patternlearn.snapshot import Snapshot

_SUGGESTED_FOR = 500
_NEAR_SHOWN = 3


class SeedHits(NamedTuple):
    label: str
    term: str
    hits: int
    near: list[tuple[str, int]]
    """Spellings in the text that differ a little, with their hits."""

    @property
    def warning(self) -> str:
        return f"The seed {self.term!r} never occurs." + "".join(
            f" The text has {near!r}." for near, _ in self.near[:1]
        )


def count_hits(corpus: Corpus, texts: Mapping[str, str]) -> dict[str, int]:
    """How often some terms occur. Each is given as it is written, by its key."""
    found = PhraseFinder(corpus, fuzzy=False).find(PhraseTrie(list(texts)))
    counts = np.bincount(as_written(corpus, found, list(texts.values())).phrase, minlength=len(texts))
    return dict(zip(texts, counts.tolist(), strict=True))


def seed_hits(corpus: Corpus, seeds: Sequence[KeyedSeed]) -> list[SeedHits]:
    """Near spellings change one word, and are looked up for the first 500 seeds."""
    vocabulary = corpus.attribute("word").values
    spellings = StringMatcher(vocabulary, scorer=OSA.distance)

    def variants(key: str) -> list[str]:
        words = key.split()
        return [
            " ".join([*words[:number], vocabulary[near], *words[number + 1 :]])
            for number, word in enumerate(words)
            if len(word) > 3
            for near in spellings.within([word], score_cutoff=1 if len(word) < 8 else 2).indices
            if vocabulary[near] != word
        ]

    near = {seed.key: variants(seed.key) for seed in seeds[:_SUGGESTED_FOR]}
    hits = count_hits(corpus, {seed.key: seed.text for seed in seeds})
    # An acronym that keeps its case has the ordinary word as a near spelling.
    for seed in seeds[:_SUGGESTED_FOR]:
        near[seed.key] += [seed.key] if keeps_its_case(seed.text, corpus.language) and not hits[seed.key] else []
    near_hits = count_hits(corpus, {key: key for keys in near.values() for key in keys})

    def commonest(keys: list[str]) -> list[tuple[str, int]]:
        return sorted(((key, near_hits[key]) for key in keys if near_hits[key]), key=lambda pair: -pair[1])[
            :_NEAR_SHOWN
        ]

    return [SeedHits(seed.label, seed.text, hits[seed.key], commonest(near.get(seed.key, []))) for seed in seeds]


def require_a_hit(texts: Sequence[str], seeds: Sequence[KeyedSeed], language: str) -> None:
    labelled = [seed for seed in seeds if seed.label != NO_LABEL]
    if not labelled:
        raise InputError("No seed has a label. Give each label a few terms, such as `Drug,aspirin`.")
    trie = PhraseTrie([seed.key for seed in labelled])
    shards = []
    for shard in split_into_shards(texts):
        shards.append(untagged(shard, language))
        if len(PhraseFinder(shards[-1], fuzzy=False).find(trie).start):
            return
    near = [
        f"{hit.near[0][0]!r} for {hit.term!r}" for hit in seed_hits(Corpus.concatenate(shards), labelled) if hit.near
    ]
    named = ", ".join(repr(seed.text) for seed in labelled[:5]) + ", …" * (len(labelled) > 5)
    advice = f"The text has {', '.join(near[:5])}." if near else "Check their spelling, and the choice of text column."
    raise InputError(f"None of the seeds ({named}) occurs in the text. {advice}")


def hits_of_seeds(snapshot: Snapshot) -> list[SeedHits]:
    seeds = [KeyedSeed(term.label, term.key, term.text) for term in snapshot.rules.seeds().all_terms]
    return seed_hits(snapshot.text.corpus(), seeds)


def words_of(documents: Sequence[Document], language: str) -> Corpus:
    """Enough to count seeds in, before there is a project."""
    shards = split_into_shards(document.text for document in documents)
    return Corpus.concatenate(untagged(shard, language) for shard in shards)

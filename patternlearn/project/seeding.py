"""Checking seeds, before and after they meet the text."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
from rapidfuzz.distance import OSA
from rapidfuzz.process import Matcher as StringMatcher

from patternlearn.corpus.annotation import untagged
from patternlearn.corpus.columns import Corpus
from patternlearn.corpus.phrases import PhraseFinder, PhraseTrie
from patternlearn.corpus.shards import split_into_shards
from patternlearn.corpus.tokenizer import term_key
from patternlearn.errors import InputError
from patternlearn.patterns.rules import NO_LABEL

MAX_LABELS = 200
MAX_LABEL_CHARACTERS = 100
_SUGGESTED_FOR = 500
_NEAR_SHOWN = 3


class KeyedSeed(NamedTuple):
    label: str
    key: str
    text: str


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


def check_labels(labels: Collection[str]) -> None:
    if len(labels) > MAX_LABELS or any(len(label) > MAX_LABEL_CHARACTERS for label in labels):
        raise InputError(
            f"A project has at most {MAX_LABELS} labels of {MAX_LABEL_CHARACTERS} characters. "
            "Check that labels and terms are not swapped."
        )


def settle_seeds(
    seeds: Iterable[tuple[str, str]], language: str, known_labels: Sequence[str] = ()
) -> tuple[list[KeyedSeed], list[str]]:
    """One seed for each term, and a warning for each term that was given under two labels."""
    # `drug` and `Drug` are one label, spelled as it came first.
    labels = {label.casefold(): label for label in known_labels}
    given: defaultdict[str, dict[str, str]] = defaultdict(dict)
    for label, text in seeds:
        label = " ".join(label.split())
        if key := term_key(text, language):
            given[key].setdefault(labels.setdefault(label.casefold(), label), " ".join(text.split()))
    check_labels(labels)
    settled, warnings = [], []
    for key, texts in given.items():
        label = min(texts, key=lambda name: (name == NO_LABEL, name.casefold()))
        settled.append(KeyedSeed(label, key, texts[label]))
        if len(texts) > 1:
            names = " and ".join(sorted(name or "no label" for name in texts))
            warnings.append(f"{texts[label]!r} is a seed of {names}. It counts as {label}, the first in the alphabet.")
    return settled, warnings


def seeds_event(seeds: Iterable[tuple[str, str]], language: str, known_labels: Sequence[str] = ()) -> dict[str, Any]:
    """What the log keeps of some seeds. Synonyms share one row of columns."""
    seeds = list(seeds)
    keyed, warnings = settle_seeds(seeds, language, known_labels)
    rows: dict[int, tuple[Mapping[str, str], list[str]]] = {}
    for seed in seeds:
        if columns := getattr(seed, "columns", None):
            rows.setdefault(id(columns), (columns, []))[1].append(term_key(seed[1], language))
    return {"terms": keyed, "warnings": warnings, "columns": list(rows.values())}


def count_hits(corpus: Corpus, keys: Sequence[str]) -> list[int]:
    """How often each of some distinct terms occurs."""
    found = PhraseFinder(corpus, fuzzy=False).find(PhraseTrie(keys))
    hits: list[int] = np.bincount(found.phrase, minlength=len(keys)).tolist()
    return hits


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
    keys = list({*(seed.key for seed in seeds), *(key for keys in near.values() for key in keys)})
    hits = dict(zip(keys, count_hits(corpus, keys), strict=True))

    def commonest(keys: list[str]) -> list[tuple[str, int]]:
        return sorted(((key, hits[key]) for key in keys if hits[key]), key=lambda pair: -pair[1])[:_NEAR_SHOWN]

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

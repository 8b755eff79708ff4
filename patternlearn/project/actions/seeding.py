"""Giving a project seeds, word lists, background text and settings."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence

from patternlearn.corpus.annotation import untagged
from patternlearn.corpus.documents import Document, as_documents
from patternlearn.corpus.layers import BUILT_IN
from patternlearn.corpus.shards import split_into_shards
from patternlearn.errors import InputError
from patternlearn.language.tokenizer import term_key
from patternlearn.patterns.rules import Rules
from patternlearn.patterns.seeds import settle_seeds, several_labels_note
from patternlearn.project.log.changes import BackgroundGiven, Configured, Seeded, WordListGiven
from patternlearn.project.workspace import Workspace
from patternlearn.settings.alignment import TOKEN_LAYERS


def seeded(seeds: Iterable[tuple[str, str]], language: str, known_labels: Sequence[str] = ()) -> Seeded:
    """Synonyms share one row of columns."""
    seeds = list(seeds)
    keyed, warnings = settle_seeds(seeds, language, known_labels)
    rows: dict[int, tuple[Mapping[str, str], list[str]]] = {}
    for seed in seeds:
        if columns := getattr(seed, "columns", None):
            rows.setdefault(id(columns), (columns, []))[1].append(term_key(seed[1], language))
    return Seeded(keyed, columns=list(rows.values()), warnings=warnings)


def add_seeds(space: Workspace, seeds: Iterable[tuple[str, str]]) -> list[str]:
    with space.writing() as writer:
        rules = writer.state.rules
        change = seeded(seeds, space.language, rules.labels)
        if not change.terms:
            raise InputError("There are no seeds to add. Type at least one term.")
        writer.record(change)
        after = writer.state.rules
    notes = [*change.warnings, *(_overruled(rules, after, *seed) for seed in change.terms)]
    return list(dict.fromkeys(filter(None, notes)))


def _overruled(rules: Rules, after: Rules, label: str, key: str, text: str) -> str:
    """What a seed undoes, if anything."""
    now = f"It is now a seed of {label or 'no label'}."
    if (label, key) in after.further_terms:
        return several_labels_note(text, [after.terms[key].label, *after.further_labels[key]])
    if key in rules.terms and rules.terms[key].label != label:
        return f"{text!r} was a term of {rules.terms[key].label or 'no label'}. {now}"
    if (label, key) in rules.rejected_terms or key in rules.dropped_terms:
        return f"{text!r} had been turned down. {now}"
    return ""


def word_list(name: str, keys: Iterable[str]) -> WordListGiven:
    if not re.fullmatch(r"\w{1,40}", name) or name in (*BUILT_IN, *TOKEN_LAYERS, "edges", "labels"):
        raise InputError(f"{name!r} cannot name a word list. Use letters, digits and _, and no built-in layer's name.")
    if not (distinct := sorted(set(keys) - {""})):
        raise InputError("The word list is empty. Give one term a line.")
    return WordListGiven(name, distinct)


def add_word_list(space: Workspace, name: str, terms: Iterable[str]) -> None:
    space.record(word_list(name, (term_key(term, space.language) for term in terms)))


def set_background(space: Workspace, documents: Iterable[Document | str]) -> None:
    counts: Counter[str] = Counter()
    for shard in split_into_shards(document.text for document in as_documents(documents)):
        corpus = untagged(shard, space.language)
        for form, count in zip(corpus.forms, corpus.form_counts.tolist(), strict=True):
            counts[form.word] += count
    space.record(BackgroundGiven({word: count for word, count in counts.items() if word[0].isalnum()}))


def configure(space: Workspace, changes: Mapping[str, object]) -> None:
    with space.writing() as writer:
        before = writer.state.settings
        after = before.changed(**changes).model_dump()
        if changed := {name: value for name, value in after.items() if value != getattr(before, name)}:
            writer.record(Configured(changed))

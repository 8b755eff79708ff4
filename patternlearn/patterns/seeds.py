"""Seeds as a user gives them, brought to one spelling of each label and each term."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from typing import NamedTuple

from patternlearn.errors import InputError
from patternlearn.language.acronyms import keeps_its_case
from patternlearn.language.tokenizer import term_key
from patternlearn.patterns.draft import Draft
from patternlearn.patterns.relations import built_in_roles
from patternlearn.patterns.rules import NO_LABEL, Rules, Term

MAX_LABELS = 200
MAX_LABEL_CHARACTERS = 100


def check_label_limits(labels: Collection[str]) -> None:
    if len(labels) > MAX_LABELS or any(len(label) > MAX_LABEL_CHARACTERS for label in labels):
        raise InputError(
            f"A project has at most {MAX_LABELS} labels of {MAX_LABEL_CHARACTERS} characters. "
            "Check that labels and terms are not swapped."
        )


class KeyedSeed(NamedTuple):
    label: str
    key: str
    text: str


def settle_seeds(
    seeds: Iterable[tuple[str, str]], language: str, known_labels: Sequence[str] = ()
) -> tuple[list[KeyedSeed], list[str]]:
    """One seed for each term and label, and a note on each term that was given under two labels."""
    # `drug` and `Drug` are one label, spelled as it came first.
    labels = {label.casefold(): label for label in known_labels}
    given: defaultdict[str, dict[str, str]] = defaultdict(dict)
    for label, text in seeds:
        label = " ".join(label.split())
        if key := term_key(text, language):
            texts, label = given[key], labels.setdefault(label.casefold(), label)
            # Given both as `MAP` and as `map`, it is found in any case.
            if label not in texts or keeps_its_case(texts[label], language):
                texts[label] = " ".join(text.split())
    check_label_limits(labels)
    settled, warnings = [], []
    for key, texts in given.items():
        names = sorted(filter(None, texts), key=str.casefold) or [NO_LABEL]
        settled += [KeyedSeed(name, key, texts[name]) for name in names]
        if len(names) > 1:
            warnings.append(several_labels_note(texts[names[0]], names))
        elif len(texts) > 1:
            warnings.append(f"{texts[names[0]]!r} is a seed of {names[0]} and of no label. It counts as {names[0]}.")
    return settled, warnings


def several_labels_note(text: str, labels: Sequence[str]) -> str:
    return (
        f"{text!r} has the labels {' and '.join(labels)}. Its context chooses among them, "
        f"and where nothing speaks for either it is {labels[0]}."
    )


def seed_rules(seeds: Iterable[tuple[str, str]], language: str) -> Rules:
    keyed, _ = settle_seeds(seeds, language)
    draft = Draft(Rules(relations=built_in_roles(language)))
    draft.add_labels(sorted({seed.label for seed in keyed}))
    draft.add_seeds(Term(*seed) for seed in keyed)
    return draft.finished()

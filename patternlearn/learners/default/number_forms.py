"""Terms such as `20 mg` and `2` teach a form, and not their words."""

from collections import Counter
from collections.abc import Iterable
from typing import NamedTuple

from patternlearn import tuning
from patternlearn.arrays import Bools
from patternlearn.corpus.layers import Layers
from patternlearn.corpus.spans import Spans
from patternlearn.language.numbers import may_begin_a_number, split_amount, units
from patternlearn.patterns.language import Element, Pattern, all_of, any_of, element
from patternlearn.patterns.rules import Rules
from patternlearn.snapshot import Snapshot

_NUMBER = element("layer", "number")
_YEARS = range(1900, 2100)
_YEAR = "<year>"
"""In place of a unit."""


class NumberForm(NamedTuple):
    label: str
    pattern: Pattern
    chance: float
    """That a span of this form has the label."""


def number_forms(snapshot: Snapshot) -> list[NumberForm]:
    """The forms of the numbers among a person's terms."""
    return snapshot.learning.cache.get(_number_forms, snapshot.rules.lexicon, snapshot.text.language)


def _number_forms(rules: Rules, language: str) -> list[NumberForm]:
    terms = [term for term in rules.all_terms if not term.is_guess]
    sizes = Counter(term.label for term in terms)
    given = _count_forms(((term.label, term.text) for term in terms), language)
    refused = _count_forms(rules.rejected_terms, language)
    forms = []
    for label in rules.labels:
        own = {unit: count for (name, unit), count in given.items() if name == label}
        if sum(own.values()) < max(tuning.FEWEST_NUMBERS, tuning.SHARE_OF_NUMBERS * sizes[label]):
            continue
        # `7 Eleven` is no amount, unless another term ends so too.
        words = [unit for unit, count in own.items() if unit and (count > 1 or unit in units(language))]
        targets: dict[tuple[Element, ...], list[str]] = {}
        if with_unit := [unit for unit in words if unit != _YEAR]:
            targets[_NUMBER, any_of(element("lemma", unit) for unit in with_unit)] = with_unit
        if "" in own:
            targets[(_NUMBER,)] = ["", _YEAR]
        elif _YEAR in words:
            targets[(all_of([_NUMBER, element("layer", "date")]),)] = [_YEAR]
        for target, kinds in targets.items():
            right = sum(own.get(unit, 0) for unit in kinds)
            rivals = sum(count for (_, unit), count in given.items() if unit in kinds)
            rivals += sum(refused[label, unit] for unit in kinds)
            forms.append(NumberForm(label, Pattern((), target, ()), right / (rivals + tuning.NUMBER_SMOOTHING)))
    return forms


def _count_forms(terms: Iterable[tuple[str, str]], language: str) -> Counter[tuple[str, str]]:
    """By label and unit."""
    counts: Counter[tuple[str, str]] = Counter()
    for label, text in terms:
        if may_begin_a_number(text) and (amount := split_amount(text, language)):
            number, unit = amount
            counts[label, unit or (_YEAR if number.isdecimal() and int(number) in _YEARS else "")] += 1
    return counts


def are_numbers(layers: Layers, spans: Spans) -> Bools:
    """Which spans are a number, or a number with its unit."""
    return (layers["number"].rows_of(spans) >= 0) | (layers["amount"].rows_of(spans) >= 0)

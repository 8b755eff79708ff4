"""Patterns with no context, which describe the term itself: its ending, its head word, or a list that holds it."""

from collections import Counter
from collections.abc import Sequence

from patternlearn.patterns.language import Constraint, Element, Pattern, element

_PHRASE = Constraint("layer", "phrase")
_CAPITALISED = element("shape", "Xx")
_KEPT_OF_A_KIND = 60
_NOT_LISTS = ("phrase", "noun_phrase", "name", "number")


def target_rules(keys: Sequence[str], layer_names: Sequence[str]) -> list[Pattern]:
    """Candidates that several of a label's terms suggest."""
    words = [key.split() for key in keys]
    suffixes = Counter(
        only[-size:] for only, *rest in words for size in (3, 4, 5, 6) if not rest and len(only) > size + 2
    )
    heads = Counter(parts[-1] for parts in words if len(parts) > 1)
    constraints = [Constraint("suffix", suffix) for suffix, count in suffixes.most_common(_KEPT_OF_A_KIND) if count > 2]
    constraints += [Constraint("head", head) for head, count in heads.most_common(_KEPT_OF_A_KIND) if count > 1]
    lists = [name for name in layer_names if name not in _NOT_LISTS]
    constraints += [Constraint("layer", name) for name in lists]
    targets: list[tuple[Element, ...]] = [(Element((_PHRASE, constraint)),) for constraint in constraints]
    targets += [(element("layer", name), _CAPITALISED) for name in lists]
    targets += [(_CAPITALISED, element("layer", name)) for name in lists]
    targets.append((_CAPITALISED, _CAPITALISED))
    return [Pattern((), target, ()) for target in targets]

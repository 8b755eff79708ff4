"""The sections of a rules file that hold relations."""

from collections.abc import Iterator, Mapping
from dataclasses import replace

from pydantic import TypeAdapter

from patternlearn.language.roles import BUILT_IN_ROLES
from patternlearn.patterns.items import UNKNOWN_PRECISION
from patternlearn.patterns.link_language import ANY_LABEL, END_NAMES
from patternlearn.patterns.parser import parse_link_pattern
from patternlearn.patterns.relations import AcceptedLinkPattern, LinkOrigin, Relation, built_in_roles

RELATION, PATTERNS, REJECTED = SECTIONS = ("relation", "link patterns", "rejected link patterns")
Entry = tuple[str, Mapping[str, object]]
"""A line's text and its notes."""

_ORIGIN: TypeAdapter[LinkOrigin] = TypeAdapter(LinkOrigin)


def relation_sections(relations: Mapping[str, Relation]) -> Iterator[tuple[str, list[Entry]]]:
    """The built-in patterns are written out, so that the file finds the same in every release."""
    for relation in sorted(relations.values(), key=lambda relation: (relation.is_built_in, relation.name)):
        about: list[Entry] = [("ends", _by_end(signature)) for signature in relation.signatures]
        about += [("example", _by_end(pair)) for pair in relation.pairs]
        excluded = sorted(relations[key].name for key in relation.excludes if key in relations)
        yield f"{RELATION}: {relation.name}", about + [("excludes", {"relation": name}) for name in excluded]
        accepted = sorted(relation.patterns.values(), key=lambda known: str(known.pattern))
        yield f"{PATTERNS}: {relation.name}", list(map(_pattern_entry, accepted))
        yield f"{REJECTED}: {relation.name}", [(text, {}) for text in sorted(map(str, relation.rejected_patterns))]


def _by_end(values: tuple[str, ...]) -> dict[str, str]:
    return dict(zip(END_NAMES, values, strict=False))


def _pattern_entry(known: AcceptedLinkPattern) -> Entry:
    return str(known.pattern), {"source": known.source, "precision": known.precision, "score": round(known.score, 4)}


class RelationReader:
    """A relation's key is its name here."""

    def __init__(self) -> None:
        self._relations: dict[str, Relation] = {}

    def add(self, section: str, name: str, text: str, notes: dict[str, str]) -> None:
        if not name:
            raise ValueError(f"its heading names no relation, as [{section}: Causes] would")
        name = next(
            (known for known in [*BUILT_IN_ROLES, *self._relations] if known.casefold() == name.casefold()), name
        )
        relation = self._relations.get(name) or Relation(name, name, ((ANY_LABEL,),) if name in BUILT_IN_ROLES else ())
        if section == RELATION:
            self._relations[name] = _described(relation, text, notes)
        else:
            self._relations[name] = _with_pattern(relation, text, notes, is_accepted=section == PATTERNS)

    def relations(self, language: str) -> dict[str, Relation]:
        """A built-in role that the file does not name is as in a new project."""
        relations = built_in_roles(language) | self._relations
        for name, relation in self._relations.items():
            if not relation.signatures:
                raise ValueError(f"the relation {name} needs a line such as `ends  X=Drug Y=Condition`")
            if unknown := relation.excludes - relations.keys():
                raise ValueError(f"{name} excludes {min(unknown)}, which is no relation")
            for other in relation.excludes:
                relations[other] = replace(relations[other], excludes=relations[other].excludes | {name})
        return relations


def _described(relation: Relation, text: str, notes: dict[str, str]) -> Relation:
    if text == "excludes" and notes.get("relation"):
        return replace(relation, excludes=relation.excludes | {notes["relation"]})
    if text not in ("ends", "example") or not notes.get(END_NAMES[0]):
        raise ValueError(
            "a relation's lines are `ends  X=Drug Y=Condition`, `example  X=… Y=…` and `excludes  relation=…`"
        )
    values = tuple(filter(None, map(notes.get, END_NAMES)))
    if relation.signatures:
        relation.check_ends(len(values))
    if text == "example":
        return replace(relation, pairs=(*relation.pairs, values))
    return relation.with_signatures([values]) if relation.signatures else replace(relation, signatures=(values,))


def _with_pattern(relation: Relation, text: str, notes: dict[str, str], *, is_accepted: bool) -> Relation:
    pattern = parse_link_pattern(text)
    relation = relation if relation.signatures else replace(relation, signatures=(pattern.signature,))
    relation.check_ends(len(pattern.targets))
    if not is_accepted:
        return replace(relation, rejected_patterns=relation.rejected_patterns | {pattern})
    precision, source = (
        float(notes.get("precision", UNKNOWN_PRECISION)),
        _ORIGIN.validate_python(notes.get("source", "person")),
    )
    if not 0 <= precision <= 1:
        raise ValueError(f"{precision} is not between 0 and 1")
    known = AcceptedLinkPattern(
        relation.key, relation.name, pattern, 1, float(notes.get("score", 1)), source, precision
    )
    accepted = replace(relation, own_patterns={**relation.own_patterns, pattern: known})
    return accepted.with_signatures(relation.signatures_of(pattern))

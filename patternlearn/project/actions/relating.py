"""Making relations from examples; renaming and deleting them; and marking two as excluding each other."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

from patternlearn.errors import InputError
from patternlearn.extraction.link_text import has_only_given_spans, link_text
from patternlearn.language.tokenizer import term_key
from patternlearn.patterns.items import UNKNOWN_PRECISION, link_text_of
from patternlearn.patterns.link_language import LinkPattern, Signature
from patternlearn.patterns.link_seeds import LinkSeed
from patternlearn.patterns.relations import AcceptedLinkPattern, Relation
from patternlearn.patterns.rules import Origin, Rules
from patternlearn.patterns.seeds import MAX_LABEL_CHARACTERS, check_label_limits
from patternlearn.progress import Progress, counted
from patternlearn.project.log.changes import Change, Decided, Excluded, Related, RelationRenamed
from patternlearn.project.log.rulings import Ruling
from patternlearn.project.log.state import State
from patternlearn.project.workspace import Workspace
from patternlearn.snapshot import Snapshot
from patternlearn.studies.link_trials import UnusableLinkError, checked_link

MAX_RELATIONS = 50


def checked_name(name: str) -> str:
    name = " ".join(name.split())
    if not 0 < len(name) <= MAX_LABEL_CHARACTERS:
        raise InputError(f"A relation's name has 1 to {MAX_LABEL_CHARACTERS} characters.")
    return name


def relation_for(relations: dict[str, Relation], name: str, signature: Signature, revision: int) -> Relation:
    """The one that has this name, or else a new one, which joins `relations`."""
    name = checked_name(name)
    known = next((each for each in relations.values() if each.name.casefold() == name.casefold()), None)
    if not known and sum(not each.is_built_in for each in relations.values()) >= MAX_RELATIONS:
        raise InputError(f"A project has at most {MAX_RELATIONS} relations. Check their names, or delete some.")
    # The revision tells it from any that had its name before.
    relation = known or Relation(f"{revision} {name}", name, (signature,))
    relation.check_ends(len(signature))
    return relations.setdefault(relation.key, relation)


@dataclass
class _Examples:
    signatures: list[Signature] = field(default_factory=list)
    links: list[tuple[int, tuple[tuple[int, int], ...], str, Signature]] = field(default_factory=list)
    pairs: list[list[str]] = field(default_factory=list)
    patterns: list[LinkPattern] = field(default_factory=list)


def relate(space: Workspace, seeds: Iterable[LinkSeed], progress: Progress, action: str | None = None) -> list[str]:
    """As one action. Returns a note on each link that is left out, because no pattern could find it."""
    if not (given := list(seeds)):
        raise InputError("There are no examples. Give a link, a pair of terms or a pattern.")
    with space.computed(lambda _, snapshot: _changes(snapshot, given, progress), action) as ((changes, notes), writer):
        if not writer.is_repeat:
            writer.record(*changes)
    return notes


def _changes(snapshot: Snapshot, seeds: list[LinkSeed], progress: Progress) -> tuple[list[Change], list[str]]:
    relations, examples, notes = dict(snapshot.rules.relations), dict[str, _Examples](), []
    labels = _labels_of_the_file(snapshot) if has_only_given_spans(snapshot) else []
    for seed in counted(seeds, "Reading examples", len(seeds), progress):
        try:
            own = _examples_in(snapshot, seed, labels)
            relation = relation_for(relations, seed.relation, own.signatures[0], snapshot.revision)
        except InputError as error:
            problem = f"{seed.place}: {error}" if seed.place else str(error)
            notes.append(f"Left out. {problem}")
            if not isinstance(error, UnusableLinkError) or len(notes) == len(seeds):
                raise InputError(problem) from None
            continue
        gathered = examples.setdefault(relation.key, _Examples())
        gathered.signatures += relation.signatures_of(own.patterns[0]) if own.patterns else own.signatures
        gathered.links += own.links
        gathered.pairs += own.pairs
        gathered.patterns += own.patterns
    changes: list[Change] = [
        Related(key, relations[key].name, list(dict.fromkeys(own.signatures)), own.links, own.pairs, labels)
        for key, own in examples.items()
    ]
    rulings = [
        Ruling(AcceptedLinkPattern(key, relations[key].name, pattern, precision=UNKNOWN_PRECISION).item, "accept")
        for key, own in examples.items()
        for pattern in own.patterns
    ]
    return [*changes, Decided.of("person", rulings)] if rulings else changes, notes


def _labels_of_the_file(snapshot: Snapshot) -> list[str]:
    labels = sorted({span.label for document in snapshot.gold_documents.values() for span in document.spans or ()})
    check_label_limits({*snapshot.rules.labels, *labels})
    return labels


def _examples_in(snapshot: Snapshot, seed: LinkSeed, new_labels: list[str]) -> _Examples:
    if seed.pattern:
        vocabulary = snapshot.vocabulary._replace(labels=list(dict.fromkeys([*snapshot.rules.labels, *new_labels])))
        pattern = vocabulary.parse_link_pattern(seed.pattern)
        return _Examples([pattern.signature], patterns=[pattern])
    if seed.terms:
        if len(seed.terms) > 2:
            raise InputError("A link has one end or two, so give one term or two.")
        keys = [term_key(term, snapshot.text.language) for term in seed.terms]
        labels = (_label_of(snapshot, key, term) for key, term in zip(keys, seed.terms, strict=True))
        return _Examples([tuple(labels)], pairs=[keys])
    position = snapshot.text.positions_of([str(seed.doc)])[0] if seed.position is None else seed.position
    place, signature = checked_link(snapshot, position, seed.ends)
    return _Examples([signature], [(*place, link_text_of(snapshot.text.at(position), place.ends), signature)])


def _label_of(snapshot: Snapshot, key: str, text: str) -> str:
    """A term's label or, if the lexicon lacks it, that of the first span with its words."""
    if (term := snapshot.rules.terms.get(key)) and term.label:
        return term.label
    linkable = link_text(snapshot).linkable
    rows = linkable.spans.rows_of(snapshot.learning.term_index.find({key}, {}).matches.spans)
    if not (rows >= 0).any():
        raise InputError(f"{text!r} has no label. Check its spelling, or add it as a seed first.")
    return linkable.labels[int(linkable.label[rows[rows >= 0][0]])]


def imported_relations(state: State, given: Rules) -> list[Change]:
    """What would give a rules file's relations. They join the project's of the same names."""
    relations, changes = dict(state.rules.relations), list[Change]()
    own = {
        key: relation_for(relations, theirs.name, theirs.signatures[0], state.revision)
        for key, theirs in given.relations.items()
    }
    rulings: dict[Origin, list[Ruling]] = {"person": [], "auto": []}
    for key, theirs in given.relations.items():
        if not theirs.is_built_in or theirs.pairs:
            changes.append(Related(own[key].key, own[key].name, theirs.signatures, pairs=theirs.pairs))
        for origin, ruling in _imported_patterns(own[key], theirs):
            rulings[origin].append(ruling)
    pairs = [
        (own[key], own[other]) for key, theirs in given.relations.items() for other in theirs.excludes if key < other
    ]
    changes += [Excluded([one.key, other.key], [one.name, other.name], True) for one, other in pairs]
    return changes + [Decided.of(origin, made) for origin, made in rulings.items() if made]


def _imported_patterns(own: Relation, theirs: Relation) -> Iterator[tuple[Origin, Ruling]]:
    """A built-in pattern that the file leaves out is rejected."""
    left_out = {
        pattern for pattern, known in own.patterns.items() if known.source == "built-in"
    } - theirs.patterns.keys()
    for pattern in sorted(left_out | theirs.rejected_patterns, key=str):
        yield "person", Ruling(AcceptedLinkPattern(own.key, own.name, pattern).item, "reject")
    for pattern, known in theirs.patterns.items():
        if known.source != "built-in" or pattern not in own.patterns:
            yield (
                "auto" if known.is_guess else "person",
                Ruling(known._replace(key=own.key, label=own.name).item, "accept"),
            )


def _own(rules: Rules, name: str) -> Relation:
    if (relation := rules.relation(name)).is_built_in:
        raise InputError(
            f"The role {relation.name} is built in, and keeps its name. To silence it, reject its patterns."
        )
    return relation


def rename(space: Workspace, old_name: str, name: str) -> None:
    name = checked_name(name)
    with space.writing() as writer:
        rules = writer.state.rules
        relation = _own(rules, old_name)
        if any(
            other.name.casefold() == name.casefold() and other is not relation for other in rules.relations.values()
        ):
            raise InputError(f"There is a relation {name} already. Choose another name.")
        if name != relation.name:
            writer.record(RelationRenamed(relation.key, relation.name, name))


def delete(space: Workspace, name: str) -> None:
    with space.writing() as writer:
        relation = _own(writer.state.rules, name)
        writer.record(RelationRenamed(relation.key, relation.name, None))


def exclude(space: Workspace, name: str, other_name: str, holds: bool) -> None:
    with space.writing() as writer:
        one, other = map(writer.state.rules.relation, (name, other_name))
        if one is other or not one.can_meet(other):
            raise InputError("Only two different relations between the same labels can exclude each other.")
        if holds != (other.key in one.excludes):
            writer.record(Excluded([one.key, other.key], [one.name, other.name], holds))

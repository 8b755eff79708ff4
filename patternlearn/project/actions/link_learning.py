"""Recording the patterns that relations get unattended: from their weights, or from annotated links."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from patternlearn.errors import InputError
from patternlearn.patterns.items import Item, Proposal
from patternlearn.patterns.link_language import Signature
from patternlearn.patterns.relations import Relation
from patternlearn.progress import Progress
from patternlearn.project.actions.recording import record_guesses, record_step
from patternlearn.project.actions.relating import relation_for
from patternlearn.project.log.changes import LinksTaught, Related
from patternlearn.project.log.relating import RelationChange, apply_to_relations
from patternlearn.project.workspace import Workspace, Writer
from patternlearn.snapshot import Snapshot

_TOO_LITTLE = "Too few of its links are decided to guess patterns from. Accept some, and reject some."


def learn_links(space: Workspace, progress: Progress, action: str, *, says_why: bool) -> bool:
    """Returns whether the patterns changed. Those of a relation that `induce` taught are its to replace.

    With `says_why`, a step is recorded even if there are none.
    """
    from patternlearn.learners.relations.guessing import guessed_patterns

    def guesses(_: object, snapshot: Snapshot) -> tuple[list[Relation], list[Item]]:
        relations = [relation for relation in snapshot.rules.own_relations if not relation.taught]
        return relations, [item for relation in relations for item in guessed_patterns(snapshot, relation, progress)]

    with space.computed(guesses, action) as ((relations, items), writer):
        before, now = (
            {item.identity: item.evidence["precision"] for item in some} for some in (_guesses(relations), items)
        )
        if relations and (before != now or (says_why and not now)):
            _replace_guesses(writer, relations, items, accept=True)
        return before != now


def _guesses(relations: Sequence[Relation]) -> list[Item]:
    return [known.item for relation in relations for known in relation.own_patterns.values() if known.is_guess]


def _replace_guesses(writer: Writer, relations: Sequence[Relation], items: list[Item], *, accept: bool) -> None:
    names = {item.label for item in items}
    notes = {each.name: _TOO_LITTLE for each in relations if each.name not in names and not each.own_patterns}
    step = record_step(writer, "link-pattern", Proposal(items, notes=notes), writer.state.settings, is_unattended=True)
    kept = {item.identity for item in items if accept}
    record_guesses(
        writer, step, items if accept else [], [item for item in _guesses(relations) if item.identity not in kept]
    )


class LinkInduction(NamedTuple):
    changes: list[RelationChange]
    relations: list[Relation]
    items: list[Item]

    def record(self, writer: Writer, *, accept: bool) -> None:
        if self.relations:
            writer.record(*self.changes)
            _replace_guesses(writer, self.relations, self.items, accept=accept)


def induce_links(snapshot: Snapshot, progress: Progress) -> LinkInduction:
    """From the documents that have gold links and are not held out."""
    from patternlearn.extraction.link_weights import pool_of
    from patternlearn.learners.relations.aligning import aligned_candidates
    from patternlearn.learners.relations.guessing import guessed_patterns

    gold = snapshot.gold_documents
    positions = [position for position in snapshot.training_spans if gold[position].links is not None]
    relations = dict(snapshot.rules.relations)
    signatures = _signatures(snapshot, positions, relations)
    changes: list[RelationChange] = [Related(key, relations[key].name, own) for key, own in signatures.items()]
    changes.append(LinksTaught(list(signatures), positions))
    for change in changes:
        apply_to_relations(relations, change, lambda label: label)
    snapshot, taught, items = snapshot.with_rules(replace(snapshot.rules, relations=relations)), [], []
    for relation in (relations[key] for key in signatures):
        progress(f"Aligning links of {relation.name}", 0, 1)
        aligned = aligned_candidates(snapshot, pool_of(snapshot, relation, progress))
        progress(f"Aligning links of {relation.name}", 1, 1)
        taught.append(relation)
        items += guessed_patterns(snapshot, relation, progress, aligned)
    return LinkInduction(changes, taught, items)


def _signatures(snapshot: Snapshot, positions: list[int], relations: dict[str, Relation]) -> dict[str, list[Signature]]:
    """By the key of each relation that the documents name. A new one joins `relations`."""
    found: dict[str, dict[Signature, None]] = {}
    for document in (snapshot.gold_documents[position] for position in positions):
        labels = {span[:2]: span.label for span in document.spans or ()}
        for name, ends in document.links or ():
            if labels.keys() >= set(ends):
                signature = tuple(labels[end] for end in ends)
                name = next((each.name for each in relations.values() if each.is_called(name)), name)
                try:
                    relation = relation_for(relations, name, signature, snapshot.revision)
                except InputError as error:
                    raise InputError(f"A link in document {document.id}: {error}") from None
                found.setdefault(relation.key, {})[signature] = None
    return {key: list(own) for key, own in found.items()}

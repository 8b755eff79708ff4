"""The part of a replay that makes, names and joins relations. Verdicts reach them through the draft."""

from dataclasses import replace

from patternlearn.corpus.marks import LinkPlace
from patternlearn.patterns.language import Rename
from patternlearn.patterns.link_language import relabelled_signature
from patternlearn.patterns.relations import AnsweredLink, Relation
from patternlearn.project.log.changes import Excluded, LinksTaught, Related, RelationRenamed

RelationChange = Related | RelationRenamed | Excluded | LinksTaught


def apply_to_relations(relations: dict[str, Relation], change: RelationChange, rename: Rename) -> None:
    """The action that made a relation may have been undone. A change to it then does nothing."""
    match change:
        case Related():
            relations[change.key] = _with_examples(relations.get(change.key), change, rename)
        case RelationRenamed(key=key, name=name) if key in relations:
            if name:
                relations[key] = relations[key].named(name)
            else:
                del relations[key]
        case Excluded(keys=keys) if relations.keys() >= set(keys):
            for key, other in (keys, keys[::-1]):
                others = relations[key].excludes - {other}
                relations[key] = replace(relations[key], excludes=others | {other} if change.holds else others)
        case LinksTaught():
            for key in relations.keys() & change.keys:
                relations[key] = replace(relations[key], taught=frozenset(change.documents))


def _with_examples(known: Relation | None, change: Related, rename: Rename) -> Relation:
    today = {tuple(old): relabelled_signature(tuple(old), rename) or tuple(old) for old in change.signatures}
    relation = (known or Relation(change.key, change.name, tuple(today.values()))).with_signatures(today.values())
    answers = dict(relation.answers)
    for document, ends, text, signature in change.links:
        place = LinkPlace(document, tuple((start, end) for start, end in ends))
        answers[place] = AnsweredLink(
            relation.key, relation.name, place, text, today[tuple(signature)], True, 0, "seed"
        )
    return replace(relation, answers=answers, pairs=tuple(dict.fromkeys([*relation.pairs, *map(tuple, change.pairs)])))

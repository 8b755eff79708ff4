"""Letting a file's annotated documents teach every round."""

from patternlearn import tuning
from patternlearn.corpus.gold import Gold
from patternlearn.corpus.spans import Spans
from patternlearn.errors import InputError
from patternlearn.models.cues import Cues
from patternlearn.models.possible import PossibleSpans
from patternlearn.models.priors import Priors
from patternlearn.patterns.items import Item
from patternlearn.patterns.seeds import check_label_limits
from patternlearn.progress import Progress
from patternlearn.project.log.changes import Completed, Decided
from patternlearn.project.log.rulings import Ruling
from patternlearn.project.workspace import Workspace
from patternlearn.snapshot import Snapshot


def untaught(snapshot: Snapshot) -> list[int]:
    uses, hidden = snapshot.marks.uses, snapshot.text.hidden
    return [
        position for position in snapshot.text.annotated_positions if position not in uses and position not in hidden
    ]


def teach(space: Workspace, progress: Progress) -> int:
    with space.computed(lambda _, snapshot: _documents_and_terms(snapshot, progress)) as ((positions, terms), writer):
        check_label_limits({*writer.state.rules.labels, *(term.label for term in terms)})
        writer.record(
            Decided.of("sentence", (Ruling(term, "accept") for term in terms)),
            *(Completed(position, "learn") for position in positions),
        )
    return len(positions)


def _documents_and_terms(snapshot: Snapshot, progress: Progress) -> tuple[list[int], list[Item]]:
    """Each term has its commonest label. Its score is the share of its uses that have that."""
    positions = untaught(snapshot)
    annotated = {position: snapshot.gold_documents[position].spans or () for position in positions}
    gold = Gold.locate(snapshot.learning.text.corpus(progress), annotated)
    if not len(gold.spans):
        raise InputError(
            "No document has annotated spans that are not learned from already, or held out. "
            "Add JSONL with `spans`, CoNLL, brat or PubTator."
        )
    corpus = gold.corpus
    spans = Spans.concatenate([PossibleSpans(corpus).all(gold.is_complete), gold.spans]).distinct()
    tally = Priors.count(Cues(snapshot.learning.layers, []), gold, spans)[0].terms
    texts = dict(zip(corpus.term_keys(gold.spans), corpus.spellings(gold.spans), strict=True))
    terms = []
    for key, counts in zip(tally.keys, tally.counts, strict=True):
        if key in texts:
            label = int(counts[1:].argmax())
            score = float(counts[label + 1] / (counts.sum() + tuning.SIGHTING_SMOOTHING))
            terms.append(Item("term", gold.labels[label], key, texts[key], round(score, 4)))
    return positions, terms

"""What a curator would answer who knew the gold spans."""

from typing import cast

from patternlearn.corpus.gold import Gold
from patternlearn.extraction.spans import item_spans
from patternlearn.patterns.decisions import Decision
from patternlearn.patterns.draft import Verdict
from patternlearn.patterns.items import Item
from patternlearn.snapshot import Snapshot
from patternlearn.studies.truth import GoldJudge

_PATTERN_PRECISION = 0.8


class Curator:
    def __init__(self, snapshot: Snapshot) -> None:
        self._judge = GoldJudge(Gold.locate(snapshot.text.corpus(), snapshot.training_spans))

    def answer(self, snapshot: Snapshot, item: Item) -> Decision:
        if item.kind == "pattern":
            precision = self._judge.precision(item_spans(snapshot, item), item.label) or 0
            return Decision(item.id, "accept" if precision >= _PATTERN_PRECISION else "reject")
        label, verdict = self._judge.terms([item.content]).get(item.content, (None, "reject"))
        if label and label not in snapshot.rules.labels:
            return Decision(item.id, "reject")
        return Decision(item.id, cast(Verdict, verdict), label)

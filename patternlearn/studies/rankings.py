"""One round's candidate patterns under every measure. It needs no gold."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np
import pandas as pd

from patternlearn.learners.counting.scoring import ScoredPatterns
from patternlearn.learners.patterns.scores import Candidates, ranked_rows
from patternlearn.learners.patterns.step import score_candidates
from patternlearn.models.measures import Measure
from patternlearn.patterns.items import Evidence
from patternlearn.snapshot import Snapshot

_LEADERS = 100


@dataclass(frozen=True, eq=False)
class Rankings:
    """For one label. The tables have a row for each pattern that is among some measure's best 100."""

    candidates: int
    scores: pd.DataFrame
    ranks: pd.DataFrame
    """From 1, among all the candidates. Ties go to more positives, then less context."""
    measures: dict[str, Measure]
    _rows: dict[str, int]
    _scored: dict[str, ScoredPatterns]

    @classmethod
    def of_labels(cls, snapshot: Snapshot, names: Sequence[str]) -> dict[str, Self]:
        measures = {name: snapshot.measures[name] for name in names}
        # Measures differ in their counts only by which estimate they use.
        kinds = {measure.uses_estimate: name for name, measure in measures.items()}
        scored = {
            kind: score_candidates(replace(snapshot, settings=snapshot.settings.model_copy(update={"measure": name})))
            for kind, name in kinds.items()
        }
        return {
            label: cls._rank(
                candidates, measures, {name: scored[m.uses_estimate][label][1] for name, m in measures.items()}
            )
            for label, (candidates, _) in next(iter(scored.values())).items()
        }

    @classmethod
    def _rank(cls, candidates: Candidates, measures: dict[str, Measure], scored: dict[str, ScoredPatterns]) -> Self:
        scores = pd.DataFrame({name: scored[name].scores(measure) for name, measure in measures.items()})
        orders = {name: ranked_rows(candidates, scored[name], scores[name].to_numpy()) for name in measures}
        ranks = pd.DataFrame({name: np.argsort(order) + 1 for name, order in orders.items()})
        best = ranks.min(axis=1).sort_values(kind="stable")
        any_scored = next(iter(scored.values()))
        rows = {str(candidates.pattern(int(any_scored.rows[row]))): int(row) for row in best[best <= _LEADERS].index}
        tables = (table.loc[list(rows.values())].set_axis(pd.Index(rows, name="pattern")) for table in (scores, ranks))
        return cls(len(scores), next(tables), next(tables), measures, rows, scored)

    def agreement(self) -> pd.DataFrame:
        """Kendall's tau-b between each two measures' scores."""
        return self.scores.corr("kendall")

    def evidence(self, pattern: str, measure: str) -> Evidence:
        return self._scored[measure].evidence(self._rows[pattern], measure)

"""What was learned besides terms and patterns, as it is stored: plain arrays."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import Self

from patternlearn.cache import Arrays, pack_text, unpack_text
from patternlearn.estimation.estimator import Estimator
from patternlearn.estimation.priors import Priors
from patternlearn.estimation.spreading import Spread


@dataclass(frozen=True, eq=False)
class Learned:
    labels: list[str] = field(default_factory=list)
    """The order of the priors' columns."""
    priors: Priors | None = None
    spreads: list[Spread] = field(default_factory=list)
    estimator: Estimator | None = None

    def relabelled(self, rename: Callable[[str], str | None]) -> Self:
        labels = [rename(label) or label for label in self.labels]
        spreads = [spread._replace(label=rename(spread.label) or spread.label) for spread in self.spreads]
        return replace(
            self, labels=labels, spreads=spreads, estimator=self.estimator and replace(self.estimator, labels=labels)
        )

    def to_arrays(self) -> Arrays:
        arrays = {"labels": pack_text(self.labels), "spreads": pack_text(self.spreads)}
        for part in (self.priors, self.estimator):
            arrays |= part.to_arrays() if part else {}
        return arrays

    @classmethod
    def from_arrays(cls, arrays: Arrays) -> Self:
        return cls(
            unpack_text(arrays["labels"]),
            Priors.from_arrays(arrays) if "term_keys" in arrays else None,
            [Spread(*spread) for spread in unpack_text(arrays["spreads"])],
            Estimator.from_arrays(arrays) if "weights" in arrays else None,
        )

"""What was learned besides terms and patterns, as it is stored: plain arrays."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Self

import numpy as np

from patternlearn.arrayfile import Arrays, pack_text, unpack_text
from patternlearn.cache import fingerprint
from patternlearn.models.calibration import Calibration
from patternlearn.models.priors import Priors
from patternlearn.models.span_model import SpanModel
from patternlearn.models.spreading import Spread

_NO_CALIBRATION = Calibration()
_CALIBRATION_OF_OLD_GUESSES = Calibration(ceiling=0.85)
"""Up to 0.4, for weights that were learned without annotated text."""


@dataclass(frozen=True, eq=False)
class Learned:
    labels: list[str] = field(default_factory=list)
    """The order of the priors' columns."""
    priors: Priors | None = None
    spreads: list[Spread] = field(default_factory=list)
    span_model: SpanModel | None = None
    calibration: Calibration = _NO_CALIBRATION
    is_refinable: bool = False
    """Whether these are first weights, which a person's answers refine before they are used."""

    @cached_property
    def fingerprint(self) -> str:
        return fingerprint(self.to_arrays())

    def with_labels(self, labels: Sequence[str]) -> Self:
        """With a new name for each of `self.labels`. After a merge, two of them have the same."""
        names = dict(zip(self.labels, labels, strict=True))
        spreads = [spread._replace(label=names.get(spread.label, spread.label)) for spread in self.spreads]
        span_model = self.span_model and replace(self.span_model, labels=list(labels))
        return replace(self, labels=list(labels), spreads=spreads, span_model=span_model)

    @cached_property
    def without_weights(self) -> Self:
        return replace(self, span_model=None)

    def to_arrays(self) -> Arrays:
        arrays = {"labels": pack_text(self.labels), "spreads": pack_text(self.spreads)}
        arrays |= {"calibration": np.array(self.calibration, float), "is_refinable": np.array(self.is_refinable)}
        for part in (self.priors, self.span_model):
            arrays |= part.to_arrays() if part else {}
        return arrays

    @classmethod
    def from_arrays(cls, arrays: Arrays) -> Self:
        usual = _NO_CALIBRATION if "term_keys" in arrays else _CALIBRATION_OF_OLD_GUESSES
        return cls(
            unpack_text(arrays["labels"]),
            Priors.from_arrays(arrays) if "term_keys" in arrays else None,
            [Spread(*spread) for spread in unpack_text(arrays["spreads"])],
            SpanModel.from_arrays(arrays) if "weights" in arrays else None,
            Calibration(*arrays["calibration"].tolist()) if "calibration" in arrays else usual,
            bool(arrays.get("is_refinable")),
        )

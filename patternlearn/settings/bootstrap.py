"""What a user can set for bootstrapping. The defaults here are the paper's."""

from typing import Literal, Self

from pydantic import Field, ValidationInfo, field_validator, model_validator

from patternlearn.corpus.encoder_files import DEFAULT_ENCODER
from patternlearn.models.features import FEATURES, VIEWS
from patternlearn.models.measures import MEASURES
from patternlearn.settings.options import Options

MOST_A_ROUND = 1000


class BootstrapSettings(Options):
    measure: str = "GuptaManning"
    """How patterns are scored."""
    pattern_features: tuple[str, ...] = ("EDP", "EDN", "SemOdd", "GN", "DistSim")
    """The features that estimate a pattern's unlabelled terms."""
    term_features: tuple[str, ...] = ("EDP", "EDN", "SemOdd", "DistSim", "PTF", "DN")
    """The features that score a candidate term."""
    term_finder: Literal["patterns", "estimate"] = "patterns"
    """Whether terms come from what the accepted patterns extract, or from an estimate of every phrase."""
    views: tuple[str, ...] = tuple(VIEWS)
    """The features of the term model."""
    patterns_per_round: int = Field(default=20, ge=1, le=MOST_A_ROUND)
    """The most patterns that a round proposes for a label."""
    terms_per_round: int = Field(default=10, ge=1, le=MOST_A_ROUND)
    """The most terms that a round proposes for a label."""
    pattern_threshold: float = Field(default=1.0, gt=0)
    """The score that a pattern needs at first."""
    threshold_decay: float = Field(default=0.8, ge=0.1, le=0.99)
    """What the threshold is multiplied by when nothing passes."""
    lowest_threshold: float = Field(default=0.05, gt=0)
    """The threshold decays no further than this."""
    term_threshold: float = Field(default=0.2, ge=0, le=1)
    """The score that a term needs."""
    min_pattern_precision: float = Field(default=0.0, ge=0, le=1)
    """The share of its extractions that a pattern must be expected to get right."""
    min_positives: int = Field(default=2, ge=1, le=100)
    """How many distinct positive terms a pattern must extract."""
    min_context: int = Field(default=2, ge=1, le=6)
    """The fewest words of context on a side."""
    max_context: int = Field(default=4, ge=1, le=6)
    """The most words of context on a side."""
    targets: Literal["words", "phrases"] = "words"
    """Whether single words or whole phrases are the targets of patterns."""
    common_words: int = Field(default=10_000, ge=0, le=100_000)
    """How many of the language's most frequent words are never learned."""
    fuzzy: bool = True
    """Whether a word of 7 letters or more also matches its spellings that are one edit away."""
    aligned_patterns: int = Field(default=0, ge=0, le=5000)
    """How many more candidate patterns a round gets for each label by aligning the spans of its terms."""
    encoder: str = Field(default=DEFAULT_ENCODER, min_length=1)
    """The embedding model: OWNER/MODEL@REVISION on Hugging Face, a folder, or none."""
    max_rounds: int = Field(default=50, ge=1, le=10_000)
    """Where an unattended run stops at the latest, if it is not told how many rounds to run."""

    def decayed(self, threshold: float, best_score: float | None) -> float:
        """A pattern threshold, lowered until the best score passes it or it can fall no further."""
        while best_score is not None and best_score < threshold and threshold > self.lowest_threshold:
            threshold = max(threshold * self.threshold_decay, self.lowest_threshold)
        return threshold

    @field_validator("measure")
    @classmethod
    def _known_measure(cls, name: str) -> str:
        return _known(name, list(MEASURES))

    @field_validator("pattern_features", "term_features", "views")
    @classmethod
    def _known_features(cls, names: tuple[str, ...], field: ValidationInfo) -> tuple[str, ...]:
        if not names:
            raise ValueError("choose at least one feature")
        return tuple(
            dict.fromkeys(_known(name, list(VIEWS if field.field_name == "views" else FEATURES)) for name in names)
        )

    @model_validator(mode="after")
    def _ordered_limits(self) -> Self:
        if self.min_context > self.max_context:
            raise ValueError("min_context must not be above max_context")
        if self.lowest_threshold > self.pattern_threshold:
            raise ValueError("lowest_threshold must not be above pattern_threshold")
        return self


def _known(name: str, names: list[str]) -> str:
    for known in names:
        if known.casefold() == name.casefold():
            return known
    raise ValueError(f"{name!r} is not one of {', '.join(names)}")

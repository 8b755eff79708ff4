"""Everything that a user can set, and the two presets."""

from typing import Self

from patternlearn.errors import InputError
from patternlearn.settings.alignment import AlignmentSettings
from patternlearn.settings.bootstrap import BootstrapSettings
from patternlearn.settings.extraction import ExtractionSettings

PRESETS: dict[str, dict[str, object]] = {
    "default": {
        "measure": "Calibrated",
        "term_finder": "estimate",
        "targets": "phrases",
        "fuzzy": False,
        "common_words": 1000,
        "min_context": 1,
        "max_context": 3,
        "patterns_per_round": 5,
        "pattern_threshold": 0.05,
        "min_pattern_precision": 0.6,
        "term_threshold": 0.1,
    },
    "paper": {"estimate": False, "min_confidence": 0.05},
}


class Settings(ExtractionSettings, AlignmentSettings, BootstrapSettings):
    @classmethod
    def preset(cls, name: str) -> Self:
        if name not in PRESETS:
            raise InputError(f"There is no preset {name!r}. Choose from: {', '.join(PRESETS)}.")
        return cls().changed(**PRESETS[name])

"""Snapshots, the learners that are functions of one, and their measures, features and settings."""

from patternlearn.learners.patterns.step import propose_patterns
from patternlearn.learners.rounds import propose_terms, unattended_round
from patternlearn.models.features import BOUNDARY, FEATURES, MEANINGS, VIEWS
from patternlearn.models.measures import MEASURES, Measure
from patternlearn.settings.alignment import TOKEN_LAYERS, AlignmentSettings
from patternlearn.settings.bootstrap import BootstrapSettings
from patternlearn.settings.extraction import ExtractionSettings
from patternlearn.settings.options import Options
from patternlearn.snapshot import Snapshot
from patternlearn.studies.metrics import Score
from patternlearn.studies.runs import run

__all__ = [
    "BOUNDARY",
    "FEATURES",
    "MEANINGS",
    "MEASURES",
    "TOKEN_LAYERS",
    "VIEWS",
    "AlignmentSettings",
    "BootstrapSettings",
    "ExtractionSettings",
    "Measure",
    "Options",
    "Score",
    "Snapshot",
    "propose_patterns",
    "propose_terms",
    "run",
    "unattended_round",
]

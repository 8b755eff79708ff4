"""Scores, mistakes, findings and comparisons, as functions of a snapshot."""

from patternlearn.studies.assessment import Assessment, LinkAssessment, annotated, assess
from patternlearn.studies.comparing import MAX_ROUNDS, MAX_SAMPLES, terms_to_judge
from patternlearn.studies.comparison import Comparison
from patternlearn.studies.findings import Findings, Unit, column_groups, cross_table
from patternlearn.studies.fixes import Fix, fixes
from patternlearn.studies.link_findings import link_examples
from patternlearn.studies.link_scores import END_TO_END, GIVEN_SPANS
from patternlearn.studies.mistakes import Mistake
from patternlearn.studies.rankings import Rankings
from patternlearn.studies.sampling import estimate_precision, sample_spans

__all__ = [
    "END_TO_END",
    "GIVEN_SPANS",
    "MAX_ROUNDS",
    "MAX_SAMPLES",
    "Assessment",
    "Comparison",
    "Findings",
    "Fix",
    "LinkAssessment",
    "Mistake",
    "Rankings",
    "Unit",
    "annotated",
    "assess",
    "column_groups",
    "cross_table",
    "estimate_precision",
    "fixes",
    "link_examples",
    "sample_spans",
    "terms_to_judge",
]

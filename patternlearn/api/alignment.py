"""Aligning examples, and the figures of an induction."""

from patternlearn.learners.alignment.explanation import Excerpt, Explanation, explain, score_text
from patternlearn.learners.alignment.induction import CurvePoint
from patternlearn.learners.alignment.refinement import LOWEST_PRECISION
from patternlearn.project.actions.inducing import threshold_change
from patternlearn.studies.alignments import alignable_examples, excerpt_of

__all__ = [
    "LOWEST_PRECISION",
    "CurvePoint",
    "Excerpt",
    "Explanation",
    "alignable_examples",
    "excerpt_of",
    "explain",
    "score_text",
    "threshold_change",
]

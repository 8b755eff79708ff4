"""Aligning examples, and the figures of an induction."""

from patternlearn.learners.alignment.explanation import (
    Alignment,
    Excerpt,
    Explanation,
    explain,
    explain_links,
    score_text,
)
from patternlearn.learners.alignment.induction import CurvePoint
from patternlearn.learners.alignment.refinement import LOWEST_PRECISION
from patternlearn.project.actions.inducing import threshold_change
from patternlearn.studies.alignments import (
    alignable_examples,
    alignable_links,
    alignable_with,
    excerpt_of,
    excerpt_of_links,
)

__all__ = [
    "LOWEST_PRECISION",
    "Alignment",
    "CurvePoint",
    "Excerpt",
    "Explanation",
    "alignable_examples",
    "alignable_links",
    "alignable_with",
    "excerpt_of",
    "excerpt_of_links",
    "explain",
    "explain_links",
    "score_text",
    "threshold_change",
]

"""Charts and reports of the studies."""

from patternlearn.studies.charts import (
    PICK,
    Chart,
    agreement_chart,
    bump_chart,
    curator_chart,
    heatmap,
    precision_chart,
    scatter_chart,
    spread_chart,
)
from patternlearn.studies.report import html_report, png, svg

__all__ = [
    "PICK",
    "Chart",
    "agreement_chart",
    "bump_chart",
    "curator_chart",
    "heatmap",
    "html_report",
    "png",
    "precision_chart",
    "scatter_chart",
    "spread_chart",
    "svg",
]

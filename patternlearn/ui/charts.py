"""Charts of the evidence."""

from collections.abc import Sequence

import altair as alt
import pandas as pd

from patternlearn.bootstrap.features import MEANINGS

ROW_HEIGHT = 21
_SCORE = "score"


def feature_heatmap(names: Sequence[str], rows: Sequence[tuple[str, Sequence[float], float]]) -> alt.LayerChart:
    """A row for each (term, its feature scores, its score)."""
    columns = [*names, _SCORE]
    meanings = [MEANINGS.get(name, "the features together") for name in columns]
    cells = pd.DataFrame(
        [
            {"term": term, "feature": name, "meaning": meaning, "value": value}
            for term, features, score in rows
            for name, meaning, value in zip(columns, meanings, [*features, score], strict=True)
        ]
    )
    base = alt.Chart(cells).encode(
        alt.X(
            "feature:N",
            sort=None,
            title=None,
            axis=alt.Axis(
                orient="top", labelAngle=0 if max(map(len, names)) < 8 else -35, labelOverlap=False, labelFontSize=11
            ),
        ),
        alt.Y("term:N", sort=None, title=None, axis=alt.Axis(labelLimit=120, labelFlush=False, labelOverlap=False)),
        tooltip=["term:N", "feature:N", "meaning:N", alt.Tooltip("value:Q", format=".3f")],
    )
    tiles = base.mark_rect(cornerRadius=3, stroke="#8884", strokeWidth=0.5).encode(
        alt.Color("value:Q", scale=alt.Scale(domain=[0, 1], range=["#F2F6FA", "#0072B2"]), legend=None)
    )
    numbers = base.mark_text(fontSize=11).encode(
        alt.Text("value:Q", format=".2f"),
        color=alt.when(alt.datum.value > 0.6).then(alt.value("white")).otherwise(alt.value("#1B2733")),
    )
    return alt.LayerChart(layer=[tiles, numbers]).properties(height=alt.Step(ROW_HEIGHT))


def feature_bars(names: Sequence[str], values: Sequence[float]) -> alt.LayerChart:
    frame = pd.DataFrame({"feature": names, "value": values, "meaning": [MEANINGS[name] for name in names]})
    base = alt.Chart(frame).encode(
        alt.Y("feature:N", sort=None, title=None), tooltip=["feature:N", "meaning:N", "value:Q"]
    )
    scale = alt.Scale(domain=[0, 1.15])
    bars = base.mark_bar(color="#0072B2", cornerRadiusEnd=3, height=16).encode(alt.X("value:Q", scale=scale, axis=None))
    numbers = base.mark_text(align="left", dx=4, color="#808A94").encode(
        alt.X("value:Q"), alt.Text("value:Q", format=".2f")
    )
    return alt.LayerChart(layer=[bars, numbers]).properties(height=alt.Step(24))

"""Charts of the evidence."""

from collections.abc import Mapping, Sequence
from functools import cache
from typing import Any

import altair as alt
import numpy as np
import pandas as pd
import streamlit as st
from scipy.special import expit

from patternlearn.api.learning import MEANINGS

ROW_HEIGHT = 21
_SCORE = "score"


def show_feature_heatmap(names: Sequence[str], rows: Sequence[tuple[str, Sequence[float], float]]) -> None:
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
    st.vega_lite_chart(cells, _heatmap(0 if max(map(len, names)) < 8 else -35), width="stretch")


# A chart takes longer to build than a card takes to answer, so each is built once, without its data.
@cache
def _heatmap(angle: int) -> dict[str, Any]:
    base = alt.Chart().encode(
        alt.X(
            "feature:N",
            sort=None,
            title=None,
            axis=alt.Axis(orient="top", labelAngle=angle, labelOverlap=False, labelFontSize=11),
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
    return _without_data(alt.LayerChart(layer=[tiles, numbers]).properties(height=alt.Step(ROW_HEIGHT)))


def show_feature_bars(names: Sequence[str], values: Sequence[float]) -> None:
    frame = pd.DataFrame({"feature": names, "value": values, "meaning": [MEANINGS[name] for name in names]})
    st.vega_lite_chart(frame, _bars(), width="stretch")


@cache
def _bars() -> dict[str, Any]:
    base = alt.Chart().encode(alt.Y("feature:N", sort=None, title=None), tooltip=["feature:N", "meaning:N", "value:Q"])
    scale = alt.Scale(domain=[0, 1.15])
    bars = base.mark_bar(color="#0072B2", cornerRadiusEnd=3, height=16).encode(alt.X("value:Q", scale=scale, axis=None))
    numbers = base.mark_text(align="left", dx=4, color="#808A94").encode(
        alt.X("value:Q"), alt.Text("value:Q", format=".2f")
    )
    return _without_data(alt.LayerChart(layer=[bars, numbers]).properties(height=alt.Step(24)))


def show_reasons(reasons: Sequence[tuple[str, float]], meanings: Mapping[str, str]) -> list[str]:
    """How parts of the log-odds move a chance, one after the other. Returns the names of those that move it."""
    names, parts = zip(*(reason for number, reason in enumerate(reasons) if reason[1] or not number), strict=True)
    after = expit(np.cumsum(parts))
    frame = pd.DataFrame({"feature": names, "before": [0, *after[:-1]], "after": after})
    frame = frame.assign(meaning=frame["feature"].map(meanings), right=frame[["before", "after"]].max(axis=1))
    signs = ["", *("▲ " if part > 0 else "▼ " for part in parts[1:])]
    frame = frame.assign(text=[f"{sign}{chance:.2f}" for sign, chance in zip(signs, after, strict=True)])
    st.vega_lite_chart(frame, _waterfall(), width="stretch")
    return list(names)


@cache
def _waterfall() -> dict[str, Any]:
    base = alt.Chart().encode(alt.Y("feature:N", sort=None, title=None), tooltip=["feature:N", "meaning:N", "text:N"])
    colour = alt.when(alt.datum.after >= alt.datum.before).then(alt.value("#0072B2")).otherwise(alt.value("#D55E00"))
    bars = base.mark_bar(height=15, minBandSize=2).encode(
        alt.X("before:Q", scale=alt.Scale(domain=[0, 1.25]), axis=None), alt.X2("after:Q"), color=colour
    )
    numbers = base.mark_text(align="left", dx=4, color="#808A94").encode(alt.X("right:Q"), alt.Text("text:N"))
    return _without_data(alt.LayerChart(layer=[bars, numbers]).properties(height=alt.Step(ROW_HEIGHT)))


def _without_data(chart: alt.LayerChart) -> dict[str, Any]:
    spec = chart.properties(data=alt.NamedData("given")).to_dict()
    return {name: part for name, part in spec.items() if name not in ("data", "config")}

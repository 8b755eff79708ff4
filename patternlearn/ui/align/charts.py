"""Charts of one alignment, and of an induction's threshold."""

import json
from collections.abc import Sequence

import altair as alt
import pandas as pd

from patternlearn.api.alignment import Alignment, score_text

ALIGNED, PATH, PLAIN = "#0072B2", "#D55E00", "#8A8F98"

_COLUMN, _ROW, _CELL_WIDTH, _CELL_HEIGHT = 66, 21, 36, 22
_CELL_FONT = 10
_LAYER_ORDER = ["word", "lemma", "tag", "shape", "label"]


def _token_axis(tokens: Sequence[str], window: range, **options: object) -> alt.Axis:
    """Tokens may repeat, so the scale is their positions, and the labels are looked up as JSON text."""
    return alt.Axis(
        values=[column + 0.5 for column in window],
        labelExpr=f"{json.dumps(list(tokens))}[floor(datum.value)]",
        labelOverlap=False,
        labelFlush=False,
        labelLimit=100,
        grid=False,
        ticks=False,
        title=None,
        **options,  # type: ignore[arg-type]
    )


def grid_chart(explanation: Alignment, example: int, window: range) -> alt.LayerChart:
    """An example's layers, stacked under its tokens."""
    tokens = explanation.tokens[example]
    frame = pd.DataFrame(
        part._replace(text=f"[{' '.join(tokens[part.start : part.end])}]") if part.text == "[X]" else part
        for part in explanation.elements(example)
    )
    frame = frame[(frame["end"] > window.start) & (frame["start"] < window.stop)].copy()
    frame["left"], frame["right"] = (
        frame["start"].clip(lower=window.start) + 0.03,
        frame["end"].clip(upper=window.stop) - 0.03,
    )
    frame["middle"] = (frame["left"] + frame["right"]) / 2
    frame["room"] = (frame["right"] - frame["left"]) * _COLUMN - 2
    # Elements of one layer may overlap, as `New York` and `York` do; the shorter then gets a row of its own.
    depth = pd.Series(0, frame.index)
    for _, group in frame.groupby("layer"):
        ends: list[int] = []
        for index, first, last in group.sort_values("start")[["start", "end"]].itertuples():
            row = depth[index] = next((n for n, end in enumerate(ends) if end <= first), len(ends))
            ends[row : row + 1] = [last]
    frame["layer"] += depth.map(lambda row: f" ({row + 1})" if row else "")
    layers = sorted(set(frame["layer"]), key=lambda name: (([*_LAYER_ORDER, name]).index(name), name))
    scale = alt.Scale(domain=[window.start, window.stop], nice=False, zero=False)
    axis = _token_axis(tokens, window, orient="top", labelFontWeight="bold")
    base = alt.Chart(frame).encode(
        alt.Y(
            "layer:N",
            sort=layers,
            title=None,
            axis=alt.Axis(labelOverlap=False, labelFlush=False, labelLimit=130, minExtent=110),
        ),
        tooltip=["layer:N", "text:N"],
    )
    is_aligned = alt.when(alt.datum.is_aligned)
    boxes = base.mark_rect(cornerRadius=3, stroke="#8886", strokeWidth=0.5).encode(
        alt.X("left:Q", scale=scale, axis=axis),
        alt.X2("right:Q"),
        color=is_aligned.then(alt.value(ALIGNED)).otherwise(alt.value("#EEF1F4")),
    )
    words = base.mark_text(fontSize=11, limit=alt.ExprRef("datum.room")).encode(
        alt.X("middle:Q"), alt.Text("text:N"), color=is_aligned.then(alt.value("white")).otherwise(alt.value("#1B2733"))
    )
    return alt.LayerChart(layer=[boxes, words]).properties(
        width=_COLUMN * len(window), height=alt.Step(_ROW), autosize="pad"
    )


def matrix_chart(
    explanation: Alignment, windows: Sequence[range], filled: int, traced: int, zoom: float = 1
) -> alt.LayerChart:
    """The first `filled` cells, and the first `traced` moves of the traceback."""
    font = _CELL_FONT * zoom
    rows, columns = windows
    cells = pd.DataFrame(
        {
            "i": i,
            "j": j,
            "first": explanation.tokens[0][i],
            "second": explanation.tokens[1][j],
            "score": explanation.matrix[i + 1, j + 1],
            "text": score_text(explanation.matrix[i + 1, j + 1]),
            "why": explanation.why(i + 1, j + 1),
        }
        for i in rows
        for j in columns
    )
    cells = cells.assign(below=cells["i"] + 1, beyond=cells["j"] + 1, y=cells["i"] + 0.5, x=cells["j"] + 0.5)
    # The target's score dwarfs the rest, so colours go by rank.
    cells["shade"] = (cells["score"].rank(method="dense") - 1) / max(cells["score"].nunique() - 1, 1)
    x_scale = alt.Scale(domain=[columns.start, columns.stop], nice=False, zero=False)
    y_scale = alt.Scale(domain=[rows.start, rows.stop], nice=False, zero=False, reverse=True)
    x_axis = _token_axis(
        explanation.tokens[1], columns, orient="top", labelAngle=-50, labelAlign="left", labelFontSize=font + 2
    )
    y_axis = _token_axis(explanation.tokens[0], rows, labelFontSize=font + 2)
    shown = alt.Chart(cells[:filled]).encode(
        tooltip=["first:N", "second:N", alt.Tooltip("text:N", title="score"), "why:N"]
    )
    shade = alt.Color("shade:Q", scale=alt.Scale(domain=[0, 1], range=["#F2F6FA", "#7DB9DE"]), legend=None)
    moves = pd.DataFrame([move[:4] for move in explanation.path[:traced]], columns=["from_i", "from_j", "i", "j"])
    moves = moves.assign(y=moves["i"] - 0.5, x=moves["j"] - 0.5, y2=moves["from_i"] - 0.5, x2=moves["from_j"] - 0.5)
    path = alt.Chart(moves)

    def at(across: str, down: str) -> tuple[alt.X, alt.Y]:
        """Every layer names the same axes; merged with the default, they would hide every second token."""
        return alt.X(f"{across}:Q", scale=x_scale, axis=x_axis), alt.Y(f"{down}:Q", scale=y_scale, axis=y_axis)

    layers = [
        shown.mark_rect(stroke="white", strokeWidth=0.5).encode(*at("j", "i"), shade, x2="beyond:Q", y2="below:Q"),
        path.mark_rule(color=PATH, strokeWidth=3, opacity=0.3, clip=True).encode(*at("x", "y"), x2="x2:Q", y2="y2:Q"),
        path.mark_rect(filled=False, stroke=PATH, strokeWidth=2, clip=True).encode(
            *at("j", "i"), x2="from_j:Q", y2="from_i:Q"
        ),
        shown.mark_text(fontSize=font, color="#1B2733").encode(*at("x", "y"), alt.Text("text:N")),
    ]
    size = {"width": zoom * _CELL_WIDTH * len(columns), "height": zoom * _CELL_HEIGHT * len(rows)}
    return alt.LayerChart(layer=layers).properties(**size, autosize="pad")


def threshold_chart(curve: pd.DataFrame, threshold: float) -> alt.LayerChart:
    long = curve.melt(["threshold", "pairs"], var_name="figure")
    legend = alt.Legend(orient="top", title=None)
    lines = (
        alt.Chart(long)
        .mark_line(interpolate="step-before")
        .encode(
            alt.X("threshold:Q", scale=alt.Scale(domain=[0.6, 1]), title="Precision threshold"),
            alt.Y("value:Q", scale=alt.Scale(zero=False), title=None, axis=alt.Axis(format="%")),
            alt.Color("figure:N", scale=alt.Scale(range=[ALIGNED, "#009E73"]), legend=legend),
            alt.StrokeDash("figure:N", legend=legend),
            tooltip=["threshold:Q", "pairs:Q", "figure:N", alt.Tooltip("value:Q", format=".1%")],
        )
    )
    mark = alt.Chart(pd.DataFrame({"threshold": [threshold]})).mark_rule(color=PLAIN).encode(x="threshold:Q")
    return alt.LayerChart(layer=[lines, mark]).properties(height=230)

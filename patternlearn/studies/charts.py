"""Charts of a comparison, for the pages and for the report."""

from collections.abc import Sequence

import altair as alt
import pandas as pd

from patternlearn.studies.comparison import Comparison
from patternlearn.studies.curves import LEAST_PRECISION
from patternlearn.studies.rankings import Rankings

Chart = alt.Chart | alt.LayerChart
BLUE, ORANGE, GREY, PALE, INK = "#0072B2", "#D55E00", "#8A8F98", "#F2F6FA", "#1B2733"
_COLOURS = [
    "#D55E00",
    "#1F83C4",
    "#009E73",
    "#CC79A7",
    "#E69F00",
    "#56B4E9",
    "#8E6BBF",
    "#A6761D",
    "#8A8F98",
    "#B8B01F",
]
_SHAPES = ["circle", "square", "triangle-up", "diamond", "cross", "triangle-down", "triangle-right"]
PICK = "pick"
"""The name of a chart's selection."""


def _by_system(systems: Sequence[str]) -> tuple[alt.Color, alt.Shape]:
    legend = alt.Legend(title=None, orient="bottom", columns=5, symbolOpacity=1)
    colours, shapes = ([values[n % len(values)] for n in range(len(systems))] for values in (_COLOURS, _SHAPES))
    return (
        alt.Color("measure:N", scale=alt.Scale(domain=list(systems), range=colours), legend=legend),
        alt.Shape("measure:N", scale=alt.Scale(domain=list(systems), range=shapes), legend=legend),
    )


def heatmap(
    cells: pd.DataFrame, row: str, column: str, value: str, numbers: str, order: Sequence[list[str]], size: int = 24
) -> alt.LayerChart:
    """`order` lists the rows, and then the columns."""
    top = float(cells[value].max())
    base = alt.Chart(cells).encode(
        alt.X(
            f"{column}:N",
            sort=order[1],
            title=None,
            axis=alt.Axis(orient="top", labelAngle=-40, labelOverlap=False, labelLimit=110),
        ),
        alt.Y(f"{row}:N", sort=order[0], title=None, axis=alt.Axis(labelOverlap=False, labelLimit=150)),
        tooltip=list(cells.columns),
    )
    tiles = base.mark_rect(cornerRadius=2, stroke="#8884", strokeWidth=0.5).encode(
        alt.Color(f"{value}:Q", scale=alt.Scale(domain=[0, top], range=[PALE, BLUE], clamp=True), legend=None)
    )
    text = base.mark_text(fontSize=11).encode(
        alt.Text(f"{value}:Q", format=numbers),
        color=alt.when(alt.datum[value] > 0.6 * top).then(alt.value("white")).otherwise(alt.value(INK)),
    )
    return alt.LayerChart(layer=[tiles, text]).properties(height=alt.Step(size))


def bump_chart(rankings: Rankings, measures: Sequence[str], chosen: str, depth: int = 12) -> alt.LayerChart:
    """The first measure's best patterns, and their ranks under the others. The scale is logarithmic."""
    ranks = rankings.ranks[list(measures)]
    shown = ranks[(ranks[measures[0]] <= depth) | (ranks.min(axis=1) <= 3) | (ranks.index == chosen)]
    frame = shown.reset_index().melt("pattern", var_name="measure", value_name="rank")
    frame["chosen"] = frame["pattern"] == chosen
    scale = alt.Scale(type="log", reverse=True, domain=[1, max(int(frame["rank"].max()), 2)], nice=False, padding=8)
    base = alt.Chart(frame.sort_values("chosen")).encode(
        alt.X(
            "measure:N",
            sort=list(measures),
            scale=alt.Scale(range=[150, alt.ExprRef("width")]),
            title=None,
            axis=alt.Axis(orient="top", labelAngle=-25, labelOverlap=False),
        ),
        alt.Y("rank:Q", scale=scale, title="Rank", axis=alt.Axis(values=[1, 2, 3, 5, 10, 30, 100, 300, 1000, 3000])),
        alt.Detail("pattern:N"),
        color=alt.when(alt.datum.chosen).then(alt.value(ORANGE)).otherwise(alt.value("#1F83C4")),
        tooltip=["pattern:N", "measure:N", "rank:Q"],
    )
    is_chosen = alt.when(alt.datum.chosen)
    lines = base.mark_line(interpolate="monotone").encode(
        opacity=is_chosen.then(alt.value(1)).otherwise(alt.value(0.3)),
        strokeWidth=is_chosen.then(alt.value(3.5)).otherwise(alt.value(1.3)),
    )
    points = base.mark_circle(opacity=1, size=70, cursor="pointer").add_params(
        alt.selection_point(PICK, fields=["pattern"])
    )
    is_named = (alt.datum.measure == measures[0]) & (alt.datum.rank <= 4)
    names = (
        base.mark_text(align="right", dx=-9, limit=160, fontSize=11).encode(text="pattern:N").transform_filter(is_named)
    )
    return alt.LayerChart(layer=[lines, names, points]).properties(height=380)


def agreement_chart(rankings: Rankings) -> alt.LayerChart:
    cells = rankings.agreement().rename_axis("measure").reset_index().melt("measure", var_name="with", value_name="tau")
    return heatmap(cells.dropna(), "measure", "with", "tau", ".2f", [list(rankings.measures)] * 2, size=33)


def scatter_chart(rankings: Rankings, first: str, second: str, chosen: str) -> alt.Chart:
    scores = rankings.scores
    frame = pd.DataFrame({"x": scores[first], "y": scores[second], "chosen": scores.index == chosen}).reset_index()
    is_chosen = alt.when(alt.datum.chosen)
    chart: alt.Chart = (
        alt.Chart(frame.sort_values("chosen"), height=380)
        .mark_circle(cursor="pointer")
        .encode(
            alt.X("x:Q", title=first),
            alt.Y("y:Q", title=second),
            color=is_chosen.then(alt.value(ORANGE)).otherwise(alt.value("#1F83C4")),
            size=is_chosen.then(alt.value(260)).otherwise(alt.value(60)),
            opacity=is_chosen.then(alt.value(1)).otherwise(alt.value(0.5)),
            tooltip=[
                "pattern:N",
                alt.Tooltip("x:Q", title=first, format=".3g"),
                alt.Tooltip("y:Q", title=second, format=".3g"),
            ],
        )
        .add_params(alt.selection_point(PICK, fields=["pattern"]))
    )
    return chart


def precision_chart(
    comparison: Comparison, label: str, sample: int, against: str, systems: Sequence[str] = ()
) -> alt.LayerChart:
    """Precision against `recall` or against `terms`, a point a round."""
    systems = systems or comparison.systems
    curves = comparison.curves()
    curves = curves[(curves["label"] == label) & (curves["sample"] == sample) & curves["measure"].isin(systems)]
    colour, shape = _by_system(systems)
    is_recall = against == "recall"
    curves = curves.dropna(subset=[against, "precision"])
    precisions = alt.Scale(domain=[min(0.7, *curves["precision"], 1), 1], zero=False)
    base = alt.Chart(curves).encode(
        alt.X(
            f"{against}:Q",
            title="Pooled recall" if is_recall else "Terms learned",
            scale=alt.Scale(domain=[0, 1]) if is_recall else alt.Scale(zero=True),
            axis=alt.Axis(format="%" if is_recall else "d", tickCount=5),
        ),
        alt.Y(
            "precision:Q",
            title="Precision",
            scale=precisions,
            axis=alt.Axis(format="%", tickCount=6),
        ),
        colour,
        tooltip=["measure:N", "round:Q", "terms:Q", "right:Q", "unjudged:Q", alt.Tooltip("precision:Q", format=".1%")],
    )
    floor = alt.Chart(pd.DataFrame({"precision": [LEAST_PRECISION]})).mark_rule(color=GREY, strokeDash=[4, 4])
    layers = [
        floor.encode(alt.Y("precision:Q", scale=precisions)),
        base.mark_line(strokeWidth=1.6).encode(order="round:Q"),
        base.mark_point(filled=True, opacity=1, size=34).encode(shape),
    ]
    return alt.LayerChart(layer=layers).properties(height=370)


def spread_chart(comparison: Comparison, label: str | None, figure: str = "auc_pr") -> alt.LayerChart:
    """Each system's mean as a bar, and each seed sample as a point."""
    scores = comparison.scores(label)[["measure", "sample", figure]].dropna()
    base = alt.Chart(scores).encode(
        alt.Y("measure:N", sort=comparison.systems, title=None, axis=alt.Axis(labelOverlap=False))
    )
    title, scale = "AUC-PR" if figure == "auc_pr" else "Precision of all terms", alt.Scale(domain=[0, 100])
    bars = base.mark_bar(color="#56B4E9", opacity=0.6, height=16).encode(
        alt.X(f"mean({figure}):Q", title=title, scale=scale)
    )
    points = base.mark_circle(color=ORANGE, opacity=0.9, size=40).encode(
        alt.X(f"{figure}:Q", title=title), tooltip=["measure:N", "sample:Q", alt.Tooltip(f"{figure}:Q", format=".1f")]
    )
    return alt.LayerChart(layer=[bars, points]).properties(height=alt.Step(26))


def curator_chart(points: pd.DataFrame) -> alt.LayerChart:
    names = {"f1_decisions": "The decisions alone", "f1_learned": "Then learning unattended"}
    frame = points.rename(columns=names).melt("decisions", list(names.values()), "measure", "F1")
    colour, shape = _by_system(list(names.values()))
    base = alt.Chart(frame).encode(
        alt.X("decisions:Q", title="Decisions"),
        alt.Y("F1:Q", scale=alt.Scale(domain=[0, 100])),
        colour,
        tooltip=list(frame.columns),
    )
    return alt.LayerChart(
        layer=[base.mark_line(), base.mark_point(filled=True, opacity=1, size=60).encode(shape)]
    ).properties(height=360)

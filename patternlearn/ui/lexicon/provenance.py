"""Where an item came from, and what would go with it."""

import altair as alt
import pandas as pd
import streamlit as st

from patternlearn import Project
from patternlearn.api.patterns import Item
from patternlearn.api.projects import Ancestry, Known
from patternlearn.ui.common.markup import line, notice
from patternlearn.ui.common.session import announce, errors_shown

_NAMED = 30
_SOURCES = {"person": "by you", "sentence": "marked in a sentence", "auto": "guessed"}


def _node(known: Known, row: int, column: int) -> dict[str, object]:
    is_given = known.source in ("seed", "built-in")
    origin = known.source if is_given else f"round {known.round}, {_SOURCES[known.source]}"
    return {
        "row": row,
        "column": column,
        "text": known.item.text,
        "about": f"{known.item.kind.replace('-', ' ')}: {origin}",
        "source": known.source,
    }


def chain_chart(chain: list[Ancestry]) -> alt.LayerChart:
    """The item at the top; under each, what supported it. The middle column goes on to a seed."""
    nodes = [_node(chain[0].known, 0, 0)]
    nodes += [
        _node(known, row, column)
        for row, ancestry in enumerate(chain, 1)
        for column, known in zip((0, -1, 1), ancestry.supports, strict=False)
    ]
    frame = pd.DataFrame(nodes).assign(
        above=lambda table: table["row"] - 0.72, top=lambda table: table["row"] - 0.28, middle=0
    )
    frame = frame.assign(left=frame["column"] - 0.47, right=frame["column"] + 0.47, bottom=frame["row"] + 0.28)
    across, down = (
        alt.Scale(domain=[-1.5, 1.5], nice=False),
        alt.Scale(domain=[-0.35, len(chain) - 0.65], reverse=True, nice=False),
    )

    def at(x: str, y: str) -> alt.Chart:
        chart: alt.Chart = alt.Chart(frame).encode(
            alt.X(f"{x}:Q", scale=across, axis=None),
            alt.Y(f"{y}:Q", scale=down, axis=None),
            tooltip=["text:N", "about:N"],
        )
        return chart

    fill = alt.when(alt.datum.source == "seed").then(alt.value("#BFE0F2")).otherwise(alt.value("#EEF1F4"))
    room = alt.ExprRef("width / 3.3")
    layers = [
        at("column", "top")
        .transform_filter(alt.datum.row > 0)
        .mark_rule(color="#8A8F98")
        .encode(x2="middle:Q", y2="above:Q"),
        at("left", "top").mark_rect(cornerRadius=6, stroke="#8886").encode(x2="right:Q", y2="bottom:Q", color=fill),
        at("column", "row").mark_text(dy=-6, fontWeight="bold", color="#1B2733", limit=room).encode(text="text:N"),
        at("column", "row").mark_text(dy=8, fontSize=10, color="#4A5560", limit=room).encode(text="about:N"),
    ]
    return alt.LayerChart(layer=layers).properties(height=64 * len(chain) + 10)


def show_provenance(project: Project, item: Item) -> None:
    st.markdown("**Where it came from**")
    st.altair_chart(chain_chart(project.provenance(item)), width="stretch")


@st.dialog("Retract this?")
@errors_shown()
def confirm_retraction(project: Project, item: Item) -> None:
    line(item.text, "strong")
    withdrawn, kept = project.dependants(item)
    for title, group in (
        ("Learned only through it, and withdrawn with it", withdrawn),
        ("Learned only through it, but accepted by you and kept", kept),
    ):
        if group:
            names = ", ".join(known.item.text for known in group[:_NAMED]) + ", …" * (len(group) > _NAMED)
            notice("warning" if group is withdrawn else "info", f"{title} ({len(group):,}): {names}")
    if not withdrawn and not kept:
        st.write("Nothing was learned through it alone.")
    if st.button("Retract", type="primary", key="confirm_retraction"):
        project.retract(item)
        announce(f"Retracted “{item.text}”." + (f" Withdrawn with it: {len(withdrawn):,}." if withdrawn else ""))
        st.rerun()

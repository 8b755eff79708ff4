"""One alignment: its grids, its matrix, and the pattern that follows."""

from dataclasses import replace
from html import escape

import streamlit as st

from patternlearn import Project
from patternlearn.api.alignment import Excerpt, explain, score_text
from patternlearn.api.learning import AlignmentSettings
from patternlearn.ui.align.charts import grid_chart, matrix_chart
from patternlearn.ui.common.markup import show_sentences


def show_alignment(excerpt: Excerpt, settings: AlignmentSettings, project: Project | None, key: str) -> None:
    with st.spinner("Aligning. The first time, this compiles for a few seconds."):
        explanation = explain(excerpt, settings)
    path = explanation.path
    pattern = explanation.pattern
    st.html(f'<div class="notice">The pattern: <code class="pattern">{escape(str(pattern))}</code></div>')
    left, right = st.columns([5, 4], gap="medium")
    with left, st.container(horizontal=True):
        reach = st.slider("Tokens shown beside the target", 2, 30, 7, key=f"reach {key}")
        windows = [
            range(max(start - reach, 0), min(end + reach, len(tokens)))
            for (start, end), tokens in zip(explanation.targets, explanation.tokens, strict=True)
        ]
        cells = len(windows[0]) * len(windows[1])
        last = cells + len(path)
        step = st.slider("Replay: the fill, then the traceback", 1, last, last, key=f"replay {key} {last}")
    with left, st.container(key=f"scrolling_matrix_{key}"):
        st.altair_chart(matrix_chart(explanation, windows, step, max(step - cells, 0)), width="content")
        st.caption(
            "Point at a cell for its score's reason. Orange frames are the traceback; a span covers several cells."
        )
    with right:
        steps = [
            {
                "First": " ".join(explanation.tokens[0][move.from_i : move.i]),
                "Second": " ".join(explanation.tokens[1][move.from_j : move.j]),
                "In common": explanation.describe(move),
            }
            for move in reversed(path)
        ]
        st.markdown(f"**Aligned elements**, scoring {score_text(explanation.matrix.max())}")
        st.dataframe(steps, height=min(38 + 35 * len(steps), 283))
        if project:
            if (longest := max(len(pattern.left), len(pattern.right))) > 1:
                kept = st.slider("Elements kept on each side", 1, longest, longest, key=f"kept {key} {pattern}")
                pattern = replace(pattern, left=pattern.left[-kept:], right=pattern.right[:kept])
            total, found = project.search(str(pattern), 5)
            st.html(f'<b>{total:,} matches in the corpus</b> for <code class="pattern">{escape(str(pattern))}</code>')
            show_sentences(project.text, found)
    st.markdown("**The two annotation grids**, with the aligned elements filled")
    with st.container(key=f"scrolling_grids_{key}"):
        for example, window in enumerate(windows):
            st.altair_chart(grid_chart(explanation, example, window), width="content")

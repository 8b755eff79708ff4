"""One alignment: its grids, its matrix, and the pattern that follows."""

from dataclasses import replace
from html import escape

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from patternlearn import Project
from patternlearn.api.alignment import Alignment, Excerpt, explain, explain_links, score_text
from patternlearn.api.learning import AlignmentSettings
from patternlearn.api.patterns import Pattern
from patternlearn.api.relations import LinkPattern, search_links
from patternlearn.ui.align.charts import grid_chart, matrix_chart
from patternlearn.ui.common.links import show_link_sentences
from patternlearn.ui.common.markup import notice, show_sentences

_ALIGNING = "Aligning. The first time, this compiles for a few seconds."
_MATCHES_SHOWN = 5
_TOKENS_BESIDE_A_SPAN, _TOKENS_BESIDE_A_LINK = 7, 4


def show_alignment(excerpt: Excerpt, settings: AlignmentSettings, project: Project | None, key: str) -> None:
    with st.spinner(_ALIGNING):
        explanation = explain(excerpt, settings)
    _show_pattern(explanation.pattern)
    with _draw(explanation, key, _TOKENS_BESIDE_A_SPAN):
        if project:
            _matches(project, explanation.pattern, key)


def show_link_alignment(excerpt: Excerpt, settings: AlignmentSettings, project: Project | None, key: str) -> None:
    with st.spinner(_ALIGNING):
        explanation = explain_links(excerpt, settings)
    if explanation.pattern:
        _show_pattern(explanation.pattern)
    else:
        notice(
            "warning",
            "The best alignment leaves out an end, so no pattern follows. "
            "Choose links whose ends are about as far apart, or make gaps cheaper under Scores and layers.",
        )
    with _draw(explanation, key, _TOKENS_BESIDE_A_LINK):
        if project and explanation.pattern:
            _link_matches(project, explanation.pattern, key)


def _code(pattern: Pattern | LinkPattern) -> str:
    return f'<code class="pattern">{escape(str(pattern))}</code>'


def _show_pattern(pattern: Pattern | LinkPattern) -> None:
    st.html(f'<div class="notice">The pattern: {_code(pattern)}</div>')


def _matches(project: Project, pattern: Pattern, key: str) -> None:
    if (longest := max(len(pattern.left), len(pattern.right))) > 1:
        kept = st.slider("Elements kept on each side", 1, longest, longest, key=f"kept {key} {pattern}")
        pattern = replace(pattern, left=pattern.left[-kept:], right=pattern.right[:kept])
    total, found = project.search(str(pattern), _MATCHES_SHOWN)
    st.html(f"<b>{total:,} matches in the corpus</b> for {_code(pattern)}")
    show_sentences(project.text, found)


def _link_matches(project: Project, pattern: LinkPattern, key: str) -> None:
    before, *between, after = pattern.contexts
    if longest := max(len(before), len(after)):
        kept = st.slider("Elements kept outside the ends", 0, longest, longest, key=f"kept {key} {pattern}")
        pattern = replace(pattern, contexts=(before[-kept:] if kept else (), *between, after[:kept]))
    _, total, found = search_links(project.snapshot(), str(pattern), None, _MATCHES_SHOWN)
    st.html(f"<b>{total:,} matches in the corpus</b> for {_code(pattern)}")
    show_link_sentences(project.text, found)


def _draw(explanation: Alignment, key: str, reach: int) -> DeltaGenerator:
    """Returns the column beside the matrix, which has room for the pattern's matches."""
    path = explanation.path
    left, right = st.columns([5, 4], gap="medium")
    with left, st.container(horizontal=True):
        reach = st.slider("Tokens shown beside the target", 2, 30, reach, key=f"reach {key}")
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
    st.markdown("**The two annotation grids**, with the aligned elements filled")
    with st.container(key=f"scrolling_grids_{key}"):
        for example, window in enumerate(windows):
            st.altair_chart(grid_chart(explanation, example, window), width="content")
    return right

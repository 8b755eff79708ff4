"""The lesson on alignment (Meng et al.)."""

from dataclasses import replace
from html import escape
from typing import NamedTuple

import streamlit as st

from patternlearn.api.alignment import Excerpt, Explanation, explain, score_text
from patternlearn.api.learning import TOKEN_LAYERS, AlignmentSettings
from patternlearn.api.patterns import BUILT_IN, Matcher, annotate, why_no_match
from patternlearn.api.projects import ENGLISH
from patternlearn.ui.align.charts import grid_chart, matrix_chart
from patternlearn.ui.common.markup import line, notice
from patternlearn.ui.lessons.frame import LessonStep, show_marked, show_rows

FIRST, SECOND = "On Monday [Anna Berg] flew to New York.", "On Friday [Luis Vega] drove to Paris."
NEW_TEXT = """On Sunday Mei Chen sailed to Hong Kong.
On Tuesday Omar Haddad went to Rome.
In March Ingrid Holm moved to Oslo.
On Monday heavy rain came to London."""
_FOR_A_PROJECTOR = 1.6
_LAYERS = ["word", "tag", "name", "place", "date"]


class Pair(NamedTuple):
    excerpt: Excerpt
    new_text: str

    def explain(self, layers: list[str] = _LAYERS, *, anchored: bool = True, **scores: float) -> Explanation:
        unused = [name for name in (*TOKEN_LAYERS, *BUILT_IN, "edges") if name not in layers]
        return explain(self.excerpt, AlignmentSettings().changed(without_layers=unused, **scores), anchored=anchored)


def inputs() -> Pair:
    first, second = (
        st.text_area(f"{name} sentence, with its [target]", text, 80, 150, f"lesson_{name}", persist_state="session")
        for name, text in (("First", FIRST), ("Second", SECOND))
    )
    new = st.text_area("New sentences, for the last step", NEW_TEXT, 200, 2000, "lesson_new", persist_state="session")
    return Pair(Excerpt.typed([first, second], ENGLISH), new)


def _windows(explanation: Explanation) -> list[range]:
    return [range(1, len(tokens) - 1) for tokens in explanation.tokens]


def _moves(explanation: Explanation) -> None:
    first, second = explanation.tokens
    rows = [
        (
            " ".join(first[m.from_i : m.i]),
            " ".join(second[m.from_j : m.j]),
            explanation.describe(m),
            score_text(explanation.matrix[m.i, m.j]),
        )
        for m in reversed(explanation.path)
    ]
    show_rows(["First", "Second", "In common", "Score"], rows)


def _plain(pair: Pair) -> None:
    chart, side = st.columns([3, 1])
    with side:
        match = st.slider("A match adds", 1, 5, 2)
        penalty = st.slider("A mismatch or a gap adds", -3.0, 0.0, -1.0, 0.25)
        explanation = pair.explain(
            ["word"], anchored=False, match_score=match, mismatch_score=penalty, gap_score=penalty
        )
        line(f"The best local alignment scores {score_text(explanation.matrix.max())}.", "strong")
    with chart, st.container(key="scrolling_lesson"):
        whole = explanation.matrix.size
        st.altair_chart(
            matrix_chart(explanation, _windows(explanation), whole, whole, _FOR_A_PROJECTOR), width="content"
        )


def _grids(pair: Pair) -> None:
    layers = st.pills("Layers", _LAYERS, selection_mode="multi", default=_LAYERS, label_visibility="collapsed")
    explanation = pair.explain(layers)
    with st.container(key="scrolling_lesson"):
        for example, window in enumerate(_windows(explanation)):
            st.altair_chart(grid_chart(explanation, example, window), width="content")
    line(f"Score: {score_text(explanation.matrix.max())}, of which 100 is for the targets.", "strong")


def _spans(pair: Pair) -> None:
    _moves(pair.explain())


def _applied(pair: Pair) -> None:
    pattern = pair.explain().pattern
    if (longest := max(len(pattern.left), len(pattern.right))) > 1:
        kept = st.slider("Elements kept on each side", 1, longest, longest)
        pattern = replace(pattern, left=pattern.left[-kept:], right=pattern.right[:kept])
    st.html(f'<div class="notice"><code class="pattern">{escape(str(pattern))}</code></div>')
    matcher = Matcher(annotate(pair.new_text.splitlines() or [""], ENGLISH))
    found = matcher.match(pattern)
    show_marked(matcher.corpus, [(found, "positive")])
    notice("info", f"Matches: {len(found)}." if len(found) else why_no_match(matcher, pattern))


STEPS = [
    LessonStep(
        "Smith-Waterman",
        "Each cell holds the best score of an alignment that ends at its two words. Orange traces the best back.",
        r"M_{i,j} = \max(0,\; M_{i-1,j-1} + s(x_i, y_j),\; M_{i-1,j} + g,\; M_{i,j-1} + g)",
        "Make mismatches cheaper, until *On* and *to* join in one alignment.",
        _plain,
    ),
    LessonStep(
        "Grids",
        "Words alone share little. Stack tags, names, places and dates under them, and any layer may match.",
        r"s(x, y) = 1 \text{ if } x = y \text{ in some layer}, \qquad s([X], [X]) = 100",
        "Turn off *tag*. Then *flew* and *drove* have nothing in common, and the score falls.",
        _grids,
    ),
    LessonStep(
        "Spans and co-occurrence",
        "An element may cover several tokens, so *New York* matches *Paris*. Layers that match together are all kept.",
        r"M_{i+|x|,\; j+|y|} \geq M_{i,j} + s(x, y) \quad (x \text{ starts at } i,\; y \text{ at } j)",
        "Change *Paris* to *Pixar*. It is still a name, but no longer a place.",
        _spans,
    ),
    LessonStep(
        "Apply the pattern",
        "What the two have in common is a pattern. It labels whatever stands in the target's place in new text.",
        r"\text{pattern} = \text{left elements}\;\; [X\ \text{target}]\;\; \text{right elements}",
        "Keep one element on each side. The shorter pattern finds more.",
        _applied,
    ),
]

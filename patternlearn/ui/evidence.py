"""The panel beside the card: how the item's score came about."""

from html import escape

import streamlit as st

from patternlearn.bootstrap.features import BOUNDARY, MEANINGS
from patternlearn.bootstrap.measures import MEASURES
from patternlearn.patterns.items import Item, UnlabelledTerm
from patternlearn.ui.charts import feature_bars, feature_heatmap


def score_panel(item: Item) -> None:
    # The card changes at once and this panel a moment later; the card dims it until the ids agree.
    title = f"<code>{escape(item.text)}</code>"
    st.html(f'<div class="eyebrow" data-explains="{item.id}">Score {item.score:.2f} for {title}</div>')
    if "aligned" in item.evidence:
        right, wrong = (int(item.evidence["counts"][name]) for name in "pn")
        st.caption("Its precision in the annotated text. The Align page shows the alignment that it came from.")
        st.latex(rf"\footnotesize \frac{{{right}}}{{{right} + {wrong}}} = \mathbf{{{item.score:.2f}}}")
        return
    if item.kind == "pattern":
        _formula(item)
        _unlabelled_terms(item)
    else:
        st.altair_chart(feature_bars(item.evidence["feature_names"], item.evidence["features"]), width="stretch")
        is_estimate = BOUNDARY in item.evidence["feature_names"]
        st.caption(
            "The score joins the views' chance of the label with Boundary."
            if is_estimate
            else "The score is the mean of these features."
        )
    meanings = (f"<b>{name}</b> {MEANINGS[name]}" for name in item.evidence["feature_names"])
    st.html(f'<div class="legend">{"<br>".join(meanings)}</div>')


def _formula(item: Item) -> None:
    name = item.evidence["measure"]
    measure = MEASURES[name]
    st.caption(f"**{name}**: {measure.summary}")
    numbers = rf"{measure.formula(item.evidence['counts'])} = \mathbf{{{item.score:.2f}}}"
    st.latex(rf"\footnotesize \begin{{gathered}} {measure.formula()} \\[4pt] = {numbers} \end{{gathered}}")


def _unlabelled_terms(item: Item) -> None:
    terms = sorted(map(UnlabelledTerm._make, item.evidence["unlabelled"]), key=lambda term: -term.score)
    if not terms:
        return
    rows = [(term.text + " (common)" * term.is_common, term.features, term.score) for term in terms]
    st.altair_chart(feature_heatmap(item.evidence["feature_names"], rows), width="stretch")
    if len(terms) < (total := int(item.evidence["counts"]["u"])):
        st.caption(f"These are the {len(terms)} most frequent of its {total:,} unlabelled terms.")
    if any(term.is_common for term in terms):
        st.caption("A common word scores 0, whatever its features.")

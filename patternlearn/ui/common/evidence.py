"""The panel beside the card: how the item's score came about."""

from collections.abc import Mapping, Sequence
from html import escape
from typing import Any

import streamlit as st

from patternlearn.api.learning import BOUNDARY, MEANINGS, MEASURES, Measure
from patternlearn.api.patterns import Evidence, Item, UnlabelledTerm
from patternlearn.api.relations import LINK_MEANINGS
from patternlearn.ui.common.feature_charts import show_feature_bars, show_feature_heatmap, show_reasons
from patternlearn.ui.common.markup import counted
from patternlearn.ui.common.session import ALIGN


def score_panel(item: Item, project_name: str = "", card_id: str = "") -> None:
    """With the name of the project that showed it, a pattern leads to its alignment.

    `card_id` is that of the card on screen, which an edited pattern does not share.
    """
    # The card changes at once and this panel a moment later; the card dims it until the ids agree.
    title = f"<code>{escape(item.text)}</code>"
    st.html(f'<div class="eyebrow" data-explains="{card_id or item.id}">Score {item.score:.2f} for {title}</div>')
    if project_name and item.evidence.keys() & {"alike", "aligned", "aligned_links"}:
        address = {"project": project_name, "pattern": item.id}
        st.page_link(ALIGN, label="See two of its matches aligned", icon=":material/grid_on:", query_params=address)
    if "aligned" in item.evidence:
        right, wrong = (int(item.evidence["counts"][name]) for name in "pn")
        st.caption("Its precision in the annotated text.")
        st.latex(rf"\footnotesize \frac{{{right}}}{{{right} + {wrong}}} = \mathbf{{{item.score:.2f}}}")
        return
    if reasons := item.evidence.get("reasons"):
        meanings = MEANINGS | LINK_MEANINGS if item.kind == "link" else MEANINGS
        names = show_reasons(reasons, meanings)
        st.caption("From the top down, each feature raises or lowers the chance. The last figure is the score.")
        _legend(names, meanings)
        return
    if item.kind == "link-pattern":
        _link_pattern_score(item)
        return
    if item.kind == "pattern":
        _measure(item)
        _unlabelled_terms(item)
    else:
        show_feature_bars(item.evidence["feature_names"], item.evidence["features"])
        # Cards that were stored up to 0.4 have no reasons.
        is_estimate = BOUNDARY in item.evidence["feature_names"]
        st.caption(
            "The score joins the chance of the label, by the views and the patterns, with Boundary."
            if is_estimate
            else "The score is the mean of these features."
        )
    _legend(item.evidence["feature_names"])


def _measure(item: Item) -> None:
    name = item.evidence["measure"]
    st.caption(f"**{name}**: {MEASURES[name].summary}")
    show_formula(MEASURES[name], item.evidence["counts"], item.score)


def _link_pattern_score(item: Item) -> None:
    if item.evidence["counts"]["p"]:
        _measure(item)
    else:
        st.caption("It matches no link that you have accepted, so every measure gives it 0.")
    st.caption(
        "P, N and U count links: accepted, rejected and undecided. "
        f"Its precision is estimated at {item.evidence['precision']:.0%}."
    )
    links = sorted(map(UnlabelledTerm._make, item.evidence["unlabelled"]), key=lambda link: link.score)
    if rows := "".join(f"<tr><td>{escape(link.text)}<td>{link.score:.2f}" for link in links):
        st.html(f'<table class="plain"><tr><th>Undecided, the least likely first<th>Chance{rows}</table>')


def _legend(names: Sequence[str], meanings: Mapping[str, str] = MEANINGS) -> None:
    lines = (f"<b>{name}</b> {meanings[name]}" for name in names)
    st.html(f'<div class="legend">{"<br>".join(lines)}</div>')


def show_formula(measure: Measure, counts: Mapping[str, float], score: float, *, with_symbols: bool = True) -> None:
    numbers = rf"{measure.formula(counts)} = \mathbf{{{score:.2f}}}"
    st.latex(
        rf"\footnotesize \begin{{gathered}} {measure.formula()} \\[4pt] = {numbers} \end{{gathered}}"
        if with_symbols
        else numbers
    )


def gains_in_words(evidence: Evidence) -> str:
    """What accepting a pattern would add."""
    if "adds" not in evidence:
        return ""
    if (links := evidence["adds"].get("links")) is not None:
        return f"{counted(links, 'link') if links else 'no link'} that your patterns lack"
    spans, terms = evidence["adds"]["spans"], evidence["adds"]["terms"]
    if not spans:
        return "no span that your rules lack"
    return f"{counted(spans, 'span')} that your rules lack, with {counted(terms, 'new term')}"


def show_extractions(evidence: Evidence, most: int = 40) -> None:
    """A pattern's P, N and U."""
    groups: dict[str, Sequence[Any]] = {
        "positive": evidence["positive"],
        "negative": evidence["negative"],
        "unlabelled": evidence["unlabelled"],
    }
    lines = []
    for status, terms in groups.items():
        chips = " ".join(f'<mark class="status {status}">{escape(str(term[0]))}</mark>' for term in terms[:most])
        size = f"<b>{status.title()} {evidence['counts'][status[0]]:.0f}</b>"
        lines.append(f'<div class="chips-line">{size} {chips}{" …" * (len(terms) > most)}</div>')
    st.html("".join(lines))


def _unlabelled_terms(item: Item) -> None:
    terms = sorted(map(UnlabelledTerm._make, item.evidence["unlabelled"]), key=lambda term: -term.score)
    if not terms:
        return
    rows = [(term.text + " (common)" * term.is_common, term.features, term.score) for term in terms]
    show_feature_heatmap(item.evidence["feature_names"], rows)
    if len(terms) < (total := int(item.evidence["counts"]["u"])):
        st.caption(f"These are the {len(terms)} most frequent of its {total:,} unlabelled terms.")
    if any(term.is_common for term in terms):
        st.caption("A common word scores 0, whatever its features.")

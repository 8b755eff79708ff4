"""Inducing patterns from the whole corpus, and reviewing them."""

import pandas as pd
import streamlit as st

from patternlearn import Project
from patternlearn.api.alignment import LOWEST_PRECISION, CurvePoint, excerpt_of, threshold_change
from patternlearn.api.files import File
from patternlearn.api.patterns import Example, Item
from patternlearn.api.projects import Job, Step
from patternlearn.ui.align.alignment import show_alignment
from patternlearn.ui.align.charts import threshold_chart
from patternlearn.ui.align.link_patterns import review_link_patterns
from patternlearn.ui.align.pattern_table import pattern_table
from patternlearn.ui.common.markup import line, notice, show_sentences
from patternlearn.ui.common.session import announce, visitors_cache
from patternlearn.ui.common.settings_form import edit_settings
from patternlearn.ui.common.widgets import view_choice

_OF_LABELS, _OF_RELATIONS = "Patterns of labels", "Patterns of relations"


def induction_tab(project: Project) -> None:
    step = next((step for step in reversed(project.steps) if step.kind == "aligned"), None)
    snapshot = project.snapshot()
    of_sentences = [
        spans for place, spans in snapshot.answered_sentences.items() if place[0] not in snapshot.gold_documents
    ]
    annotated = sum(map(len, [*snapshot.training_spans.values(), *of_sentences]))
    if not annotated:
        notice(
            "info",
            "Induction learns from annotated spans, and this text has none. Load JSONL with spans, CoNLL or PubTator, "
            "answer sentences on the Curate page, mark documents complete, or open the News wire sample. "
            "To align the spans of your terms in each round, set Aligned patterns.",
        )
    with st.container(horizontal=True, vertical_alignment="center"):
        if st.button(
            "Induce again" if step else "Induce patterns",
            type="secondary" if step else "primary",
            disabled=not annotated,
        ):
            Job(project.folder).start("induce")
            st.rerun()
        if st.button("Settings", icon=":material/tune:"):
            edit_settings(project)
        _word_list_form(project)
        st.caption(f"{annotated:,} annotated spans. Pairs that reach the precision threshold are accepted for you.")
    has_relations = any(relation.taught for relation in project.relations)
    if step and has_relations and view_choice([_OF_LABELS, _OF_RELATIONS], "listed") == _OF_RELATIONS:
        review_link_patterns(project, step)
    elif step and step.size:
        _review(project, step)
    elif step:
        notice("info", "No pair has enough right matches. Annotate more text, or lower Min support in the settings.")


def _word_list_form(project: Project) -> None:
    with st.popover("Add a word list"), st.form("word_list", border=False):
        name = st.text_input("Name", help="Patterns will call it @name.")
        upload = st.file_uploader("One term a line")
        if st.form_submit_button("Add as a layer"):
            project.add_word_list(
                name.strip(), File(upload.name, upload.getvalue()).text().splitlines() if upload else []
            )
            announce(f"Added the layer @{name.strip()}. The next alignment uses it.")
            st.rerun()


def _most_used_first(project: Project, step: Step, labels: list[str]) -> list[Item]:
    return sorted(project.candidates(step), key=lambda item: -item.evidence["counts"]["p"])


def _review(project: Project, step: Step) -> None:
    items = visitors_cache().get(_most_used_first, project, step, project.labels)
    table, side = st.columns([2, 1], gap="medium")
    with side:
        _threshold(project, step, items)
    with table:
        item = pattern_table(project, items, "Label", {"Precision": lambda item: item.score})
    if item:
        line(f"{item.label}: {item.text}", "strong")
        show_sentences(project.text, item.evidence["examples"])
        st.markdown("**The alignment that it came from.** The pair above is the shortest precise part of it.")
        first, second = (Example(*example) for example in item.evidence["aligned"])
        show_alignment(
            excerpt_of(project.snapshot(), first, second), project.settings.changed(**step.settings), project, "pair"
        )


def _threshold(project: Project, step: Step, items: list[Item]) -> None:
    induction = next(event for event in reversed(project.history) if event.kind == "induction")
    curve = pd.DataFrame(induction.data["curve"], columns=list(CurvePoint._fields))
    applied, rules = project.settings.min_precision, project.snapshot().rules
    # Named by what it starts from, so that it never shows a value from before an induction or an undo.
    key = f"threshold {step.number} {applied}"
    threshold = round(st.slider("Precision threshold", min(LOWEST_PRECISION, applied), 1.0, applied, 0.01, key=key), 2)
    if any(event.kind == "label" and event.number > induction.number for event in project.history):
        curve = curve[:0]
        notice("info", "The labels have changed since. Induce again to see the pairs' precision and recall together.")
    else:
        st.altair_chart(threshold_chart(curve, threshold), width="stretch")
    change = threshold_change(rules, items, threshold)
    now = change.in_force - len(change.accepted) + len(change.withdrawn)
    reaching = sum(item.score >= threshold for item in items)
    summary = f"{now:,} pairs are in force. {reaching:,} reach this threshold"
    for _, _, precision, recall in curve[curve["threshold"] >= threshold][:1].itertuples(index=False):
        summary += f": together, precision {precision:.1%} and recall {recall:.1%} in the text that they came from"
    own = f" Your own decisions hold, so {change.in_force:,} would be in force." if change.in_force != reaching else ""
    st.caption(f"{summary}.{own}")
    st.button(
        f"Apply: accept {len(change.accepted):,} more, withdraw {len(change.withdrawn):,}",
        disabled=not change.accepted and not change.withdrawn,
        on_click=project.apply_threshold,
        args=(threshold,),
    )

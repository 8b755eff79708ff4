"""Inducing patterns from the whole corpus, and reviewing them."""

import pandas as pd
import streamlit as st

from patternlearn import Decision, Project
from patternlearn.alignment.induction import CurvePoint
from patternlearn.patterns.items import Example, Item
from patternlearn.project.jobs import Job
from patternlearn.project.state import Step
from patternlearn.readers.files import File
from patternlearn.ui.alignment_charts import threshold_chart
from patternlearn.ui.alignment_view import show_alignment
from patternlearn.ui.markup import line, notice, show_sentences
from patternlearn.ui.settings_form import edit_settings
from patternlearn.ui.widgets import selectable_table


def induction_tab(project: Project) -> None:
    step = next((step for step in reversed(project.steps) if step.kind == "aligned"), None)
    annotated = project.annotated_spans
    if not annotated:
        notice(
            "info",
            "Induction learns from annotated spans, and this text has none. Load JSONL with spans, CoNLL or PubTator, "
            "mark documents complete, or open the News wire sample. "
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
    if step and step.size:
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
            st.success("Added. The next alignment uses it.")


@st.cache_resource(max_entries=2, show_spinner=False)
def _items(_project: Project, project_id: str, _step: Step, number: int) -> list[Item]:
    return _project.candidates(_step)


def _decide(project: Project, accepted: list[Item], rejected: list[Item]) -> None:
    project.decide(
        [*(Decision(item.id, "accept") for item in accepted), *(Decision(item.id, "reject") for item in rejected)]
    )


def _review(project: Project, step: Step) -> None:
    items = sorted(
        _items(project, f"{project.id} {project.labels}", step, step.number),
        key=lambda item: -item.evidence["counts"]["p"],
    )
    verdicts = project.verdicts(items)
    table, side = st.columns([2, 1], gap="medium")
    with side:
        _threshold(project, items, step.settings["min_precision"], verdicts)
    with table:
        with st.container(horizontal=True):
            query = st.text_input("Search", placeholder="Search the patterns", label_visibility="collapsed")
            labels = st.multiselect("Labels", project.labels, placeholder="All labels", label_visibility="collapsed")
        items = [
            item for item in items if query.lower() in item.text.lower() and item.label in (labels or [item.label])
        ]
        rows = [
            (
                item.label,
                item.text,
                *(item.evidence["counts"][name] for name in "pn"),
                item.score,
                verdicts.get(item.id, ""),
            )
            for item in items
        ]
        selection = selectable_table(
            pd.DataFrame(rows, columns=["Label", "Pattern", "Right", "Wrong", "Precision", "Verdict"]),
            "pairs",
            height=318,
            column_config={"Precision": st.column_config.NumberColumn(format="%.2f"), "Pattern": {"width": 340}},
        )
        chosen = [items[row] for row in selection]
        with st.container(horizontal=True, vertical_alignment="center"):
            st.button("Accept selected", disabled=not chosen, on_click=_decide, args=(project, chosen, []))
            st.button("Reject selected", disabled=not chosen, on_click=_decide, args=(project, [], chosen))
            st.caption(f"{len(items):,} pairs. Select one to see its evidence below.")
    if item := next(iter(chosen[-1:] or items), None):
        line(f"{item.label}: {item.text}", "strong")
        show_sentences(project.text, item.evidence["examples"])
        st.markdown("**The alignment that it came from.** The pair above is the shortest precise part of it.")
        first, second = (Example(*example) for example in item.evidence["aligned"])
        show_alignment(project.excerpt(first, second), project.settings.changed(**step.settings), project, "pair")


def _threshold(project: Project, items: list[Item], used: float, verdicts: dict[str, str]) -> None:
    induction = next(event for event in reversed(project.history) if event.kind == "induction")
    curve = pd.DataFrame(induction.data["curve"], columns=list(CurvePoint._fields))
    threshold = st.slider("Precision threshold", 0.6, 1.0, max(used, 0.6), 0.01)
    st.altair_chart(threshold_chart(curve, threshold), width="stretch")
    for pairs, precision, recall in curve[curve["threshold"] >= threshold - 1e-9].to_numpy()[:1, 1:]:
        st.caption(
            f"{pairs:,.0f} pairs: precision {precision:.1%}, recall {recall:.1%}, in the text that they came from."
        )
    above = [item for item in items if item.score >= threshold and item.id not in verdicts]
    below = [item for item in items if item.score < threshold and verdicts.get(item.id) == "accept"]
    title = f"Apply: accept {len(above):,} more, reject {len(below):,}"
    st.button(title, disabled=not above and not below, on_click=_decide, args=(project, above, below))

"""Whole runs under each measure: starting them, judging their terms, and reading them."""

from functools import partial

import streamlit as st

from patternlearn import Project
from patternlearn.api.charts import html_report, precision_chart, spread_chart
from patternlearn.api.files import File, read_gold
from patternlearn.api.learning import MEASURES
from patternlearn.api.projects import Job
from patternlearn.api.studies import MAX_ROUNDS, MAX_SAMPLES, Comparison, terms_to_judge
from patternlearn.ui.common.markup import line, notice, show_sentences
from patternlearn.ui.common.session import watch_study
from patternlearn.ui.common.widgets import judgement, show_chart, show_table

_PARTS = ["Scores", "Curves", "First patterns", "Rounds", "Found by one"]
_SETTINGS = {None: "This project's", "paper": "The paper's"}
_TERMS_A_PAGE = 10
_HEADINGS = {
    "measure": "System",
    "auc_pr": "AUC-PR",
    "auc_pr_sd": "± sd",
    "precision": "Precision",
    "precision_sd": "± sd",
}


def _start_form(project: Project, job: Job) -> None:
    with st.form("compare", border=False):
        measures = st.multiselect("Measures", list(MEASURES), list(MEASURES))
        with st.container(horizontal=True):
            rounds = st.number_input("Rounds", 1, MAX_ROUNDS, 20)
            samples = st.number_input(
                "Seed samples", 1, MAX_SAMPLES, 1, help="With several, each has 70% of the seeds."
            )
            preset = st.selectbox("Settings", [None, "paper"], format_func=_SETTINGS.__getitem__)
        ablate = st.checkbox("Also each feature alone, and each left out")
        if st.form_submit_button("Run the comparison", type="primary", disabled=job.status().is_active):
            job.start("compare", measures=measures, rounds=rounds, samples=samples, ablate=ablate, preset=preset)
            st.rerun()


def _choose(project: Project) -> Comparison | None:
    job = Job(project.folder, "compare")
    watch_study(job)
    if not (names := project.comparisons):
        st.write("Run unattended from your seeds under each measure. Your own decisions stay as they are.")
        _start_form(project, job)
        return None
    with st.container(horizontal=True, vertical_alignment="center"):
        name = st.selectbox("Saved comparison", names, label_visibility="collapsed", width=200, key=f"saved {names[0]}")
        with st.popover("New comparison", icon=":material/add:", key=f"new {job.status().is_active}"):
            _start_form(project, job)
        with st.popover("Give gold", icon=":material/upload:"):
            upload = st.file_uploader("Annotated text, or a table of label and term")
            if upload and st.button("Judge by this file"):
                project.set_gold(name, read_gold(File(upload.name, upload.getvalue())))
        comparison = project.comparison(name)
        st.download_button(
            "HTML report",
            lambda: html_report(comparison),
            "measures.html",
            icon=":material/download:",
            on_click="ignore",
        )
        line(f"{comparison.method} Judged by {comparison.truth_source}.", "muted")
    return comparison


def runs_view(project: Project) -> None:
    if not (comparison := _choose(project)):
        return
    if not comparison.pool:
        notice("info", "No run learned a term. Add seeds or text, or lower the setting common_words.")
        return
    with st.container(horizontal=True, vertical_alignment="center"):
        part = st.radio("Show", _PARTS, horizontal=True, label_visibility="collapsed")
        choices = [None, *comparison.labels] if part == "Scores" else comparison.labels
        label = st.selectbox(
            "Label", choices, format_func=lambda name: name or "All labels", label_visibility="collapsed", width=150
        )
        if part != "Scores":
            sample = st.selectbox(
                "Sample", comparison.samples, format_func="Sample {}".format, label_visibility="collapsed", width=125
            )
            systems = st.multiselect(
                "Systems", comparison.systems, placeholder="All systems", label_visibility="collapsed"
            )
    if not label or part == "Scores":
        _scores(comparison, label)
    elif part == "Curves" and not comparison.truth:
        notice("info", comparison.verdict())
    elif part == "Curves":
        for column, against in zip(st.columns(2, gap="medium"), ("recall", "terms"), strict=True):
            with column:
                show_chart(precision_chart(comparison, label, sample, against, systems), f"precision-{against}")
        st.caption("Recall is a share of the right terms that any system found before its precision fell below 75%.")
        with st.expander("The curves as a table"):
            show_table(comparison.curves(), "curves")
    elif part == "First patterns":
        show_table(comparison.top_patterns(label, sample, systems), "first-patterns")
        st.caption("★ marks a pattern that none of the other systems shown ever learned.")
    elif part == "Rounds":
        show_table(comparison.pattern_rounds(label, sample, systems), "pattern-rounds")
        st.caption("The round in which each system learned a pattern. Empty: it never did.")
    else:
        show_table(comparison.unique_terms(label, sample, systems), "unique-terms")


def _scores(comparison: Comparison, label: str | None) -> None:
    notice("info", comparison.verdict(label))
    table, chart = st.columns([3, 2], gap="medium")
    with table:
        summary = comparison.summary(label)
        titles = {name: _HEADINGS.get(name, name.title()) for name in summary.columns}
        show_table(summary.dropna(axis=1, how="all"), "measures", column_config=titles)
    if comparison.truth:
        with chart:
            show_chart(spread_chart(comparison, label, "auc_pr" if summary["auc_pr"].any() else "precision"), "spread")


def judging_view(project: Project) -> None:
    if not (comparison := _choose(project)):
        return
    # The page keeps its terms while they are judged, so that no row moves under the pointer.
    key, unjudged = f"judging {comparison.name}", terms_to_judge(comparison)
    shown = st.session_state.setdefault(key, unjudged[:_TERMS_A_PAGE])
    st.caption(
        f"{len(unjudged):,} of {len(comparison.pool):,} pooled terms are unjudged. You do not see which system found "
        "a term. Does it belong to the label? The lexicon does not change."
    )
    for label, term in shown:
        item = project.term("", comparison.pool[label, term].text)
        name, sentences, answer = st.columns([3, 10, 3], vertical_alignment="center")
        with name.container(gap=None):
            line(item.text, "strong")
            line(label, "muted")
        with sentences:
            show_sentences(project.text, project.sentences(item, 2))
        with answer:
            judgement(
                f"term {label} {term}", comparison.truth.get((label, term)), partial(project.judge_term, label, term)
            )
    skipped = st.session_state.setdefault(f"skipped {comparison.name}", set())
    if rest := [term for term in unjudged if term not in shown and term not in skipped]:
        if st.button("Next terms", type="primary"):
            skipped.update(shown)
            st.session_state[key] = rest[:_TERMS_A_PAGE]
            st.rerun()
    else:
        notice("success", "There are no more terms. The figures are under Whole runs.")

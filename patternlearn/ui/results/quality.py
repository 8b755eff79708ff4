"""How good the spans and links are: against gold, by a judged sample, and for a simulated curator."""

from collections import Counter
from functools import partial

import pandas as pd
import streamlit as st

from patternlearn import Document, Project, read_documents
from patternlearn.api.charts import curator_chart
from patternlearn.api.files import File
from patternlearn.api.learning import Score
from patternlearn.api.patterns import Example, Status
from patternlearn.api.projects import Job
from patternlearn.api.studies import (
    END_TO_END,
    GIVEN_SPANS,
    Assessment,
    Findings,
    Fix,
    LinkAssessment,
    Mistake,
    annotated,
    assess,
    estimate_precision,
    fixes,
    sample_spans,
)
from patternlearn.ui.common.markup import line, notice, show_sentences
from patternlearn.ui.common.session import ALIGN, announce, watch_study
from patternlearn.ui.common.widgets import cancellable, judgement, selectable_table, show_chart, show_table, view_choice

_SAMPLE_PAGE, _SAMPLE_MOST = 10, 400
_AROUND = 150
_FIGURES = ("precision", "recall", "f1")
_LINK_LEVELS = {END_TO_END: "End to end, between the spans that are found", GIVEN_SPANS: "With the gold's spans given"}


def _gold(project: Project) -> list[Document]:
    snapshot = project.snapshot()
    sources: dict[str, list[Document]] = {
        **st.session_state.get("gold_files", {}),
        "Held-out documents": annotated(snapshot, held_out=True),
        "Annotated documents that were learned from": annotated(snapshot, held_out=False),
    }
    sources = {name: documents for name, documents in sources.items() if documents}
    with st.container(horizontal=True, vertical_alignment="center"):
        name = st.selectbox("Gold", list(sources), label_visibility="collapsed", width=380) if sources else ""
        with st.popover("Upload gold", icon=":material/upload:"):
            uploads = st.file_uploader("Annotated text", accept_multiple_files=True)
            if uploads and st.button("Score against these"):
                reading = read_documents(*(File(upload.name, upload.getvalue()) for upload in uploads))
                st.session_state["gold_files"] = {f"File: {uploads[0].name}": reading.documents}
                st.rerun()
        if annotated(snapshot, held_out=False) and "Held-out documents" not in sources:
            st.button("Hold out a fifth", on_click=project.hold_out, help="Do it before the first decision or run.")
    if not sources:
        notice("info", "There is no gold. Upload some, mark documents complete, or judge a sample of spans.")
        st.stop()
    return sources[name]


def _assessment(project: Project) -> Assessment:
    documents = _gold(project)
    return cancellable("assessment", lambda report: project.snapshot().derived(assess, documents, progress=report))


def _say_if_held_out(documents: int, learned_from: int) -> None:
    if learned_from:
        notice(
            "warning",
            f"Not held out: {learned_from:,} of these {documents:,} documents were learned from, "
            "or a fix was taken from them.",
        )
    else:
        notice("success", f"Held out: no learner has read these {documents:,} documents.")


def scores_view(project: Project) -> None:
    result = _assessment(project)
    has_links = bool(result.links.scores)
    if has_links and view_choice(["Spans", "Links"], "scored") == "Links":
        _link_scores(result.links)
        return
    _span_scores(result)
    if not has_links and project.snapshot().rules.own_relations:
        st.caption("This gold has no links. To score your relations, upload some that has, as JSONL or from brat.")


def _link_scores(result: LinkAssessment) -> None:
    _say_if_held_out(result.documents, result.learned_from)
    table = pd.DataFrame(result.scores, columns=list(Score._fields)).rename(columns={"label": "relation"})
    if not table["found"].any():
        st.page_link(
            ALIGN,
            label="No link is found yet. Induce patterns from the annotated links.",
            icon=":material/arrow_forward:",
            query_params={"view": "Induce from the corpus"},
        )
    titles = {name: name.capitalize() for name in table.columns}
    for column, (level, title) in zip(st.columns(2, gap="medium"), _LINK_LEVELS.items(), strict=True):
        scores = table[table["level"] == level].drop(columns="level")
        with column:
            line(title, "strong")
            for place, figure in zip(st.columns(len(_FIGURES)), _FIGURES, strict=True):
                place.metric(figure.title(), f"{scores[figure].iloc[0]:.1f}")
            show_table(scores, level, column_config=titles)
    st.caption(
        "A link is right if its relation and both of its ends are exactly the gold's, in the same order. "
        "Only the relations that the gold names are scored, on the documents whose links are annotated."
    )


def _span_scores(result: Assessment) -> None:
    _say_if_held_out(result.documents, result.learned_from)
    table = pd.DataFrame(result.scores, columns=list(Score._fields))
    table.insert(5, "seeds_only_f1", [score.f1 for score in result.seeds_only])
    overall, baseline = result.scores[0], result.seeds_only[0]
    for column, figure in zip(st.columns(4), _FIGURES, strict=False):
        gain = getattr(overall, figure) - getattr(baseline, figure)
        column.metric(
            figure.title(), f"{getattr(overall, figure):.1f}", f"{gain:+.1f} on the seeds alone", delta_color="off"
        )
    titles = {name: name.capitalize() for name in table.columns} | {"seeds_only_f1": "F1, seeds alone"}
    for column, level in zip(st.columns(2, gap="medium"), ("exact", "token"), strict=True):
        with column:
            line("Whole spans" if level == "exact" else "Tokens", "strong")
            show_table(table[table["level"] == level].drop(columns="level"), level, column_config=titles)


def mistakes_view(project: Project) -> None:
    result = _assessment(project)
    _say_if_held_out(result.documents, result.learned_from)
    if not (found := result.mistakes):
        notice("success", "Every span agrees with the gold.")
        return
    kinds = Counter(mistake.kind for mistake in found)
    kind = st.radio(
        "Kind",
        sorted(kinds),
        horizontal=True,
        # The counts are no part of the titles, since the choice would be lost whenever a fix changes one.
        format_func=str.capitalize,
        captions=[f"{kinds[kind]:,}" for kind in sorted(kinds)],
        label_visibility="collapsed",
        key="mistake_kind",
    )
    groups: dict[tuple[str, ...], list[Mistake]] = {}
    for m in found:
        if m.kind == kind:
            sides = (f"{m.text(span).lower()} ({span.label})" if span else "" for span in (m.gold, m.found))
            groups.setdefault((*sides, m.found.rule if m.found else ""), []).append(m)
    ranked = sorted(groups, key=lambda key: -len(groups[key]))
    frame = pd.DataFrame([(len(groups[key]), *key) for key in ranked], columns=["Times", "Gold", "Found", "Rule"])
    table, side = st.columns([3, 2], gap="medium")
    with table:
        rows = selectable_table(frame.loc[:, frame.ne("").any()], "mistakes", selection_mode="single-row", height=388)
    with side:
        _explain(project, groups[ranked[rows[0] if rows else 0]])


def _explain(project: Project, alike: list[Mistake]) -> None:
    for mistake in alike[:3] if not (alike[0].gold and alike[0].found) else alike[:1]:
        text = mistake.document.text
        sides: dict[Status, tuple[int, int] | None] = {
            "positive": mistake.gold and mistake.gold[:2],
            "negative": mistake.found and mistake.found[:2],
        }
        examples = [
            Example(0, max(place[0] - _AROUND, 0), place[1] + _AROUND, *place, status)
            for status, place in sides.items()
            if place
        ]
        show_sentences([text].__getitem__, examples)
    line(f"Found by {alike[0].found.rule}" if alike[0].found else "No rule finds it.", "muted")
    offered = project.snapshot().derived(fixes, alike[0])
    if not offered:
        line("No decision on a term or a pattern would put this right. The Documents page can change one place.")
    for number, fix in enumerate(offered):
        with st.container(horizontal=True, vertical_alignment="center", wrap=False):
            st.button("Apply", key=f"fix {number} {fix.title}", on_click=_apply, args=(project, fix))
            line(fix.title, "strong")
    st.caption("Gold is marked +, and what was found −. What you fix from this gold, it can no longer test fairly.")


def _apply(project: Project, fix: Fix) -> None:
    project.decide(fix.decisions)
    announce(f"Applied: {fix.title}.")


def sample_view(project: Project, findings: Findings) -> None:
    answers, sample = project.span_judgements(), sample_spans(findings.spans, _SAMPLE_MOST)
    places = list(sample[["document", "start", "end", "label"]].itertuples(index=False, name=None))
    if given := [answers[place] for place in places if place in answers]:
        judged, precision, low, high = estimate_precision(given)
        notice("success", f"Precision {precision:g}% (95% interval {low:g} to {high:g}), from {judged} judged spans.")
    else:
        notice(
            "info",
            "Judge these randomly drawn spans: is each right, with its edges and label? About 50 give a first idea.",
        )
    first = next((number for number, place in enumerate(places) if place not in answers), 0)
    page = (
        st.pagination(
            -(-len(places) // _SAMPLE_PAGE),
            default=st.session_state.setdefault("sample_from", first // _SAMPLE_PAGE + 1),
            key="sample_page",
        )
        if len(places) > _SAMPLE_PAGE
        else 1
    )
    shown = slice((page - 1) * _SAMPLE_PAGE, page * _SAMPLE_PAGE)
    for place, example in zip(places[shown], span_examples(sample[shown]), strict=True):
        label, sentence, answer = st.columns([2, 11, 3], vertical_alignment="center")
        with label:
            line(place[3], "strong")
        with sentence:
            show_sentences(project.text, [example])
        with answer:
            judgement(f"span {place}", answers.get(place), partial(project.judge_span, *place))


def span_examples(spans: pd.DataFrame, status: Status = "unlabelled") -> list[Example]:
    return [Example._make((*row, status)) for row in spans[list(Example._fields[:5])].itertuples(index=False)]


def curator_view(project: Project) -> None:
    job = Job(project.folder, "simulate")
    watch_study(job)
    st.write(
        "What would more decisions buy? A simulated curator starts from your seeds in a scratch copy and answers "
        "from the gold spans. It is scored on a fifth of the annotated documents, which it never reads."
    )
    if not any(project.snapshot().training_spans.values()):
        notice("info", "It needs annotated documents. Add some, or mark documents complete.")
        return
    with st.container(horizontal=True, vertical_alignment="bottom"):
        decisions = st.number_input("Decisions", 4, 2000, 200, 20, width=160)
        if st.button("Simulate", type="primary", disabled=job.status().is_active):
            job.start("simulate", decisions=decisions)
            st.rerun()
    if points := project.last_simulation():
        chart, table = st.columns([3, 2], gap="medium")
        with chart:
            show_chart(curator_chart(pd.DataFrame(points)), "curator")
        with table:
            titles = {
                "decisions": "Decisions",
                "f1_decisions": "F1, decisions alone",
                "f1_learned": "F1, then learning",
            }
            show_table(pd.DataFrame(points), "curator", column_config=titles)

"""What the links say: counts for a relation, and the table of records."""

import pandas as pd
import streamlit as st

from patternlearn import Project
from patternlearn.api.files import table_csv
from patternlearn.api.relations import ANY_LABEL, NEGATED, Relation, has_only_given_spans
from patternlearn.api.studies import Findings, cross_table, link_examples
from patternlearn.ui.common.links import own_first, show_link_sentences
from patternlearn.ui.common.markup import line, notice
from patternlearn.ui.common.session import CURATE, DOCUMENTS
from patternlearn.ui.common.widgets import cancellable, csv_download, search_box, selectable_table
from patternlearn.ui.results.findings import show_by_negation

_RECORDS_SHOWN = 5000
_CELL_PADDING, _CHARACTER_WIDTH, _WIDEST_COLUMN, _SENTENCE_WIDTH = 20, 6, 170, 700
"""In pixels."""


def _findings(project: Project) -> Findings:
    if given_spans := has_only_given_spans(project.snapshot()):
        st.caption("This project has no terms, so these links join the file's own spans.")
    return cancellable("findings", lambda report: project.findings(report, given_spans=given_spans))


def _ways_to_more_links() -> None:
    st.page_link(DOCUMENTS, label="Link some spans on the Documents page", icon=":material/arrow_forward:")
    st.page_link(CURATE, label="Answer a relation's cards on the Curate page", icon=":material/arrow_forward:")


def _end_titles(relation: Relation) -> list[str]:
    """The labels at each end, which are numbered where those are the same."""
    ends = [" or ".join(dict.fromkeys(labels)) for labels in zip(*relation.signatures, strict=True)]
    if ends == [ANY_LABEL]:
        return ["Term"]
    return ends if len(set(ends)) == len(ends) else [f"{ends[0]} (first end)", f"{ends[1]} (second end)"]


def links_view(project: Project) -> None:
    findings = _findings(project)
    # Terms found counts what is negated.
    offered = own_first(each for each in project.relations if each.key != NEGATED)
    relations = {relation.name: relation for relation in offered}
    table, side = st.columns([3, 2], gap="medium")
    with table.container(horizontal=True, vertical_alignment="bottom"):
        relation = relations[st.selectbox("Relation or role", list(relations), key="linked_by")]
        pairs, titles = _chosen_pairs(findings, relation)
        query = search_box()
    if pairs.empty:
        with table:
            notice("info", f"There is no link of {relation.name} to count yet.")
            _ways_to_more_links()
        return
    counts = cross_table(pairs)
    if "against" not in titles:
        counts = counts.drop(columns="against")
    is_wanted = counts[list(titles)].agg(" ".join, axis=1).str.contains(query, case=False, regex=False)
    counts = counts[is_wanted]
    with table:
        config = titles | {"affirmed": "Documents", "negated": "Negated in"}
        rows = selectable_table(counts, "linked", selection_mode="single-row", height=388, column_config=config)
        with st.container(horizontal=True, vertical_alignment="center"):
            csv_download("CSV", "linked", lambda: table_csv(counts), type="tertiary", icon=":material/download:")
            st.caption("A link with a negated end is counted apart. Select a row for its sentences.")
    with side:
        if counts.empty:
            notice("info", "No term matches. Try other words.")
            return
        terms = counts.iloc[rows[0] if rows else 0][list(titles)]
        behind = pairs[(pairs[list(titles)] == terms).all(axis=1)]
        line(f"{relation.name}: {', '.join(terms)}", "strong")
        show_by_negation(behind, lambda links, _: show_link_sentences(project.text, link_examples(links)))


def _chosen_pairs(findings: Findings, relation: Relation) -> tuple[pd.DataFrame, dict[str, str]]:
    """With a title for each column that says what is counted."""
    ends = _end_titles(relation)
    counted: dict[str, tuple[int, str] | None] = {" → ".join(ends): None}
    for column in findings.columns:
        counted |= {f"{title} by {column} (column)": (end, column) for end, title in enumerate(ends)}
    if not (choice := counted[st.selectbox("Count", list(counted), key=f"count {relation.key}")]):
        return findings.links.between_terms(relation.name), dict(zip(("term", "against"), ends, strict=False))
    end, column = choice
    return findings.links.with_column(relation.name, column, end), {"term": ends[end], "against": column}


def records_view(project: Project) -> None:
    records = _findings(project).links.records
    if records.empty:
        notice("info", "A record comes from the links of your own relations and roles, and none is found yet.")
        _ways_to_more_links()
        return
    with st.container(horizontal=True, vertical_alignment="center"):
        csv_download("All records as CSV", "links", lambda: table_csv(records), icon=":material/download:")
        part = f" These are the first {_RECORDS_SHOWN:,}." if len(records) > _RECORDS_SHOWN else ""
        st.caption(f"Records: {len(records):,}. Links that share a span are joined in one row.{part}")
    _show_records(records[:_RECORDS_SHOWN])


def _show_records(records: pd.DataFrame) -> None:
    # A file's column may mix numbers and text, which a table cannot show.
    records = records.astype({name: "string" for name in records.columns if records[name].dtype == object})
    # Left to itself, the table makes a column that is often empty too narrow to read.
    longest = {name: max(map(len, map(str, [name, *records[name]]))) for name in records.columns}
    widths = {name: min(_CELL_PADDING + _CHARACTER_WIDTH * size, _WIDEST_COLUMN) for name, size in longest.items()}
    widths["sentence"] = _SENTENCE_WIDTH
    config = {name: st.column_config.Column(width=width) for name, width in widths.items()}
    st.dataframe(records, hide_index=True, height=480, placeholder="", column_config=config)

"""A relation's patterns: listing them, changing one's mind about them, and writing one."""

from html import escape

import pandas as pd
import streamlit as st

from patternlearn import Decision, InputError, Project
from patternlearn.api.patterns import PatternError
from patternlearn.api.relations import (
    ANY_LABEL,
    LinkPattern,
    Relation,
    match_counts,
    parse_link_pattern,
    role_examples,
    search_links,
)
from patternlearn.ui.common.links import show_link_sentences, signature_in_words
from patternlearn.ui.common.markup import counted, line, notice, show_pattern_error
from patternlearn.ui.common.session import announce, errors_shown, show_error
from patternlearn.ui.common.widgets import selectable_table
from patternlearn.ui.lexicon.provenance import confirm_retraction, show_provenance

_SENTENCES_SHOWN = 12
_MATCHES_HEIGHT = 270
"""Fixed, so that the button below stays in its place while one types."""
_SOURCES = {"built-in": "built in", "seed": "you", "person": "you", "auto": "guessed"}
_REJECTED = "rejected"
_HOW_TO_WRITE = (
    "[X <Label>] is the first end and [Y <Label>] the second; a role has only [X]. "
    "<*> is any span, a|b either word, *{0,2} a gap."
)


def show_patterns(project: Project, relation: Relation) -> None:
    # A built-in pattern keeps its row when it is rejected.
    rejected = sorted(relation.rejected_patterns, key=str)
    patterns = list(dict.fromkeys([*_built_in_examples(relation), *relation.patterns, *rejected]))
    if not patterns:
        notice("info", "No patterns yet. Add one, or curate: patterns come once you accept and reject a few links.")
        return
    listing, side = st.columns([3, 2], gap="medium")
    with listing:
        frame = _table(project, relation, patterns)
        widths = {name: st.column_config.Column(width="medium") for name in ("Example", "Pattern")}
        rows = selectable_table(
            frame,
            "link patterns",
            selection_mode="single-row",
            height=350,
            column_config=widths if relation.is_built_in else None,
        )
    chosen = patterns[rows[0]] if rows else None
    known = relation.patterns.get(chosen) if chosen else None
    with listing.container(horizontal=True, vertical_alignment="center"):
        if st.button("Retract …", disabled=not known) and known:
            confirm_retraction(project, known.item)
        title = "Accept" if known and known.is_guess else "Restore"
        if st.button(title, disabled=not chosen or bool(known and not known.is_guess)):
            _accept(project, relation, str(chosen))
        st.caption("A retracted pattern stays listed as rejected, and can be restored.")
    with side, st.container(key="side_panel"):
        if not chosen:
            notice("info", "Select a pattern to see its sentences, and where it came from.")
            return
        st.html(f'<code class="pattern">{escape(str(chosen))}</code>')
        if example := _built_in_examples(relation).get(chosen):
            line(f"For example: {example}", "muted")
        if known and known.source != "built-in":
            show_provenance(project, known.item)
        _show_matches(project, relation, str(chosen))


def _table(project: Project, relation: Relation, patterns: list[LinkPattern]) -> pd.DataFrame:
    with st.spinner("Counting matches …"):
        matches = project.snapshot().derived(match_counts, relation)
    sources = {pattern: _SOURCES[known.source] for pattern, known in relation.patterns.items()}
    columns = {
        "Pattern": [str(pattern) for pattern in patterns],
        "Matches": [matches[pattern] for pattern in patterns],
        "Source": [sources.get(pattern, _REJECTED) for pattern in patterns],
    }
    if examples := _built_in_examples(relation):
        columns = {"Example": [examples.get(pattern, "") for pattern in patterns], **columns}
    return pd.DataFrame(columns)


def _built_in_examples(relation: Relation) -> dict[LinkPattern, str]:
    written = role_examples(relation.built_in)[relation.key] if relation.is_built_in else {}
    return {parse_link_pattern(text): example for text, example in written.items()}


def add_pattern(project: Project, relation: Relation) -> None:
    text = pattern_field(project, relation, key=f"pattern of {relation.key}")
    is_accepted = bool(text) and parse_link_pattern(text) in relation.patterns
    if st.button(
        "Accepted" if is_accepted else "Accept this pattern", type="primary", disabled=is_accepted or not text
    ):
        _accept(project, relation, text)


def pattern_field(project: Project, relation: Relation | None, key: str) -> str:
    """A field whose matches follow as one types. Returns its text, if that is a pattern which can be accepted."""
    text = st.text_input("Pattern", placeholder=_placeholder(project, relation), key=key, live=True)
    with st.container(height=_MATCHES_HEIGHT, border=False):
        if not text.strip():
            notice("info", _HOW_TO_WRITE)
            return ""
        return text if _show_matches(project, relation, text) else ""


def _placeholder(project: Project, relation: Relation | None) -> str:
    labels = relation.signatures[0] if relation else [*project.labels, ANY_LABEL, ANY_LABEL][:2]
    return f"[X <{labels[0]}>] gave me [Y <{labels[1]}>]" if len(labels) > 1 else f"gave me [X <{labels[0]}>]"


def _show_matches(project: Project, relation: Relation | None, text: str) -> bool:
    """Or else what is wrong with the pattern. Returns whether it is sound."""
    try:
        found = search_links(project.snapshot(), text, relation, _SENTENCES_SHOWN)
    except PatternError as error:
        show_pattern_error(text, error)
        return False
    except InputError as error:
        show_error(error)
        return False
    if found.matches:
        line(f"It matches {counted(found.matches, 'link')} in this text.", "strong")
        show_link_sentences(project.text, found.examples)
    else:
        line("It matches no link in this text.", "strong")
        line(f"Each end must be a span that has been found: {signature_in_words(found.pattern.signature)}.", "muted")
    return True


def _accept(project: Project, relation: Relation, text: str) -> None:
    with errors_shown(), st.spinner("Scoring the pattern …"):
        item = project.link_pattern(relation.name, text)
        project.decide([Decision(item, "accept")])
        announce(f"Accepted “{item.text}” for {relation.name}.")
        st.rerun()

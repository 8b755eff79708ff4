"""Starting a relation or a role, from terms or from a pattern."""

import re

import streamlit as st

from patternlearn import LinkSeed, Project
from patternlearn.ui.common.links import kind_of
from patternlearn.ui.common.markup import line
from patternlearn.ui.common.session import DOCUMENTS, announce, errors_shown
from patternlearn.ui.relations.choosing import show_next
from patternlearn.ui.relations.patterns import pattern_field

_ARROW = re.compile(r"→|->|\t")
_FROM_TERMS, _FROM_A_PATTERN = "From terms", "From a pattern"


@st.dialog("New relation or role", width="large")
@errors_shown()
def start_relation(project: Project) -> None:
    with st.container(horizontal=True, vertical_alignment="bottom"):
        name = " ".join(st.text_input("Name", placeholder="Treats", live=True, width=260).split())
        way = st.segmented_control(
            "Start", [_FROM_TERMS, _FROM_A_PATTERN], default=_FROM_TERMS, required=True, label_visibility="collapsed"
        )
        st.page_link(DOCUMENTS, label="Or click spans in Documents", icon=":material/arrow_forward:")
    known = next((each for each in project.relations if each.name.casefold() == name.casefold()), None)
    if known:
        line(f"There is a {kind_of(known)} {known.name} already. These examples will be added to it.", "muted")
    if way == _FROM_TERMS:
        typed = st.text_area("Terms, an example a line", placeholder="ibuprofen, headache\nomeprazole, heartburn")
        st.caption(
            "Give two terms a line for a relation, or one for a role. Put a comma between them, or `->` if a term "
            "has commas. They guide the first cards, and make no link until you accept one."
        )
        seeds = _typed_seeds(name, typed)
    else:
        text = pattern_field(project, known, key="first_pattern")
        seeds = [LinkSeed(name, pattern=text)] if text else []
    if st.button("Add them" if known else "Start it", type="primary", disabled=way == _FROM_A_PATTERN and not seeds):
        notes = project.relate(seeds)
        relation = project.snapshot().rules.relation(name)
        show_next(relation)
        done = "Added to" if known else "Started"
        announce(f"{done} the {kind_of(relation)} {relation.name}. Curate it to decide on its links.", *notes)
        st.rerun()


def _typed_seeds(name: str, typed: str) -> list[LinkSeed]:
    seeds = []
    for number, text in enumerate(typed.splitlines(), 1):
        parts = _ARROW.split(text) if _ARROW.search(text) else text.split(",")
        if terms := [part.strip() for part in parts if part.strip()]:
            seeds.append(LinkSeed(name, terms=terms, place=f"Line {number}"))
    return seeds

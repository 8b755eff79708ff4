"""Which relation the page shows."""

import streamlit as st

from patternlearn import Project
from patternlearn.api.relations import Relation
from patternlearn.ui.common.links import own_first

_MENU, _SHOWN = "relation", "shown_relation"


def choose_relation(project: Project) -> Relation:
    relations = {relation.name: relation for relation in own_first(project.relations)}
    # The menu holds a name. The key finds the relation again after a renaming, its undo, or a visit to another page.
    shown = next((name for name, relation in relations.items() if relation.key == st.session_state.get(_SHOWN)), None)
    if shown and shown != st.session_state.get(_MENU):
        st.session_state[_MENU] = shown
    name = st.selectbox(
        "Relation",
        relations,
        label_visibility="collapsed",
        width=220,
        key=_MENU,
        on_change=lambda: st.session_state.update({_SHOWN: None}),
        bind="query-params",
    )
    show_next(relations[name])
    return relations[name]


def show_next(relation: Relation) -> None:
    st.session_state[_SHOWN] = relation.key

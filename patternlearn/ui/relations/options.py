"""Renaming and deleting a relation, and saying which others it excludes."""

import streamlit as st

from patternlearn import Project
from patternlearn.api.relations import Relation
from patternlearn.ui.common.links import kind_of, own_first
from patternlearn.ui.common.markup import counted, line
from patternlearn.ui.common.session import announce, errors_shown


def show_options(project: Project, relation: Relation) -> None:
    _edit_exclusions(project, relation)
    if relation.is_built_in:
        st.caption("A built-in role keeps its name, and cannot be deleted. To silence it, retract its patterns.")
        return
    with st.container(horizontal=True, vertical_alignment="bottom"):
        name = st.text_input("New name", width=400, key=f"name of {relation.key} {relation.name}")
        wants_renaming = st.button("Rename")
    if wants_renaming:
        with errors_shown():
            project.rename_relation(relation.name, name)
            announce(f"{relation.name} is now {name.strip()}.")
            st.rerun()
    if st.button("Delete …", icon=":material/delete:"):
        _confirm_deletion(project, relation)


def _edit_exclusions(project: Project, relation: Relation) -> None:
    others = [other for other in own_first(project.relations) if other.key != relation.key]
    before = [other.name for other in others if other.key in relation.excludes]
    rivals = [other.name for other in others if other.can_meet(relation) or other.name in before]
    # With the revision in its key, the field follows an undo.
    key = f"excluded by {relation.key} {project.revision}"

    def save() -> None:
        now = st.session_state[key]
        for name in set(before).symmetric_difference(now):
            project.exclude(relation.name, name, holds=name in now)
            announce(f"{relation.name} and {name} {'now' if name in now else 'no longer'} exclude each other.")

    placeholder = "Nothing" if rivals else "No other relation joins the same labels"
    st.multiselect(
        "Excludes", rivals, before, key=key, on_change=save, placeholder=placeholder, disabled=not rivals, width=400
    )
    st.caption("Two that exclude each other never join the same spans, and a link of one is a negative for the other.")


@st.dialog("Delete this relation?")
@errors_shown()
def _confirm_deletion(project: Project, relation: Relation) -> None:
    line(relation.name, "strong")
    patterns, links = counted(len(relation.patterns), "pattern"), counted(len(relation.answers), "link")
    st.write(f"This takes away its {patterns}, and your answers on {links}. Terms and spans stay. Undo brings it back.")
    if st.button("Delete it", type="primary"):
        project.delete_relation(relation.name)
        announce(f"Deleted the {kind_of(relation)} {relation.name}.")
        st.rerun()

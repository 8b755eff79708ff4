"""Dialogs that change a project in mid-course."""

import streamlit as st

from patternlearn import Project
from patternlearn.api.files import File
from patternlearn.api.relations import Relation
from patternlearn.ui.common.links import kind_of
from patternlearn.ui.common.markup import counted, line
from patternlearn.ui.common.session import announce, errors_shown
from patternlearn.ui.start.seed_step import seed_files, typed_terms

NO_LABEL = "(no label)"
_WARNINGS_SHOWN = 5


@st.dialog("Add seeds")
@errors_shown()
def add_seeds(project: Project) -> None:
    with st.container(horizontal=True):
        chosen = st.selectbox("Label", [*project.labels, NO_LABEL])
        new = st.text_input("Or a new label", live=True).strip()
    label = new or chosen
    typed = typed_terms(st.text_area("Terms, one a line"))
    from_files = seed_files()
    if st.button("Add", type="primary"):
        seeds = [*(("" if label == NO_LABEL else label, term) for term in typed), *from_files]
        warnings = project.add_seeds(seeds)
        unshown = [f"… and {len(warnings) - _WARNINGS_SHOWN:,} more."] if len(warnings) > _WARNINGS_SHOWN else []
        labels = ", ".join(dict.fromkeys(name or NO_LABEL for name, _ in seeds))
        announce(f"Seeds added to {labels}: {len(seeds):,}.", *warnings[:_WARNINGS_SHOWN], *unshown)
        st.rerun()


@st.dialog("Labels")
@errors_shown()
def edit_labels(project: Project) -> None:
    st.caption("To add a label, add seeds under its name. Undo, on the History page, takes any of these back.")
    label = st.selectbox("Label", project.labels)
    name = st.text_input("New name, or another label's to merge into it")
    if label:
        line(_what_would_go(project, label), "muted")
    with st.container(horizontal=True):
        if st.button("Rename or merge", type="primary", disabled=not label):
            project.rename_label(label, name)
            announce(f"{label} is now {name.strip()}.")
            st.rerun()
        if st.button("Delete it with its terms and patterns", disabled=not label):
            project.delete_label(label)
            announce(f"Deleted {label}.")
            st.rerun()


def _what_would_go(project: Project, label: str) -> str:
    terms = sum(term.label == label for term in project.terms())
    patterns = sum(label in accepted.item.labels for accepted in project.patterns())
    own = f"Deleting it takes away its terms ({terms:,}), patterns ({patterns:,}) and any learned weights."
    return " ".join([own, *filter(None, (_loss_of(relation, label) for relation in project.relations))])


def _loss_of(relation: Relation, label: str) -> str:
    """What deleting a label takes from a relation, if anything."""
    left = relation.relabelled(lambda name: None if name == label else name)
    patterns = len(relation.own_patterns) - (len(left.own_patterns) if left else 0)
    links = len(relation.answers) - (len(left.answers) if left else 0)
    lost = f"{counted(patterns, 'pattern')} and {counted(links, 'decided link')}"
    if not left:
        return f"The {kind_of(relation)} {relation.name} goes too, with {lost}."
    return f"The {kind_of(relation)} {relation.name} loses {lost}." if patterns or links else ""


@st.dialog("Import rules")
@errors_shown()
def import_rules(project: Project) -> None:
    st.caption(
        "The file's terms, patterns and settings overrule the project's. Undo, on the History page, takes it back."
    )
    upload = st.file_uploader("A rules file, as the Results page exports it")
    if upload and st.button("Import", type="primary"):
        project.import_rules(File(upload.name, upload.getvalue()))
        announce(f"Imported {upload.name}.")
        st.rerun()

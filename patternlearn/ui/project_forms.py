"""Dialogs that change a project in mid-course."""

import streamlit as st

from patternlearn import Project
from patternlearn.readers.files import File
from patternlearn.ui.new_project import TEXT_FORMATS, seed_files, text_step, typed_terms

NO_LABEL = "(no label)"


@st.dialog("Add seeds")
def add_seeds(project: Project) -> None:
    label = st.selectbox(
        "Label", [*project.labels, NO_LABEL], accept_new_options=True, help="Type a name to make a new label."
    )
    typed = typed_terms(st.text_area("Terms, one a line"))
    from_files = seed_files()
    if st.button("Add", type="primary"):
        project.add_seeds([*(("" if label == NO_LABEL else label, term) for term in typed), *from_files])
        st.rerun()


@st.dialog("Labels")
def edit_labels(project: Project) -> None:
    st.caption("To add a label, add seeds under its name. Undo, on the History page, takes any of these back.")
    label = st.selectbox("Label", project.labels)
    name = st.text_input("New name, or another label's to merge into it")
    with st.container(horizontal=True):
        if st.button("Rename or merge", type="primary", disabled=not label):
            project.rename_label(label, name)
            st.rerun()
        if st.button("Delete it with its terms and patterns", disabled=not label):
            project.delete_label(label)
            st.rerun()


@st.dialog("Add documents", width="large")
def add_documents(project: Project) -> None:
    if uploads := st.file_uploader(TEXT_FORMATS, accept_multiple_files=True):
        _, documents = text_step(uploads)
        if st.button("Add them", type="primary"):
            project.add_documents(documents)
            st.rerun()


@st.dialog("Import rules")
def import_rules(project: Project) -> None:
    st.caption(
        "The file's terms, patterns and settings overrule the project's. Undo, on the History page, takes it back."
    )
    upload = st.file_uploader("A rules file, as the Results page exports it")
    if upload and st.button("Import", type="primary"):
        project.import_rules(File(upload.name, upload.getvalue()))
        st.rerun()

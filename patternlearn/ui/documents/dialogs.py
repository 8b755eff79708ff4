"""Adding and removing documents."""

import streamlit as st

from patternlearn import Document, Project
from patternlearn.ui.common.markup import line
from patternlearn.ui.common.session import announce, errors_shown, visitors_cache
from patternlearn.ui.start.text_step import TEXT_FORMATS, text_step

_QUOTED_CHARACTERS = 300


@st.dialog("Add documents", width="large")
@errors_shown()
def add_documents(project: Project) -> None:
    if uploads := st.file_uploader(TEXT_FORMATS, accept_multiple_files=True):
        documents = text_step(uploads)
        if documents and st.button("Add them", type="primary"):
            announce(project.add_documents(documents).summary)
            visitors_cache().forget()
            st.rerun()


@st.dialog("Remove this document?")
@errors_shown()
def remove_document(project: Project, position: int, document: Document) -> None:
    line(str(document.id), "strong")
    line(document.text[:_QUOTED_CHARACTERS] + (" …" if len(document.text) > _QUOTED_CHARACTERS else ""), "muted")
    st.write(
        "It leaves the counts, the spans and all further learning. What was learned from it stays. "
        "The project's file keeps its text, so that Undo on the History page can bring it back."
    )
    if st.button("Remove it", type="primary"):
        # A double click arrives when it has gone already.
        if position in project.positions:
            project.remove_documents([position])
        announce(f"Removed the document {document.id}.")
        st.rerun()

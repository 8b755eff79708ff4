"""Can I see it work? How do I load my text, and are my seeds any good?"""

from functools import partial
from pathlib import Path

import streamlit as st

from patternlearn import Project
from patternlearn.api.files import File
from patternlearn.api.projects import Job
from patternlearn.ui.common import session
from patternlearn.ui.common.markup import line
from patternlearn.ui.common.navigation import create_once, open_project
from patternlearn.ui.common.session import close_projects
from patternlearn.ui.hosting.classroom import copy_sample
from patternlearn.ui.hosting.samples import SAMPLES, create_sample
from patternlearn.ui.hosting.shelf import Listing
from patternlearn.ui.start.new_project import new_project_form

RECENT = 3

shelf = session.shelf()


@st.dialog("Delete this project?")
def confirm_deletion(name: str) -> None:
    line(name, "strong")
    st.write("Its text, lexicon and decisions will be gone for good.")
    if Job(shelf.path(name)).status().is_active:
        st.warning("It is busy. Open it and cancel that first.")
    elif st.button("Delete for good", type="primary"):
        close_projects()
        shelf.delete(name)
        if st.session_state.get("project") == name:
            del st.session_state["project"]
            st.query_params.clear()
        st.rerun()


def make_sample(name: str) -> Path:
    folder = shelf.free_path(SAMPLES[name].title)
    copy_sample(name, folder) if session.IS_CLASSROOM else create_sample(name, folder)
    return folder


def show_listing(listing: Listing) -> None:
    with st.container(border=True, horizontal=True, vertical_alignment="center"):
        with st.container(gap=None):
            line(listing.name, "strong")
            line(f"Changed {listing.changed:%d %b %Y, %H:%M}", "muted")
        if st.button("Open", key=f"open_{listing.name}"):
            open_project(listing.name)
        if st.button("Delete", key=f"delete_{listing.name}", type="tertiary"):
            confirm_deletion(listing.name)


st.header("From a few example terms to rules that you can read", anchor=False)
st.write(
    "patternlearn finds the contexts that your terms share, and the new terms that stand in those contexts. "
    "You see the evidence and say yes or no. Your text never leaves the computer that runs this app."
)

samples, projects = st.columns(2, gap="large")
with samples:
    st.subheader("Try a sample", anchor=False)
    for name, sample in SAMPLES.items():
        with st.container(border=True, horizontal=True, vertical_alignment="center", wrap=False):
            st.markdown(f"**{sample.title}**  \n{sample.summary}", width="stretch")
            if st.button("Open sample", key=f"sample_{name}", type="primary" if name == "forum" else "secondary"):
                with st.spinner("Preparing"):
                    create_once(name, create=partial(make_sample, name))

with projects:
    st.subheader("Your projects", anchor=False)
    listings = shelf.listings()
    if not listings:
        st.caption("None yet. Open a sample, or load your own text below. Projects are saved as you work.")
    for listing in listings[:RECENT]:
        show_listing(listing)
    if older := listings[RECENT:]:
        with st.expander(f"Older projects ({len(older):,})"):
            for listing in older:
                show_listing(listing)

    if session.IS_CLASSROOM:
        st.caption("In this classroom your copies are private, and they are gone when it closes.")
        st.stop()
    with st.popover("Open a project's file", icon=":material/upload:"):
        upload = st.file_uploader("A file that was exported as the whole project")
        if upload and st.button("Open it"):
            file = File(upload.name, upload.getvalue())
            create_once(upload.file_id, create=lambda: Project.from_file(file, shelf.free_path(file.stem)).folder)

st.subheader("Use your own text", anchor=False)
new_project_form()

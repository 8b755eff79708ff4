"""The form that edits a project's settings."""

from typing import Any, Literal, get_args, get_origin

import streamlit as st
from pydantic.fields import FieldInfo

from patternlearn import InputError, Project, Settings, read_documents
from patternlearn.bootstrap.features import FEATURES
from patternlearn.bootstrap.measures import MEASURES
from patternlearn.corpus.files import File
from patternlearn.ui.markup import notice


@st.dialog("Settings", width="large")
def edit_settings(project: Project) -> None:
    st.caption("Changes apply from the next step on. Each step records the settings that it used.")
    with st.form("settings", border=False):
        settings = project.settings
        columns = st.columns(3)
        values = {}
        for number, (name, field) in enumerate(Settings.model_fields.items()):
            with columns[number % len(columns)]:
                values[name] = _input(name, field, getattr(settings, name))
        background = st.file_uploader("Background text for DN (optional): other text from the same field")
        if st.form_submit_button("Save settings", type="primary"):
            try:
                others = read_documents(File(background.name, background.getvalue())).documents if background else []
                project.configure(**values)
                if others:
                    project.set_background(others)
            except InputError as error:
                notice("error", str(error))
            else:
                st.rerun()


def _input(name: str, field: FieldInfo, value: Any) -> object:
    title, about = name.replace("_", " ").capitalize(), field.description
    if isinstance(value, tuple):
        return st.multiselect(title, list(FEATURES), list(value), help=about)
    if isinstance(value, bool):
        return st.toggle(title, value, help=about)
    if isinstance(value, int | float):
        return st.number_input(title, value=value, help=about)
    options = list(get_args(field.annotation)) if get_origin(field.annotation) is Literal else list(MEASURES)
    return st.selectbox(title, options, options.index(value), help=about)

"""The form that edits a project's settings."""

import uuid
from typing import Any, Literal, get_args, get_origin

import streamlit as st
from pydantic.fields import FieldInfo

from patternlearn import InputError, Project, read_documents
from patternlearn.api.files import File
from patternlearn.api.learning import (
    FEATURES,
    MEASURES,
    TOKEN_LAYERS,
    VIEWS,
    AlignmentSettings,
    BootstrapSettings,
    ExtractionSettings,
    Options,
)
from patternlearn.api.patterns import BUILT_IN
from patternlearn.api.projects import NO_ENCODER, locate_encoder
from patternlearn.ui.common.session import show_error

_GROUPS: dict[str, type[Options]] = {
    "Bootstrapping": BootstrapSettings,
    "Alignment": AlignmentSettings,
    "Extraction": ExtractionSettings,
}


def edit_settings(project: Project) -> None:
    # A new form each time, or the browser would send what was typed into an abandoned one.
    _settings_dialog(project, f"settings {uuid.uuid4()}")


@st.dialog("Settings", width="large")
def _settings_dialog(project: Project, form: str) -> None:
    st.caption("Changes apply from the next step on. Each step records the settings that it used.")
    with st.form(form, border=False):
        settings = project.settings
        values = {}
        tabs = st.tabs(list(_GROUPS))
        for tab, group in zip(tabs, _GROUPS.values(), strict=True):
            columns = tab.columns(4)
            for number, (name, field) in enumerate(group.model_fields.items()):
                with columns[number % len(columns)]:
                    values[name] = setting_input(name, field, getattr(settings, name), f"{form} {name}")
        background = tabs[0].file_uploader("Background text for DN (optional): other text from the same field")
        if st.form_submit_button("Save settings", type="primary"):
            try:
                others = read_documents(File(background.name, background.getvalue())).documents if background else []
                if values["encoder"] not in (settings.encoder, NO_ENCODER):
                    locate_encoder(str(values["encoder"]))
                project.configure(**values)
                if others:
                    project.set_background(others)
            except InputError as error:
                show_error(error)
            else:
                st.rerun()


def setting_input(name: str, field: FieldInfo, value: Any, key: str | None = None) -> object:
    title, about = name.replace("_", " ").capitalize(), field.description
    if isinstance(value, tuple):
        choices = list(
            dict.fromkeys(
                [*TOKEN_LAYERS, "edges", "labels", *BUILT_IN, *value]
                if "layers" in name
                else VIEWS
                if name == "views"
                else FEATURES
            )
        )
        return st.multiselect(title, choices, list(value), help=about, key=key, accept_new_options="layers" in name)
    if name == "encoder":
        return st.text_input(title, value, help=about, key=key)
    if isinstance(value, bool):
        return st.toggle(title, value, help=about, key=key)
    if isinstance(value, int | float):
        return st.number_input(title, value=value, help=about, key=key)
    options = list(get_args(field.annotation)) if get_origin(field.annotation) is Literal else list(MEASURES)
    return st.selectbox(title, options, options.index(value), help=about, key=key)

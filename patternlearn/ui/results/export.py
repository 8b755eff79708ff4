"""Taking the results away."""

import shutil
import tempfile
from pathlib import Path

import streamlit as st

from patternlearn import Project
from patternlearn.api.runtime import FORMATS, Progress
from patternlearn.ui.common.session import visitors_cache
from patternlearn.ui.common.widgets import cancellable

_PREVIEWED = 2500


def export_view(project: Project) -> None:
    choices, side = st.columns([1, 3], gap="medium")
    name = choices.radio(
        "Format", list(FORMATS), format_func=lambda name: FORMATS[name].title, label_visibility="collapsed"
    )
    with side:
        file_name, content, summary = cancellable("export", lambda report: _file(project, name, report))
        st.write(summary)
        title = f"Download {file_name} ({len(content) / 1000:,.0f} kB)"
        st.download_button(
            title, lambda: content, file_name, type="primary", icon=":material/download:", on_click="ignore"
        )
        if name == "spacy":
            st.code(
                'import spacy\n\nnlp = spacy.load("pipeline")  # the unpacked folder\nprint(nlp("Some text.").ents)'
            )
        elif file_name.endswith((".txt", ".csv", ".jsonl", ".conll")):
            with st.container(height=400, key="preview"):
                st.text(content[:_PREVIEWED].decode("utf-8-sig", "ignore") + " …" * (len(content) > _PREVIEWED))


def _file(project: Project, name: str, progress: Progress) -> tuple[str, bytes, str]:
    # A whole project also holds judgements and comparisons, which no revision counts.
    if name == "project":
        return _exported(project, 0, name, progress=progress)
    return visitors_cache().get(_exported, project, project.revision, name, progress=progress)


def _exported(project: Project, revision: int, name: str, *, progress: Progress) -> tuple[str, bytes, str]:
    with tempfile.TemporaryDirectory() as folder:
        summary = project.export(path := Path(folder) / FORMATS[name].file_name, name, progress=progress)
        if path.is_dir():
            path = Path(shutil.make_archive(str(path), "zip", folder, path.name))
        return path.name, path.read_bytes(), summary

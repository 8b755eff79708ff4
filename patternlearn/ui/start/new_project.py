"""The form that makes a project from a user's own files."""

import re
from collections.abc import Sequence
from pathlib import PurePath

import pandas as pd
import streamlit as st
from streamlit.runtime.uploaded_file_manager import UploadedFile

from patternlearn import Document, InputError, Project, read_documents, read_seeds
from patternlearn.api.files import File, Reading, Seeds, Split, TextColumnError
from patternlearn.api.patterns import NO_LABEL, Corpus, seed_hits, settle_seeds, words_of
from patternlearn.api.projects import BLANK_PREFIX, ENGLISH
from patternlearn.ui.common.markup import notice
from patternlearn.ui.common.session import open_project, shelf, visitors_cache

TEXT_FORMATS = "TXT, CSV, XLSX, JSON, Parquet, DOCX, PDF, ZIP, or the export of an annotation tool"
_PREVIEWED = 100
_CHECKED_CHARACTERS = 4_000_000
_SPLITS: dict[Split, str] = {"file": "the file", "paragraph": "a paragraph", "line": "a line"}
_PIPELINES = {ENGLISH: "English"} | {
    f"{BLANK_PREFIX}{code}": f"{name}, without tags"
    for code, name in {
        "nl": "Dutch",
        "fr": "French",
        "de": "German",
        "it": "Italian",
        "pt": "Portuguese",
        "es": "Spanish",
    }.items()
}
_PRESETS = {"default": "Default: the best that we can do", "paper": "Paper: Gupta & Manning as published"}


def new_project_form() -> None:
    uploads = st.file_uploader(f"**1. Text** as {TEXT_FORMATS}", accept_multiple_files=True)
    if not uploads:
        return
    documents = text_step(uploads)
    st.markdown("**2. Seeds**: name each label, and give a few terms that you know belong to it.")
    if is_annotated := any(document.spans for document in documents):
        st.caption("This text is annotated, so you may also leave the seeds out and induce patterns on the Align page.")
    left, right = st.columns(2, gap="medium")
    with left:
        seeds = seed_inputs()
    with right:
        every = sum(len(document.text) for document in documents) // _CHECKED_CHARACTERS + 1
        hits = _show_hits(_tokens(documents[::every]), seeds, every)
    st.markdown("**3. Create**")
    with st.container(horizontal=True, vertical_alignment="bottom"):
        title = st.text_input("Project name", PurePath(uploads[0].name).stem)
        preset = st.selectbox("Preset", list(_PRESETS), format_func=_PRESETS.__getitem__)
        about = (
            "For a language that is not listed, type blank: and its code, or the name of an installed spaCy pipeline."
        )
        pipeline = st.selectbox(
            "Language",
            _PIPELINES,
            format_func=lambda name: _PIPELINES.get(name, name),
            accept_new_options=True,
            help=about,
        )
        create = st.button("Create project", type="primary", icon=":material/play_arrow:")
    if create and not (hits or (seeds and every > 1)) and (seeds or not is_annotated):
        notice("error", "No seed with a label occurs in the text yet. Type a few terms that do.")
    elif create:
        folder = shelf().free_path(title)
        with st.spinner("Saving the project. The first time, this also downloads two small models (36 MB)."):
            Project.create(folder, documents, seeds, settings=preset, pipeline=pipeline)
        open_project(folder.name)


def text_step(uploads: Sequence[UploadedFile]) -> list[Document]:
    files = _files(uploads)
    split: Split = "file"
    columns: list[str] = []
    about = "The texts of several columns are joined."
    try:
        reading = _read(files, [], split)
        if reading.is_plain:
            split = st.radio("A document is", list(_SPLITS), format_func=_SPLITS.__getitem__, horizontal=True)
        elif len(reading.columns) > 1:
            columns = st.multiselect(
                "Text column", reading.columns, placeholder="Found automatically", help=about, width=480
            )
    except TextColumnError as error:
        notice("info", error.problem)
        if not (columns := st.multiselect("Text column", error.columns, help=about, width=480)):
            st.stop()
    reading = _read(files, columns, split)
    documents = reading.documents
    st.caption(f"{len(documents):,} documents, {sum(len(document.text) for document in documents):,} characters")
    preview = [{"Id": str(document.id), "Text": document.text[:300]} for document in documents[:_PREVIEWED]]
    st.dataframe(
        preview, height=min(178, 38 + 35 * len(preview)), column_config={"Id": {"width": 90}, "Text": {"width": 1000}}
    )
    _show_skipped(reading.skipped)
    return documents


def _show_skipped(skipped: list[str]) -> None:
    if skipped:
        st.expander(f"Left out: {len(skipped):,}").dataframe({"Place and reason": skipped}, hide_index=True)


def seed_files() -> list[tuple[str, str]]:
    uploads = st.file_uploader(
        "Seeds from files: a table of label and term, a list for each label, or patterns", accept_multiple_files=True
    )
    if not uploads:
        return []
    label = st.text_input("Their label, if the files name none", placeholder="The file's name").strip()
    try:
        seeds = visitors_cache().get(_seeds_of, _files(uploads), label or None)
    except InputError as error:
        notice("error", str(error))
        return []
    _show_skipped(seeds.skipped)
    return list(seeds)


def _files(uploads: Sequence[UploadedFile]) -> list[File]:
    return [File(upload.name, upload.getvalue()) for upload in uploads]


def _seeds_of(files: list[File], label: str | None) -> Seeds:
    return read_seeds(*files, label=label)


def _read(files: list[File], columns: list[str], split: Split) -> Reading:
    with st.spinner("Reading …"):
        return visitors_cache().get(_documents_of, files, columns, split, kept=2)


def _documents_of(files: list[File], columns: list[str], split: Split) -> Reading:
    return read_documents(*files, text_column=columns, split=split)


def _tokens(documents: list[Document]) -> Corpus:
    with st.spinner("Counting words …"):
        return visitors_cache().get(words_of, documents, "en")


def typed_terms(text: str) -> list[str]:
    """A term a line, or a single line of terms with commas or semicolons between. `2,4-D` is one term."""
    lines = text.strip().splitlines()
    terms = re.split(r";|,(?!\d)|(?<!\d),", lines[0]) if len(lines) == 1 else [line.rstrip(",; ") for line in lines]
    return [term.strip() for term in terms if term.strip()]


def seed_inputs() -> list[tuple[str, str]]:
    seeds: list[tuple[str, str]] = []
    examples = [("Drug", "aspirin\nholy basil"), ("Condition", "nausea\nchest pain")]
    boxes = st.session_state.setdefault("label_boxes", len(examples))
    for number in range(boxes):
        if number % 2 == 0:
            columns = st.columns(2)
        name, terms = examples[number] if number < len(examples) else ("", "")
        with columns[number % 2]:
            label = st.text_input(f"Label {number + 1}", placeholder=name and f"such as {name}")
            typed = typed_terms(st.text_area(f"Seeds of label {number + 1}, one a line", placeholder=terms, height=170))
            if typed and not label.strip():
                notice("warning", f"Name this label, or it will be called Label {number + 1}.")
            seeds += [(label.strip() or f"Label {number + 1}", term) for term in typed]
    st.button("Add a label", icon=":material/add:", on_click=st.session_state.update, kwargs={"label_boxes": boxes + 1})
    with st.expander("Terms that belong to no label, or seeds from a file"):
        seeds += [(NO_LABEL, term) for term in typed_terms(st.text_area("Terms that belong to no label, one a line"))]
        seeds += seed_files()
    return seeds


def _show_hits(corpus: Corpus, seeds: list[tuple[str, str]], every: int) -> int:
    """Draw each seed's hits, and return those of the seeds that have a label."""
    keyed, warnings = settle_seeds(seeds, corpus.language)
    if not keyed:
        notice("info", "As you add seeds, this shows how often each occurs and which near spellings the text has.")
        return 0
    hits = seed_hits(corpus, keyed)
    rows = [(h.label or "(none)", h.term, h.hits, ", ".join(f"{near} ({n})" for near, n in h.near)) for h in hits]
    st.dataframe(pd.DataFrame(rows, columns=["Label", "Seed", "Hits", "Near spellings"]), hide_index=True)
    if every > 1:
        st.caption(f"Counted in one document of every {every}, so a rare seed may show no hits.")
    missing = [hit.warning for hit in hits if not hit.hits and every == 1]
    notice("warning", *warnings[:5], *(missing if len(missing) <= 5 else [f"{len(missing):,} seeds never occur."]))
    return sum(hit.hits for hit in hits if hit.label != NO_LABEL)

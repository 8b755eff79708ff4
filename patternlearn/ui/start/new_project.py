"""The form that makes a project from a user's own files."""

from pathlib import Path, PurePath

import pandas as pd
import streamlit as st

from patternlearn import Document, Project
from patternlearn.api.patterns import NO_LABEL, Corpus, seed_hits, settle_seeds, words_of
from patternlearn.api.projects import BLANK_PREFIX, ENGLISH, pipeline_for
from patternlearn.ui.common.markup import notice
from patternlearn.ui.common.navigation import create_once
from patternlearn.ui.common.session import shelf, visitors_cache
from patternlearn.ui.start.seed_step import seed_inputs
from patternlearn.ui.start.text_step import TEXT_FORMATS, text_step

_CHECKED_CHARACTERS = 4_000_000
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
_PIPELINES[""] = "Another"
_PRESETS = {"default": "Default: the best that we can do", "paper": "Paper: Gupta & Manning as published"}


def new_project_form() -> None:
    uploads = st.file_uploader(f"**1. Text** as {TEXT_FORMATS}", accept_multiple_files=True)
    if not uploads:
        return
    # The rest is drawn even if a file is wrong, so that no seeds are lost.
    with st.container():
        documents = text_step(uploads)
    st.markdown("**2. Seeds**: name each label, and give a few terms that you know belong to it.")
    if is_annotated := any(document.spans for document in documents):
        st.caption("This text is annotated, so you may also leave the seeds out, and learn from its spans next.")
    left, right = st.columns(2, gap="medium")
    with left:
        seeds = seed_inputs()
    with right:
        if not documents:
            return
        every = sum(len(document.text) for document in documents) // _CHECKED_CHARACTERS + 1
        hits = _show_hits(_tokens(documents[::every]), seeds, every)
    st.markdown("**3. Create**")
    with st.container(horizontal=True, vertical_alignment="bottom"):
        stem = PurePath(uploads[0].name).stem
        title = st.text_input("Project name", stem, key=f"title {stem}", persist_state="session")
        preset = st.selectbox("Preset", list(_PRESETS), format_func=_PRESETS.__getitem__)
        pipeline = _language_menu(documents) or _other_pipeline()
        create = st.button("Create project", type="primary", icon=":material/play_arrow:")
    if create and not (hits or (seeds and every > 1)) and (seeds or not is_annotated):
        notice("error", "No seed with a label occurs in the text yet. Type a few terms that do.")
    elif create and not pipeline:
        notice("error", "Type the language's code, such as sv.")
    elif create:

        def make() -> Path:
            return Project.create(shelf().free_path(title), documents, seeds, settings=preset, pipeline=pipeline).folder

        models = "two small models (36 MB)" if pipeline == ENGLISH else "a model of 130 MB or more"
        with st.spinner(f"Saving the project. The first time, this also downloads {models}."):
            create_once(title, create=make)


def _language_menu(documents: list[Document]) -> str:
    likely = visitors_cache().get(pipeline_for, [document.text for document in documents])
    names = {likely: f"{likely.removeprefix(BLANK_PREFIX)}, without tags"} | _PIPELINES
    return st.selectbox("Language", names, format_func=names.__getitem__)


def _other_pipeline() -> str:
    about = "A language's code, such as sv, or the name of an installed spaCy pipeline, such as sv_core_news_sm."
    typed = st.text_input("Code or pipeline", help=about).strip()
    return f"{BLANK_PREFIX}{typed.lower()}" if typed.isalpha() else typed


def _tokens(documents: list[Document]) -> Corpus:
    with st.spinner("Counting words …"):
        return visitors_cache().get(words_of, documents, "en")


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

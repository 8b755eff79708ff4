"""Seeds as they are typed or uploaded."""

import re

import streamlit as st

from patternlearn import InputError, read_seeds
from patternlearn.api.files import File, Seeds
from patternlearn.api.patterns import NO_LABEL
from patternlearn.ui.common.markup import notice
from patternlearn.ui.common.session import show_error, visitors_cache
from patternlearn.ui.start.text_step import files_of, show_skipped


def seed_files() -> list[tuple[str, str]]:
    uploads = st.file_uploader(
        "Seeds from files: a table of label and term, a list for each label, or patterns", accept_multiple_files=True
    )
    if not uploads:
        return []
    label = st.text_input("Their label, if the files name none", placeholder="The file's name").strip()
    try:
        seeds = visitors_cache().get(_seeds_of, files_of(uploads), label or None)
    except InputError as error:
        show_error(error)
        return []
    show_skipped(seeds.skipped)
    return list(seeds)


def _seeds_of(files: list[File], label: str | None) -> Seeds:
    return read_seeds(*files, label=label)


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
            label = st.text_input(
                f"Label {number + 1}",
                placeholder=name and f"such as {name}",
                key=f"label {number}",
                persist_state="session",
            )
            title = f"Seeds of label {number + 1}, one a line"
            typed = typed_terms(st.text_area(title, placeholder=terms, height=170, key=title, persist_state="session"))
            if typed and not label.strip():
                notice("warning", f"Name this label, or it will be called Label {number + 1}.")
            seeds += [(label.strip() or f"Label {number + 1}", term) for term in typed]
    st.button("Add a label", icon=":material/add:", on_click=st.session_state.update, kwargs={"label_boxes": boxes + 1})
    with st.expander("Terms that belong to no label, or seeds from a file"):
        others = st.text_area("Terms that belong to no label, one a line", key="no label", persist_state="session")
        seeds += [(NO_LABEL, term) for term in typed_terms(others)]
        seeds += seed_files()
    return seeds

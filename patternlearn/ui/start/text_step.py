"""Reading uploaded text, with a preview and the choices that it needs."""

from collections.abc import Sequence
from typing import NamedTuple

import streamlit as st
from streamlit.runtime.uploaded_file_manager import UploadedFile

from patternlearn import Document, InputError, read_documents
from patternlearn.api.files import File, Reading, Split, TextColumnError, sheet_titles
from patternlearn.ui.common.markup import notice
from patternlearn.ui.common.session import show_error, visitors_cache

TEXT_FORMATS = "TXT, CSV, XLSX, JSON, Parquet, DOCX, PDF, ZIP, or the export of an annotation tool"
_PREVIEWED, _PREVIEWED_CHARACTERS = 100, 300
_PREVIEW_HEIGHT, _HEADER_HEIGHT, _ROW_HEIGHT = 178, 38, 35
_SPLITS: dict[Split, str] = {"file": "the file", "paragraph": "a paragraph", "line": "a line"}
_TABLES = (".csv", ".tsv", ".xlsx", ".xlsm")
_AUTOMATIC = "Found automatically"


class _Choices(NamedTuple):
    text_column: Sequence[str] = ()
    split: Split = "file"
    sheet: str | None = None
    header_row: int | None = None


def text_step(uploads: Sequence[UploadedFile]) -> list[Document]:
    """The documents. If there are none, it has said why."""
    files = files_of(uploads)
    try:
        with st.container(horizontal=True):
            choices = _text_choices(files, _table_choices(files))
        reading = _read(files, choices)
    except TextColumnError as error:
        notice("info", f"{error.problem} Choose the text's column above.")
        return []
    except InputError as error:
        show_error(error)
        return []
    _show_preview(reading.documents)
    show_skipped(reading.skipped)
    return reading.documents


def _table_choices(files: list[File]) -> _Choices:
    if not any(file.suffix in _TABLES for file in files):
        return _Choices()
    titles = visitors_cache().get(_sheet_titles, files)
    sheet = st.selectbox("Sheet", titles, None, placeholder=_AUTOMATIC, width=220) if len(titles) > 1 else None
    header_row = st.number_input("Header row", 1, value=None, placeholder=_AUTOMATIC, width=220)
    return _Choices(sheet=sheet, header_row=header_row)


def _sheet_titles(files: list[File]) -> list[str]:
    return list(dict.fromkeys(title for file in files for title in sheet_titles(file)))


def _text_choices(files: list[File], choices: _Choices) -> _Choices:
    try:
        reading = _read(files, choices)
        columns, placeholder = reading.columns, _AUTOMATIC
        if reading.is_plain:
            split = st.radio("A document is", list(_SPLITS), format_func=_SPLITS.__getitem__, horizontal=True)
            return choices._replace(split=split)
    except TextColumnError as error:
        columns, placeholder = error.columns, "Choose one or more"
    if len(columns) <= 1:
        return choices
    about = "The texts of several columns are joined."
    chosen = st.multiselect("Text column", columns, placeholder=placeholder, help=about, width=480)
    return choices._replace(text_column=tuple(chosen))


def _show_preview(documents: list[Document]) -> None:
    characters = sum(len(document.text) for document in documents)
    st.caption(f"{len(documents):,} {'document' if len(documents) == 1 else 'documents'}, {characters:,} characters")
    rows = [{"Id": str(shown.id), "Text": shown.text[:_PREVIEWED_CHARACTERS]} for shown in documents[:_PREVIEWED]]
    height = min(_PREVIEW_HEIGHT, _HEADER_HEIGHT + _ROW_HEIGHT * len(rows))
    st.dataframe(rows, height=height, column_config={"Id": {"width": 90}, "Text": {"width": 1000}})


def show_skipped(skipped: list[str]) -> None:
    if skipped:
        st.expander(f"Left out or in doubt: {len(skipped):,}").dataframe({"Place and reason": skipped}, hide_index=True)


def files_of(uploads: Sequence[UploadedFile]) -> list[File]:
    return [File(upload.name, upload.getvalue()) for upload in uploads]


def _read(files: list[File], choices: _Choices) -> Reading:
    with st.spinner("Reading …"):
        return visitors_cache().get(_documents_of, files, choices, kept=2)


def _documents_of(files: list[File], choices: _Choices) -> Reading:
    return read_documents(*files, **choices._asdict())

"""Any supported file to documents."""

import re
from contextlib import suppress
from pathlib import PurePath
from typing import Literal

from patternlearn.corpus.annotated import looks_like_conll, looks_like_pubtator, read_conll, read_pubtator
from patternlearn.corpus.documents import Document, Reading
from patternlearn.corpus.files import File, Source, open_file
from patternlearn.corpus.records import json_lines, read_records, table_records
from patternlearn.corpus.seeds import Seed, read_seeds
from patternlearn.errors import InputError

Split = Literal["file", "paragraph", "line"]

_BREAKS = {"paragraph": r"(?:\r\n|\r(?!\n)|\n)(?:[ \t]*(?:\r\n?|\n))+", "line": r"\r\n?|\n"}


def read_documents(*sources: Source, text_column: str | None = None, split: Split = "file") -> Reading:
    """Read TXT, CSV, TSV, JSONL, CoNLL and PubTator files. `split` says what a document is in plain text."""
    reading = Reading()
    for source in sources:
        file = open_file(source)
        # Numbered documents need their file's name only when there are several files.
        part = _read(file, text_column, split, f"{PurePath(file.name).name}:" if len(sources) > 1 else "")
        if not any(document.text.strip() for document in part.documents):
            raise InputError(f"{file.name} holds no text. Check that it has rows below its header.")
        reading.documents += part.documents
        reading.skipped += part.skipped
    return reading


def _read(file: File, text_column: str | None, split: Split, prefix: str) -> Reading:
    if file.suffix in (".csv", ".tsv"):
        return read_records(file.name, table_records(file, text_column), text_column, prefix)
    if file.suffix in (".jsonl", ".ndjson", ".json"):
        return read_records(file.name, list(json_lines(file)), text_column, prefix)
    text = file.text()
    if looks_like_pubtator(text):
        return read_pubtator(file.name, text)
    if file.suffix in (".conll", ".iob", ".bio") or looks_like_conll(text):
        return read_conll(file.name, text, prefix)
    if text_column:
        return read_records(file.name, table_records(file, text_column), text_column, prefix)
    if split == "file":
        return Reading([Document(PurePath(file.name).name, text)])
    pieces = filter(str.strip, re.split(_BREAKS[split], text))
    return Reading([Document(f"{prefix}{number}", piece) for number, piece in enumerate(pieces, 1)])


def read_gold(source: Source) -> list[Document] | list[Seed]:
    """Annotated documents, or a list of terms with their labels."""
    file = open_file(source)
    with suppress(InputError):
        if documents := [document for document in read_documents(file).documents if document.spans is not None]:
            return documents
    try:
        return read_seeds(file)
    except InputError as error:
        raise InputError(f"{file.name} holds no gold spans, and is no list of terms either. {error}") from None

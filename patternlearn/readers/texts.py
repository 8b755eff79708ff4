"""Any supported file, folder or archive to documents."""

import re
from codecs import BOM_UTF8
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path, PurePath
from typing import Any, Literal

from patternlearn.corpus.documents import Document, Reading
from patternlearn.errors import InputError
from patternlearn.progress import Progress, counted, silent
from patternlearn.readers import workbooks
from patternlearn.readers.archives import Member, members
from patternlearn.readers.binary import parquet_rows, read_docbin
from patternlearn.readers.brat import read_brat
from patternlearn.readers.conll import looks_like_conll, looks_like_conllu, read_conll, read_conllu
from patternlearn.readers.files import File, NoTextError, Source
from patternlearn.readers.links import all_or_none_linked
from patternlearn.readers.offsets import cut_words
from patternlearn.readers.pdf import pdf_text, unwrapped
from patternlearn.readers.pubtator import looks_like_pubtator, read_pubtator
from patternlearn.readers.records import TEXT_NAMES, json_lines, json_records, read_records, table_records, wordiness
from patternlearn.readers.seeds import Seed, read_seeds
from patternlearn.readers.tables import Table, read_table, table_from_rows
from patternlearn.readers.word import docx_text

Split = Literal["file", "paragraph", "line"]
_BREAKS = {"paragraph": r"(?:\r\n|\r(?!\n)|\n)(?:[ \t]*(?:\r\n?|\n))+", "line": r"\r\n?|\n"}
_PART_BYTES = 4 << 20
_SAVE_AS = {
    **dict.fromkeys((".doc", ".rtf", ".odt"), "DOCX"),
    **dict.fromkeys((".xls", ".ods"), "XLSX"),
    **dict.fromkeys((".7z", ".rar"), "ZIP"),
    **dict.fromkeys((".xmi", ".xml"), "CoNLL if it is annotated, and otherwise as plain text"),
}
_QUOTED_CHARACTERS = 60


def read_documents(
    *sources: Source,
    text_column: str | Sequence[str] | None = None,
    split: Split = "file",
    sheet: str | None = None,
    header_row: int | None = None,
    progress: Progress = silent,
) -> Reading:
    """Read files, folders and archives.

    `split` says what a document is in plain text, DOCX and PDF. A table's `text_column`, `sheet` and `header_row`
    (counted from 1) are found unless they are given.
    """
    reading = Reading()
    found = [member for source in _with_brat_texts(sources) for member in members(source, reading.skipped)]
    columns = [text_column] if isinstance(text_column, str) else list(text_column or ())
    notes = _pair_brat_files(found)
    reader = _Reader(columns, split, sheet, header_row, reading.skipped)
    texts = [member for member in found if member.file.suffix != ".ann"]
    from_brat: list[int] = []
    for member in counted(texts, "Reading", len(texts), progress if len(texts) > 1 else silent):
        known = len(reading.skipped)
        try:
            # Numbered documents need their file's name only when there are several files.
            part = reader.read(member, notes.get(member.file.name), f"{member.path}:" if len(texts) > 1 else "")
            if not any(document.text.strip() for document in part.documents):
                raise _no_text(member.file, [*reading.skipped[known:], *part.skipped])
        except NoTextError as error:
            if len(texts) == 1 or (not member.is_inside and member.file.content.strip()):
                raise
            reading.skipped.append(str(error).rpartition(". ")[0])
            continue
        if member.file.name in notes:
            from_brat.append(len(reading.documents))
        reading.extend(part)
        reading.skipped += cut_words(member.file.name, part.documents)
    all_or_none_linked(reading.documents, from_brat)
    if not reading.documents:
        named = ", ".join(source.name if isinstance(source, File) else str(source) for source in sources)
        raise NoTextError(f"There is no text in {named}. Choose files with some text in them.")
    return reading


def _no_text(file: File, left_out: list[str]) -> NoTextError:
    advice = f"Left out: {left_out[0]}." if left_out else "Check that it has rows below its header."
    return NoTextError(f"{file.name} holds no text. {advice}")


def read_in_parts(
    *paths: Path, text_column: Sequence[str] | None = None, progress: Progress = silent, **options: Any
) -> Iterator[Reading]:
    """As `read_documents`, but in parts if all the files are JSONL. Then they may be of any size."""
    if not all(map(_is_jsonl, paths)) or sum(path.stat().st_size for path in paths) < _PART_BYTES:
        yield read_documents(*paths, text_column=text_column, progress=progress, **options)
        return
    for path in paths:
        columns, line, number = list(text_column or ()), 1, 1
        with path.open("rb") as file:
            while part := file.readlines(_PART_BYTES):
                progress("Reading", file.tell(), path.stat().st_size)
                records = (
                    list(json_lines(File(str(path), content), line)) if (content := b"".join(part)).strip() else []
                )
                reading = read_records(str(path), records, columns, f"{path.name}:" * (len(paths) > 1), number)
                columns, line, number = reading.text_columns or columns, line + len(part), number + len(records)
                yield reading


def _is_jsonl(path: Path) -> bool:
    """In an encoding whose lines can be cut as bytes."""
    with suppress(OSError), path.open("rb") as file:
        start = file.read(_PART_BYTES).removeprefix(BOM_UTF8).lstrip()
        return (
            path.suffix.lower() in (".jsonl", ".ndjson")
            and start.startswith(b'{"')
            and b"}" in start.partition(b"\n")[0]
        )
    return False


def _with_brat_texts(sources: Sequence[Source]) -> Iterator[Source]:
    """An .ann file on disk brings the text beside it along."""
    paths = {Path(source) for source in sources if not isinstance(source, File)}
    for source in sources:
        yield source
        if not isinstance(source, File) and Path(source).suffix == ".ann":
            text = Path(source).with_suffix(".txt")
            yield from [text] if text.is_file() and text not in paths else []


def _pair_brat_files(found: Sequence[Member]) -> dict[str, File]:
    """For each annotated text's name, its annotations: from the same folder, or else the only ones of that name."""
    texts: defaultdict[str, list[str]] = defaultdict(list)
    for file in (member.file for member in found if member.file.suffix == ".txt"):
        texts[file.stem].append(file.name)
    pairs: dict[str, File] = {}
    for notes in (member.file for member in found if member.file.suffix == ".ann"):
        names = [name for name in texts[notes.stem] if PurePath(name).parent == PurePath(notes.name).parent]
        if len(names := names or texts[notes.stem]) != 1:
            raise InputError(f"{notes.name} needs its text. Put {notes.stem}.txt beside it, and give both.")
        if pairs.setdefault(names[0], notes) is not notes:
            raise InputError(
                f"Both {pairs[names[0]].name} and {notes.name} annotate {names[0]}. Give only one folder of them."
            )
    return pairs


@dataclass
class _Reader:
    columns: list[str]
    split: Split
    sheet: str | None
    header_row: int | None
    skipped: list[str] = field(default_factory=list)

    def read(self, member: Member, notes: File | None, prefix: str) -> Reading:
        file, allowance = member.file, member.allowance
        match file.suffix:
            case ".txt" if notes:
                return Reading([read_brat(member.path.removesuffix(".txt"), file.text(), notes, self.skipped)])
            case ".csv" | ".tsv":
                return self._table(file, prefix)
            case ".jsonl" | ".ndjson" | ".json":
                return read_records(file.name, json_records(file), self.columns, prefix)
            case suffix if suffix in workbooks.SUFFIXES:
                return self._workbook(member, prefix)
            case ".parquet":
                rows = [(f"row {number}", row) for number, row in enumerate(parquet_rows(file, allowance), 1)]
                return read_records(file.name, rows, self.columns, prefix)
            case ".docx":
                return self._plain(member, docx_text(file, allowance), prefix)
            case ".pdf":
                text = pdf_text(file, allowance, self.skipped)
                return self._plain(member, text if self.split == "line" else unwrapped(text), prefix)
            case ".spacy":
                return read_docbin(file, allowance, prefix)
            case suffix if suffix in _SAVE_AS:
                raise NoTextError(f"{file.name} is in a format that is not read. Save it as {_SAVE_AS[suffix]}.")
        text = file.text()
        if looks_like_pubtator(text):
            return read_pubtator(file.name, text)
        if file.suffix == ".conllu" or looks_like_conllu(text):
            return read_conllu(file, prefix)
        if file.suffix in (".conll", ".iob", ".iob2", ".bio") or looks_like_conll(text):
            return read_conll(file.name, text, prefix)
        return self._table(file, prefix) if self.columns and not member.is_inside else self._plain(member, text, prefix)

    def _table(self, file: File, prefix: str) -> Reading:
        return self._rows(file.name, read_table(file, self.columns or TEXT_NAMES, self.header_row), "line", prefix)

    def _rows(self, name: str, table: Table, unit: str, prefix: str) -> Reading:
        reading = read_records(name, table_records(table, unit), self.columns, prefix)
        for number, cells in table.above:
            quoted = " ".join(" ".join(cells).split())[:_QUOTED_CHARACTERS]
            reading.skipped.append(f"{name}, {unit} {number}: {quoted!r} stands above the header")
        return reading

    def _workbook(self, member: Member, prefix: str) -> Reading:
        file, names = member.file, self.columns or TEXT_NAMES
        found = workbooks.sheets(file, member.allowance, self.skipped)
        if self.sheet is not None:
            if self.sheet not in found:
                raise InputError(f"{file.name} has no sheet {self.sheet!r} with cells. It has: {', '.join(found)}.")
            found = {self.sheet: found[self.sheet]}
        tables = {title: table_from_rows(file.name, rows, names, self.header_row) for title, rows in found.items()}
        used, reading = _sheets_of_text(tables, self.columns), Reading()
        reading.skipped += [
            f"{file.name}, sheet {title}: it is not like the sheet {used[0]}" for title in tables if title not in used
        ]
        for title in used:
            name, own = (f"{file.name}, sheet {title}", f"{prefix}{title}:") if len(used) > 1 else (file.name, prefix)
            reading.extend(self._rows(name, tables[title], "row", own))
        return reading

    def _plain(self, member: Member, text: str, prefix: str) -> Reading:
        if self.split == "file":
            return Reading([Document(member.path, text)], is_plain=True)
        pieces = filter(str.strip, re.split(_BREAKS[self.split], text))
        documents = [Document(f"{prefix}{n}", piece, is_numbered=not prefix) for n, piece in enumerate(pieces, 1)]
        return Reading(documents, is_plain=True)


def _sheets_of_text(tables: dict[str, Table], asked: list[str]) -> list[str]:
    """Those that have a text column by name. But a vague name such as `comment` does not displace the wordiest."""

    def with_column(*names: str) -> list[str]:
        return [title for title, table in tables.items() if table.find(*names) is not None]

    def words(title: str) -> tuple[int, bool]:
        columns = zip(*(cells for _, cells in tables[title].rows), strict=True)
        return sum(map(wordiness, columns)), title in named

    named = with_column(*asked or TEXT_NAMES)
    if with_column(*asked or ["text"]):
        return named
    wordiest = max(tables, key=words, default="")
    if wordiest in named:
        return named
    return [title for title, table in tables.items() if table.header == tables[wordiest].header]


def read_gold(source: Source) -> list[Document] | list[Seed]:
    """Annotated documents, or a list of terms with their labels."""
    with suppress(InputError):
        if documents := [document for document in read_documents(source).documents if document.spans is not None]:
            return documents
    try:
        return read_seeds(source)
    except InputError as error:
        raise InputError(f"The gold holds no spans, and is no list of terms either. {error}") from None

"""Formats that a library reads for us: XLSX, Parquet, DOCX, PDF and spaCy's DocBin."""

import io
import logging
import re
import warnings
import zlib
from collections.abc import Iterator
from datetime import datetime, time
from typing import Any

from patternlearn.corpus.documents import Document, GoldSpan, Reading
from patternlearn.errors import InputError
from patternlearn.readers.archives import Allowance
from patternlearn.readers.files import File, NoTextError, parsing, storable
from patternlearn.readers.tables import Row

MAX_COLUMNS = 1000
_BYTES_A_CELL = 8
_PIECE = 1 << 20


def sheets(file: File, allowance: Allowance) -> dict[str, list[Row]]:
    """Each sheet that holds anything, with its cells as the spreadsheet shows them."""
    import openpyxl

    found = {}
    with parsing(file, "XLSX"), warnings.catch_warnings(action="ignore"):
        allowance.spend_on_zip(file)
        for sheet in openpyxl.load_workbook(io.BytesIO(file.content), read_only=True, data_only=True).worksheets:
            # Many programs state a wrong size.
            sheet.reset_dimensions()
            rows = []
            for number, cells in enumerate(sheet.iter_rows(), 1):
                allowance.spend(len(cells) + 1)
                if any(cell.value is not None for cell in cells[MAX_COLUMNS:]):
                    raise InputError(f"{file.name}, row {number} has more than {MAX_COLUMNS} columns. Delete some.")
                texts = [_shown(cell) for cell in cells[:MAX_COLUMNS]]
                # One stored string can stand in any number of cells.
                allowance.spend(sum(map(len, texts)) // 2)
                if any(map(str.strip, texts)):
                    rows.append((number, texts))
            if rows:
                found[sheet.title] = rows
    return found


def _shown(cell: Any) -> str:
    from openpyxl.utils.escape import unescape

    value = cell.value
    if isinstance(value, str):
        return unescape(value)
    if isinstance(value, datetime) and value.time() == time():
        return str(value.date())
    if isinstance(value, int | float) and not isinstance(value, bool) and value % 1 == 0:
        return str(int(value)).zfill(len(cell.number_format) if re.fullmatch("0+", cell.number_format) else 0)
    return "" if value is None else str(value).upper() if isinstance(value, bool) else str(value)


def parquet_rows(file: File, allowance: Allowance) -> Iterator[dict[str, Any]]:
    import pyarrow.parquet

    with parsing(file, "Parquet"):
        table = pyarrow.parquet.ParquetFile(io.BytesIO(file.content))
        about = table.metadata
        groups = [about.row_group(number) for number in range(about.num_row_groups)]
        values = sum(group.column(number).num_values for group in groups for number in range(about.num_columns))
        allowance.spend(max(values * _BYTES_A_CELL, sum(group.total_byte_size for group in groups)))
        # In small batches, since a dictionary lets one long text stand in every row.
        for batch in table.iter_batches(batch_size=64):
            allowance.spend(batch.nbytes // 2)
            # pandas stores an empty cell as NaN, which JSON cannot hold.
            yield from (
                {name: cell if cell == cell else None for name, cell in row.items()} for row in batch.to_pylist()
            )


def docx_text(file: File, allowance: Allowance) -> str:
    """The body's paragraphs, those in tables too, with tracked changes as if accepted."""
    import docx

    runs = "./w:r | ./*[not(self::w:del or self::w:moveFrom)]/w:r | ./w:sdt/w:sdtContent/w:r"
    with parsing(file, "DOCX"):
        allowance.spend_on_zip(file)
        body = docx.Document(io.BytesIO(file.content)).element.body
        # A text box is stored twice, the second time for older programs.
        paragraphs = body.xpath(".//w:p[not(ancestor::*[local-name() = 'Fallback'])]")
        texts = ["".join(run.text for run in paragraph.xpath(runs)) for paragraph in paragraphs]
    if not (text := "\n\n".join(filter(str.strip, texts))):
        raise NoTextError(f"{file.name} is empty. Choose a file with some text in it.")
    return text


def pdf_text(file: File, allowance: Allowance, skipped: list[str]) -> str:
    import pypdf

    logging.getLogger("pypdf").setLevel(logging.ERROR)
    pages = []
    with parsing(file, "PDF"):
        for page in pypdf.PdfReader(io.BytesIO(file.content)).pages:
            allowance.spend(len(contents.get_data()) if (contents := page.get_contents()) is not None else 0)
            pages.append(page.extract_text().replace("\0", "").strip())
    if not any(pages):
        raise NoTextError(f"{file.name} has no text layer. Run text recognition (OCR) on it first.")
    skipped += [f"{file.name}, page {number}: no text layer" for number, text in enumerate(pages, 1) if not text]
    return storable("\n".join(filter(None, pages)))


def read_docbin(file: File, allowance: Allowance, prefix: str) -> Reading:
    from spacy.tokens import DocBin
    from spacy.vocab import Vocab

    reading = Reading()
    with parsing(file, "a spaCy DocBin"):
        stream, rest = zlib.decompressobj(), file.content
        while rest and not stream.eof:
            allowance.spend(len(stream.decompress(rest, _PIECE)))
            rest = stream.unconsumed_tail
        for number, doc in enumerate(DocBin(store_user_data=True).from_bytes(file.content).get_docs(Vocab()), 1):
            spans = tuple(GoldSpan(entity.start_char, entity.end_char, entity.label_) for entity in doc.ents)
            columns = {name: value for name, value in doc.user_data.items() if isinstance(name, str)}
            given = columns.pop("id", None)
            identifier = given if isinstance(given, str | int) else f"{prefix}{number}"
            gold = spans if doc.has_annotation("ENT_IOB") else None
            reading.documents.append(Document(identifier, doc.text, gold, columns, given is None and not prefix))
            if len(doc.spans.get("sc", ())) and not spans:
                reading.skipped.append(f"{file.name}, document {number}: its span groups; only `ents` are read")
    return reading

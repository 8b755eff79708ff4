"""Formats that programs write for each other: Parquet, and spaCy's DocBin."""

import io
import zlib
from collections.abc import Iterator
from typing import Any

from patternlearn.corpus.documents import Document, GoldSpan, Reading
from patternlearn.readers.archives import Allowance
from patternlearn.readers.files import File, parsing

_BYTES_A_CELL = 8
_PIECE = 1 << 20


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

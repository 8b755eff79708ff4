"""Results as CSV and JSONL."""

import csv
import io
import json
from collections.abc import Iterable, Mapping, Sequence
from typing import TYPE_CHECKING

from patternlearn.corpus.documents import Document
from patternlearn.extraction.found import Span

if TYPE_CHECKING:
    import pandas as pd

_FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")


def inert(cell: object) -> object:
    """Put an apostrophe before text that a spreadsheet would run as a formula."""
    return f"'{cell}" if isinstance(cell, str) and cell.startswith(_FORMULA_STARTS) else cell


def to_csv(header: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    out = io.StringIO()
    writer = csv.writer(out)
    writer.writerow(map(inert, header))
    writer.writerows(map(inert, row) for row in rows)
    return out.getvalue()


def table_csv(frame: "pd.DataFrame") -> str:
    return to_csv(list(frame.columns), frame.astype(object).fillna("").itertuples(index=False))


def json_line(record: Mapping[str, object]) -> str:
    # ASCII only: readers that split lines at U+2028 would otherwise cut a record in two.
    return json.dumps(record) + "\n"


def spans_line(document: Document, spans: Sequence[Span]) -> str:
    return json_line({"id": document.id, "text": document.text, "spans": [span._asdict() for span in spans]})


def spans_csv(results: Iterable[tuple[Document, Sequence[Span]]]) -> str:
    rows = (
        (
            document.id,
            span.start,
            span.end,
            document.text[span.start : span.end],
            span.label,
            span.rule,
            span.confidence,
        )
        for document, spans in results
        for span in spans
    )
    return to_csv(["id", "start", "end", "text", "label", "rule", "confidence"], rows)

"""Links as a table with a row for each record."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from statistics import fmean
from typing import NamedTuple

from patternlearn.export.joining import Column, Layout, Record, kinds_in, records_in
from patternlearn.export.tables import unclashed
from patternlearn.extraction.found import Extracted, Span
from patternlearn.language.roles import BUILT_IN_ROLES


class LinkTable(NamedTuple):
    header: list[str]
    rows: list[list[object]]
    """Users' text is as they wrote it. `save_csv` makes it safe for a spreadsheet."""


class _SpanColumn(NamedTuple):
    column: Column
    shows_term: bool

    @property
    def name(self) -> str:
        label, via = self.column
        name = f"{label} ({via})" if via else label
        return f"{name} term" if self.shows_term else name

    def cell(self, record: Record, text: str) -> str:
        if (span := record.spans.get(self.column)) is None:
            return ""
        return span.term if self.shows_term else _on_one_line(text[span.start : span.end])


def link_table(results: Iterable[Extracted], flags: Sequence[str] = BUILT_IN_ROLES) -> LinkTable:
    """The roles named in `flags` make no rows. Each is a column that says whether a span of the row has it."""
    linked, of_documents = _linked_documents(results, flags)
    layout = Layout({kind for found in linked for kind in kinds_in(found)})
    records = [records_in(_without(flags, found), layout) for found in linked]
    columns = list(_span_columns([record for own in records for record in own]))
    rows: list[list[object]] = []
    for found, own in zip(linked, records, strict=True):
        document = found.document
        flagged = [{link.ends[0] for link in found.links if link.relation == flag} for flag in flags]
        for record in own:
            places = [(span.start, span.end) for span in record.spans.values()]
            row = [
                document.id,
                *(column.cell(record, document.text) for column in columns),
                " | ".join(sorted({link.relation for link in record.links})),
                min(link.confidence for link in record.links),
                *(not with_flag.isdisjoint(places) for with_flag in flagged),
                _sentence(document.text, list(record.spans.values())),
                *map(document.columns.get, of_documents),
            ]
            rows.append(row)
    return LinkTable(_header(columns, flags, of_documents), rows)


def _linked_documents(results: Iterable[Extracted], flags: Sequence[str]) -> tuple[list[Extracted], list[str]]:
    """Those that give rows, and the columns of all."""
    linked = []
    names: dict[str, object] = {}
    for found in results:
        names |= found.document.columns
        if any(link.relation not in flags for link in found.links):
            linked.append(found)
    return linked, [name for name in names if name != "layers"]


def _without(flags: Sequence[str], found: Extracted) -> Extracted:
    return found._replace(links=[link for link in found.links if link.relation not in flags])


def _span_columns(records: Sequence[Record]) -> Iterator[_SpanColumn]:
    """In the order in which the text usually has them: quantity, unit, food."""
    places: defaultdict[Column, list[float]] = defaultdict(list)
    for record in records:
        in_order = sorted(record.spans, key=lambda column: record.spans[column].start)
        for place, column in enumerate(in_order, 1):
            places[column].append(place / (len(in_order) + 1))
    with_terms = {column for record in records for column, span in record.spans.items() if span.term}
    for column in sorted(places, key=lambda column: (fmean(places[column]), column)):
        yield _SpanColumn(column, shows_term=False)
        if column in with_terms:
            yield _SpanColumn(column, shows_term=True)


def _header(columns: Sequence[_SpanColumn], flags: Sequence[str], of_documents: Sequence[str]) -> list[str]:
    header, after_spans = ["id"], ["relations", "confidence", *flags, "sentence"]
    for column in columns:
        header += unclashed([column.name], header + after_spans, "span_").values()
    header += after_spans
    return [*header, *unclashed(of_documents, header, "file_").values()]


def _sentence(text: str, spans: Sequence[Span]) -> str:
    start, end = min(span.sentence[0] for span in spans), max(span.sentence[1] for span in spans)
    return _on_one_line(text[start:end])


def _on_one_line(text: str) -> str:
    return " ".join(text.split())

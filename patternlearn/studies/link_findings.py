"""What the links say: which term is linked to which, and to which value of a column of the file."""

from collections.abc import Iterator, Mapping
from functools import cached_property

import pandas as pd

from patternlearn.export.link_table import link_table
from patternlearn.extraction.found import Extracted, Span
from patternlearn.language.roles import BUILT_IN_ROLES
from patternlearn.patterns.items import LinkExample

_COLUMNS = ["document", "sentence_start", "sentence_end", "ends", "relation", "first", "second", "negated"]
_ENDS = ("first", "second")


def counted_term(span: Span, text: str) -> str:
    """In lower case. A spelling counts as its main term."""
    return " ".join((span.term or text[span.start : span.end]).lower().split())


class LinkFindings:
    def __init__(self, found: Mapping[int, Extracted], columns: Mapping[str, Mapping[str, list[int]]]) -> None:
        """`found` is by position, and `columns` has the positions of the documents with each value."""
        rows = [row for position, extracted in found.items() for row in _rows(position, extracted)]
        self.table = pd.DataFrame(rows, columns=_COLUMNS).astype({"negated": bool})
        """A row for each link, with the terms at its ends. It is negated if either end is."""
        self._found = [_for_records(extracted) for extracted in found.values()]
        self._columns = columns

    def between_terms(self, relation: str) -> pd.DataFrame:
        """A row for each document and two terms that it links: `term` and `against`. For a role, that is its name."""
        links = self._of(relation)
        return _once_a_document(links.assign(term=links["first"], against=links["second"].fillna(relation)))

    def with_column(self, relation: str, column: str, end: int = 0) -> pd.DataFrame:
        """A row for each document and term at this end of a link, with the document's value as `against`."""
        links = self._of(relation)
        values = {position: value for value, positions in self._columns[column].items() for position in positions}
        pairs = links.assign(term=links[_ENDS[end]], against=links["document"].map(values))
        return _once_a_document(pairs.dropna(subset=["term", "against"]))

    @cached_property
    def records(self) -> pd.DataFrame:
        """A row for each record, in which links that share a span are joined."""
        header, rows = link_table(self._found)
        return pd.DataFrame(rows, columns=header)

    def _of(self, relation: str) -> pd.DataFrame:
        return self.table[self.table["relation"] == relation]


def link_examples(links: pd.DataFrame) -> list[LinkExample]:
    """Rows of links in their sentences. A negated one has the status negative."""
    rows = links[["document", "sentence_start", "sentence_end", "ends", "negated"]].itertuples(index=False)
    return [LinkExample._make((*place, "negative" if is_negated else "positive")) for *place, is_negated in rows]


def _rows(position: int, found: Extracted) -> Iterator[tuple[object, ...]]:
    spans = {(span.start, span.end): span for span in found.spans}
    for link in found.links:
        ends = [spans[end] for end in link.ends]
        first, *others = (counted_term(span, found.document.text) for span in ends)
        second, is_negated = next(iter(others), None), any(span.negated for span in ends)
        yield position, *ends[0].sentence, link.ends, link.relation, first, second, is_negated


def _for_records(found: Extracted) -> Extracted:
    """A document that gives no record need not keep its spans in memory."""
    has_records = any(link.relation not in BUILT_IN_ROLES for link in found.links)
    return found if has_records else Extracted(found.document, [], [])


def _once_a_document(pairs: pd.DataFrame) -> pd.DataFrame:
    """A pair is negated in a document only if all its links there are."""
    return pairs.sort_values("negated", kind="stable").drop_duplicates(["document", "term", "against"])

"""What was found: counts by term, and one label against another or against a column of the file."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import Literal

import pandas as pd

from patternlearn.corpus.documents import Document
from patternlearn.extraction.found import Span

MAX_COLUMN_VALUES = 50
Unit = Literal["document", "sentence"]
_UNITS = {"document": ["document"], "sentence": ["document", "sentence_start"]}
_COLUMNS = ["document", "sentence_start", "sentence_end", "start", "end", "label", "term", "negated"]


def column_values(documents: Sequence[Document]) -> dict[str, dict[str, list[int]]]:
    """For each of the file's columns that has few values, the positions of the documents with each."""
    groups: defaultdict[str, defaultdict[str, list[int]]] = defaultdict(lambda: defaultdict(list))
    for number, document in enumerate(documents):
        for column, value in document.columns.items():
            if isinstance(value, str | int | float) and len(groups[column]) <= MAX_COLUMN_VALUES:
                groups[column][str(value)[:80]].append(number)
    return {name: dict(sorted(values.items())) for name, values in groups.items() if len(values) <= MAX_COLUMN_VALUES}


class Findings:
    def __init__(self, results: Iterable[tuple[Document, Sequence[Span]]]) -> None:
        self.documents: list[Document] = []
        rows = []
        for number, (document, spans) in enumerate(results):
            self.documents.append(document)
            for span in spans:
                term = " ".join((span.term or document.text[span.start : span.end]).lower().split())
                rows.append((number, *span.sentence, span.start, span.end, span.label, term, span.negated))
        self.spans = pd.DataFrame(rows, columns=_COLUMNS).astype({"negated": bool})
        """A row for each span. Its term is in lower case, and a spelling counts as its main term."""
        self.columns = column_values(self.documents)

    def counts(self) -> pd.DataFrame:
        """For each term: the documents that affirm it, those that deny it, and its spans."""
        spans = self.spans
        table = spans.assign(
            documents=spans["document"].mask(spans["negated"]), negated_in=spans["document"].where(spans["negated"])
        )
        counted = table.groupby(["label", "term"]).agg(
            documents=("documents", "nunique"), negated_in=("negated_in", "nunique"), spans=("start", "size")
        )
        return counted.reset_index().sort_values("documents", ascending=False, kind="stable", ignore_index=True)

    def with_label(self, label: str, other: str, unit: Unit = "document") -> pd.DataFrame:
        """A row for each unit and two terms in it: `term` of the first label, and `against` of the other."""
        first, second = (self._mentions(name, unit) for name in (label, other))
        pairs = first.merge(second, on=_UNITS[unit], suffixes=("", "_other")).rename(columns={"term_other": "against"})
        pairs = pairs[pairs["term"] != pairs["against"]] if label == other else pairs
        return pairs.assign(negated=pairs["negated"] | pairs["negated_other"])

    def with_column(self, label: str, column: str) -> pd.DataFrame:
        """A row for each document and term in it, with the document's value as `against`."""
        values = [(number, value) for value, numbers in self.columns[column].items() for number in numbers]
        return self._mentions(label, "document").merge(pd.DataFrame(values, columns=["document", "against"]))

    def _mentions(self, label: str, unit: Unit) -> pd.DataFrame:
        """A term once for each unit, where it is negated only if all its spans there are."""
        spans = self.spans[self.spans["label"] == label].sort_values("negated", kind="stable")
        return spans.drop_duplicates([*_UNITS[unit], "term"])


def cross_table(pairs: pd.DataFrame) -> pd.DataFrame:
    """How many units affirm each pair, and in how many it is negated."""
    counted = pairs.groupby(["term", "against"])["negated"].agg(affirmed="size", negated="sum").reset_index()
    counted["affirmed"] -= counted["negated"]
    return counted.sort_values("affirmed", ascending=False, kind="stable", ignore_index=True)

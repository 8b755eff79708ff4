"""What was found: counts by term, and one label against another or against a column of the file."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from typing import Literal

import pandas as pd

from patternlearn.corpus.documents import Document
from patternlearn.extraction.found import Extracted
from patternlearn.extraction.spans import extract_links, item_spans
from patternlearn.language.tokenizer import term_key
from patternlearn.patterns.relations import Relation
from patternlearn.patterns.rules import AcceptedPattern
from patternlearn.progress import Progress, counted, silent
from patternlearn.snapshot import Snapshot
from patternlearn.studies.link_findings import LinkFindings, counted_term

MAX_COLUMN_VALUES = 50
Unit = Literal["document", "sentence"]
_UNITS = {"document": ["document"], "sentence": ["document", "sentence_start"]}
_COLUMNS = ["document", "sentence_start", "sentence_end", "start", "end", "label", "term", "negated", "is_in_lexicon"]


def column_values(documents: Mapping[int, Document]) -> dict[str, dict[str, list[int]]]:
    """For each of the file's columns that has few values, the positions of the documents with each."""
    groups: defaultdict[str, defaultdict[str, list[int]]] = defaultdict(lambda: defaultdict(list))
    for number, document in documents.items():
        for column, value in document.columns.items():
            if isinstance(value, str | int | float) and len(groups[column]) <= MAX_COLUMN_VALUES:
                groups[column][str(value)[:80]].append(number)
    return {name: dict(sorted(values.items())) for name, values in groups.items() if len(values) <= MAX_COLUMN_VALUES}


def column_groups(snapshot: Snapshot) -> dict[str, list[int]]:
    """The same by names such as `drug = aspirin`."""
    text = snapshot.text
    columns = text.cache.get(column_values, text.documents)
    return {f"{column} = {value}": positions for column in columns for value, positions in columns[column].items()}


def findings(
    snapshot: Snapshot, progress: Progress = silent, *, rules_only: bool = False, given_spans: bool = False
) -> "Findings":
    """The spans and links of the whole corpus. Every count and filter is made from these, as every export is."""
    return snapshot.derived(_findings, rules_only, given_spans, progress=progress)


def _findings(snapshot: Snapshot, rules_only: bool, given_spans: bool, *, progress: Progress) -> "Findings":
    snapshot.text.corpus(progress)
    documents = snapshot.text.documents
    results = extract_links(snapshot, rules_only=rules_only, given_spans=given_spans)
    return Findings(documents, counted(results, "Extracting", len(documents), progress))


def documents_with(
    snapshot: Snapshot,
    wanted: Sequence[str] | AcceptedPattern | Relation,
    progress: Progress = silent,
    *,
    given_spans: bool = False,
) -> list[int]:
    if isinstance(wanted, AcceptedPattern):
        positions = snapshot.text.corpus().document_of(item_spans(snapshot, wanted.item).start)
        return sorted(set(positions.tolist()))
    found = findings(snapshot, progress, given_spans=given_spans)
    if isinstance(wanted, Relation):
        links = found.links.table
        return sorted(set(links.loc[links["relation"] == wanted.name, "document"]))
    return sorted(set(found.spans.loc[found.spans["label"].isin(wanted), "document"]))


def spans_by_term(snapshot: Snapshot, found: "Findings") -> Counter[str]:
    """By term key. A span counts for the spelling that it is or, if the lexicon lacks that, for its main term."""
    terms, language = snapshot.rules.terms, snapshot.text.language
    keys = {term.text.lower(): key for key, term in terms.items()}
    counts: Counter[str] = Counter()
    spans = found.spans[found.spans["is_in_lexicon"]]
    for position, start, end, main in spans[["document", "start", "end", "term"]].itertuples(index=False):
        key = term_key(found.documents[position].text[start:end], language)
        counts[key if key in terms else keys[main]] += 1
    return counts


class Findings:
    def __init__(self, documents: Mapping[int, Document], found: Iterable[Extracted]) -> None:
        """`found` has the spans and links of each document."""
        self.documents = documents
        """By position."""
        rows, by_position = [], dict(zip(documents, found, strict=True))
        for position, (document, spans, _) in by_position.items():
            for span in spans:
                term = counted_term(span, document.text)
                rows.append(
                    (position, *span.sentence, span.start, span.end, span.label, term, span.negated, bool(span.term))
                )
        self.spans = pd.DataFrame(rows, columns=_COLUMNS).astype({"negated": bool, "is_in_lexicon": bool})
        """A row for each span. Its term is in lower case, and a spelling counts as its main term."""
        self.columns = column_values(documents)
        self.links = LinkFindings(by_position, self.columns)

    def counts(self) -> pd.DataFrame:
        """For each term: the documents that affirm it, those that deny it, and its spans."""
        spans = self.spans
        table = spans.assign(
            documents=spans["document"].mask(spans["negated"]), negated_in=spans["document"].where(spans["negated"])
        )
        totals = table.groupby(["label", "term"]).agg(
            documents=("documents", "nunique"), negated_in=("negated_in", "nunique"), spans=("start", "size")
        )
        return totals.reset_index().sort_values("documents", ascending=False, kind="stable", ignore_index=True)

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
    table = pairs.groupby(["term", "against"])["negated"].agg(affirmed="size", negated="sum").reset_index()
    table["affirmed"] -= table["negated"]
    return table.sort_values("affirmed", ascending=False, kind="stable", ignore_index=True)

"""Documents with their spans: as JSONL, CSV, CoNLL and DocBin."""

import json
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from patternlearn.corpus.documents import Document
from patternlearn.export.tables import json_line, save_csv, unclashed
from patternlearn.extraction.found import Extracted, Link, Span
from patternlearn.language.tokenizer import tokenize
from patternlearn.readers.conll import DOCUMENT_START

Results = Iterable[tuple[Document, Sequence[Span]]]
_CSV_COLUMNS = ("id", "start", "end", "text", "label", "rule", "confidence", "negated", "term", "sentence")


def spans_line(document: Document, spans: Sequence[Span], links: Sequence[Link] = ()) -> str:
    record = {"id": document.id, "text": document.text, "spans": [span._asdict() for span in spans]}
    record["links"] = [link._asdict() for link in links]
    names = unclashed(document.columns, record, "file_")
    return json_line(record | {names[name]: value for name, value in document.columns.items()})


def write_jsonl(path: Path, results: Iterable[Extracted]) -> None:
    with path.open("w", encoding="ascii", newline="") as out:
        out.writelines(spans_line(*result) for result in results)


def write_table(path: Path, results: Results, of_terms: Sequence[str], of_documents: Sequence[str]) -> None:
    """A row for each span, with these columns of its term and of its document."""
    header = [*_CSV_COLUMNS, *unclashed(of_terms, _CSV_COLUMNS, "term_").values()]
    header += unclashed(of_documents, header, "file_").values()
    header += unclashed(("value", "upper", "unit"), header, "span_").values()
    rows = (
        (
            *(document.id, span.start, span.end, document.text[span.start : span.end], *span[2:7]),
            " ".join(document.text[slice(*span.sentence)].split()),
            *map(span.columns.get, of_terms),
            *map(document.columns.get, of_documents),
            *(span.value, span.upper, span.unit),
        )
        for document, spans in results
        for span in spans
    )
    save_csv(path, header, rows)


def one_word(label: str) -> str:
    return "_".join(label.split())


def write_conll(path: Path, results: Results, language: str) -> None:
    with path.open("w", encoding="utf-8", newline="") as out:
        for document, spans in results:
            out.writelines(_conll_lines(document.text, spans, language))


def _conll_lines(text: str, spans: Sequence[Span], language: str) -> Iterator[str]:
    """IOB2, on our own tokens."""
    tokens, waiting = tokenize([text], language), list(reversed(spans))
    yield f"{DOCUMENT_START}\tO\n"
    for spelling, start, opens in zip(
        tokens.spelling.tolist(), tokens.start.tolist(), tokens.opens_sentence, strict=True
    ):
        while waiting and waiting[-1].end <= start:
            waiting.pop()
        span = waiting[-1] if waiting and waiting[-1].start <= start else None
        tag = f"{'B' if span.start == start else 'I'}-{one_word(span.label)}" if span else "O"
        yield "\n" * bool(opens and tag[0] != "I") + f"{tokens.spellings[spelling]}\t{tag}\n"
    yield "\n"


def write_docbin(path: Path, results: Results, language: str) -> None:
    import spacy
    from spacy.tokens import DocBin

    from patternlearn.export.component import Tokenizer

    docs, tokenizer = DocBin(store_user_data=True), Tokenizer(spacy.blank(language).vocab)
    for document, spans in results:
        doc = tokenizer(document.text)
        doc.set_ents([entity for span in spans if (entity := doc.char_span(span.start, span.end, span.label))])
        doc.user_data.update(json.loads(json_line({**document.columns, "id": document.id})))
        docs.add(doc)
    docs.to_disk(path)

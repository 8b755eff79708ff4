"""The annotated formats of shared tasks: CoNLL and PubTator."""

import re
from collections.abc import Iterator
from dataclasses import replace

from patternlearn.corpus.documents import Document, GoldSpan, Reading
from patternlearn.errors import InputError

_TAG = re.compile(r"O|[BILUES]-\S+")
_PUBTATOR_TEXT = re.compile(r"([^|\s]+)\|([ta])\|(.*)")
_DOCUMENT_START = "-DOCSTART-"

Sentence = list[tuple[str, str]]


def _lines(text: str) -> list[str]:
    return re.split(r"\r\n?|\n", text)


def looks_like_pubtator(text: str) -> bool:
    return _PUBTATOR_TEXT.match(text.lstrip()) is not None


def looks_like_conll(text: str) -> bool:
    rows = [line.split() for line in _lines(text[:20_000])[:-1] if line.strip() and not line.startswith("# ")]
    return len(rows) > 1 and sum(len(row) > 1 and bool(_TAG.fullmatch(row[-1])) for row in rows) >= 0.9 * len(rows)


def read_pubtator(name: str, text: str) -> Reading:
    reading = Reading()
    documents = reading.documents
    for number, line in enumerate(_lines(text), 1):
        cells = line.split("\t")
        if part := _PUBTATOR_TEXT.fullmatch(line):
            if part[2] == "a" and documents and documents[-1].id == part[1]:
                documents[-1] = replace(documents[-1], text=f"{documents[-1].text} {part[3]}")
            else:
                documents.append(Document(part[1], part[3], ()))
        elif documents and len(cells) >= 5 and cells[1].isdecimal() and cells[2].isdecimal():
            span = GoldSpan(int(cells[1][:12]), int(cells[2][:12]), cells[4].strip())
            found = documents[-1].text[span.start : span.end]
            # The published files write a quotation mark inside a mention as a space.
            if found and found.replace('"', " ") == cells[3].replace('"', " "):
                documents[-1] = replace(documents[-1], spans=(*(documents[-1].spans or ()), span))
            else:
                reading.skipped.append(f"{name}, line {number}: the offsets of {cells[3]!r} point at {found[:80]!r}")
        elif line.strip() and len(cells) < 4:
            reading.skipped.append(f"{name}, line {number}: not a title, an abstract, a mention or a relation")
    return reading


def read_conll(name: str, text: str, prefix: str) -> Reading:
    """A document for each -DOCSTART- or, without those, for each sentence. Sentences stand one a line."""
    groups: list[list[Sentence]] = [[]]
    has_documents = _DOCUMENT_START in text
    for sentence in _sentences(name, text):
        if sentence is None or not has_documents:
            groups.append([])
        if sentence:
            groups[-1].append(sentence)
    return Reading([joined(f"{prefix}{number}", group) for number, group in enumerate(filter(None, groups), 1)])


def _sentences(name: str, text: str) -> Iterator[Sentence | None]:
    """Each sentence, and None where a document starts."""
    sentence: Sentence = []
    for number, line in enumerate([*_lines(text), ""], 1):
        cells = re.split(r"[ \t]+", line.strip(" \t"))
        if not line.strip() or cells[0] == _DOCUMENT_START:
            yield sentence
            sentence = []
            if cells[0] == _DOCUMENT_START:
                yield None
        elif len(cells) > 1 and _TAG.fullmatch(cells[-1]):
            sentence.append((cells[0], cells[-1]))
        elif not line.startswith("#"):
            raise InputError(
                f"{name}, line {number} does not end in a tag such as O or B-Drug. Write a word and its tag a line."
            )


def joined(identifier: str, sentences: list[Sentence]) -> Document:
    """One document from words with IOB1, IOB2 or BILOU tags."""
    spans: list[GoldSpan] = []
    offset = 0
    for sentence in sentences:
        open_label = None
        for word, tag in sentence:
            role, _, label = tag.partition("-")
            if label:
                start = spans.pop().start if role in "ILE" and label == open_label else offset
                spans.append(GoldSpan(start, offset + len(word), label))
            open_label = label if role in "BI" else None
            offset += len(word) + 1
    text = "\n".join(" ".join(word for word, _ in sentence) for sentence in sentences)
    return Document(identifier, text, tuple(spans))

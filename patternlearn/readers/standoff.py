"""Annotations that point into a text by offsets: PubTator and brat."""

import re
from dataclasses import replace
from itertools import pairwise

from patternlearn.corpus.documents import Document, GoldSpan, Reading
from patternlearn.readers.files import File, NoTextError, lines

_PUBTATOR_TEXT = re.compile(r"([^|\s]+)\|([ta])\|(.*)")
_BRAT_SPAN = re.compile(r"T\S*\t(\S+) (\d{1,12} \d{1,12}(?:;\d{1,12} \d{1,12})*)\t?(.*)")


def looks_like_pubtator(text: str) -> bool:
    return _PUBTATOR_TEXT.match(text.lstrip()) is not None


def read_pubtator(name: str, text: str) -> Reading:
    reading = Reading()
    documents = reading.documents
    for number, line in enumerate(lines(text), 1):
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


def brat_spans(notes: File, text: str, skipped: list[str]) -> tuple[GoldSpan, ...]:
    """The text-bound annotations. Relations, events, attributes and notes are no spans."""
    try:
        given = lines(notes.text())
    except NoTextError:
        if notes.content.strip(b" \t\r\n\0\xef\xbb\xbf\xfe\xff"):
            raise
        return ()
    spans = []
    for number, line in enumerate(given, 1):
        place = f"{notes.name}, line {number}"
        if not (found := _BRAT_SPAN.fullmatch(line)):
            if line.strip() and line[0] not in "REAMN#*":
                skipped.append(f"{place}: not an annotation")
            continue
        pieces = [[int(offset) for offset in piece.split()] for piece in found[2].split(";")]
        start, end = pieces[0][0], pieces[-1][1]
        # brat has to write a span that runs over a line break in pieces.
        if not all(re.fullmatch(r"\s*[\r\n]\s*", text[a[1] : b[0]]) for a, b in pairwise(pieces)):
            skipped.append(f"{place}: {found[3]!r} is discontinuous")
        elif start >= end or end > len(text) or text[start:end].split() != found[3].split():
            skipped.append(f"{place}: the offsets of {found[3]!r} point at {text[start:end][:80]!r}")
        else:
            spans.append(GoldSpan(start, end, found[1]))
    return tuple(spans)

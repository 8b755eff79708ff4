"""PubTator: titles and abstracts, with mentions that point into them by offsets."""

import re
from dataclasses import replace

from patternlearn.corpus.documents import Document, GoldSpan, Reading
from patternlearn.readers.files import lines

_PUBTATOR_TEXT = re.compile(r"([^|\s]+)\|([ta])\|(.*)")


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

"""The text layer of a PDF."""

import io
import logging
import statistics
from itertools import pairwise

from patternlearn.readers.archives import Allowance
from patternlearn.readers.files import File, NoTextError, parsing, storable

_FULL_LINE_SHARE = 0.8
"""Of the usual line's length. A shorter line is a heading, or the end of a paragraph."""
_FULL_LINE_WORDS = 4


def pdf_text(file: File, allowance: Allowance, skipped: list[str]) -> str:
    import pypdf

    logging.getLogger("pypdf").setLevel(logging.ERROR)
    pages = []
    with parsing(file, "PDF"):
        for page in pypdf.PdfReader(io.BytesIO(file.content)).pages:
            allowance.spend(len(contents.get_data()) if (contents := page.get_contents()) is not None else 0)
            pages.append(page.extract_text().replace("\0", "").strip())
    if not any(pages):
        raise NoTextError(f"{file.name} has no text layer. Run text recognition (OCR) on it first.")
    skipped += [f"{file.name}, page {number}: no text layer" for number, text in enumerate(pages, 1) if not text]
    return storable("\n".join(filter(None, pages)))


def unwrapped(text: str) -> str:
    """With a space for each line break that is only there because the line was full."""
    lines = text.split("\n")
    full = _FULL_LINE_SHARE * statistics.median(len(line) for line in lines if line.strip())
    pieces = [lines[0]]
    for line, following in pairwise(lines):
        is_full = len(line) >= full and len(line.split()) >= _FULL_LINE_WORDS
        is_open = not line.rstrip().endswith((".", "!", "?", ":", "-"))
        pieces += [" " if is_full and is_open and following.strip() else "\n", following]
    return "".join(pieces)

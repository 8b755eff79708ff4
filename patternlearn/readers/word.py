"""Word's DOCX files."""

import io
from collections.abc import Iterator
from string import ascii_letters
from typing import Any

from patternlearn.readers.archives import Allowance
from patternlearn.readers.files import File, NoTextError, parsing

_W = "{http://schemas.openxmlformats.org/wordprocessingml/2006/main}"
_FALLBACK = "{http://schemas.openxmlformats.org/markup-compatibility/2006}Fallback"
"""A text box is stored twice, the second time for older programs."""
_UNSEEN = (f"{_W}del", f"{_W}moveFrom", _FALLBACK)
_NOTES = ("/footnotes", "/endnotes")
_SPACING = {f"{_W}tab": "\t", f"{_W}ptab": "\t", f"{_W}br": "\n", f"{_W}cr": "\n", f"{_W}noBreakHyphen": "-"}

_SYMBOL_OFFSET = 0xF000
"""Word stores a character of a symbol font so far above its code in that font."""
_SYMBOL_FONT = str.maketrans(
    ascii_letters + "\xa2\xa3\xac\xad\xae\xaf\xb0\xb1\xb3\xb4\xb7\xb9\xbb\xd2\xd4\xe2\xe4",
    "αβχδεφγηιϕκλμνοπθρστυϖωξψζΑΒΧΔΕΦΓΗΙϑΚΛΜΝΟΠΘΡΣΤΥςΩΞΨΖ" + "′≤←↑→↓°±≥×•≠≈®™®™",
)


def docx_text(file: File, allowance: Allowance) -> str:
    """The body's paragraphs, those in tables too, and then the notes. Tracked changes count as accepted."""
    import docx
    from docx.oxml.parser import parse_xml

    with parsing(file, "DOCX"):
        allowance.spend_on_zip(file)
        document = docx.Document(io.BytesIO(file.content))
        related = document.part.rels.values()
        notes = [parse_xml(link.target_part.blob) for end in _NOTES for link in related if link.reltype.endswith(end)]
        texts = [text for part in (document.element.body, *notes) for text in _paragraphs(part)]
    if not (text := "\n\n".join(filter(str.strip, texts))):
        raise NoTextError(f"{file.name} is empty. Choose a file with some text in it.")
    return text


def _paragraphs(part: Any) -> Iterator[str]:
    for paragraph in part.iter(f"{_W}p"):
        # A run inside a text box belongs to that box's own paragraph.
        own = (run for run in paragraph.iter(f"{_W}r") if next(run.iterancestors(f"{_W}p")) is paragraph)
        yield "".join(_run_text(run) for run in own if next(run.iterancestors(*_UNSEEN), None) is None)


def _run_text(run: Any) -> str:
    fonts = run.find(f"{_W}rPr/{_W}rFonts")
    font = "" if fonts is None else fonts.get(f"{_W}ascii")
    pieces = []
    for child in run:
        if child.tag == f"{_W}t":
            pieces.append(_as_shown(child.text or "", font))
        elif child.tag == f"{_W}sym":
            pieces.append(_as_shown(chr(int(child.get(f"{_W}char", "20"), 16)), child.get(f"{_W}font")))
        else:
            pieces.append(_SPACING.get(child.tag, ""))
    return "".join(pieces)


def _as_shown(text: str, font: str | None) -> str:
    """The font Symbol draws `a` as `α`."""
    if font != "Symbol":
        return text
    codes = (code - _SYMBOL_OFFSET if code > _SYMBOL_OFFSET else code for code in map(ord, text))
    return "".join(map(chr, codes)).translate(_SYMBOL_FONT)

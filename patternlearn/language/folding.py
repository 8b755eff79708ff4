"""The form in which words are compared."""

import re
import unicodedata
from html import unescape

ENTITY = re.compile(r"&(?:amp;)*(#\d{1,7}|#[xX][0-9a-fA-F]{1,6}|[a-zA-Z][a-zA-Z0-9]{1,30});")
"""HTML's way to write a character. Scraped text is often escaped twice, as in `&amp;#39;`."""

_PLAIN_MARKS = str.maketrans(
    dict.fromkeys("’‘´ʼ′", "'") | dict.fromkeys("“”„", '"') | dict.fromkeys("‐‑‒–—−", "-") | {"\xad": ""}
)


def fold_case(word: str) -> str:
    """`ß` becomes `ss`. Turkish has a dotted and a dotless i, and the capital I may be either, so all are one."""
    return word.casefold().replace("i\N{COMBINING DOT ABOVE}", "i").replace("ı", "i")


def plain_spelling(spelling: str) -> str:
    """Without entities, ligatures, soft hyphens and typographic marks."""
    return unicodedata.normalize("NFKC", unescaped(spelling).translate(_PLAIN_MARKS)).replace(" ", "") or spelling


def unescaped(text: str) -> str:
    return ENTITY.sub(character_of, text) if "&" in text else text


def character_of(entity: re.Match[str]) -> str:
    """The entity itself, if HTML knows no such character."""
    character = unescape(f"&{entity[1]};")
    return character if len(character) == 1 else entity[0]

"""Runs of tokens that belong together: addresses, markup, names with marks in them, and words that a line end broke."""

from collections.abc import Iterator
from enum import IntFlag, auto

import regex

from patternlearn import tuning
from patternlearn.language.words import zipf


class Tie(IntFlag):
    """How a token hangs together with the one before it."""

    WELDED = auto()
    """No span begins or ends between the two."""
    SAME_WORD = auto()
    """They may be parts of one word, as in `ibu-` and `profen` over a line end."""
    MARKUP = auto()
    """It is part of an address or an HTML tag, and so is never proposed."""
    STYLE = auto()
    """It is part of a tag such as `<b>`, which a term may run over."""


_STYLE_TAGS = "a|b|i|u|em|strong|span|sub|sup|mark|font|small|code"
_OTHER_TAGS = "br|hr|p|div|img|li|ul|ol|h[1-6]|table|tbody|thead|tr|td|th|blockquote|pre|html|head|body|title|script"
_ATTRIBUTES = r"""(?:\s+[\w:-]+=(?:"[^"<>]*"|'[^'<>]*'|[^\s"'<>]+))*+\s*/?"""
_DOMAIN_ENDINGS = r"com|org|net|edu|gov|info|io|co\.uk"
_DOMAIN = rf"(?<![\w.-])(?:[\w-]++\.){{1,8}}(?:{_DOMAIN_ENDINGS})\b"
_BREAK = r"[-‐\xad][ \t]*\r?\n[ \t]*|[\u200b\u2060\ufeff]+"
_UNIT = regex.compile(
    rf"""
      (?P<style> </?(?i:{_STYLE_TAGS}){_ATTRIBUTES}> )
    | (?P<markup> </?(?i:{_OTHER_TAGS}){_ATTRIBUTES}>
        | (?:\b(?i:https?://|ftp://|www\.) | {_DOMAIN}/) [!#-;=?-~\p{{Latin}}]*(?<![.,;:!?')\]])
        | (?<![\w.+-])[\w.+-]++@[\w-]++(?:\.[\w-]++)++ )
    | (?P<name> {_DOMAIN}
        | \b\p{{L}}(?:\+\+|\#(?!\w))                            # C++ and C#, but not pain++
        | (?:\b\w++|(?<![^\s(]))\.NET\b | (?<![^\s(])\.[Nn]et\b | \b\w++\.js\b
        | °[CF]\b
        | \b(?:\p{{Lu}}{{1,3}}&\p{{Lu}}{{1,3}} | \p{{L}}&\p{{L}})\b )   # AT&T, R&D
    | (?P<broken> \b\p{{L}}++(?:(?:{_BREAK})\p{{L}}++)++ )
    """,
    regex.VERBOSE,
)
_SIGN_OF_A_UNIT = regex.compile(
    rf"[@#°]|<[/a-zA-Z]|&\w|\+\+|://|\.(?:(?<=[wW]{{3}}\.)|(?i:{_DOMAIN_ENDINGS}|js)\b)|{_BREAK}"
)
"""Most texts have none, and this is far quicker to search for."""


def units(text: str, language: str) -> Iterator[tuple[int, int, Tie]]:
    """Each unit's start and end, and what ties its tokens."""
    for unit in _UNIT.finditer(text) if _SIGN_OF_A_UNIT.search(text) else ():
        match unit.lastgroup:
            case "style":
                yield *unit.span(), Tie.WELDED | Tie.MARKUP | Tie.STYLE
            case "markup":
                yield *unit.span(), Tie.WELDED | Tie.MARKUP
            case "name":
                yield *unit.span(), Tie.WELDED
            # `head-` and `ache` are one word for certain, while `cocaine-` and `induced` may well be two.
            case _ if zipf(regex.sub(_BREAK, "", unit[0]), language) >= tuning.BROKEN_WORD_ZIPF:
                yield *unit.span(), Tie.SAME_WORD | Tie.WELDED
            case _:
                yield *unit.span(), Tie.SAME_WORD

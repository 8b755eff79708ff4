"""The one tokenizer: for corpora, terms, patterns and new text.

It cuts at every hyphen, slash and full stop, so that a term can end inside `cocaine-induced` or `vitamin D.`
"""

import unicodedata
from collections.abc import Sequence
from enum import IntEnum
from functools import lru_cache
from itertools import takewhile
from typing import NamedTuple

import numpy as np
import regex

from patternlearn.arrays import Bools, Ints, encode, ints
from patternlearn.language.words import ABBREVIATIONS, stop_words

MAX_SENTENCE_TOKENS = 250

_TOKEN = regex.compile(
    r"""(
      (?:\p{L}\.){2,}(?!\w)                     # U.S.
    | \d+(?:[.,]\d+)+
    | \d+(?=(?i:mg|mcg|ml|kg|g|iu)\b)           # 10mg
    | [\p{Han}\p{Hiragana}]                     # written without spaces
    | [\p{L}\p{N}][\p{L}\p{N}\p{M}\xad]*(?!(?<=[nN])['’´][tT]\b)
    | [nN]['’´][tT]\b
    | ['’´](?i:s|m|d|ll|re|ve)(?![\p{L}\p{N}])
    | (?![\s\p{Cf}\p{Cc}])\X
    )""",
    regex.VERBOSE,
)
_PLAIN_MARKS = str.maketrans(
    dict.fromkeys("’‘´ʼ′", "'") | dict.fromkeys("“”„", '"') | dict.fromkeys("‐‑‒–—−", "-") | {"\xad": ""}
)


class Gap(IntEnum):
    """What stands before a token."""

    NONE = 0
    SPACE = 1
    LINE = 2
    PARAGRAPH = 3


class Tokens(NamedTuple):
    spellings: list[str]
    spelling: Ints
    """Each token's index into `spellings`."""
    start: Ints
    gap: Ints
    opens_sentence: Bools
    document_bounds: Ints


@lru_cache(maxsize=1 << 18)
def normal_word(spelling: str, language: str) -> str:
    """The form in which words are compared: lower case with plain marks. `US` and `WHO` stay apart from stop words."""
    plain = unicodedata.normalize("NFKC", spelling.translate(_PLAIN_MARKS)).replace(" ", "") or spelling
    lower = plain.lower()
    is_acronym = len(plain) > 1 and plain.isalpha() and plain.isupper() and lower in stop_words(language)
    return plain if is_acronym else lower


def term_key(text: str, language: str) -> str:
    """A term's identity: its normal words, a space apart."""
    return " ".join([normal_word(spelling, language) for spelling in _TOKEN.findall(text)])


def token_offsets(text: str, start: int = 0, end: int | None = None) -> list[tuple[int, int]]:
    """The tokens that begin in a stretch of a text."""
    # From the white space before it, so that a word is not cut in two.
    first = max(text.rfind(" ", 0, start + 1), text.rfind("\n", 0, start + 1), 0)
    places = takewhile(
        lambda place: end is None or place[0] < end, (token.span() for token in _TOKEN.finditer(text, first))
    )
    return [place for place in places if place[0] >= start]


def tokenize(texts: Sequence[str], language: str) -> Tokens:
    words: list[str] = []
    gaps: list[str] = []
    starts = [ints()]
    for text in texts:
        pieces = _TOKEN.split(text)
        words += pieces[1::2]
        gaps += pieces[:-1:2]
        starts.append(np.cumsum(ints(map(len, pieces)))[:-1:2])
    bounds = np.cumsum([len(offsets) for offsets in starts])
    spellings, spelling = encode(words)
    gap_texts, gap_text = encode(gaps)
    gap = ints(map(_gap_kind, gap_texts)).astype(np.int8)[gap_text]
    gap[bounds[bounds < len(gap)]] = Gap.PARAGRAPH
    opens = _sentence_starts(list(spellings), spelling, gap, language)
    return Tokens(list(spellings), spelling, np.concatenate(starts).astype(np.int32), gap, opens, bounds)


def _gap_kind(gap: str) -> Gap:
    line_breaks = len(f"{gap}.".splitlines()) - 1
    return Gap(min(Gap.SPACE + line_breaks, Gap.PARAGRAPH)) if gap else Gap.NONE


def _sentence_starts(spellings: list[str], spelling: Ints, gap: Ints, language: str) -> Bools:
    def where(flags: list[bool]) -> Bools:
        return np.array(flags, bool)[spelling]

    def before(flags: Bools) -> Bools:
        return np.roll(flags, 1)

    stops = stop_words(language)
    word = where([text[0].isalnum() for text in spellings])
    lower = where([text[0].islower() for text in spellings])
    capital = where([text[0].isupper() for text in spellings])
    initial = where([len(text) == 1 and text.isupper() for text in spellings])
    abbreviation = where([text.lower() in ABBREVIATIONS for text in spellings])
    stop = where([text.lower() in stops for text in spellings])
    bracket = where([text in "\"'“”‘’()[]" for text in spellings])
    full_stop = where([text == "." for text in spellings])
    glued = gap == Gap.NONE

    # `J. Smith` goes on, while `vitamin D. It` does not.
    shortened = full_stop & glued & (before(abbreviation) | before(initial) & ~np.roll(stop, -1))
    ends = (full_stop & ~shortened) | where([text in "!?…。！？" for text in spellings])
    ends |= before(ends) & bracket & glued
    opener = bracket & ~glued & np.roll(glued & word, -1)
    opens: Bools = before(ends) & (capital | opener | word & ~glued)
    # A line that goes on in lower case was only wrapped.
    opens |= (gap == Gap.PARAGRAPH) | (gap == Gap.LINE) & ~lower
    position = np.arange(len(opens))
    opens |= (position - np.maximum.accumulate(position * opens)) % MAX_SENTENCE_TOKENS == 0
    return opens

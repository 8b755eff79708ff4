"""The one tokenizer: for corpora, terms, patterns and new text.

It cuts at every hyphen, slash and full stop, so that a term can end inside `cocaine-induced` or `vitamin D.`
"""

from collections.abc import Sequence
from enum import IntEnum
from functools import lru_cache
from typing import NamedTuple

import numpy as np
import regex

from patternlearn.arrays import Bools, Ints, encode, ints
from patternlearn.language.folding import ENTITY, character_of, fold_case, plain_spelling, unescaped
from patternlearn.language.units import Tie, units
from patternlearn.language.words import ABBREVIATIONS, stop_words

MAX_SENTENCE_TOKENS = 250

_LONGEST_WORD = 1000
_SPACE = regex.compile(r"\s")
_TOKEN = regex.compile(
    r"""(
      (?:\p{L}\.){2,}(?!\w)                     # U.S.
    | \d+(?:[.,]\d+)+
    | \d+(?=(?i:mg|mcg|ml|kg|g|iu)\b)           # 10mg
    | [\p{Han}\p{Hiragana}]\p{M}*               # written without spaces
    | \p{Katakana}[\p{Katakana}\p{M}ーｰﾞﾟ]*
    | [\p{L}\p{N}][[\p{L}\p{N}\p{M}\xad]--[\p{Han}\p{Hiragana}\p{Katakana}⁰¹²³⁴-⁹]]*(?!(?<=[nN])['’´][tT]\b)
      (?:(?<!\p{L}{3})[⁰¹²³⁴-⁹]+)?              # cm², but not a footnote's mark after a longer word
    | [nN]['’´][tT]\b
    | ['’´](?i:s|m|d|ll|re|ve)(?![\p{L}\p{N}])
    | (?![\s\p{Cf}\p{Cc}])\X
    )""",
    regex.VERBOSE | regex.VERSION1,
)


class Gap(IntEnum):
    """What stands before a token."""

    NONE = 0
    SPACE = 1
    LINE = 2
    PARAGRAPH = 3


class Tokens(NamedTuple):
    spellings: list[str]
    """As they stand in the text."""
    spelling: Ints
    """Each token's index into `spellings`."""
    start: Ints
    gap: Ints
    ties: Ints
    """Each token's `Tie` flags."""
    opens_sentence: Bools
    document_bounds: Ints


@lru_cache(maxsize=1 << 18)
def normal_word(spelling: str, language: str) -> str:
    """The form in which words are compared: lower case with plain marks. `US` and `WHO` stay apart from stop words."""
    plain = plain_spelling(spelling)
    lower = fold_case(plain)
    is_acronym = len(plain) > 1 and plain.isalpha() and plain.isupper() and lower in stop_words(language)
    return plain if is_acronym else lower


def term_key(text: str, language: str) -> str:
    """A term's identity: its normal words, a space apart."""
    return " ".join([normal_word(spelling, language) for spelling in _TOKEN.findall(unescaped(text))])


def reads_as_one_token(word: str, language: str) -> bool:
    """False for a word such as `½`, which a pattern or a term would read as several."""
    return word.isalnum() or " " not in term_key(word, language)


def token_offsets(text: str, start: int = 0, end: int | None = None) -> list[tuple[int, int]]:
    """The tokens that begin in a stretch of a text."""
    end = len(text) if end is None else end
    # From and to white space, so that no word is cut in two.
    first = max(text.rfind(" ", 0, start + 1), text.rfind("\n", 0, start + 1), 0)
    beyond = _SPACE.search(text, end, end + _LONGEST_WORD)
    cut = _cut(text[first : beyond.start() if beyond else end + _LONGEST_WORD])
    places = (
        (first + offset, first + offset + len(word)) for offset, word in zip(cut.start.tolist(), cut.words, strict=True)
    )
    return [place for place in places if start <= place[0] < end]


class _Cut(NamedTuple):
    """One text's tokens."""

    words: list[str]
    gaps: list[str]
    start: Ints
    plain_text: str
    """With a character for each entity."""
    plain_start: Ints


def _cut(text: str) -> _Cut:
    plain = unescaped(text)
    pieces = _TOKEN.split(plain)
    edges = np.cumsum(ints(map(len, pieces)))[:-1]
    if plain == text:
        return _Cut(pieces[1::2], pieces[:-1:2], edges[::2], plain, edges[::2])
    given = _offsets_as_given(text, edges).tolist()
    words = [text[start:end] for start, end in zip(given[::2], given[1::2], strict=True)]
    return _Cut(words, pieces[:-1:2], ints(given[::2]), plain, edges[::2])


def _offsets_as_given(text: str, plain_offsets: Ints) -> Ints:
    entities = list(ENTITY.finditer(text))
    saved = np.cumsum([len(entity[0]) - len(character_of(entity)) for entity in entities])
    plain_ends = ints(entity.end() for entity in entities) - saved
    return np.asarray(plain_offsets + np.append(0, saved)[np.searchsorted(plain_ends, plain_offsets, "right")])


def tokenize(texts: Sequence[str], language: str) -> Tokens:
    words: list[str] = []
    gaps: list[str] = []
    starts, tied = [ints()], []
    for cut in map(_cut, texts):
        for *edges, tie in units(cut.plain_text, language):
            tied.append((*(len(words) + np.searchsorted(cut.plain_start, edges)), tie))
        words += cut.words
        gaps += cut.gaps
        starts.append(cut.start)
    bounds = np.cumsum([len(offsets) for offsets in starts])
    spellings, spelling = encode(words)
    gap_texts, gap_text = encode(gaps)
    gap = ints(map(_gap_kind, gap_texts)).astype(np.int8)[gap_text]
    gap[bounds[bounds < len(gap)]] = Gap.PARAGRAPH
    ties = np.zeros(len(words), np.int8)
    for first, beyond, tie in tied:
        ties[first:beyond] = tie
        # Nothing ties a unit's first token to the one before.
        ties[first : first + 1] = tie & (Tie.MARKUP | Tie.STYLE)
    opens = _sentence_starts(list(map(unescaped, spellings)), spelling, gap, ties, language)
    return Tokens(list(spellings), spelling, np.concatenate(starts).astype(np.int32), gap, ties, opens, bounds)


def _gap_kind(gap: str) -> Gap:
    line_breaks = len(f"{gap}.".splitlines()) - 1
    return Gap(min(Gap.SPACE + line_breaks, Gap.PARAGRAPH)) if gap else Gap.NONE


def _sentence_starts(spellings: list[str], spelling: Ints, gap: Ints, ties: Ints, language: str) -> Bools:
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
    stop = where([fold_case(text) in stops for text in spellings])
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
    opens &= (ties & (Tie.WELDED | Tie.SAME_WORD) == 0) | (gap == Gap.PARAGRAPH)
    position = np.arange(len(opens))
    opens |= (position - np.maximum.accumulate(position * opens)) % MAX_SENTENCE_TOKENS == 0
    return opens

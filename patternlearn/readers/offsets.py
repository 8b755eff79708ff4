"""Spans that are given by offsets, however their maker counted characters."""

import json
from collections.abc import Iterable, Iterator, Sequence
from typing import Any, NamedTuple

from pydantic import TypeAdapter

from patternlearn.corpus.documents import Document, GoldSpan
from patternlearn.language.tokenizer import token_offsets
from patternlearn.readers.links import NamedSpans, SpanName

_OFFSETS = TypeAdapter(tuple[int, int, str])
_LAST_NARROW_CHARACTER = "\uffff"
_QUOTED_CHARACTERS = 80


class BrowsersSpans(list[Any]):
    """Spans from a tool that runs in a browser, where an emoji may count as two characters and a CRLF as one."""


class _Entry(NamedTuple):
    span: GoldSpan
    quoted: str | None
    """The span's text, if the entry gives it."""


class ReadSpans(NamedTuple):
    spans: tuple[GoldSpan, ...]
    by_offsets: NamedSpans
    """By the offsets that the file gave, so that a link's ends follow their spans however those were counted."""


def read_spans(given: list[Any], text: str, place: str, skipped: list[str]) -> ReadSpans:
    entries = list(map(_entry, given))
    is_browsers = isinstance(given, BrowsersSpans)
    is_uncertain = is_browsers or any(entry.quoted is not None for entry in entries)
    countings: list[Sequence[int]] = _countings(text) if is_uncertain else [range(len(text) + 1)]
    unquoted = [entry.span for entry in entries if entry.quoted is None]
    likeliest = _likeliest(countings, unquoted, text, place, skipped) if is_browsers else countings[-1]
    spans = []
    by_offsets: dict[SpanName, GoldSpan | None] = {}
    for source, (span, quoted) in zip(given, entries, strict=True):
        tried = [likeliest] if quoted is None else countings
        placed = [found for counting in tried if (found := _placed(span, counting))]
        fitting = [found for found in placed if quoted is None or _quotes(text[found.start : found.end], quoted)]
        by_offsets.setdefault(span[:2], None)
        if fitting:
            spans.append(fitting[0])
            by_offsets[span[:2]] = fitting[0].trimmed(text)
        elif placed and quoted is not None:
            skipped.append(f"{place}: the offsets of {quoted[:_QUOTED_CHARACTERS]!r} do not point at it")
        else:
            shown = json.dumps(source, default=str)[:_QUOTED_CHARACTERS]
            skipped.append(f"{place}: span {shown} needs a label, and a start and end inside the text")
    # An end may leave out the white space that its span took along.
    for trimmed in filter(None, list(by_offsets.values())):
        by_offsets.setdefault(trimmed[:2], trimmed)
    return ReadSpans(tuple(dict.fromkeys(spans)), by_offsets)


def _entry(given: Any) -> _Entry:
    try:
        start, end, label = _OFFSETS.validate_python(_offsets(given))
    except (KeyError, IndexError, TypeError, ValueError):
        start, end, label = 0, 0, ""
    quoted = given.get("text") if isinstance(given, dict) else None
    return _Entry(GoldSpan(start, end, " ".join(label.split())), quoted if isinstance(quoted, str) else None)


def _offsets(entry: Any) -> object:
    if isinstance(entry, list):
        return entry[:3]
    start, end = (entry[name] if name in entry else entry[f"{name}_offset"] for name in ("start", "end"))
    return start, end, entry["label"] if "label" in entry else entry["labels"][0]


def _countings(text: str) -> list[Sequence[int]]:
    """For each way to count this text, the code point at every offset. A browser's way is first, and Python's last."""
    emoji_widths = (2, 1) if max(text, default="") > _LAST_NARROW_CHARACTER else (1,)
    crlf_widths = (1, 2) if "\r\n" in text else (2,)
    ways = [(emoji, crlf) for emoji in emoji_widths for crlf in crlf_widths]
    return [*(list(_code_points(text, *way)) for way in ways[:-1]), range(len(text) + 1)]


def _code_points(text: str, emoji_width: int, crlf_width: int) -> Iterator[int]:
    for position, character in enumerate(text):
        if character > _LAST_NARROW_CHARACTER:
            yield from [position] * emoji_width
        elif crlf_width == 2 or not text.endswith("\r\n", 0, position + 1):
            yield position
    yield len(text)


def _placed(span: GoldSpan, counting: Sequence[int]) -> GoldSpan | None:
    if span.label and 0 <= span.start < span.end < len(counting) and counting[span.start] < counting[span.end]:
        return span._replace(start=counting[span.start], end=counting[span.end])
    return None


def _likeliest(
    countings: list[Sequence[int]], spans: list[GoldSpan], text: str, place: str, skipped: list[str]
) -> Sequence[int]:
    """The way of counting under which the most spans are whole words."""
    if len(countings) == 1:
        return countings[0]
    readings = [tuple(_placed(span, counting) for span in spans) for counting in countings]
    merits = [_merit(list(filter(None, reading)), text) for reading in readings]
    best = [number for number, merit in enumerate(merits) if merit == max(merits)]
    if len({readings[number] for number in best}) > 1:
        skipped.append(f"{place}: its emoji or line ends make the offsets ambiguous; they are read as a browser counts")
    return countings[best[0]]


def _merit(spans: list[GoldSpan], text: str) -> tuple[int, int]:
    """How many spans cut no word, and how many of those have no space at an edge either."""
    whole = [span for span in spans if not _cuts_a_word(text, span)]
    return len(whole), sum(span.trimmed(text) == span for span in whole)


def _quotes(found: str, quoted: str) -> bool:
    # Label Studio writes a line break in a span as a backslash and an n.
    return found.split() in (quoted.split(), quoted.replace("\\n", "\n").split())


def _cuts_a_word(text: str, span: GoldSpan) -> bool:
    between_letters = (edge for edge in span[:2] if 0 < edge < len(text) and text[edge - 1 : edge + 1].isalnum())
    return any(not token_offsets(text, edge, edge + 1) for edge in between_letters)


def cut_words(name: str, documents: Iterable[Document]) -> list[str]:
    """A line on the spans that begin or end inside a word, if there are any. They may be meant, so they stay."""
    cutting = [(d, span) for d in documents for span in d.spans or () if _cuts_a_word(d.text, span)]
    if not cutting:
        return []
    document, span = cutting[0]
    example = f"{document.text[span.start : span.end][:_QUOTED_CHARACTERS]!r} in document {document.id}"
    return [f"{name}: spans that cut a word ({len(cutting):,}), such as {example}; they are kept as given"]

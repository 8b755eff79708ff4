"""brat's standoff annotations: spans, and links from relations, events and attributes."""

import re
from collections.abc import Iterator
from itertools import pairwise
from string import digits

from patternlearn.corpus.documents import Document, GoldLink, GoldSpan
from patternlearn.language.roles import BUILT_IN_ROLES, NEGATED
from patternlearn.readers.files import File, NoTextError, lines
from patternlearn.readers.links import GivenLink, SpanName, read_links

_SPAN = re.compile(r"T\S*\t(\S+) (\d{1,12} \d{1,12}(?:;\d{1,12} \d{1,12})*)\t?(.*)")
_LINK = re.compile(r"[REAM]\S*\s")
_RELATION = re.compile(r"R\S* \S+ \S+:\S+ \S+:\S+")
_NORMALISATION_OR_NOTE = ("N", "#")
_EQUIVALENCE = "*"
_QUOTED_CHARACTERS = 80
_BUILT_IN_BY_SPELLING = {
    **{role.replace(" ", ""): role for role in BUILT_IN_ROLES},
    **dict.fromkeys(("negation", "negate", "neg", "isnegated"), NEGATED),
}
_YES, _NO = ("true", "yes"), ("false", "no")


def read_brat(identifier: str, text: str, notes: File, skipped: list[str]) -> Document:
    spans: list[GoldSpan] = []
    by_id: dict[SpanName, GoldSpan | None] = {}
    link_lines = []
    for number, line in enumerate(_lines_of(notes), 1):
        place = f"{notes.name}, line {number}"
        if found := _SPAN.fullmatch(line):
            span = by_id[line.split()[0]] = _span(found, text, place, skipped)
            spans += [span] if span else []
        elif _LINK.match(line):
            link_lines.append((place, line))
        elif line.startswith(_EQUIVALENCE):
            skipped.append(f"{place}: an equivalence, which is not read as a link")
        elif line.strip() and not line.startswith(_NORMALISATION_OR_NOTE):
            skipped.append(f"{place}: not an annotation")
    # A line may point at one further down, so links are read last.
    links = _links(link_lines, by_id, skipped) if link_lines else None
    return Document(identifier, text, tuple(spans), links=links)


def _lines_of(notes: File) -> list[str]:
    try:
        return lines(notes.text())
    except NoTextError:
        if notes.content.strip(b" \t\r\n\0\xef\xbb\xbf\xfe\xff"):
            raise
        return []


def _span(found: re.Match[str], text: str, place: str, skipped: list[str]) -> GoldSpan | None:
    label, offsets, quoted = found.groups()
    pieces = [[int(offset) for offset in piece.split()] for piece in offsets.split(";")]
    start, end = pieces[0][0], pieces[-1][1]
    # brat has to write a span that runs over a line break in pieces.
    if not all(re.fullmatch(r"\s*[\r\n]\s*", text[a[1] : b[0]]) for a, b in pairwise(pieces)):
        skipped.append(f"{place}: {quoted!r} is discontinuous")
    elif start >= end or end > len(text) or text[start:end].split() != quoted.split():
        skipped.append(f"{place}: the offsets of {quoted!r} point at {text[start:end][:_QUOTED_CHARACTERS]!r}")
    else:
        return GoldSpan(start, end, label).trimmed(text)
    return None


def _links(
    link_lines: list[tuple[str, str]], by_id: dict[SpanName, GoldSpan | None], skipped: list[str]
) -> tuple[GoldLink, ...]:
    parsed = [(place, _words(line)) for place, line in link_lines]
    # An event stands for its trigger, the span that names it.
    triggers = {words[0]: _target(words[1]) for _, words in parsed if words[0].startswith("E") and len(words) > 1}
    spans = by_id | {event: by_id[trigger] for event, trigger in triggers.items() if trigger in by_id}
    links: list[GoldLink] = []
    for place, words in parsed:
        if words[0].startswith("R") and not _RELATION.fullmatch(" ".join(words)):
            skipped.append(f"{place}: a relation needs a name and two ends, as in `R1 Causes Arg1:T1 Arg2:T2`")
        else:
            links += read_links(_given(*words), spans, place, skipped)
    return tuple(links)


def _words(line: str) -> list[str]:
    """The id and the annotation. What follows a second tab is a comment."""
    return " ".join(line.split("\t")[:2]).split()


def _given(identifier: str, name: str = "", *arguments: str) -> Iterator[GivenLink]:
    if identifier.startswith("R"):
        is_reversed = arguments[0].startswith("Arg2:")
        yield GivenLink(name, [_target(argument) for argument in (arguments[::-1] if is_reversed else arguments)])
    elif identifier.startswith("E"):
        for argument in arguments:
            # brat numbers an argument that is repeated: Theme, Theme2.
            relation = argument.rpartition(":")[0].rstrip(digits)
            yield GivenLink(relation, [_target(name), _target(argument)])
    else:
        value = " ".join(arguments[1:])
        if value.casefold() not in _NO:
            yield GivenLink(_role(name, value), arguments[:1])


def _target(argument: str) -> str:
    """`T1` of `Arg1:T1`."""
    return argument.rpartition(":")[2]


def _role(attribute: str, value: str) -> str:
    """An attribute with several values gives a role for each."""
    if not value or value.casefold() in _YES:
        return _built_in(attribute) or attribute
    return _built_in(value) or f"{attribute}_{value}"


def _built_in(name: str) -> str | None:
    return _BUILT_IN_BY_SPELLING.get(re.sub(r"[\s_-]", "", name.casefold()))

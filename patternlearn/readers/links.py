"""Links as a file gives them, checked against the spans that were read from it."""

import json
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any, NamedTuple

from pydantic import TypeAdapter

from patternlearn.corpus.documents import Document, GoldLink, GoldSpan

Offsets = tuple[int, int]
SpanName = Offsets | str
"""How a file points at a span: by the offsets that it gave it, or by an id."""
NamedSpans = Mapping[SpanName, GoldSpan | None]
"""None for a span that was left out."""

_OFFSETS = TypeAdapter(Offsets)
_QUOTED_CHARACTERS = 80


class GivenLink(NamedTuple):
    relation: object
    ends: Sequence[SpanName]


class GivenLinks(list[GivenLink]):
    """The value of a record's field, once it is known to hold links."""


def read_links(given: Iterable[GivenLink], spans: NamedSpans, place: str, skipped: list[str]) -> tuple[GoldLink, ...]:
    links = []
    for link in given:
        relation = " ".join(link.relation.split()) if isinstance(link.relation, str) else ""
        if fault := _fault(relation, link.ends, spans):
            skipped.append(f"{place}: the link {_shown(relation, link.ends)} {fault}")
        else:
            links.append(GoldLink(relation, tuple(span[:2] for end in link.ends if (span := spans[end]))))
    return tuple(links)


def _fault(relation: str, ends: Sequence[SpanName], spans: NamedSpans) -> str | None:
    if not relation:
        return "needs the name of its relation"
    if len(ends) not in (1, 2):
        return f"has {len(ends)} ends, and needs one or two"
    for end in ends:
        if end not in spans:
            return f"ends at {_shown_end(end)}, which is not one of the spans"
        if spans[end] is None:
            return f"ends at {_shown_end(end)}, a span that was left out"
    if len({span[:2] for end in ends if (span := spans[end])}) < len(ends):
        return "joins a span to itself"
    return None


def _shown(relation: str, ends: Sequence[SpanName]) -> str:
    return f"{relation}({', '.join(map(_shown_end, ends))})"[:_QUOTED_CHARACTERS]


def _shown_end(end: SpanName) -> str:
    return end[:_QUOTED_CHARACTERS] if isinstance(end, str) else str(list(end))


def by_offsets(end: object) -> SpanName:
    """From `[0, 7]` or `{"start": 0, "end": 7}`. Anything else is kept as text, for the message about it."""
    with suppress(ValueError):
        return _OFFSETS.validate_python((end.get("start"), end.get("end")) if isinstance(end, dict) else end)
    return json.dumps(end, default=str)


def our_links(value: object) -> GivenLinks | None:
    """None if the value is something else, such as a list of URLs. A table's cell holds links as JSON."""
    entries = json_list(value)
    if entries is None or (entries and not any(isinstance(entry, dict) and "ends" in entry for entry in entries)):
        return None
    return GivenLinks(map(_our_link, entries))


def _our_link(entry: Any) -> GivenLink:
    fields = entry if isinstance(entry, dict) else {}
    ends = fields.get("ends") or []
    return GivenLink(fields.get("relation"), [by_offsets(end) for end in (ends if isinstance(ends, list) else [ends])])


def json_list(value: object) -> list[Any] | None:
    if isinstance(value, str) and value.startswith("["):
        with suppress(ValueError, RecursionError):
            value = json.loads(value)
    return value if isinstance(value, list) else None


def all_or_none_linked(documents: list[Document], among: Sequence[int]) -> None:
    """For tools that write nothing where there is no link: if one of these documents has links, all were searched."""
    if any(documents[position].links is not None for position in among):
        for position in among:
            if documents[position].links is None and documents[position].spans is not None:
                documents[position] = replace(documents[position], links=())

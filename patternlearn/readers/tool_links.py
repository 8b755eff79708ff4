"""Links as Prodigy, doccano and Label Studio export them. Each end becomes the offsets that its span was given."""

from collections.abc import Iterator, Mapping
from typing import Any

from patternlearn.readers.links import GivenLink, GivenLinks, SpanName, by_offsets, json_list

Fields = dict[str, Any]

UNNAMED_RELATION = "Related"
"""Label Studio lets an arrow be drawn without a label, and many projects need only one kind."""


def prodigy_links(fields: Fields) -> GivenLinks | None:
    """None if the record's `relations` are something else."""
    relations = _relations_with(fields, "child_span", "child")
    if relations is None:
        return None
    return GivenLinks(
        GivenLink(relation.get("label"), [_prodigy_end(relation, side, fields) for side in ("head", "child")])
        for relation in relations
    )


def _prodigy_end(relation: Fields, side: str, fields: Fields) -> SpanName:
    if span := relation.get(f"{side}_span"):
        return by_offsets(span)
    # A task that a script wrote may give only the number of a token, which stands for the span around it.
    token = relation.get(side)
    for span in _objects(fields.get("spans")):
        match span, token:
            case {"token_start": int(first), "token_end": int(last)}, int(number) if first <= number <= last:
                return by_offsets(span)
    return f"token {token}"


def doccano_links(fields: Fields) -> GivenLinks | None:
    """None if the record's `relations` are something else."""
    relations = _relations_with(fields, "from_id", "to_id")
    if relations is None:
        return None
    spans = {
        str(entity.get("id")): by_offsets([entity.get("start_offset"), entity.get("end_offset")])
        for entity in _objects(fields.get("entities"))
    }
    return GivenLinks(GivenLink(relation.get("type"), _from_and_to(relation, spans)) for relation in relations)


def label_studio_links(results: list[Any]) -> GivenLinks:
    regions = {
        str(result.get("id")): by_offsets(value)
        for result in _objects(results)
        if isinstance(value := result.get("value"), dict) and "labels" in value
    }
    arrows = [result for result in _objects(results) if "from_id" in result or "to_id" in result]
    return GivenLinks(link for arrow in arrows for link in _links_of_arrow(arrow, regions))


def _links_of_arrow(arrow: Fields, regions: Mapping[str, SpanName]) -> Iterator[GivenLink]:
    """One for each of its labels, and for each way that it points."""
    ends, labels = _from_and_to(arrow, regions), arrow.get("labels") or UNNAMED_RELATION
    for label in labels if isinstance(labels, list) else [labels]:
        if arrow.get("direction") != "left":
            yield GivenLink(label, ends)
        if arrow.get("direction") in ("left", "bi"):
            yield GivenLink(label, ends[::-1])


def _from_and_to(relation: Fields, spans: Mapping[str, SpanName]) -> list[SpanName]:
    ids = [str(relation.get(side, "(none)")) for side in ("from_id", "to_id")]
    return [spans.get(identifier, f"id {identifier}") for identifier in ids]


def _relations_with(fields: Fields, *keys: str) -> list[Fields] | None:
    """The field `relations`, if it is an empty list, or one whose objects have any of these keys."""
    entries = json_list(fields.get("relations"))
    if entries is None or (entries and not any(key in entry for entry in _objects(entries) for key in keys)):
        return None
    return [entry if isinstance(entry, dict) else {} for entry in entries]


def _objects(value: object) -> list[Fields]:
    return [part for part in json_list(value) or () if isinstance(part, dict)]

"""The examples that start a relation, as a user gives them."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from pydantic import StrictInt, TypeAdapter, ValidationError

from patternlearn.errors import InputError
from patternlearn.readers.files import Source, open_file
from patternlearn.readers.records import json_lines

_ENDS = TypeAdapter(list[tuple[StrictInt, StrictInt]])
_FORMS = (
    'write an example as {"relation": "Causes", "doc": "post-1", "ends": [[0, 7], [15, 21]]}, '
    'or with "terms": ["aspirin", "nausea"] or a "pattern" in place of "doc" and "ends".'
)


class LinkSeed(NamedTuple):
    """A link in a document, the terms of one, or a pattern."""

    relation: str
    doc: str | int | None = None
    """The document's id."""
    ends: Sequence[Sequence[int]] = ()
    terms: Sequence[str] = ()
    pattern: str = ""
    position: int | None = None
    """The document's position, in place of its id."""
    place: str = ""
    """Where it was read from, for messages."""


def read_link_seeds(source: Source) -> list[LinkSeed]:
    file = open_file(source)
    return [_seed(record, f"{file.name}, {line}") for line, record in json_lines(file)]


def _seed(record: dict[str, Any], place: str) -> LinkSeed:
    match record:
        case {"relation": str(name), "doc": str(doc) | int(doc), "ends": ends}:
            try:
                return LinkSeed(name, doc, _ENDS.validate_python(ends), place=place)
            except ValidationError:
                pass
        case {"relation": str(name), "terms": [str(), str()] | [str()]}:
            return LinkSeed(name, terms=record["terms"], place=place)
        case {"relation": str(name), "pattern": str(pattern)}:
            return LinkSeed(name, pattern=pattern, place=place)
    raise InputError(f"{place}: {_FORMS}")

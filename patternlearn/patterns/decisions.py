"""A person's answer about an item."""

from collections.abc import Sequence
from typing import NamedTuple

from patternlearn.errors import InputError
from patternlearn.patterns.draft import Verdict
from patternlearn.patterns.items import Item
from patternlearn.readers.files import Source, open_file
from patternlearn.readers.records import json_lines


class Decision(NamedTuple):
    id: str | Item
    """An item's id, or the item itself."""
    verdict: Verdict
    label: str | None = None
    """Another label than the one proposed."""
    text: str | None = None
    """The corrected term or pattern."""
    place: str = ""
    """Where it was read from, for messages."""
    seen_in: str = ""
    """The text of the document that prompted it. That document can no longer test the rules fairly."""
    spans: Sequence[tuple[int, int, str]] | None = None
    """All that a sentence really has, each as its start and end in the document, and its label. None confirms it."""


def read_decisions(source: Source) -> list[Decision]:
    file = open_file(source)
    decisions = []
    for line, record in json_lines(file):
        place = f"{file.name}, {line}"
        values = [record.get(name) for name in ("id", "verdict", "label", "text")]
        if not all(isinstance(value, str) for value in values[:2]) or not all(
            isinstance(v, str | None) for v in values
        ):
            raise InputError(f'{place}: write a decision as {{"id": "t-...", "verdict": "accept"}}, with text values.')
        spans = None if record.get("spans") is None else _spans(record["spans"], place)
        decisions.append(
            Decision(record["id"], record["verdict"].strip().lower(), values[2], values[3], place, spans=spans)
        )
    return decisions


def _spans(given: object, place: str) -> list[tuple[int, int, str]]:
    spans = []
    for span in given if isinstance(given, list) else [None]:
        match span:
            case {"start": int(start), "end": int(end), "label": str(label)}:
                spans.append((start, end, label))
            case _:
                raise InputError(f'{place}: write spans as [{{"start": 4, "end": 11, "label": "Drug"}}], or as [].')
    return spans

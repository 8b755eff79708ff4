"""Documents from rows and JSON objects."""

import json
import re
from collections.abc import Iterator, Sequence
from typing import Any

from pydantic import TypeAdapter

from patternlearn.corpus.documents import Document, GoldSpan, Reading
from patternlearn.corpus.files import File
from patternlearn.corpus.tables import column_key, read_table
from patternlearn.errors import InputError

Record = tuple[str, dict[str, Any]]
"""A place in a file, such as `line 3`, and the fields there."""

TEXT_NAMES = ("text", "body", "content", "post", "comment", "review", "message", "abstract", "sentence")
_ID_NAMES = ("id", "doc id", "document id", "post id", "pmid")
_OFFSETS = TypeAdapter(tuple[int, int, str])
_SURROGATE = re.compile("[\ud800-\udfff]")


class TextColumnError(InputError):
    """It is not evident which column holds the text."""

    def __init__(self, problem: str, columns: Sequence[str]) -> None:
        super().__init__(f"{problem} Its columns are: {', '.join(columns)}. Name one with --text-column.")
        self.problem = problem
        self.columns = list(columns)


def json_lines(file: File) -> Iterator[Record]:
    # Not `splitlines`: JSON strings may hold U+2028.
    for number, line in enumerate(re.split(r"\r\n?|\n", file.text()), 1):
        if not line.strip(" \t\ufeff"):
            continue
        try:
            record = json.loads(line.lstrip("\ufeff"), strict=False)
        except (ValueError, RecursionError) as error:
            reason = getattr(error, "msg", "too deep or too long")
            raise InputError(f"{file.name}, line {number} is not JSON ({reason}). Write one object a line.") from None
        if not isinstance(record, dict):
            raise InputError(f'{file.name}, line {number} is not a JSON object. Write one {{"...": "..."}} a line.')
        yield f"line {number}", record


def table_records(file: File, text_column: str | None) -> list[Record]:
    table = read_table(file, [text_column] if text_column else TEXT_NAMES)
    header = [name if name not in table.header[:n] else f"{name} ({n + 1})" for n, name in enumerate(table.header)]
    return [(f"line {line}", dict(zip(header, cells, strict=True))) for line, cells in table.rows]


def read_records(name: str, records: Sequence[Record], text_column: str | None, prefix: str) -> Reading:
    reading = Reading()
    if not records:
        return reading
    columns = list(dict.fromkeys(column for _, fields in records for column in fields))
    text_name = _text_column(name, columns, records, text_column)
    id_name = _named([column for column in columns if column != text_name], _ID_NAMES)
    for number, (place, fields) in enumerate(records, 1):
        text = fields.get(text_name)
        if not isinstance(text, str):
            reading.skipped.append(f"{name}, {place}: no text in {text_name!r}")
            continue
        given = fields.get(id_name) if id_name else None
        spans = read_spans(fields.get("spans"), text, f"{name}, {place}", reading.skipped)
        if (layers := read_spans(fields.get("layers"), text, f"{name}, {place}", reading.skipped)) is not None:
            fields = fields | {"layers": [span._asdict() for span in layers]}
        rest = {key: value for key, value in fields.items() if key not in (text_name, id_name, "spans")}
        identifier = f"{prefix}{number}" if given in (None, "") else given if type(given) is int else str(given)
        # Half an emoji, as cut-off exports leave, cannot be stored; its stand-in keeps the offsets.
        reading.documents.append(Document(identifier, _SURROGATE.sub("\ufffd", text), spans, rest))
    return reading


def _named(columns: Sequence[str], names: Sequence[str]) -> str | None:
    return next((column for name in names for column in columns if column_key(column) == column_key(name)), None)


def _text_column(name: str, columns: list[str], records: Sequence[Record], asked: str | None) -> str:
    if asked:
        if found := asked if asked in columns else _named(columns, [asked]):
            return found
        raise TextColumnError(f"{name} has no column {asked!r}.", columns)
    if found := _named(columns, ["text"]):
        return found
    spaces = {
        column: sum(value.count(" ") for _, fields in records[:1000] if isinstance(value := fields.get(column), str))
        for column in columns
    }
    wordiest = sorted(columns, key=lambda column: -spaces[column])
    if len(columns) == 1 or (columns and spaces[wordiest[0]] > 4 * spaces[wordiest[1]]):
        return wordiest[0]
    if found := _named(wordiest[:1], TEXT_NAMES):
        return found
    raise TextColumnError(f"It is not clear which column of {name} holds the text.", columns)


def read_spans(given: object, text: str, place: str, skipped: list[str]) -> tuple[GoldSpan, ...] | None:
    if not isinstance(given, list):
        return None
    spans = []
    for span in given:
        try:
            start, end, label = _OFFSETS.validate_python((span["start"], span["end"], span["label"]))
        except (KeyError, TypeError, ValueError):
            start, end, label = 0, 0, ""
        if 0 <= start < end <= len(text) and label.strip():
            spans.append(GoldSpan(start, end, label.strip()))
        else:
            shown = json.dumps(span)[:80]
            skipped.append(f"{place}: span {shown} needs a label, and a start and end inside the text")
    return tuple(spans)

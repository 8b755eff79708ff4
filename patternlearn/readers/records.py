"""Documents from rows and JSON objects."""

import json
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from patternlearn.corpus.documents import Document, GoldLink, GoldSpan, Reading
from patternlearn.errors import InputError
from patternlearn.readers.exports import SPAN_FIELDS, flattened, is_label_studio_task, is_uploaded_file, span_list
from patternlearn.readers.files import File, lines, storable
from patternlearn.readers.links import GivenLinks, all_or_none_linked, our_links, read_links
from patternlearn.readers.offsets import read_spans
from patternlearn.readers.tables import Table, column_key

Record = tuple[str, dict[str, Any]]
"""A place in a file, such as `line 3`, and the fields there."""

MAX_DEPTH = 100
TEXT_NAMES = ("text", "body", "content", "post", "comment", "review", "message", "abstract", "sentence", "selftext")
_ID_NAMES = ("id", "doc id", "document id", "post id", "pmid")
_REPLY_FIELDS = ("comments", "replies", "answers", "posts", "messages", "children")
_RECORDS_SAMPLED, _CHARACTERS_SAMPLED = 1000, 2000
_TIMES_WORDIER = 4
_LETTERS_A_DIGIT = 2
"""Prose has more than this, and `5 January 2024, 10:30 pm` has fewer."""


class TextColumnError(InputError):
    """It is not evident which column holds the text."""

    def __init__(self, problem: str, columns: Sequence[str]) -> None:
        advice = "Name one or more with --text-column, or give --sheet or --header-row."
        super().__init__(f"{problem} Its columns are: {', '.join(columns)}.", for_commands=advice)
        self.problem = problem
        self.columns = list(columns)


def _parsed(text: str, place: str) -> Any:
    too_deep = InputError(f"{place} is nested more than {MAX_DEPTH} deep. Flatten it.")
    try:
        value = json.loads(text.lstrip("\ufeff"), strict=False)
    except RecursionError:
        raise too_deep from None
    if text.count("[") + text.count("{") > MAX_DEPTH:
        level = [value]
        for _ in range(MAX_DEPTH):
            inner = (
                part.values() if isinstance(part, dict) else part for part in level if isinstance(part, dict | list)
            )
            level = [part for parts in inner for part in parts]
        if level:
            raise too_deep
    return value


def json_lines(file: File, first: int = 1) -> Iterator[Record]:
    for number, line in enumerate(lines(file.text()), first):
        if not line.strip(" \t\ufeff"):
            continue
        try:
            record = _parsed(line, f"{file.name}, line {number}")
        except InputError:
            raise
        except ValueError as error:
            reason = getattr(error, "msg", "a number is too long")
            raise InputError(f"{file.name}, line {number} is not JSON ({reason}). Write one object a line.") from None
        if not isinstance(record, dict):
            raise InputError(f'{file.name}, line {number} is not a JSON object. Write one {{"...": "..."}} a line.')
        yield f"line {number}", record


def json_records(file: File) -> list[Record]:
    """From a list, from an object that wraps one, or from an object a line."""
    try:
        value = _parsed(file.text(), file.name)
    except InputError:
        raise
    except ValueError as error:
        if isinstance(error, json.JSONDecodeError) and error.msg != "Extra data" and file.suffix == ".json":
            raise InputError(f"{file.name}, line {error.lineno} is not JSON ({error.msg}). Correct it.") from None
        return list(json_lines(file))
    if isinstance(value, dict):
        lists = [part for part in value.values() if isinstance(part, list) and part and isinstance(part[0], dict)]
        has_text = any(isinstance(value[name], str) for name in value if column_key(name) in TEXT_NAMES)
        if (
            has_text
            or len(lists) != 1
            or file.suffix != ".json"
            or any(name in value for name in (*SPAN_FIELDS, "annotations", "pattern"))
        ):
            return [("line 1", value)]
        (value,) = lists
    if not isinstance(value, list):
        raise InputError(f"{file.name} holds a single value. Write a list of objects, or one object a line.")
    return [(f"item {number}", _as_fields(part)) for number, part in enumerate(value, 1)]


def _as_fields(item: object) -> dict[str, Any]:
    match item:
        case dict():
            return item
        case [str(text), dict(more)]:
            # As spaCy's training examples are written.
            return {"text": text, **more}
    return {"text": item}


def table_records(table: Table, unit: str = "line") -> list[Record]:
    header = [name if name not in table.header[:n] else f"{name} ({n + 1})" for n, name in enumerate(table.header)]
    return [(f"{unit} {line}", dict(zip(header, cells, strict=True))) for line, cells in table.rows]


def read_records(
    name: str, records: Sequence[Record], text_columns: Sequence[str], prefix: str, first: int = 1
) -> Reading:
    """The texts of several columns stand one a line."""
    reading = Reading()
    is_label_studios = any(is_label_studio_task(fields) for _, fields in records)
    records = [(place, flattened(fields, f"{name}, {place}", reading.skipped)) for place, fields in records]
    if not records:
        return reading
    columns = list(dict.fromkeys(column for _, fields in records for column in fields))
    reading.columns = columns
    text_names = reading.text_columns = find_text_columns(name, columns, records, text_columns)
    id_name = _named([column for column in columns if column not in text_names], _ID_NAMES)
    for number, (place, fields) in enumerate(records, first):
        given = fields.get(id_name) if id_name else None
        has_id = given not in (None, "")
        identifier = f"{prefix}{number}" if not has_id else given if type(given) is int else str(given)
        others = {column: value for column, value in fields.items() if column != id_name}
        _add(reading, f"{name}, {place}", identifier, text_names, others, is_numbered=not has_id and not prefix)
    if is_label_studios:
        all_or_none_linked(reading.documents, range(len(reading.documents)))
    return reading


def _add(
    reading: Reading,
    place: str,
    identifier: str | int,
    text_names: list[str],
    fields: dict[str, Any],
    *,
    is_numbered: bool = False,
) -> None:
    """A record's document, and then one for each reply in it."""
    texts = [fields.pop(name, None) for name in text_names]
    threads = [name for name in fields if column_key(name) in _REPLY_FIELDS and _is_thread(fields[name])]
    replies = [reply for name in threads for reply in fields.pop(name)]
    if isinstance(texts[0], str) and is_uploaded_file(texts[0]):
        reading.skipped.append(f"{place}: its text is the file {texts[0]}, which the export does not hold")
    elif any(isinstance(text, str) for text in texts):
        text = storable("\n".join(text if isinstance(text, str) else "" for text in texts))
        spans, links = _take_gold(fields, text, place, reading.skipped)
        if (layers := span_list(fields.get("layers"))) is not None:
            fields["layers"] = [span._asdict() for span in read_spans(layers, text, place, reading.skipped).spans]
        reading.documents.append(Document(identifier, text, spans, fields, is_numbered, links=links))
    else:
        reading.skipped.append(f"{place}: no text in {', '.join(map(repr, text_names))}")
    for number, reply in enumerate(replies, 1):
        names = [_named(list(reply), TEXT_NAMES) or "text"]
        own = reply.get("id") if isinstance(reply.get("id"), str | int) else f"{identifier}/{number}"
        rest = {name: value for name, value in reply.items() if name != "id"}
        _add(reading, f"{place}, reply {number}", own, names, rest | {"reply_to": identifier})


def _take_gold(
    fields: dict[str, Any], text: str, place: str, skipped: list[str]
) -> tuple[tuple[GoldSpan, ...] | None, tuple[GoldLink, ...] | None]:
    """The spans and the links, whose fields are removed."""
    lists = {name: found for name in SPAN_FIELDS if (found := span_list(fields.get(name))) is not None}
    links = _take_links(fields, has_spans=bool(lists))
    if not lists:
        if links:
            skipped.append(f"{place}: its links, since it has no spans for them to join")
        return None, None
    chosen = max(lists, key=lambda name: bool(lists[name]))
    del fields[chosen]
    spans, by_offsets = read_spans(lists[chosen], text, place, skipped)
    return spans, None if links is None else read_links(links, by_offsets, place, skipped)


def _take_links(fields: dict[str, Any], *, has_spans: bool) -> GivenLinks | None:
    """Those of an annotation tool, or else ours. Without spans, an empty `links` is a column like any other."""
    if isinstance(of_a_tool := fields.get("relations"), GivenLinks):
        del fields["relations"]
        return of_a_tool
    links = our_links(fields.get("links"))
    if links is None or not (links or has_spans):
        return None
    del fields["links"]
    return links


def _is_thread(value: object) -> bool:
    return (
        isinstance(value, list)
        and all(isinstance(reply, dict) for reply in value)
        and (not value or any(_named(list(reply), TEXT_NAMES) for reply in value))
    )


def _named(columns: Sequence[str], names: Sequence[str]) -> str | None:
    return next((column for name in names for column in columns if column_key(column) == column_key(name)), None)


def wordiness(cells: Iterable[object]) -> int:
    """How many spaces a column has, unless it holds figures such as times."""
    text = "".join(cell[:_CHARACTERS_SAMPLED] for cell in cells if isinstance(cell, str))
    letters, digits = sum(map(str.isalpha, text)), sum(map(str.isdigit, text))
    return text.count(" ") if letters > _LETTERS_A_DIGIT * digits else 0


def find_text_columns(name: str, columns: list[str], records: Sequence[Record], asked: Sequence[str]) -> list[str]:
    if asked:
        found = [wanted if wanted in columns else _named(columns, [wanted]) for wanted in asked]
        if None in found:
            raise TextColumnError(f"{name} has no column {asked[found.index(None)]!r}.", columns)
        return list(dict.fromkeys(filter(None, found)))
    if named := _named(columns, ["text"]):
        return [named]
    words = {column: wordiness(fields.get(column) for _, fields in records[:_RECORDS_SAMPLED]) for column in columns}
    wordiest = sorted(columns, key=lambda column: -words[column])
    stands_out = len(columns) > 1 and words[wordiest[0]] > _TIMES_WORDIER * words[wordiest[1]]
    if len(columns) == 1 or stands_out or _named(wordiest[:1], TEXT_NAMES):
        return wordiest[:1]
    raise TextColumnError(f"It is not clear which column of {name} holds the text.", columns)

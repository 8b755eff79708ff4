"""Spans in records: ours, and as Prodigy, doccano and Label Studio export them."""

import json
from contextlib import suppress
from typing import Any

from pydantic import TypeAdapter

from patternlearn.corpus.documents import GoldSpan

SPAN_FIELDS = ("spans", "entities", "label", "labels", "ents")
_OFFSETS = TypeAdapter(tuple[int, int, str])
_PRODIGYS_OWN = ("tokens", "answer")
_PARTIAL_VIEWS = ("ner", "spans", "classification", "choice")


def flattened(fields: dict[str, Any], place: str, skipped: list[str]) -> dict[str, Any]:
    """A tool's task as a plain record."""
    if isinstance(data := fields.get("data"), dict) and isinstance(fields.get("annotations"), list):
        return {"id": fields.get("id"), **data, **_label_studio(fields["annotations"], place, skipped)}
    if "_input_hash" in fields and "answer" in fields:
        plain = {name: value for name, value in fields.items() if name[:1] != "_" and name not in _PRODIGYS_OWN}
        if fields["answer"] == "accept" and fields.get("_view_id") not in _PARTIAL_VIEWS:
            return {"spans": [], **plain}
        if plain.pop("spans", None):
            skipped.append(f"{place}: its spans, since the task was not accepted as fully annotated")
        return plain
    return fields


def _label_studio(annotations: list[Any], place: str, skipped: list[str]) -> dict[str, Any]:
    done = [
        a
        for a in annotations
        if isinstance(a, dict) and isinstance(a.get("result"), list) and not a.get("was_cancelled")
    ]
    if not done:
        return {}
    if len(done) > 1:
        skipped.append(f"{place}: {len(done) - 1} of its {len(done)} annotations; the ground truth or the last is read")
    results = max(reversed(done), key=lambda annotation: bool(annotation.get("ground_truth")))["result"]
    values = [result.get("value") for result in results if isinstance(result, dict)]
    return {"spans": [value for value in values if isinstance(value, dict) and "labels" in value]}


def span_list(value: object) -> list[Any] | None:
    """The value, if it is a list of spans. A table's cell holds one as JSON."""
    if isinstance(value, str) and value.startswith("["):
        with suppress(ValueError, RecursionError):
            value = json.loads(value)
    return value if isinstance(value, list) and all(isinstance(part, dict | list) for part in value) else None


def read_spans(given: list[Any], text: str, place: str, skipped: list[str]) -> tuple[GoldSpan, ...]:
    spans = []
    for entry in given:
        try:
            start, end, label = _OFFSETS.validate_python(_offsets(entry))
        except (KeyError, IndexError, TypeError, ValueError):
            start, end, label = 0, 0, ""
        quoted = entry.get("text") if isinstance(entry, dict) else None
        if isinstance(quoted, str) and not _quotes(text[start:end], quoted):
            # A browser counts an emoji as two characters.
            wide = text.encode("utf-16-le")
            start, end = (len(wide[: 2 * offset].decode("utf-16-le", "ignore")) for offset in (start, end))
        shown = json.dumps(entry, default=str)[:80]
        if not (0 <= start < end <= len(text) and label.strip()):
            skipped.append(f"{place}: span {shown} needs a label, and a start and end inside the text")
        elif isinstance(quoted, str) and not _quotes(text[start:end], quoted):
            skipped.append(f"{place}: the offsets of {quoted[:80]!r} do not point at it")
        else:
            spans.append(GoldSpan(start, end, " ".join(label.split())))
    return tuple(dict.fromkeys(spans))


def _quotes(found: str, quoted: str) -> bool:
    # Label Studio writes a line break in a span as a backslash and an n.
    return found.split() in (quoted.split(), quoted.replace("\\n", "\n").split())


def _offsets(entry: Any) -> object:
    if isinstance(entry, list):
        return entry[:3]
    start, end = (entry[name] if name in entry else entry[f"{name}_offset"] for name in ("start", "end"))
    return start, end, entry["label"] if "label" in entry else entry["labels"][0]

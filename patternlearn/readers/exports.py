"""Spans and links in records: ours, and as Prodigy, doccano and Label Studio export them."""

import re
from typing import Any

from patternlearn.readers.links import json_list
from patternlearn.readers.offsets import BrowsersSpans
from patternlearn.readers.tool_links import Fields, doccano_links, label_studio_links, prodigy_links

SPAN_FIELDS = ("spans", "entities", "label", "labels", "ents")
_PRODIGYS_OWN = ("tokens", "answer")
_VIEWS_OF_SPANS = ("ner_manual", "spans_manual")
_VIEWS_OF_ANY_KIND = (None, "blocks", "review", "relations")
_UPLOADED_FILE = re.compile(r"(/data/(upload/|local-files/\?d=)|(s3|gs|azure-blob)://)\S+")
_LABEL_STUDIOS_SPAN = {"start", "end", "labels"}


def flattened(fields: Fields, place: str, skipped: list[str]) -> Fields:
    """A tool's task as a plain record. It has spans only if somebody was asked to mark them."""
    if is_label_studio_task(fields):
        return {"id": fields.get("id"), **fields["data"], **_label_studio(fields["annotations"], place, skipped)}
    if "_input_hash" in fields and "answer" in fields:
        return _prodigy(fields, place, skipped)
    if controls := [name for name, value in fields.items() if _is_label_studios(span_list(value))]:
        spans = BrowsersSpans(span for name in controls for span in span_list(fields[name]) or ())
        return {name: value for name, value in fields.items() if name not in controls} | {"spans": spans}
    if fields.get("spans") and (links := prodigy_links(fields)):
        return fields | {"relations": links}
    return _doccano(fields)


def is_label_studio_task(fields: Fields) -> bool:
    return isinstance(fields.get("data"), dict) and isinstance(fields.get("annotations"), list)


def is_uploaded_file(text: str) -> bool:
    """Label Studio exports the path of a text that was uploaded as a file, and not the text."""
    return _UPLOADED_FILE.fullmatch(text) is not None


def _prodigy(fields: Fields, place: str, skipped: list[str]) -> Fields:
    plain = {name: value for name, value in fields.items() if name[:1] != "_" and name not in _PRODIGYS_OWN}
    view, could_be_marked = fields.get("_view_id"), "spans" in fields or "tokens" in fields
    links = prodigy_links({"relations": [], **fields} if view == "relations" else fields)
    if links is not None:
        plain.pop("relations", None)
    if fields["answer"] == "accept" and (view in _VIEWS_OF_SPANS or (view in _VIEWS_OF_ANY_KIND and could_be_marked)):
        return {"spans": [], **plain} | ({} if links is None else {"relations": links})
    if plain.pop("spans", None) or links:
        left_out = "spans and links" if links else "spans"
        skipped.append(f"{place}: its {left_out}, since the task was not accepted as fully annotated")
    return plain


def _label_studio(annotations: list[Any], place: str, skipped: list[str]) -> Fields:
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
    spans = BrowsersSpans(value for value in values if isinstance(value, dict) and "labels" in value)
    if links := label_studio_links(results):
        return {"spans": spans, "relations": links} if spans else {"relations": links}
    # Answers of other kinds alone, such as choices, say nothing about spans.
    return {"spans": spans} if spans or not results else {}


def _is_label_studios(spans: list[Any] | None) -> bool:
    """JSON-MIN and CSV name each list of spans after its control tag."""
    return bool(spans and isinstance(spans[0], dict) and spans[0].keys() >= _LABEL_STUDIOS_SPAN)


def _doccano(fields: Fields) -> Fields:
    """It writes an empty list for an example that nobody has looked at, too."""
    names = [name for name in ("label", "labels", "entities", "annotations") if _is_doccanos(name, fields)]
    if not names:
        return fields
    plain = {name: value for name, value in fields.items() if name not in names}
    if isinstance(comments := fields.get("Comments"), list):
        # They are about the document, and no replies to it.
        plain["Comments"] = [comment.get("comment") if isinstance(comment, dict) else comment for comment in comments]
    spans = BrowsersSpans(span for name in names for span in span_list(fields[name]) or ())
    for number, span in enumerate(spans):
        if isinstance(span, dict) and isinstance(span.get("label"), int):
            spans[number] = span | {"label": f"Label {span['label']}"}
    links = doccano_links(fields) if "entities" in names else None
    if links is not None:
        plain["relations"] = links
    return plain | {"spans": spans} if spans or fields.get("annotation_approver") else plain


def _is_doccanos(name: str, fields: Fields) -> bool:
    if (spans := span_list(fields.get(name))) is None or fields.get("spans"):
        return False
    has_its_offsets = any(isinstance(span, dict) and "start_offset" in span for span in spans)
    if name == "entities":
        return has_its_offsets or (not spans and ("relations" in fields or "Comments" in fields))
    if name == "annotations":
        return has_its_offsets or not spans
    return True


def span_list(value: object) -> list[Any] | None:
    """The value, if it is a list of spans. A table's cell holds one as JSON."""
    parts = json_list(value)
    return parts if parts is not None and all(isinstance(part, dict | list) for part in parts) else None

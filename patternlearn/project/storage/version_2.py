"""The migration from format version 2: its events and its cards, as version 3 says the same."""

from dataclasses import replace
from typing import Any

from patternlearn.models.features import BOUNDARY
from patternlearn.patterns.earlier_language import todays_text
from patternlearn.patterns.items import Item

Data = dict[str, Any]


def upgraded(kind: str, data: Data) -> Data:
    if kind == "decisions":
        data = data | {"decisions": [_entry(entry) for entry in data["decisions"]]}
    return data | {"is_of_version_2": True} if kind in ("decisions", "seeds") else data


def _entry(entry: Data) -> Data:
    if entry["kind"] != "pattern":
        return entry
    correction = {"correction": _in_todays_text(entry["correction"])} if "correction" in entry else {}
    return _in_todays_text(entry) | correction


def _in_todays_text(pattern: Data) -> Data:
    return pattern | dict.fromkeys(("content", "text"), todays_text(pattern["content"]))


def upgraded_card(item: Item) -> Item:
    if item.kind == "pattern":
        return replace(item, content=todays_text(item.content), text=todays_text(item.content))
    # The default learner named the patterns that matched a term, though they played no part in its score.
    played_a_part = BOUNDARY not in item.evidence.get("feature_names", [])
    finders = [(todays_text(text), score) for text, score in item.evidence.get("patterns", []) if played_a_part]
    return replace(item, evidence=item.evidence | {"patterns": finders})

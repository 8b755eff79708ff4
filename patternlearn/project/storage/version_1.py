"""The migration from format version 1: each of its events, as version 2 says the same."""

from typing import Any

Data = dict[str, Any]

_KEPT_BY_A_RETURN = ["documents", "occurrence", "complete"]
_DEFAULT_PRESET_THEN = {"term_finder": "estimate", "term_threshold": 0.45}
_THRESHOLD_IN_EFFECT = 0.1
"""Version 1 asked no more of a card or of a label's first terms. Its 0.45 for later guesses is now built in."""


def upgraded(kind: str, data: Data) -> Data:
    match kind:
        case "settings" if _DEFAULT_PRESET_THEN.items() <= data.items():
            return {"changes": data | {"term_threshold": _THRESHOLD_IN_EFFECT}}
        case "settings":
            return {"changes": data}
        case "step":
            kept = {name: value for name, value in data.items() if name not in ("kind", "corpus")}
            return kept | {"step_kind": data["kind"]}
        case "rewind":
            return data | {"kept": _KEPT_BY_A_RETURN}
        case "decisions":
            return data | {"decisions": _decisions(data["decisions"])}
    return data


def _decisions(entries: list[Data]) -> list[Data]:
    """A correction was two entries in a row, and only an acceptance took a term's spellings along."""
    joined: list[Data] = []
    for entry in entries:
        if joined and _corrects(entry, joined[-1]):
            correction = {name: entry[name] for name in ("label", "content", "text")}
            joined[-1] |= {"verdict": "accept", "correction": correction, "spellings": entry.get("spellings", [])}
        else:
            joined.append(dict(entry) if entry["verdict"] == "accept" else entry | {"spellings": []})
    return joined


def _corrects(entry: Data, before: Data) -> bool:
    if entry["verdict"] != "accept" or any(entry[name] != before[name] for name in ("kind", "score", "step")):
        return False
    if entry["content"] == before["content"]:
        return bool(before["verdict"] == "reject" and entry["label"] != before["label"])
    return before["verdict"] == "wrong-boundary" and entry["step"] is not None

"""A person's answers: read from a file, checked, and turned into entries for the log."""

from typing import Any, Literal, NamedTuple, get_args

from patternlearn.corpus.tokenizer import term_key
from patternlearn.errors import InputError
from patternlearn.patterns.items import Item
from patternlearn.patterns.parser import parse_pattern
from patternlearn.patterns.rules import NO_LABEL
from patternlearn.readers.files import Source, open_file
from patternlearn.readers.records import json_lines

Verdict = Literal["accept", "reject", "wrong-boundary"]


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
        decisions.append(Decision(record["id"], record["verdict"].strip().lower(), values[2], values[3], place))
    return decisions


def entry(item: Item, verdict: Verdict | Literal["withdraw"], step: int | None) -> dict[str, Any]:
    """What the log keeps of a decision. `step` says where its evidence is."""
    fields = {name: getattr(item, name) for name in ("id", "kind", "label", "content", "text", "score")}
    if item.kind == "pattern":
        fields["precision"] = item.evidence.get("precision", 0.5)
    fields |= {name: value for name in ("spellings", "spells") if (value := item.evidence.get(name))}
    return fields | {"verdict": verdict, "step": step}


def entries(decision: Decision, item: Item, step: int | None, labels: list[str], language: str) -> list[dict[str, Any]]:
    """A correction is two decisions: against the item as it was proposed, and for the item as it should be."""
    if decision.verdict not in get_args(Verdict):
        raise InputError(f"{decision.verdict!r} is no verdict. Use accept, reject or wrong-boundary.")
    label = item.label if decision.label is None else decision.label
    if label not in labels and (label != NO_LABEL or item.kind == "pattern"):
        raise InputError(f"There is no label {label!r}. The labels are: {', '.join(labels)}.")
    text, content = item.text, item.content
    if decision.text is not None:
        text = " ".join(decision.text.split()) if item.kind == "term" else str(parse_pattern(decision.text))
        if not (content := term_key(text, language) if item.kind == "term" else text):
            raise InputError("The corrected text is empty. Leave it out, or type the term.")
    meant = Item(item.kind, label, content, text, item.score, item.evidence if content == item.content else {})
    if meant.id == item.id or decision.verdict == "reject":
        return [entry(meant, decision.verdict, step)]
    if content == item.content and decision.verdict == "wrong-boundary":
        return [entry(item, "wrong-boundary", step)]
    return [entry(item, "reject" if content == item.content else "wrong-boundary", step), entry(meant, "accept", step)]

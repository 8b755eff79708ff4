"""One verdict on one item or one sentence, as the log keeps it."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any, NamedTuple, cast

from patternlearn.corpus.marks import Place, ShownSpan, sentence_verdict
from patternlearn.patterns.draft import Draft, Outcome
from patternlearn.patterns.items import Evidence, Item
from patternlearn.patterns.language import Rename
from patternlearn.patterns.rules import Origin

_EVIDENCE_IN_EFFECT = (
    "precision",
    "spellings",
    "spells",
    "from_weights",
    "chance",
    "sometimes",
    "relation",
    "signature",
)


class Ruling(NamedTuple):
    item: Item
    verdict: Outcome
    step: int | None = None
    """The event that holds the item's evidence."""
    correction: Item | None = None
    """What was accepted in the item's place: it under another label, or with other edges."""
    seen_in: str = ""
    """The `text_name` of the document that prompted it."""

    @property
    def accepted(self) -> Item | None:
        return (self.correction or self.item) if self.verdict == "accept" else None

    @property
    def entry(self) -> dict[str, Any]:
        item = self.item
        entry = {name: getattr(item, name) for name in ("id", "kind", "label", "content", "text", "score")}
        entry |= {"verdict": self.verdict, "step": self.step}
        entry |= {name: value for name, value in item.evidence.items() if name in _EVIDENCE_IN_EFFECT and value != []}
        if self.correction:
            entry["correction"] = {name: getattr(self.correction, name) for name in ("label", "content", "text")}
            entry["correction"] |= {"relation": self.correction.evidence["relation"]} if item.is_of_a_relation else {}
        return entry | ({"seen_in": self.seen_in} if self.seen_in else {})

    @classmethod
    def of_entry(cls, entry: Mapping[str, Any]) -> "Ruling":
        evidence = cast(Evidence, {name: entry[name] for name in _EVIDENCE_IN_EFFECT if name in entry})
        item = Item(entry["kind"], entry["label"], entry["content"], entry["text"], entry["score"], evidence)
        correction = corrected(item, **entry["correction"]) if "correction" in entry else None
        return cls(item, entry["verdict"], entry["step"], correction, entry.get("seen_in", ""))

    def relabelled(self, rename: Rename) -> "Ruling | None":
        """None if all that it was about has been deleted."""
        item, correction = self.item.relabelled(rename), self.correction and self.correction.relabelled(rename)
        if self.correction and not (item and correction and item.identity != correction.identity):
            return self._replace(item=correction, correction=None) if correction else None
        return self._replace(item=item, correction=correction) if item else None

    def apply(self, draft: Draft, source: Origin, round: int) -> None:
        if self.correction:
            is_relabelled = self.correction.content == self.item.content
            # A term's spellings go with the correction.
            shown = self.item if self.item.is_of_a_relation else replace(self.item, evidence=Evidence())
            draft.decide(shown, "reject" if is_relabelled else "wrong-boundary")
        draft.decide(self.correction or self.item, self.verdict, source, round)


class SentenceAnswer(NamedTuple):
    """Offsets count the document's code points."""

    document: int
    start: int
    end: int
    text: str
    words: Sequence[tuple[int, int, str]]
    """Each token's start and end, and its part of a term's key."""
    spans: Sequence[tuple[int, int, str]] | None
    """None if the sentence was set aside."""
    shown: Sequence[ShownSpan]
    is_check: bool
    step: int | None

    @property
    def place(self) -> Place:
        return self.document, self.start, self.end

    @property
    def verdict(self) -> str:
        return sentence_verdict(self.shown, self.spans)


def corrected(item: Item, label: str, content: str, text: str, relation: str = "") -> Item:
    """The evidence stays only if it is still about the same words. `relation` is the key of the one that it is of."""
    evidence = item.evidence if content == item.content else Evidence()
    return Item(
        item.kind, label, content, text, item.score, evidence | {"relation": relation} if relation else evidence
    )

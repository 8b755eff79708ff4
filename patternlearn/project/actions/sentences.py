"""Turning a decision on a sentence into what the log keeps."""

from collections.abc import Iterable

from patternlearn.errors import InputError
from patternlearn.language.tokenizer import term_key, token_offsets
from patternlearn.patterns.decisions import Decision
from patternlearn.patterns.items import Item
from patternlearn.project.log.rulings import SentenceAnswer
from patternlearn.project.workspace import Writer

_Span = tuple[int, int, str]


def sentence_answer(writer: Writer, decision: Decision, item: Item, step: int | None, language: str) -> SentenceAnswer:
    if decision.verdict not in ("accept", "reject") or decision.label is not None or decision.text is not None:
        raise InputError("A sentence takes the verdict accept, with any corrected `spans`, or reject to set it aside.")
    document, start, end = item.place
    text = writer.store.text(document)
    tokens = token_offsets(text, start, end)
    words = [(first, last, term_key(text[first:last], language)) for first, last in tokens]
    given = [span[:3] for span in item.spans] if decision.spans is None else decision.spans
    spans = None
    if decision.verdict == "accept":
        writer.state.rules.check_labels(label for _, _, label in given)
        spans = _on_tokens([_inside(span, text, start, end) for span in given], tokens)
    is_check = item.evidence.get("is_check", False)
    return SentenceAnswer(document, start, end, text[start:end], words, spans, item.spans, is_check, step)


def _inside(span: _Span, text: str, start: int, end: int) -> _Span:
    """Without white space at its edges."""
    first, last, label = span
    if not start <= first < last <= end or not (words := text[first:last].strip()):
        raise InputError(
            f"The span from {first} to {last} holds no words of its sentence, which runs from {start} to {end}. "
            "Count from the start of the document."
        )
    first = text.index(words, first)
    return first, first + len(words), label


def _on_tokens(spans: Iterable[_Span], tokens: list[tuple[int, int]]) -> list[_Span]:
    """As `induce` does, this leaves out a span that ends inside a word or overlaps a longer one."""
    starts, ends = {start for start, _ in tokens}, {end for _, end in tokens}
    kept: list[_Span] = []
    for start, end, label in sorted(spans, key=lambda span: span[0] - span[1]):
        if start in starts and end in ends and not any(start < other[1] and other[0] < end for other in kept):
            kept.append((start, end, label))
    return sorted(kept)

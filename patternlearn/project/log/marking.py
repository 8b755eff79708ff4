"""The part of a replay that follows places, sentences and documents."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from typing import TypeVar

from patternlearn.corpus.documents import GoldSpan
from patternlearn.corpus.marks import AnsweredSentence, Marks, Place, Prediction, ShownSpan, Use
from patternlearn.patterns.language import Rename
from patternlearn.project.log.changes import Completed, PlaceMarked
from patternlearn.project.log.rulings import Ruling, SentenceAnswer

Labelled = TypeVar("Labelled", GoldSpan, ShownSpan)


class Marking:
    def __init__(self) -> None:
        self.documents_read = 0
        self._places: dict[Place, str | None] = {}
        self._sentences: dict[Place, AnsweredSentence] = {}
        self._span_predictions: dict[Place, list[Prediction]] = {}
        self._term_predictions: dict[str, Prediction] = {}
        """By key, so that a second answer replaces the first."""
        self._uses: dict[int, Use] = {}
        self._labels_at_completion: dict[int, frozenset[str]] = {}
        self._confirmed: dict[int, tuple[GoldSpan, ...]] = {}
        self._unread_since: dict[int, int] = {}
        """For each held-out document that nothing has been learned from, the event that held it out."""
        self._fixed_from: set[str] = set()

    def finished(self, former_labels: Mapping[str, str | None]) -> Marks:
        return Marks(
            dict(self._places),
            dict(self._sentences),
            [prediction for predictions in self._span_predictions.values() for prediction in predictions],
            list(self._term_predictions.values()),
            dict(self._labels_at_completion),
            dict(self._uses),
            dict(self._confirmed),
            former_labels,
            self.documents_read,
            frozenset(self._unread_since),
            frozenset(self._fixed_from),
        )

    def answer_sentence(self, answer: SentenceAnswer, labels: Iterable[str], rename: Rename) -> None:
        """It replaces all that was said of places in it. To set it aside takes back only an earlier answer."""
        document, start, end = answer.place
        earlier = self._sentences.pop(answer.place, None)
        if answer.spans is not None or (earlier and earlier.labels):
            self._clear(document, lambda old_start, old_end: old_start < end and start < old_end)
        spans = _relabelled(map(GoldSpan._make, answer.spans or ()), rename)
        for span in spans:
            self._add(document, span)
        shown = _relabelled(map(ShownSpan._make, answer.shown), rename)
        on_offer = frozenset(() if answer.spans is None else labels)
        self._sentences[answer.place] = AnsweredSentence(on_offer, shown, answer.is_check)
        self._span_predictions[answer.place] = list(_predictions(shown, spans)) if on_offer and answer.is_check else []

    def judge_term(self, ruling: Ruling) -> None:
        if "chance" in (evidence := ruling.item.evidence):
            was_right = ruling.verdict == "accept" and not ruling.correction
            self._term_predictions[ruling.item.key] = Prediction(evidence["chance"], False, was_right)

    def mark_place(self, change: PlaceMarked, label: str | None) -> None:
        """A labelled place replaces all that it overlaps. One that is no span replaces only itself."""
        document, start, end = change.document, change.start, change.end

        def is_replaced(old_start: int, old_end: int) -> bool:
            return old_start < end and start < old_end if label else (old_start, old_end) == (start, end)

        self._clear(document, is_replaced)
        if label:
            self._add(document, GoldSpan(start, end, label))
        else:
            self._places[document, start, end] = None

    def _clear(self, document: int, is_replaced: Callable[[int, int], bool]) -> None:
        for place in [place for place in self._places if place[0] == document and is_replaced(*place[1:])]:
            del self._places[place]
        if document in self._confirmed:
            self._confirmed[document] = tuple(s for s in self._confirmed[document] if not is_replaced(s.start, s.end))

    def _add(self, document: int, span: GoldSpan) -> None:
        self._places[document, span.start, span.end] = span.label
        if document in self._confirmed:
            self._confirmed[document] = tuple(sorted([*self._confirmed[document], span]))

    def complete(self, change: Completed, labels: Iterable[str], rename: Rename, event: int) -> None:
        document = change.document
        if change.use != "held-out":
            self._unread_since.pop(document, None)
        elif document >= self.documents_read:
            self._unread_since.setdefault(document, event)
        if change.use is None:
            self._uses.pop(document, None)
            self._confirmed.pop(document, None)
            return
        self._uses[document], self._labels_at_completion[document] = change.use, frozenset(labels)
        if change.spans is not None:
            self._confirmed[document] = _relabelled(map(GoldSpan._make, change.spans), rename)

    def note_learning(self, documents: int, steps: Iterable[int | None] = (), seen_in: Iterable[str] = ()) -> None:
        """Something was learned or decided, while the project had so many documents. `steps` showed the cards."""
        self.documents_read = documents
        self._fixed_from.update(filter(None, seen_in))
        # A card from before a document was held out came from that document too.
        if oldest := min(filter(None, steps), default=None):
            self._unread_since = {document: since for document, since in self._unread_since.items() if since < oldest}

    def relabel(self, rename: Rename) -> None:
        renamed = {place: label and rename(label) for place, label in self._places.items()}
        self._places = {place: label for place, label in renamed.items() if label or not self._places[place]}
        self._confirmed = {document: _relabelled(spans, rename) for document, spans in self._confirmed.items()}
        self._sentences = {
            place: sentence._replace(
                labels=_renamed(sentence.labels, rename), shown=_relabelled(sentence.shown, rename)
            )
            for place, sentence in self._sentences.items()
        }
        self._labels_at_completion = {
            document: _renamed(labels, rename) for document, labels in self._labels_at_completion.items()
        }


def _predictions(shown: Iterable[ShownSpan], spans: Sequence[GoldSpan]) -> Iterator[Prediction]:
    return (Prediction(span.chance, span.is_persons, span[:3] in spans) for span in shown if span.chance is not None)


def _renamed(labels: Iterable[str], rename: Rename) -> frozenset[str]:
    return frozenset(filter(None, map(rename, labels)))


def _relabelled(spans: Iterable[Labelled], rename: Rename) -> tuple[Labelled, ...]:
    return tuple(span._replace(label=label) for span in spans if (label := rename(span.label)))

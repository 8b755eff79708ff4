"""The part of a replay that follows places and documents."""

from collections.abc import Iterable, Mapping, Sequence

from patternlearn.corpus.documents import GoldSpan
from patternlearn.corpus.marks import Marks, Place, Use
from patternlearn.patterns.language import Rename
from patternlearn.project.log.changes import Completed, PlaceMarked
from patternlearn.project.log.rulings import Ruling


class Marking:
    def __init__(self) -> None:
        self.documents_read = 0
        self._places: dict[Place, str | None] = {}
        self._uses: dict[int, Use] = {}
        self._confirmed: dict[int, tuple[GoldSpan, ...]] = {}
        self._unread_since: dict[int, int] = {}
        """For each held-out document that nothing has been learned from, the event that held it out."""
        self._fixed_from: set[str] = set()

    def finished(self, former_labels: Mapping[str, str | None]) -> Marks:
        return Marks(
            dict(self._places),
            dict(self._uses),
            dict(self._confirmed),
            former_labels,
            self.documents_read,
            frozenset(self._unread_since),
            frozenset(self._fixed_from),
        )

    def mark_place(self, change: PlaceMarked, label: str | None) -> None:
        """A labelled place replaces all that it overlaps. One that is no span replaces only itself."""
        document, start, end = change.document, change.start, change.end

        def is_replaced(old_start: int, old_end: int) -> bool:
            return old_start < end and start < old_end if label else (old_start, old_end) == (start, end)

        for place in [place for place in self._places if place[0] == document and is_replaced(*place[1:])]:
            del self._places[place]
        self._places[document, start, end] = label
        if document in self._confirmed:
            kept = [span for span in self._confirmed[document] if not is_replaced(span.start, span.end)]
            self._confirmed[document] = tuple(sorted([*kept, GoldSpan(start, end, label)] if label else kept))

    def complete(self, change: Completed, rename: Rename, event: int) -> None:
        document = change.document
        if change.use != "held-out":
            self._unread_since.pop(document, None)
        elif document >= self.documents_read:
            self._unread_since.setdefault(document, event)
        if change.use is None:
            self._uses.pop(document, None)
            self._confirmed.pop(document, None)
            return
        self._uses[document] = change.use
        if change.spans is not None:
            self._confirmed[document] = _relabelled(map(GoldSpan._make, change.spans), rename)

    def note_learning(self, documents: int, rulings: Sequence[Ruling] = ()) -> None:
        """Something was learned or decided, while the project had so many documents."""
        self.documents_read = documents
        self._fixed_from.update(ruling.seen_in for ruling in rulings if ruling.seen_in)
        # A card from before a document was held out came from that document too.
        if steps := [ruling.step for ruling in rulings if ruling.step]:
            oldest = min(steps)
            self._unread_since = {document: since for document, since in self._unread_since.items() if since < oldest}

    def relabel(self, rename: Rename) -> None:
        renamed = {place: label and rename(label) for place, label in self._places.items()}
        self._places = {place: label for place, label in renamed.items() if label or not self._places[place]}
        self._confirmed = {document: _relabelled(spans, rename) for document, spans in self._confirmed.items()}


def _relabelled(spans: Iterable[GoldSpan], rename: Rename) -> tuple[GoldSpan, ...]:
    return tuple(span._replace(label=label) for span in spans if (label := rename(span.label)))

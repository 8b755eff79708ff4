"""Links that share a span, joined into records such as (drug, dose, effect).

The labels are put in an order, and each link is followed from its earlier label to its later one. A record begins at
a span and takes one link of each kind from it, and so on from the spans that those reach. Since it never goes back,
two drugs with one effect stay in two records, each with its own dose.
"""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from itertools import chain, product
from math import prod
from typing import NamedTuple

from patternlearn.extraction.found import Extracted, Link, Span

MOST_RECORDS_A_SPAN = 100
"""Lists multiply: five doses, five routes and five effects of one drug would be 125 records."""


class Kind(NamedTuple):
    """A relation with the labels of its two ends."""

    relation: str
    first: str
    second: str


class Step(NamedTuple):
    """A kind of link, as it is followed."""

    relation: str
    source: str
    target: str
    is_forward: bool
    """Whether it leads from the first end to the second."""


class Column(NamedTuple):
    label: str
    via: str = ""
    """Which link led here, if that tells it from another column of the label."""


class Record(NamedTuple):
    spans: dict[Column, Span]
    links: list[Link]


class Layout:
    """Which way each kind of link is followed, and which kinds need columns of their own."""

    def __init__(self, kinds: Collection[Kind]) -> None:
        self.ranks = {label: rank for rank, label in enumerate(_label_order(kinds))}
        self.steps = {kind: self._step(kind) for kind in kinds}
        self.vias = {step: _via(step, self.steps.values()) for step in self.steps.values()}

    def _step(self, kind: Kind) -> Step:
        if self.ranks[kind.first] <= self.ranks[kind.second]:
            return Step(kind.relation, kind.first, kind.second, is_forward=True)
        return Step(kind.relation, kind.second, kind.first, is_forward=False)


def _label_order(kinds: Collection[Kind]) -> list[str]:
    """Outwards from the label that is most often a first end: the drug that causes one thing and treats another."""
    neighbours: defaultdict[str, set[str]] = defaultdict(set)
    for _, first, second in kinds:
        neighbours[first].add(second)
        neighbours[second].add(first)
    as_first = Counter(kind.first for kind in kinds if kind.first != kind.second)
    waiting = sorted(neighbours, key=lambda label: (-as_first[label], -len(neighbours[label]), label))
    order: list[str] = []
    while waiting:
        next_to_placed = (label for label in waiting if not neighbours[label].isdisjoint(order))
        order.append(next(next_to_placed, waiting[0]))
        waiting.remove(order[-1])
    return order


def _via(step: Step, steps: Iterable[Step]) -> str:
    """The fewest words that tell a step from the others to its label. Empty if it is the only one."""
    end = f"{'second' if step.is_forward else 'first'} end of {step.relation}"
    if step.source == step.target:
        return end
    rivals = [other for other in steps if other != step and other.target == step.target != other.source]
    if any(rival.relation == step.relation for rival in rivals):
        return f"{end} with {step.source}"
    return step.relation if rivals else ""


def kinds_in(found: Extracted) -> set[Kind]:
    labels = {(span.start, span.end): span.label for span in found.spans}
    return {Kind(link.relation, *(labels[end] for end in link.ends)) for link in found.links if len(link.ends) == 2}


def records_in(found: Extracted, layout: Layout) -> list[Record]:
    """In the order of the text. Every link is in at least one."""
    joiner = _Joiner(found, layout)
    records: list[Record] = []
    joined: set[Link] = set()
    for span in sorted(found.spans, key=lambda span: layout.ranks.get(span.label, 0)):
        if not joined.issuperset(joiner.links_from(span)):
            begun = joiner.records_from(span)
            records += begun
            joined.update(link for record in begun for link in record.links)
    return sorted(records, key=lambda record: sorted(span.start for span in record.spans.values()))


class _TooManyRecordsError(Exception):
    pass


class _Joiner:
    def __init__(self, found: Extracted, layout: Layout) -> None:
        self.layout = layout
        self.roles: defaultdict[Span, list[Link]] = defaultdict(list)
        self.reached: defaultdict[Span, dict[Step, list[tuple[Link, Span]]]] = defaultdict(dict)
        spans = {(span.start, span.end): span for span in found.spans}
        for link in found.links:
            ends = [spans[end] for end in link.ends]
            if len(ends) == 1:
                self.roles[ends[0]].append(link)
                continue
            step = layout.steps[Kind(link.relation, ends[0].label, ends[1].label)]
            source, target = ends if step.is_forward else ends[::-1]
            self.reached[source].setdefault(step, []).append((link, target))

    def links_from(self, span: Span) -> list[Link]:
        return self.roles[span] + [link for targets in self.reached[span].values() for link, _ in targets]

    def records_from(self, span: Span) -> list[Record]:
        try:
            return self._joined(span, via="")
        except _TooManyRecordsError:
            return list(self._a_record_a_link(span))

    def _joined(self, span: Span, via: str) -> list[Record]:
        """A record for each way to choose one link of each kind."""
        choices = [[self._alone(span, via)]]
        for step, targets in self.reached[span].items():
            own_via = self.layout.vias[step]
            # A column is named after one link at most, or densely linked labels would need thousands.
            if not (via and own_via):
                choices.append([record for each in targets for record in self._beyond(step, *each, via or own_via)])
        if prod(map(len, choices)) > MOST_RECORDS_A_SPAN:
            raise _TooManyRecordsError
        return [_merged(parts) for parts in product(*choices)]

    def _beyond(self, step: Step, link: Link, target: Span, via: str) -> list[Record]:
        # The second of two drugs begins records of its own, so that its dose stands in the usual column.
        records = [self._alone(target, via)] if step.source == step.target else self._joined(target, via)
        return [Record(record.spans, [link, *record.links]) for record in records]

    def _a_record_a_link(self, span: Span) -> Iterator[Record]:
        for step, targets in self.reached[span].items():
            for link, target in targets:
                yield _merged([self._alone(span, ""), Record({}, [link]), self._alone(target, self.layout.vias[step])])

    def _alone(self, span: Span, via: str) -> Record:
        """A span has its roles only in its label's plain column, so that one column holds all that have a role."""
        return Record({Column(span.label, via): span}, [] if via else self.roles[span])


def _merged(parts: Sequence[Record]) -> Record:
    spans = {column: span for part in parts for column, span in part.spans.items()}
    return Record(spans, list(chain.from_iterable(part.links for part in parts)))

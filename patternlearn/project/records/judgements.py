"""A person's judgements of sampled spans, pooled terms and doubtful patterns. They change no rule."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from patternlearn.patterns.items import Item
from patternlearn.project.log.state import State
from patternlearn.project.workspace import Workspace

if TYPE_CHECKING:
    from patternlearn.learners.patterns.retirement import Retirement

JudgedSpan = tuple[int, int, int, str]
"""A document's position, a start, an end and a label."""


def judge_term(space: Workspace, label: str, key: str, right: bool | None) -> None:
    with space.writing() as writer:
        writer.store.judge("term", (label, key), right)


def judge_span(space: Workspace, span: JudgedSpan, right: bool | None) -> None:
    """It is kept under its label's first name, which a renaming does not change."""
    *place, label = span
    with space.writing() as writer:
        writer.state.rules.check_labels([label])
        writer.store.judge("span", (*place, writer.state.names.ids[label].name), right)


def span_judgements(space: Workspace) -> dict[JudgedSpan, bool]:
    with space.reading() as (state, store):
        stored, today = store.judgements("span"), state.marks.former_labels
    return {
        (document, start, end, today.get(label.casefold()) or label): right
        for (document, start, end, label), right in stored.items()
    }


def keep_pattern(space: Workspace, item: Item) -> None:
    with space.writing() as writer:
        writer.store.judge("pattern", _by_first_names(writer.state, item), True)


def without_kept(space: Workspace, offered: Sequence["Retirement"]) -> list["Retirement"]:
    with space.reading() as (state, store):
        kept = store.judgements("pattern")
    return [each for each in offered if _by_first_names(state, each.item) not in kept]


def _by_first_names(state: State, item: Item) -> tuple[str, str]:
    first_names = {name: label.name for name, label in state.names.ids.items()}
    then = item.relabelled(first_names.get) or item
    return then.label, then.content

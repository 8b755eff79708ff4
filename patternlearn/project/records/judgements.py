"""A person's judgements of sampled spans and of pooled terms. None takes one back."""

from patternlearn.project.workspace import Workspace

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

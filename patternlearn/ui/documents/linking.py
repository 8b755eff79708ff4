"""Inspecting, rejecting and adding a link on the Documents page."""

from uuid import uuid4

import streamlit as st

from patternlearn import Decision, InputError, LinkSeed, Project
from patternlearn.api.patterns import Verdict
from patternlearn.api.relations import ANY_LABEL, Extracted, Link, Relation, link_text_of
from patternlearn.ui.common.markup import line, notice
from patternlearn.ui.documents.choice import NewLink, Outcome, choose

Labels = tuple[str, ...]


def describe_link(text: str, link: Link) -> None:
    line(link_text_of(text, link.ends), "heading")
    line(f"{link.relation}, by {link.rule} (confidence {link.confidence:.2f})")


def answer_buttons(project: Project, document: int, link: Link) -> None:
    is_confirmed = link.rule.startswith("person")
    with st.container(horizontal=True):
        st.button("Reject this link", on_click=_answer, args=(project, document, link, "reject"))
        st.button("Confirm it", disabled=is_confirmed, on_click=_answer, args=(project, document, link, "accept"))


def _answer(project: Project, document: int, link: Link, verdict: Verdict) -> None:
    item, action = project.link(link.relation, document, link.ends), uuid4().hex
    project.decide([Decision(item, verdict, seen_in=project.text(document))], action=action)
    message = f"{'Confirmed' if verdict == 'accept' else 'Rejected'} {link.relation}: {item.text}."
    choose(Outcome(document, link.ends, message, action))


def outcome_panel(project: Project, outcome: Outcome) -> None:
    """Here and not at the top of the page, which may be scrolled out of sight."""
    notice("success", outcome.message)
    if outcome.action:
        st.button("Undo", icon=":material/undo:", on_click=_undo, args=(project, outcome))


def _undo(project: Project, outcome: Outcome) -> None:
    action = project.undo(outcome.action)
    message = f"Undid {action.summary}." if action else "There is nothing to undo."
    choose(outcome._replace(message=message, action=None))


def new_link_panel(project: Project, draft: NewLink, found: Extracted) -> None:
    try:
        labels = _labels_at(draft, found)
    except InputError as problem:
        line(link_text_of(found.document.text, draft.ends), "heading")
        notice("warning", str(problem))
    else:
        _relation_form(project, draft, labels)
    st.button("Cancel", type="tertiary", on_click=choose, args=(None,))


def _labels_at(draft: NewLink, found: Extracted) -> Labels:
    spans = {(span.start, span.end): span for span in found.spans}
    if draft.ends[0] not in spans:
        raise InputError("The span that this link began at has gone. Cancel, and click another.")
    if draft.ends[-1] not in spans:
        raise InputError("A link joins two labelled spans. Click one, or cancel and label these words first.")
    if len({spans[end].sentence for end in draft.ends}) > 1:
        raise InputError("A link stays within a sentence. Click a span in the same sentence as the first.")
    return tuple(spans[end].label for end in draft.ends)


def _joins(relation: Relation, labels: Labels) -> bool:
    return labels in relation.signatures or (ANY_LABEL,) in relation.signatures


def _relation_form(project: Project, draft: NewLink, labels: Labels) -> None:
    kind, title = "role" if len(labels) == 1 else "relation", st.container(gap=None)
    if kind == "role":
        notice("info", "Click a second span in this sentence to link the two, or give this one a role.")
    fitting = [relation for relation in project.relations if relation.ends == len(labels)]
    fitting.sort(key=lambda each: (not (_joins(each, labels) or _joins(each, labels[::-1])), each.is_built_in))
    relations = {relation.name: relation for relation in fitting}
    # The keys stay the same when the ends are swapped, and so does what was chosen or typed.
    key = f"{draft.document} {sorted(draft.ends)}"
    new = f"A new {kind} …"
    relation = relations.get(st.selectbox(kind.title(), [*relations, new], key=f"relation {key}"))
    name = relation.name if relation else st.text_input(f"The new {kind}'s name", key=f"name {key}")
    fits, fits_swapped = (bool(relation and _joins(relation, order)) for order in (labels, labels[::-1]))
    # The relation says which end is which, in whatever order they were clicked.
    if fits_swapped and not fits:
        draft, labels = draft._replace(ends=draft.ends[::-1]), labels[::-1]
    with title:
        line(link_text_of(project.text(draft.document), draft.ends), "heading")
        line(" → ".join(labels), "muted")
    if relation and not (fits or fits_swapped):
        notice("warning", f"{name} is not of {' → '.join(labels)} so far. From now on it will be of these too.")
    with st.container(horizontal=True):
        is_added = st.button("Add the role" if kind == "role" else "Add the link", type="primary")
        if kind == "relation" and fits == fits_swapped:
            st.button("Swap the ends", on_click=choose, args=(draft._replace(ends=draft.ends[::-1]),))
    if is_added and not name.strip():
        notice("error", f"Type a name for the new {kind} first.")
    elif is_added:
        _add(project, draft, name)


def _add(project: Project, draft: NewLink, name: str) -> None:
    known, action = {relation.key for relation in project.relations}, uuid4().hex
    try:
        project.relate([LinkSeed(name, position=draft.document, ends=draft.ends)], action=action)
    except InputError as problem:
        notice("error", str(problem))
        return
    relation = project.snapshot().rules.relation(name)
    message = f"Added {relation.name}: {link_text_of(project.text(draft.document), draft.ends)}."
    if relation.key not in known:
        message += f" {relation.name} is new. Answer its cards on the Curate page to find more."
    choose(Outcome(draft.document, draft.ends, message, action))
    st.rerun()

"""What would a pattern of my own find?"""

import streamlit as st

from patternlearn import Decision
from patternlearn.api.patterns import (
    SKIPPED_WORDS,
    Element,
    Form,
    Pattern,
    PatternError,
    Span,
    element,
    token_offsets,
    words,
)
from patternlearn.ui.common.evidence import gains_in_words, score_panel, show_extractions
from patternlearn.ui.common.markup import line, notice, show_pattern_error, show_sentences
from patternlearn.ui.common.session import RELATIONS, callback, current_project
from patternlearn.ui.common.words import clickable_text

ROLES = {"lemma": "#56B4E9", "word": "#009E73", "tag": "#CC79A7", "any": "#7F7F7F"}
TARGET = "target"

project = current_project()
if not project.labels:
    notice("info", "A pattern needs a label. Add seeds on the Lexicon page first.")
    st.stop()


def context_element(form: Form, role: str | None) -> Element:
    match role:
        case "lemma":
            return element("lemma", form.lemma)
        case "word":
            return element("word", form.word)
        case "tag":
            return element("pos", form.pos)
    return Element()


def pick(sentence: str, roles: dict[tuple[int, int], str], start: int, end: int) -> None:
    """The first pick is the target. After that, each click takes a word one step more general, and then out."""
    if TARGET not in roles.values():
        roles[start, end] = TARGET
    elif roles.get((start, end)) == TARGET:
        roles.clear()
    elif (start, end) in token_offsets(sentence) and not any(
        a <= start < b for (a, b), role in roles.items() if role == TARGET
    ):
        cycle = ["", "word", "lemma", "tag", "any", ""]
        roles[start, end] = cycle[cycle.index(roles.get((start, end), "")) + 1]
    if target := next((place for place, role in roles.items() if role == TARGET), None):
        used = [place for place, role in roles.items() if role]
        reach = range(min(used)[0], max(used)[1])
        parts = [
            (place, context_element(form, roles.get(place)))
            for place, form in zip(token_offsets(sentence), words(sentence, project.pipeline), strict=True)
            # Patterns step over articles, so one that was not clicked needs no element.
            if place[0] in reach and (roles.get(place) or form.word not in SKIPPED_WORDS)
        ]
        left = tuple(part for place, part in parts if place[1] <= target[0])
        right = tuple(part for place, part in parts if place[0] >= target[1])
        st.session_state["pattern"] = str(Pattern(left, (element("layer", "phrase"),), right))


editor, panel = st.columns([2, 1], gap="medium")
with editor:
    with st.container(horizontal=True, vertical_alignment="bottom"):
        label = st.selectbox("Label", project.labels, width=170, key="pattern_label", persist_state="session")
        text = st.text_input(
            "Pattern", placeholder="put me on [X @phrase]", key="pattern", live=True, persist_state="session"
        )
        accepted = [str(rule.pattern) for rule in project.patterns() if rule.label == label]
        st.selectbox(
            "Or edit an accepted one",
            accepted,
            None,
            key="existing",
            width=220,
            on_change=lambda: st.session_state.update(pattern=st.session_state["existing"] or ""),
        )
    sentence = st.text_input(
        "A sentence to try it on, or to start from",
        max_chars=500,
        placeholder="The doctor put me on metformin.",
        key="tried_on",
        persist_state="session",
    )
    if sentence.strip():
        roles = st.session_state.setdefault("roles", {}).setdefault(sentence, {})
        spans = [Span(start, end, role, "Click to change", 1) for (start, end), role in sorted(roles.items()) if role]
        clickable_text(
            sentence,
            spans,
            ROLES | {TARGET: "#E69F00"},
            key="sentence",
            on_pick=lambda *place: pick(sentence, roles, *place),
        )
        st.caption(
            "Click the target first. Then click words: once for the word, again for its lemma, its tag, any word."
        )
    if not text.strip():
        notice(
            "info",
            "Type it as you say it: [X @phrase] is the target, <Label> a known term, a|b either word, *{0,2} a gap.",
        )
        st.stop()
    try:
        item = project.pattern(label, text)
    except PatternError as error:
        show_pattern_error(text, error)
        if text.startswith("[Y", error.position):
            st.page_link(
                RELATIONS, label="A pattern with two ends belongs to a relation", icon=":material/arrow_forward:"
            )
        st.stop()
    if sentence.strip():
        found, why = project.try_pattern(text, sentence)
        notice("success" if found else "warning", f"In the sentence it matches: {', '.join(found)}" if found else why)
    with st.container(horizontal=True, vertical_alignment="center"):
        is_accepted = project.verdicts([item]).get(item.id) == "accept"
        made = [Decision(item, "accept")]
        st.button(
            "Accepted" if is_accepted else "Accept this pattern",
            type="primary",
            disabled=is_accepted,
            on_click=callback(project.decide),
            args=(made,),
        )
        if (old := st.session_state["existing"]) and old != item.text and not is_accepted:
            replaced = [Decision(project.pattern(label, old), "reject"), *made]
            st.button("Replace the one that I edited", on_click=callback(project.decide), args=(replaced,))
        line(item.text, "muted")
    if not is_accepted:
        line(f"It would add {gains_in_words(item.evidence)}.")
    show_extractions(item.evidence)
    show_sentences(project.text, item.evidence["examples"])
with panel:
    score_panel(item)

"""Which patterns, terms, sentences and links does this round propose, and why? Yes or no?"""

import math

import streamlit as st

from patternlearn.api.projects import Job, Step
from patternlearn.api.relations import LINK_KINDS
from patternlearn.ui.common.evidence import score_panel
from patternlearn.ui.common.markup import line, notice
from patternlearn.ui.common.session import (
    ALIGN,
    LEXICON,
    RELATIONS,
    current_project,
    errors_shown,
    has_something_to_curate,
)
from patternlearn.ui.common.settings_form import edit_settings
from patternlearn.ui.curate.choices import CardChoice, card_choices, go_to_cards
from patternlearn.ui.curate.deck import Page, review_deck
from patternlearn.ui.curate.retirement import offer_retirements
from patternlearn.ui.curate.standing import offer_annotations, sentence_panel, show_standing
from patternlearn.ui.curate.upkeep import keep_up

DECK_SIZE = 200
STEP_NAMES = {
    "pattern": "patterns",
    "term": "terms",
    "sentence": "sentences",
    "link-pattern": "link patterns",
    "link": "links",
    "aligned": "alignment",
    "weights": "from weights",
}

# In a container, so that the deck keeps its place when a note on indexing comes or goes.
with st.container(key="status"):
    project = current_project(has_deck=True)
if not project.steps and not has_something_to_curate(project):
    st.info("Bootstrapping starts from seeds, and this project has none yet.")
    st.page_link(LEXICON, label="Add seeds", icon=":material/arrow_forward:")
    st.page_link(ALIGN, label="Or induce patterns from annotated text", icon=":material/arrow_forward:")
    st.page_link(RELATIONS, label="Or start a relation between annotated spans", icon=":material/arrow_forward:")
    offer_annotations(project)
    st.stop()
if not project.steps:
    with st.spinner("Scoring the first cards …"):
        project.advance(after=0, refit=False)


def step_title(step: Step) -> str:
    return f"Round {step.round}: {STEP_NAMES[step.kind]}"


def follow_a_new_choice() -> None:
    """Not in the menu's callback, which could show no sign of its work."""
    if st.session_state.get("has_chosen_cards"):
        with errors_shown():
            go_to_cards(project, card_choices(project).get(st.session_state["cards"], CardChoice()))
        # Only now, since another run may have interrupted this one.
        del st.session_state["has_chosen_cards"]


@st.fragment
def curate() -> None:
    with st.container(key="working"):
        follow_a_new_choice()
    choices = card_choices(project)
    # A round that was run again under its number shows as it was last.
    steps = list({step_title(step): step for step in project.steps}.values())
    steps.sort(key=lambda step: -step.number)
    with st.container(horizontal=True, vertical_alignment="center"):
        line(project.folder.name, "heading")
        step = st.selectbox(
            "Round",
            steps,
            format_func=step_title,
            label_visibility="collapsed",
            width=215,
            key=f"step_{steps[0].number}",
        )
        choice = st.selectbox(
            "Cards",
            choices,
            label_visibility="collapsed",
            width=180,
            key="cards",
            on_change=lambda: st.session_state.update(has_chosen_cards=True),
            bind="query-params",
        )
        pages, page_key = math.ceil(step.size / DECK_SIZE), f"page_{step.number}"
        page = st.pagination(pages, key=page_key, max_visible_pages=3) if pages > 1 else 1
        with st.popover("Run unattended", icon=":material/fast_forward:"):
            rounds = st.number_input("Rounds", 1, 1000, 5)
            st.caption("Accepts all that each round proposes, and respects your decisions. One Undo takes it back.")
            is_indexing = Job(project.folder).status().is_active
            if st.button("Run, once indexing ends" if is_indexing else "Run", type="primary", disabled=is_indexing):
                Job(project.folder).start("learn", rounds=rounds)
                st.rerun()
        if st.button("Settings", icon=":material/tune:"):
            edit_settings(project)
        offer_annotations(project)
    deck, panel = st.columns([2, 1])
    with deck:
        first, later = (page - 1) * DECK_SIZE, max(step.size - page * DECK_SIZE, 0)
        shown = Page(project.candidates(step, first, DECK_SIZE), first, later)
        card = review_deck(project, step, shown, choices[choice], lambda: st.session_state.update({page_key: page + 1}))
    with panel, st.container(key="score_panel"):
        if card and card.item.kind == "sentence":
            sentence_panel(project, card.item)
        elif card:
            score_panel(card.item, project.folder.name, card.card_id)
        else:
            if step.kind in LINK_KINDS:
                st.page_link(RELATIONS, label="See each relation's patterns and links", icon=":material/arrow_forward:")
            else:
                show_standing(project)
            notice("warning", *project.warnings())
            offer_retirements(project)
    keep_up(project)


curate()

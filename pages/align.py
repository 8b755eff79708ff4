"""What do these examples have in common, and which patterns follow?"""

import streamlit as st

from patternlearn import InputError, Project
from patternlearn.api.alignment import alignable_examples, alignable_links, excerpt_of, excerpt_of_links
from patternlearn.api.learning import AlignmentSettings
from patternlearn.api.patterns import Example
from patternlearn.ui.align.alignment import show_alignment, show_link_alignment
from patternlearn.ui.align.examples import corpus_excerpt, corpus_link_excerpt, typed_excerpt
from patternlearn.ui.align.induction import induction_tab
from patternlearn.ui.align.link_patterns import stored_links
from patternlearn.ui.common.markup import line
from patternlearn.ui.common.session import CURATE, START, project_if_open
from patternlearn.ui.common.settings_form import setting_input
from patternlearn.ui.common.widgets import view_choice

SCORES = ("without_layers", "target_score", "match_score", "mismatch_score", "gap_score", "rarity")

project = project_if_open()


def pair_controls(title: str, names: list[str], without_any: str) -> tuple[str | None, AlignmentSettings]:
    """The label or the relation whose examples are wanted, or None for typed ones; and the settings."""
    settings = project.settings if project else AlignmentSettings()
    with st.container(horizontal=True, vertical_alignment="center"):
        source = st.radio(
            "Examples", ["Typed", "From the corpus"], horizontal=True, disabled=not names, label_visibility="collapsed"
        )
        name = None if source == "Typed" else st.selectbox(title, names, label_visibility="collapsed", width=200)
        with st.popover("Scores and layers", icon=":material/tune:"):
            fields = AlignmentSettings.model_fields
            changes = {field: setting_input(field, fields[field], getattr(settings, field)) for field in SCORES}
        if project and not names:
            st.caption(without_any)
    return name, settings.changed(**changes)


def spans_tab() -> None:
    examples = alignable_examples(project.snapshot()) if project else {}
    label, settings = pair_controls("Label", list(examples), "To align spans from the corpus, add some seeds.")
    excerpt = corpus_excerpt(project, examples[label]) if project and label else typed_excerpt(project, ends=1)
    show_alignment(excerpt, settings, project, "two")


def links_tab() -> None:
    links = project.snapshot().derived(alignable_links) if project else {}
    without_any = "To align links from the corpus, add two of one relation on the Documents page."
    relation, settings = pair_controls("Relation", list(links), without_any)
    excerpt = corpus_link_excerpt(project, links[relation]) if project and relation else typed_excerpt(project, ends=2)
    show_link_alignment(excerpt, settings, project, "links")


def matches_of_a_card(project: Project, item_id: str) -> None:
    with st.container(horizontal=True, vertical_alignment="center"):
        st.page_link(CURATE, label="Back to the cards", icon=":material/arrow_back:")
        item = project.item(item_id)
        line(f"Two matches of {item.text}, aligned. The pattern keeps what many of its matches share.", "muted")
    if links := item.evidence.get("aligned_links"):
        excerpt = excerpt_of_links(project.snapshot(), *stored_links(links))
        show_link_alignment(excerpt, project.settings, project, "card")
        return
    if not (pair := item.evidence.get("aligned") or item.evidence.get("alike")):
        raise InputError("This card has no two matches to align. Choose another on the Curate page.")
    first, second = (Example(*example) for example in pair)
    show_alignment(excerpt_of(project.snapshot(), first, second), project.settings, project, "card")


if project and (card := st.query_params.get("pattern")):
    matches_of_a_card(project, card)
    st.stop()

PAIRS = {"Align two examples": spans_tab, "Align two links": links_tab}
view = view_choice([*PAIRS, "Induce from the corpus"])
if view in PAIRS:
    PAIRS[view]()
elif project:
    induction_tab(project)
else:
    st.page_link(
        START, label="Open a project first. The News wire sample is annotated.", icon=":material/arrow_forward:"
    )

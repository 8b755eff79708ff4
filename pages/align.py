"""What do these examples have in common, and which patterns follow?"""

import streamlit as st

from patternlearn import InputError, Project
from patternlearn.api.alignment import Excerpt, alignable_examples, excerpt_of
from patternlearn.api.learning import AlignmentSettings
from patternlearn.api.patterns import Example
from patternlearn.api.projects import ENGLISH
from patternlearn.ui.align.alignment import show_alignment
from patternlearn.ui.align.induction import induction_tab
from patternlearn.ui.common.markup import line, sentence_parts
from patternlearn.ui.common.session import CURATE, START, project_if_open, visitors_cache
from patternlearn.ui.common.settings_form import setting_input
from patternlearn.ui.common.widgets import view_choice

SENTENCES = (
    "The firm's chairman, [Anna Berg], said sales rose in New York.",
    "A spokesman, [Luis Alberto Vega], said that it would appeal.",
)
SCORES = ("without_layers", "target_score", "match_score", "mismatch_score", "gap_score", "rarity")

project = project_if_open()


def corpus_excerpt(project: Project, offered: list[Example]) -> Excerpt:
    def title(example: Example) -> str:
        before, span, after, _ = sentence_parts(project.text, example)
        return f"{before[-35:]}[{span}]{after}"

    columns = st.columns(2)
    first = columns[0].selectbox("First example", offered, 0, format_func=title)
    return excerpt_of(project.snapshot(), first, columns[1].selectbox("Second example", offered, 1, format_func=title))


def pair_tab() -> None:
    examples = alignable_examples(project.snapshot()) if project else {}
    settings = project.settings if project else AlignmentSettings()
    with st.container(horizontal=True, vertical_alignment="center"):
        typed = (
            st.radio(
                "Examples",
                ["Typed", "From the corpus"],
                horizontal=True,
                disabled=not examples,
                label_visibility="collapsed",
            )
            == "Typed"
        )
        label = None if typed else st.selectbox("Label", list(examples), label_visibility="collapsed", width=200)
        with st.popover("Scores and layers", icon=":material/tune:"):
            fields = AlignmentSettings.model_fields
            changes = {name: setting_input(name, fields[name], getattr(settings, name)) for name in SCORES}
    if project and label:
        excerpt = corpus_excerpt(project, examples[label])
    else:
        titles = ("First sentence, with its target in [brackets]", "Second sentence")
        first, second = (
            column.text_input(title, text, max_chars=1000, key=title, persist_state="session")
            for column, title, text in zip(st.columns(2), titles, SENTENCES, strict=True)
        )
        with st.spinner("Tagging …"):
            excerpt = visitors_cache().get(Excerpt.typed, [first, second], project.pipeline if project else ENGLISH)
    show_alignment(excerpt, settings.changed(**changes), project, "two")


def matches_of_a_card(project: Project, item_id: str) -> None:
    with st.container(horizontal=True, vertical_alignment="center"):
        st.page_link(CURATE, label="Back to the cards", icon=":material/arrow_back:")
        item = project.item(item_id)
        line(f"Two matches of {item.text}, aligned. The pattern keeps what many of its matches share.", "muted")
    if not (pair := item.evidence.get("aligned") or item.evidence.get("alike")):
        raise InputError("This card has no two matches to align. Choose another on the Curate page.")
    first, second = (Example(*example) for example in pair)
    show_alignment(excerpt_of(project.snapshot(), first, second), project.settings, project, "card")


if project and (card := st.query_params.get("pattern")):
    matches_of_a_card(project, card)
    st.stop()

VIEWS = ["Align two examples", "Induce from the corpus"]
view = view_choice(VIEWS)
if view == VIEWS[0]:
    pair_tab()
elif project:
    induction_tab(project)
else:
    st.page_link(
        START, label="Open a project first. The News wire sample is annotated.", icon=":material/arrow_forward:"
    )

"""How are my spans related, which patterns say so, and how do I start a relation of my own?"""

import streamlit as st

from patternlearn.api.relations import Relation, has_only_given_spans
from patternlearn.ui.common.links import kind_of, signature_in_words
from patternlearn.ui.common.markup import counted, line, notice
from patternlearn.ui.common.session import CURATE, LEXICON, current_project, undo
from patternlearn.ui.common.widgets import view_choice
from patternlearn.ui.curate.choices import CardChoice, choice_name, go_to_cards
from patternlearn.ui.relations.choosing import choose_relation
from patternlearn.ui.relations.links import show_links
from patternlearn.ui.relations.options import show_options
from patternlearn.ui.relations.patterns import add_pattern, show_patterns
from patternlearn.ui.relations.starting import start_relation

VIEWS = {"Patterns": show_patterns, "Add a pattern": add_pattern, "Links": show_links, "Options": show_options}

project = current_project()
if not project.labels and not has_only_given_spans(project.snapshot()):
    notice("info", "A relation joins labelled spans, and this project has none yet.")
    st.page_link(LEXICON, label="Add seeds", icon=":material/arrow_forward:")
    st.stop()


def summary(relation: Relation) -> str:
    accepted = sum(answer.is_right for answer in relation.answers.values())
    kind = f"Built-in {kind_of(relation)}" if relation.is_built_in else kind_of(relation).title()
    parts = [
        f"{kind}: {', '.join(map(signature_in_words, relation.signatures))}",
        f"{counted(accepted, 'link')} accepted, {len(relation.answers) - accepted:,} rejected",
        counted(len(relation.patterns), "pattern"),
    ]
    if relation.taught:
        parts.append(f"taught by {counted(len(relation.taught), 'annotated document')}")
    if relation.pairs:
        parts.append(f"started from {'; '.join(' → '.join(pair) for pair in relation.pairs)}")
    return " · ".join(parts)


undoable = project.next_undo()
with st.container(horizontal=True, vertical_alignment="center"):
    line(project.folder.name, "heading")
    relation = choose_relation(project)
    wants_cards = st.button("Curate it", type="primary", icon=":material/style:", disabled=not project.labels)
    if st.button("New relation", icon=":material/add:"):
        start_relation(project)
    st.button("Undo", icon=":material/undo:", disabled=not undoable, on_click=undo, args=(project,))
with st.container(gap="xsmall"):
    line(summary(relation), "strong one-line")
    if all(each.is_built_in for each in project.relations):
        line("These four roles are built in. New relation starts one of your own, such as Drug causes Condition.")
    if wants_cards:
        go_to_cards(project, CardChoice(relation=relation.name))
        st.switch_page(CURATE, query_params={"project": project.folder.name, "cards": choice_name(relation)})
with st.container(horizontal=True, vertical_alignment="center", wrap=False):
    view = view_choice(list(VIEWS))
    if undoable:
        line(f"Undo takes back {undoable.summary}.", "muted one-line")
VIEWS[view](project, relation)

"""The choices of the Cards menu."""

from typing import NamedTuple

import streamlit as st

from patternlearn import Project
from patternlearn.api.relations import LINK_KINDS, Relation
from patternlearn.ui.common.links import kind_of, own_first


class CardChoice(NamedTuple):
    """The cards that the next step may have."""

    kinds: list[str] | None = None
    """None stands for all."""
    relation: str | None = None


def choice_name(relation: Relation) -> str:
    """With its kind in front, since a relation may be called Terms or Links."""
    return f"{kind_of(relation).title()}: {relation.name}"


def card_choices(project: Project) -> dict[str, CardChoice]:
    relations = own_first(project.relations)
    has_relations = not relations[0].is_built_in
    choices = {"All cards": CardChoice(), "Patterns": CardChoice(["pattern"])}
    if project.terms() or not has_relations:
        choices |= {"Terms": CardChoice(["term"]), "Sentences": CardChoice(["sentence"])}
    if has_relations:
        choices["Links"] = CardChoice(["link"])
    return choices | {choice_name(relation): CardChoice(relation=relation.name) for relation in relations}


def go_to_cards(project: Project, choice: CardChoice) -> None:
    """Take a step of the chosen cards, unless the last step is one."""
    last = project.steps[-1].number if project.steps else 0
    if not (last and _last_step_fits(project, choice)):
        with st.spinner("Choosing cards …", show_time=True):
            project.advance(kinds=choice.kinds, relation=choice.relation, after=last, refit=False)


def _last_step_fits(project: Project, choice: CardChoice) -> bool:
    last = project.steps[-1]
    if not choice.relation:
        return choice.kinds is None or last.kind in choice.kinds
    items = project.candidates(last) if last.kind in LINK_KINDS else []
    has_undecided = len(project.verdicts(items)) < len(items)
    return has_undecided and all(item.label == choice.relation for item in items)

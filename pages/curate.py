"""Which patterns and terms does this round propose, and why? Yes or no?"""

import streamlit as st

from patternlearn.project.jobs import Job
from patternlearn.project.state import Step
from patternlearn.ui.evidence import score_panel
from patternlearn.ui.markup import line
from patternlearn.ui.review import review_deck
from patternlearn.ui.session import current_project
from patternlearn.ui.settings_form import edit_settings

project = current_project()
if not project.steps:
    with st.spinner("Scoring the first patterns …"):
        project.advance(after=0)


def step_title(step: Step) -> str:
    return f"Round {step.round}: {step.kind}s"


@st.fragment
def curate() -> None:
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
            width=190,
            key=f"step_{steps[0].number}",
        )
        with st.popover("Run unattended", icon=":material/fast_forward:"):
            rounds = st.number_input("Rounds", 1, 1000, 5)
            st.caption("Accepts all that each round proposes, and respects your decisions. One Undo takes it back.")
            if st.button("Run", type="primary"):
                Job(project.folder).start("learn", rounds=rounds)
                st.rerun()
        if st.button("Settings", icon=":material/tune:"):
            edit_settings(project)
    deck, panel = st.columns([2, 1])
    with deck:
        item = review_deck(project, step, project.candidates(step))
    with panel, st.container(key="score_panel"):
        if item:
            score_panel(item)


curate()

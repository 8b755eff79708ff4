"""How do the two methods work?"""

import streamlit as st

from patternlearn.ui.common.widgets import view_choice
from patternlearn.ui.lessons import alignment, bootstrapping

LESSONS = {"Bootstrapping": bootstrapping, "Alignment": alignment}

with st.container(horizontal=True):
    name = view_choice(list(LESSONS), "lesson")
    steps = {f"{number}. {step.title}": step for number, step in enumerate(LESSONS[name].STEPS, 1)}
    step = steps[view_choice(list(steps), name.lower())]

lesson, side = st.columns([3, 1], gap="medium")
with lesson.container(key="slide"):
    st.markdown(step.idea)
    st.latex(step.formula)
    live = st.container()
    st.markdown(f"**Try it.** {step.task}")
with side, st.spinner("Tagging …"):
    given = LESSONS[name].inputs()
with live:
    step.draw(given)

"""Patterns that are offered for retirement."""

from html import escape

import streamlit as st

from patternlearn import Decision, Project
from patternlearn.ui.common.session import callback

_SHOWN = 3


def offer_retirements(project: Project) -> None:
    if not (offered := project.retirements()):
        return
    st.markdown(f"**Patterns that you could retire: {len(offered):,}**")
    for item, reason in offered[:_SHOWN]:
        with st.container(border=True, gap="small"):
            st.html(f"<code>{escape(item.text)}</code> for {escape(item.label)}. {escape(reason)}")
            with st.container(horizontal=True):
                rejection = [Decision(item, "reject")]
                st.button("Retire", key=f"retire {item.id}", on_click=callback(project.decide), args=[rejection])
                st.button("Keep", key=f"keep {item.id}", on_click=callback(project.keep), args=[item])

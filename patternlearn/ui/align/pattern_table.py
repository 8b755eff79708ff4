"""A table of induced patterns, to search and to decide on."""

from collections.abc import Callable, Mapping

import pandas as pd
import streamlit as st

from patternlearn import Decision, Project
from patternlearn.api.patterns import Item, Verdict
from patternlearn.ui.common.session import announce
from patternlearn.ui.common.widgets import selectable_table


def pattern_table(
    project: Project, items: list[Item], owner: str, details: Mapping[str, Callable[[Item], object]]
) -> Item | None:
    """Returns the pattern whose evidence is wanted. `owner` is Label or Relation, and `details` are more columns."""
    with st.container(horizontal=True):
        query = st.text_input("Search", placeholder="Search the patterns", label_visibility="collapsed")
        names = sorted({item.label for item in items})
        wanted = st.multiselect(f"{owner}s", names, placeholder=f"All {owner.lower()}s", label_visibility="collapsed")
    items = [item for item in items if query.lower() in item.text.lower() and item.label in (wanted or names)]
    verdicts = project.verdicts(items)
    rows = [
        (
            item.label,
            item.text,
            *(item.evidence["counts"][name] for name in "pn"),
            *(detail(item) for detail in details.values()),
            verdicts.get(item.id, ""),
        )
        for item in items
    ]
    frame = pd.DataFrame(rows, columns=[owner, "Pattern", "Right", "Wrong", *details, "Verdict"])
    shares = dict.fromkeys(("Precision", "Confidence"), st.column_config.NumberColumn(format="%.2f"))
    selection = selectable_table(frame, "pairs", height=318, column_config={**shares, "Pattern": {"width": 340}})
    chosen = [items[row] for row in selection]
    with st.container(horizontal=True, vertical_alignment="center"):
        st.button("Accept selected", disabled=not chosen, on_click=_decide, args=(project, chosen, "accept"))
        st.button("Reject selected", disabled=not chosen, on_click=_decide, args=(project, chosen, "reject"))
        st.caption(f"{len(items):,} patterns. Select one to see its evidence below.")
    return next(iter(chosen[-1:] or items), None)


def _decide(project: Project, items: list[Item], verdict: Verdict) -> None:
    project.decide([Decision(item.id, verdict) for item in items])
    what = items[0].text if len(items) == 1 else f"{len(items):,} patterns"
    announce(f"{verdict.title()}ed {what}.")

"""How good is it, what did it find, and how do I take it with me?"""

import streamlit as st

from patternlearn.ui.common.markup import line
from patternlearn.ui.common.session import CURATE, current_project
from patternlearn.ui.common.widgets import cancellable, view_choice
from patternlearn.ui.results.export import export_view
from patternlearn.ui.results.findings import counts_view, cross_view
from patternlearn.ui.results.links import links_view, records_view
from patternlearn.ui.results.quality import curator_view, mistakes_view, sample_view, scores_view

OF_SPANS = {"Terms found": counts_view, "Together": cross_view, "Judge a sample": sample_view}
OF_PROJECT = {
    "Links": links_view,
    "Records": records_view,
    "Scores": scores_view,
    "Errors": mistakes_view,
    "Simulated curator": curator_view,
    "Export": export_view,
}

project = current_project(for_learning=False)
with st.container(horizontal=True, vertical_alignment="center"):
    line(project.folder.name, "heading")
    view = view_choice([*OF_SPANS, *OF_PROJECT])
if view in OF_PROJECT:
    OF_PROJECT[view](project)
elif len((findings := cancellable("findings", project.findings)).spans):
    OF_SPANS[view](project, findings)
else:
    st.page_link(
        CURATE, label="Nothing is found yet. Add seeds, and accept some terms.", icon=":material/arrow_forward:"
    )

"""Which measure should I trust here?"""

import streamlit as st

from patternlearn.ui.common.markup import line
from patternlearn.ui.common.session import LEXICON, current_project
from patternlearn.ui.common.widgets import view_choice
from patternlearn.ui.compare.this_round import round_view
from patternlearn.ui.compare.whole_runs import judging_view, runs_view

VIEWS = {"This round": round_view, "Whole runs": runs_view, "Judge terms": judging_view}

project = current_project()
with st.container(horizontal=True, vertical_alignment="center"):
    line(project.folder.name, "heading")
    view = view_choice(list(VIEWS))
if project.terms():
    VIEWS[view](project)
else:
    st.page_link(LEXICON, label="Measures are compared from seeds. Add some first.", icon=":material/arrow_forward:")

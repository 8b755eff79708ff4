"""Which measure should I trust here?"""

import streamlit as st

from patternlearn.ui.markup import line
from patternlearn.ui.round_comparison import round_view
from patternlearn.ui.run_comparison import judging_view, runs_view
from patternlearn.ui.session import LEXICON, current_project
from patternlearn.ui.widgets import view_choice

VIEWS = {"This round": round_view, "Whole runs": runs_view, "Judge terms": judging_view}

project = current_project()
with st.container(horizontal=True, vertical_alignment="center"):
    line(project.folder.name, "heading")
    view = view_choice(list(VIEWS))
if project.terms():
    VIEWS[view](project)
else:
    st.page_link(LEXICON, label="Measures are compared from seeds. Add some first.", icon=":material/arrow_forward:")

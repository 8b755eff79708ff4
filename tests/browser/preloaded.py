"""What every server would load for itself. They are forked from a process that has imported this."""

import tempfile
from importlib import import_module

from patternlearn import Project, Settings

for module in ("altair", "pandas", "streamlit.web.cli", "patternlearn.api.studies", "patternlearn.api.charts"):
    import_module(module)

with tempfile.TemporaryDirectory() as folder:
    texts = [f"Anna took {number} mg of zinc." for number in range(30)]
    # An encoder's threads would not outlive the fork.
    Project.create(
        folder, texts, [("Drug", "zinc")], settings=Settings.preset("default").changed(encoder="none")
    ).warm_up()

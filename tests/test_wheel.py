import os
import subprocess
import sys
import zipfile

from hatchling.builders.wheel import WheelBuilder

from patternlearn.locations import SITE

SCRIPT = """
import sys
from streamlit.testing.v1 import AppTest
from patternlearn.ui.hosting.samples import create_sample
from patternlearn.locations import SITE
from patternlearn.ui.common.markup import asset

items = create_sample("animals", "p").queue()
print(SITE, bool(items), (SITE / ".streamlit/config.toml").exists(), bool(asset("deck.js")))
print(AppTest.from_file(SITE / "pages/start.py", default_timeout=60).run().button[0].label)
"""


def test_the_wheel_holds_the_app_and_the_samples(tmp_path):
    (wheel,) = WheelBuilder(str(SITE)).build(directory=str(tmp_path), versions=["standard"])
    with zipfile.ZipFile(wheel) as archive:
        archive.extractall(tmp_path)
    environment = os.environ | {"PATTERNLEARN_HOME": str(tmp_path / "home")}
    output = subprocess.check_output([sys.executable, "-c", SCRIPT], cwd=tmp_path, env=environment, text=True)
    assert output.splitlines() == [f"{tmp_path / 'patternlearn' / 'site'} True True True", "Open sample"]

import json
import os
import shutil
import subprocess
import sys
import zipfile

import pytest
from hatchling.builders.wheel import WheelBuilder
from helpers import found_in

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


LOAD = """
import json, spacy, patternlearn
print(patternlearn.__file__)
print(json.dumps([[entity.text, entity.label_] for entity in spacy.load("pipeline")(input()).ents]))
"""


@pytest.fixture(scope="module")
def wheel(tmp_path_factory):
    (path,) = WheelBuilder(str(SITE)).build(directory=str(tmp_path_factory.mktemp("wheel")), versions=["standard"])
    return path


def test_an_exported_pipeline_loads_where_only_the_wheel_is_installed(wheel, learned, tmp_path):
    uv = os.environ.get("UV") or shutil.which("uv")
    if not uv:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("uv is not on the PATH.")
    learned.export(tmp_path / "pipeline", "spacy")
    subprocess.run([uv, "venv", "--quiet", "--python", sys.executable, "clean"], cwd=tmp_path, check=True)
    subprocess.run([uv, "pip", "install", "--quiet", "--python", "clean", wheel], cwd=tmp_path, check=True)
    text = learned.text(0)
    load = [tmp_path / "clean" / "bin" / "python", "-I", "-c", LOAD]
    source, found = subprocess.check_output(load, cwd=tmp_path, input=text, text=True).splitlines()
    assert source.startswith(str(tmp_path / "clean"))
    assert list(map(tuple, json.loads(found))) == found_in(learned, text) != []


def test_the_wheel_holds_the_app_and_the_samples(wheel, tmp_path):
    with zipfile.ZipFile(wheel) as archive:
        archive.extractall(tmp_path)
    environment = os.environ | {"PATTERNLEARN_HOME": str(tmp_path / "home")}
    output = subprocess.check_output([sys.executable, "-c", SCRIPT], cwd=tmp_path, env=environment, text=True)
    assert output.splitlines() == [f"{tmp_path / 'patternlearn' / 'site'} True True True", "Open sample"]

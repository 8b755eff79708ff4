"""Each project in tests/projects was stored by an earlier commit. Never make one again: add another."""

import json
import shutil
from pathlib import Path

import pytest

from patternlearn import Project

STORED = sorted(path.parent for path in (Path(__file__).parent / "projects").glob("*/project.sqlite"))


@pytest.mark.parametrize("folder", STORED, ids=lambda folder: folder.name)
def test_a_stored_project_opens_whole(folder, tmp_path):
    project = Project(shutil.copytree(folder, tmp_path / "project"))
    expected = json.loads((folder / "expected.json").read_text())
    assert project.terms_csv().splitlines() == expected["terms"]
    assert project.patterns_csv().splitlines() == expected["patterns"]
    assert [[item.text for item in project.candidates(step)] for step in project.steps] == expected["steps"]
    assert [[d.text[s.start : s.end] for s in spans] for d, spans in project.extract()] == expected["spans"]
    assert [project.comparison(name).summary().to_csv() for name in project.comparisons] == expected.get("compared", [])

import shutil

import pytest
from hypothesis import HealthCheck, settings

from patternlearn import Project
from patternlearn.project.samples import create_sample

settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def indexed_forum(tmp_path_factory):
    project = create_sample("forum", tmp_path_factory.mktemp("samples") / "forum")
    project.index()
    return project.folder


@pytest.fixture
def forum(indexed_forum, tmp_path):
    """A copy of the forum sample that a test may change."""
    return Project(shutil.copytree(indexed_forum, tmp_path / "forum"))

import shutil

import pytest
from helpers import CHAIN, CHAIN_SEEDS, CHAIN_SETTINGS
from hypothesis import HealthCheck, settings

from patternlearn import Project, read_documents, read_seeds
from patternlearn.locations import SITE

settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def indexed_forum(tmp_path_factory):
    """The sample's text and seeds, without its relations."""
    source = SITE / "sample_data" / "forum"
    documents, seeds = read_documents(source / "posts.jsonl").documents, read_seeds(source / "seeds.csv")
    project = Project.create(tmp_path_factory.mktemp("samples") / "forum", documents, seeds)
    project.index()
    return project.folder


@pytest.fixture
def forum(indexed_forum, tmp_path):
    """A copy of the forum sample that a test may change."""
    return Project(shutil.copytree(indexed_forum, tmp_path / "forum"))


@pytest.fixture(scope="session")
def learned_forum(indexed_forum, tmp_path_factory):
    project = Project(shutil.copytree(indexed_forum, tmp_path_factory.mktemp("samples") / "learned"))
    project.learn()
    return project.folder


@pytest.fixture
def learned(learned_forum, tmp_path):
    """The same after an unattended run."""
    return Project(shutil.copytree(learned_forum, tmp_path / "learned"))


@pytest.fixture
def chain(tmp_path):
    """The seeds give `she took`, which gives gamma and delta, which give `works well`, which gives omega."""
    project = Project.create(tmp_path / "p", CHAIN, CHAIN_SEEDS, settings=CHAIN_SETTINGS, pipeline="blank:en")
    project.learn()
    return project

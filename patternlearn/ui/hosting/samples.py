"""The sample corpora."""

from pathlib import Path
from typing import NamedTuple

from patternlearn import InputError, Project, Settings, read_documents, read_seeds
from patternlearn.api.files import read_link_seeds
from patternlearn.api.runtime import SITE, Progress, silent


class Sample(NamedTuple):
    title: str
    summary: str
    file: str
    settings: Settings


SAMPLES = {
    "forum": Sample(
        "Patient forum",
        "Made-up forum posts. Learn drugs and conditions from eight seeds each, and which causes which.",
        "posts.jsonl",
        Settings.preset("default"),
    ),
    "news": Sample(
        "News wire",
        "Made-up annotated news. Induce patterns by aligning its names.",
        "articles.jsonl",
        Settings.preset("default").changed(min_support=3),
    ),
    "animals": Sample(
        "Animals",
        "A few sentences, small enough to check the paper's measure by hand.",
        "sentences.txt",
        Settings.preset("paper").changed(common_words=0),
    ),
}


def create_sample(name: str, folder: Path, progress: Progress = silent) -> Project:
    if name not in SAMPLES:
        raise InputError(f"There is no sample {name!r}. Choose from: {', '.join(SAMPLES)}.")
    source = SITE / "sample_data" / name
    documents = read_documents(source / SAMPLES[name].file, split="line").documents
    seeds = read_seeds(source / "seeds.csv") if (source / "seeds.csv").exists() else []
    project = Project.create(folder, documents, seeds, settings=SAMPLES[name].settings, progress=progress)
    if (relations := source / "relations.jsonl").exists():
        # As no action: like the seeds, they are there from the start.
        project.relate(read_link_seeds(relations), action="")
    return project

"""What an app needs around a `Project`: background jobs, a cache, the log's records, and downloaded models."""

from patternlearn.cache import Cache
from patternlearn.corpus.encoder_files import DEFAULT_ENCODER, MULTILINGUAL_ENCODER, NO_ENCODER, locate_encoder
from patternlearn.language.pipelines import BLANK_PREFIX, ENGLISH, HOST_VARIABLE, locate_pipeline, pipeline_for
from patternlearn.patterns.rules import Known
from patternlearn.project.actions.indexing import is_tagged
from patternlearn.project.jobs import Job
from patternlearn.project.log.state import Step
from patternlearn.project.queries.progress import Answer, RoundFigures
from patternlearn.project.queries.provenance import Ancestry
from patternlearn.project.records.simulation import CuratorPoint
from patternlearn.project.storage.identity import user_sources
from patternlearn.project.storage.store import FILE_NAME

__all__ = [
    "BLANK_PREFIX",
    "DEFAULT_ENCODER",
    "ENGLISH",
    "FILE_NAME",
    "HOST_VARIABLE",
    "MULTILINGUAL_ENCODER",
    "NO_ENCODER",
    "Ancestry",
    "Answer",
    "Cache",
    "CuratorPoint",
    "Job",
    "Known",
    "RoundFigures",
    "Step",
    "is_tagged",
    "locate_encoder",
    "locate_pipeline",
    "pipeline_for",
    "user_sources",
]

"""Progress and workers. It is quick to import, so a command can use it before it knows its work."""

from patternlearn.errors import StorageError, is_out_of_room, write_problem
from patternlearn.export.formats import FORMATS
from patternlearn.locations import SITE
from patternlearn.progress import Progress, counted, silent
from patternlearn.workers import check_cluster, collect_rarely

__all__ = [
    "FORMATS",
    "SITE",
    "Progress",
    "StorageError",
    "check_cluster",
    "collect_rarely",
    "counted",
    "is_out_of_room",
    "silent",
    "write_problem",
]

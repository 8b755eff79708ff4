"""A classroom: each visitor works on private copies of the samples, which go when it closes."""

import os
import re
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from patternlearn import InputError, Project
from patternlearn.ui.hosting.shelf import Shelf

CLASSROOM_VARIABLE = "PATTERNLEARN_CLASSROOM"
MAX_COPIES = 10


@contextmanager
def open_classroom() -> Iterator[None]:
    """Index each sample and take its first step once, so that a visitor's copy is ready at once."""
    from patternlearn.ui.hosting.samples import SAMPLES, create_sample

    with tempfile.TemporaryDirectory(prefix="patternlearn-classroom-", ignore_cleanup_errors=True) as folder:
        for name in SAMPLES:
            create_sample(name, Path(folder) / "samples" / name).prepare()
        os.environ[CLASSROOM_VARIABLE] = folder
        yield


def visitors_shelf(visitor: str) -> Shelf:
    if not re.fullmatch("[0-9a-f]{32}", visitor):
        raise InputError("The classroom needs cookies. Allow them, and reload the page.")
    return Shelf(Path(os.environ[CLASSROOM_VARIABLE]) / visitor)


def copy_sample(name: str, folder: Path) -> None:
    if len(Shelf(folder.parent).listings()) >= MAX_COPIES:
        raise InputError(f"A visitor has at most {MAX_COPIES} copies. Delete one first.")
    Project(Path(os.environ[CLASSROOM_VARIABLE]) / "samples" / name).fork(folder)

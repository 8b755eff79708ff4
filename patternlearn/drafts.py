"""Scratch folders beside an output, which do not outlast their process for long."""

import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from filelock import FileLock, Timeout

_PREFIX = ".draft-"
_LOCK, _MARK = "patternlearn.lock", "patternlearn.locked"


@contextmanager
def draft_beside(path: Path) -> Iterator[Path]:
    """A free path with the same name on the same disk. Whatever is left there when the block ends is deleted."""
    path = path.absolute()
    _delete_abandoned(path.parent)
    scratch = Path(tempfile.mkdtemp(prefix=_PREFIX, dir=path.parent))
    try:
        with FileLock(scratch / _LOCK):
            # Only now, or another process could take the folder for abandoned before it is locked.
            (scratch / _MARK).touch()
            (scratch / "draft").mkdir()
            yield scratch / "draft" / path.name
    finally:
        shutil.rmtree(scratch, ignore_errors=True)


def _delete_abandoned(folder: Path) -> None:
    """Those of processes that were killed. The system has freed their locks."""
    for mark in folder.glob(f"{_PREFIX}*/{_MARK}"):
        with suppress(Timeout, OSError):
            with FileLock(mark.with_name(_LOCK), timeout=0):
                mark.unlink()
            shutil.rmtree(mark.parent)

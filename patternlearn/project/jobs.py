"""Long work in a process of its own, so that it outlives a page and leaves the app responsive.

A job holds a lock in the project's cache while it runs, writes its progress there, and stops when a file says so.
"""

import json
import logging
import os
import subprocess
import sys
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any, Literal, NamedTuple, TypeVar

from filelock import FileLock, Timeout

from patternlearn.errors import InputError, StorageError
from patternlearn.locations import SITE
from patternlearn.project.facade import Project
from patternlearn.project.storage.identity import USER_VARIABLE, current_user
from patternlearn.project.workspace import CACHE_FOLDER
from patternlearn.workers import collect_rarely

Task = Literal["prepare", "learn", "induce", "generalise", "compare", "simulate"]
STUDIES = ("compare", "simulate")
"""These change no rule, so they run beside curation, each as a job of its own."""

_SECONDS_TO_START = 30
_TRIES, _SECONDS_BETWEEN_TRIES = 100, 0.02
Result = TypeVar("Result")


class Status(NamedTuple):
    state: Literal["idle", "starting", "running", "cancelled", "failed"] = "idle"
    stage: str = ""
    """For a failed job, what went wrong."""
    done: int = 0
    total: int = 1

    @property
    def is_active(self) -> bool:
        return self.state in ("starting", "running")


class CancelledError(Exception):
    pass


class Job:
    """The job that changes a project, or one of its `STUDIES`."""

    def __init__(self, folder: Path, task: str = "") -> None:
        self.folder = folder
        name = f"job.{task}" if task in STUDIES else "job"
        self._status, self._cancel, self._lock = (
            folder / CACHE_FOLDER / f"{name}.{end}" for end in ("json", "cancel", "lock")
        )

    def start(self, task: Task, **arguments: Any) -> None:
        if self.status().is_active:
            return
        try:
            self._status.parent.mkdir(exist_ok=True)
            self._cancel.unlink(missing_ok=True)
            self._write(Status("starting", "Starting"))
        except OSError as error:
            raise StorageError(
                f"Cannot write in {self._status.parent}: {error.strerror}. Check the disk's space."
            ) from None
        # -P keeps the working directory off the import path.
        command = [sys.executable, "-P", "-m", __name__, str(self.folder.absolute()), task, json.dumps(arguments)]
        variables = {USER_VARIABLE: current_user()}
        if (SITE / "patternlearn").is_dir():
            # A checkout runs without being installed.
            variables["PYTHONPATH"] = os.pathsep.join(filter(None, [str(SITE), os.environ.get("PYTHONPATH")]))
        process = subprocess.Popen(
            command, stdin=subprocess.DEVNULL, start_new_session=True, env=os.environ | variables
        )
        threading.Thread(target=process.wait, daemon=True).start()

    def cancel(self) -> None:
        self._cancel.touch()

    def dismiss(self) -> None:
        """Forget how the last job ended."""
        _patiently(lambda: self._status.unlink(missing_ok=True))

    def status(self) -> Status:
        status = self._read()
        if status.state == "starting" and time.time() - self._status.stat().st_mtime < _SECONDS_TO_START:
            return status
        if status.is_active:
            with suppress(Timeout), FileLock(self._lock, timeout=0):
                # Read again: it may have ended well just now.
                status = self._read()
                return Status("failed", "The work was interrupted.") if status.is_active else status
        return status

    def run(self, task: Task, arguments: dict[str, Any]) -> None:
        def report(stage: str, done: int, total: int) -> None:
            if self._cancel.exists():
                raise CancelledError
            self._write(Status("running", stage, done, total))

        with FileLock(self._lock):
            try:
                report("Starting", 0, 1)
                getattr(Project(self.folder), task)(progress=report, **arguments)
                self._write(Status())
            except CancelledError:
                self._write(Status("cancelled"))
            except InputError as error:
                self._write(Status("failed", error.for_pages))
            except Exception as error:
                logging.exception("The job failed")
                self._write(Status("failed", f"Unexpected {type(error).__name__}. The app's terminal has the details."))

    def _read(self) -> Status:
        try:
            return Status(*json.loads(_patiently(self._status.read_bytes)))
        except (OSError, ValueError, TypeError):
            return Status()

    def _write(self, status: Status) -> None:
        partial = self._status.with_suffix(".partial")
        partial.write_text(json.dumps(status))
        _patiently(lambda: partial.replace(self._status))


def _patiently(call: Callable[[], Result]) -> Result:
    """Windows refuses to replace a file while another process reads it, and to read it while it is replaced."""
    for _ in range(_TRIES):
        with suppress(PermissionError):
            return call()
        time.sleep(_SECONDS_BETWEEN_TRIES)
    return call()


if __name__ == "__main__":
    collect_rarely()
    Job(Path(sys.argv[1]), sys.argv[2]).run(sys.argv[2], json.loads(sys.argv[3]))  # type: ignore[arg-type]

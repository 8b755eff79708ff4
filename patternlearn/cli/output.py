"""Standard output, as the commands need it."""

import io
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager

from patternlearn import InputError
from patternlearn.api.runtime import is_out_of_room, write_problem


@contextmanager
def checked_output() -> Iterator[None]:
    """Results are UTF-8 on every system, with the line ends that their format has. A full disk is an error."""
    if isinstance(sys.stdout.buffer, io.RawIOBase):
        # With PYTHONUNBUFFERED, a write that only partly fits on the disk would pass for a whole one.
        sys.stdout = io.TextIOWrapper(io.BufferedWriter(sys.stdout.buffer), line_buffering=True)
    sys.stdout.reconfigure(encoding="utf-8", newline="")  # type: ignore[union-attr]
    try:
        try:
            yield
        finally:
            sys.stdout.flush()
    except BrokenPipeError:
        _discard_the_rest()
        sys.exit(1)
    except OSError as error:
        if not is_out_of_room(error):
            raise
        _discard_the_rest()
        raise InputError(f"Cannot write the output: {write_problem(error)}") from None


def _discard_the_rest() -> None:
    """Or Python would try to write it as it exits, and fail again."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())

"""How long work reports on itself."""

from collections.abc import Callable

Progress = Callable[[str, int, int], None]
"""Called with a stage's name, the steps done and the steps in all. Raise from it to cancel."""


def silent(stage: str, done: int, total: int) -> None:
    """Report nothing."""

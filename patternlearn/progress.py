"""How long work reports on itself."""

from collections.abc import Callable, Iterable, Iterator
from typing import TypeVar

Progress = Callable[[str, int, int], None]
"""Called with a stage's name, the steps done and the steps in all. Raise from it to cancel."""


def silent(stage: str, done: int, total: int) -> None:
    """Report nothing."""


Part = TypeVar("Part")


def counted(parts: Iterable[Part], stage: str, total: int, progress: Progress) -> Iterator[Part]:
    """The parts, with a report for each hundredth of them."""
    progress(stage, 0, total)
    for done, part in enumerate(parts, 1):
        yield part
        if done % (total // 100 + 1) == 0:
            progress(stage, done, total)

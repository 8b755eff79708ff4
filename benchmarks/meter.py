"""Seconds and peak memory, printed as they are measured."""

import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress

import psutil


def memory_in_use() -> int:
    """Of this process and all that it started, but for the browser and its driver."""
    total, this = 0, psutil.Process()
    for process in [this, *this.children(recursive=True)]:
        with suppress(psutil.Error):
            total += process.memory_info().rss * process.name().startswith("python")
    return total


class Meter:
    def __init__(self, corpus: str) -> None:
        self.corpus = corpus
        self.seconds: dict[str, float] = {}

    def report(self, interface: str, name: str, seconds: float, gigabytes: float | None = None) -> None:
        self.seconds[name] = seconds
        print(
            f"{self.corpus},{interface},{name},{seconds:.3f},{'' if gigabytes is None else f'{gigabytes:.2f}'}",
            flush=True,
        )

    def ratio(self, name: str, first: str, second: str) -> None:
        print(f"{self.corpus},ratio,{name},{self.seconds[first] / self.seconds[second]:.3f},", flush=True)

    @contextmanager
    def timed(self, interface: str, name: str) -> Iterator[None]:
        """For work in other processes. What this one holds is not counted."""
        done, peaks = threading.Event(), [0]

        def watch() -> None:
            while not done.wait(0.2):
                peaks.append(memory_in_use() - psutil.Process().memory_info().rss)

        threading.Thread(target=watch, daemon=True).start()
        start = time.perf_counter()
        try:
            yield
        finally:
            done.set()
        self.report(interface, name, time.perf_counter() - start, max(peaks) / 1e9)

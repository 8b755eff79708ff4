"""Mapping a function over shards: here, on this machine's cores, or on a Dask cluster."""

import gc
import os
import threading
import time
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import BrokenExecutor, Executor, Future
from contextlib import contextmanager
from itertools import chain, islice
from typing import TypeVar

from patternlearn.errors import InputError

Task = TypeVar("Task")
Result = TypeVar("Result")
_ONE_THREAD = dict.fromkeys(
    ("OPENBLAS_NUM_THREADS", "OMP_NUM_THREADS", "MKL_NUM_THREADS", "VECLIB_MAXIMUM_THREADS"), "1"
)
_MOST_PROCESSES = 8
"""Each holds its own models."""
_CONNECT_SECONDS = 10


def map_shards(
    function: Callable[[Task], Result], tasks: Iterable[Task], *, worth_a_pool: int, scheduler: str | None = None
) -> Iterator[tuple[Task, Result]]:
    """Each task with its result, in order. Only a few are in memory at a time."""
    tasks = iter(tasks)
    first = list(islice(tasks, worth_a_pool))
    if not scheduler and len(first) < worth_a_pool:
        yield from ((task, function(task)) for task in first)
        return
    running: deque[tuple[Task, Future[Result]]] = deque()
    with _cluster(scheduler) if scheduler else _processes() as (executor, workers):
        try:
            for task in chain(first, tasks):
                running.append((task, executor.submit(function, task)))
                if len(running) > 2 * workers:
                    yield _oldest(running)
            while running:
                yield _oldest(running)
        finally:
            for _, future in running:
                future.cancel()


def _oldest(running: deque[tuple[Task, Future[Result]]]) -> tuple[Task, Result]:
    task, future = running.popleft()
    try:
        return task, future.result()
    except BrokenExecutor:
        raise InputError("A worker process was killed, perhaps for lack of memory. Run this again.") from None


@contextmanager
def _processes() -> Iterator[tuple[Executor, int]]:
    # Unlike multiprocessing, loky does not run the caller's script again in each worker.
    from loky import ProcessPoolExecutor, cpu_count

    workers = min(cpu_count(), _MOST_PROCESSES)
    executor = ProcessPoolExecutor(workers, env=_ONE_THREAD, initializer=_start_worker, initargs=(os.getpid(),))
    try:
        yield executor, workers
    finally:
        executor.shutdown()


def check_cluster(scheduler: str) -> None:
    with _cluster(scheduler):
        pass


@contextmanager
def _cluster(scheduler: str) -> Iterator[tuple[Executor, int]]:
    """Dask gives the tasks of a worker that dies to another."""
    try:
        from distributed import Client
    except ImportError:
        raise InputError('A cluster needs Dask. Run `pip install ".[dask]"` in patternlearn\'s folder.') from None
    try:
        client = Client(scheduler, timeout=_CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise InputError(f"Cannot reach a Dask scheduler at {scheduler} ({error}). Check that it runs.") from None
    with client:
        if not (threads := sum(client.nthreads().values())):
            raise InputError(f"The scheduler at {scheduler} has no workers. Start some with `dask worker {scheduler}`.")
        yield client.get_executor(pure=False), threads


def collect_rarely() -> None:
    """For our own processes. Python would scan millions of long-lived words again and again while they load."""
    gc.set_threshold(200_000, 20, 20)


def _start_worker(parent: int) -> None:
    def follow_parent() -> None:
        """A parent that is killed cannot tell its workers to stop."""
        while os.getppid() == parent:
            time.sleep(1)
        os._exit(1)

    if os.name == "posix":
        threading.Thread(target=follow_parent, daemon=True).start()
        # Someone may be curating meanwhile.
        os.nice(5)
    collect_rarely()

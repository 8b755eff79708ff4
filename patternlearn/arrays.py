"""Array types, and the few operations on ragged arrays that NumPy lacks."""

import threading
from collections.abc import Hashable, Iterable
from contextlib import AbstractContextManager, ExitStack
from functools import cache
from typing import Any, Protocol, TypeVar

import numpy as np
from numpy.typing import NDArray
from threadpoolctl import ThreadpoolController

Ints = NDArray[np.signedinteger[Any]]
Floats = NDArray[np.floating[Any]]
Bools = NDArray[np.bool_]

Value = TypeVar("Value", bound=Hashable)

_thread_pools = cache(ThreadpoolController)
_ROWS_A_BATCH = 50_000
_ODD_MULTIPLIER = np.int64(-7046029254386353131)


class _OneThread:
    """The limit holds for the whole process, so only the last of several threads to leave may lift it."""

    def __init__(self) -> None:
        self._lock, self._inside, self._limits = threading.Lock(), 0, ExitStack()

    def __enter__(self) -> None:
        with self._lock:
            if not self._inside:
                self._limits.enter_context(_thread_pools().limit(limits=1))
            self._inside += 1

    def __exit__(self, *_: object) -> None:
        with self._lock:
            self._inside -= 1
            if not self._inside:
                self._limits.close()


_ONE_THREAD = _OneThread()


def one_thread() -> AbstractContextManager[None]:
    """For matrix products that are too small to share: waiting threads slow a busy machine tenfold.

    It also makes sums come out alike, whatever the number of cores and whatever other threads are doing.
    """
    return _ONE_THREAD


def ints(values: Iterable[int] = ()) -> Ints:
    return np.fromiter(values, np.int64)


def ranges(starts: Ints, ends: Ints) -> tuple[Ints, Ints]:
    """Every index of every range, as (the range's number, the index)."""
    sizes = ends - starts
    owner = np.repeat(np.arange(len(sizes)), sizes)
    return owner, np.arange(len(owner)) + (starts - (np.cumsum(sizes) - sizes))[owner]


def join(queries: Ints, sorted_keys: Ints) -> tuple[Ints, Ints]:
    """Every pair of a query and a key that are equal, as (the query's index, the key's index)."""
    return ranges(np.searchsorted(sorted_keys, queries, "left"), np.searchsorted(sorted_keys, queries, "right"))


def run_starts(*columns: NDArray[Any]) -> Bools:
    """True at each row that differs from the row before."""
    first = np.zeros(len(columns[0]), bool)
    first[:1] = True
    for column in columns:
        first[1:] |= column[1:] != column[:-1]
    return first


def distinct(values: Ints) -> Ints:
    """In order. `np.unique` hashes integers, which is several times slower."""
    values = np.sort(values, axis=None)
    return values[run_starts(values)]


def ranks_within(group: Ints, values: NDArray[Any]) -> tuple[Ints, Ints]:
    """For each row, its rank by value among the rows of its group, from 0, and how many those are."""
    order, sizes = np.lexsort((values, group)), np.bincount(group)
    rank = np.empty(len(group), np.int64)
    rank[order] = np.arange(len(group)) - (np.cumsum(sizes) - sizes)[group[order]]
    return rank, sizes[group]


def encode(values: Iterable[Value]) -> tuple[dict[Value, int], Ints]:
    """Number the distinct values in order of appearance."""
    numbers: dict[Value, int] = {}
    return numbers, ints(numbers.setdefault(value, len(numbers)) for value in values)


def mix(keys: Ints, symbols: Ints | int) -> Ints:
    """Extend 64-bit hashes of sequences by one symbol each."""
    mixed: Ints = keys + symbols
    mixed += 1
    mixed *= _ODD_MULTIPLIER
    mixed ^= (mixed.view(np.uint64) >> np.uint64(29)).view(np.int64)
    mixed *= _ODD_MULTIPLIER
    return mixed


def batches(size: int) -> list[slice]:
    """At least one. Work in batches bounds the temporary arrays, and keeps them in the processor's cache."""
    return [slice(first, first + _ROWS_A_BATCH) for first in range(0, size or 1, _ROWS_A_BATCH)]


class Symbols(Protocol):
    def __getitem__(self, rows: Ints, /) -> Ints: ...


def hash_ranges(symbols: Symbols, starts: Ints, ends: Ints) -> Ints:
    """A 64-bit hash of each non-empty stretch of `symbols`."""

    def hashes(starts: Ints, ends: Ints) -> Ints:
        owner, index = ranges(starts, ends)
        hashed = mix(mix(np.zeros(len(index), np.int64), symbols[index]), index - starts[owner])
        return np.add.reduceat(hashed, np.flatnonzero(run_starts(owner)))

    return np.concatenate([hashes(starts[rows], ends[rows]) for rows in batches(len(starts))])


def number_keys(keys: NDArray[Any]) -> tuple[Ints, Ints]:
    """Number the distinct keys in order of appearance. Returns each one's first row, and each row's number."""
    from pandas import factorize

    number = factorize(keys)[0].astype(np.int32)
    return np.flatnonzero(run_starts(np.maximum.accumulate(number))), number


def find_sorted(sorted_keys: Ints, queries: Ints) -> Ints:
    """Each query's index among some distinct sorted keys, or -1."""
    if not len(sorted_keys):
        return np.full(queries.shape, -1)
    rows = np.searchsorted(sorted_keys, queries).clip(max=len(sorted_keys) - 1)
    return np.where(sorted_keys[rows] == queries, rows, -1)


class Postings:
    """Where each value of a column of small integers stands."""

    def __init__(self, column: Ints, values: int) -> None:
        from scipy.sparse import csr_array

        # Transposing a sparse matrix is a counting sort, which is several times faster than `argsort`.
        bounds = np.arange(len(column) + 1, dtype=np.int32)
        by_value = csr_array(
            (np.ones(len(column), bool), column.astype(np.int32), bounds), shape=(len(column), values)
        ).tocsc()
        self.order: Ints = by_value.indices
        self.bounds: Ints = by_value.indptr.astype(np.int64)

    def rows(self, values: Ints) -> Ints:
        """Value by value, and for each in order."""
        return self.order[ranges(self.bounds[values], self.bounds[values + 1])[1]].astype(np.int64)

"""Array types, and the few operations on ragged arrays that NumPy lacks."""

from collections.abc import Hashable, Iterable
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

Ints = NDArray[np.signedinteger[Any]]
Floats = NDArray[np.floating[Any]]
Bools = NDArray[np.bool_]

Value = TypeVar("Value", bound=Hashable)

_ODD_MULTIPLIER = np.int64(-7046029254386353131)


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


def encode(values: Iterable[Value]) -> tuple[dict[Value, int], Ints]:
    """Number the distinct values in order of appearance."""
    numbers: dict[Value, int] = {}
    return numbers, ints(numbers.setdefault(value, len(numbers)) for value in values)


def mix(keys: Ints, symbols: Ints | int) -> Ints:
    """Extend 64-bit hashes of sequences by one symbol each."""
    mixed = (keys + symbols + 1) * _ODD_MULTIPLIER
    result: Ints = (mixed ^ (mixed.view(np.uint64) >> np.uint64(29)).view(np.int64)) * _ODD_MULTIPLIER
    return result


def hash_ranges(symbols: Ints, starts: Ints, ends: Ints) -> Ints:
    """A 64-bit hash of each non-empty stretch of `symbols`."""
    owner, index = ranges(starts, ends)
    hashed = mix(mix(np.zeros(len(index), np.int64), symbols[index]), index - starts[owner])
    return np.add.reduceat(hashed, np.flatnonzero(run_starts(owner)))


def find_sorted(sorted_keys: Ints, queries: Ints) -> Ints:
    """Each query's index among some distinct sorted keys, or -1."""
    if not len(sorted_keys):
        return np.full(queries.shape, -1)
    rows = np.searchsorted(sorted_keys, queries).clip(max=len(sorted_keys) - 1)
    return np.where(sorted_keys[rows] == queries, rows, -1)

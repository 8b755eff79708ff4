"""Smith-Waterman on grids of overlapping elements of any length (section 3.2), compiled.

On prefix indices, matching elements x and y that end at i and j offer M[i - len x][j - len y] + weight to M[i][j].
"""

import os
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import Any, NamedTuple, TypeVar, cast

import numpy as np
from numba import njit

from patternlearn.arrays import Floats, Ints

_CHUNKS = 4 * (os.cpu_count() or 1)


class Grids(NamedTuple):
    """Many grids. A column is an atom, and holds the elements that end at it, sorted by symbol."""

    grid_bounds: Ints
    """Each grid's columns."""
    column_bounds: Ints
    """Each column's elements."""
    symbol: Ints
    length: Ints


class Scores(NamedTuple):
    weight: Floats
    """What a match of each symbol adds."""
    mismatch: float
    gap: float


class Paths(NamedTuple):
    """The best local alignment of each pair, as the cells that it passes, from its end back to its start."""

    score: Floats
    first: Ints
    """Where each pair's cells begin."""
    size: Ints
    i: Ints
    j: Ints
    shared: Ints
    """A hash of the symbols that match on the step into the cell; 0 for a mismatch or a gap."""


Function = TypeVar("Function", bound=Callable[..., Any])


def _compiled(function: Function) -> Function:
    """Compiled code is kept on disk, unless the installation and the user's cache are both read-only."""
    try:
        return cast(Function, njit(cache=True, nogil=True)(function))
    except RuntimeError:
        return cast(Function, njit(nogil=True)(function))


@_compiled
def fill(grids: Grids, scores: Scores, x: int, y: int, matrix: Floats, link: Ints) -> tuple[int, int]:
    """Fill `matrix` for two grids, and return its best cell. A link is the step into a cell: rows << 16 | columns."""
    bounds, symbol, length, weight = grids.column_bounds, grids.symbol, grids.length, scores.weight
    x_first, y_first = grids.grid_bounds[x], grids.grid_bounds[y]
    rows, columns = grids.grid_bounds[x + 1] - x_first, grids.grid_bounds[y + 1] - y_first
    matrix[0, : columns + 1] = 0
    top, top_i, top_j = 0.0, 0, 0
    for i in range(1, rows + 1):
        matrix[i, 0] = 0
        x_start, x_end = bounds[x_first + i - 1], bounds[x_first + i]
        # One bit a symbol rules out most columns without a look at their elements' lengths.
        bits = 0
        for a in range(x_start, x_end):
            bits |= 1 << (symbol[a] & 63)
        for j in range(1, columns + 1):
            best, step = matrix[i - 1, j - 1] + scores.mismatch, 1 << 16 | 1
            if matrix[i - 1, j] + scores.gap > best:
                best, step = matrix[i - 1, j] + scores.gap, 1 << 16
            if matrix[i, j - 1] + scores.gap > best:
                best, step = matrix[i, j - 1] + scores.gap, 1
            for b in range(bounds[y_first + j - 1], bounds[y_first + j]):
                if bits >> (symbol[b] & 63) & 1:
                    for a in range(x_start, x_end):
                        if symbol[a] == symbol[b]:
                            offer = matrix[i - length[a], j - length[b]] + weight[symbol[a]]
                            if offer >= best:
                                best, step = offer, np.int64(length[a]) << 16 | length[b]
            matrix[i, j], link[i, j] = max(best, 0.0), step
            if best > top:
                top, top_i, top_j = best, i, j
    return top_i, top_j


@_compiled
def _shared(grids: Grids, x_column: int, y_column: int, x_length: int, y_length: int) -> np.int64:
    total = np.int64(0)
    for a in range(grids.column_bounds[x_column], grids.column_bounds[x_column + 1]):
        for b in range(grids.column_bounds[y_column], grids.column_bounds[y_column + 1]):
            if grids.symbol[a] == grids.symbol[b] and grids.length[a] == x_length and grids.length[b] == y_length:
                mixed = (np.int64(grids.symbol[a]) + 1) * -7046029254386353131
                total += (mixed ^ mixed >> 29) * -4658895280553007687
    return total


@_compiled
def _align_some(grids: Grids, scores: Scores, xs: Ints, ys: Ints, pairs: Ints, longest: int, paths: Paths) -> None:
    matrix, link = np.empty((longest + 1, longest + 1)), np.empty((longest + 1, longest + 1), np.int32)
    for pair in pairs:
        x, y = xs[pair], ys[pair]
        i, j = fill(grids, scores, x, y, matrix, link)
        paths.score[pair] = matrix[i, j]
        cell = paths.first[pair]
        while matrix[i, j] > 0:
            rows, columns = link[i, j] >> 16, link[i, j] & 0xFFFF
            paths.i[cell], paths.j[cell] = i, j
            paths.shared[cell] = _shared(
                grids, grids.grid_bounds[x] + i - 1, grids.grid_bounds[y] + j - 1, rows, columns
            )
            i, j, cell = i - rows, j - columns, cell + 1
        paths.i[cell], paths.j[cell], paths.shared[cell] = i, j, 0
        paths.size[pair] = cell + 1 - paths.first[pair]


def align_pairs(grids: Grids, scores: Scores, xs: Ints, ys: Ints) -> Paths:
    """Align grid `xs[n]` with grid `ys[n]`, for every n, on every core."""
    sizes = np.diff(grids.grid_bounds)
    room = sizes[xs] + sizes[ys] + 1
    cells = int(room.sum())
    i, j, shared = np.empty(cells, np.int16), np.empty(cells, np.int16), np.empty(cells, np.int64)
    paths = Paths(np.empty(len(xs)), np.cumsum(room) - room, np.empty(len(xs), np.int64), i, j, shared)
    longest = int(sizes.max(initial=0))
    # Plain threads: numba's own pool aborts the process when two callers, such as two pages, use it at once.
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        chunks = np.array_split(np.arange(len(xs)), _CHUNKS)
        list(pool.map(lambda pairs: _align_some(grids, scores, xs, ys, pairs, longest, paths), chunks))
    return paths

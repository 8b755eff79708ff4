"""Delimited text as people save it: any common separator, empty rows, a title above the header."""

import csv
import io
import re
from collections import Counter
from collections.abc import Callable, Collection, Iterator
from contextlib import suppress
from dataclasses import dataclass
from itertools import islice
from typing import Literal

from patternlearn.errors import InputError
from patternlearn.readers.files import MAX_FILE_BYTES, File

Row = tuple[int, list[str]]
"""A line number and the cells."""

_SEPARATORS = ",\t;|"
_ROWS_SAMPLED = 200
_TITLE_ROWS = 10

csv.field_size_limit(MAX_FILE_BYTES)


def column_key(name: str) -> str:
    return re.sub(r"[\s_-]+", " ", name.strip().casefold())


@dataclass(frozen=True)
class Table:
    header: list[str]
    rows: list[Row]
    """Each as wide as the header."""

    def find(self, *names: str) -> int | None:
        """The column of the first of these names that the header has."""
        keys = [column_key(name) for name in self.header]
        return next((keys.index(column_key(name)) for name in names if column_key(name) in keys), None)


def read_table(file: File, expected: Collection[str]) -> Table:
    """Read a table. A row near the top that has one of the `expected` names is the header."""
    text = file.text()
    is_header = _has_one_of(expected)
    declared = re.match(r'"?sep=(.)"?[\r\n]', text)
    separator = declared[1] if declared else _separator(text, is_header, "\t" if file.suffix == ".tsv" else ",")
    try:
        rows = list(_rows(text, separator))[bool(declared) :]
    except csv.Error as error:
        raise InputError(
            f"{file.name}, {error}. Put cells that hold quotation marks in quotes, and double the marks inside."
        ) from None
    return table_from_rows(file.name, rows, expected, separator)


def _has_one_of(names: Collection[str]) -> Callable[[list[str]], bool]:
    wanted = {column_key(name) for name in names}
    return lambda cells: any(column_key(cell) in wanted for cell in cells)


def table_from_rows(name: str, rows: list[Row], expected: Collection[str], separator: str = "") -> Table:
    """Rows that no separator cut are a sheet's, where a row ends at its last cell."""
    if not rows:
        raise InputError(f"{name} is empty. Choose a file with some text in it.")
    if not separator:
        widest = max(_used_width(cells) for _, cells in rows)
        rows = [(line, (cells + [""] * widest)[:widest]) for line, cells in rows]
    top = _header_row(rows, _has_one_of(expected))
    header = [cell.strip() for cell in rows[top][1]]
    # Spreadsheets pad rows with empty cells; unnamed columns that hold something are kept.
    width = max(_used_width(cells[: len(header)]) for _, cells in rows[top:])
    body = []
    for line, cells in rows[top + 1 :]:
        if len(header) == 1:
            cells = [separator.join(cells)]
        elif _used_width(cells) > len(header):
            raise InputError(
                f"{name}, line {line} has {len(cells)} cells, but the header has {len(header)}. "
                f"Put quotation marks around cells that hold {separator!r}."
            )
        if [cell.strip() for cell in cells] != header and cells != ["```"]:
            body.append((line, (cells + [""] * width)[:width]))
    kept = [n for n, name in enumerate(header[:width]) if name or any(cells[n].strip() for _, cells in body)]
    body = body if len(kept) == width else [(line, [cells[n] for n in kept]) for line, cells in body]
    return Table([header[n] or f"column {n + 1}" for n in kept], body)


def _used_width(cells: list[str]) -> int:
    return next((width for width in range(len(cells), 0, -1) if cells[width - 1].strip()), 0)


def _header_row(rows: list[Row], is_header: Callable[[list[str]], bool]) -> int:
    top = [cells for _, cells in rows[:_TITLE_ROWS]]
    filled = [sum(bool(cell.strip()) for cell in cells) for cells in top]
    if named := [number for number, cells in enumerate(top) if is_header(cells)]:
        return max(named, key=lambda number: (filled[number] > 1, -number))
    usual = Counter(len(cells) for _, cells in rows[:_ROWS_SAMPLED]).most_common(1)[0][0]
    return next((n for n, cells in enumerate(top) if len(cells) >= usual and 2 * filled[n] > usual), 0)


def _rows(text: str, separator: str) -> Iterator[Row]:
    lines = io.StringIO(text, newline="")
    quoting: Literal[0, 3] = csv.QUOTE_NONE if separator == "\t" and not _quotes_are_sound(text) else csv.QUOTE_MINIMAL
    spaced = re.match(rf"[^\n{re.escape(separator)}]*{re.escape(separator)} ", text) is not None
    reader = csv.reader(lines, delimiter=separator, quoting=quoting, skipinitialspace=spaced, strict=True)
    line = 1
    try:
        for cells in reader:
            if any(cell.strip() for cell in cells):
                yield line, cells
            line = reader.line_num + 1
    except csv.Error:
        raise csv.Error(f"line {line}: a quotation mark is not closed where its cell ends") from None


def _quotes_are_sound(text: str) -> bool:
    """Many tab-separated files use no quoting, and then a cell may begin with a quotation mark."""
    with suppress(csv.Error):
        return all(True for _ in csv.reader(io.StringIO(text, newline=""), delimiter="\t", strict=True))
    return False


def _separator(text: str, is_header: Callable[[list[str]], bool], usual: str) -> str:
    def merit(separator: str) -> tuple[bool, float, bool]:
        rows: list[Row] = []
        with suppress(csv.Error):
            rows.extend(islice(_rows(text[:1_000_000], separator), _ROWS_SAMPLED))
        if not rows:
            return False, 0.0, False
        top = _header_row(rows, is_header)
        width = len(rows[top][1])
        agreement = sum(len(cells) == width for _, cells in rows[top:]) / len(rows[top:])
        return is_header(rows[top][1]), agreement if width > 1 else 0.0, separator == usual

    return max(_SEPARATORS, key=merit)

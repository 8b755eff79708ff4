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
_WORDS_A_NAME = 4

csv.field_size_limit(MAX_FILE_BYTES)


def column_key(name: str) -> str:
    return re.sub(r"[\s_-]+", " ", name.strip().casefold())


@dataclass(frozen=True)
class Table:
    header: list[str]
    rows: list[Row]
    """Each as wide as the header."""
    above: list[Row]
    """What stood above the header, such as a title."""

    def find(self, *names: str) -> int | None:
        """The column of the first of these names that the header has."""
        keys = [column_key(name) for name in self.header]
        return next((keys.index(column_key(name)) for name in names if column_key(name) in keys), None)


def read_table(file: File, expected: Collection[str], header_row: int | None = None) -> Table:
    """Unless its line is given, the header is a row of names near the top, if possible with an `expected` one."""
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
    return table_from_rows(file.name, rows, expected, header_row, separator)


def _has_one_of(names: Collection[str]) -> Callable[[list[str]], bool]:
    wanted = {column_key(name) for name in names}
    return lambda cells: any(column_key(cell) in wanted for cell in cells)


def table_from_rows(
    name: str, rows: list[Row], expected: Collection[str], header_row: int | None = None, separator: str = ""
) -> Table:
    """Rows that no separator cut are a sheet's, where a row ends at its last cell."""
    if not rows:
        raise InputError(f"{name} is empty. Choose a file with some text in it.")
    if not separator:
        widest = max(_used_width(cells) for _, cells in rows)
        rows = [(line, (cells + [""] * widest)[:widest]) for line, cells in rows]
    top = _header_row(rows, _has_one_of(expected)) if header_row is None else _row_at(name, rows, header_row)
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
    return Table([header[n] or f"column {n + 1}" for n in kept], body, rows[:top])


def _row_at(name: str, rows: list[Row], line: int) -> int:
    if line not in (lines := [number for number, _ in rows]):
        raise InputError(f"Row {line} of {name} is empty, so it cannot be the header. Its first is row {lines[0]}.")
    return lines.index(line)


def _used_width(cells: list[str]) -> int:
    return next((width for width in range(len(cells), 0, -1) if cells[width - 1].strip()), 0)


def _header_row(rows: list[Row], is_header: Callable[[list[str]], bool]) -> int:
    top = [cells for _, cells in rows[:_TITLE_ROWS]]
    filled = [sum(bool(cell.strip()) for cell in cells) for cells in top]
    usual = Counter(len(cells) for _, cells in rows[:_ROWS_SAMPLED]).most_common(1)[0][0]
    first_full = next((n for n, cells in enumerate(top) if len(cells) >= usual and 2 * filled[n] > usual), 0)
    named = [
        number
        for number, cells in enumerate(top)
        if is_header(cells) and (number <= first_full or not _is_data(cells, rows[:_ROWS_SAMPLED]))
    ]
    return max(named, key=lambda number: (filled[number] > 1, -number), default=first_full)


def _is_data(cells: list[str], rows: list[Row]) -> bool:
    """Whether a row holds a figure, a sentence, or a value that comes again in its column. A header has none."""
    others = [other for _, other in rows if other != cells]
    return any(
        re.fullmatch(r"[\W\d_]*\d.*|.*[.!]", cell.strip())
        or len(cell.split()) > _WORDS_A_NAME
        or (cell.strip() and any(other[column : column + 1] == [cell] for other in others))
        for column, cell in enumerate(cells)
    )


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
    if '"' not in text:
        return True
    lines = io.StringIO(text, newline="").readlines()
    usual_tabs = Counter(line.count("\t") for line in lines if line.strip()).most_common(1)[0][0]
    reader, first = csv.reader(lines, delimiter="\t", strict=True), 0
    with suppress(csv.Error):
        for _ in reader:
            joined = [line for line in lines[first : reader.line_num] if line.strip()]
            first = reader.line_num
            # Two stray marks make one cell of all that lies between them, though each line is a whole row.
            if len(joined) > 1 and usual_tabs and all(line.count("\t") >= usual_tabs for line in joined):
                return False
        return True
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

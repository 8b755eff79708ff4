"""Spreadsheets in XLSX files."""

import io
import re
import warnings
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from datetime import datetime, time
from typing import Any

from patternlearn.errors import InputError
from patternlearn.readers.archives import Allowance
from patternlearn.readers.files import File, parsing
from patternlearn.readers.tables import Row

SUFFIXES = (".xlsx", ".xlsm")
MAX_COLUMNS = 1000


@contextmanager
def _worksheets(file: File, *, data_only: bool = True) -> Iterator[list[Any]]:
    import openpyxl

    with parsing(file, "XLSX"), warnings.catch_warnings(action="ignore"):
        found = openpyxl.load_workbook(io.BytesIO(file.content), read_only=True, data_only=data_only).worksheets
        for sheet in found:
            # Many programs state a wrong size.
            sheet.reset_dimensions()
        yield found


def sheet_titles(file: File) -> list[str]:
    """Those of a workbook; none for any other file."""
    if file.suffix not in SUFFIXES:
        return []
    with parsing(file, "XLSX"):
        Allowance(file).spend_on_zip(file)
    with _worksheets(file) as worksheets:
        return [sheet.title for sheet in worksheets]


def sheets(file: File, allowance: Allowance, skipped: list[str]) -> dict[str, list[Row]]:
    """Each sheet that holds anything, with its cells as the spreadsheet shows them."""
    with parsing(file, "XLSX"):
        allowance.spend_on_zip(file)
    found: dict[str, list[Row]] = {}
    valueless: set[tuple[str, str]] = set()
    with _worksheets(file) as worksheets:
        for sheet in worksheets:
            for number, cells in enumerate(sheet.iter_rows(), 1):
                allowance.spend(len(cells) + 1)
                if any(cell.value is not None for cell in cells[MAX_COLUMNS:]):
                    raise InputError(f"{file.name}, row {number} has more than {MAX_COLUMNS} columns. Delete some.")
                texts = [_shown(cell) for cell in cells[:MAX_COLUMNS]]
                # One stored string can stand in any number of cells.
                allowance.spend(sum(map(len, texts)) // 2)
                if any(map(str.strip, texts)):
                    found.setdefault(sheet.title, []).append((number, texts))
                valueless.update((sheet.title, cell.coordinate) for cell in cells if _lacks_a_value(cell))
    skipped += _uncomputed(file, valueless) if valueless else []
    return found


def _lacks_a_value(cell: Any) -> bool:
    """Whether the file has the cell, and no value for it. A formula that came to an empty text has another type."""
    return cell.value is None and cell.data_type == "n" and hasattr(cell, "coordinate")


def _uncomputed(file: File, valueless: Collection[tuple[str, str]]) -> list[str]:
    """A line for each sheet with formulas that no spreadsheet has computed, as programs write them."""
    lines = []
    with _worksheets(file, data_only=False) as worksheets:
        for sheet in worksheets:
            formulas = (cell.coordinate for cells in sheet.iter_rows() for cell in cells if cell.data_type == "f")
            if places := [place for place in formulas if (sheet.title, place) in valueless]:
                lines.append(
                    f"{file.name}, sheet {sheet.title}: formulas with no stored value ({len(places):,}, from "
                    f"{places[0]} on); open the file in a spreadsheet and save it"
                )
    return lines


def _shown(cell: Any) -> str:
    from openpyxl.utils.escape import unescape

    value = cell.value
    if isinstance(value, str):
        return unescape(value)
    if isinstance(value, datetime) and value.time() == time():
        return str(value.date())
    if isinstance(value, int | float) and not isinstance(value, bool) and value % 1 == 0:
        return str(int(value)).zfill(len(cell.number_format) if re.fullmatch("0+", cell.number_format) else 0)
    return "" if value is None else str(value).upper() if isinstance(value, bool) else str(value)

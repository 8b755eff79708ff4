"""Tables as CSV and XLSX, in which users' text stays text."""

import csv
import io
import json
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, TextIO

if TYPE_CHECKING:
    import pandas as pd

Rows = Iterable[Sequence[object]]
_FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")


def inert(cell: object) -> object:
    """Put an apostrophe before text that a spreadsheet would run as a formula."""
    if isinstance(cell, dict | list):
        return json.dumps(cell, ensure_ascii=False, default=str)
    return f"'{cell}" if isinstance(cell, str) and cell.startswith(_FORMULA_STARTS) else cell


def write_csv(out: TextIO, header: Sequence[str], rows: Rows) -> None:
    writer = csv.writer(out)
    writer.writerow(map(inert, header))
    writer.writerows(map(inert, row) for row in rows)


def to_csv(header: Sequence[str], rows: Rows) -> str:
    write_csv(out := io.StringIO(), header, rows)
    return out.getvalue()


def table_csv(frame: "pd.DataFrame") -> str:
    return to_csv(list(frame.columns), frame.astype(object).fillna("").itertuples(index=False))


def save_csv(path: Path, header: Sequence[str], rows: Rows) -> None:
    # The byte order mark tells a spreadsheet that the file is UTF-8.
    with path.open("w", encoding="utf-8-sig", errors="replace", newline="") as out:
        write_csv(out, header, rows)


def save_xlsx(path: Path, header: Sequence[str], rows: Rows) -> None:
    from xlsxwriter import Workbook

    with Workbook(content := io.BytesIO(), {"in_memory": True}) as book:
        sheet = book.add_worksheet("Lexicon")
        sheet.freeze_panes(1, 0)
        for row, cells in enumerate((header, *rows)):
            for column, value in enumerate(cells):
                # Left to choose, it would make formulas and links of some texts.
                write = sheet.write_string if isinstance(value, str) and value else sheet.write
                write(row, column, value)
    path.write_bytes(content.getvalue())


def json_line(record: Mapping[str, object]) -> str:
    # ASCII only: readers that split lines at U+2028 would otherwise cut a record in two.
    return json.dumps(record, default=str) + "\n"


def unclashed(names: Iterable[str], taken: Iterable[str], prefix: str) -> dict[str, str]:
    """Each of a user's columns, with a name that none of ours has."""
    used, renamed = {name.casefold() for name in taken}, {}
    for name in names:
        new = name
        while new.casefold() in used:
            new = prefix + new
        used.add(new.casefold())
        renamed[name] = new
    return renamed

"""Reading seed terms."""

import re
from typing import NamedTuple

from patternlearn.corpus.files import Source, open_file
from patternlearn.corpus.tables import read_table
from patternlearn.errors import InputError

_LABEL_NAMES = ("label", "labels", "class", "category", "type")
_TERM_NAMES = ("term", "terms", "seed", "seeds")


class Seed(NamedTuple):
    label: str
    """Empty for a term that belongs to no label."""
    term: str


def read_seeds(source: Source) -> list[Seed]:
    """Read a table with the columns `label` and `term`."""
    file = open_file(source)
    table = read_table(file, _TERM_NAMES)
    label, term = table.find(*_LABEL_NAMES), table.find(*_TERM_NAMES)
    if label is None or term is None:
        raise InputError(
            f"{file.name} needs the columns label and term, but its header is: {', '.join(table.header)}. "
            "Make its first line `label,term`."
        )
    seeds = [Seed(_cell(cells[label]), _cell(cells[term])) for _, cells in table.rows if cells[term].strip()]
    if not seeds:
        raise InputError(f"{file.name} holds no seeds. Add lines such as `Drug,aspirin` below its header.")
    return seeds


def _cell(text: str) -> str:
    # Our own tables put an apostrophe before what a spreadsheet would run.
    return re.sub(r"^'(?=[=+@-])", "", " ".join(text.split()))

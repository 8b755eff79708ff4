"""Reading seed terms: tables, plain lists, and the pattern files of spaCy and Prodigy."""

import re
from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple, Self

from patternlearn.errors import InputError
from patternlearn.readers import workbooks
from patternlearn.readers.archives import Member, members
from patternlearn.readers.files import File, Source, lines, storable
from patternlearn.readers.records import json_records
from patternlearn.readers.tables import Table, column_key, read_table, table_from_rows

_LABEL_NAMES = ("label", "labels", "class", "category", "type")
_TERM_NAMES = (
    "term",
    "terms",
    "seed",
    "seeds",
    "name",
    "common name",
    "generic name",
    "preferred name",
    "preferred term",
)
_SYNONYM_NAMES = ("synonyms", "synonym", "aliases", "alias")
OWN_COLUMNS = ("round", "score", "source", "spans", "spelling_of", "spellings", "learned_from")
"""Those of our own lexicon, which say nothing of the term itself."""
_LITERAL_ATTRIBUTES = ("LOWER", "TEXT", "ORTH", "NORM", "LEMMA")


class _Pair(NamedTuple):
    label: str
    """Empty for a term that belongs to no label."""
    term: str


class Seed(_Pair):
    """A pair of a label and a term, which may also carry its row's other cells, such as a code."""

    columns: Mapping[str, str] = {}

    def with_columns(self, columns: Mapping[str, str]) -> Self:
        self.columns = columns
        return self


class Seeds(list[Seed]):
    def __init__(self) -> None:
        self.skipped: list[str] = []
        """One line for each thing that was left out, with its place and the reason."""


def read_seeds(*sources: Source, label: str | None = None) -> Seeds:
    """A file that names no labels takes `label`, or else its own name."""
    seeds = Seeds()
    for member in (member for source in sources for member in members(source, seeds.skipped)):
        if not (found := list(_read(member, label, seeds.skipped))):
            raise InputError(f"{member.file.name} holds no seeds. Add lines such as `Drug,aspirin` below its header.")
        seeds += found
    if not seeds:
        raise InputError("There are no seeds in that folder. Give a list of terms for each label.")
    return seeds


def _read(member: Member, label: str | None, skipped: list[str]) -> Iterator[Seed]:
    file, names = member.file, (*_TERM_NAMES, *_SYNONYM_NAMES)
    if file.suffix in (".jsonl", ".ndjson", ".json"):
        yield from _patterns(file, file.stem if label is None else label, skipped)
    elif file.suffix in workbooks.SUFFIXES:
        found = workbooks.sheets(file, member.allowance, skipped)
        tables = {title: table_from_rows(file.name, rows, names) for title, rows in found.items()}
        usable = [title for title, table in tables.items() if table.find(*names) is not None] or list(tables)
        skipped += [f"{file.name}, sheet {title}: no column of terms" for title in tables if title not in usable]
        for title in usable:
            yield from _rows(file, tables[title], label, title if len(usable) > 1 else file.stem)
    elif file.suffix in (".csv", ".tsv") or _is_table(
        terms := [_cell(line) for line in lines(file.text()) if line.strip()], file
    ):
        yield from _rows(file, read_table(file, names), label, file.stem)
    else:
        yield from (Seed(file.stem if label is None else label, term) for term in terms)


def _is_table(terms: list[str], file: File) -> bool:
    """Whether a text file's lines are rows. Names such as `2,4-D` have commas too, but not in every line."""
    has_header = any(column_key(cell) in _TERM_NAMES for line in terms[:3] for cell in re.split("[,;]", line))
    rows = sum(bool(re.search(r"\S\t+\S|[^\W\d][,;] ?\w", line)) for line in lines(file.text()))
    return has_header or rows > 0.9 * len(terms)


def _rows(file: File, table: Table, label: str | None, title: str) -> Iterator[Seed]:
    given, term, synonyms = (table.find(*names) for names in (_LABEL_NAMES, _TERM_NAMES, _SYNONYM_NAMES))
    # Beside the terms, a column of unknown name may well be their labels.
    is_unclear = given is None and label is None and synonyms is None and len(table.header) > 1
    if term is None or is_unclear:
        raise InputError(
            f"{file.name} needs the columns label and term, but its header is: {', '.join(table.header)}. "
            "Make its first line `label,term`" + ("." if term is None else ", or give one label for all."),
            for_commands="" if term is None else "That is written as in Drug=FILE.",
        )
    label = title if label is None else label
    # A synonym's row names its preferred term; a term's own row need not repeat it.
    unkept = (given, synonyms, term if synonyms is None else None)
    kept = {n: name for n, name in enumerate(table.header) if n not in unkept and name.lower() not in OWN_COLUMNS}
    for _, cells in table.rows:
        columns = {name: cell for n, name in kept.items() if (cell := _cell(cells[n]))}
        others = re.split(r"\|" if "|" in cells[synonyms] else ";", cells[synonyms]) if synonyms is not None else []
        for text in dict.fromkeys(filter(None, map(_cell, [cells[term], *others]))):
            # Lists of synonyms hold stray letters and marks, which would label half the text.
            if text == _cell(cells[term]) or sum(map(str.isalnum, text)) > 1:
                yield Seed(label if given is None else _cell(cells[given]), text).with_columns(columns)


def _patterns(file: File, label: str, skipped: list[str]) -> Iterator[Seed]:
    for place, given in json_records(file):
        fields = {column_key(name): value for name, value in given.items()}
        text = _literal(next((fields[name] for name in ("pattern", "term", "text") if name in fields), None))
        if text and isinstance(name := fields.get("label", label), str):
            yield Seed(_cell(name), text).with_columns({"id": str(fields["id"])} if "id" in fields else {})
        else:
            skipped.append(f"{file.name}, {place}: not a phrase or a row of literal words, with a label")


def _literal(pattern: Any) -> str:
    if not isinstance(pattern, list):
        return _cell(pattern) if isinstance(pattern, str) else ""
    tests = [
        next(iter(token.items())) if isinstance(token, dict) and len(token) == 1 else ("", "") for token in pattern
    ]
    is_literal = all(name.upper() in _LITERAL_ATTRIBUTES and isinstance(word, str) for name, word in tests)
    return _cell(" ".join(word for _, word in tests)) if is_literal else ""


def _cell(text: str) -> str:
    # Our own tables put an apostrophe before what a spreadsheet would run.
    return re.sub(r"^'(?=[=+@-])", "", " ".join(storable(text).split()))

"""The SQLite file: documents, the append-only log, and the candidates that each step showed."""

import json
import sqlite3
import uuid
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing, contextmanager
from datetime import UTC, datetime
from pathlib import Path
from typing import Any, NamedTuple, cast

from patternlearn.cache import Arrays, from_bytes, to_bytes
from patternlearn.corpus.documents import Document, GoldSpan
from patternlearn.errors import InputError, StorageError
from patternlearn.patterns.items import Evidence, Item
from patternlearn.project.identity import current_user

FILE_NAME = "project.sqlite"
FORMAT_VERSION = 1

_APPLICATION_ID = int.from_bytes(b"PtLn")
_WAIT_SECONDS = 120
_SCHEMA = f"""
PRAGMA application_id = {_APPLICATION_ID};
PRAGMA user_version = {FORMAT_VERSION};
CREATE TABLE facts (name TEXT PRIMARY KEY, value TEXT NOT NULL);
CREATE TABLE documents (
    number INTEGER PRIMARY KEY, id TEXT NOT NULL, text TEXT NOT NULL, spans TEXT NOT NULL, columns TEXT NOT NULL
);
CREATE TABLE log (
    number INTEGER PRIMARY KEY, time TEXT NOT NULL, who TEXT NOT NULL, kind TEXT NOT NULL,
    action TEXT NOT NULL, data TEXT NOT NULL
);
CREATE TABLE candidates (
    step INTEGER NOT NULL REFERENCES log, rank INTEGER NOT NULL, id TEXT NOT NULL, kind TEXT NOT NULL,
    label TEXT NOT NULL, content TEXT NOT NULL, text TEXT NOT NULL, score REAL NOT NULL, evidence TEXT NOT NULL,
    PRIMARY KEY (step, rank)
);
CREATE INDEX candidates_by_id ON candidates (id, step);
"""
_ITEM = "kind, label, content, text, score"


class Event(NamedTuple):
    number: int
    time: str
    who: str
    kind: str
    action: str
    """Events that came of one act of a person share this, and are undone together. Empty if it cannot be undone."""
    data: dict[str, Any]


class Store:
    """An open connection to a project's file."""

    def __init__(self, connection: sqlite3.Connection) -> None:
        self.sql = connection

    def fact(self, name: str) -> Any:
        row = self.sql.execute("SELECT value FROM facts WHERE name = ?", [name]).fetchone()
        return row and json.loads(row[0])

    def set_fact(self, name: str, value: object) -> None:
        self.sql.execute("INSERT OR REPLACE INTO facts VALUES (?, ?)", [name, json.dumps(value)])

    def fact_names(self, prefix: str) -> list[str]:
        """What follows the prefix, in each name that has it."""
        rows = self.sql.execute("SELECT name FROM facts WHERE name >= ?1 AND name < ?1 || x'7f'", [prefix])
        return [name.removeprefix(prefix) for (name,) in rows]

    def judge(self, kind: str, subject: Sequence[object], right: bool | None) -> None:
        self.set_fact(f"judged {kind} {json.dumps(subject)}", {"right": right, "who": current_user()})

    def judgements(self, kind: str) -> dict[Any, bool]:
        prefix = f"judged {kind} "
        answers = {tuple(json.loads(name)): self.fact(prefix + name)["right"] for name in self.fact_names(prefix)}
        return {subject: right for subject, right in answers.items() if right is not None}

    def put_arrays(self, arrays: Arrays) -> str:
        """Keep learned arrays, and return the name to ask for them by."""
        name = f"arrays-{uuid.uuid4().hex}"
        self.sql.execute("INSERT INTO facts VALUES (?, ?)", [name, to_bytes(arrays)])
        return name

    def arrays(self, name: str) -> Arrays:
        (content,) = self.sql.execute("SELECT value FROM facts WHERE name = ?", [name]).fetchone()
        return from_bytes(content)

    def check(self) -> None:
        """Raise if a page is damaged."""
        if (verdict := self.sql.execute("PRAGMA quick_check(1)").fetchone()[0]) != "ok":
            raise sqlite3.DatabaseError(verdict)

    def add_documents(self, documents: Iterable[Document]) -> None:
        rows = ((json.dumps(d.id), d.text, json.dumps(d.spans), json.dumps(d.columns, default=str)) for d in documents)
        self.sql.executemany("INSERT INTO documents (id, text, spans, columns) VALUES (?, ?, ?, ?)", rows)

    def texts(self) -> Iterator[str]:
        return (text for (text,) in self.sql.execute("SELECT text FROM documents ORDER BY number"))

    def text(self, position: int) -> str:
        return str(self.sql.execute("SELECT text FROM documents WHERE number = ?", [position + 1]).fetchone()[0])

    def size(self) -> int:
        return int(self.sql.execute("SELECT max(number) FROM documents").fetchone()[0])

    def documents(self) -> list[Document]:
        return list(map(_document, self.sql.execute("SELECT * FROM documents ORDER BY number")))

    def documents_with_layers(self) -> list[tuple[int, Document]]:
        rows = self.sql.execute("""SELECT * FROM documents WHERE instr(columns, '"layers"') ORDER BY number""")
        return [(row[0] - 1, _document(row)) for row in rows]

    def events(self, after: int = 0) -> list[Event]:
        rows = self.sql.execute("SELECT * FROM log WHERE number > ? ORDER BY number", [after])
        return [
            Event(number, time, who, kind, action, json.loads(data)) for number, time, who, kind, action, data in rows
        ]

    def append(self, kind: str, data: dict[str, Any], action: str = "") -> int:
        row = [datetime.now(UTC).isoformat(timespec="seconds"), current_user(), kind, action, json.dumps(data)]
        return int(self.sql.execute("INSERT INTO log VALUES (NULL, ?, ?, ?, ?, ?) RETURNING number", row).fetchone()[0])

    def add_candidates(self, step: int, items: Sequence[Item]) -> None:
        rows = (
            (
                step,
                rank,
                i.id,
                i.kind,
                i.label,
                i.content,
                i.text,
                i.score,
                json.dumps(i.evidence, separators=(",", ":")),
            )
            for rank, i in enumerate(items)
        )
        self.sql.executemany("INSERT INTO candidates VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)", rows)

    def candidates(self, step: int, first: int = 0, limit: int = -1) -> list[Item]:
        query = f"SELECT {_ITEM}, evidence FROM candidates WHERE step = ? AND rank >= ? ORDER BY rank LIMIT ?"
        rows = self.sql.execute(query, [step, first, limit])
        return [_item(row) for row in rows]

    def evidence(self, item_id: str, step: int) -> Evidence:
        row = self.sql.execute("SELECT evidence FROM candidates WHERE id = ? AND step = ?", [item_id, step]).fetchone()
        return cast(Evidence, json.loads(row[0]) if row else {})

    def last_shown(self, item_id: str) -> tuple[int, Item] | None:
        """The latest step that showed an item, and the item as it was then."""
        query = f"SELECT step, {_ITEM}, evidence FROM candidates WHERE id = ? ORDER BY step DESC LIMIT 1"
        row = self.sql.execute(query, [item_id]).fetchone()
        return (row[0], _item(row[1:])) if row else None


def _document(row: Sequence[Any]) -> Document:
    _, identifier, text, spans, columns = row
    identifier, spans, columns = json.loads(f"[{identifier},{spans},{columns}]")
    return Document(identifier, text, None if spans is None else tuple(map(GoldSpan._make, spans)), columns)


def _item(row: Sequence[Any]) -> Item:
    kind, label, content, text, score, evidence = row
    return Item(kind, label, content, text, score, json.loads(evidence))


def create_file(folder: Path) -> None:
    with closing(sqlite3.connect(folder / FILE_NAME)) as connection:
        connection.executescript(f"BEGIN; {_SCHEMA} COMMIT;")


@contextmanager
def transaction(folder: Path, *, write: bool = False) -> Iterator[Store]:
    """All of it is on disk when the block ends, or none of it is."""
    path = folder / FILE_NAME
    if not path.is_file():
        raise InputError(f"{folder} is not a project: it has no {FILE_NAME}. Make one with `patternlearn init`.")
    try:
        # No write-ahead log: with one, copying the file alone would lose the latest decisions.
        with closing(sqlite3.connect(path, timeout=_WAIT_SECONDS, isolation_level=None)) as connection:
            connection.execute("PRAGMA trusted_schema = OFF")
            # A writer locks before it reads, so that it never acts on a state that another has just changed.
            connection.execute("BEGIN IMMEDIATE" if write else "BEGIN")
            _check_format(connection, path)
            yield Store(connection)
            connection.execute("COMMIT")
    except sqlite3.DatabaseError as error:
        raise StorageError(
            f"Cannot use {path}: {error}. Nothing was changed. Check the disk's space, the file's permissions, "
            "and that it is a whole copy."
        ) from error


def _check_format(connection: sqlite3.Connection, path: Path) -> None:
    if connection.execute("PRAGMA application_id").fetchone()[0] != _APPLICATION_ID:
        raise InputError(f"{path} was not made by patternlearn. Choose another folder.")
    if (version := connection.execute("PRAGMA user_version").fetchone()[0]) > FORMAT_VERSION:
        raise InputError(
            f"{path} has format version {version}, and this release reads up to {FORMAT_VERSION}. Upgrade patternlearn."
        )
    # A trigger or a view in someone else's file would run whenever we read or write.
    if connection.execute(
        "SELECT 1 FROM sqlite_master WHERE type NOT IN ('table', 'index') OR sql LIKE 'CREATE VIRTUAL%'"
    ).fetchone():
        raise InputError(f"{path} holds code that patternlearn did not put there. Ask for a fresh export.")

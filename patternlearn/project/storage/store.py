"""The SQLite file: documents, the append-only log, and the candidates that each step showed."""

import hashlib
import json
import sqlite3
import uuid
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import closing, contextmanager
from datetime import UTC, datetime
from pathlib import Path
from typing import Any, NamedTuple

from patternlearn.arrayfile import Arrays, from_bytes, to_bytes
from patternlearn.corpus.documents import Document, GoldLink, GoldSpan
from patternlearn.errors import InputError, StorageError
from patternlearn.patterns.items import Item
from patternlearn.project.storage import version_1, version_2
from patternlearn.project.storage.identity import current_user

FILE_NAME = "project.sqlite"
FORMAT_VERSION = 5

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


class Row(NamedTuple):
    """An event as it is stored."""

    number: int
    time: str
    who: str
    kind: str
    action: str
    data: dict[str, Any]


class Beginning(NamedTuple):
    documents: int
    digest: str
    events: int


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

    def copy_to(self, path: Path) -> None:
        with closing(sqlite3.connect(path)) as copy:
            self.sql.backup(copy)

    def check(self) -> None:
        """Raise if a page is damaged."""
        if (verdict := self.sql.execute("PRAGMA quick_check(1)").fetchone()[0]) != "ok":
            raise sqlite3.DatabaseError(verdict)

    def add_documents(self, documents: Sequence[Document]) -> None:
        """Rows are never changed or deleted, so a number of them and a digest stand for a corpus for good."""
        rows = ((json.dumps(d.id), d.text, _gold_json(d), json.dumps(d.columns, default=str)) for d in documents)
        self.sql.executemany("INSERT INTO documents (id, text, spans, columns) VALUES (?, ?, ?, ?)", rows)
        self.set_fact("corpus_version", texts_digest(documents, self.digest()))

    def digest(self) -> str:
        """Of all the stored texts."""
        return str(self.fact("corpus_version") or "")

    def size(self) -> int:
        return int(self.sql.execute("SELECT max(number) FROM documents").fetchone()[0] or 0)

    def beginning(self) -> Beginning:
        """What the file held before any event of format version 2."""
        if stored := self.fact("beginning"):
            return Beginning(*stored)
        return Beginning(self.size(), self.digest(), self._last_event())

    def _last_event(self) -> int:
        return int(self.sql.execute("SELECT max(number) FROM log").fetchone()[0] or 0)

    def _last_of_version_2(self) -> int:
        stored = self.fact("last of version 2")
        return self._last_event() if stored is None else int(stored)

    def upgrade(self) -> None:
        """No row is rewritten: the events of earlier versions are brought up to date as they are read."""
        if self.fact("last of version 2") is None:
            self.set_fact("beginning", self.beginning())
            self.set_fact("last of version 2", self._last_event())
        self.sql.execute(f"PRAGMA user_version = {FORMAT_VERSION}")

    def texts(self, size: int) -> Iterator[str]:
        rows = self.sql.execute("SELECT text FROM documents WHERE number <= ? ORDER BY number", [size])
        return (text for (text,) in rows)

    def text(self, position: int) -> str:
        return str(self.sql.execute("SELECT text FROM documents WHERE number = ?", [position + 1]).fetchone()[0])

    def documents(self, size: int) -> list[Document]:
        rows = self.sql.execute("SELECT * FROM documents WHERE number <= ? ORDER BY number", [size])
        return list(map(_document, rows))

    def documents_with_layers(self, size: int) -> list[tuple[int, Document]]:
        query = """SELECT * FROM documents WHERE number <= ? AND instr(columns, '"layers"') ORDER BY number"""
        return [(row[0] - 1, _document(row)) for row in self.sql.execute(query, [size])]

    def annotated(self, size: int) -> list[int]:
        query = "SELECT number - 1 FROM documents WHERE number <= ? AND spans != 'null' ORDER BY number"
        return [position for (position,) in self.sql.execute(query, [size])]

    def rows(self, after: int = 0) -> list[Row]:
        stored = self.sql.execute("SELECT * FROM log WHERE number > ? ORDER BY number", [after]).fetchall()
        rows = [Row._make([*fields, json.loads(data)]) for *fields, data in stored]
        migrations = [(self.beginning().events, version_1), (self._last_of_version_2(), version_2)] if rows else []
        for last, version in migrations:
            rows = [
                row._replace(data=version.upgraded(row.kind, row.data)) if row.number <= last else row for row in rows
            ]
        return rows

    def append(self, kind: str, data: Mapping[str, Any], action: str = "") -> None:
        self.upgrade()
        row = [datetime.now(UTC).isoformat(timespec="seconds"), current_user(), kind, action, json.dumps(data)]
        self.sql.execute("INSERT INTO log VALUES (NULL, ?, ?, ?, ?, ?)", row)

    def add_candidates(self, step: int, items: Sequence[Item]) -> None:
        rows = (
            (
                step,
                rank,
                item.id,
                *item.identity,
                item.text,
                item.score,
                json.dumps(item.evidence, separators=(",", ":")),
            )
            for rank, item in enumerate(items)
        )
        self.sql.executemany("INSERT INTO candidates VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)", rows)

    def candidates(self, step: int, first: int = 0, limit: int = -1) -> list[Item]:
        query = f"SELECT {_ITEM}, evidence FROM candidates WHERE step = ? AND rank >= ? ORDER BY rank LIMIT ?"
        rows = self.sql.execute(query, [step, first, limit])
        return self._items(step, rows)

    def candidate(self, item_id: str, step: int) -> Item | None:
        query = f"SELECT {_ITEM}, evidence FROM candidates WHERE id = ? AND step = ?"
        return next(iter(self._items(step, self.sql.execute(query, [item_id, step]))), None)

    def showings(self, item_id: str) -> Iterator[tuple[int, Item]]:
        """Each event that showed an item, the latest first, and the item as it was then."""
        query = f"SELECT step, {_ITEM}, evidence FROM candidates WHERE id = ? ORDER BY step DESC"
        return ((step, self._items(step, [fields])[0]) for step, *fields in self.sql.execute(query, [item_id]))

    def _items(self, step: int, rows: Iterable[Sequence[Any]]) -> list[Item]:
        items = [_item(row) for row in rows]
        return list(map(version_2.upgraded_card, items)) if step <= self._last_of_version_2() else items


def texts_digest(documents: Iterable[Document], earlier: str) -> str:
    """Of some texts after those that have the digest `earlier`."""
    digest = hashlib.sha256(earlier.encode())
    for document in documents:
        digest.update(f"{len(document.text)} {document.text}".encode())
    return digest.hexdigest()[:16]


def _document(row: Sequence[Any]) -> Document:
    _, identifier, text, spans, columns = row
    identifier, spans, columns = json.loads(f"[{identifier},{spans},{columns}]")
    links = None
    if isinstance(spans, dict):
        spans, links = spans["spans"], tuple(map(GoldLink._make, spans["links"]))
    return Document(
        identifier, text, None if spans is None else tuple(map(GoldSpan._make, spans)), columns, links=links
    )


def _gold_json(document: Document) -> str:
    """Its spans alone, unless it has links too."""
    return json.dumps(document.spans if document.links is None else {"spans": document.spans, "links": document.links})


def _item(row: Sequence[Any]) -> Item:
    kind, label, content, text, score, evidence = row
    return Item(kind, label, content, text, score, json.loads(evidence))


def create_file(folder: Path) -> None:
    path = folder / FILE_NAME
    with _explained(path), closing(sqlite3.connect(path)) as connection:
        connection.executescript(f"BEGIN; {_SCHEMA} COMMIT;")


@contextmanager
def _explained(path: Path) -> Iterator[None]:
    try:
        yield
    except sqlite3.DatabaseError as error:
        raise StorageError(
            f"Cannot use {path}: {error}. Nothing was changed. Check the disk's space, the file's permissions, "
            "and that it is a whole copy."
        ) from error


@contextmanager
def transaction(folder: Path, *, write: bool = False) -> Iterator[Store]:
    """All of it is on disk when the block ends, or none of it is."""
    path = folder / FILE_NAME
    if not path.is_file():
        raise InputError(
            f"{folder} is not a project: it has no {FILE_NAME}.", for_commands="Make one with `patternlearn init`."
        )
    # No write-ahead log: with one, copying the file alone would lose the latest decisions.
    with _explained(path), closing(sqlite3.connect(path, timeout=_WAIT_SECONDS, isolation_level=None)) as connection:
        connection.execute("PRAGMA trusted_schema = OFF")
        # A writer locks before it reads, so that it never acts on a state that another has just changed.
        connection.execute("BEGIN IMMEDIATE" if write else "BEGIN")
        _check_format(connection, path)
        yield Store(connection)
        connection.execute("COMMIT")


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

"""The proofs that premsel has found, kept in SQLite. Unlike the cache, this is user data."""

import json
import sqlite3
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import NamedTuple

from premsel.errors import PremselError

_MIGRATIONS = [
    """CREATE TABLE proofs (
        id INTEGER PRIMARY KEY AUTOINCREMENT,
        name TEXT NOT NULL,
        statement TEXT NOT NULL,
        part TEXT NOT NULL,
        premises TEXT NOT NULL,
        proof TEXT NOT NULL,
        method TEXT NOT NULL,
        UNIQUE (name, statement, part, premises))""",
]
"""Entry n takes a store from format version n to n + 1. Released entries never change."""

VERSION = len(_MIGRATIONS)


class StoredProof(NamedTuple):
    name: str
    statement: str
    part: str
    """The subgoals of the hole that it fills; empty if it proves the whole statement."""
    premises: tuple[str, ...]
    proof: str
    method: str


class ProofStore:
    """Safe for several threads and processes at once: each call is its own transaction."""

    def __init__(self, path: Path) -> None:
        self.path = path

    def add(self, proof: StoredProof) -> None:
        with self._transaction() as database:
            database.execute(
                "INSERT OR REPLACE INTO proofs VALUES (NULL, ?, ?, ?, ?, ?, ?)",
                (*proof[:3], json.dumps(proof.premises), proof.proof, proof.method),
            )

    def since(self, last_id: int) -> list[tuple[int, StoredProof]]:
        """The proofs stored after the one with `last_id`, oldest first, with their ids."""
        if not self.path.exists():
            return []
        with self._transaction() as database:
            rows = database.execute("SELECT * FROM proofs WHERE id > ? ORDER BY id", (last_id,)).fetchall()
        return [
            (number, StoredProof(name, statement, part, tuple(json.loads(premises)), proof, method))
            for number, name, statement, part, premises, proof, method in rows
        ]

    @contextmanager
    def _transaction(self) -> Iterator[sqlite3.Connection]:
        try:
            self.path.parent.mkdir(0o700, parents=True, exist_ok=True)
            with closing(self._connect()) as database, database:
                yield database
        except (OSError, sqlite3.Error) as error:
            raise PremselError(f"Cannot use the proof store {self.path}: {error}.") from error

    def _connect(self) -> sqlite3.Connection:
        try:
            return self._migrated()
        except sqlite3.DatabaseError as error:
            if error.sqlite_errorcode not in (sqlite3.SQLITE_NOTADB, sqlite3.SQLITE_CORRUPT):
                raise
        self.path.rename(self.path.with_name(f"{self.path.name}.damaged-{time.time_ns()}"))
        return self._migrated()

    def _migrated(self) -> sqlite3.Connection:
        database = sqlite3.connect(self.path, timeout=10)
        try:
            database.execute("SELECT count(*) FROM sqlite_master")
            if _version(database) != VERSION:
                with database:
                    database.execute("BEGIN IMMEDIATE")
                    if (version := _version(database)) > VERSION:
                        raise PremselError(f"{self.path} was written by a newer premsel. Upgrade to use it.")
                    for migration in _MIGRATIONS[version:]:
                        database.execute(migration)
                    database.execute(f"PRAGMA user_version = {VERSION}")
        except BaseException:
            database.close()
            raise
        return database


def _version(database: sqlite3.Connection) -> int:
    return int(database.execute("PRAGMA user_version").fetchone()[0])

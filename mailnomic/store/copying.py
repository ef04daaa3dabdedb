"""Copies a whole game between databases. A backup is an SQLite file, whichever database the game lives in."""

import os
import sqlite3
import tempfile
from contextlib import closing
from pathlib import Path

from sqlalchemy import Connection, MetaData, insert, select

from mailnomic.files import OperatorError
from mailnomic.store import migrating
from mailnomic.store.database import Database, StorageError

_NO_WRITE_AHEAD_LOG = b"\1\1"


def copy_game(source: Database, target: Database) -> None:
    """Into an empty database, in one transaction, at whatever revision the source has."""
    with source.reading() as old, target.writing() as new:
        if migrating.revision_of(new):
            raise OperatorError(f"The database {target} holds a game already.")
        migrating.upgrade(new, migrating.revision_of(old) or "head")
        _copy_rows(old, new)


def _copy_rows(old: Connection, new: Connection) -> None:
    old_tables, new_tables = MetaData(), MetaData()
    old_tables.reflect(old)
    new_tables.reflect(new)
    for name in old_tables.tables.keys() & new_tables.tables.keys() - {"alembic_version"}:
        rows = old.execute(select(old_tables.tables[name]).execution_options(yield_per=1000))
        for page in rows.mappings().partitions():
            new.execute(insert(new_tables.tables[name]), [dict(row) for row in page])


def back_up(database: Database, file: Path, enclosures: dict[str, bytes]) -> None:
    """A snapshot, with some files enclosed. It appears under its name only when it is whole."""
    draft = _draft_in(file.parent)
    try:
        _snapshot(database, draft)
        _enclose(draft, enclosures)
        draft.replace(file)
    except (sqlite3.Error, OSError) as error:
        raise StorageError(f"the backup {file} can't be written: {error}") from error
    finally:
        draft.unlink(missing_ok=True)


def _draft_in(folder: Path) -> Path:
    try:
        handle, name = tempfile.mkstemp(prefix=".backup-", dir=folder)
    except OSError as error:
        raise OSError(f"the folder {folder} can't take a backup: {error.strerror}") from None
    os.close(handle)
    return Path(name)


def _snapshot(database: Database, file: Path) -> None:
    if database.file:
        with database.reading() as connection, closing(sqlite3.connect(file)) as copy:
            try:
                connection.connection.driver_connection.backup(copy)  # type: ignore[union-attr]
            except sqlite3.OperationalError as error:  # or a full disk would be blamed on the game's own file
                raise OSError(str(error)) from error
    else:
        with closing(Database(f"sqlite:///{file}")) as target:
            copy_game(database, target)


def _enclose(file: Path, enclosures: dict[str, bytes]) -> None:
    with closing(sqlite3.connect(file)) as copy:
        copy.execute("PRAGMA journal_mode=DELETE")
        copy.execute("DROP TABLE IF EXISTS enclosures")  # a backup may have been put in a game's place by hand
        copy.execute("CREATE TABLE enclosures (name TEXT, content BLOB)")
        copy.executemany("INSERT INTO enclosures VALUES (?, ?)", enclosures.items())
        copy.commit()


def is_backup(file: Path) -> bool:
    """One that has since been played on is a game, and its header tells of a write-ahead log."""
    if not file.is_file():
        return False
    with file.open("rb") as content:
        if content.read(20)[18:] != _NO_WRITE_AHEAD_LOG:
            return False
    try:
        return bool(enclosures_of(file))
    except OperatorError:
        return False


def enclosures_of(file: Path) -> dict[str, bytes]:
    try:
        with closing(sqlite3.connect(f"{file.absolute().as_uri()}?mode=ro", uri=True)) as backup:
            if backup.execute("PRAGMA quick_check(1)").fetchone() != ("ok",):
                raise sqlite3.DatabaseError
            return dict(backup.execute("SELECT name, content FROM enclosures"))
    except sqlite3.Error:
        raise OperatorError(
            f"{file} is not a whole mailnomic backup." if file.exists() else f"There is no file {file}."
        ) from None

"""Connections and transactions. The database is the only coordinator: it admits one writer at a time."""

import os
import sqlite3
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any
from urllib.parse import quote

from sqlalchemy import Connection, Engine, QueuePool, create_engine, exc, make_url

from mailnomic.files import OperatorError, create_private

LOCK_SECONDS = 5
SQLITE = "sqlite:///"  # what follows is a plain path, whatever characters it has


class StorageError(Exception):
    """The database is full, locked, damaged or gone. Nothing was kept, and the same work may succeed later."""


class Database:
    def __init__(self, url: str) -> None:
        try:
            self.url = make_url(url)
        except (exc.ArgumentError, ValueError):
            raise OperatorError("database.url is not a database URL, such as sqlite:///game.db.") from None
        self.file = Path(url.removeprefix(SQLITE)) if url.startswith(SQLITE) else None
        self.generation = 0  # rises when the file is swapped, so that copies in memory are known to be stale
        self.last_write_failed = False
        self._engine = self._sqlite() if self.file else self._server()
        self._driver: Any = self._engine.dialect.loaded_dbapi
        self._lock = threading.Lock()
        self._writer: Connection | None = None
        self._writer_generation, self._written_at = 0, 0.0
        self._inode: int | None = None

    def __str__(self) -> str:
        return str(self.file or self.url.render_as_string(hide_password=True))

    def _sqlite(self) -> Engine:
        def connect() -> sqlite3.Connection:
            # We begin transactions ourselves. Opened "rw", a vanished file is an error and not a new, empty game.
            address = f"file:{quote(str(self.file))}?mode=rw"
            connection = sqlite3.connect(
                address, timeout=LOCK_SECONDS, isolation_level=None, check_same_thread=False, uri=True
            )
            connection.executescript("PRAGMA journal_mode=WAL; PRAGMA synchronous=FULL; PRAGMA fullfsync=ON")
            return connection

        return create_engine("sqlite://", creator=connect, poolclass=QueuePool, hide_parameters=True)

    def _server(self) -> Engine:
        if self.url.get_backend_name() != "postgresql":
            raise OperatorError("database.url must begin with sqlite:/// or postgresql+psycopg://.")
        # A server that dies holding the lock must not keep it.
        options = f"-c lock_timeout={LOCK_SECONDS}s -c idle_in_transaction_session_timeout=120s"
        options += f" {self.url.query.get('options', '')}"
        arguments = {"connect_timeout": LOCK_SECONDS, "options": options, "tcp_user_timeout": 30_000}
        try:
            url = self.url.set(drivername="postgresql+psycopg")
            return create_engine(url, hide_parameters=True, pool_pre_ping=True, connect_args=arguments)
        except ImportError:
            raise OperatorError("PostgreSQL needs its driver: install mailnomic with the extra [postgresql].") from None

    def create_file(self) -> None:
        if self.file and not self.file.exists():
            create_private(self.file).close()

    @contextmanager
    def reading(self) -> Iterator[Connection]:
        """A snapshot, which holds up no writer."""
        with self._watched(), self._engine.connect() as connection:
            connection.exec_driver_sql("BEGIN" if self.file else "SET TRANSACTION ISOLATION LEVEL REPEATABLE READ")
            yield connection

    @contextmanager
    def writing(self, on_failure: Callable[[], None] = lambda: None) -> Iterator[Connection]:
        """Commits durably on leaving. On PostgreSQL, whoever would change the game goes on to lock the `head` row."""
        if not self._lock.acquire(timeout=LOCK_SECONDS * 6):
            raise StorageError("the database is busy")
        try:
            with self._watched():
                if self._writer_generation != self.generation:
                    self._drop_writer()
                if not self.file and time.monotonic() - self._written_at > 1:
                    self._release_writer()  # the pool then checks that the server is still there
                connection = self._writer = self._writer or self._engine.connect()
                self._writer_generation = self.generation
                connection.begin()
                if self.file:
                    connection.connection.cursor().execute("BEGIN IMMEDIATE")
                yield connection
                connection.commit()
                self._watch_the_file()
                if self._writer_generation != self.generation:
                    raise StorageError(f"the database {self} was replaced while in use")
            self.last_write_failed, self._written_at = False, time.monotonic()
        except BaseException as error:
            self.last_write_failed |= isinstance(error, StorageError)
            on_failure()
            self._drop_writer()
            raise
        finally:
            self._lock.release()

    @contextmanager
    def _watched(self) -> Iterator[None]:
        try:
            self._watch_the_file()
            yield
        except (exc.DBAPIError, exc.TimeoutError, self._driver.Error) as error:
            if isinstance(getattr(error, "orig", error), self._driver.IntegrityError | self._driver.DataError):
                raise  # our own mistake, which waiting won't mend
            cause = str(getattr(error, "orig", error)).strip().partition("\n")[0]
            raise StorageError(f"the database {self} can't be used: {cause}") from error

    def _watch_the_file(self) -> None:
        """SQLite would go on writing to a file that has been deleted, and all of it would be lost."""
        if self.file is None:
            return
        try:
            inode = os.stat(self.file).st_ino
        except OSError as error:
            raise StorageError(f"the database {self} can't be used: {error.strerror}") from None
        if self._inode not in (None, inode):
            self.generation += 1
            self._engine.dispose()
        self._inode = inode

    def _release_writer(self) -> None:
        writer, self._writer = self._writer, None
        if writer:
            writer.close()

    def _drop_writer(self) -> None:
        writer, self._writer = self._writer, None
        if writer:
            with suppress(exc.SQLAlchemyError, self._driver.Error):
                writer.connection.rollback()  # closing alone keeps SQLite's lock while a traceback holds a cursor
            with suppress(exc.SQLAlchemyError, self._driver.Error):
                writer.invalidate()
                writer.close()

    def close(self) -> None:
        with self._lock:
            self._drop_writer()
            self._engine.dispose()

"""Opens the game for a command, and points the way back if its database is lost."""

import os
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from mailnomic.app import backups
from mailnomic.app.service import GameService
from mailnomic.cli.process import explained
from mailnomic.config import Config, load_config
from mailnomic.files import OperatorError
from mailnomic.store.database import StorageError
from mailnomic.store.migrating import NoGame


def config_at(path: Path) -> Config:
    return load_config(path / "config.toml" if os.path.isdir(path) else path)


@contextmanager
def opened(config: Config) -> Iterator[GameService]:
    try:
        service = GameService.open(config)
    except (NoGame, StorageError) as trouble:
        if not _is_loss(trouble):
            raise
        raise OperatorError(f"{explained(trouble).rstrip('.')}; {_way_back(config)}") from None
    with closing(service):
        yield service


def _is_loss(trouble: Exception) -> bool:
    """As against a database that is only locked, full or out of reach."""
    cause = getattr(trouble.__cause__, "orig", trouble.__cause__)
    damaged = getattr(cause, "sqlite_errorcode", None) in (sqlite3.SQLITE_NOTADB, sqlite3.SQLITE_CORRUPT)
    return damaged or isinstance(trouble, NoGame)


def _way_back(config: Config) -> str:
    if newest := backups.newest(config):
        return (
            f"if database.url is right, go back to the newest backup with: {backups.restoring(newest, config.folder)}"
        )
    return (
        f"{config.path('backups')} has no backup, so check database.url, "
        'or make a new folder with "mailnomic restore" or "mailnomic init".'
    )

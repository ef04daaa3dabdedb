"""Brings a database's schema up to this release's, and refuses one from a later release untouched."""

from collections.abc import Callable
from typing import Any

from sqlalchemy import Connection, inspect

from mailnomic.files import DATA, OperatorError
from mailnomic.store.database import Database
from mailnomic.store.schema import REVISION


class NoGame(OperatorError):
    """The database is empty, or its file is gone."""


def revision_of(connection: Connection) -> str | None:
    if not inspect(connection).has_table("alembic_version"):
        return None
    return connection.exec_driver_sql("SELECT version_num FROM alembic_version").scalar()


def _alembic() -> Any:
    from alembic.config import Config  # a game that is up to date never pays for the import

    config = Config()
    config.set_main_option("script_location", str(DATA / "migrations").replace("%", "%%"))
    return config


def upgrade(connection: Connection, revision: str = "head") -> None:
    from alembic import command

    config = _alembic()
    config.attributes["connection"] = connection
    command.upgrade(config, revision)


def bring_up_to_date(database: Database, back_up: Callable[[str], object]) -> None:
    """`back_up` is called with the old revision before anything is changed."""
    if database.file and not database.file.exists():
        raise NoGame(f"The database {database} is not there.")
    with database.reading() as connection:
        revision = revision_of(connection)
    if revision == REVISION:
        return
    if revision is None:
        raise NoGame(f"The database {database} holds no game.")
    from alembic.script import ScriptDirectory

    if revision not in {each.revision for each in ScriptDirectory.from_config(_alembic()).walk_revisions()}:
        raise OperatorError(f"The database {database} is from a newer version of mailnomic, which you need to open it.")
    back_up(revision)
    with database.writing() as connection:
        if database.file is None:
            connection.exec_driver_sql("LOCK TABLE alembic_version")  # another server may be starting too
        upgrade(connection)

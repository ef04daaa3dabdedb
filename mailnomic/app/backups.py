"""Backups: one file with the game, its configuration and its own templates."""

import itertools
import os
import shlex
import shutil
import tempfile
from contextlib import closing
from pathlib import Path

import tomlkit

from mailnomic.config import Config, parse_config, tidied
from mailnomic.files import OperatorError, create_private, is_text
from mailnomic.mail.charsets import decode
from mailnomic.store import copying, migrating
from mailnomic.store.database import Database

CONFIG = "config.toml"
_DAILY = "[0-9]*-day-*.backup"


def back_up(config: Config, database: Database, file: Path) -> None:
    templates = [path for path in config.path("templates").rglob("*") if path.is_file()]
    keys = (config.dkim.private_key, config.smtp.certificate, config.smtp.private_key, "oauth.json")
    named = [config.path(each) for each in (*keys, config.imap.ca_file, config.relay.ca_file) if each]
    own = [path for path in (*templates, *named) if path.is_file() and path.resolve().is_relative_to(config.folder)]
    enclosures = {str(path.resolve().relative_to(config.folder)): path.read_bytes() for path in own}
    copying.back_up(database, file, enclosures | {CONFIG: config.text.encode()})


def back_up_on_request(config: Config, database: Database, file: Path) -> None:
    """To a place of the operator's choosing, where it must neither destroy anything nor be published."""
    place = Path(os.path.realpath(file))
    if place.is_relative_to(config.path("site").resolve()) or any(map(_is_a_site, place.parents)):
        raise OperatorError(
            f"{file} is in a public site, and a backup holds keys and passwords, so it needs another place."
        )
    if place.exists() and not copying.is_backup(place):
        raise OperatorError(f"{file} exists and is not a mailnomic backup, so the backup needs another name.")
    back_up(config, database, place)


def _is_a_site(folder: Path) -> bool:
    return folder.name == "site" and os.path.exists(folder.with_name("site.lock"))


def _folder(config: Config) -> Path:
    folder = config.path("backups")
    folder.mkdir(mode=0o700, exist_ok=True)
    return folder


def before_migration(config: Config, database: Database, revision: str) -> None:
    back_up(config, database, _folder(config) / f"before-upgrade-from-{revision}.backup")


def rotate(config: Config, database: Database, serial: int, day: int) -> bool:
    """Take the backup for the start of this Day, if it is still wanted. The dice's serial orders them, as an undo
    can bring a Day's number round again."""
    if serial == 1 or not config.database.backups or any(_folder(config).glob(f"{serial:06}-*.backup")):
        return False
    back_up(config, database, _folder(config) / f"{serial:06}-day-{day}.backup")
    for old in sorted(_folder(config).glob(_DAILY))[: -config.database.backups]:
        old.unlink(missing_ok=True)
    return True


def newest(config: Config) -> Path | None:
    """Of those that were taken unasked."""
    folder = config.path("backups")
    latest = [*sorted(folder.glob(_DAILY))[-1:], *folder.glob("before-upgrade-*.backup")]
    return max(latest, key=os.path.getmtime, default=None)


def restoring(file: Path, taken: Path) -> str:
    """The command that restores a backup beside a folder that is taken."""
    names = (f"{taken.resolve()}-restored{number if number > 1 else ''}" for number in itertools.count(1))
    return shlex.join(["mailnomic", "restore", str(file), next(name for name in names if not os.path.lexists(name))])


def restore(file: Path, folder: Path, url: str | None) -> None:
    """The backup itself is left as it is, even if it has to be migrated."""
    if not is_text(f"{folder} {url}"):
        raise OperatorError("The new folder's name and --database must be UTF-8 text.")
    enclosures = copying.enclosures_of(file)
    settings = tomlkit.parse(tidied(decode(enclosures[CONFIG])))
    settings.setdefault("database", {})["url"] = url or "sqlite:///game.db"
    enclosures[CONFIG] = tomlkit.dumps(settings).encode()
    target = Database(
        url if url and "sqlite" not in url else parse_config(tomlkit.dumps(settings), folder / CONFIG).database_url
    )
    for path in (*(folder / name for name in enclosures), target.file):
        if path and path.exists():
            again = restoring(file, folder) + (" --database URL" if url else "")
            raise OperatorError(f"{path} exists, and restore never overwrites, so give it a new folder: {again}")
    folder.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=folder) as scratch:
        copy = shutil.copyfile(file, Path(scratch) / "game.db")
        with closing(Database(f"sqlite:///{copy}")) as source, closing(target):
            migrating.bring_up_to_date(source, back_up=lambda revision: None)
            target.create_file()
            copying.copy_game(source, target)
    for name, content in enclosures.items():
        if (path := (folder / name).resolve()).is_relative_to(folder.resolve()):
            path.parent.mkdir(parents=True, exist_ok=True)
            with create_private(path) as out:
                out.write(content)

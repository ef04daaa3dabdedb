"""Writes the site, making again only the pages that the journal's new facts could have changed."""

import fcntl
import hashlib
import json
import logging
from typing import Any

from jinja2 import Environment

from mailnomic import __version__
from mailnomic.app.service import GameService, GameViewer, Snapshot
from mailnomic.config import Config
from mailnomic.files import DATA, replace_atomically
from mailnomic.notices import views
from mailnomic.notices.overrides import misfits
from mailnomic.notices.rendering import environment
from mailnomic.site import markup
from mailnomic.site.changes import Changes
from mailnomic.site.pages import Memory, Page, Pages
from mailnomic.store.journal import Journal


def site_templates(config: Config) -> Environment:
    templates = environment(config)
    templates.filters.update(linked=markup.linked)
    # A copy on another host can't link to a server that has no public address.
    play = config.web_url + "play/" if config.web.url or not config.site.publish_command else ""
    templates.globals.update(difference=markup.difference, mailto=markup.mailto, play=play)
    templates.globals.update(blank_of=markup.blank_of, paragraphs=markup.paragraphs)
    templates.globals.update(takes_a_drop_cap=markup.takes_a_drop_cap)
    return templates


def report_misfits(config: Config) -> None:
    for fault in misfits(config.path("templates"), site_templates(config)):
        logging.getLogger("mailnomic.templates").error("%s The built-in template stands in.", fault)


class Publisher:
    def __init__(self, service: GameService) -> None:
        self.service, self.config, self.folder = service, service.config, service.config.path("site")
        self._viewer, self._templates = GameViewer(service), site_templates(service.config)
        self._look = _look_of(service.config)
        self._published: tuple[int, str] | None = None
        self._memory = Memory()

    def publish(self, afresh: bool = False) -> list[str]:
        """Returns the paths that it wrote or removed."""
        if not afresh and self._is_current():
            return []
        # The command line or a second server may be publishing too, and the later snapshot must be the one to stay.
        with open(self.config.path("site.lock"), "w") as lock:
            fcntl.flock(lock, fcntl.LOCK_EX)
            with self._viewer.snapshot() as snapshot:
                return self._publish(snapshot, afresh)

    def _closing_time(self, snapshot: Snapshot) -> str:
        schedule = self.config.schedule
        return views.closing_time(
            snapshot.game, schedule, schedule.after(snapshot.head.day_began), self.service.clock()
        )

    def _is_current(self) -> bool:
        with self._viewer.snapshot() as snapshot:
            return (
                self._published == (snapshot.head.position, self._closing_time(snapshot))
                and (self.folder / "index.html").exists()
            )

    def _publish(self, snapshot: Snapshot, afresh: bool) -> list[str]:
        head, record, state = snapshot.head, self._record(), snapshot.game.state
        edition = f"{self._look} {head.founded_at}"
        usable = record.get("edition") == edition and record["position"] <= head.position
        afresh = afresh or not usable or not (self.folder / "index.html").exists()
        changes = (
            Changes.everything(state)
            if afresh
            else Changes.since(record["position"], Journal(snapshot.connection), state)
        )
        if (
            afresh
            or changes.calendar
            or changes.law
            or self._published is None
            or self._published[0] != record["position"]
        ):
            self._memory = Memory()
        self._memory.headlines = record["headlines"] if record.get("founded_at") == head.founded_at else {}
        self._published = None
        pages = Pages(snapshot, self.folder, self._templates, self._memory).changed_by(changes, afresh)
        shared = {
            "game": snapshot.game,
            "closing_time": self._closing_time(snapshot),
            "founded_at": int(head.founded_at),
        }
        written = [page.path for page in pages if self._write(page, shared)]
        record = {"edition": edition, "founded_at": head.founded_at, "position": head.position}
        replace_atomically(
            self.config.path("site.json"), json.dumps(record | {"headlines": self._memory.headlines}).encode()
        )
        self._published = head.position, self._closing_time(snapshot)
        return written

    def _record(self) -> dict[str, Any]:
        try:
            return dict(json.loads(self.config.path("site.json").read_bytes()))
        except (OSError, ValueError, TypeError):
            return {}

    def _write(self, page: Page, shared: dict[str, Any]) -> bool:
        file = self.folder / page.path
        if page.template is None:
            existed = file.exists()
            file.unlink(missing_ok=True)
            return existed
        context = shared | page.context | {"root": "../" * page.path.count("/"), "path": page.path}
        content = self.service.address.alone_in(
            self._templates.get_template(f"site/{page.template}").render(context)
        ).encode()
        if file.exists() and file.stat().st_size == len(content) and file.read_bytes() == content:
            return False
        replace_atomically(file, content)
        return True


def _look_of(config: Config) -> str:
    """Changes with anything, other than the game, that pages are made from."""
    files = [
        file
        for folder in (DATA / "templates/site", config.path("templates/site"))
        for file in sorted(folder.glob("*.*"))
    ]
    settings = f"{__version__} {config.game} {config.web_url} {config.site_url} {bool(config.site.publish_command)}"
    return hashlib.sha256(b"".join([settings.encode(), *(file.read_bytes() for file in files)])).hexdigest()[:16]

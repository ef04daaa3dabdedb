"""Reads the game's mail from an IMAP folder, in order of arrival.

Our place in the folder is only a shortcut. What makes each mail act once is its digest, so after a crash, or when the
server renumbers the folder, it is safe to read mail again.
"""

import logging
import math
from dataclasses import dataclass, field

from mailnomic.app.service import GameService
from mailnomic.inbound import reception
from mailnomic.inbound.intake import Deferred, OverLimit
from mailnomic.mail.imap import Arrival, Folder
from mailnomic.mail.incoming import MAX_BYTES
from mailnomic.server.loop import Loop
from mailnomic.server.scheduler import Scheduler
from mailnomic.store.inbox import Inbox
from mailnomic.store.replica import read_head

log = logging.getLogger("mailnomic.in")


@dataclass
class Place:
    folder: str
    validity: int
    last: int = 0
    waiting: list[int] = field(default_factory=list)  # deferred, and to be tried again


class Mailbox(Loop):
    longest_pause = 300.0
    timeout = 30.0
    renew_seconds = 240.0  # well within the time after which servers and routers drop a silent line
    retry_seconds = 20.0

    def __init__(self, service: GameService, scheduler: Scheduler) -> None:
        super().__init__()
        self.service, self.scheduler, self.settings = service, scheduler, service.config.imap
        self._folder: Folder | None = None
        self._founded_at = self._quiet_for = 0.0
        self._last_seen = -1
        self._owed_since = math.inf  # when the first mail came that this sweep had to put off
        self._failed: dict[int, int] = {}  # how often fetching each of these has broken the connection

    def step(self) -> float:
        try:
            account = self.service.config.imap_account
            folder = self._folder = self._folder or Folder(account, self.settings.folder, self.timeout)
            place = self._sweep(folder)
            self.report("")
            pause = self._idle_seconds(place) if folder.can_idle else self.settings.poll_seconds
            pause = min(pause, self.retry_seconds) if place.waiting else pause
            if not folder.can_idle:
                return pause
            # Mail that came during the sweep was announced then, and IDLE would not announce it again.
            if not folder.uids_after(place.last, self._founded_at):
                folder.idle(pause, self.woken.is_set)
            return 0
        except OSError as error:
            self.finish()
            raise OSError(f"the IMAP mailbox at {self.settings.host} can't be read: {error}") from error

    def _idle_seconds(self, place: Place) -> float:
        """News that comes just as IDLE begins can be lost, and mail comes in bursts. So after any, look again soon."""
        self._quiet_for = min(2 * self._quiet_for, self.renew_seconds) if place.last == self._last_seen else 0.5
        self._last_seen = place.last
        return self._quiet_for

    def finish(self) -> None:
        if self._folder:
            self._folder.close()
        self._folder = None

    def _sweep(self, folder: Folder) -> Place:
        began, place = self.service.clock(), self._place(folder)
        self._owed_since = math.inf
        held_up: set[str] = set()  # senders whose earlier mail is waiting, and must not be overtaken
        for uid in [*place.waiting, *folder.uids_after(place.last, self._founded_at)]:
            if self.stopping.is_set():
                return place
            done = self._take(folder, uid, held_up)
            if uid > place.last or done:
                place.waiting = [each for each in place.waiting if each != uid] + ([] if done else [uid])
                place.last = max(place.last, uid)
                with self.service.locked() as connection:
                    Inbox(connection).set_bookmark("mailbox", vars(place))
        self.scheduler.mail_taken(min(began, self._owed_since))
        return place

    def _place(self, folder: Folder) -> Place:
        fresh = Place(f"{self.settings.user} {self.settings.host} {self.settings.folder}", folder.validity)
        with self.service.database.reading() as connection:
            kept, self._founded_at = Inbox(connection).bookmark("mailbox"), read_head(connection).founded_at
        place = Place(**kept) if kept else fresh
        return place if (place.folder, place.validity) == (fresh.folder, fresh.validity) else fresh

    def _take(self, folder: Folder, uid: int, held_up: set[str]) -> bool:
        """False if the mail has to wait."""
        if self._failed.get(uid, 0) >= 3:  # it is passed over for now, so that it can't block the rest
            self._failed[uid] = 2
            log.error("mail %d in the mailbox can't be fetched, and will be tried again", uid)
            return False
        self._failed[uid] = self._failed.get(uid, 0) + 1
        fetched = self._fetch(folder, uid, held_up)
        del self._failed[uid]
        return fetched if isinstance(fetched, bool) else self._receive(folder, *fetched, held_up)

    def _fetch(self, folder: Folder, uid: int, held_up: set[str]) -> tuple[Arrival, bytes] | bool:
        """Only the headers of other people's mail are ever fetched."""
        found = folder.arrival(uid)
        if found is None or found.time < int(self._founded_at):
            return True
        head = reception.read(self.service, found.head, "imap").incoming
        if not head.for_the_game or head.sender in held_up:
            return not head.for_the_game
        raw = folder.body(uid) if found.size <= MAX_BYTES else found.head
        return True if raw is None else (found, raw)

    def _receive(self, folder: Folder, found: Arrival, raw: bytes, held_up: set[str]) -> bool:
        arrival = reception.read(self.service, raw, "imap")
        arrival.time = found.time
        if found.size > MAX_BYTES:
            arrival.incoming.too_much = f"The mail is larger than {MAX_BYTES // 10**6} MB"
        self.scheduler.mail_taken(min(found.time, self.service.clock(), self._owed_since))
        try:
            reception.seek_proof(self.service, arrival)
            (disposition,) = reception.receive(self.service, [arrival])
        except Deferred as deferred:
            disposition = deferred
        if isinstance(disposition, Deferred):
            held_up.add(arrival.incoming.sender)
            if not isinstance(disposition, OverLimit):  # the trouble is ours, so the Day waits for this move
                self._owed_since = min(self._owed_since, found.time)
        elif reception.was_answered(disposition):
            folder.mark_read(found.uid)
        return not isinstance(disposition, Deferred)

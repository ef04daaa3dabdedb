"""What has come in: each mail once, those held for confirmation, and the tallies that rate limits count."""

import json
from dataclasses import dataclass
from typing import Any

from sqlalchemy import Connection, bindparam, delete, func, insert, select, update

from mailnomic.store.schema import bookmarks, holds, mails, passes, sent, tallies
from mailnomic.store.statements import Statement

HOUR, DAY = 3600, 86400
HOLD_SECONDS = 3 * DAY
LONGEST_DOWNTIME = 30 * DAY  # a `confirm` that came in time may lie in the mailbox this long
ANSWERED, HELD, IGNORED, CRASHED = "answered", "held", "ignored", "crashed"


@dataclass
class Mail:
    id: int
    digest: str
    proven: bool
    received_at: float
    origin: str
    sender: str
    recipient: str = ""
    status: str = IGNORED
    result: str = ""  # the receipt's entries, or why there is no receipt
    raw: bytes | None = None
    receipt: str | None = None


@dataclass
class Hold:
    code: str
    address: str
    digest: str
    contents: dict[str, Any]
    sent_at: float | None = None


_INSERT = Statement(insert(mails))
_COPIES = Statement(select(mails.c.id, mails.c.proven).where(mails.c.digest == bindparam("digest")))
_TALLY = Statement(insert(tallies))
_WITHIN = tallies.c.at.between(bindparam("since"), bindparam("until"))
_COUNT = Statement(select(func.count()).where(tallies.c.name == bindparam("name"), _WITHIN))


class Inbox:
    def __init__(self, connection: Connection) -> None:
        self.connection = connection
        self.new: list[Mail] = []

    def save(self) -> None:
        _INSERT.run(self.connection, [vars(mail) for mail in self.new])
        self.new = []

    def copies(self, digest: str) -> dict[int, bool]:
        """The mails that have this digest, and whether each was proven."""
        stored = {id: bool(proven) for id, proven in _COPIES.rows(self.connection, digest=digest)}
        return stored | {mail.id: mail.proven for mail in self.new if mail.digest == digest}

    def get(self, id: int) -> Mail | None:
        return next(iter(self._find(mails.c.id == id)), None)

    def crashed(self) -> list[Mail]:
        return self._find(mails.c.status == CRASHED)

    def _find(self, condition: Any) -> list[Mail]:
        return [
            Mail(**row)
            for row in self.connection.execute(select(mails).where(condition).order_by(mails.c.id)).mappings()
        ]

    def forget(self, id: int) -> None:
        self.connection.execute(delete(mails).where(mails.c.id == id))

    def hold(self, hold: Hold) -> None:
        self.connection.execute(insert(holds).values(vars(hold) | {"contents": json.dumps(hold.contents)}))

    def held(self, code: str, address: str, now: float) -> Hold | None:
        row = self.connection.execute(select(holds).where(holds.c.code == code, holds.c.address == address)).first()
        if row is None or (row.sent_at and now - row.sent_at > HOLD_SECONDS):
            return None
        return Hold(**row._asdict() | {"contents": json.loads(row.contents)})

    def release(self, digest: str) -> None:
        """The mail is proven after all, so neither its hold nor any later copy of it may act."""
        self.save()
        self.connection.execute(delete(holds).where(holds.c.digest == digest))
        self.connection.execute(update(mails).where(mails.c.digest == digest).values(proven=True))

    def admit(self, now: float, limits: dict[str, int]) -> bool:
        """Count one more in this hour under each name, unless that would pass one's limit. A limit of 0 is none."""
        limits = {name: limit for name, limit in limits.items() if limit}
        for name, limit in limits.items():
            if _COUNT.rows(self.connection, name=name, since=now - HOUR, until=now + 60)[0][0] >= limit:
                return False
        _TALLY.run(self.connection, [{"name": name, "at": now} for name in limits])
        return True

    def bookmark(self, name: str) -> Any:
        value = self.connection.scalar(select(bookmarks.c.value).where(bookmarks.c.name == name))
        return value and json.loads(value)

    def set_bookmark(self, name: str, value: Any) -> None:
        self.connection.execute(delete(bookmarks).where(bookmarks.c.name == name))
        self.connection.execute(insert(bookmarks).values(name=name, value=json.dumps(value)))

    def prune(self, now: float, keep_days: int) -> None:
        """A mail's digest is kept for ever, so that no copy can act. Its words go, unless it is still to be run."""
        self.connection.execute(delete(tallies).where(tallies.c.at < now - HOUR))
        self.connection.execute(delete(holds).where(holds.c.sent_at < now - HOLD_SECONDS - LONGEST_DOWNTIME))
        self.connection.execute(delete(sent).where(sent.c.sent_at < now - DAY))
        self.connection.execute(delete(passes).where(passes.c.expires_at < now))
        old = (mails.c.id > (self.bookmark("pruned") or 0), mails.c.received_at < now - keep_days * DAY)
        if keep_days and (last := self.connection.scalar(select(func.max(mails.c.id)).where(*old))):
            self.connection.execute(update(mails).where(*old, mails.c.status != CRASHED).values(raw=None, receipt=None))
            self.set_bookmark("pruned", last)

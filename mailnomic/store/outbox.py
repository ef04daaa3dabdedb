"""Mail that waits to go out. A row leaves only once the relay has it, so a crash may repeat but never lose one."""

from dataclasses import dataclass
from typing import Any

from sqlalchemy import Connection, bindparam, delete, func, insert, or_, select, update

from mailnomic.store.schema import holds, outbox, sent
from mailnomic.store.statements import Statement

ANSWER, NEWS, BULLETIN = 0, 1, 2  # priorities; the lowest goes first
LEASE_SECONDS = 12
LONGEST_WAIT = 3600
GIVE_UP_AFTER = 5 * 86400
RETRY_NOW = 0.0  # the due time by which the operator asks for a retry


@dataclass
class QueuedMail:
    id: int
    recipient: str
    message_id: str
    subject: str
    raw: bytes
    priority: int
    queued_at: float
    due_at: float
    hold: str | None = None
    attempts: int = 0
    parked: bool = False
    error: str = ""


_INSERT = Statement(insert(outbox))
_DELETE = Statement(delete(outbox).where(outbox.c.id == bindparam("id")))
_FORGET = Statement(delete(sent).where(sent.c.id == bindparam("id")))
_KEEP = Statement(insert(sent))
_WAITING = outbox.c.parked.is_(False)


def back_off(attempts: int, longest: float = LONGEST_WAIT) -> float:
    return float(min(longest, 5 * 2 ** min(attempts - 1, 20)))


class Outbox:
    def __init__(self, connection: Connection) -> None:
        self.connection = connection

    def add(self, queued_mails: list[QueuedMail]) -> None:
        _INSERT.run(self.connection, [vars(queued) for queued in queued_mails])

    def _find(self, *conditions: Any, count: int | None = None) -> list[QueuedMail]:
        query = select(outbox).where(*conditions).order_by(outbox.c.priority, outbox.c.id).limit(count)
        return [QueuedMail(**row) for row in self.connection.execute(query).mappings()]

    def _change(self, *conditions: Any, **changes: Any) -> int:
        return self.connection.execute(update(outbox).where(*conditions).values(changes)).rowcount

    def everything(self) -> list[QueuedMail]:
        return self._find()

    def due(self, now: float, count: int) -> list[QueuedMail]:
        """A time further off than we ever set means that the clock has gone back."""
        return self._find(_WAITING, or_(outbox.c.due_at <= now, outbox.c.due_at > now + 2 * LONGEST_WAIT), count=count)

    def put_off(self, ids: list[int], until: float) -> None:
        """This is all that a lease is: while one server keeps putting a row off, no other finds it due."""
        self._change(outbox.c.id.in_(ids), due_at=until)

    def sent(self, queued_mails: list[QueuedMail], now: float, keep: bool = True) -> None:
        _DELETE.run(self.connection, [{"id": queued.id} for queued in queued_mails])
        if keep:
            # A sign-in link is not kept, as a copy of the database must sign nobody in.
            rows: list[dict[str, Any]] = [vars(each) | {"sent_at": now} for each in queued_mails]
            _FORGET.run(self.connection, rows)  # two servers may both have sent it
            _KEEP.run(self.connection, [row | {"raw": None} if b"enter?token" in row["raw"] else row for row in rows])
        if codes := [queued.hold for queued in queued_mails if queued.hold]:
            self.connection.execute(update(holds).where(holds.c.code.in_(codes)).values(sent_at=now))

    def used(self, now: float) -> int:
        """How much of a provider's daily quota is spent or spoken for."""
        gone = self.connection.scalar(select(func.count()).where(sent.c.sent_at > now - 86400)) or 0
        return gone + self.census()[0]

    def send_again(self, message_ids: list[str], recipient: str, error: str, now: float) -> bool:
        """For a mail that the relay took and then bounced. False if it is no longer kept."""
        wanted = (sent.c.message_id.in_(message_ids), sent.c.recipient == recipient, sent.c.raw.is_not(None))
        row = self.connection.execute(select(sent).where(*wanted)).first()
        if row:
            self.connection.execute(delete(sent).where(sent.c.id == row.id))
            fields = (row.id, recipient, row.message_id, row.subject, row.raw, row.priority, row.queued_at)
            parked = now - row.queued_at > GIVE_UP_AFTER
            self.add([QueuedMail(*fields, now + LONGEST_WAIT, parked=parked, error=error)])
        return row is not None

    def refused(self, queued: QueuedMail, error: str, for_good: bool, now: float) -> None:
        parked, attempts = for_good or now - queued.queued_at > GIVE_UP_AFTER, queued.attempts + 1
        changes = {"error": error, "parked": parked, "attempts": attempts, "due_at": now + back_off(attempts)}
        self._change(outbox.c.id == queued.id, **changes)

    def stalled(self, ids: list[int], error: str, now: float) -> None:
        """The relay can take nothing for now."""
        self._change(_WAITING, or_(outbox.c.id.in_(ids), outbox.c.due_at == RETRY_NOW), error=error, due_at=now)
        self._change(_WAITING, outbox.c.queued_at < now - GIVE_UP_AFTER, error=error, parked=True)

    def suspect(self, queued: QueuedMail, resuming_at: float) -> None:
        """If the relay stalls on it more than once, other mail goes first, in case this is all that it won't take."""
        due_at = resuming_at + back_off(queued.attempts) if queued.attempts else outbox.c.due_at
        self._change(outbox.c.id == queued.id, attempts=queued.attempts + 1, due_at=due_at)

    def retry(self, ids: list[int] | None, now: float) -> int:
        """A row with no error is either due already or in a dispatcher's hands."""
        chosen = [outbox.c.id.in_(ids)] if ids else []
        return self._change(*chosen, outbox.c.error != "", parked=False, due_at=RETRY_NOW, queued_at=now, attempts=0)

    def retry_asked(self) -> bool:
        return bool(self._find(_WAITING, outbox.c.due_at == RETRY_NOW, count=1))

    def discard(self, ids: list[int]) -> int:
        return self.connection.execute(delete(outbox).where(outbox.c.id.in_(ids))).rowcount

    def kept_waiting(self, since: float) -> int:
        """How many recipients have mail that has been failing to go since then."""
        failing = (_WAITING, outbox.c.error != "", outbox.c.queued_at < since)
        return self.connection.scalar(select(func.count(outbox.c.recipient.distinct())).where(*failing)) or 0

    def census(self) -> tuple[int, int]:
        """How many wait, and how many are parked."""
        waiting, parked = (self.connection.scalar(select(func.count()).where(each)) for each in (_WAITING, ~_WAITING))
        return waiting or 0, parked or 0

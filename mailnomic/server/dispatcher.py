"""Carries the outbox to the relay. It sends only what it holds a lease on, so two servers never send the same mail."""

import logging
import time
from collections import deque

from mailnomic.app.service import GameService
from mailnomic.config import Config
from mailnomic.files import OperatorError
from mailnomic.inbound import bounces
from mailnomic.mail.composing import Signer
from mailnomic.mail.relay import Maildir, Refused, Relay, RelayError, Transport
from mailnomic.server.loop import Loop
from mailnomic.store.outbox import LEASE_SECONDS, Outbox, QueuedMail, back_off

log = logging.getLogger("mailnomic.out")
BATCH = 50
MAX_IN_HAND = 500
SETTLE_SECONDS = 0.2  # how long a sent mail's row may linger, so that many share one commit
IDLE_SECONDS = 10
LONGEST_PAUSE = 900


def transport_for(config: Config) -> Transport:
    if not config.relay.host:
        return Maildir(config.path("outbox"))
    return Relay(config.relay_account, helo=config.game.address.rpartition("@")[2])


def signer_for(config: Config) -> Signer | None:
    dkim = config.dkim
    if not (dkim.selector or dkim.private_key):
        return None
    if not (dkim.selector and dkim.private_key):
        given, lacking = ("selector", "private_key") if dkim.selector else ("private_key", "selector")
        raise OperatorError(f"dkim.{given} is set, so dkim.{lacking} must be too.")
    file = config.path(dkim.private_key)
    try:
        signer = Signer(dkim.domain or config.game.address.rpartition("@")[2], dkim.selector, file.read_bytes())
        signer.sign(b"From: " + config.game.address.encode() + b"\r\n\r\n")
    except OSError as error:
        raise OperatorError(f"dkim.private_key, {file}, can't be read: {error.strerror}.") from None
    except Exception:
        raise OperatorError(f"dkim.private_key, {file}, is not an RSA key in PEM.") from None
    return signer


class Dispatcher(Loop):
    def __init__(self, service: GameService) -> None:
        super().__init__()
        self.service, self.transport, self.signer = service, transport_for(service.config), signer_for(service.config)
        cap = service.config.relay.mails_per_minute
        self.gap = 60 / cap if cap else 0.0
        self.in_hand: dict[int, QueuedMail] = {}  # leased, whether or not it has been sent yet
        self._answers: deque[QueuedMail] = deque()  # straight from the transaction that wrote them
        self._fetched: deque[QueuedMail] = deque()
        self._sent: list[QueuedMail] = []
        self._stalls = 0
        self._look_at = self._resume_at = self._settle_at = self._last_used = 0.0

    @property
    def is_free(self) -> bool:
        return not (self._stalls or self.gap or self.stopping.is_set()) and len(self._answers) < MAX_IN_HAND

    def take(self, queued_mails: list[QueuedMail], more: bool) -> None:
        for queued in queued_mails:
            self.in_hand[queued.id] = queued
        self._answers += queued_mails
        if more:
            self._look_at = 0.0
        self.woken.set()

    def step(self) -> float:
        now = time.monotonic()
        if self._sent and now >= self._settle_at:
            self._settle()
        if now < self._resume_at and not (self._stalls and self._retry_asked()):
            return min(self._resume_at - now, SETTLE_SECONDS if self._sent else 1.0)
        if not (self._answers or self._fetched) and now >= self._look_at:
            self._fetch()
        if queue := self._answers or self._fetched:
            self._send(queue.popleft())
            return 0
        if now - self._last_used > IDLE_SECONDS:
            self.transport.close()
        return SETTLE_SECONDS if self._sent else max(0.01, self._look_at - now)

    def _retry_asked(self) -> bool:
        with self.service.database.reading() as connection:
            return Outbox(connection).retry_asked()

    def _fetch(self) -> None:
        self._look_at = time.monotonic() + 0.5  # for what other processes write, and retries that fall due
        with self.service.database.reading() as connection:
            if not Outbox(connection).due(self.service.clock(), 1):
                self._recovered()
                return
        with self.service.locked() as connection:
            outbox, now = Outbox(connection), self.service.clock()
            queued_mails = [each for each in outbox.due(now, 1 if self.gap else BATCH) if each.id not in self.in_hand]
            outbox.put_off([queued.id for queued in queued_mails], now + LEASE_SECONDS)
        for queued in queued_mails:
            queued.due_at, self.in_hand[queued.id] = now + LEASE_SECONDS, queued
        self._fetched += queued_mails
        self._look_at = 0.0 if queued_mails else self._look_at

    def _send(self, queued: QueuedMail) -> None:
        try:
            if queued.due_at > self.service.clock():  # or else the lease has run out, and another server may have it
                raw = self.signer.sign(queued.raw) if self.signer else queued.raw
                self.transport.send(self.service.address.address, queued.recipient, raw, queued.message_id)
                self._note_sent(queued)
                return
        except RelayError as trouble:
            self._stall(queued, trouble)
        except Refused as refusal:
            self._note_refusal(queued, refusal)
        finally:
            self._last_used = time.monotonic()
            if not self._sent or self._sent[-1] is not queued:
                self.in_hand.pop(queued.id, None)

    def _note_sent(self, queued: QueuedMail) -> None:
        log.info("sent %s to %s", queued.message_id, queued.recipient)
        now = time.monotonic()
        self._settle_at = self._settle_at if self._sent else now + SETTLE_SECONDS
        self._sent.append(queued)
        self._resume_at = now + self.gap
        self._recovered()

    def _recovered(self) -> None:
        self._stalls = 0
        if self.trouble:
            self.report("")

    def _settle(self) -> None:
        with self.service.locked() as connection:
            Outbox(connection).sent(self._sent, self.service.clock(), keep=self.service.config.has_a_provider)
        for queued in self._sent:
            self.in_hand.pop(queued.id, None)
        self._sent = []

    def _note_refusal(self, queued: QueuedMail, refusal: Refused) -> None:
        fate = "parked" if refusal.for_good else "put off"
        log.warning("%s %s to %s: %s", fate, queued.message_id, queued.recipient, refusal)
        self.in_hand.pop(queued.id, None)
        with self.service.transaction() as transaction:
            Outbox(transaction.connection).refused(queued, str(refusal), refusal.for_good, transaction.now)
            if refusal.for_good and refusal.of_recipient:
                bounces.count(transaction, transaction.addresses.get(queued.recipient))

    def _stall(self, queued: QueuedMail, trouble: RelayError) -> None:
        self._stalls += 1
        pause = back_off(self._stalls, LONGEST_PAUSE)
        self._resume_at = time.monotonic() + pause
        self.report(f"the relay takes no mail: {trouble}")
        self._answers.append(queued)
        with self.service.locked() as connection:
            outbox, now = Outbox(connection), self.service.clock()
            outbox.stalled(self._let_go(), str(trouble), now)
            if trouble.in_a_mail:
                outbox.suspect(queued, now + pause)

    def _let_go(self) -> list[int]:
        ids = []
        for queue in (self._answers, self._fetched):
            while queue:
                ids.append(queue.popleft().id)
                self.in_hand.pop(ids[-1], None)
        return ids

    def finish(self) -> None:
        self._settle()
        with self.service.locked() as connection:
            Outbox(connection).put_off(self._let_go(), self.service.clock())
        self.transport.close()


class LeaseKeeper(Loop):
    """Renews the dispatcher's leases. It has a thread of its own, as the dispatcher may be waiting on a slow relay."""

    longest_pause = 1.0

    def __init__(self, dispatcher: Dispatcher) -> None:
        super().__init__()
        self.dispatcher, self.service = dispatcher, dispatcher.service

    def _expiring(self) -> list[QueuedMail]:
        now = self.service.clock()
        return [each for each in list(self.dispatcher.in_hand.values()) if 0 < each.due_at - now < LEASE_SECONDS * 0.75]

    def step(self) -> float:
        if self._expiring():
            with self.service.locked() as connection:
                queued_mails, until = self._expiring(), self.service.clock() + LEASE_SECONDS
                Outbox(connection).put_off([queued.id for queued in queued_mails], until)
            for queued in queued_mails:
                queued.due_at = until
        self.report("")
        return 1.0

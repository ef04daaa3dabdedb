"""The door for mail, by whatever way it came. When `receive` returns, each mail is safely stored or is deferred."""

import logging
from collections.abc import Sequence

from mailnomic.app.service import VERBS, GameService
from mailnomic.app.transaction import Transaction
from mailnomic.engine.words import storable
from mailnomic.files import OperatorError
from mailnomic.inbound import screening
from mailnomic.inbound.intake import UNPROVEN_PER_HOUR, Arrival, Deferred, as_reply, take_in
from mailnomic.mail.incoming import Envelope, IncomingMail, read_mail
from mailnomic.mail.proof import DnsError
from mailnomic.notices import letters
from mailnomic.store.addresses import AddressBook
from mailnomic.store.database import StorageError
from mailnomic.store.inbox import CRASHED, HELD, IGNORED, Inbox, Mail
from mailnomic.store.outbox import ANSWER

log = logging.getLogger("mailnomic.in")
DNS_PATIENCE = 3600  # a mail that has waited this long for DNS is taken as unsigned

Disposition = Mail | Deferred | None  # None for a copy of a mail that has been dealt with


def read(service: GameService, raw: bytes, origin: str, envelope: Envelope | None = None) -> Arrival:
    envelope = envelope or Envelope()
    try:
        incoming = read_mail(raw, service.address, envelope, VERBS)
    except Exception as error:
        log.exception("a mail could not be read")
        incoming = IncomingMail(raw, for_the_game=True, unreadable=error)
    return Arrival(incoming, origin, envelope.recipient or "")


def may_be_vouched_for(incoming: IncomingMail) -> bool:
    claims = "dkim-signature" in incoming.headers or "authentication-results" in incoming.headers
    return claims and not screening.first_hit(incoming, from_member=True)


def seek_proof(service: GameService, arrival: Arrival) -> None:
    """This may wait on DNS, so it is done before the lock is taken, and only if no key will do. Raises Deferred."""
    incoming, now, arrived = arrival.incoming, service.clock(), arrival.time
    if not may_be_vouched_for(incoming) or incoming.too_much:
        return
    try:
        if incoming.keys:
            with service.database.reading() as connection:
                address = AddressBook(connection).get(incoming.sender)
            if address and address.key in incoming.keys:
                return
        arrival.vouched_for = service.verifier.vouches_for(incoming, arrived or now)
    except (DnsError, StorageError) as trouble:
        if isinstance(trouble, StorageError) or now - (arrived or now) < DNS_PATIENCE:
            log.warning("deferred %s from %s: %s", incoming.message_id, incoming.sender, trouble)
            raise Deferred("The mail's signature can't be checked just now") from trouble
    except Exception:
        log.exception("the signature of %s could not be checked, so it is taken as unsigned", incoming.message_id)


def receive(service: GameService, arrivals: Sequence[Arrival]) -> list[Disposition]:
    """Mails that wait together share a commit. If one of them breaks it, each is tried alone."""
    try:
        with service.transaction() as transaction:
            dispositions = [_dispose_of(transaction, arrival) for arrival in arrivals]
    except StorageError as trouble:
        log.error("deferred %d mail(s): %s", len(arrivals), trouble)
        return [Deferred("The mail can't be stored just now") for _ in arrivals]
    except Exception as error:
        if len(arrivals) > 1:
            return [receive(service, [arrival])[0] for arrival in arrivals]
        log.exception("%s from %s crashed its handler", arrivals[0].incoming.message_id, arrivals[0].incoming.sender)
        return [_keep_aside(service, arrivals[0], error)]
    for arrival, (disposition, replies) in zip(arrivals, dispositions, strict=True):
        _log(arrival, disposition, replies)
    return [disposition for disposition, _ in dispositions]


def _dispose_of(transaction: Transaction, arrival: Arrival) -> tuple[Disposition, list[str]]:
    if arrival.incoming.unreadable:
        raise arrival.incoming.unreadable
    before = len(transaction.queued_mails)
    try:
        disposition: Disposition = take_in(transaction, arrival)
    except Deferred as deferred:
        disposition = deferred
    return disposition, [queued.message_id for queued in transaction.queued_mails[before:] if queued.priority == ANSWER]


def _log(arrival: Arrival, disposition: Disposition, replies: list[str]) -> None:
    if isinstance(disposition, Mail):
        what = f"mail {disposition.id} {disposition.status} ({disposition.result})"
    else:
        what = f"deferred ({disposition})" if disposition else "duplicate"
    answered = f", receipt {replies[-1]}" if replies else ""
    log.info(
        "%s from %s by %s: %s%s", arrival.incoming.message_id, arrival.incoming.sender, arrival.origin, what, answered
    )


def _keep_aside(service: GameService, arrival: Arrival, error: Exception) -> Disposition:
    """If even the apology can't be written, the mail is still kept."""
    for apologise in (True, False):
        try:
            with service.transaction() as transaction:
                return _record_crash(transaction, arrival, error, apologise)
        except Exception:
            log.exception("the mail could not be kept aside")
    return Deferred("The mail can't be stored just now")


def _record_crash(transaction: Transaction, arrival: Arrival, error: Exception, apologise: bool) -> Mail:
    incoming = arrival.incoming
    address = transaction.addresses.get(incoming.sender)
    proven = arrival.vouched_for or (address is not None and address.key in incoming.keys)
    mail = transaction.record(incoming.digest, proven, arrival.origin, incoming.sender)
    mail.status, mail.raw, mail.recipient = CRASHED, incoming.raw, storable(arrival.recipient)
    mail.result = storable(f"{type(error).__name__}: {error}")[:300]
    owed = apologise and (proven or transaction.person_at(address)) and not screening.first_hit(incoming, True)
    if owed and address and transaction.inbox.admit(transaction.now, {f"crashed {incoming.sender}": UNPROVEN_PER_HOUR}):
        draft = transaction.write(letters.apology(mail.id), None)
        transaction.send(address, as_reply(transaction, incoming, draft, HELD), ANSWER)
    return mail


def run_again(service: GameService, number: int) -> Mail | None:
    """For a mail that crashed its handler. If it fails again, it stays as it was."""
    with service.database.reading() as connection:
        kept = Inbox(connection).get(number)
    if kept is None or kept.status != CRASHED or kept.raw is None:
        raise OperatorError(f"Mail {number} is not among those that crashed.")
    arrival = read(service, kept.raw, kept.origin, Envelope(kept.recipient or None))
    arrival.vouched_for = kept.proven
    try:
        with service.transaction() as transaction:
            if transaction.inbox.get(number) is None:
                return None
            transaction.inbox.forget(number)
            disposition, _ = _dispose_of(transaction, arrival)
            if isinstance(disposition, Deferred):
                raise disposition
            return disposition
    except StorageError:
        raise
    except Exception as error:
        raise OperatorError(
            f"Mail {number} failed again, and is still kept: {type(error).__name__}: {error}."
        ) from error


def was_answered(disposition: Disposition) -> bool:
    return isinstance(disposition, Mail) and disposition.status != IGNORED

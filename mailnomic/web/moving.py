"""A move by browser. A form becomes a message, which goes the same way as a mail's and gets the same receipt."""

import hashlib
import logging

from starlette.responses import Response
from starlette.routing import Route

from mailnomic.app import commands
from mailnomic.app.context import CommandContext
from mailnomic.app.transaction import Transaction
from mailnomic.inbound.intake import Deferred, require_within_limit
from mailnomic.store.addresses import Address
from mailnomic.store.database import StorageError
from mailnomic.store.inbox import ANSWERED, Mail
from mailnomic.web import playing, receipts
from mailnomic.web.forms import Form, forms_for
from mailnomic.web.visits import PlayContext, Visit
from mailnomic.web.wording import for_the_web

log = logging.getLogger("mailnomic.in")


def routes(play_context: PlayContext) -> list[Route]:
    return [play_context.route("form", "POST", submit, if_stale=renew)]


def renew(visit: Visit) -> Response:
    problem = "That form had gone stale. Here it is afresh, with what you typed: look it over, and send it."
    return playing.show(visit, playing.form, 403, problem=problem)


def submit(visit: Visit) -> Response:
    try:
        with visit.service.transaction() as transaction:
            done = _make_the_move(visit, transaction)
            is_signed_in = visit.address(transaction.connection) is not None
    except Deferred as deferred:
        return playing.show(visit, playing.form, 429, problem=f"{deferred}. Try again later.")
    except StorageError:
        return playing.unsent(visit, "unavailable", 503)
    if isinstance(done, Mail):
        return _onward(visit, done) if is_signed_in else _farewell(visit, done)
    if done is None:
        return playing.show(visit, playing.form, 422, problem="Tick the box, if you are sure.")
    return playing.show(visit, playing.form, 200 if "try" in visit.form else 422, news=receipts.news_in(done))


def _onward(visit: Visit, mail: Mail) -> Response:
    at = visit.form.get("at", "")
    return visit.go_to(f"docket?number={mail.id}&at={at}#p{at}" if at.isdecimal() else f"receipt?number={mail.id}")


def _farewell(visit: Visit, mail: Mail) -> Response:
    """The move ended the session, as `new key` does, so there is no going on to its receipt."""
    with visit.play_context.viewer.snapshot() as snapshot:
        return visit.page("farewell.html", game=snapshot.game, news=receipts.news_in(for_the_web(mail.receipt or "")))


def _make_the_move(visit: Visit, transaction: Transaction) -> Mail | str | None:
    """Its record, if it was done; its receipt, if it was refused or tried; None, if it was not put to the game."""
    # A second click sends the very same form, down to its nonce.
    digest = hashlib.sha256(repr(sorted(visit.form.items())).encode()).hexdigest()[:40]
    for number in transaction.inbox.copies(digest):
        return transaction.inbox.get(number)
    address = visit.address(transaction.connection)
    offered = forms_for(transaction.game, transaction.person_at(address)) if address else []
    chosen = next((each for each in offered if each.pattern == visit.form.get("pattern")), None)
    if address is None or chosen is None or (chosen.is_grave and visit.form.keys().isdisjoint(("sure", "try"))):
        return None
    require_within_limit(transaction, address)
    return _conduct(visit, transaction, address, chosen, digest)


def _conduct(visit: Visit, transaction: Transaction, address: Address, chosen: Form, digest: str) -> Mail | str:
    context = CommandContext.for_sender(transaction, address)
    context.speaker.name = ""  # or a stranger would join under a piece of their address, which is private
    answer = commands.conduct(context, chosen.message(visit.form))
    text = commands.receipt(context, answer)
    if "try" in visit.form or answer.result != "ok":
        return text
    mail = transaction.record(digest, True, "web", address.address)
    mail.status, mail.result, mail.receipt = ANSWERED, answer.result, text
    log.info("mail %d from %s by web: %s", mail.id, address.address, answer.result)
    return mail

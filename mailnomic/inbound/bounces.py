"""Stops writing to an address that keeps bouncing."""

import logging
import re

from mailnomic.app.transaction import Transaction
from mailnomic.engine.content import paragraph
from mailnomic.inbound.screening import DAEMON
from mailnomic.mail.addresses import keys_in
from mailnomic.mail.incoming import IncomingMail
from mailnomic.notices.notice import Notice
from mailnomic.store.addresses import Address

log = logging.getLogger("mailnomic.out")
BOUNCES_TO_SUSPEND = 3
_NOT_FINAL = re.compile(rb"(?im)^(?:action: *(?:delayed|delivered|relayed|expanded)|subject:.*\b(?:delay|warning))")


def take_report(transaction: Transaction, incoming: IncomingMail) -> None:
    """A true bounce returns our mail's headers, with the recipient's key in them. A forger doesn't have it."""
    headers = incoming.headers
    reports = "delivery-status" in headers.get("content-type", "").lower() or "x-failed-recipients" in headers
    if not (reports or DAEMON.match(incoming.sender)) or _NOT_FINAL.search(incoming.raw[:20_000]):
        return
    keys = keys_in(re.sub(r"=\r?\n", "", incoming.raw[:200_000].decode("latin-1")))
    for key in list(dict.fromkeys(keys))[:3]:
        count(transaction, transaction.addresses.with_key(key))


def count(transaction: Transaction, address: Address | None) -> None:
    if address is None or address.suspended:
        return
    transaction.addresses.change(
        address, bounces=address.bounces + 1, suspended=address.bounces + 1 >= BOUNCES_TO_SUSPEND
    )
    if address.suspended and (person := transaction.person_at(address)):
        log.warning("suspended %s after %d bounces", address.address, address.bounces)
        lines = [
            f"Mail to {person} at {address.address} keeps bouncing, so that address is suspended and gets no more.",
            f"{person} stays in the game. A mail from that address will revive it, or the host can change it.",
        ]
        notice = Notice("word", f"Mail to {person} is bouncing", paragraph(lines), shows_addresses=True)
        transaction.tell(transaction.game.clerk, notice)

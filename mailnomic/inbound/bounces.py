"""Stops writing to an address that keeps bouncing."""

import logging

from mailnomic.app.transaction import Transaction
from mailnomic.store.addresses import Address

log = logging.getLogger("mailnomic.out")
BOUNCES_TO_SUSPEND = 3


def count_reported(transaction: Transaction, keys: list[str]) -> None:
    """A true bounce returns our mail's headers, with the recipient's key in them. A forger doesn't have it."""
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
        transaction.tell(transaction.game.clerk, f"Mail to {person} is bouncing", "word.txt", lines=lines)

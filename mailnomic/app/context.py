"""What a command that is about mail, and not the game, is given in place of the game."""

from dataclasses import dataclass
from typing import Any

from mailnomic.app.transaction import Transaction
from mailnomic.engine.commands import Speaker
from mailnomic.engine.errors import Ground, Refusal
from mailnomic.engine.game import Game
from mailnomic.language.interpreter import Reply
from mailnomic.language.orders import Order
from mailnomic.store.addresses import Address


@dataclass
class CommandContext:
    transaction: Transaction
    speaker: Speaker
    address: Address  # that the mail came from, and the receipt goes to
    subject: str = ""
    arrived: float = 0.0

    @classmethod
    def for_sender(
        cls, transaction: Transaction, address: Address, name: str = "", subject: str = ""
    ) -> "CommandContext":
        person = transaction.person_at(address)
        formerly = None if person else transaction.game.state.people.get(address.person_id or 0)
        name = name.replace('"', "").strip("' ")
        name = name if name and "@" not in name else address.address.partition("@")[0].partition("+")[0].title()
        return cls(transaction, Speaker(person, name, address.invited, formerly), address, subject, transaction.now)

    @property
    def game(self) -> Game:
        return self.transaction.game

    def __call__(self, order: Order) -> Reply:
        return order.offer.command.run(self, **order.args) or ""

    def answer(self, template: str, **context: Any) -> str:
        return self.transaction.renderer.render(template, game=self.game, reader=self.speaker.person, **context).rstrip(
            "\n"
        )

    def refusal(self, reason: str) -> Refusal:
        return self.game.refusal(reason, Ground.OWNERSHIP)

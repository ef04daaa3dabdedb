"""Rule 12: giving things and players away, and naming them."""

from dataclasses import dataclass

from mailnomic.engine import holdings
from mailnomic.engine.commands import Role
from mailnomic.engine.entities import Person, Player
from mailnomic.engine.errors import Ground
from mailnomic.engine.events import Event
from mailnomic.engine.facts import EVERYONE
from mailnomic.engine.game import Game
from mailnomic.engine.kinds import Goods, Kind
from mailnomic.engine.mechanic import Mechanic
from mailnomic.mechanics import players

RULE = Mechanic(
    "gifts",
    "Gifts and Names",
    """A player may hand anything that it owns to another player, and a person may hand a player to another person.

    Whoever brings a player into the game may choose its name. A player that was named for them they may rename.""",
    reading="""Nobody's consent is asked. Both players must be in play, and a weapon must have been delivered. A player
    goes with all that it owns and with its proposal. A name of the server's choice can be changed once.""",
    known_as="Transfer of Ownership",
)


@dataclass
class Gift(Event, name="gift"):
    player: Player
    other: Player
    what: Kind
    amount: int


@dataclass
class HandedOver(Event, name="handover"):
    player: Player
    giver: Person
    person: Person


@RULE.command("give <goods> to <recipient:player>", "give <recipient:player> <goods>")
def give(game: Game, giver: Player, goods: Goods, recipient: Player) -> None:
    """Give Groats, a weapon, a Dog or anything else to another player: "3 groats", "cosh", "dog Rex"."""
    kind = goods.kind
    if giver == recipient:
        raise game.refusal(f"{giver} can't give to itself.")
    if not kind.givable:
        game.object_to(giver, "ungivable", f"A {kind.family} can't be given away.", recipient)
    things = holdings.choose(giver, goods) if kind.thing else []
    if things is None:
        lack = "hasn't been delivered" if kind.held_by(giver) >= (goods.amount or 1) and not goods.thing else ""
        raise game.refusal(f"{giver}'s {kind} {lack}." if lack else f"{giver} does not have {goods}.")
    if not kind.thing:
        holdings.require_means(game, giver, kind, goods.amount or 1)
    amount = len(things) or goods.amount or kind.held_by(giver)
    given = Goods(kind, amount, things[0] if len(things) == 1 else None)
    event = Gift(giver, recipient, kind, amount)
    tell_of_dealing(game, event, f"{giver} gave {given} to {recipient}.", kind, giver, recipient)
    holdings.transfer(game, giver, recipient, given, "gift")
    game.announce(event)


def tell_of_dealing(game: Game, event: Event, text: str, kind: Kind, *parties: Player) -> None:
    """A dealing in something secret is told to its parties alone."""
    for audience in {party.person_id for party in parties} if kind.secret else {EVERYONE}:
        game.note(event.name, text, audience, **event.details())


@RULE.command("give player <player> to <person>", by=Role.PERSON)
def give_player(game: Game, giver: Person, player: Player, person: Person) -> None:
    """Give one of your players, with all that it owns, to another person."""
    _require_own(game, giver, player)
    if person == giver:
        raise game.refusal(f"{player} is yours already.")
    player.person_id = person.id
    game.report(HandedOver(player, giver, person), f"{giver} gave the player {player} to {person}.")


@RULE.command("rename <old:player> to <new:name>", by=Role.PERSON)
def rename(game: Game, owner: Person, old: Player, new: str) -> None:
    """Rename a player of yours whose name the server chose. You can do it once."""
    _require_own(game, owner, old)
    players.require_free(game, new, unless=old)
    if not old.named_by_server:
        raise game.refusal(f"{old}'s name was chosen by a person, so only the Emperor can change it.")
    players.rename(game, old, new)


def _require_own(game: Game, person: Person, player: Player) -> None:
    if player.person != person:
        raise game.refusal(f"{player} is {player.person}'s player, not yours.", Ground.OWNERSHIP)

"""Gaining, losing, paying and handing over. Each is an effect that other rules may alter or drop."""

from dataclasses import replace

from mailnomic.engine.entities import Player, Submission, Thing
from mailnomic.engine.errors import Ground, Unclear
from mailnomic.engine.events import Change, Gain, Loss
from mailnomic.engine.game import Game
from mailnomic.engine.kinds import Goods, Kind
from mailnomic.engine.words import fold, shortened

MAX_BALANCE = 10**15
MAX_THINGS_AT_ONCE = 100


def gain(
    game: Game,
    player: Player,
    kind: Kind,
    amount: int,
    cause: str,
    proposal: Submission | None = None,
    reason: str = "",
) -> int:
    """Returns how many it really gained. The `reason` is for its ledger."""
    if kind.thing:
        return len(issue(game, player, kind, amount, cause))
    return _change_balance(game, Gain(player, kind, amount, cause, proposal), reason)


def issue(game: Game, player: Player, kind: Kind, amount: int, cause: str, name: str | None = None) -> list[Thing]:
    """Make new things for a player."""
    assert kind.thing
    if amount > MAX_THINGS_AT_ONCE:
        raise Unclear(f"At most {MAX_THINGS_AT_ONCE} things can be made at once.")
    if name and game.state.things_by_name[fold(name)]:
        raise game.refusal(f'The name "{name}" is taken.', Ground.OWNERSHIP)
    event = Gain(player, kind, amount, cause)
    if (kind.thing.one_each and kind.held_by(player)) or not _allowed(game, event):
        return []
    event.amount = min(event.amount, 1 if kind.thing.one_each or name else MAX_THINGS_AT_ONCE)
    things = [kind.thing.issue(game, kind, player, name) for _ in range(event.amount)]
    game.announce(replace(event, thing=things[0]))
    return things


def lose(
    game: Game,
    player: Player,
    kind: Kind,
    amount: int,
    cause: str,
    proposal: Submission | None = None,
    reason: str = "",
) -> int:
    """Takes what it has, up to the amount. Returns how many it really lost."""
    if kind.thing:
        things = sorted(kind.things_of(player), key=lambda thing: (not thing.usable, thing.rank))
        return sum(destroy(game, thing, cause) for thing in things[:amount])
    return _change_balance(game, Loss(player, kind, amount, cause, proposal), reason)


def destroy(game: Game, thing: Thing, cause: str) -> bool:
    kind = game.rulebook.kinds.get(thing.kind)
    if not thing.exists or kind is None:
        return False
    event = Loss(thing.owner, kind, 1, cause, thing=thing)
    if not _allowed(game, event):
        return False
    game.state.remove(thing)
    game.announce(event)
    return True


def pay(game: Game, player: Player, kind: Kind, amount: int, cause: str, reason: str = "") -> int:
    """Like `lose`, but refuses if the player can't afford it. A discount counts before that is decided."""
    if kind.thing:
        require_means(game, player, kind, amount)
        return lose(game, player, kind, amount, cause)
    return _change_balance(game, Loss(player, kind, amount, cause), reason, in_full=True)


def require_means(game: Game, player: Player, kind: Kind, amount: int) -> None:
    if (held := kind.held_by(player)) < amount:
        has = "too few" if kind.secret else held or "none"
        raise game.refusal(f"{player} needs {kind.phrase(amount)}, and has {has}.", Ground.MEANS)


def choose(player: Player, goods: Goods) -> list[Thing] | None:
    """The things that the goods mean, or None if the player hasn't that many to hand."""
    things = sorted((t for t in goods.kind.things_of(player) if t.usable), key=lambda thing: thing.rank)
    if goods.thing:
        return [goods.thing] if goods.thing in things else None
    return things[: goods.amount] if len(things) >= (goods.amount or 1) else None


def transfer(game: Game, giver: Player, taker: Player, goods: Goods, cause: str) -> int:
    """Hand over what the giver has of the goods. Returns how many left the giver."""
    kind = goods.kind
    if kind.thing:
        return sum(_hand_over(game, thing, kind, taker, cause) for thing in choose(giver, goods) or ())
    held = max(0, kind.held_by(giver))
    lost = _change_balance(game, Loss(giver, kind, min(goods.amount or held, held), cause, other=taker))
    _change_balance(game, Gain(taker, kind, lost, cause, other=giver))
    return lost


def _hand_over(game: Game, thing: Thing, kind: Kind, taker: Player, cause: str) -> bool:
    giver = thing.owner
    loss = Loss(giver, kind, 1, cause, other=taker, thing=thing)
    gain = Gain(taker, kind, 1, cause, other=giver, thing=thing)
    if not (_allowed(game, loss) and _allowed(game, gain)):
        return False
    thing.owner_id = taker.id
    game.announce(loss)
    game.announce(gain)
    return True


def adjust(game: Game, player: Player, kind: Kind, difference: int, why: str) -> int:
    """Write to a balance with no hook having a say. Returns by how much it moved."""
    before = kind.held_by(player)
    after = max(-MAX_BALANCE if kind.negative else 0, min(MAX_BALANCE, before + difference))
    if after != before:
        game.state.set(player, kind.field, after, kind.audience(player), why)
    return after - before


def _change_balance(game: Game, event: Change, reason: str = "", in_full: bool = False) -> int:
    if not _allowed(game, event):
        return 0
    if in_full:
        require_means(game, event.player, event.what, event.amount)
    gaining = isinstance(event, Gain)
    why = event.cause + (f" for {event.proposal}" if event.proposal else "")
    why += f" {'from' if gaining else 'to'} {event.other}" if event.other else ""
    why += f": {shortened(reason, 100)}" if reason else ""
    event.amount = abs(adjust(game, event.player, event.what, event.amount if gaining else -event.amount, why))
    if event.amount:
        game.announce(event)
    return event.amount


def _allowed(game: Game, event: Change) -> bool:
    """Puts the change to the other rules, and says so in the journal if one steps in."""
    asked = event.amount
    if asked <= 0:
        return False
    if not game.allows(event):
        event.amount = 0
    if event.amount != asked:
        change = f"{event.player}'s {event.name} of {event.what.phrase(asked)}"
        text = f"turned {change} into {event.what.phrase(event.amount)}" if event.amount else f"stopped {change}"
        with game.under(event.altered_by or 0):
            text = f"Rule {game.state.rule} {text}."
            game.note("altered", text, event.what.audience(event.player), player=event.player)
    return event.amount > 0

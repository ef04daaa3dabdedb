"""Rule 2: the Emperor's word is final, so the Emperor can correct anything. This is how a rule is kept by hand."""

from mailnomic.engine import holdings, standing, undo
from mailnomic.engine.commands import Role
from mailnomic.engine.entities import Person, Player, Thing
from mailnomic.engine.errors import Ground, Unclear
from mailnomic.engine.facts import NOTE, PUBLIC
from mailnomic.engine.game import Game
from mailnomic.engine.kinds import Goods, Kind
from mailnomic.engine.mechanic import Mechanic
from mailnomic.engine.words import with_reason
from mailnomic.mechanics import players
from mailnomic.mechanics.gifts import HandedOver

RULE = Mechanic(
    "corrections",
    "The Last Word",
    """Whatever the Emperor decides is settled, and there is no appeal.""",
    reading="""The Emperor can put any part of the game right by command, and each correction is public. Corrections
    reach Exalted players too.""",
    known_as="What TIE Says Goes",
    essential=True,
)
MODERATOR = Role.MODERATOR


def _report(game: Game, player: Player, kind: Kind, text: str, reason: str) -> None:
    if kind.secret:
        game.note("correction", f"{game.ruler} corrected {player}'s {kind}.", player=player)
    game.note("correction", with_reason(text, reason), kind.audience(player), player=player)


@RULE.command(
    "award|grant <player> <goods> [named|called <name>] [: <reason:text>]",
    "award|grant <goods> [named|called <name>] to <player> [: <reason:text>]",
    by=MODERATOR,
)
def award(game: Game, moderator: Person, player: Player, goods: Goods, name: str = "", reason: str = "") -> None:
    """Give a player Groats or anything else, out of thin air. A Dog or item may be named. "grant" does the same."""
    if goods.amount is None or goods.thing or (name and (goods.amount > 1 or not goods.kind.thing)):
        raise Unclear("Say what to make, and how many.", f"award {player} 3 groats", f"award {player} dog named Rex")
    if goods.kind.thing and goods.kind.thing.one_each and goods.kind.held_by(player):
        raise game.refusal(f"{player} has {goods} already.")
    _report(game, player, goods.kind, f"{player} is awarded {goods}{name and f' named {name}'}.", reason)
    if name:
        holdings.issue(game, player, goods.kind, 1, "award", name)
    else:
        holdings.gain(game, player, goods.kind, goods.amount, "award")


@RULE.command("fine <player> <goods> [: <reason:text>]", by=MODERATOR)
def fine(game: Game, moderator: Person, player: Player, goods: Goods, reason: str = "") -> None:
    """Take Groats or any other balance from a player, as far as it has them."""
    held = goods.kind.held_by(player)
    short = f", and had only {held}" if held < (goods.amount or 0) and not goods.kind.negative else ""
    _report(game, player, goods.kind, f"{player} is fined {goods}{short}.", reason)
    _take(game, player, goods, "fine")


@RULE.command("confiscate <goods> from <player> [: <reason:text>]", by=MODERATOR)
def confiscate(game: Game, moderator: Person, player: Player, goods: Goods, reason: str = "") -> None:
    """Take something from a player, and destroy it."""
    if goods.kind.thing and not goods.kind.held_by(player):
        raise game.refusal(f"{player} has no {goods.kind}.")
    _report(game, player, goods.kind, f"{game.ruler} confiscated {goods} from {player}.", reason)
    _take(game, player, goods, "confiscation")


def _take(game: Game, player: Player, goods: Goods, cause: str) -> None:
    if goods.thing is None:
        holdings.lose(game, player, goods.kind, goods.amount or goods.kind.held_by(player), cause)
    elif goods.thing.owner == player:
        holdings.destroy(game, goods.thing, cause)
    else:
        raise game.refusal(f"{goods.thing} is {goods.thing.owner}'s, not {player}'s.")


@RULE.command("adjust <player> <counter:kind> to <value:integer> [: <reason:text>]", by=MODERATOR)
def adjust(game: Game, moderator: Person, player: Player, counter: Kind, value: int, reason: str = "") -> None:
    """Put a player's Groats, counter or currency at an exact figure, whatever other rules say."""
    if counter.thing or (value < 0 and not counter.negative):
        raise Unclear(f"{counter} can't be set to {value}.")
    _report(game, player, counter, f"{game.ruler} ruled that {player} has {counter.phrase(value)}.", reason)
    holdings.adjust(game, player, counter, value - counter.held_by(player), "correction")


@RULE.command("wake <player> [up]", by=MODERATOR)
def wake(game: Game, moderator: Person, player: Player) -> None:
    """Wake an unconscious player."""
    if player.conscious:
        raise game.refusal(f"{player} is awake already.")
    game.note("correction", f"{game.ruler} shook {player}.", player=player)
    standing.wake(game, player)


@RULE.command("knock-out <player>", "knock <player> out", by=MODERATOR, name="knock out")
def knock_out(game: Game, moderator: Person, player: Player) -> None:
    """Make a player unconscious until dawn."""
    game.note("correction", f"{game.ruler} knocked {player} out.", player=player)
    standing.knock_out(game, player, through=game.day)


@RULE.command("exalt <player>", by=MODERATOR)
def exalt(game: Game, moderator: Person, player: Player) -> None:
    """Make a player Exalted."""
    if not standing.exalt(game, player, "by decree"):
        raise game.refusal(f"{player} is Exalted already." if player.exalted else "Another rule prevents it.")


@RULE.command("restore <player>", by=MODERATOR)
def restore(game: Game, moderator: Person, player: Player) -> None:
    """Bring an Exalted player back into play. Fine it first, if its wealth would exalt it again."""
    if not player.exalted:
        raise game.refusal(f"{player} is in play already.")
    player.exalted = False
    if (player.asleep_through or 0) < game.day:
        player.asleep_through = None
    game.note("correction", f"{game.ruler} restored {player} to play.", player=player)


@RULE.command("rename <old:anyone> to <new:name>", by=MODERATOR)
def rename(game: Game, moderator: Person, old: Person | Player | Thing, new: str) -> None:
    """Rename any person, player or Dog."""
    players.rename(game, old, new)


@RULE.command("create player [named|called <name>] for <person>", by=MODERATOR)
def create_player(game: Game, moderator: Person, person: Person, name: str | None = None) -> None:
    """Give a person a new player."""
    player = players.create_player(game, person, name)
    game.note("correction", f"{game.ruler} gave {person} a new player, {player}.", player=player)
    game.announce(players.Created(player))


@RULE.command("transfer <player> to <person>", by=MODERATOR)
def transfer(game: Game, moderator: Person, player: Player, person: Person) -> None:
    """Take a player from its person, and give it to another."""
    event, player.person_id = HandedOver(player, player.person, person), person.id
    game.report(event, f"{game.ruler} took {player} from {event.giver}, and gave it to {person}.")


@RULE.command("retire <player> [: <reason:text>]", by=MODERATOR)
def retire(game: Game, moderator: Person, player: Player, reason: str = "") -> None:
    """Remove one player from the game for good, with all that it owns. Its person plays on."""
    game.note("correction", with_reason(f"{game.ruler} retired {player} from the game.", reason), player=player)
    player.left_on = game.day


@RULE.command("expel <person> [: <reason:text>]", by=MODERATOR)
def expel(game: Game, moderator: Person, person: Person, reason: str = "") -> None:
    """Remove a person and their players from the game. Only an invitation lets them join again."""
    players.depart(game, person, with_reason(f"{game.ruler} expelled {person}.", reason))
    person.expelled = True


@RULE.command("declare <person> winner", "declare winner <person>", by=MODERATOR, name="declare winner")
def declare_winner(game: Game, moderator: Person, person: Person) -> None:
    """End the game with this person as its winner."""
    if not standing.declare_winner(game, person):
        raise game.refusal("Another rule prevents it.")


@RULE.command("undo [<number>]", by=MODERATOR, entrenched=True, as_effect=False, rewinds=True)
def take_back(game: Game, moderator: Person, number: int | None = None) -> None:
    """Take back the last command that changed the game, or a Day's close. With a number, only if it is that one."""
    facts = undo.last_change(game)
    if not facts:
        raise game.refusal("There is nothing left to undo.")
    act = facts[0].act
    told = [fact.text for fact in reversed(facts) if fact.op == NOTE and fact.text and PUBLIC.may_know(fact.audience)]
    closed = any(fact.subject == "closed" for fact in facts)
    what = f"the close of Day {facts[0].day}." if closed else f"this: {told[0]}" if told else "a private command."
    if number not in (None, act):
        raise game.refusal(f"The last command is number {act}, not {number}. It was {what}", Ground.THRONE)
    affected = undo.affected_by(game, facts)
    undo.take_back(game, facts)
    affected |= undo.affected_by(game, facts)
    text = f"The Emperor undid command {act}, which was {what}"
    game.note("undo", text, act=act, people=None if closed else sorted(affected))

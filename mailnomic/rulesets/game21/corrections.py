"""Part of Rule 2: the Emperor's corrections of what only Game 21 has."""

from mailnomic.engine.commands import Role
from mailnomic.engine.entities import Person, Player
from mailnomic.engine.game import Game
from mailnomic.engine.mechanic import Mechanic
from mailnomic.engine.words import with_reason
from mailnomic.mechanics import players, standing
from mailnomic.rulesets.game21.players import HandedOver

RULE = Mechanic("corrections of Game 21", serves_law=True)
MODERATOR = Role.MODERATOR


@RULE.command("wake <player> [up]", by=MODERATOR)
def wake(game: Game, moderator: Person, player: Player) -> None:
    """Wake an unconscious player."""
    if player.conscious:
        raise game.refusal(f"{player} is awake already.")
    game.note("correction", f"{game.authority} shook {player}.", player=player)
    standing.wake(game, player)


@RULE.command("knock-out <player>", "knock <player> out", by=MODERATOR, name="knock out")
def knock_out(game: Game, moderator: Person, player: Player) -> None:
    """Make a player unconscious until dawn."""
    game.note("correction", f"{game.authority} knocked {player} out.", player=player)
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
    game.note("correction", f"{game.authority} restored {player} to play.", player=player)


@RULE.command("create player [named|called <name>] for <person>", by=MODERATOR)
def create_player(game: Game, moderator: Person, person: Person, name: str | None = None) -> None:
    """Give a person a new player."""
    player = players.create_player(game, person, name)
    game.note("correction", f"{game.authority} gave {person} a new player, {player}.", player=player)
    game.announce(players.Created(player))


@RULE.command("transfer <player> to <person>", by=MODERATOR)
def transfer(game: Game, moderator: Person, player: Player, person: Person) -> None:
    """Take a player from its person, and give it to another."""
    event, player.person_id = HandedOver(player, player.person, person), person.id
    game.report(event, f"{game.authority} took {player} from {event.giver}, and gave it to {person}.")


@RULE.command("retire <player> [: <reason:text>]", by=MODERATOR, grave=True)
def retire(game: Game, moderator: Person, player: Player, reason: str = "") -> None:
    """Remove one player from the game for good, with all that it owns. Its person plays on."""
    game.note("correction", with_reason(f"{game.authority} retired {player} from the game.", reason), player=player)
    player.left_on = game.day

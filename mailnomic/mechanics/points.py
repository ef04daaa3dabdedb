"""Rule 7: Points of Order."""

from dataclasses import dataclass

from mailnomic.engine.commands import Body, Role
from mailnomic.engine.entities import Person, Player, Submission
from mailnomic.engine.errors import Ground, Unclear
from mailnomic.engine.events import Event
from mailnomic.engine.game import Game
from mailnomic.engine.mechanic import Mechanic
from mailnomic.mechanics.proposing import titled

RULE = Mechanic(
    "points",
    "Points of Order",
    """A player who wants to raise anything about the game may do so whenever it likes, as a Point of Order.""",
    reading="""Any player in play may, awake or not. A Point of Order replaces nothing and pays nothing. It waits for
    the Emperor's answer, which is public at once.""",
    known_as="I Think You Meant Something Else",
)


@dataclass
class Raised(Event, name="point"):
    player: Player
    point: Submission


@dataclass
class Answered(Event, name="answered"):
    player: Player
    point: Submission


@RULE.command("point of order [:] [<title:text>]", body=Body.TEXT)
def raise_point(game: Game, player: Player, text: str, title: str = "") -> None:
    """Put a question or an objection to the Emperor. More text may go on the lines below, and then a line "end"."""
    title, text = titled(title, text)
    point = game.state.create(Submission, kind="point", player_id=player.id, day=game.day, title=title, text=text)
    game.report(Raised(player, point), f'{player} raised {point}, "{title}".')


@RULE.command("answer <point:submission> : <text>", by=Role.MODERATOR)
def answer(game: Game, moderator: Person, point: Submission, text: str) -> None:
    """Answer a Point of Order, in public."""
    if point.kind != "point":
        raise Unclear(f"{point} is a proposal, so it takes a verdict.", f"accept {point}", f"reject {point}")
    if point.status != "undecided":
        raise game.refusal(f"{point} is answered already.", Ground.THRONE)
    point.status, point.comment, point.decided_on = "answered", text, game.day
    game.report(Answered(point.player, point), f'The Emperor answered {point}, "{point.title}": {text}')

"""Rule 10: a winner ends the game."""

from mailnomic.engine.errors import Ground
from mailnomic.engine.events import Victory
from mailnomic.engine.game import Game
from mailnomic.engine.mechanic import Mechanic

RULE = Mechanic(
    "ending",
    "The End",
    """Once a person has won, the game is over.""",
    reading="""From then on no Day closes, and every command that would change the game is refused, except the
    Emperor's undo.""",
    known_as="Winning the Game",
    upholds=Ground.GAME_OVER,
    essential=True,
)


@RULE.on(Victory)
def end_the_game(game: Game, _: Victory) -> None:
    game.realm.over = True

"""A winner ends the game."""

from mailnomic.engine.errors import Ground
from mailnomic.engine.events import Victory
from mailnomic.engine.game import Game
from mailnomic.engine.mechanic import Mechanic

RULE = Mechanic("ending", upholds=[Ground.GAME_OVER])


@RULE.on(Victory)
def end_the_game(game: Game, _: Victory) -> None:
    game.realm.over = True

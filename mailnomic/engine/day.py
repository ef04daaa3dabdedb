"""The close of a Day: judgement, dusk and dawn, stopping wherever the game ends."""

from mailnomic.engine.events import Dawn, Dusk, Judgement
from mailnomic.engine.game import Game


def close_day(game: Game) -> None:
    day = game.day
    game.note("closing", "")
    for stage in (_judgement, _dusk, _dawn):
        if not game.realm.over:
            stage(game)
            game.check_wins()
    game.note("closed", "", closed=day)


def _judgement(game: Game) -> None:
    game.announce(Judgement())


def _dusk(game: Game) -> None:
    game.announce(Dusk())


def _dawn(game: Game) -> None:
    game.realm.day += 1
    game.note("dawning", "")
    game.announce(Dawn())

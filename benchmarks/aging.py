"""Closing a Day for 1,000 players and opening the game, with a short history and with one ten times as long."""

import statistics
from contextlib import closing

from benchmarks.common import Figure, Game, ratio, seconds, there_and_back
from mailnomic.app.service import GameService


def _close(game):
    """A Day of 1,000 moves and a show of 100 Dogs, with its results written for all 500 people."""
    with game.service.transaction() as transaction:
        for number in range(game.people):
            game.run(transaction, f"Person{number}", "\n".join(there_and_back(number)))
    taken = seconds(lambda: game.mail("Emperor0", "close day"))
    game.empty_the_outbox()
    return taken


def _open(game):
    with closing(GameService.open(game.service.config)) as service, service.transaction() as transaction:
        assert transaction.game.rulebook.offers


def measure(folder):
    young, old = (Game(folder / str(days), 500).live_through(days, 1000) for days in (10, 100))
    for game in (young, old):
        game.mail("Emperor0", "set win.groats 99999")
        for start in (0, 50):
            game.mail("Emperor0", "\n".join(f"grant Left{number} dog" for number in range(start, start + 50)))
    rounds = [
        (_close(young), _close(old), seconds(lambda: [young.two_moves() for _ in range(50)]) / 100) for _ in range(7)
    ]
    yield Figure(
        "Closing a Day for 1,000 players, in moves", statistics.median(y / move for y, _, move in rounds), at_most=500
    )
    yield Figure("That close, with ten times the history", statistics.median(o / y for y, o, _ in rounds), at_most=1.2)
    yield Figure(
        "Opening the game, with ten times the history", ratio(lambda: _open(old), lambda: _open(young), 15), at_most=1.2
    )

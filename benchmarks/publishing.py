"""The site of a game with 1,000 players and 300 Days."""

import statistics

from benchmarks.common import Figure, Game, seconds, there_and_back
from mailnomic.site.publisher import Publisher


def measure(folder):
    game = Game(folder / "game", 500).live_through(300, 100)
    publisher, shares = Publisher(game.service), []
    publisher.publish()
    for line in there_and_back(0) * 2:
        everything = seconds(lambda: publisher.publish(afresh=True))
        game.mail("Person0", line)
        shares.append(seconds(publisher.publish) / everything)
    yield Figure("Publishing after one move, over publishing everything", statistics.median(shares), at_most=0.05)

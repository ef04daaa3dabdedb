"""Winning, which other rules may deny."""

from collections.abc import Sequence

from mailnomic.engine.entities import Person
from mailnomic.engine.events import Victory
from mailnomic.engine.game import Game
from mailnomic.engine.words import listed


def declare_winners(game: Game, people: Sequence[Person]) -> bool:
    """They win together. False if the game has been won already, or other rules deny them all."""
    events = [] if game.winner else [Victory(person) for person in dict.fromkeys(people)]
    events = [each for each in events if game.allows_or_tells(each, f"denied {each.person} the game")]
    if not events:
        return False
    first, *others = (each.person.id for each in events)
    game.realm.winner_id, game.realm.other_winner_ids = first, others or None
    game.note(Victory.name, f"{won(game)} the game!", **events[0].details())
    for event in events:
        game.announce(event)
    return True


def won(game: Game) -> str:
    """`Amber has won`, or `Amber and Coral have won`."""
    return f"{listed(game.winners)} {'have' if game.realm.other_winner_ids else 'has'} won"

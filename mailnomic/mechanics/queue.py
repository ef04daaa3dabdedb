"""A player's new proposal pushes out its old one."""

from dataclasses import dataclass

from mailnomic.engine.entities import Player, Submission
from mailnomic.engine.events import Event
from mailnomic.engine.game import Game
from mailnomic.engine.mechanic import Mechanic
from mailnomic.mechanics.proposing import Proposed, waiting

RULE = Mechanic("queue")
QUEUE = RULE.setting("proposal.queue", 1, "how many proposals a player may have waiting", least=1)


@RULE.declares
@dataclass
class Replaced(Event, name="replaced"):
    droppable = True
    player: Player
    proposal: Submission


@RULE.on(Proposed)
def make_room(game: Game, event: Proposed) -> None:
    for old in waiting(event.player)[: -game.value(QUEUE, event.proposal)]:
        withdraw(game, old, f'{event.proposal} replaces {old}, "{old.title}".')


def withdraw(game: Game, proposal: Submission, news: str) -> bool:
    event = Replaced(proposal.player, proposal)
    if not game.allows(event):
        return False
    proposal.status, proposal.decided_on = "replaced", game.day
    proposal.held_by = proposal.verdict = None
    game.report(event, news)
    return True

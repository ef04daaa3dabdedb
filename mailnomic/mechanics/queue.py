"""A player's new proposal pushes out its old one."""

from mailnomic.engine.game import Game
from mailnomic.engine.mechanic import Mechanic
from mailnomic.mechanics.proposing import Proposed, take_off, waiting

RULE = Mechanic("queue")
QUEUE = RULE.setting(
    "proposal.queue",
    1,
    "how many proposals a player may have waiting",
    least=1,
    says=(
        "(a |each |every )?player (may|can) (now )?have (up to |at most |as many as )?# proposal (wait|pend|in the "
        "queue|(await|wait for) (judgement|judgment|a verdict))( at once| at a time)?",
        "(a |each |every )?player (may|can) (now )?have (up to |at most |as many as )?# "
        "(pend|undecided) proposal( at once| at a time)?",
    ),
)


@RULE.on(Proposed)
def make_room(game: Game, event: Proposed) -> None:
    for old in waiting(event.player)[: -game.value(QUEUE, event.proposal)]:
        take_off(game, old, f'{event.proposal} replaces {old}, "{old.title}".')

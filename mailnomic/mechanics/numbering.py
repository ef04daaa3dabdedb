"""Which submissions a rule governs. Every law carries its range of numbers; see `Law.governs`."""

from mailnomic.engine.entities import Rule
from mailnomic.engine.errors import Ground
from mailnomic.engine.game import Game
from mailnomic.engine.mechanic import Mechanic

RULE = Mechanic("numbering", upholds=[Ground.NUMBERING])

_FAR_PAST_ANY_PROPOSAL = 100_000
BY_PROPOSAL = Mechanic("numbering by proposal")  # a new rule has the number of the proposal that made it


def next_number(game: Game, kind: str) -> int | None:
    """For a submission. None where proposals and Points of Order share one run of numbers."""
    first, counters = game.ruleset.first_proposal, game.state.counters
    if not first:
        return None
    last = counters.get(f"{kind}s", 0)
    if kind == "proposal":
        last = max(last, first - 1, counters.get(Rule.table, 0))
    elif last == first - 1:
        last = _FAR_PAST_ANY_PROPOSAL
    counters[f"{kind}s"] = last + 1
    return last + 1

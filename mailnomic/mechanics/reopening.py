"""Taking a verdict back, and with it that proposal's part in the law and no other's."""

from dataclasses import dataclass

from mailnomic.engine import law
from mailnomic.engine.entities import Law, Player, Provision, Rule, Submission
from mailnomic.engine.events import Event
from mailnomic.engine.game import Game
from mailnomic.engine.rulebook import SCRIPT
from mailnomic.mechanics.enactment import RULE


@RULE.declares
@dataclass
class Reopened(Event, name="reopened"):
    player: Player
    proposal: Submission


def reopen(game: Game, proposal: Submission) -> None:
    if proposal.status == "accepted" and proposal.rule_id is None:
        raise game.refusal(f"{proposal} is still taking effect.")
    game.note("reopened", f'{proposal}, "{proposal.title}", is undecided again.', proposal=proposal)
    game.announce(Reopened(proposal.player, proposal))
    if proposal.status == "accepted":
        _unmake(game, proposal, game.state.rules[proposal.rule_id or 0])
    for name, value in (proposal.displaced or {}).items():
        game.state.set(proposal, name, value)
    proposal.status, proposal.comment = "undecided", ""
    proposal.votes = proposal.votes_until = None
    proposal.decided_on = proposal.rule_id = proposal.displaced = proposal.repeals = proposal.changes_rules = None


def _unmake(game: Game, proposal: Submission, rule: Rule) -> None:
    why, state = f"the reopening of {proposal}", game.state
    laws: list[Law] = [*state.rules.values(), *state.provisions.values()]
    ended = [each for each in laws if each.until == proposal.id != each.since]
    for each, until in [(each, _still_ended(game, proposal, each)) for each in ended]:
        if until is None:
            law.revive(game, each, why)
        else:
            each.until = until
    if rule.since == proposal.id and rule.in_force:
        game.note("law", f'{rule}, "{rule.title}", is taken back.', number=rule.id)
        law.repeal(game, rule, 0, why)
    for each in laws:
        if each.since == proposal.id or (_rule_of(each) == rule.id and rule.since == proposal.id):
            law.end(game, each, 0)  # for every submission, so that no later reopening revives it
    for amended in [each for each in state.rules.values() if any(a["by"] == proposal.id for a in each.amendments)]:
        amended.amendments = [each for each in amended.amendments if each["by"] != proposal.id]
    law.tidy(game, why)


def _rule_of(enacted: Law) -> int | None:
    return enacted.rule_id if isinstance(enacted, Provision) else enacted.id


def _still_ended(game: Game, proposal: Submission, ended: Law) -> int | None:
    """The number from which something else ends it too: a second repeal, or whatever ended its rule or successor."""
    state, rule = game.state, game.state.rules.get(_rule_of(ended) or 0)
    if rule is None:
        return None
    repeals = (each.id for each in state.submissions.values() if each.repeals and each.rule_id == rule.id)
    endings = [*repeals, rule.until]
    if isinstance(ended, Provision) and ended.sort == SCRIPT:
        scripts = (each for each in state.provisions.values() if each.sort == SCRIPT and each.rule_id == rule.id)
        endings += [each.until for each in scripts if each.since == proposal.id and each.id > ended.id and each.until]
    return min((each for each in endings if each not in (None, proposal.id)), default=None)

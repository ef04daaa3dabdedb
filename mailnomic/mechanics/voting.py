"""Proposals decided by vote. It belongs to no rule, so that any game can take it up by changing a setting."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from mailnomic.engine.content import Block, Example, Heading, More, Place, Text
from mailnomic.engine.deeds import Deed
from mailnomic.engine.entities import Person, Player, Submission
from mailnomic.engine.errors import Refusal, Unclear
from mailnomic.engine.events import Event, Judgement, Unrecorded
from mailnomic.engine.game import Game
from mailnomic.engine.words import fold, listed, shortened
from mailnomic.language.tokens import bare
from mailnomic.mechanics import enactment
from mailnomic.mechanics.players import Left
from mailnomic.mechanics.proposing import Proposed
from mailnomic.mechanics.voting_terms import BY_VOTE, DAYS, QUORUM, RULE, THRESHOLD, TURNOUT, UNANIMITY, reaches

__all__ = ["RULE"]
FOR, AGAINST, ABSTAIN = CHOICES = ("for", "against", "abstain")
_OTHER_WORDS = {"yes": FOR, "aye": FOR, "yea": FOR, "in favour": FOR, "in favor": FOR, "no": AGAINST, "nay": AGAINST}
MAX_LISTED = 12  # proposals
RULE.deeds += [Deed("vote on a proposal", "ballot", "vote", verbs=("vote on proposal", "cast a vote"))]


@RULE.declares
@dataclass
class Ballot(Event, name="ballot"):
    player: Player
    proposal: Submission
    choice: str


@dataclass
class CountEnded(Unrecorded, name="count ended"):
    """The proposal is decided, and if it was adopted it has taken effect."""

    proposal: Submission


def is_on(game: Game) -> bool:
    return game.value(BY_VOTE)


def refusal(game: Game, reason: str) -> Refusal:
    return Refusal(reason, game.rulebook.provider(BY_VOTE) or 0)


def voters(game: Game) -> list[Player]:
    """Whoever is in play at the count, so that neither joining nor leaving can stall it."""
    return [*game.state.players_awake[True], *game.state.players_awake[False]]


def votes_on(proposal: Submission) -> dict[Player, str]:
    players = proposal.state.players
    cast = {players[id]: choice for id, choice in proposal.votes or ()}
    return {voter: choice for voter, choice in cast.items() if voter.in_play or proposal.status != "undecided"}


def those_who_voted(proposal: Submission, choice: str) -> list[Player]:
    return [voter for voter, chosen in votes_on(proposal).items() if chosen == choice]


def open_proposals(game: Game) -> list[Submission]:
    return game.state.undecided["proposal"] if is_on(game) and not game.realm.over else []


def _open_questions(game: Game) -> dict[str, Any]:
    return {str(each): (each.title, list(CHOICES)) for each in open_proposals(game)}


@RULE.command(
    "vote <proposal> [:] <choice:text>",
    gives_way=True,
    applies=lambda game, args: is_on(game),
    prefer=lambda game, voter, args: voter in votes_on(args["proposal"]),
    listed_if=is_on,
    open_questions=_open_questions,
)
def vote(game: Game, voter: Player, proposal: Submission, choice: str) -> None:
    """Vote for a proposal, against it, or abstain. Votes are public, and you can change yours until the count."""
    chosen = _OTHER_WORDS.get(fold(bare(choice)), fold(bare(choice)))
    if not is_on(game):
        raise refusal(game, "Proposals are not decided by vote in this game.")
    if proposal.status != "undecided":
        raise refusal(game, f"Voting on {proposal} has closed, as it is {proposal.status}.")
    if chosen not in CHOICES:
        raise Unclear(f'"{shortened(choice, 40)}" is not a choice. These are:', *_examples(proposal))
    proposal.votes = [*(each for each in proposal.votes or () if each[0] != voter.id), [voter.id, chosen]]
    did = "abstained on" if chosen == ABSTAIN else f"voted {chosen}"
    game.report(Ballot(voter, proposal, chosen), f'{voter} {did} {proposal}, "{proposal.title}".')
    _count_if_all_are_in(game, proposal)


def _examples(proposal: Submission) -> list[str]:
    return [f"vote {proposal} {choice}" for choice in CHOICES]


@RULE.on(Proposed)
def open_the_ballot(game: Game, event: Proposed) -> None:
    if is_on(game):
        event.proposal.votes_until = game.day + game.value(DAYS)


@RULE.on(Left)
def count_without_them(game: Game, _: Left) -> None:
    for proposal in open_proposals(game):
        _count_if_all_are_in(game, proposal)


@RULE.on(Judgement)
def count_those_due(game: Game, _: Judgement) -> None:
    for proposal in open_proposals(game):
        if proposal.votes_until is None:  # it was made before the game took up voting
            proposal.votes_until = game.day + game.value(DAYS)
        if proposal.votes_until <= game.day and not proposal.verdict:
            _count(game, proposal)
        else:
            _count_if_all_are_in(game, proposal)


def _count_if_all_are_in(game: Game, proposal: Submission) -> None:
    if (cast := votes_on(proposal)) and len(cast) == len(voters(game)):
        _count(game, proposal)


def _count(game: Game, proposal: Submission) -> None:
    if proposal not in open_proposals(game):  # an earlier count may have ended the game, or voting itself
        return
    proposal.votes = [[voter.id, choice] for voter, choice in votes_on(proposal).items()]
    lacking = _lacking(game, proposal)
    terms: dict[str, Any] = {"status": "rejected" if lacking else "accepted"}
    if proposal.reading and not proposal.effects:
        terms["reading"] = proposal.reading  # which is what the voters were shown
    outer, game.vetoable = game.vetoable, False  # no rule that hears of the count may refuse the last vote
    try:
        with game.under(game.rulebook.provider(BY_VOTE) or 0):
            game.note(
                "count", f"The votes on {proposal} are counted. {_tally(proposal)} {lacking}".strip(), proposal=proposal
            )
            enactment.judge(game, proposal, terms)
            if proposal.status != "undecided":
                game.announce(CountEnded(proposal))
            game.check_wins()
    finally:
        game.vetoable = outer


def _lacking(game: Game, proposal: Submission) -> str:
    """Why it fails, if it does."""
    threshold, quorum, turnout = game.value(THRESHOLD), game.value(QUORUM), game.value(TURNOUT)
    ayes, noes = (len(those_who_voted(proposal, choice)) for choice in (FOR, AGAINST))
    voted, everyone = len(votes_on(proposal)), len(voters(game))
    if voted < quorum:
        return f"It needed a quorum of {quorum}."
    if turnout != "none" and not reaches(turnout, voted, everyone):
        return f"It needed {turnout} of the players to vote."
    out_of = ayes + noes if threshold.endswith("cast") else everyone
    carried = ayes == everyone if threshold == UNANIMITY else reaches(threshold, ayes, out_of)
    return "" if carried and ayes else f"It needed {threshold}."


def _tally(proposal: Submission) -> str:
    sides = {"For": FOR, "Against": AGAINST, "Abstaining": ABSTAIN}
    named = {side: those_who_voted(proposal, choice) for side, choice in sides.items()}
    return " ".join(f"{side}: {listed(who)}." for side, who in named.items() if who) or "Nobody has voted."


def _closing(game: Game, proposal: Submission) -> str:
    return f"when all have voted, or when Day {proposal.votes_until or game.day + game.value(DAYS)} closes"


@RULE.api(Submission)
def votes_in_the_api(game: Game, proposal: Submission) -> dict[str, Any]:
    has_votes = proposal.kind == "proposal" and (proposal.votes or is_on(game))
    return {"votes": {voter.name: choice for voter, choice in votes_on(proposal).items()}} if has_votes else {}


@RULE.part(Place.SUBMISSION)
def show_the_votes(game: Game, proposal: Submission) -> Iterator[Block]:
    if proposal.votes:
        yield Text(_tally(proposal))


@RULE.part(Place.BALLOT)
def ask_for_a_vote(game: Game, about: tuple[Person, Submission]) -> Iterator[Block]:
    person, proposal = about
    if person.in_play and proposal in open_proposals(game):
        yield Text(f"It needs {game.value(THRESHOLD)}, and is counted {_closing(game, proposal)}. To vote, reply with:")
        yield from (Example(choice, plain) for choice, plain in zip(CHOICES, _examples(proposal), strict=True))


@RULE.part(Place.OWN)
def name_the_awaited(game: Game, person: Person) -> Iterator[Block]:
    awaited = [each for each in open_proposals(game) if not set(person.in_play) <= set(votes_on(each))]
    for proposal in awaited[:MAX_LISTED]:
        yield Text(f'{proposal}, "{proposal.title}", awaits your vote.')
        yield from (
            Example(line, label=choice.title()) for choice, line in zip(CHOICES, _examples(proposal), strict=True)
        )


@RULE.part(Place.FRONT_PAGE)
def list_the_ballots(game: Game, _: None) -> Iterator[Block]:
    if proposals := open_proposals(game):
        yield from (Heading("Open to votes"), Text(f"A proposal needs {game.value(THRESHOLD)}."))
    for proposal in proposals[:MAX_LISTED]:
        yield Text(f'{proposal}, "{proposal.title}", is counted {_closing(game, proposal)}.')
        yield More(_tally(proposal))


@RULE.part(Place.WELCOME)
def teach_voting(game: Game, person: Person | None) -> Iterator[Block]:
    if is_on(game):
        yield Text('You get a mail for each proposal. To vote, reply to it with "for", "against" or "abstain".')

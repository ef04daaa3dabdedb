"""Votes that a script calls. They belong to the script's rule, so this mechanic has no rule of its own."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from mailnomic.engine.content import Block, Example, Place, Text
from mailnomic.engine.entities import Field, Law, Person, Player, Provision, Thing
from mailnomic.engine.errors import Refusal, Unclear
from mailnomic.engine.events import Dusk, Event, Repealed
from mailnomic.engine.facts import NOBODY
from mailnomic.engine.game import Game
from mailnomic.engine.mechanic import Mechanic
from mailnomic.engine.words import counted, fold, listed
from mailnomic.language.tokens import bare

RULE = Mechanic("votes")


@RULE.declares
class Vote(Thing, family="vote"):
    secret_fields = ("cast",)
    number = Field(0)
    rule = Field(0)
    question = Field("")
    choices = Field[list[str]]([])
    voter_ids = Field[list[int]]([])
    cast = Field[list[list[Any]]]([], NOBODY)  # each a player's id and its choice
    last_day = Field(0)
    about = Field[Any](None)
    changeable = Field[bool | None](None)  # a voter may think again, until the count
    public = Field[bool | None](None)  # the count says who chose what

    @property
    def awaited(self) -> list[Player]:
        voted = {voter for voter, _ in self.cast}
        voters = (self.state.players[id] for id in self.voter_ids if id not in voted)
        return [voter for voter in voters if voter.in_play]


@RULE.declares
@dataclass
class Counted(Event, name="counted"):
    """Only the script of the rule that called the vote hears of it."""

    question: str
    about: Any
    voters: list[Player]
    tally: dict[str, int]
    called_by: int
    number: int
    ballots: dict[str, str]  # each voter's name and choice, if the vote is public

    def is_for(self, law: Law) -> bool:
        return isinstance(law, Provision) and law.rule_id == self.called_by


@RULE.declares
class Polled(Counted, name="polled"):
    """The same count, which every rule hears of."""

    journalled = False

    def is_for(self, law: Law) -> bool:
        return True


def call_vote(
    game: Game,
    question: str,
    voters: list[Player],
    choices: list[str],
    days: int,
    about: Any,
    changeable: bool = False,
    public: bool = False,
) -> int:
    number = game.state.counters["votes"] = game.state.counters.get("votes", 0) + 1
    vote = game.state.create(Vote, number=number, rule=game.state.rule, question=question, choices=choices, about=about)
    vote.voter_ids, vote.last_day = list(dict.fromkeys(voter.id for voter in voters)), game.day + days
    vote.changeable, vote.public = changeable or None, public or None
    who = listed(voters) if 0 < len(voters) <= 8 else counted(len(voters), "player")
    text = f'Question {number} is put to {who}, who may vote until Day {vote.last_day} ends: "{question}"'
    game.note("vote", text, number=number, choices=choices, people=sorted({voter.person_id for voter in voters}))
    if not vote.awaited:
        _count(game, vote)
    return number


def _open_questions(game: Game) -> dict[str, Any]:
    return {str(vote.number): (vote.question, vote.choices) for vote in game.state.every(Vote)}


def _has_voted(game: Game, voter: Player, args: dict[str, Any]) -> int:
    open_votes = (vote for vote in game.state.every(Vote) if vote.number == args["number"])
    return sum(voter not in vote.awaited for vote in open_votes)


@RULE.command(
    "vote <number> [:] <choice:text>",
    applies=lambda game, args: str(args["number"]) in _open_questions(game),
    prefer=_has_voted,
    listed_if=_open_questions,
    open_questions=_open_questions,
)
def cast_vote(game: Game, voter: Player, number: int, choice: str) -> str:
    """Vote on a question that a rule has put to your player."""
    vote = next((each for each in game.state.every(Vote) if each.number == number), None)
    if vote is None:
        raise Unclear(f"Question {number} is not open to a vote.")
    chosen = next((each for each in vote.choices if fold(each) == fold(bare(choice))), None)
    if chosen is None:
        raise Unclear("That is not one of the choices:", *(f"vote {number} {each}" for each in vote.choices))
    if voter not in vote.awaited and not (vote.changeable and voter.id in vote.voter_ids):
        raise Refusal(f"{voter} {'has voted' if voter.id in vote.voter_ids else 'has no vote'} on that.", vote.rule)
    with game.under(vote.rule):
        vote.cast = [*(each for each in vote.cast if each[0] != voter.id), [voter.id, chosen]]
        game.note("voted", f"{voter} voted on question {number}.", player=voter)
        if not vote.awaited:
            _count(game, vote)
    return f"Its choice, {chosen}, is {'known to rules at the count' if vote.public else 'not published'}."


@RULE.on(Dusk)
def count_those_due(game: Game, _: Dusk) -> None:
    for vote in game.state.every(Vote):
        if vote.exists and (vote.last_day <= game.day or not vote.awaited):
            _count(game, vote)


def _count(game: Game, vote: Vote) -> None:
    tally = {choice: sum(chosen == choice for _, chosen in vote.cast) for choice in vote.choices}
    players = game.state.players
    ballots = {players[id].name: choice for id, choice in vote.cast} if vote.public else {}
    voters = [players[id] for id in vote.voter_ids]
    event = Counted(vote.question, vote.about, voters, tally, vote.rule, vote.number, ballots)
    result = listed(f"{count} for {choice}" for choice, count in tally.items())
    with game.under(vote.rule):
        game.state.remove(vote)
        game.report(event, f'The vote on question {vote.number}, "{vote.question}", ended with {result}.')
        game.announce(Polled(**event.details()))


@RULE.on(Repealed)
def abandon(game: Game, event: Repealed) -> None:
    for vote in game.state.every(Vote):
        if vote.rule == event.rule.id:
            game.state.remove(vote)


@RULE.part(Place.OWN)
def offer_the_choices(game: Game, person: Person) -> Iterator[Block]:
    for vote in game.state.every(Vote):
        if any(voter.person == person for voter in vote.awaited):
            yield Text(f'Question {vote.number} awaits your vote: "{vote.question}"')
            yield from (Example(f"vote {vote.number} {choice}", label=choice) for choice in vote.choices[:10])

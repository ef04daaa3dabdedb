"""The clerk may put a proposal into clearer words."""

from collections.abc import Iterator
from dataclasses import dataclass

from mailnomic.engine.commands import Body, Role
from mailnomic.engine.content import Block, Example, Place, Text
from mailnomic.engine.entities import Person, Player, Submission
from mailnomic.engine.errors import Unclear
from mailnomic.engine.events import Event
from mailnomic.engine.game import Game
from mailnomic.engine.mechanic import Mechanic
from mailnomic.mechanics.proposing import read_its_text

RULE = Mechanic("rewriting")


@RULE.declares
@dataclass
class Rewritten(Event, name="rewritten"):
    player: Player
    proposal: Submission


@RULE.command("rewrite <proposal> [as follows] [:]", by=Role.CLERK, body=Body.TEXT)
def rewrite(game: Game, clerk: Person, proposal: Submission, text: str) -> None:
    """Reword a proposal."""
    if proposal.status != "undecided" or proposal.verdict:
        raise game.refusal(f"It is too late to rewrite {proposal}.")
    if not text.strip():
        raise Unclear('Nothing follows. Put the new text on the lines below, and then a line "end".')
    proposal.original, proposal.text = proposal.original or proposal.text, text
    read_its_text(game, proposal)
    pen = game.authority if game.enactment.by_script else f"The {game.title(Role.CLERK)}"
    game.report(Rewritten(proposal.player, proposal), f'{pen} rewrote {proposal}, "{proposal.title}".')


@RULE.part(Place.OFFICE)
def teach_rewriting(game: Game, person: Person) -> Iterator[Block]:
    if person == game.clerk:
        yield Text("The server publishes the rules and scores for you. You may put any proposal into clearer words.")
        yield Example("rewrite P7\nTHE NEW TEXT\nend")


@RULE.part(Place.DUTY)
def offer_the_pen(game: Game, about: tuple[Person, Submission]) -> Iterator[Block]:
    person, proposal = about
    if person == game.clerk != game.moderator and proposal.kind == "proposal":
        yield Text("To put it into clearer words, reply with:")
        yield Example(f"rewrite {proposal}\nTHE NEW TEXT\nend")

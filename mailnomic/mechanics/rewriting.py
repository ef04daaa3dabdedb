"""The clerk may put a proposal into clearer words."""

from dataclasses import dataclass

from mailnomic.engine.commands import Body, Role
from mailnomic.engine.entities import Person, Player, Submission
from mailnomic.engine.errors import Unclear
from mailnomic.engine.events import Event
from mailnomic.engine.game import Game
from mailnomic.engine.mechanic import Mechanic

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
    pen = game.authority if game.enactment.by_script else f"The {game.title(Role.CLERK)}"
    game.report(Rewritten(proposal.player, proposal), f'{pen} rewrote {proposal}, "{proposal.title}".')

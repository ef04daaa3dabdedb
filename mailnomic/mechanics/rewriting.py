"""Rule 5: the Scribe may put a proposal into clearer words."""

from dataclasses import dataclass

from mailnomic.engine.commands import Body, Role
from mailnomic.engine.entities import Person, Player, Submission
from mailnomic.engine.errors import Unclear
from mailnomic.engine.events import Event
from mailnomic.engine.game import Game
from mailnomic.engine.mechanic import Mechanic

RULE = Mechanic(
    "rewriting",
    "The Scribe's Pen",
    """The Scribe may put a proposal into clearer words, provided that it still means the same.""",
    reading="""Only a proposal with no verdict can be rewritten. It keeps its number, author and effects. The original
    stays on the site, and the author and the Emperor are told.""",
    known_as="Rights of THS",
)


@dataclass
class Rewritten(Event, name="rewritten"):
    player: Player
    proposal: Submission


@RULE.command("rewrite <proposal> [as follows] [:]", by=Role.CLERK, body=Body.TEXT)
def rewrite(game: Game, clerk: Person, proposal: Submission, text: str) -> None:
    """Reword a proposal. The new text goes on the lines below, and then a line "end"."""
    if proposal.status != "undecided" or proposal.verdict:
        raise game.refusal(f"It is too late to rewrite {proposal}.")
    if not text.strip():
        raise Unclear('Nothing follows. Put the new text on the lines below, and then a line "end".')
    proposal.original, proposal.text = proposal.original or proposal.text, text
    pen = game.ruler if game.enactment.by_script else "The Scribe"
    game.report(Rewritten(proposal.player, proposal), f'{pen} rewrote {proposal}, "{proposal.title}".')

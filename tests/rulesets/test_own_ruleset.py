"""A ruleset is one value, so a game of another sort needs no change anywhere else."""

import re

from mailnomic.engine.commands import Office, Role
from mailnomic.engine.entities import Player
from mailnomic.engine.events import Judgement
from mailnomic.engine.mechanic import Mechanic
from mailnomic.engine.ruleset import Ruleset, numbered
from mailnomic.mechanics import calendar, common, enactment, players, proposing
from mailnomic.site.publisher import Publisher
from tests.support.club import body

SECONDING = Mechanic("seconding", "Seconding", "A proposal that a player has seconded is adopted at the close.")


@SECONDING.command("second <proposal>")
def second(game, player: Player, proposal):
    """Back a proposal."""
    proposal.verdict = {"status": "accepted"}
    game.note("seconded", f"{player} seconded {proposal}.")


@SECONDING.on(Judgement)
def adopt(game, _):
    for proposal in game.state.undecided["proposal"]:
        enactment.judge(game, proposal, proposal.verdict or {})


TINY = Ruleset(
    "tiny",
    "Any proposal with a seconder stands.",
    numbered(
        [
            players.RULE.including(players.ONE_EACH).worded("Members", "Anyone may join."),
            proposing.RULE.worded("Motions", "Any player may propose a rule."),
            SECONDING,
        ]
    ),
    {Role.MODERATOR: Office("Chair")},
    others=[*common.RULELESS, calendar.RULE],
)


def test_a_tiny_ruleset_is_played_beside_game_21(new_club):
    tiny, imperial = new_club(ruleset=TINY).seat(["Amber", "Bronze"]), new_club().seat()
    for club, backing in ((tiny, ("Bronze", "I second P1.")), (imperial, ("Imogen", "I accept P1."))):
        club.say("Amber", "I propose that tea is at four.")
        club.say(*backing)
        club.close()
        Publisher(club.service).publish()
        assert "Tea is at four." in (club.folder / "site/rules.html").read_text()
        assert "Tea is at four." in body(club.mail_to("Bronze", "Day 1")[0])

    tiny.say("Amber", "help\nstatus")
    written = [*map(body, tiny.mail_to()), *(file.read_text() for file in (tiny.folder / "site").rglob("*.html"))]
    assert not re.findall(r".{0,30}\b(?:Groat|Emperor|Scribe|Bonk|Dog).{0,30}", "\n".join(written))
    assert imperial.groats("Ash") == [3] and tiny.verify() == imperial.verify() == []

"""Saves a game of each ruleset as this release stores it, for later releases to open: python -m tests.store.saving"""

import gzip
import tempfile
from pathlib import Path

from mailnomic import __version__
from mailnomic.app import backups
from mailnomic.rulesets.catalogue import RULESETS
from tests.docs.test_cookbook import RECIPES, SWITCH
from tests.support.club import Club
from tests.support.table import CAST

SAVED = Path(__file__).parent / "saved"
PRAYER = "Once a Day, a player may pray, and gains 1 Piety."


def play(club, name):
    club.seat(CAST if name == "game21" else list(CAST))
    if name == "suber":
        club.play("start the game")
        club.pass_by_vote(PRAYER)
    elif name == "game21":
        club.play(SWITCH, *list(RECIPES.values())[:21], "close day")
    else:
        club.play(f"proclaim Prayer\n{PRAYER}\nend")
    club.say("Amber", "I pray.")
    club.say("Bronze", "I propose that tea is at four.")
    number = max(club.game.state.submissions)
    club.say("Coral", f"comment on P{number}: Make it five.")
    club.play(*([f"{p}: vote P{number} for" for p in ("Amber", "Bronze")] if name == "suber" else [f"accept {number}"]))


if __name__ == "__main__":
    for ruleset in RULESETS:
        with tempfile.TemporaryDirectory() as folder:
            club, file = Club(Path(folder) / "game", ruleset), Path(folder) / "backup"
            play(club, ruleset.name)
            backups.back_up(club.service.config, club.service.database, file)
            (SAVED / f"{__version__}-{ruleset.name}.backup.gz").write_bytes(gzip.compress(file.read_bytes(), mtime=0))

"""Saves a game as this release stores it, for later releases to open: python -m tests.store.saving"""

import gzip
import tempfile
from pathlib import Path

from mailnomic import __version__
from mailnomic.app import backups
from tests.docs.test_cookbook import RECIPES
from tests.support.club import Club

SAVED = Path(__file__).parent / "saved"
KEEPSAKE = '@on("start")\ndef keep(game, event):\n    game.set("Keepsake", {game.emperor: (1, {2})}, show=True)'


def play(club):
    club.play(*list(RECIPES.values())[:20], f"proclaim Keepsakes\nOne is kept.\neffects\nscript\n{KEEPSAKE}\nend")
    club.play("award Ash 5 groats", "award Cedar 5 groats", "grant Ash cosh", "Cherry: propose Cheap dogs")
    club.play("accept 1 replacing rule 18 as follows\nDogs cost 1.\neffects\nset dog.price 1\nend", "close day")
    club.play("Ash: bonk Birch", "Cedar: buy cosh", "Beech: propose Socks", "reject 2: No.")
    club.say("Amber", "Alder: buy dog", "held", to=club.service.address.address)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        club, file = Club(Path(folder) / "game").seat(), Path(folder) / "backup"
        play(club)
        backups.back_up(club.service.config, club.service.database, file)
        (SAVED / f"{__version__}.backup.gz").write_bytes(gzip.compress(file.read_bytes(), mtime=0))

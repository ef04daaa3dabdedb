"""What scripts cost, in a game of 100 players."""

import re
from pathlib import Path

from benchmarks.common import Figure, Game, ratio, there_and_back

CROWNS = """proclaim Crowns
Three Crowns of 10 Groats each are a boast.
effects
declare item Crown
script
@command("buy crown")
def buy_crown(game, player):
    player.pay(10)
    player.gain("Crown")
    if player.count("Crown") == 3:
        game.announce(f"{player} has three Crowns.")
end"""


def _scripts():
    """Twenty: those of the cookbook that don't listen to the move, which is the gift of a Cosh, and then some again."""
    cookbook = (Path(__file__).parents[1] / "tests/scripts/python_cookbook.md").read_text()
    recipes = [mail for mail in re.findall(r"(?ms)^```mail\n(.*?)^```", cookbook)[:20] if "\nscript\n" in mail]
    return (recipes * 2)[:20]


def _without_scripts(mail):
    """The same declarations, so that receipts are as long in both games."""
    return mail.partition("script\n")[0] + "end"


def measure(folder):
    plain, scripted = Game(folder / "plain", 50), Game(folder / "scripted", 50)
    for mail in _scripts():
        scripted.mail("Emperor0", mail)
        plain.mail("Emperor0", _without_scripts(mail))

    def gifts(game):
        game.mail("Emperor0", "grant Left0 cosh")
        return lambda: [game.mail("Person0", line) for line in there_and_back(0, "cosh") * 5]

    yield Figure(
        "A move with twenty scripts in force, over one with none",
        ratio(gifts(scripted), gifts(plain), 41),
        at_most=1.15,
    )

    game = Game(folder / "crowns", 50)
    game.mail(
        "Emperor0", f"{CROWNS}\nset win.groats 999\n" + "\n".join(f"award Left{n} 30 groats" for n in range(1, 42))
    )
    buyers = iter(range(1, 42))

    def two_crowns():
        buyer = next(buyers)
        game.mail(f"Person{buyer}", "buy crown")
        game.mail(f"Person{buyer}", "buy crown")

    yield Figure("A scripted command, in plain moves", ratio(two_crowns, game.two_moves, 41), at_most=5)

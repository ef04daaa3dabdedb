"""Game 21, a module for each rule. To add a rule, write its module and add one line to the list below."""

from importlib import import_module

from mailnomic.engine.mechanic import Mechanic

# A rule's number in a new game is its place here. Those with no title get none, and serve in every game.
_MODULES = [
    "offices",
    "corrections",
    "proposing",
    "judging",
    "rewriting",
    "queue",
    "points",
    "numbering",
    "conflicts",
    "ending",
    "players",
    "gifts",
    "exaltation",
    "bonking",
    "legality",
    "groats",
    "weaponsmith",
    "dogs",
    "recruiting",
    "robbery",
    "delivery",
    "votes",
]
_OWN = "bonking delivery dogs exaltation groats recruiting robbery weaponsmith".split()
_SHARED = "mailnomic.mechanics"

MECHANICS: list[Mechanic] = [
    import_module(f"{__name__ if module in _OWN else _SHARED}.{module}").RULE for module in _MODULES
]

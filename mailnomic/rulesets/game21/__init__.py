"""Game 21: the rules of Imperial Nomic, and a module for each rule of its own."""

from mailnomic.engine.ruleset import Ruleset, numbered
from mailnomic.mechanics import common
from mailnomic.rulesets import imperial
from mailnomic.rulesets.game21 import (
    bonking,
    corrections,
    delivery,
    dogs,
    exaltation,
    groats,
    players,
    recruiting,
    robbery,
    weaponsmith,
)

# A rule's number in a new game is its place here.
_RULES = [
    imperial.OFFICES,
    imperial.CORRECTIONS.including(corrections.RULE),
    imperial.PROPOSING,
    imperial.JUDGING.including(weaponsmith.DECLARING),
    imperial.REWRITING,
    imperial.QUEUE,
    imperial.POINTS,
    imperial.NUMBERING,
    imperial.CONFLICTS,
    imperial.ENDING,
    players.PLAYERS,
    players.GIFTS,
    exaltation.RULE,
    bonking.RULE,
    imperial.LEGALITY,
    groats.RULE,
    weaponsmith.RULE,
    dogs.RULE,
    recruiting.RULE,
    robbery.RULE,
]

RULESET = Ruleset(
    "game21",
    "Players propose rules, an Emperor decides which of them stand, and meanwhile everyone schemes to get rich.",
    numbered(_RULES),
    imperial.TITLES,
    others=[*common.RULELESS, delivery.RULE],
    currency=groats.GROATS,
    headlines=("victory", "exaltation", "fight", "robbery", "proclamation", "judged", "bonk", "aid", "show", "joined"),
    pitch="Imperial Nomic as played in 1997, with an Emperor, Groats, Bonks and Dog Shows.",
    credit="Game 21 of Imperial Nomic is Duncan Richer’s.",
)

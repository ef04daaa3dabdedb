"""The mechanics that every ruleset has, and that belong to no rule."""

from mailnomic.language import switches
from mailnomic.mechanics import enactment, standing, talk, votes

RULELESS = (standing.RULE, enactment.RULE, votes.RULE, talk.RULE, switches.RULE)

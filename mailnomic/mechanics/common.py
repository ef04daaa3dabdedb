"""The mechanics that every ruleset has, and that belong to no rule."""

from mailnomic.mechanics import enactment, standing, votes

RULELESS = (standing.RULE, enactment.RULE, votes.RULE)

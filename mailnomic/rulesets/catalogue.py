"""The rulesets that a game can be founded on. The first is the default, and that of every game of release 1.0."""

from mailnomic.rulesets import game21, imperial, suber

RULESETS = (game21.RULESET, imperial.RULESET, suber.RULESET)

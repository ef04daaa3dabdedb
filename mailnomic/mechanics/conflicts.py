"""Lower numbers go first. The rulebook sorts hooks by number, and the referee cites the lowest refusal."""

from mailnomic.engine.mechanic import Mechanic

RULE = Mechanic("conflicts")

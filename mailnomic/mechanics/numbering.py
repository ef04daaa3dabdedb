"""Which submissions a rule governs. Every law carries its range of numbers; see `Law.governs`."""

from mailnomic.engine.errors import Ground
from mailnomic.engine.mechanic import Mechanic

RULE = Mechanic("numbering", upholds=[Ground.NUMBERING])

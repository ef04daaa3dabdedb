"""A proposal's legality is fixed at dawn. See `Law.stood_at_dawn`, which hooks and `ignore` consult."""

from mailnomic.engine.mechanic import Mechanic

RULE = Mechanic("legality")

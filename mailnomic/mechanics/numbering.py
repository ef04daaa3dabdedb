"""Rule 8: which submissions a rule governs. Every law carries its range of numbers; see `Law.governs`."""

from mailnomic.engine.errors import Ground
from mailnomic.engine.mechanic import Mechanic

RULE = Mechanic(
    "numbering",
    "Numbering",
    """Submissions are numbered as they arrive. Unless it says something else, a new rule governs the proposal that
    made it and every submission after that one.""",
    reading="""Proposals and Points of Order share one run of numbers, and no other command is a submission. What P7
    changes leaves P6 on the old terms, even if P6 is judged on a later Day. A Proclamation governs everything from
    the moment that it is made.""",
    known_as="Application of Rules",
    upholds=Ground.NUMBERING,
)

"""Rule 9: lower numbers go first. The rulebook sorts hooks by number, and the referee cites the lowest refusal."""

from mailnomic.engine.mechanic import Mechanic

RULE = Mechanic(
    "conflicts",
    "Precedence",
    """Where rules bear on the same moment, they act in the order of their numbers, and a later one gives way wherever
    it would contradict an earlier one.""",
    reading="""If several rules refuse a command, the receipt cites the lowest, and no rule can lift another's refusal.
    A rule that sets out to alter another's outcome is an amendment of it, and no conflict.""",
    known_as="Resolution of Conflicts",
)

"""Rule 15: a proposal's legality is fixed at dawn. See `Law.stood_at_dawn`, which hooks and `ignore` consult."""

from mailnomic.engine.mechanic import Mechanic

RULE = Mechanic(
    "legality",
    "Legality",
    """Whether a proposal is legal depends on the rules that stood at dawn on the Day that it is judged. Nothing
    enacted later in that Day can make it illegal.""",
    reading="""So a rule made today can't be the ground for ignoring or holding a proposal until tomorrow. A proposal
    stays legal if its author is knocked out after making it.""",
    known_as="Enactment",
)

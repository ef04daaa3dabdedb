"""Rule 1: the two seats."""

from dataclasses import dataclass

from mailnomic.engine.commands import Role
from mailnomic.engine.entities import Person
from mailnomic.engine.events import Event
from mailnomic.engine.game import Game
from mailnomic.engine.mechanic import Mechanic

RULE = Mechanic(
    "offices",
    "The Two Offices",
    """There is always an Emperor (TIE) and always a Scribe (THS). One person may be both.""",
    reading="""† The offices are seats, and are never empty. A seat owns nothing and can't be Exalted. Whoever holds
    one is a person from the start, and gets ordinary players by joining like anyone else.""",
    known_as="Minimal Office Holders",
    essential=True,
)


@dataclass
class Appointment(Event, name="appointment"):
    person: Person
    office: str


@RULE.command("appoint <person> [as] <office:emperor|scribe>", by=Role.MODERATOR, entrenched=True)
def appoint(game: Game, moderator: Person, person: Person, office: str) -> None:
    """Pass a seat to another person."""
    if office == "emperor":
        game.realm.moderator_id = person.id
    else:
        game.realm.clerk_id = person.id
    game.report(Appointment(person, office), f"{person} is now the {office.title()}.")

"""The two seats."""

from dataclasses import dataclass

from mailnomic.engine.commands import Role
from mailnomic.engine.entities import Person
from mailnomic.engine.events import Event
from mailnomic.engine.game import Game
from mailnomic.engine.mechanic import Mechanic

RULE = Mechanic("offices")


@RULE.declares
@dataclass
class Appointment(Event, name="appointment"):
    person: Person
    office: str


@RULE.command("appoint <person> [as] <office>", by=Role.MODERATOR, entrenched=True, grave=True)
def appoint(game: Game, moderator: Person, person: Person, office: str) -> None:
    """Pass a seat to another person."""
    if office == Role.MODERATOR:
        game.realm.moderator_id = person.id
    else:
        game.realm.clerk_id = person.id
    game.report(Appointment(person, office), f"{person} is now the {game.title(Role(office))}.")

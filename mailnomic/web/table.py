"""The commands on a person's table, in groups. Each is placed by its declaration, so a script's finds a place too."""

from typing import NamedTuple

from mailnomic.engine.commands import Command, Role
from mailnomic.engine.entities import Person
from mailnomic.engine.game import Game
from mailnomic.mechanics import calendar, corrections, judging, lawmaking, points, proclaiming, talk
from mailnomic.web.forms import LEAVE, Form, forms_for

MOVES, TALK, CLERK, JUDGING, LAW = "Moves", "Talk", "Keeping the records", "Judging, and the Day", "Making law"
CORRECTING, POWERS = "Putting things right", "Your other powers"
YOU, ASKING, MAIL, LEAVING = "You and your players", "Looking things up", "Your mail", "Leaving"
_ORDER = (MOVES, TALK, CLERK, JUDGING, LAW, CORRECTING, POWERS, YOU, ASKING, MAIL, LEAVING)
_MODERATING = (
    (LAW, (proclaiming.RULE, lawmaking.RULE)),
    (JUDGING, (judging.RULE, points.RULE, calendar.RULE)),
    (CORRECTING, (corrections.RULE,)),
)


class Group(NamedTuple):
    heading: str
    forms: list[Form]

    @property
    def is_daily(self) -> bool:
        """The others start folded."""
        return self.heading in (MOVES, TALK, JUDGING)


def groups_for(game: Game, person: Person | None) -> list[Group]:
    groups: dict[str, dict[str, Form]] = {heading: {} for heading in _ORDER}
    for form in forms_for(game, person):
        if form.offer.command.role is not Role.PLAYER or (person and person.in_play):
            groups[_heading_for(form.offer.command)].setdefault(form.name, form)
    return [Group(heading, list(forms.values())) for heading, forms in groups.items() if forms]


def _heading_for(command: Command) -> str:
    if command.role is Role.MODERATOR:
        return next((heading for heading, rules in _MODERATING if any(command in r.commands for r in rules)), POWERS)
    if command.role in (Role.PLAYER, Role.CLERK):
        return MOVES if command.role is Role.PLAYER else CLERK
    if command in talk.RULE.commands:
        return TALK
    if command.outside:
        return ASKING if command.asks else MAIL
    return LEAVING if command.name == LEAVE else YOU

"""Proclamations and Directives."""

from mailnomic.engine.commands import Body, Role
from mailnomic.engine.entities import Field, Person, Rule, Thing
from mailnomic.engine.errors import Unclear
from mailnomic.engine.game import Game
from mailnomic.engine.mechanic import Mechanic
from mailnomic.language.effects import rehearse
from mailnomic.mechanics.enactment import legislate, require_in_force
from mailnomic.mechanics.proposing import titled

RULE = Mechanic("proclaiming", serves_law=True)


@RULE.declares
class Directive(Thing, family="directive"):
    text = Field("")
    day = Field(0)


@RULE.command(
    "proclaim [:] [<title:text>]",
    "proclaim amending|amend rule <amending:rule> [:]",
    "proclaim replacing|replace rule <replacing:rule> [:]",
    by=Role.MODERATOR,
    body=Body.LAW,
    says=("proclamation", "decree"),
    entrenched=True,
)
def proclaim(
    game: Game,
    moderator: Person,
    text: str,
    effects: str,
    title: str = "",
    amending: Rule | None = None,
    replacing: Rule | None = None,
) -> None:
    """Make or change a rule at once."""
    rule, change = amending or replacing, "amending" if amending else "replacing" if replacing else None
    if rule is None:
        title, text = titled(title, text)
    elif not (text.strip() or effects):
        raise Unclear('Nothing follows. Put the wording on the lines below, and then a line "end".')
    else:
        require_in_force(game, rule)
    rehearse(game, effects)
    heading = f"{change} {rule}" if rule else f'"{title}"'
    game.note("proclamation", f"{game.authority} issued a Proclamation, {heading}.", heading=heading, words=text)
    legislate(game, change, rule, title, text, effects, since=0)


@RULE.command(
    "proclaim repealing|repeal rule <rule>",
    by=Role.MODERATOR,
    entrenched=True,
    name="proclaim",
    says=("repeal <rule>",),
)
def repeal(game: Game, moderator: Person, rule: Rule) -> None:
    """Repeal a rule at once, with all that it set, declared or scripted."""
    require_in_force(game, rule)
    since = game.enactment.since
    if not since:
        game.note("proclamation", f"{game.authority} issued a Proclamation.", heading=f"repealing {rule}", words="")
    legislate(game, "repealing", rule, "", "", "", since)


@RULE.command("directive [:] <text>", by=Role.MODERATOR)
def directive(game: Game, moderator: Person, text: str) -> None:
    """Ask everyone for proposals on a subject. It stands on the front page until you withdraw it."""
    game.state.create(Directive, text=text, day=game.day)
    game.note("directive", f"{game.authority} issued a Directive: {text}", words=text)


@RULE.command("withdraw directive|directives [<number>]", by=Role.MODERATOR)
def withdraw(game: Game, moderator: Person, number: int | None = None) -> None:
    """Withdraw the standing Directives, or one of them, counted from the oldest."""
    standing = game.state.every(Directive)
    if not standing or (number or 0) > len(standing):
        raise game.refusal("No such Directive stands.")
    for each in [standing[number - 1]] if number else standing:
        game.note("withdrawn", f"{game.authority} withdrew the Directive: {each.text}")
        game.state.remove(each)

"""Commands that only ask."""

from typing import Any

from mailnomic.app import news
from mailnomic.app.context import CommandContext
from mailnomic.engine.commands import Role
from mailnomic.engine.entities import Player, Rule, Submission
from mailnomic.engine.errors import Unclear
from mailnomic.engine.mechanic import Mechanic
from mailnomic.language.slots import nearest
from mailnomic.language.tokens import bare, key_of
from mailnomic.notices import views

COMMANDS = Mechanic("enquiries")
ASKS: dict[str, Any] = {"by": Role.ANYONE, "asks": True, "outside": True}


@COMMANDS.command("status|scores [of] [<player>]", **ASKS)
def status(context: CommandContext, player: Player | None = None) -> str:
    """See the scores, or how one player stands."""
    return context.answer("status.txt", players=[player] if player else views.scoreboard(context.game), all=not player)


@COMMANDS.command("rules", **ASKS)
def rules(context: CommandContext) -> str:
    """Get the whole ruleset."""
    return context.answer("rules.txt", rules=views.rules_in_force(context.game), in_full=False)


@COMMANDS.command("rule <rule>", **ASKS)
def rule(context: CommandContext, rule: Rule) -> str:
    """Get one rule, with its settings and how the server reads it."""
    mechanic = next((each for each in context.game.mechanics if each.name == rule.mechanic), None)
    return context.answer("rules.txt", rules=[rule], in_full=True, reading=mechanic and mechanic.reading)


@COMMANDS.command("proposals", **ASKS)
def proposals(context: CommandContext) -> str:
    """See what is waiting for the Emperor."""
    undecided = context.game.state.undecided
    return context.answer("proposals.txt", submissions=undecided["proposal"] + undecided["point"], in_full=False)


@COMMANDS.command("show <submission>", **ASKS)
def show(context: CommandContext, submission: Submission) -> str:
    """Read one proposal or Point of Order in full."""
    return context.answer("proposals.txt", submissions=[submission], in_full=True)


@COMMANDS.command("settings", **ASKS)
def settings(context: CommandContext) -> str:
    """List the numbers and switches that the Emperor can set."""
    numbers = [*(rule.id for rule in views.rules_in_force(context.game)), None]
    return context.answer(
        "settings.txt", groups={number: views.settings_of(context.game, number) for number in numbers}
    )


@COMMANDS.command("help [<command:text>]", **ASKS)
def help(context: CommandContext, command: str = "") -> str:
    """List your commands, or explain one."""
    wanted = key_of(bare(command)).replace(" ", "").rstrip("?")
    if wanted in ("", "me", "commands"):
        return context.answer("help.txt", offers=views.offers_for(context.game, context.speaker.person), briefly=True)
    offers = views.offers(context.game)
    found = [each for each in offers if any(key_of(u).replace(" ", "").startswith(wanted) for u in _openings(each))]
    if not found:
        hint = nearest(wanted, [offer.command.name for offer in offers])
        raise Unclear("No command has that name. Try this:", f"help {hint or ''}".strip())
    return context.answer("help.txt", offers=found, briefly=False)


def _openings(offer: Any) -> list[str]:
    return [offer.command.name, *(word for pattern in offer.command.patterns for word in pattern.split()[0].split("|"))]


@COMMANDS.command("try", **ASKS)
def try_out(context: CommandContext) -> str:
    """Run the rest of the mail to see what would happen, and keep nothing. The Emperor may try any player's moves."""
    return "What follows is only a trial, with dice of its own and no secrets. None of it is kept."


@COMMANDS.command("docket", by=Role.MODERATOR, asks=True, outside=True)
def docket(context: CommandContext) -> str:
    """Get every undecided proposal in one mail, and judge them all in one reply."""
    if not any(context.game.state.undecided[kind] for kind in ("proposal", "point")):
        return "Nothing is waiting for you."
    if context.game.trial_for:
        return "The docket is not sent in a trial."
    news.send_docket(context.transaction, context.address)
    return "The docket is on its way, as a mail of its own."

"""Runs a proven message, and writes its receipt. Mail, the web and the command line all come through here."""

import re
from typing import NamedTuple

from mailnomic.app import news
from mailnomic.app.context import CommandContext
from mailnomic.language.grammar import Grammar
from mailnomic.language.interpreter import UNCLEAR, Outcome, interpret
from mailnomic.language.message import Message
from mailnomic.language.reading import Reading
from mailnomic.language.spotting import order_in

MAX_QUOTED_LINES = 300  # that are searched for commands to mention
_QUOTE_MARK = re.compile(r"(?m)^ *[>|] ?")


class Answer(NamedTuple):
    outcomes: list[Outcome]
    passed_over: list[str]
    cut_at: str = ""

    @property
    def result(self) -> str:
        return ", ".join(outcome.entry for outcome in self.outcomes) or "none"

    @property
    def has_a_command(self) -> bool:
        return any(outcome.status != UNCLEAR for outcome in self.outcomes)

    @property
    def last_act(self) -> int | None:
        """The number of the last command that changed the game, unless that was an undo."""
        acted = [each for each in self.outcomes if len(each.facts) > len(each.notes) and not each.tried]
        return acted[-1].facts[0].act if acted and all(note.subject != "undo" for note in acted[-1].notes) else None


def conduct(context: CommandContext, message: Message) -> Answer:
    reading, outcomes = Reading(context.game, context.speaker, message), []
    for outcome in interpret(reading, context):
        outcomes.append(outcome)
        if not outcome.tried:
            person = context.speaker.person
            joined = any(note.subject == "joined" for note in outcome.notes)
            if (
                person
                and joined
                and (context.address.invited or context.transaction.person_at(context.address) is None)
            ):
                context.transaction.link(context.address, person)
            news.spread(context.transaction, outcome.notes, told=person)
    return Answer(outcomes, reading.passed_over, reading.cut_at)


def receipt(context: CommandContext, answer: Answer, warnings: list[str] | None = None) -> str:
    """It names the commands that were taken as quoted: all of them if the mail did nothing, else the unmarked."""
    acted = answer.has_a_command
    doubtful = [line for line in answer.passed_over if not (acted and line.startswith(">"))]
    quoted = "\n".join(doubtful[:MAX_QUOTED_LINES])
    unmarked = _QUOTE_MARK.sub("", quoted)
    lines = unmarked.split("\n") if Grammar.of(context.game).may_hold_a_command(unmarked) else []
    commands = [line for line in lines if line[:1] not in "|>" and order_in(context.game, context.speaker, line)]
    return context.transaction.write(
        "receipt.txt",
        context.speaker.person,
        outcomes=answer.outcomes,
        quoted_commands=commands[:5],
        first_quoted="" if answer.outcomes else quoted.strip().partition("\n")[0],
        cut_at=answer.cut_at if commands and commands[0] in answer.passed_over else "",
        last_act=answer.last_act,
        warnings=warnings or [],
    )

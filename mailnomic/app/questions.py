"""When the server asks whether it has understood, what it would run waits here for a "yes"."""

import re
import secrets

from mailnomic.app import commands
from mailnomic.app.context import CommandContext
from mailnomic.engine.errors import Unclear
from mailnomic.engine.words import STRAIGHT_QUOTES
from mailnomic.language.interpreter import UNCLEAR, Outcome
from mailnomic.language.message import Line, Message, Voice
from mailnomic.language.tokens import tidy
from mailnomic.notices.receipts import Receipt
from mailnomic.store.inbox import Hold

_ANSWER = re.compile(
    r"(?i)\W*(?:(?:oh|ah|well|oops|sorry)\W+)?"
    r"(?:(?P<yes>y|yes|yep|yeah|yup|aye|ok|okay|sure|correct|indeed|confirm(?:ed)?"
    r"|please do|do it|go ahead|exactly|that'?s (?:right|it))"
    r"|(?P<no>n|no|nope|nay|never mind|cancel|don'?t))\b(?P<rest>.*)"
)
# Anything else after a "yes" may be a condition or a change.
_COURTESY = re.compile(
    r"(?i)(?:\W|please|pls|thanks|thank you|ta|cheers|do(?: it| that| so)?|go ahead|indeed|exactly|sorry|yes|of course"
    r"|that(?:'?s| is) (?:right|it|correct|what i meant)|i (?:did|do|meant (?:it|that))|post (?:it|them))*+"
)


def ask(context: CommandContext, receipt: Receipt) -> None:
    if receipt.offer:
        receipt.question = code = secrets.token_hex(6)
        contents = {"offer": receipt.offer, "dice": context.game.dice.serial}
        context.transaction.inbox.hold(Hold(code, _asked(context), code, contents, context.transaction.now))


def _asked(context: CommandContext) -> str:
    """A person may answer from any of their addresses."""
    return f"person {context.speaker.person.id}" if context.speaker.person else context.address.address


def answer_in(message: Message) -> tuple[int, bool] | None:
    """Which line says yes or no, if the sender's words begin with that."""
    own = (at for at, line in enumerate(message.lines) if line.voice is not Voice.QUOTED and line.text.strip())
    at = next(own, None)
    if at is None or message.lines[at].voice is not Voice.OWN:
        return None
    found = _ANSWER.fullmatch(tidy(message.lines[at].text[:200]).translate(STRAIGHT_QUOTES))
    if found and (found["no"] or ("?" not in found["rest"] and _COURTESY.fullmatch(found["rest"]))):
        return at, bool(found["yes"])
    return None


def take(context: CommandContext, code: str) -> list[Line]:
    """The lines that were offered. Each question can be answered once. Raises Unclear."""
    inbox = context.transaction.inbox
    hold = inbox.held(code, _asked(context), now=0)
    if hold is None or "offer" not in hold.contents:
        raise Unclear("That question has been answered already, or was not put to you.")
    inbox.release(hold.digest)
    if hold.contents["dice"] != context.game.dice.serial:  # which changes whenever a Day begins or is reopened
        raise Unclear("That question was about a Day that has closed. If you still want the move, write it again.")
    return [Line(text, Voice(voice), about) for text, voice, about in hold.contents["offer"]]


def conduct(context: CommandContext, message: Message, code: str = "") -> Receipt:
    """Runs a message, which may begin by answering the question with this code, and asks any question of its own."""
    at, agreed = (code and answer_in(message)) or (None, False)
    receipt = commands.conduct(context, message) if at is None else _answered(context, message, code, at, agreed)
    ask(context, receipt)
    return receipt


def _answered(context: CommandContext, message: Message, code: str, at: int, agreed: bool) -> Receipt:
    line, rest = message.lines[at], message.lines[at + 1 :]
    try:
        offered = take(context, code)
    except Unclear as unclear:
        return Receipt([Outcome(line.text, UNCLEAR, remark=unclear.reason)])
    if agreed:
        receipt = commands.conduct(context, Message(offered))
        receipt.outcomes += commands.conduct(context, Message(rest, topic=message.topic)).outcomes
        return receipt
    # "No, I give Birch 2 Groats" is a move of its own.
    found = _ANSWER.fullmatch(tidy(line.text).translate(STRAIGHT_QUOTES))
    words = found["rest"].lstrip(" ,.!-–—") if found and found["rest"][:1] in ",.!" else ""
    receipt = commands.conduct(context, Message([line._replace(text=words), *rest], topic=message.topic))
    receipt.warnings.append("What you were asked about has been dropped.")
    return receipt

"""Unproven commands wait here, until a reply that only the address's owner could send confirms them."""

import re
import secrets
from typing import Any

from mailnomic.app.context import CommandContext
from mailnomic.app.transaction import Transaction
from mailnomic.engine.entities import Person
from mailnomic.engine.errors import Unclear
from mailnomic.language.interpreter import Reply
from mailnomic.language.message import Line, Message, Voice
from mailnomic.language.steps import Step
from mailnomic.language.verdicts import spelt_out
from mailnomic.mail.composing import Draft
from mailnomic.notices import letters
from mailnomic.store.addresses import Address
from mailnomic.store.inbox import Hold
from mailnomic.store.outbox import ANSWER

_CODE = re.compile(r"\(hold ([0-9a-f]{12})\)", re.I)


def _new_hold(transaction: Transaction, address: Address, digest: str | None, **contents: Any) -> Hold:
    code = secrets.token_hex(6)
    hold = Hold(code, address.address, digest or code, contents)
    transaction.inbox.hold(hold)
    return hold


def named_in_subject(context: CommandContext) -> Hold | None:
    code = _CODE.search(context.subject)
    return code and context.transaction.inbox.held(code[1].lower(), context.address.address, context.arrived)


def challenge(context: CommandContext, steps: list[Step], digest: str, why: str) -> tuple[Draft, str]:
    """Only the lines that the challenge lists are kept, so nothing else can run when it is confirmed.

    `why` says why the mail was not proven. Returns the challenge, and the code of its hold.
    """
    # A `confirm` that missed the private address gets its own challenge again, and not a challenge to confirm it.
    confirming = all(step.order.offer.command.name == "confirm" for step in steps if step.order)
    hold = named_in_subject(context) if confirming else None
    lines = [line for step in steps for line in (*step.source, Line(""))]
    hold = hold or _new_hold(context.transaction, context.address, digest, lines=lines, name=context.speaker.name)
    return _challenge(context.transaction, hold, why), hold.code


def offer_link(transaction: Transaction, address: Address, person: Person) -> None:
    hold = _new_hold(transaction, address, None, person=person.id)
    transaction.send(address, _challenge(transaction, hold, ""), ANSWER, hold.code)


def _challenge(transaction: Transaction, hold: Hold, why: str) -> Draft:
    lines = [spelt_out(line) or line.text for line in _lines(hold) if line.text or line.voice is Voice.VERBATIM]
    linking = transaction.game.state.people.get(hold.contents.get("person", 0))
    return transaction.write(letters.challenge(hold.code, lines, linking, why), None)


def _lines(hold: Hold) -> list[Line]:
    return [Line(text, Voice(voice), about) for text, voice, about in hold.contents.get("lines", ())]


def confirm(context: CommandContext) -> Reply:
    """Gives back the held commands, to be run like any others."""
    hold = named_in_subject(context)
    if hold is None and _CODE.search(context.subject):
        raise Unclear("Those commands have been confirmed already, or waited more than three days. Nothing ran now.")
    if hold is None:
        raise Unclear(
            'To confirm, reply to the mail whose subject is "Please confirm", and leave that subject as it is.'
        )
    context.transaction.inbox.release(hold.digest)
    if "person" in hold.contents:
        return _link(context, hold.contents["person"])
    context.speaker.name = hold.contents["name"]
    return Message(_lines(hold))


def _link(context: CommandContext, person_id: int) -> str:
    person = context.game.state.people.get(person_id)
    if person is None or person.left_on or context.speaker.person:
        raise context.refusal("This address is in use, or its person is no longer in the game.")
    others = context.transaction.addresses.of(person.id)
    choices = {"muted": any(each.muted for each in others), "digest": any(each.digest for each in others)}
    context.transaction.link(context.address, person)
    context.transaction.addresses.change(context.address, **choices)
    context.speaker.person = person
    return f"You can now play as {person} from this address too."

"""Takes in one mail: who sent it, whether it has come before, and whether it acts, is held or is only logged."""

import re
from dataclasses import dataclass

from mailnomic.app import commands, holds
from mailnomic.app.commands import Answer
from mailnomic.app.context import CommandContext
from mailnomic.app.mail_commands import replace_key
from mailnomic.app.transaction import Transaction
from mailnomic.engine.words import storable
from mailnomic.inbound import bounces, screening
from mailnomic.language.interpreter import UNCLEAR, Outcome
from mailnomic.language.message import Message
from mailnomic.language.reading import Reading, Step
from mailnomic.language.verdicts import DOCKET_MARK, place_in_docket
from mailnomic.mail.addresses import new_key
from mailnomic.mail.composing import Draft
from mailnomic.mail.incoming import IncomingMail
from mailnomic.store.addresses import Address
from mailnomic.store.inbox import ANSWERED, HELD, Mail
from mailnomic.store.outbox import ANSWER

UNPROVEN_PER_HOUR = 5
IDLE_MAILS = 5
MUDDLED_MAILS = 25  # a beginner's slips deserve more patience than chat, but a robot can make them too
_RE = re.compile(r"(?i)^(?:re: *)+")
_LAST_ANSWER = 'That makes {} mails in a row with no command, so the next such will get no answer. Try "help".'
_KEY_SHOWN = (
    "Your mail showed your private reply address to others, so it has been replaced. Reply to this mail from now on."
)


class Deferred(Exception):
    """Nothing was kept. The sender's server, or our own mailbox reader, is to bring the mail again later."""


class OverLimit(Deferred):
    pass


@dataclass
class Arrival:
    incoming: IncomingMail
    origin: str  # smtp, imap or pipe
    recipient: str = ""
    vouched_for: bool = False  # by the sender's own domain
    time: float | None = None  # when it reached a mailbox, where it may have lain while we were down


def take_in(transaction: Transaction, arrival: Arrival) -> Mail | None:
    """None if it is a copy of a mail that has been dealt with. Raises Deferred, having changed nothing."""
    incoming = arrival.incoming
    address = transaction.addresses.get(incoming.sender)
    if check := screening.first_hit(incoming, from_member=transaction.person_at(address) is not None):
        address = None
    keyed = address is not None and address.key in incoming.keys
    proven, digest = keyed or arrival.vouched_for, incoming.digest
    copies = transaction.inbox.copies(digest)
    if arrival.vouched_for:  # an earlier copy may have been proven by its key, and so be known by the other digest
        copies |= transaction.inbox.copies(incoming.digest_by("" if incoming.signed_id else incoming.message_id))
    if any(copies.values()) or (copies and not proven):
        return None
    if proven:
        require_within_limit(transaction, address or Address(incoming.sender, ""))
    if copies:
        transaction.inbox.release(digest)
    mail = transaction.record(digest, proven, arrival.origin, incoming.sender)
    if check:
        mail.result = f"automatic: {check}"
        bounces.take_report(transaction, incoming)
    else:
        _replace_others_keys(transaction, incoming)
        _Sender(transaction, arrival, mail, address, keyed).deal_with()
    if mail.status in (ANSWERED, HELD):
        mail.raw, mail.recipient = incoming.raw if not incoming.too_much else None, storable(arrival.recipient)
    return mail


def _replace_others_keys(transaction: Transaction, incoming: IncomingMail) -> None:
    """Someone who writes from a new address still shows the old one's key to whomever they copy."""
    for key in incoming.keys[:3] if incoming.shown_to else ():
        owner = transaction.addresses.with_key(key)
        if owner and owner.address != incoming.sender and _is_shown(transaction, incoming, owner):
            replace_key(transaction, owner)


def _is_shown(transaction: Transaction, incoming: IncomingMail, owner: Address) -> bool:
    """To anyone but the key's own person."""
    own = transaction.addresses.of(owner.person_id) if owner.person_id and incoming.shown_to else []
    return not {owner.address, *(each.address for each in own)}.issuperset(incoming.shown_to)


def require_within_limit(transaction: Transaction, address: Address) -> None:
    who = f"person {address.person_id}" if transaction.person_at(address) else f"proven {address.address}"
    if not transaction.inbox.admit(transaction.now, {who: transaction.config.limits.mails_per_hour}):
        raise OverLimit(f"More than {transaction.config.limits.mails_per_hour} mails in an hour")


def reply_to(transaction: Transaction, incoming: IncomingMail, result: str) -> Draft:
    subject = incoming.subject or transaction.subject("Your move")
    return Draft("Re: " + _RE.sub("", subject), "", "", incoming.message_id, tuple(incoming.references), result)


class _Sender:
    def __init__(
        self, transaction: Transaction, arrival: Arrival, mail: Mail, address: Address | None, keyed: bool
    ) -> None:
        incoming = arrival.incoming
        self.transaction, self.incoming, self.mail, self.keyed = transaction, incoming, mail, keyed
        self.is_new = address is None
        self.address = address or Address(incoming.sender, new_key())
        self.context = CommandContext.for_sender(transaction, self.address, incoming.name, incoming.subject)
        self.context.arrived = min(arrival.time or transaction.now, transaction.now)
        self.warnings: list[str] = []

    def deal_with(self) -> None:
        message = _message(self.transaction, self.incoming)
        if self.mail.proven and self.context.speaker.person:
            self._answer(message)
            return
        steps = list(Reading(self.transaction.game, self.context.speaker, message))
        if silence := self._reason_for_silence(steps):
            self.mail.result = silence
            return
        if self.is_new:
            self.transaction.addresses.add(self.address)
        if self.mail.proven or all(step.order.offer.command.asks for step in steps if step.order):
            self._answer(message)
        else:
            holds.challenge(self.context, steps, self.mail.digest, reply_to(self.transaction, self.incoming, HELD))
            self.mail.status = self.mail.result = HELD

    def _reason_for_silence(self, steps: list[Step]) -> str:
        stranger, commands = self.context.speaker.person is None, any(step.order for step in steps)
        joining = any(step.line.lower().startswith(("join as ", "join with ")) for step in steps)  # with a bad name
        if stranger and not (commands or joining or self.keyed):
            return "no command, from a stranger"
        patience = MUDDLED_MAILS if any(step.slip for step in steps) else IDLE_MAILS
        if not commands and self.address.idle_mails >= patience:
            return "no command, yet again"
        limits = {f"unproven {self.address.address}": UNPROVEN_PER_HOUR}
        limits |= {"strangers": self.transaction.config.limits.strangers_per_hour} if stranger else {}
        return (
            ""
            if self.mail.proven or self.transaction.inbox.admit(self.context.arrived, limits)
            else "too many unproven mails"
        )

    def _answer(self, message: Message) -> None:
        if self.mail.proven:
            self.transaction.addresses.change(self.address, bounces=0, suspended=False)
        if self.keyed and _is_shown(self.transaction, self.incoming, self.address):
            replace_key(self.transaction, self.address)
            self.warnings.append(_KEY_SHOWN)
        answer = self._conduct(message)
        idle = 0 if answer.has_a_command else min(self.address.idle_mails, MUDDLED_MAILS) + 1
        patience = MUDDLED_MAILS if answer.outcomes else IDLE_MAILS
        self.transaction.addresses.change(self.address, idle_mails=idle)
        if idle > patience and not self.warnings:
            self.mail.result = "no command, yet again"
            return
        if not answer.has_a_command:
            self.warnings += self._what_was_expected(message)
        if idle == patience:
            self.warnings.append(_LAST_ANSWER.format(idle))
        draft = reply_to(self.transaction, self.incoming, answer.result)
        draft.text = commands.receipt(self.context, answer, self.warnings)
        self.transaction.send(self.address, draft, ANSWER)
        self.mail.status, self.mail.result = ANSWERED, answer.result

    def _what_was_expected(self, message: Message) -> list[str]:
        """For a "Yes, fine" in reply to a mail that asked for a particular word."""
        if holds.named_in_subject(self.context):
            return ['Your earlier mail is still waiting. To run it, reply to this with the one word "confirm".']
        about = self.transaction.game.state.submissions.get(message.lines[0].about or 0) if message.lines else None
        if about and about.status == "undecided" and self.context.speaker.person == self.transaction.game.moderator:
            how = 'the one word "accept" or "reject"' if about.kind == "proposal" else '"answer:" and your answer'
            return [f"This did nothing about {about}. To deal with it, reply with {how}."]
        return []

    def _conduct(self, message: Message) -> Answer:
        if self.incoming.too_much:
            remark = f"{self.incoming.too_much}, so none of it was read."
            return Answer([Outcome(self.incoming.subject, UNCLEAR, remark=remark)], [])
        return commands.conduct(self.context, message)


def _message(transaction: Transaction, incoming: IncomingMail) -> Message:
    lines = incoming.lines
    notice = re.search(rf"{re.escape(transaction.subject(''))}(?:P|Point of Order )(\d{{1,9}})\b", incoming.subject)
    if notice:
        lines = [line._replace(about=int(notice[1])) for line in lines]
    elif any(f"{DOCKET_MARK} P" in line.text for line in lines):
        lines = place_in_docket(lines)
    return Message(lines, "" if incoming.is_reply or incoming.too_much else incoming.subject, incoming.scripts)

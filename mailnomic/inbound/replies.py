"""What a mail is a reply to, which decides what "it" means and where its chat is posted."""

import hashlib
import re
from itertools import takewhile

from mailnomic.app.context import CommandContext
from mailnomic.engine.game import Game
from mailnomic.language.message import Line, Message, Thread, Voice
from mailnomic.language.verdicts import DOCKET_MARK, place_in_docket
from mailnomic.mail.incoming import IncomingMail
from mailnomic.mechanics import talk
from mailnomic.notices import letters
from mailnomic.notices.letters import PRIVATE_WORD

MIN_WORDS_OF_A_ROBOT = 5  # a person may well say "I agree" twice


def message_in(context: CommandContext, incoming: IncomingMail) -> Message:
    game, lines, tag = context.game, incoming.lines, incoming.answers
    message = Message(lines, "" if incoming.is_reply or incoming.too_much else incoming.subject, incoming.scripts)
    if tag and tag.game != game.realm.number:
        return message
    _, ours, subject = incoming.subject.partition(context.transaction.subject(""))
    named = re.match(r"(?:P|Point of Order )(\d{1,9})\b", subject) or (tag and re.fullmatch(r"[pn](\d{1,9})", tag.name))
    message.topic = int(named[1]) if named else None
    if context.speaker.person in (game.moderator, game.clerk):
        if message.topic:
            message.lines = [line._replace(about=message.topic) for line in lines]
        elif any(f"{DOCKET_MARK} P" in line.text for line in lines):
            message.lines = place_in_docket(lines)
    if opening := _opening(game, tag.name if tag else _tag_from(game, subject) if ours else ""):
        message.thread = Thread(opening, sure=bool(tag) and not (incoming.is_forward or _is_a_repeat(context, lines)))
    return message


def question_in(incoming: IncomingMail) -> str:
    """The code of the question that it is a reply to."""
    tag = incoming.answers
    return tag.name[1:] if tag and tag.name[0] == "q" else ""


def _tag_from(game: Game, subject: str) -> str:
    if found := re.match(r"(?:(P)|(P)oint of Order |(R)ule )(\d{1,9})\b", subject):
        return (found[1] or found[2] or found[3]).lower() + found[4]
    teller = game.state.person_named(subject.removeprefix(PRIVATE_WORD)) if subject.startswith(PRIVATE_WORD) else None
    if teller:
        return f"t{teller.id}"
    return talk.TABLE if subject == letters.thread_subject(game, talk.TABLE) else ""


def _opening(game: Game, tag: str) -> str:
    found = re.fullmatch(r"([prt])(\d{1,9})", tag)
    if found is None:
        return "say" if tag == talk.TABLE else ""
    if found[1] == "t":
        teller = game.state.people.get(int(found[2]))
        return f"tell {teller}" if teller and teller.left_on is None else ""
    return f"comment on {'P' if found[1] == 'p' else 'rule '}{found[2]}"


def _is_a_repeat(context: CommandContext, lines: list[Line]) -> bool:
    """An auto-responder that no header gives away says the same each time, but for a date or a number."""
    own = takewhile(lambda line: line.voice not in (Voice.CUT, Voice.WALL), lines)
    words = re.findall(r"[^\W\d]+", " ".join(line.text for line in own if line.voice is Voice.OWN)[:2000].lower())
    if len(words) < MIN_WORDS_OF_A_ROBOT:
        return False
    name = f"said {context.address.address} {hashlib.sha256(' '.join(words).encode()).hexdigest()[:16]}"
    return not context.transaction.inbox.admit(context.transaction.now, {name: 1})

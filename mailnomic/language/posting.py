"""What is left of a reply when its moves, quotes and signature are gone is posted in the thread that it answers."""

import re
from collections.abc import Iterator

from mailnomic.engine.commands import Body, Speaker
from mailnomic.engine.game import Game
from mailnomic.engine.words import fold
from mailnomic.language import prose
from mailnomic.language.message import Line, Thread, Voice
from mailnomic.language.slips import asking
from mailnomic.language.spotting import order_in
from mailnomic.language.steps import Step

_SECRET_MOVE = re.compile(r"(?i)\b(?:vot(?:e|es|ed|ing)|ballot)\b")
_VERDICT = re.compile(r"(?i)\b(?:ac+ept|rej[ec]{2}t|approv|declin|den(?:y|ied)|ignor|veto|verdict|enact|adopt|granted)")


def steps(game: Game, speaker: Speaker, thread: Thread, chat: list[str], muddled: bool) -> Iterator[Step]:
    text = prose.unwrapped(prose.without_signature(chat, own_names(speaker)))
    order = order_in(game, speaker, f"{thread.opening}:") if re.search(r"\w", text) and speaker.person else None
    if order is None or order.offer.command.body is not Body.REMARK:
        return
    source = [Line(f"{thread.opening}:"), *(Line(line, Voice.VERBATIM) for line in text.split("\n")), Line("end")]
    if doubt := _doubt(game, speaker, thread, text, muddled):
        yield Step(source, slip=asking(f"{doubt} So your words have not been passed on. Shall they be?", source))
    else:
        order.args["text"] = text
        yield Step(source, order)


def own_names(speaker: Speaker) -> list[str]:
    person = speaker.person
    return [speaker.name, *map(str, (person, *person.players) if person else ())]


def _doubt(game: Game, speaker: Speaker, thread: Thread, text: str, muddled: bool) -> str:
    if muddled:
        return "Part of your mail was unclear."
    if not thread.sure:
        return "It is not certain that you meant this for others to read."
    if not thread.opening.startswith("tell") and _may_be_secret(game, speaker, text):
        return "This may have been meant as a secret move."
    return ""


def _may_be_secret(game: Game, speaker: Speaker, text: str) -> bool:
    if speaker.person == game.moderator and game.state.undecided.count("proposal") and _VERDICT.search(text):
        return True
    if game.state.things_by_family.count("vote") and _SECRET_MOVE.search(text):
        return True
    words = set(re.findall(r"\w+", fold(text)))
    return any(kind.secret and not words.isdisjoint(kind.spellings) for kind in game.rulebook.kinds.values())

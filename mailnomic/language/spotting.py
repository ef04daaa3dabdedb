"""Whether a line would be a command, asked without running it: of a quote, a text, or our own outgoing mail."""

import re
from collections.abc import Callable

from mailnomic.engine.commands import Speaker
from mailnomic.engine.game import Game
from mailnomic.language import texts, verdicts
from mailnomic.language.grammar import Grammar
from mailnomic.language.message import Line
from mailnomic.language.orders import Order, understand
from mailnomic.language.sentences.phrasebook import Phrasebook
from mailnomic.language.slips import Slip

_OTHER_OPENINGS = {"accepted", "rejected", "approved", "declined", "denied", "end", "first", "knock", "please"}
_A_NEW_START = re.compile(r'(?:says|Reason|comment|Directive|"): |, "')
_JUDGING_WORDS = ("accept", "reject", "ignor", "approv", "declin", "denied", "comment", "answer")


def order_in(game: Game, speaker: Speaker, line: str) -> Order | None:
    """The order that the line is, if it is one."""
    if not Grammar.of(game).may_hold_a_command(line[:120]):
        return None
    try:
        meant = understand(game, speaker, line)
    except Slip:
        return None
    return meant if isinstance(meant, Order) else None


def may_be_a_command(game: Game, text: str) -> bool:
    """A quick test for many lines at once. If it fails, `is_a_command` would for each."""
    return Grammar.of(game).may_hold_a_command(text) or may_judge(text) or _may_end(text)


def is_a_command(game: Game, speaker: Speaker, line: str) -> bool:
    """Whether the line could act in some mail: as an order, a bare verdict, a comment or a text's `end`."""
    if order_in(game, speaker, line):
        return True
    judging = may_judge(line[:60]) and (
        verdicts.spelt_out(Line(line, about=1)) or verdicts.comment_in(line) is not None
    )
    return bool(judging) or (_may_end(line) and texts.is_keyword(line, "end"))


def may_judge(text: str) -> bool:
    return any(map(text.lower().__contains__, _JUDGING_WORDS))


def _may_end(text: str) -> bool:
    return "end" in text.lower().replace("send", "")


def may_act(game: Game) -> Callable[[str], bool]:
    """A test of whether a line could be a move on the strength of one word."""
    verbs, is_a_present_verb = Grammar.of(game).by_verb, Phrasebook.of(game).is_a_present_verb
    return lambda word: word in verbs or word in _OTHER_OPENINGS or word == "i" or is_a_present_verb(word)


def may_hold_a_sentence(game: Game, line: str) -> bool:
    """Whether someone's words inside one of our own lines, such as a title or a reason, could be read as a move."""
    return bool(_A_NEW_START.search(line)) and any(
        word in ("i", "please") or Phrasebook.of(game).is_a_present_verb(word) or word in Grammar.of(game).by_verb
        for word in re.findall(r"\w+", _A_NEW_START.split(line, maxsplit=1)[1].lower())
    )

"""Makes our own mail harmless, even if a client quotes it back with no marks at all."""

import re

from mailnomic.engine.commands import Speaker
from mailnomic.engine.game import Game
from mailnomic.language.grammar import Grammar
from mailnomic.language.spotting import is_a_command, may_be_a_command

MARK = "| "  # which the reader of mail takes for a quote mark
SHORTEST_WRAP = 60
_OPENING = re.compile(r" (\W*(\w*)[^ :]*:?)")
_OTHER_OPENINGS = {"accepted", "rejected", "approved", "declined", "denied", "end", "first", "knock", "please"}


def echo(text: object) -> str:
    """For examples, and for anybody's words that we repeat."""
    return "\n".join((MARK + line).rstrip() for line in str(text).splitlines())


def disarm(game: Game, text: str) -> str:
    """Marks any line that would read as a command, whichever template, name or script it came from."""
    moderator, lines = Speaker(game.moderator), text.split("\n")
    suspect = may_be_a_command(game, "\n".join(line for line in lines if line[:1] != MARK[0]))
    for at, line in enumerate(lines):
        if suspect and line[:1] != MARK[0] and is_a_command(game, moderator, line):
            line = lines[at] = MARK + line
        if len(line) > SHORTEST_WRAP + 12:
            lines[at] = _unbreakable(game, line)
    return "\n".join(lines)


def _unbreakable(game: Game, line: str) -> str:
    """Long lines are left for the phone to wrap. A client that wraps one in its quote must not start a line with a
    command, so each word that could open one is tied to the word before by a space that doesn't break."""
    verbs = Grammar.of(game).by_verb

    def tied(found: re.Match[str]) -> str:
        word = found[2].lower()
        opens = word in verbs or word in _OTHER_OPENINGS or found[1][-1:] in ":="
        return "\u00a0" + found[1] if opens and found[1] else found[0]

    return line[:SHORTEST_WRAP] + _OPENING.sub(tied, line[SHORTEST_WRAP:])

"""Where a line of ordinary writing only looks like a command, given the line above it."""

import re
from itertools import pairwise

from mailnomic.engine.words import fold

_WRAPPED_AT = range(55, 101)  # the lengths at which mail clients break a line
_LIST_ITEM = re.compile(r"\s*(?:[-*•–]|\(?(?:\d{1,2}|[a-zA-Z]|[ivx]{2,4})[.)])\s")
_VALEDICTION = re.compile(r"(?i)(?:\w+ ){0,2}(?:best|regards|wishes|cheers|thanks|yours|love|sincerely)[,.!]?")


def may_be_wrapped(line: str) -> bool:
    return len(line) in _WRAPPED_AT


def ends_a_sentence(above: str, line: str) -> bool:
    """A client may have broken "… so it can't be accepted." just before its last word."""
    above = above.rstrip()
    unfinished = may_be_wrapped(above) and (above[-1].isalnum() or above[-1] == ",")
    return unfinished and line[:1].islower() and line.rstrip().endswith(".")


def signs_off(above: str, line: str) -> bool:
    """`Rob` is a slip of `rob`, but not under `Best wishes,`."""
    return line.istitle() and line.strip().isalpha() and bool(_VALEDICTION.fullmatch(above.strip()))


def without_signature(lines: list[str], names: list[str]) -> list[str]:
    """Up to where the writer signs off, with a word such as "Cheers" or with their own name."""
    own = {fold(each) for name in names for each in (name, name.partition(" ")[0], name[:1])}
    written = [at for at, line in enumerate(lines) if line.strip()]
    for at in written[1:][-8:]:
        word, below = fold(lines[at]).strip("-–—~. "), [lines[each] for each in written if each > at]
        if (word in own or _VALEDICTION.fullmatch(word)) and all(len(line) < 60 for line in below):
            return lines[:at]
    return lines


def unwrapped(lines: list[str]) -> str:
    """With the breaks that a mail client made taken out, and one blank line between paragraphs."""
    pieces = []
    for above, line in pairwise(["", *map(str.rstrip, lines)]):
        pieces += [" " if is_wrapped(above, line) else "\n", line]
    return re.sub(r"\n{3,}", "\n\n", "".join(pieces)).strip()


def is_wrapped(above: str, line: str) -> bool:
    """Whether a line goes on from the one above, as against being a new item."""
    return bool(line.strip()) and may_be_wrapped(above) and not _LIST_ITEM.match(line)

"""Where a line of ordinary writing only looks like a command, given the line above it."""

import re
from itertools import pairwise

from mailnomic.engine.words import fold

_WRAPPED_AT = range(55, 101)  # the lengths at which mail clients break a line
_LIST_ITEM = re.compile(r"\s*(?:[-*•–]|\(?(?:\d{1,2}|[a-zA-Z]|[ivx]{2,4})[.)])\s")
_SENTENCE_END = re.compile(
    r"""["“][^"“”]{0,2000}?(?:[^.!?"“”]["”]|(?=[.!?]["”](?:\s+[A-Z]|\s*$))|["”])|\([^()]{0,300}\)|\{[^{}]{0,2000}\}"""
    r"|\b(?i:e\.g|i\.e|mr|mrs|ms|dr|st|vs|no(?=\. ?\d))\.|(?P<end>(?:[!?][.!?]*|(?<!\.)\.)[\"”')*]*(?=\s|$))"
)
_GREETING = re.compile(r"(?i)(?:hi|hello|hey|dear|good \w+|greetings|o|ok|okay|right)\b[^,]{0,40},?")
_DANGLING = re.compile(
    r"(?i)(?<![\w'’])(?:to|not|never|will|would|could|should|might|may|must|shall|can|cannot|\w+n['’]t|\w+['’](?:ll|d)|or|if"
    r"|whether|than|i|just|simply|ever|the|a|of|like|type|write|says?|said|(?:makes?|made"
    r"|let|help|see|watch) (?:me|you|him|her|us|them)|(?:\S+ ){3}and)$"
)
_VALEDICTION = re.compile(r"(?i)(?:\w+ ){0,2}(?:best|regards|wishes|cheers|thanks|yours|love|sincerely)[,.!]?")


def may_be_wrapped(line: str) -> bool:
    return len(line) in _WRAPPED_AT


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


def sentences(text: str) -> list[str]:
    """A full stop inside quotation marks or brackets, or after an abbreviation, ends none."""
    found, start = [], 0
    for mark in _SENTENCE_END.finditer(text):
        if mark["end"]:
            found.append(text[start : mark.end()].strip())
            start = mark.end()
    return [each for each in (*found, text[start:].strip()) if each]


def is_unfinished(above: str) -> bool:
    """Whether the next line must be the rest of its sentence. A greeting or a short remark needs no full stop."""
    above = above.rstrip()
    if (
        not above
        or not (above[-1].isalnum() or above[-1] == "," or re.search(r"\w\)$", above))
        or _GREETING.fullmatch(above)
    ):
        return False
    return may_be_wrapped(above) or dangles(above)


def dangles(line: str) -> bool:
    return _DANGLING.search(line) is not None


def is_a_list_item(line: str) -> bool:
    return _LIST_ITEM.match(line) is not None


def runs_on(above: str, line: str) -> bool:
    """Whether a line is part of the same run of sentences as the one above."""
    if not line.strip() or is_a_list_item(line) or above.rstrip().endswith(":") or not above.strip():
        return False
    if above.rstrip()[-1] in ".!?":
        return may_be_wrapped(above) and not re.match(r"\w[\w ]{0,20}:", line)
    return is_unfinished(above) and not re.match(r"[A-Z][\w ]{0,20}: ", line)
